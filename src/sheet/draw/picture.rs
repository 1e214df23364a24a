//! The sheet as an image for a file: what the window draws, drawn by the processor.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, PixmapMut, Stroke, Transform};

use super::outlines::Outlines;
use super::shading::{self, Canvas, SheetView};
use super::sketch::{Blob, INK};
use super::soften::{blurs, soften};
use super::view::{Scale, View};
use crate::error::{Result, within};
use crate::gpu::Transfer;
use crate::sheet::device::Painted;
use crate::sheet::layout::*;
use crate::sheet::simulation::Simulation;

/// The longer side of a picture.
pub(crate) fn checked_pixels(pixels: u64) -> Result<u32> {
    within("pixels", pixels, 16..=8192).map(|pixels| pixels as u32)
}

/// RGB pixels, row by row.
pub(crate) struct Image {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn save(&self, path: &Path) -> Result<()> {
        crate::files::check_png_name(path)?;
        crate::files::write_png(path, self.size, &self.bytes)
    }
}

impl Simulation {
    /// The first sheet's images, as `paint_pass` lays them out.
    pub fn fetch_picture(&mut self, view: View) -> Transfer<Vec<i32>> {
        // After them comes only room to work in.
        let end = self.grid().start_of_image(IMAGES);
        let length = self.grid().picture_words();
        let words = match self.paint(view as i32) {
            Painted::Host(words, _) => Transfer::ready(words[..end].to_vec()),
            Painted::Device(gpu, words, _) => gpu.transfer(&[(words, 0..4 * end as u64)]),
        };
        words.map(move |mut words| {
            words.resize(length, 0);
            words
        })
    }

    pub fn picture(&mut self, view: View) -> Result<Vec<i32>> {
        self.fetch_picture(view).wait()
    }

    /// The same, ready to be shaded.
    pub fn softened(&mut self, view: View) -> Result<Vec<i32>> {
        let mut words = self.picture(view)?;
        soften(
            &mut words,
            &blurs(self.grid(), self.scene().cell_mm, view as i32),
        );
        let mut outlines = Outlines::default();
        outlines.follow(self);
        let place = &mut words[self.grid().start_of_image(IMAGE_OUTLINES)..];
        bytemuck::cast_slice_mut(place).copy_from_slice(&outlines.texels);
        Ok(words)
    }

    /// For a legend that has no picture.
    pub fn scale(&mut self, view: View) -> Result<Scale> {
        let start = self.grid().start_of_image(IMAGE_MAP);
        Scale::of(view, || Ok(self.picture(view)?.split_off(start)))
    }

    /// The whole sheet at this moment, with pixels so many millimetres wide.
    pub fn sheet_view(&self, scale: &Scale, pixel_mm: f32) -> SheetView {
        let cell_mm = self.scene().cell_mm as f32;
        let [cells_across, cells_down] =
            [self.grid().width, self.grid().height].map(|cells| cells as f32);
        let [map_of_zero, map_per_unit] = scale.in_the_map();
        SheetView {
            cells_across,
            cells_down,
            cell_mm,
            // Patterns that move would lose their precision in a long run.
            time_s: (seconds_at(self.now()) % 1000.0) as f32,
            pixel_mm,
            left_mm: 0.0,
            top_mm: 0.0,
            wide_mm: cells_across * cell_mm,
            high_mm: cells_down * cell_mm,
            dusk: 0.0,
            kind: scale.view as i32,
            map_side: match scale.view {
                // See `scent_address`.
                View::Scent => 2.0,
                _ => 1.0,
            },
            map_of_zero: map_of_zero as f32,
            map_per_unit: map_per_unit as f32,
            low: scale.low as f32,
            high: scale.high as f32,
            contour: scale.contour as f32,
            knee: scale.knee as f32,
        }
    }

    /// The most pixels along its longer side that give a whole number to each cell, and at least one.
    pub fn pixels_within(&self, most: u32) -> u32 {
        let cells = self.grid().width.max(self.grid().height) as u32;
        cells * (most / cells).max(1)
    }

    /// With so many pixels along its longer side, or else about 1,000.
    pub fn image(&mut self, view: View, pixels: Option<u32>) -> Result<Image> {
        let words = self.softened(view)?;
        let grid = *self.grid();
        let map = &words[grid.start_of_image(IMAGE_MAP)..][..grid.image_words()];
        let scale = Scale::of(view, || Result::<_>::Ok(map))?;

        let longer = pixels.unwrap_or(self.pixels_within(1280));
        let per_cell = longer as f32 / grid.width.max(grid.height) as f32;
        let size = [grid.width, grid.height]
            .map(|cells| ((cells as f32 * per_cell).round() as u32).max(1));
        let sheet_view = self.sheet_view(&scale, self.scene().cell_mm as f32 / per_cell);
        let colours = scale.colours();
        let canvas = Canvas::new(sheet_view, &words, grid.row_words(), &colours);

        let shaded = shaded_pixels(&canvas, size);
        let mut page = Page {
            size,
            pixel_mm: sheet_view.pixel_mm,
            pixels: shaded.iter().map(|&[r, g, b, _]| [r, g, b, 255]).collect(),
        };
        page.draw_blobs(&self.fixtures(view));
        let is_out = |ant: &&Ant| ant.paces > 0 && ant.leaves < SATURATED;
        for ant in self.ants()?.iter().filter(is_out) {
            page.draw_ant(&canvas, ant);
        }
        page.draw_veil(shaded);
        page.draw_blobs(&self.wildlife().blobs());
        let mut bytes = Vec::from_iter(page.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]));
        for (text, middle_mm, high_mm) in self.labels() {
            let pixel_mm = f64::from(sheet_view.pixel_mm);
            let middle = (middle_mm / pixel_mm).as_ivec2().into();
            crate::plot::write_label(
                &mut bytes,
                size,
                text,
                middle,
                (high_mm / pixel_mm).min(longer.into()),
            );
        }
        if let Some(legend) = scale.legend() {
            legend.draw_on(&mut bytes, size);
        }
        Ok(Image { size, bytes })
    }
}

/// Opaque RGBA pixels.
struct Page {
    size: [u32; 2],
    pixel_mm: f32,
    pixels: Vec<[u8; 4]>,
}

fn in_bytes(colour: Vec4) -> [u8; 4] {
    colour
        .to_array()
        .map(|channel| (255.0 * channel + 0.5) as u8)
}

fn from_bytes([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::new(r.into(), g.into(), b.into()) / 255.0
}

/// Each one's colour, and its veil.
pub(crate) fn shaded_pixels(canvas: &Canvas, size: [u32; 2]) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; size[0] as usize * size[1] as usize];
    let rows = pixels.par_chunks_mut(size[0] as usize).enumerate();
    rows.for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let mm = (Vec2::new(x as f32, y as f32) + 0.5) * canvas.view.pixel_mm;
            *pixel = in_bytes(match canvas.view.kind {
                VIEW_PAPER => shading::sheet::lit_sheet(canvas, mm),
                _ => shading::maps::map_at(canvas, mm).extend(0.0),
            });
        }
    });
    pixels
}

impl Page {
    /// Flames and fumes, over what has been drawn since they were shaded.
    fn draw_veil(&mut self, shaded: Vec<[u8; 4]>) {
        for (pixel, over) in self
            .pixels
            .iter_mut()
            .zip(shaded)
            .filter(|(_, over)| over[3] > 0)
        {
            let veil = f32::from(over[3]) / 255.0;
            *pixel = in_bytes(from_bytes(*pixel).lerp(from_bytes(over), veil).extend(1.0));
        }
    }

    fn draw_ant(&mut self, canvas: &Canvas, ant: &Ant) {
        let middle = Vec2::new(ant.x as f32, ant.y as f32) / SUBCELLS as f32 * canvas.view.cell_mm;
        let forward =
            Vec2::from_angle(ant.heading as f32 / FULL_TURN as f32 * std::f32::consts::TAU);
        let [first, after] = [-3.0, 3.0].map(|reach_mm| {
            ((middle + reach_mm) / self.pixel_mm)
                .ceil()
                .as_uvec2()
                .min(self.size.into())
        });
        for y in first.y..after.y {
            for x in first.x..after.x {
                let offset = (Vec2::new(x as f32, y as f32) + 0.5) * self.pixel_mm - middle;
                let on_ant = Vec2::new(offset.dot(forward), offset.dot(forward.perp()));
                let over =
                    shading::ants::ant_at(canvas, on_ant, (ant.paces & 7) as f32, ant.load > 0);
                let pixel = &mut self.pixels[(y * self.size[0] + x) as usize];
                *pixel =
                    in_bytes((from_bytes(*pixel) * (1.0 - over.w) + over.truncate()).extend(1.0));
            }
        }
    }

    fn draw_blobs(&mut self, blobs: &[Blob]) {
        let bytes = bytemuck::cast_slice_mut(&mut self.pixels);
        let Some(mut pixmap) = PixmapMut::from_bytes(bytes, self.size[0], self.size[1]) else {
            return;
        };
        let paint = |colour: u32, cover: f32| {
            let [_, r, g, b] = colour.to_be_bytes();
            let mut paint = Paint::default();
            paint.set_color_rgba8(r, g, b, (255.0 * cover).round() as u8);
            paint
        };
        let stroke = |width| Stroke {
            width,
            line_cap: LineCap::Butt,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        // An outline is as heavy, beside the whole picture, as it is in the window.
        let outline = stroke((self.size[0].max(self.size[1]) as f32 / 1000.0).max(0.6));
        for blob in blobs {
            let mut path = PathBuilder::new();
            for corner in &blob.corners {
                let Vec2 { x, y } = corner.as_vec2() / self.pixel_mm;
                match path.is_empty() {
                    true => path.move_to(x, y),
                    false => path.line_to(x, y),
                }
            }
            if blob.line_mm.is_none() {
                path.close();
            }
            let Some(path) = path.finish() else { continue };
            let own = paint(blob.colour, blob.cover);
            let place = Transform::identity();
            match blob.line_mm {
                Some(mm) => {
                    pixmap.stroke_path(&path, &own, &stroke(mm as f32 / self.pixel_mm), place, None)
                }
                None => pixmap.fill_path(&path, &own, FillRule::Winding, place, None),
            }
            if blob.outlined {
                pixmap.stroke_path(&path, &paint(INK, 1.0), &outline, place, None);
            }
        }
    }
}
