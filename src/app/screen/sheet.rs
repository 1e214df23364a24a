//! The sheet on the device that draws. It is shaded into a texture of its own, so that a still sheet
//! is shaded once, and a slow machine can shade fewer pixels.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use egui::{Painter, Rect};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureUsages;

use super::{Draw, Screen};
use crate::error::Result;
use crate::gpu::{Access, Gpu, Source, Transfer};
use crate::sheet::device::Painted;
use crate::sheet::draw::outlines::Outlines;
use crate::sheet::draw::shading::SheetView;
use crate::sheet::draw::soften::{Blur, blurs, soften};
use crate::sheet::draw::view::{Scale, View};
use crate::sheet::layout::*;
use crate::sheet::simulation::Simulation;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The most that shading the sheet may take in a frame, before `Auto` means `Plain`.
const AFFORDABLE_S: f64 = 0.012;
/// A plain picture that has stood so long is drawn again in full.
const RESTING: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app) enum Detail {
    #[default]
    Auto,
    Full,
    /// Half as many pixels each way as the window has points.
    Plain,
}

pub(super) fn source() -> Source {
    macro_rules! files {
        ($($name:literal)*) => {
            [$(include_str!(concat!("../../../shaders/view/sheet/", $name, ".wgsl"))),*]
        };
    }
    let declared = Source::new("sheet view")
        .constant("SUBCELLS", SUBCELLS)
        .constant("SATURATED", SATURATED)
        .constant("FULL_TURN", FULL_TURN)
        .with(wgsl_of_images)
        .structure::<SheetView>();
    files!("canvas" "patterns" "light" "ground" "dry" "liquids" "flames" "fumes" "maps" "sheet" "ants" "passes")
        .into_iter()
        .fold(declared, Source::code)
}

pub(super) fn soften_source() -> Source {
    Source::new("soften view")
        .with(crate::gpu::wgsl)
        .structure::<Blur>()
        .code(include_str!("../../../shaders/view/soften.wgsl"))
}

/// A sheet's softened images, its scale and its ants.
pub(in crate::app) struct SheetPicture {
    pub scale: Scale,
    /// The heat's, while its maps are on their way to the host. The last one serves until then.
    coming_scale: VecDeque<Transfer<Scale>>,
    images: wgpu::Texture,
    outlines: Outlines,
    scale_colours: wgpu::Texture,
    ants: wgpu::Buffer,
    ant_count: u32,
    shaded: Option<Shaded>,
}

impl SheetPicture {
    /// Says whether one is still to come.
    pub fn take_in_scale(&mut self) -> Result<bool> {
        while let Some(scale) = self.coming_scale.pop_front_if(|scale| scale.is_ready()) {
            self.scale = scale.wait()?;
        }
        Ok(!self.coming_scale.is_empty())
    }
}

/// The table with the sheet on it.
struct Shaded {
    texture: wgpu::Texture,
    view: SheetView,
    /// When it was shaded, unless the images have changed since.
    at: Option<Instant>,
}

fn texture(
    gpu: &Gpu,
    label: &str,
    [width, height, layers]: [u32; 3],
    usage: TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: layers,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// Where drawing cannot be timed: a software driver is as slow as lavapipe on two cores, and any
/// graphics chip can shade three million pixels in a frame.
fn guessed_pixel_s(gpu: &Gpu) -> f64 {
    if gpu.is_hardware() { 4e-9 } else { 2e-7 }
}

fn size_of_texture(texture: &wgpu::Texture) -> [u32; 3] {
    [
        texture.width(),
        texture.height(),
        texture.depth_or_array_layers(),
    ]
}

fn soften_on_device(gpu: &Gpu, picture: &wgpu::Buffer, blurs: &[Blur], grid: &Grid) -> Result<()> {
    let kernel = gpu.kernel(
        &soften_source(),
        "soften_pass",
        &[Access::Uniform, Access::Write],
    )?;
    let bind = |blur: &Blur| kernel.bind(gpu, &[&gpu.upload("blur", &[*blur]), picture]);
    let bound = Vec::from_iter(blurs.iter().map(bind));
    gpu.compute("soften the picture", |pass| {
        for bound in &bound {
            kernel.dispatch(pass, bound, grid.image_words().div_ceil(64) as u32);
        }
    });
    Ok(())
}

impl Screen {
    /// Brings a picture of this same simulation up to date. From a GPU's own buffers, only the heat's map passes through the
    /// host, to fit its scale.
    pub fn load_sheet(
        &self,
        mut old: Option<SheetPicture>,
        simulation: &mut Simulation,
        view: View,
    ) -> Result<SheetPicture> {
        let grid = *simulation.grid();
        let blurs = blurs(&grid, simulation.scene().cell_mm, view as i32);
        // OpenGL takes a square texture for a cube if its layers are a multiple of six.
        let layer_count = (IMAGE_OUTLINES + 1) | 1;
        let size = [grid.width, grid.height, layer_count].map(|side| side as u32);
        let same_view = old.as_mut().filter(|old| old.scale.view == view);
        let (old_scale, mut coming_scale) = same_view.map_or(Default::default(), |old| {
            (Some(old.scale), std::mem::take(&mut old.coming_scale))
        });
        let (images, mut outlines, shaded) = old.map_or_else(
            || {
                let images = texture(
                    &self.gpu,
                    "the sheet's images",
                    size,
                    TextureUsages::COPY_DST,
                );
                (images, Outlines::default(), None)
            },
            |old| (old.images, old.outlines, old.shaded),
        );
        let layers = |count: i32| wgpu::Extent3d {
            depth_or_array_layers: count as u32,
            ..images.size()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 4 * IMAGES_START as u64,
            bytes_per_row: Some(4 * grid.row_words() as u32),
            rows_per_image: Some(images.height()),
        };
        if outlines.follow(simulation) {
            let mut layer = images.as_image_copy();
            layer.origin.z = IMAGE_OUTLINES as u32;
            self.gpu.queue.write_texture(
                layer,
                outlines.texels.as_flattened(),
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    ..layout
                },
                layers(1),
            );
        }
        let map = grid.start_of_image(IMAGE_MAP)..grid.start_of_image(IMAGE_MAP + 1);
        let (scale, ants) = match simulation.paint(view as i32) {
            Painted::Host(words, ants) => {
                soften(words, &blurs);
                self.gpu.queue.write_texture(
                    images.as_image_copy(),
                    bytemuck::cast_slice(words),
                    layout,
                    layers(IMAGES),
                );
                (
                    Scale::of(view, || Result::<_>::Ok(&words[map]))?,
                    self.instances("ants", ants),
                )
            }
            Painted::Device(gpu, buffer, ants) => {
                soften_on_device(gpu, buffer, blurs.as_flattened(), &grid)?;
                gpu.encode("copy the picture", |encoder| {
                    encoder.copy_buffer_to_texture(
                        wgpu::TexelCopyBufferInfo { buffer, layout },
                        images.as_image_copy(),
                        layers(IMAGES),
                    )
                });
                let bytes = 4 * map.start as u64..4 * map.end as u64;
                if view == View::Heat {
                    let map = gpu.transfer::<i32>(&[(buffer, bytes)]);
                    let scale = map.map(|map| Scale::fitted(&map)).early()?;
                    coming_scale.push_back(scale);
                }
                (
                    old_scale.unwrap_or(Scale::before_any_map(view)),
                    ants.clone(),
                )
            }
        };
        let mut picture = SheetPicture {
            scale,
            coming_scale,
            images,
            outlines,
            scale_colours: self.scale_colours(&scale),
            ants,
            ant_count: grid.ants as u32,
            shaded: shaded.map(|shaded| Shaded { at: None, ..shaded }),
        };
        picture.take_in_scale()?;
        Ok(picture)
    }

    fn scale_colours(&self, scale: &Scale) -> wgpu::Texture {
        let colours = texture(
            &self.gpu,
            "a scale's colours",
            [256, 1, 1],
            TextureUsages::COPY_DST,
        );
        let bytes = Vec::from_iter(
            scale
                .colours()
                .into_iter()
                .flat_map(|[r, g, b]| [r, g, b, 255]),
        );
        self.gpu.queue.write_texture(
            colours.as_image_copy(),
            &bytes,
            Default::default(),
            colours.size(),
        );
        colours
    }

    fn between(&self) -> wgpu::Sampler {
        self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("between texels"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        })
    }

    /// Shades what `view` has in sight into so many pixels, unless that has been done.
    fn shade(
        &self,
        picture: &mut SheetPicture,
        view: SheetView,
        [width, height]: [u32; 2],
    ) -> wgpu::Texture {
        let view = SheetView {
            pixel_mm: view.wide_mm / width as f32,
            ..view
        };
        let old = picture
            .shaded
            .take()
            .filter(|old| size_of_texture(&old.texture) == [width, height, 1]);
        if let Some(old) = old
            .as_ref()
            .filter(|old| old.at.is_some() && old.view == view)
        {
            picture.shaded = Some(Shaded {
                texture: old.texture.clone(),
                ..*old
            });
            return old.texture.clone();
        }
        let has_its_table = old.as_ref().is_some_and(|old| {
            SheetView {
                time_s: view.time_s,
                ..old.view
            } == view
        });
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = old.map_or_else(
            || texture(&self.gpu, "the shaded sheet", [width, height, 1], usage),
            |old| old.texture,
        );

        let uniform = self.uniform(view);
        let [images, scale_colours, attachment] =
            [&picture.images, &picture.scale_colours, &target]
                .map(|texture| texture.create_view(&Default::default()));
        let between = self.between();
        let resources = [
            uniform.as_entire_binding(),
            TextureView(&images),
            Sampler(&between),
            TextureView(&scale_colours),
        ];
        let table = (!has_its_table).then(|| self.quads(Draw::Table, &resources[..1], None, 1));
        let sheet = match view.kind {
            VIEW_PAPER => self.quads(Draw::Paper, &resources[..3], None, 1),
            _ => self.quads(Draw::Map, &resources, None, 1),
        };
        let pixels_of = |from_mm: f32, span_mm: f32, cells: f32, pixels: u32| {
            [0.0, cells * view.cell_mm]
                .map(|mm| (((mm - from_mm) / span_mm * pixels as f32).round() as u32).min(pixels))
        };
        let [left, right] = pixels_of(view.left_mm, view.wide_mm, view.cells_across, width);
        let [top, bottom] = pixels_of(view.top_mm, view.high_mm, view.cells_down, height);
        self.gpu.encode("shade the sheet", |encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shade the sheet"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &attachment,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations {
                        load: wgpu::LoadOp::Load,
                        store: wgpu::StoreOp::Store,
                    },
                })],
                ..Default::default()
            });
            table.iter().for_each(|table| table.draw(&mut pass));
            pass.set_scissor_rect(left, top, right - left, bottom - top);
            sheet.draw(&mut pass);
        });
        picture.shaded = Some(Shaded {
            texture: target.clone(),
            view,
            at: Some(Instant::now()),
        });
        target
    }

    /// The seconds for each pixel of the sheet: the best of three, since the first compiles.
    fn time_a_pixel(&self, picture: &mut SheetPicture, view: SheetView) -> f64 {
        const SIDE: u32 = 256;
        let whole = SheetView {
            left_mm: 0.0,
            top_mm: 0.0,
            wide_mm: view.cells_across * view.cell_mm,
            high_mm: view.cells_down * view.cell_mm,
            kind: VIEW_PAPER,
            ..view
        };
        let time = |turn: u8| {
            let began = Instant::now();
            self.shade(
                picture,
                SheetView {
                    time_s: turn.into(),
                    ..whole
                },
                [SIDE; 2],
            );
            // A failure stays with the device, and the frame's check reports it.
            _ = self.gpu.poll(wgpu::PollType::wait_indefinitely());
            began.elapsed().as_secs_f64()
        };
        let seconds = (0..3).map(time).fold(f64::MAX, f64::min);
        log::debug!("shading {SIDE} × {SIDE} pixels of the sheet takes {seconds:.4} s");
        // What a quick device takes is nearly all the wait for its answer.
        (seconds - 0.001).max(0.0) / f64::from(SIDE * SIDE)
    }

    /// The table and the sheet. `view` has all of `rect` in sight.
    pub fn draw_sheet(
        &self,
        painter: &Painter,
        rect: Rect,
        picture: &mut SheetPicture,
        view: SheetView,
    ) {
        let pixels = |per_point: f32| {
            let most = self.gpu.device.limits().max_texture_dimension_2d;
            [rect.width(), rect.height()]
                .map(|points| ((points * per_point).round() as u32).clamp(1, most))
        };
        let full = pixels(painter.pixels_per_point());
        let is_slow = match self.detail.get() {
            Detail::Auto => {
                let pixel_s = self.pixel_s.get_or_init(|| match self.gpu.can_wait {
                    true => self.time_a_pixel(picture, view),
                    false => guessed_pixel_s(&self.gpu),
                });
                pixel_s * f64::from(full[0] * full[1]) > AFFORDABLE_S
            }
            chosen => chosen == Detail::Plain,
        };
        let is_resting = picture.shaded.as_ref().is_some_and(|shaded| {
            let is_full = size_of_texture(&shaded.texture)[..2] == full;
            SheetView {
                pixel_mm: view.pixel_mm,
                ..shaded.view
            } == view
                && shaded
                    .at
                    .is_some_and(|at| is_full || at.elapsed() >= RESTING)
        });
        let size = if is_slow && !is_resting {
            painter.ctx().request_repaint_after(RESTING);
            pixels(0.5)
        } else {
            full
        };
        let shaded = self.shade(picture, view, size);
        self.copy(painter, rect, Draw::Copy, &shaded);
    }

    fn copy(&self, painter: &Painter, rect: Rect, draw: Draw, shaded: &wgpu::Texture) {
        let shaded = shaded.create_view(&Default::default());
        let copy = self.quads(
            draw,
            &[TextureView(&shaded), Sampler(&self.between())],
            None,
            1,
        );
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, copy));
    }

    /// Flames and fumes, over whatever has been drawn since `draw_sheet`.
    pub fn draw_veil(&self, painter: &Painter, rect: Rect, picture: &SheetPicture) {
        if let Some(shaded) = picture
            .shaded
            .as_ref()
            .filter(|shaded| shaded.view.kind == VIEW_PAPER)
        {
            self.copy(painter, rect, Draw::Veil, &shaded.texture);
        }
    }

    pub fn draw_ants(
        &self,
        painter: &Painter,
        rect: Rect,
        picture: &SheetPicture,
        view: SheetView,
    ) {
        if picture.ant_count == 0 {
            return;
        }
        let view = self.uniform(view);
        let ants = self.quads(
            Draw::Ants,
            &[view.as_entire_binding()],
            Some(picture.ants.clone()),
            picture.ant_count,
        );
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, ants));
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::engine::Engine;
    use crate::sheet::draw::picture::shaded_pixels;
    use crate::sheet::draw::shading::Canvas;
    use crate::sheet::scene::random::random_scene;

    #[test]
    fn the_window_shades_every_view_as_a_file_does_from_either_engine() {
        const SIZE: [u32; 2] = [192, 128];
        let [twin, on_gpu] = Engine::both();
        let gpu = on_gpu.gpu.clone().unwrap();
        let screen = Screen::new(gpu.clone(), FORMAT);
        for (engine, seed) in [(&twin, 3), (&on_gpu, 4)] {
            let mut simulation = Simulation::new(engine, random_scene(seed, 0.5, 60)).unwrap();
            simulation.run_to(60, &mut |_| true).unwrap();
            for &view in View::value_variants() {
                let mut picture = screen.load_sheet(None, &mut simulation, view).unwrap();
                let mut in_sight = simulation.sheet_view(&picture.scale, 0.0);
                in_sight.pixel_mm =
                    (in_sight.wide_mm / SIZE[0] as f32).min(in_sight.high_mm / SIZE[1] as f32);
                [in_sight.wide_mm, in_sight.high_mm] =
                    SIZE.map(|pixels| pixels as f32 * in_sight.pixel_mm);
                let shaded = screen.shade(&mut picture, in_sight, SIZE);
                let buffer = gpu.zeroed::<u32>("pixels", (SIZE[0] * SIZE[1]) as usize);
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(4 * SIZE[0]),
                    ..Default::default()
                };
                gpu.encode("read", |encoder| {
                    encoder.copy_texture_to_buffer(
                        shaded.as_image_copy(),
                        wgpu::TexelCopyBufferInfo {
                            buffer: &buffer,
                            layout,
                        },
                        shaded.size(),
                    )
                });
                let pixels: Vec<[u8; 4]> = gpu.fetch(&buffer).wait().unwrap();

                let words = simulation.softened(view).unwrap();
                let colours = picture.scale.colours();
                let canvas = Canvas::new(in_sight, &words, simulation.grid().row_words(), &colours);
                let expected = shaded_pixels(&canvas, SIZE);
                let errors = Vec::from_iter(expected.iter().zip(&pixels).map(|(one, other)| {
                    f32::from((0..4).map(|n| one[n].abs_diff(other[n])).fold(0, u8::max))
                }));
                // A sampler may blend in 8 bits, which moves a sharp edge by part of a pixel.
                let mean = errors.iter().sum::<f32>() / errors.len() as f32;
                let far_off = errors.iter().filter(|&&error| error > 32.0).count();
                assert!(
                    mean < 2.0 && far_off < errors.len() / 200,
                    "{view:?}: {mean}, {far_off}"
                );
            }
        }
    }
}
