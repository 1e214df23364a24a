//! The environment variables that provoke faults, or rare paths, so that they can be tested on any
//! machine. `docs/gpus.md` lists them. Nothing else reads them.

use std::env::{var, var_os};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};

pub(crate) struct Hooks {
    /// `NAME=VALUE`: a generated constant to replace in every shader, to show that a comparison
    /// can fail.
    pub wrong_constant: Option<String>,
    /// Makes a software driver take the paths of hardware. Results still call it software.
    pub(super) as_hardware: bool,
    /// Asks a device for no more than WebGPU promises.
    pub(super) default_limits: bool,
    /// The submissions that are left before the device is destroyed.
    submissions_left: Option<AtomicI64>,
}

pub(crate) static HOOKS: LazyLock<Hooks> = LazyLock::new(|| Hooks {
    wrong_constant: var("FIELDTRIAL_WRONG_CONSTANT").ok(),
    as_hardware: var_os("FIELDTRIAL_AS_HARDWARE").is_some(),
    default_limits: var_os("FIELDTRIAL_DEFAULT_LIMITS").is_some(),
    submissions_left: var("FIELDTRIAL_LOSE_DEVICE_AT")
        .ok()
        .and_then(|text| text.parse().ok())
        .map(AtomicI64::new),
});

impl Hooks {
    /// As a name and a value in WGSL.
    pub(super) fn planted_constant(&self) -> Option<(String, String)> {
        let (name, value) = self.wrong_constant.as_ref()?.split_once('=')?;
        Some((name.trim().to_uppercase(), value.into()))
    }

    pub(super) fn before_submission(&self, device: &wgpu::Device) {
        if self
            .submissions_left
            .as_ref()
            .is_some_and(|left| left.fetch_sub(1, Ordering::Relaxed) == 0)
        {
            device.destroy();
        }
    }
}
