//! Finding adapters, and choosing among them.

use serde::{Deserialize, Serialize};

use super::Gpu;
use crate::error::{Error, Result, bad};

/// What sort of thing computes, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Discrete,
    Integrated,
    Software,
    Cpu,
}

impl Kind {
    pub fn of(adapter: &wgpu::Adapter) -> Self {
        match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => Self::Discrete,
            wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Integrated,
        }
    }

    pub fn is_hardware(self) -> bool {
        self < Self::Software
    }

    pub fn name(self) -> &'static str {
        ["discrete", "integrated", "software", "cpu"][self as usize]
    }
}

/// The adapters that can run compute shaders, best first.
pub(crate) struct Adapters {
    instance: wgpu::Instance,
    pub list: Vec<wgpu::Adapter>,
}

impl Adapters {
    pub fn find() -> Self {
        let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        // Our indirect dispatches are sized by our own kernels; checking each costs a dispatch of its own.
        wanted.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let backends = wanted.backends;
        let instance = wgpu::Instance::new(wanted);
        let mut list = pollster::block_on(instance.enumerate_adapters(backends));
        list.retain(|one| one.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
        list.sort_by_key(|one| (Kind::of(one), one.get_info().backend == wgpu::Backend::Gl));
        Self { instance, list }
    }

    /// The best adapter, if it is real hardware.
    pub fn hardware(&self) -> Option<usize> {
        self.list.first().filter(|best| Kind::of(best).is_hardware()).map(|_| 0)
    }

    /// The adapter that `choice` means: `gpu` for the best, a number, or a part of a name.
    pub fn pick(&self, choice: &str) -> Result<usize> {
        let names: Vec<String> = self.list.iter().map(|one| one.get_info().name).collect();
        if choice == "gpu" {
            return if names.is_empty() { Err(none_found()) } else { Ok(0) };
        }
        let found = match choice.parse::<usize>() {
            Ok(number) if number < names.len() => Some(number),
            // A model number such as 4090 is part of a name; a small number is only ever a place in the list.
            Ok(..100) => None,
            _ => names.iter().position(|name| !choice.is_empty() && name.to_lowercase().contains(choice)),
        };
        found.ok_or_else(|| {
            let listed: String = names.iter().enumerate().map(|(n, name)| format!(", {n} ({name})")).collect();
            bad!("--device is \"{choice}\", which is no adapter here; choose from auto, gpu, cpu{listed}")
        })
    }

    pub fn open(mut self, number: usize) -> Result<Gpu> {
        Gpu::open(self.instance, self.list.swap_remove(number))
    }
}

fn none_found() -> Error {
    let only = std::env::var("WGPU_BACKEND").map_or(String::new(), |name| format!(" with WGPU_BACKEND={name}"));
    Error::Device(format!(
        "no GPU adapter was found{only}: a Vulkan, Metal, DirectX 12 or OpenGL driver with compute shaders is missing.\n\
         Install your GPU's driver, or a software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1).\n\
         Commands without a window also run on the twin: --device cpu"
    ))
}
