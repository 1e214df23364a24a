//! The sheet as an image for a file.

use std::path::Path;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::error::Result;
use crate::sheet::device::Painted;
use crate::sheet::layout::*;
use crate::sheet::rules::paint::on_scale;
use crate::sheet::simulation::Simulation;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum View {
    #[default]
    Paper = VIEW_PAPER as isize,
    Heat = VIEW_HEAT as isize,
    Ph = VIEW_PH as isize,
    Scent = VIEW_SCENT as isize,
    Dust = VIEW_DUST as isize,
}

impl View {
    /// A legend: what is shown, and some values with their places on the scale from 0 to 1.
    pub fn legend(self) -> Option<(&'static str, Vec<(f64, f32)>)> {
        let placed = |values: &[f64], per: f64| {
            values
                .iter()
                .map(|&value| {
                    (
                        value,
                        on_scale(self as i32, (value * per) as i32) as f32 / 255.0,
                    )
                })
                .collect()
        };
        match self {
            Self::Paper => None,
            Self::Heat => Some((
                "°C",
                placed(&[0.0, 20.0, 50.0, 100.0, 230.0, 600.0], TEMPERATURE_PER_K),
            )),
            Self::Ph => Some((
                "pH",
                [0, 3, 7, 11, 14]
                    .map(|ph: u8| (ph.into(), f32::from(ph) / 14.0))
                    .into(),
            )),
            Self::Scent => Some(("scent", placed(&[0.0, 0.01, 0.1, 1.0], FULL_SCENT.into()))),
            Self::Dust => Some((
                "g/m²",
                placed(&[0.0, 10.0, 100.0, 1000.0, 10_000.0], MASS_PER_G_M2),
            )),
        }
    }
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
    /// The first sheet's three images, as `paint_pass` lays them out.
    pub fn picture(&mut self, view: View) -> Result<Vec<i32>> {
        match self.paint(view as i32) {
            Painted::Host(words, _) => Ok(words.to_vec()),
            Painted::Device(gpu, words, _) => gpu.fetch(words).wait(),
        }
    }

    /// The colours of a view's scale, from one end to the other.
    pub fn scale_colours(&self, view: View) -> impl Iterator<Item = [u8; 4]> {
        let (start, count) = if view == View::Ph {
            (INDICATOR_COLOURS, MAX_PH + 1)
        } else {
            (COLOUR_SCALE, 256)
        };
        self.tables()
            .curve(start, count)
            .iter()
            .map(|colour| colour.to_le_bytes())
    }

    /// A whole number of pixels to a cell, so that the image is about 1,000 wide.
    pub fn image(&mut self, view: View) -> Result<Image> {
        self.image_within(view, 1280)
    }

    /// With as many pixels to a cell as keep its longer side within `pixels`, and at least one.
    pub fn image_within(&mut self, view: View, pixels: i32) -> Result<Image> {
        let words = self.picture(view)?;
        let grid = *self.grid();
        let zoom = (pixels / grid.width.max(grid.height)).max(1);
        let [width, height] = [grid.width * zoom, grid.height * zoom];
        let texel = |image: i32, x: i32, y: i32| {
            let row = image * grid.height + y.clamp(0, grid.height - 1);
            let [r, g, b, _] = words
                [(IMAGES_START + row * grid.row_words() + x.clamp(0, grid.width - 1)) as usize]
                .to_le_bytes();
            Vec3::from([r, g, b].map(f32::from)) / 255.0
        };
        let pixel = |number: i32| {
            let at = (Vec2::new((number % width) as f32, (number / width) as f32) + 0.5)
                / zoom as f32
                - 0.5;
            let [x, y] = at.floor().as_ivec2().to_array();
            let within = at - at.floor();
            let row = |image, y| texel(image, x, y).lerp(texel(image, x + 1, y), within.x);
            let sample = |image| row(image, y).lerp(row(image, y + 1), within.y);
            if view == View::Paper {
                lit(sample(0), sample(1), sample(2))
            } else {
                sample(0)
            }
        };
        let mut pixels: Vec<Vec3> = (0..width * height).into_par_iter().map(pixel).collect();

        let millimetre = zoom as f32 / self.scene().cell_mm as f32;
        let ink = if matches!(view, View::Paper | View::Ph) {
            Vec3::new(0.16, 0.1, 0.07)
        } else {
            Vec3::ONE
        };
        for ant in self.ants()?.iter().filter(|ant| ant.paces > 0) {
            let forward =
                Vec2::from_angle(ant.heading as f32 / FULL_TURN as f32 * std::f32::consts::TAU)
                    * millimetre;
            for (along, size_mm) in [(1.2, 0.45), (0.2, 0.4), (-1.1, 0.7)] {
                let centre = Vec2::new(ant.x as f32, ant.y as f32) / SUBCELLS as f32 * zoom as f32
                    + forward * along;
                let radius = size_mm * millimetre;
                let [x0, y0] = (centre - size_mm * millimetre - 1.0).as_ivec2().to_array();
                let span =
                    |from: i32, limit: i32| from.max(0)..(from + 2 * radius as i32 + 4).min(limit);
                for (x, y) in span(y0, height).flat_map(|y| span(x0, width).map(move |x| (x, y))) {
                    let inside = (radius + 0.5
                        - centre.distance(Vec2::new(x as f32, y as f32) + 0.5))
                    .clamp(0.0, 1.0);
                    pixels[(y * width + x) as usize] =
                        pixels[(y * width + x) as usize].lerp(ink, inside);
                }
            }
        }
        for blob in self.wildlife().blobs() {
            let corners: Vec<Vec2> = blob
                .corners
                .iter()
                .map(|corner| corner.as_vec2() * millimetre)
                .collect();
            let [_, r, g, b] = blob
                .colour
                .to_be_bytes()
                .map(|channel| f32::from(channel) / 255.0);
            for (x, y, depth) in inside(&corners, [width, height]) {
                let pixel = &mut pixels[(y * width + x) as usize];
                let edge = if blob.outlined {
                    (1.5 - depth).clamp(0.0, 1.0)
                } else {
                    0.0
                };
                *pixel = pixel.lerp(
                    Vec3::new(r, g, b).lerp(Vec3::splat(0.13), edge),
                    blob.cover * (depth + 0.5).min(1.0),
                );
            }
        }
        let bytes: Vec<u8> = pixels
            .iter()
            .flat_map(|pixel| {
                pixel
                    .to_array()
                    .map(|channel| (255.0 * channel).round() as u8)
            })
            .collect();
        Ok(Image {
            size: [width as u32, height as u32],
            bytes,
        })
    }
}

/// The pixels of a convex shape, each with how far inside it lies.
fn inside(corners: &[Vec2], size: [i32; 2]) -> impl Iterator<Item = (i32, i32, f32)> {
    let (low, high) = corners
        .iter()
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), &corner| {
            (low.min(corner), high.max(corner))
        });
    let low = (low - 1.0).as_ivec2().max(glam::IVec2::ZERO);
    let high = (high + 2.0).as_ivec2().min(size.into());
    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let depth = move |point: Vec2| {
        let edges = corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .filter_map(|(&from, &to)| Some((from, (to - from).try_normalize()?.perp())));
        edges
            .map(|(from, normal)| (point - from).dot(normal) * (middle - from).dot(normal).signum())
            .fold(f32::MAX, f32::min)
    };
    let pixels = (low.y..high.y).flat_map(move |y| {
        (low.x..high.x).map(move |x| (x, y, depth(Vec2::new(x as f32, y as f32) + 0.5)))
    });
    pixels.filter(|&(_, _, depth)| depth > -0.5)
}

/// A still version of the window's lighting: relief from the upper left, flame, smoke and steam.
fn lit(colour: Vec3, relief: Vec3, fumes: Vec3) -> Vec3 {
    let shade = 1.0 + 0.35 * (relief.x + relief.y - 256.0 / 255.0);
    let flame = Vec3::new(1.0, 0.25 + 0.55 * fumes.x, 0.15 * fumes.x);
    let burning = (colour * shade).lerp(flame, (2.0 * fumes.x).min(1.0));
    burning
        .lerp(Vec3::splat(0.3), 0.4 * fumes.y * (1.0 - fumes.x))
        .lerp(Vec3::ONE, 0.5 * fumes.z)
}
