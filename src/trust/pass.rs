//! Remembering that an adapter has agreed with the twin. Failures are not kept, so a mended driver
//! is noticed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use serde_json::json;

use crate::files::{self, FORMAT};
use crate::gpu::Gpu;
use crate::host;

/// One lab's pass on one adapter, driver and build. Each is a file of its own, so shards that start
/// together, on machines that share a home folder, cannot spoil each other's.
pub(super) struct Pass {
    text: String,
    path: Option<PathBuf>,
}

impl Pass {
    pub fn of(gpu: &Gpu, lab: &str) -> Self {
        let adapter = gpu.adapter.get_info();
        let text = json!({
            "format": FORMAT,
            "kind": "pass",
            "lab": lab,
            "build": host::build(),
            "system": host::operating_system(),
            "adapter": [adapter.name, adapter.vendor, adapter.device, adapter.device_pci_bus_id],
            "driver": [adapter.backend.to_str(), adapter.driver, adapter.driver_info],
            "dx12_compiler":
                [cfg!(feature = "static-dxc"), std::env::var("WGPU_DX12_COMPILER").ok()],
            // These change the kernels that it is given.
            "as_hardware": gpu.is_hardware(),
            "wrong_constant": gpu.wrong_constant,
        })
        .to_string();
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let name = format!("{lab}-{:016x}.json", hasher.finish());
        Self {
            text,
            // Unit tests leave the user's folders alone.
            path: host::cache_folder()
                .filter(|_| !cfg!(test))
                .map(|folder| folder.join("passes").join(name)),
        }
    }

    pub fn is_remembered(&self) -> bool {
        self.path
            .as_ref()
            .is_some_and(|path| files::read(path).is_ok_and(|text| text == self.text.as_bytes()))
    }

    /// Where nothing can be written, the only cost is that the next run compares again.
    pub fn remember(&self) {
        let Some(path) = &self.path else { return };
        if let Err(why) = files::make_folder_for(path).and_then(|()| files::write(path, &self.text))
        {
            log::info!("the pass is not remembered: {why}");
        }
    }
}
