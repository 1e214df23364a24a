//! The GPU layer: one device, its kernels and buffers, and work in bounded slices. It knows no lab.

pub(crate) mod adapters;
mod kernel;
mod readback;
mod slices;
mod source;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use bytemuck::Pod;

use crate::error::{Error, Result};
pub(crate) use kernel::{Access, Kernel, wgsl};
pub(crate) use readback::Readback;
pub(crate) use slices::{Pending, Slices};
pub(crate) use source::{Source, Wgsl, WgslStruct, shared_consts, shared_struct};

/// An open device. The window draws with the same one that computes.
pub(crate) struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// A generated constant to replace, as (name, WGSL value), to show that `verify` can fail.
    pub wrong_constant: Option<(String, String)>,
    /// The first error that the device reported. Nothing is trusted after it.
    fault: Arc<OnceLock<String>>,
    kernels: Mutex<HashMap<(&'static str, &'static str), Kernel>>,
}

const USES: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE
    .union(wgpu::BufferUsages::UNIFORM)
    .union(wgpu::BufferUsages::VERTEX)
    .union(wgpu::BufferUsages::COPY_SRC)
    .union(wgpu::BufferUsages::COPY_DST);

impl Gpu {
    /// Opens `adapter` with WebGPU's default limits, raised only for the sizes that large jobs and screens need.
    pub fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        let most = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: most.max_buffer_size,
            max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
            ..wgpu::Limits::default().using_resolution(most.clone()).or_worse_values_from(&most)
        };
        let wanted = wgpu::DeviceDescriptor { label: Some("fieldtrial"), required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|why| Error::Device(format!("cannot open {}: {why}", adapter.get_info().name)))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |why: wgpu::Error| _ = on_error.set(why.to_string())));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the device was lost. {why}")));
        Ok(Self { instance, adapter, device, queue, wrong_constant: None, fault, kernels: Mutex::default() })
    }

    /// Fails if the device has reported an error or been lost.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |why| Err(self.failure(why)))
    }

    pub fn failure(&self, why: impl std::fmt::Display) -> Error {
        Error::Device(format!("{} failed: {why}\nThe twin needs no GPU: --device cpu", self.adapter.get_info().name))
    }

    /// The size of the largest buffer that a kernel can bind.
    pub fn most_bytes(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
    }

    /// A buffer of `count` zeroed values; never empty, since an empty one cannot be bound.
    pub fn zeroed<T: Pod>(&self, count: usize) -> wgpu::Buffer {
        self.buffer(count.max(1) * size_of::<T>(), USES)
    }

    pub fn buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// A buffer that holds `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> wgpu::Buffer {
        let buffer = self.zeroed::<T>(values.len());
        self.write(&buffer, values);
        buffer
    }

    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, values: &[T]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(values));
    }

    /// Submits what `record` encodes.
    pub fn encode(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Submits one compute pass.
    pub fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) {
        self.encode(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())));
    }
}
