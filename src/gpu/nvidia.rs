//! NVIDIA's cards on clusters and in containers.
//!
//! Slurm tells a job which cards are its own in `CUDA_VISIBLE_DEVICES`, which Vulkan ignores, so we
//! read it ourselves.

use std::path::PathBuf;

use wgpu::AdapterInfo;

const VENDOR: u32 = 0x10de;

pub(super) struct Cards {
    /// The value of `CUDA_VISIBLE_DEVICES`.
    visible: Option<String>,
    /// The folder that holds `proc` and `dev`.
    root: PathBuf,
}

impl Cards {
    pub fn of_this_machine() -> Self {
        Self {
            visible: std::env::var("CUDA_VISIBLE_DEVICES").ok(),
            root: "/".into(),
        }
    }

    /// An adapter's place in the list of visible cards, or `None` if it is hidden. Without a list,
    /// and for other makers' adapters, it is 0.
    pub fn rank(&self, adapter: &AdapterInfo, all: &[AdapterInfo]) -> Option<usize> {
        let Some(visible) = self.visible.as_ref().filter(|_| adapter.vendor == VENDOR) else {
            return Some(0);
        };
        // Cards are numbered as Slurm and nvidia-smi do it: those that this process can reach, by
        // PCI address.
        let is_before = |other: &&AdapterInfo| {
            (other.vendor, other.backend) == (VENDOR, adapter.backend)
                && other.device_pci_bus_id < adapter.device_pci_bus_id
        };
        let index = all.iter().filter(is_before).count();
        let uuid = self.uuid(adapter).unwrap_or_default();
        // As in CUDA, a UUID may be cut short, and an entry that names nothing, such as -1, ends
        // the list.
        let is_valid = |entry: &&str| entry.parse::<usize>().is_ok() || entry.starts_with("GPU-");
        let mut entries = visible.split(',').map(str::trim).take_while(is_valid);
        entries.position(|entry| entry.parse() == Ok(index) || uuid.starts_with(entry))
    }

    fn uuid(&self, adapter: &AdapterInfo) -> Option<String> {
        let path = self
            .root
            .join("proc/driver/nvidia/gpus")
            .join(&adapter.device_pci_bus_id)
            .join("information");
        let information = std::fs::read_to_string(path).ok()?;
        information
            .lines()
            .find_map(|line| line.strip_prefix("GPU UUID:"))
            .map(|uuid| uuid.trim().into())
    }

    /// Why no NVIDIA card is on offer, if one is here and the user has not hidden them all on
    /// purpose.
    pub fn warning(&self, all: &[AdapterInfo]) -> Option<String> {
        let listed: Vec<&AdapterInfo> = all
            .iter()
            .filter(|adapter| adapter.vendor == VENDOR)
            .collect();
        let wants_none = self
            .visible
            .as_ref()
            .is_some_and(|list| ["", "-1", "NoDevFiles"].contains(&list.trim()));
        if wants_none
            || listed
                .iter()
                .any(|adapter| self.rank(adapter, all).is_some())
        {
            return None;
        }
        if let Some(visible) = self.visible.as_ref().filter(|_| !listed.is_empty()) {
            return Some(format!(
                "CUDA_VISIBLE_DEVICES is \"{visible}\", which names none of the NVIDIA cards here"
            ));
        }
        self.root.join("dev/nvidiactl").exists().then(|| {
            "an NVIDIA card is present, but Vulkan cannot reach it. In a container, add \
             `graphics` to NVIDIA_DRIVER_CAPABILITIES, and install libvulkan1 and libegl1. \
             Elsewhere, install the driver's Vulkan libraries, which a compute-only driver \
             leaves out."
                .into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapter(vendor: u32, address: &str) -> AdapterInfo {
        let blank = AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan);
        AdapterInfo {
            vendor,
            device_pci_bus_id: address.into(),
            ..blank
        }
    }

    fn machine_with(file: &str, text: &str) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        root
    }

    fn cards(root: &tempfile::TempDir, visible: Option<&str>) -> Cards {
        Cards {
            visible: visible.map(String::from),
            root: root.path().into(),
        }
    }

    /// Windows allows no colon in a folder's name, and has no `/proc`.
    #[cfg(unix)]
    #[test]
    fn cards_are_visible_by_their_place_on_the_bus_or_by_their_uuid() {
        let information = "Model: \t\t NVIDIA H100\nGPU UUID: \t GPU-8f3c01aa-1111\nBus \
                           Location: \t 0000:3b:00.0\n";
        let root = machine_with(
            "proc/driver/nvidia/gpus/0000:3b:00.0/information",
            information,
        );
        let nvidia = ["0000:af:00.0", "0000:1a:00.0", "0000:3b:00.0"]
            .map(|address| adapter(VENDOR, address));
        let all = [&nvidia[..], &[adapter(0x1002, "0000:03:00.0")]].concat();
        for (visible, expected) in [
            (None, [Some(0); 4]),
            (Some("2"), [Some(0), None, None, Some(0)]),
            (Some("1, 0"), [None, Some(1), Some(0), Some(0)]),
            (Some("GPU-8f3c"), [None, None, Some(0), Some(0)]),
            (Some("0,-1,1"), [None, Some(0), None, Some(0)]),
            (Some(""), [None, None, None, Some(0)]),
        ] {
            let ranks: Vec<_> = all
                .iter()
                .map(|one| cards(&root, visible).rank(one, &all))
                .collect();
            assert_eq!(ranks, expected, "{visible:?}");
        }
    }

    #[test]
    fn a_card_that_is_present_but_out_of_reach_brings_a_warning() {
        let container = machine_with("dev/nvidiactl", "");
        let laptop = machine_with("dev/null", "");
        let software = [adapter(0x10005, "")];
        let card = [adapter(VENDOR, "0000:1a:00.0")];
        assert!(
            cards(&container, Some("0"))
                .warning(&software)
                .unwrap()
                .contains("NVIDIA_DRIVER_CAPABILITIES")
        );
        assert!(
            cards(&container, Some("3"))
                .warning(&card)
                .unwrap()
                .contains("CUDA_VISIBLE_DEVICES is \"3\"")
        );
        assert_eq!(cards(&container, None).warning(&card), None);
        assert_eq!(cards(&container, Some("")).warning(&software), None);
        assert_eq!(cards(&laptop, None).warning(&software), None);
    }
}
