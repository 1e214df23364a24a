//! Hardware, or a driver that runs on the processor.

use serde::{Deserialize, Serialize};
use wgpu::AdapterInfo;

/// What sort of thing computes, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeviceKind {
    Discrete,
    Integrated,
    Software,
    Cpu,
}

impl DeviceKind {
    pub fn of(info: &AdapterInfo) -> Self {
        // WARP, the software adapter of Windows, calls itself integrated where there is no display
        // driver.
        const WARP: (u32, u32) = (0x1414, 0x8c);
        let is_warp = (info.vendor, info.device) == WARP || info.name.contains("Microsoft Basic");
        match info.device_type {
            _ if is_warp => Self::Software,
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

/// Whether an adapter is chosen and driven as hardware is.
pub(super) fn runs_as_hardware(info: &AdapterInfo) -> bool {
    DeviceKind::of(info).is_hardware() || super::HOOKS.as_hardware
}

/// Most browsers keep an adapter's name to themselves.
pub(crate) fn name_of(info: &AdapterInfo) -> String {
    match info.name.as_str() {
        "" => "WebGPU".into(),
        name => name.into(),
    }
}
