//! The GPU layer: one device, its kernels and buffers, and work in bounded slices. It knows no lab.

pub(crate) mod adapters;
pub(crate) mod choice;
mod hooks;
mod kernel;
pub(crate) mod kind;
mod limits;
mod nvidia;
pub(crate) mod packing;
mod readback;
mod slices;
mod source;
mod table;
mod waiting;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use bytemuck::Pod;

use crate::error::{Error, Result};
pub(crate) use hooks::HOOKS;
pub(crate) use kernel::{Access, Kernel, UNIFORM_SLOT_BYTES, wgsl};
pub(crate) use readback::Transfer;
pub(crate) use slices::{Effort, Pending, Slices};
pub(crate) use source::{Source, Wgsl, WgslStruct, shared_consts, shared_struct};
pub(crate) use table::{shared_index, shared_table};
pub(crate) use waiting::{block_on, give_way, without_waiting};

/// An open device. The window draws with the same one that computes.
pub(crate) struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// A generated constant to replace, as (name, WGSL value), to show that a comparison can fail.
    pub wrong_constant: Option<(String, String)>,
    /// Whether a thread may sleep until it answers. In a browser the answer comes only once that
    /// thread has returned.
    pub can_wait: bool,
    /// The first error that the device reported. Nothing is trusted after it.
    fault: Arc<OnceLock<String>>,
    /// The size of the largest buffer that a kernel can bind.
    pub max_buffer_bytes: u64,
    /// Asks how many bytes are left for new buffers, if running out would go unreported.
    pub free_bytes: fn(&wgpu::Device) -> Option<u64>,
    /// For each lab that has been compared with its twin here: why it must not be used, if so.
    pub verdicts: Mutex<HashMap<&'static str, Result<(), String>>>,
    /// By module, variant and entry point.
    kernels: Mutex<HashMap<(&'static str, String, &'static str), Kernel>>,
    pub traffic: readback::Traffic,
}

/// What the usual buffer may be used for.
pub(crate) const USUAL_USAGES: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE
    .union(wgpu::BufferUsages::UNIFORM)
    .union(wgpu::BufferUsages::VERTEX)
    .union(wgpu::BufferUsages::COPY_SRC)
    .union(wgpu::BufferUsages::COPY_DST);

impl Gpu {
    pub fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self> {
        let opened = pollster::block_on(adapter.request_device(&Self::wanted_of(&adapter)));
        let (device, queue) = opened.map_err(|why| {
            Error::Device(format!("cannot open {}: {why}", adapter.get_info().name))
        })?;
        Ok(Self::of(instance, adapter, device, queue))
    }

    pub fn wanted_of(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("fieldtrial"),
            required_limits: limits::wanted(adapter.limits()),
            ..Default::default()
        }
    }

    /// The device must have been opened as `wanted_of` says.
    pub fn of(
        instance: wgpu::Instance,
        adapter: wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
    ) -> Self {
        let max_buffer_bytes = device
            .limits()
            .max_buffer_size
            .min(device.limits().max_storage_buffer_binding_size);
        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |why: wgpu::Error| {
            _ = on_error.set(why.to_string())
        }));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("the device was lost. {why}"))
        });
        Self {
            instance,
            adapter,
            device,
            queue,
            wrong_constant: HOOKS.planted_constant(),
            can_wait: !cfg!(target_family = "wasm"),
            fault,
            max_buffer_bytes,
            free_bytes: limits::free_bytes,
            verdicts: Mutex::default(),
            kernels: Mutex::default(),
            traffic: Default::default(),
        }
    }

    /// Can be upgraded for as long as anything keeps the device open, even a buffer or a texture of
    /// it: they all share its error handler.
    pub fn holders(&self) -> Weak<dyn Send + Sync> {
        Arc::downgrade(&self.fault) as _
    }

    /// Fails if the device has reported an error or been lost.
    pub fn check(&self) -> Result<()> {
        self.fault
            .get()
            .map_or(Ok(()), |why| Err(self.failure(why)))
    }

    /// For work that cannot be finished or taken back. As after a device's own error, all that is
    /// asked of it from then on fails.
    pub fn give_up(&self, why: impl std::fmt::Display) -> Error {
        self.failure(self.fault.get_or_init(|| why.to_string()))
    }

    pub fn failure(&self, why: impl std::fmt::Display) -> Error {
        Error::Device(format!("{} failed: {why}", self.name()))
    }

    pub fn name(&self) -> String {
        kind::name_of(&self.adapter.get_info())
    }

    pub fn is_hardware(&self) -> bool {
        kind::runs_as_hardware(&self.adapter.get_info())
    }

    /// Over how many copies to spread some atomic counts, when there are so many additions for each
    /// word. On hardware, thousands of threads finish at once, and would queue for the same few
    /// words.
    pub fn copies_for(&self, additions_per_word: u32) -> u32 {
        (additions_per_word / 4).clamp(1, if self.is_hardware() { 64 } else { 2 })
    }

    /// A buffer of `count` zeroed values; never empty, since an empty one cannot be bound.
    pub fn zeroed<T: Pod>(&self, label: &str, count: usize) -> wgpu::Buffer {
        self.buffer(label, count.max(1) * size_of::<T>(), USUAL_USAGES)
    }

    pub fn buffer(&self, label: &str, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer that holds `values`.
    pub fn upload<T: Pod>(&self, label: &str, values: &[T]) -> wgpu::Buffer {
        let buffer = self.zeroed::<T>(label, values.len());
        self.write(&buffer, values);
        buffer
    }

    /// The same for one use in drawing. WebGL has no other kind of buffer, and wants a uniform's
    /// size to be a multiple of 16.
    pub fn upload_for<T: Pod>(
        &self,
        usage: wgpu::BufferUsages,
        label: &str,
        values: &[T],
    ) -> wgpu::Buffer {
        let bytes = size_of_val(values).max(size_of::<T>()).next_multiple_of(16);
        let buffer = self.buffer(label, bytes, usage | wgpu::BufferUsages::COPY_DST);
        self.write(&buffer, values);
        buffer
    }

    pub fn write<T: Pod>(&self, buffer: &wgpu::Buffer, values: &[T]) {
        self.queue
            .write_buffer(buffer, 0, bytemuck::cast_slice(values));
    }

    /// Submits what `record` encodes.
    pub fn encode(
        &self,
        label: &str,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> wgpu::SubmissionIndex {
        HOOKS.before_submission(&self.device);
        let mut encoder = self
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) });
        record(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Submits one compute pass.
    pub fn compute(&self, label: &str, record: impl FnOnce(&mut wgpu::ComputePass)) {
        let pass = wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes: None,
        };
        self.encode(label, |encoder| {
            record(&mut encoder.begin_compute_pass(&pass))
        });
    }
}
