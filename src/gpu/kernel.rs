//! Compute pipelines, each compiled when first needed.

use super::{Gpu, Source};
use crate::error::Result;

/// The width at which a dispatch wraps into a second dimension; WebGPU allows 65,535 a dimension.
pub(crate) const GROUPS_PER_ROW: u32 = 32_768;

/// The coarsest alignment that WebGPU may ask of a uniform's offset.
pub(crate) const UNIFORM_SLOT_BYTES: u32 = 256;

/// How a kernel uses a binding of group 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Uniform,
    /// One of the slots of a buffer, which each dispatch chooses by its offset.
    UniformSlot,
    Read,
    Write,
}

#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    entry: &'static str,
    bindings: Vec<(u32, Access)>,
}

impl Gpu {
    pub fn module(&self, source: &Source) -> wgpu::ShaderModule {
        let text = wgpu::ShaderSource::Wgsl(source.text(self.wrong_constant.as_ref()).into());
        let module = wgpu::ShaderModuleDescriptor {
            label: Some(source.name),
            source: text,
        };
        // wgpu would count every turn of every loop in 64 bits, in case one never ends.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: the shaders are our own, and all their loops end. Their indices are still
        // checked. A user's model keeps every check, and so does a constant that has been made
        // wrong, which could spoil a loop.
        #[allow(unsafe_code)]
        match self.wrong_constant {
            None if source.is_ours() => unsafe {
                self.device.create_shader_module_trusted(module, checks)
            },
            _ => self.device.create_shader_module(module),
        }
    }

    /// With bindings that are numbered in order.
    pub fn kernel(
        &self,
        source: &Source,
        entry: &'static str,
        bindings: &[Access],
    ) -> Result<Kernel> {
        self.kernel_with(
            source,
            entry,
            &(0..).zip(bindings.iter().copied()).collect::<Vec<_>>(),
        )
    }

    pub fn kernel_with(
        &self,
        source: &Source,
        entry: &'static str,
        bindings: &[(u32, Access)],
    ) -> Result<Kernel> {
        let mut kernels = self
            .kernels
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut variant = source.variant.clone();
        // There is no end to the models that a user may try, so only the latest is kept.
        if !source.is_ours() {
            variant = source.text(None);
            kernels.retain(|(name, kept, _), _| *name != source.name || *kept == variant);
        }
        let kernel = kernels
            .entry((source.name, variant, entry))
            .or_insert_with(|| self.compile(source, entry, bindings));
        self.check().map(|()| kernel.clone())
    }

    fn compile(&self, source: &Source, entry: &'static str, bindings: &[(u32, Access)]) -> Kernel {
        let began = web_time::Instant::now();
        let describe = |&(binding, access): &(u32, Access)| {
            let ty = match access {
                Access::Uniform | Access::UniformSlot => wgpu::BufferBindingType::Uniform,
                Access::Read => wgpu::BufferBindingType::Storage { read_only: true },
                Access::Write => wgpu::BufferBindingType::Storage { read_only: false },
            };
            let has_dynamic_offset = access == Access::UniformSlot;
            let ty = wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset,
                min_binding_size: None,
            };
            wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty,
                count: None,
            }
        };
        let entries: Vec<_> = bindings.iter().map(describe).collect();
        let label = Some(entry);
        let layout = self
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &entries,
            });
        let groups = wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        };
        let pipeline = self
            .device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&self.device.create_pipeline_layout(&groups)),
                module: &self.module(source),
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            });
        log::debug!(
            "compiled {entry} of the {} {} in {:.2?}",
            source.name,
            source.variant,
            began.elapsed()
        );
        Kernel {
            pipeline,
            layout,
            entry,
            bindings: bindings.to_vec(),
        }
    }

    /// Binds each resource at its number.
    pub fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }
}

impl Kernel {
    /// The buffers are in the order of its bindings.
    pub fn bind(&self, gpu: &Gpu, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let resources = self
            .bindings
            .iter()
            .zip(buffers)
            .map(|(&(binding, access), &buffer)| {
                let size = wgpu::BufferSize::new(UNIFORM_SLOT_BYTES.into())
                    .filter(|_| access == Access::UniformSlot);
                (
                    binding,
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset: 0,
                        size,
                    }),
                )
            });
        gpu.bind(self.entry, &self.layout, resources)
    }

    /// Dispatches at least `groups` workgroups; a shader numbers them with `group_number` and skips
    /// the surplus.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, bound: &wgpu::BindGroup, groups: u32) {
        self.dispatch_at(pass, bound, &[], groups);
    }

    /// The same, with an offset for each `UniformSlot`.
    pub fn dispatch_at(
        &self,
        pass: &mut wgpu::ComputePass,
        bound: &wgpu::BindGroup,
        slots: &[u32],
        groups: u32,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bound, slots);
        pass.dispatch_workgroups(
            groups.min(GROUPS_PER_ROW),
            groups.div_ceil(GROUPS_PER_ROW),
            1,
        );
    }

    /// Dispatches as many workgroups as an earlier kernel wrote at `offset` in `sizes`.
    pub fn dispatch_indirect(
        &self,
        pass: &mut wgpu::ComputePass,
        bound: &wgpu::BindGroup,
        slots: &[u32],
        sizes: &wgpu::Buffer,
        offset: u64,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bound, slots);
        pass.dispatch_workgroups_indirect(sizes, offset);
    }

    /// One dispatch in a submission of its own.
    pub fn run(&self, gpu: &Gpu, buffers: &[&wgpu::Buffer], groups: u32) {
        gpu.compute(self.entry, |pass| {
            self.dispatch(pass, &self.bind(gpu, buffers), groups)
        });
    }
}

/// What every compute shader starts from.
pub(crate) fn wgsl(source: Source) -> Source {
    source
        .constant("GROUPS_PER_ROW", GROUPS_PER_ROW)
        .code(include_str!("../../shaders/shared/dispatch.wgsl"))
}
