//! Finding adapters, and opening the one that `--device` means.

use wgpu::AdapterInfo;

use super::Gpu;
use super::choice::{Choice, Listed};
use super::nvidia::Cards;
use crate::error::{Error, Result};

/// The adapters that can run compute shaders, best first.
pub(crate) struct Adapters {
    pub instance: wgpu::Instance,
    pub list: Vec<wgpu::Adapter>,
    /// What is known of each.
    pub listed: Vec<Listed>,
    /// Why an NVIDIA card that seems to be here is not on offer.
    pub warning: Option<String>,
}

impl Adapters {
    pub fn find() -> Self {
        Self::find_with(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub fn find_with(mut wanted: wgpu::InstanceDescriptor) -> Self {
        // Our indirect dispatches are sized by our own kernels; checking each costs a dispatch of
        // its own. This also lifts wgpu's limit on the size of a buffer, which `limits::wanted`
        // puts back.
        wanted
            .flags
            .remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let backends = wanted.backends;
        let instance = wgpu::Instance::new(wanted);
        let mut list = pollster::block_on(instance.enumerate_adapters(backends));
        list.retain(|one| {
            one.get_downlevel_capabilities()
                .flags
                .contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        });
        list.sort_by_key(|one| Listed::merit(&one.get_info()));

        let infos: Vec<AdapterInfo> = list.iter().map(wgpu::Adapter::get_info).collect();
        let cards = Cards::of_this_machine();
        let listed = infos
            .iter()
            .map(|info| Listed {
                info: info.clone(),
                rank: cards.rank(info, &infos),
            })
            .collect();
        Self {
            instance,
            list,
            listed,
            warning: cards.warning(&infos),
        }
    }

    /// The adapters that `choice` allows, in the order in which to try them. `shard` counts from 0.
    pub fn candidates(&self, choice: &Choice, shard: u64) -> Result<Vec<usize>> {
        if let (Some(warning), Choice::Auto | Choice::Best | Choice::Named(_)) =
            (&self.warning, choice)
        {
            log::warn!("{warning}");
        }
        choice.candidates(&self.listed, shard)
    }

    pub fn open(&self, number: usize) -> Result<Gpu> {
        log::info!("opening adapter {number}: {:?}", self.listed[number].info);
        Gpu::open(self.instance.clone(), self.list[number].clone())
    }
}

/// The first of `candidates` for which `attempt` works. A driver may list an adapter that it cannot
/// open.
pub(crate) fn first_that_works<T>(
    candidates: &[usize],
    mut attempt: impl FnMut(usize) -> Result<T>,
) -> Result<T> {
    let mut failures = Vec::new();
    for &number in candidates {
        match attempt(number) {
            Ok(opened) => {
                failures
                    .iter()
                    .for_each(|why| log::warn!("{why}; taking adapter {number}"));
                return Ok(opened);
            }
            Err(why) => failures.push(why.to_string()),
        }
    }
    Err(Error::Device(failures.join("\n")))
}

#[cfg(test)]
mod tests {
    use wgpu::{Backend, DeviceType};

    use super::*;
    use crate::gpu::kind::DeviceKind;

    #[test]
    fn the_software_adapter_of_windows_is_software_whatever_it_calls_itself() {
        let integrated = AdapterInfo::new(DeviceType::IntegratedGpu, Backend::Dx12);
        let kind = |name: &str, vendor, device| {
            DeviceKind::of(&AdapterInfo {
                name: name.into(),
                vendor,
                device,
                ..integrated.clone()
            })
        };
        assert_eq!(
            kind("Pilote de rendu de base Microsoft", 0x1414, 0x8c),
            DeviceKind::Software
        );
        assert_eq!(
            kind("D3D12 (Microsoft Basic Render Driver)", 0, 0),
            DeviceKind::Software
        );
        assert_eq!(
            kind("Intel(R) UHD Graphics 620", 0x8086, 0x5917),
            DeviceKind::Integrated
        );
    }

    #[test]
    fn adapters_are_tried_in_turn_and_every_failure_is_named_if_none_works() {
        let attempt = |number| {
            if number == 2 {
                Ok(number)
            } else {
                Err(Error::Device(format!("not {number}")))
            }
        };
        assert_eq!(first_that_works(&[1, 2, 3], attempt).unwrap(), 2);
        assert_eq!(
            first_that_works(&[1, 3], attempt).unwrap_err().to_string(),
            "not 1\nnot 3"
        );
    }
}
