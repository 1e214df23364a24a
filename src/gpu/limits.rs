//! How much a device is asked for, and how much it can hold.

use super::kind::DeviceKind;

/// Shaders index a buffer with 32 bits. Metal offers larger ones, and then silently misreads them
/// (wgpu issue 10305).
const MAX_BUFFER_BYTES: u64 = (1 << 32) - 256;

/// WebGPU's default limits, raised only for the sizes that large jobs and screens need.
pub(super) fn wanted(offered: wgpu::Limits) -> wgpu::Limits {
    let usual = wgpu::Limits::default().or_worse_values_from(&offered);
    if super::HOOKS.default_limits {
        return usual;
    }
    wgpu::Limits {
        max_storage_buffers_per_shader_stage: offered.max_storage_buffers_per_shader_stage,
        max_buffer_size: offered.max_buffer_size.min(MAX_BUFFER_BYTES),
        max_storage_buffer_binding_size: offered
            .max_storage_buffer_binding_size
            .min(MAX_BUFFER_BYTES),
        ..usual.using_resolution(offered)
    }
}

/// The bytes that are left for new buffers, where running out would not be reported. Metal hands
/// out memory that it does not have, and so does the system under an adapter that shares the
/// processor's. A card with memory of its own refuses the buffer, under Vulkan, or pages it, under
/// DirectX 12.
pub(super) fn free_bytes(device: &wgpu::Device) -> Option<u64> {
    #[cfg(target_os = "macos")]
    #[allow(unsafe_code)]
    // SAFETY: the handle is only asked for two sizes; nothing is changed or destroyed through it.
    if let Some(metal) = unsafe { device.as_hal::<wgpu::hal::api::Metal>() } {
        use objc2_metal::MTLDevice;
        let metal = metal.raw_device();
        return Some(
            metal
                .recommendedMaxWorkingSetSize()
                .saturating_sub(metal.currentAllocatedSize() as u64),
        );
    }
    (DeviceKind::of(&device.adapter_info()) != DeviceKind::Discrete)
        .then(crate::host::memory_bytes)
        .flatten()
}

#[cfg(test)]
#[test]
fn no_buffer_reaches_4_gib_however_much_the_adapter_offers() {
    let apple = wgpu::Limits {
        max_buffer_size: 48 << 30,
        max_storage_buffer_binding_size: 48 << 30,
        ..Default::default()
    };
    let asked = wanted(apple);
    for bytes in [asked.max_buffer_size, asked.max_storage_buffer_binding_size] {
        assert!((4_000_000_000..1 << 32).contains(&bytes), "{bytes}");
    }
}
