//! Drawing from the simulations' own buffers, through egui's paint callbacks.

mod sheet;

use std::cell::{Cell, OnceCell};
use std::mem::offset_of;
use std::sync::Arc;

use egui::{Painter, Rect};
use wgpu::VertexFormat::{Float32x2, Sint32x4};

pub(super) use self::sheet::{Detail, SheetPicture};
use crate::gpu::{Gpu, Source, shared_struct};
use crate::race::cloud::{self, Crowd, Runner};
use crate::sheet::layout::Ant;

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

fn cloud_source() -> Source {
    let [tortoise, hare] =
        crate::race::figures::COLOURS.map(|rgb| rgb.map(|channel| f32::from(channel) / 255.0));
    Source::new("cloud view")
        .with(cloud::constants)
        .constant("TORTOISE", tortoise)
        .constant("HARE", hare)
        .structure::<CloudView>()
        .code(include_str!("../../../shaders/view/cloud.wgsl"))
}

fn copy_source() -> Source {
    Source::new("copy view").code(include_str!("../../../shaders/view/copy.wgsl"))
}

pub(crate) fn sources() -> Vec<Source> {
    vec![
        cloud_source(),
        copy_source(),
        sheet::source(),
        sheet::soften_source(),
    ]
}

/// What has a pipeline of its own.
#[derive(Clone, Copy)]
enum Draw {
    Cloud,
    Table,
    Paper,
    Map,
    /// Of what those three have drawn, into the window.
    Copy,
    Ants,
    /// The copy again, where flames and fumes are.
    Veil,
}

pub(super) struct Screen {
    pub gpu: Arc<Gpu>,
    format: wgpu::TextureFormat,
    /// For each `Draw`, made when first needed.
    pipelines: [OnceCell<wgpu::RenderPipeline>; 7],
    /// How finely the sheet is drawn while it moves.
    pub detail: Cell<Detail>,
    /// What a pixel of the sheet has been measured to take.
    pixel_s: OnceCell<f64>,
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
        self.draw(pass);
    }
}

impl Quads {
    fn draw(&self, pass: &mut wgpu::RenderPass) {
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
            detail: Cell::default(),
            pixel_s: OnceCell::new(),
        }
    }

    fn uniform(&self, view: impl bytemuck::Pod) -> wgpu::Buffer {
        self.gpu
            .upload_for(wgpu::BufferUsages::UNIFORM, "view", &[view])
    }

    fn instances(&self, label: &str, values: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        self.gpu
            .upload_for(wgpu::BufferUsages::VERTEX, label, values)
    }

    fn pipeline(&self, draw: Draw) -> wgpu::RenderPipeline {
        self.pipelines[draw as usize]
            .get_or_init(|| self.new_pipeline(draw))
            .clone()
    }

    fn new_pipeline(&self, draw: Draw) -> wgpu::RenderPipeline {
        let (source, vertex, fragment) = match draw {
            Draw::Cloud => (cloud_source(), None, None),
            Draw::Copy => (copy_source(), None, Some("shade")),
            Draw::Veil => (copy_source(), None, Some("shade_veil")),
            Draw::Table => (
                sheet::source(),
                Some("corner_in_sight"),
                Some("shade_table"),
            ),
            Draw::Paper => (
                sheet::source(),
                Some("corner_in_sight"),
                Some("shade_paper"),
            ),
            Draw::Map => (sheet::source(), Some("corner_in_sight"), Some("shade_map")),
            Draw::Ants => (sheet::source(), Some("corner_of_ant"), Some("shade_ant")),
        };
        // The size of an instance, and the format and the offsets of its attributes.
        let instance = match draw {
            Draw::Cloud => Some((
                size_of::<Runner>(),
                Float32x2,
                [0, 8, 16].map(|at| offset_of!(Runner, places) + at),
            )),
            Draw::Ants => Some((
                size_of::<Ant>(),
                Sint32x4,
                [
                    offset_of!(Ant, x),
                    offset_of!(Ant, sheet),
                    offset_of!(Ant, task),
                ],
            )),
            _ => None,
        };
        let attributes = Vec::from_iter(instance.iter().flat_map(|&(_, format, offsets)| {
            (0..)
                .zip(offsets)
                .map(move |(shader_location, offset)| wgpu::VertexAttribute {
                    format,
                    offset: offset as u64,
                    shader_location,
                })
        }));
        let buffers = Vec::from_iter(instance.map(|(stride, ..)| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stride as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &attributes,
            })
        }));
        let target = wgpu::ColorTargetState {
            format: match draw {
                Draw::Table | Draw::Paper | Draw::Map => sheet::FORMAT,
                Draw::Cloud | Draw::Copy | Draw::Ants | Draw::Veil => self.format,
            },
            blend: matches!(draw, Draw::Cloud | Draw::Ants | Draw::Veil)
                .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let module = &self.gpu.module(&source);
        self.gpu
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: fragment.or(Some(source.name)),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: vertex,
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: fragment,
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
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
    }

    fn quads(
        &self,
        draw: Draw,
        resources: &[wgpu::BindingResource],
        instances: Option<wgpu::Buffer>,
        count: u32,
    ) -> Quads {
        let pipeline = self.pipeline(draw);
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
            Crowd::Twin(runners) => self.instances("runners", runners),
            Crowd::Device(_, _, buffer) => buffer.clone(),
        };
        let quads = self.quads(
            Draw::Cloud,
            &[self.uniform(view).as_entire_binding()],
            Some(runners),
            2 * cloud::CLOUD_TRIALS,
        );
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, quads));
    }
}
