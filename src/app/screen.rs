//! Drawing from the simulations' own buffers, through egui's paint callbacks.

use std::cell::OnceCell;
use std::mem::offset_of;
use std::sync::Arc;

use egui::{Painter, Rect};
use wgpu::VertexFormat::{Float32x2, Sint32x4};

use crate::gpu::{Gpu, Source, shared_struct};
use crate::race::cloud::{self, Crowd, Runner};
use crate::sheet::device::Painted;
use crate::sheet::layout::{Ant, FULL_TURN, Grid, IMAGES_START, SUBCELLS};

shared_struct! {
    /// Lengths are in points from the middle of the canvas, with y up.
    struct CloudView {
        half_width: f32,
        half_height: f32,
        goal_x: f32,
        goal_y: f32,
        tortoise_step: f32,
        hare_step: f32,
        /// How far along their last two steps they are.
        tortoise_along: f32,
        hare_along: f32,
    }
}

shared_struct! {
    struct SheetView {
        cells_across: f32,
        cells_down: f32,
        cell_mm: f32,
        time_s: f32,
        /// 1 for the paper itself, and 0 for a map of one field, which is shown flat.
        lit: f32,
        pixel_mm: f32,
        pale_ants: f32,
        /// The part of the sheet that is in sight, from 0 to 1.
        left: f32,
        top: f32,
        wide: f32,
        high: f32,
    }
}

pub(crate) fn sources() -> Vec<Source> {
    let [tortoise, hare] =
        crate::race::figures::COLOURS.map(|rgb| rgb.map(|channel| f32::from(channel) / 255.0));
    let cloud = Source::new("cloud view")
        .with(cloud::constants)
        .constant("TORTOISE", tortoise)
        .constant("HARE", hare);
    let sheet = |name| {
        Source::new(name)
            .constant("SUBCELLS", SUBCELLS)
            .constant("FULL_TURN", FULL_TURN)
            .structure::<SheetView>()
    };
    vec![
        cloud
            .structure::<CloudView>()
            .code(include_str!("../../shaders/view/cloud.wgsl")),
        sheet("paper view").code(include_str!("../../shaders/view/paper.wgsl")),
        sheet("ant view").code(include_str!("../../shaders/view/ants.wgsl")),
    ]
}

pub(super) struct Screen {
    pub gpu: Arc<Gpu>,
    format: wgpu::TextureFormat,
    /// For the cloud, the paper and the ants, each made when first needed.
    pipelines: [OnceCell<wgpu::RenderPipeline>; 3],
}

/// A sheet's three images and its ants, on the device that draws.
pub(super) struct SheetPicture {
    texture: wgpu::Texture,
    ants: wgpu::Buffer,
    ant_count: u32,
}

/// Draws `count` quads.
struct Quads {
    pipeline: wgpu::RenderPipeline,
    bound: wgpu::BindGroup,
    instances: Option<wgpu::Buffer>,
    count: u32,
}

impl egui_wgpu::CallbackTrait for Quads {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bound, &[]);
        self.instances
            .iter()
            .for_each(|buffer| pass.set_vertex_buffer(0, buffer.slice(..)));
        pass.draw(0..4, 0..self.count);
    }
}

impl Screen {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu,
            format,
            pipelines: Default::default(),
        }
    }

    /// `fields` are the format and the offset of each attribute in an instance of `stride` bytes.
    fn pipeline(
        &self,
        number: usize,
        stride: usize,
        fields: &[(wgpu::VertexFormat, usize)],
    ) -> wgpu::RenderPipeline {
        let make = || {
            let attribute =
                |(shader_location, &(format, offset)): (u32, &(_, usize))| wgpu::VertexAttribute {
                    format,
                    offset: offset as u64,
                    shader_location,
                };
            let attributes: Vec<_> = (0..).zip(fields).map(attribute).collect();
            let instances = wgpu::VertexBufferLayout {
                array_stride: stride as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &attributes,
            };
            let module = &self.gpu.module(&sources()[number]);
            let buffers = [Some(instances)];
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = &[Some(wgpu::ColorTargetState {
                format: self.format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })];
            self.gpu
                .device
                .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(sources()[number].name),
                    layout: None,
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        buffers: &buffers[..fields.len().min(1)],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        targets,
                    }),
                    primitive: wgpu::PrimitiveState {
                        topology: wgpu::PrimitiveTopology::TriangleStrip,
                        ..Default::default()
                    },
                    depth_stencil: None,
                    multisample: Default::default(),
                    multiview_mask: None,
                    cache: None,
                })
        };
        self.pipelines[number].get_or_init(make).clone()
    }

    fn quads(
        &self,
        pipeline: wgpu::RenderPipeline,
        resources: &[wgpu::BindingResource],
        instances: Option<wgpu::Buffer>,
        count: u32,
    ) -> Quads {
        Quads {
            bound: self.gpu.bind(
                "quads",
                &pipeline.get_bind_group_layout(0),
                (0..).zip(resources.iter().cloned()),
            ),
            pipeline,
            instances,
            count,
        }
    }

    pub fn draw_cloud(&self, painter: &Painter, rect: Rect, crowd: &Crowd, view: CloudView) {
        let runners = match crowd {
            Crowd::Twin(runners) => self.gpu.upload("runners", runners),
            Crowd::Device(_, _, buffer) => buffer.clone(),
        };
        let pipeline = self.pipeline(
            0,
            size_of::<Runner>(),
            &[0, 8, 16].map(|at| (Float32x2, offset_of!(Runner, places) + at)),
        );
        let quads = self.quads(
            pipeline,
            &[self.gpu.upload("view", &[view]).as_entire_binding()],
            Some(runners),
            2 * cloud::CLOUD_TRIALS,
        );
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, quads));
    }

    /// Brings a picture up to date. From a GPU's own buffers, nothing passes through the host.
    pub fn load_sheet(
        &self,
        old: Option<SheetPicture>,
        grid: &Grid,
        painted: Painted,
    ) -> SheetPicture {
        let size = wgpu::Extent3d {
            width: grid.width as u32,
            height: grid.height as u32,
            depth_or_array_layers: 3,
        };
        let texture = old
            .map(|old| old.texture)
            .filter(|texture| texture.size() == size)
            .unwrap_or_else(|| {
                self.gpu.device.create_texture(&wgpu::TextureDescriptor {
                    label: Some("the sheet's images"),
                    size,
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format: wgpu::TextureFormat::Rgba8Unorm,
                    usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                    view_formats: &[],
                })
            });
        let bytes_per_row = Some(4 * grid.row_words() as u32);
        let rows_per_image = Some(size.height);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 4 * IMAGES_START as u64,
            bytes_per_row,
            rows_per_image,
        };
        let ants = match painted {
            Painted::Host(words, ants) => {
                self.gpu.queue.write_texture(
                    texture.as_image_copy(),
                    bytemuck::cast_slice(words),
                    layout,
                    size,
                );
                self.gpu.upload("ants", ants)
            }
            Painted::Device(gpu, buffer, ants) => {
                gpu.encode("copy the picture", |encoder| {
                    encoder.copy_buffer_to_texture(
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        texture.as_image_copy(),
                        size,
                    )
                });
                ants.clone()
            }
        };
        SheetPicture {
            texture,
            ants,
            ant_count: grid.ants as u32,
        }
    }

    pub fn draw_sheet(
        &self,
        painter: &Painter,
        rect: Rect,
        picture: &SheetPicture,
        view: SheetView,
    ) {
        use wgpu::BindingResource::{Sampler, TextureView};
        let view = self.gpu.upload("view", &[view]);
        let images = picture.texture.create_view(&Default::default());
        let linear = wgpu::FilterMode::Linear;
        let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("between cells"),
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let paper = self.quads(
            self.pipeline(1, 0, &[]),
            &[
                view.as_entire_binding(),
                TextureView(&images),
                Sampler(&sampler),
            ],
            None,
            1,
        );
        let pipeline = self.pipeline(
            2,
            size_of::<Ant>(),
            &[
                (Sint32x4, offset_of!(Ant, x)),
                (Sint32x4, offset_of!(Ant, sheet)),
                (Sint32x4, offset_of!(Ant, task)),
            ],
        );
        let ants = self.quads(
            pipeline,
            &[view.as_entire_binding()],
            Some(picture.ants.clone()),
            picture.ant_count,
        );
        painter.extend(
            [paper, ants].map(|quads| egui_wgpu::Callback::new_paint_callback(rect, quads).into()),
        );
    }
}
