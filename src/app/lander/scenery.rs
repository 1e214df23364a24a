//! The sky, the land and the pad. Lengths are in metres.

use egui::{Color32, Ui};

use super::rocket::{GOLD, GREEN};
use super::show::Show;
use crate::app::widgets::pen::Pen;
use crate::app::widgets::{hex, themed};
use crate::lander::conditions::Conditions;
use crate::lander::task::SPACING_M;
use crate::lander::world::{HEIGHT_M, WIDTH_M, World};

/// The place that some conditions are most like.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Fair,
    Stormy,
    Mars,
    Moon,
}

impl Place {
    fn of(conditions: Conditions) -> Self {
        match conditions.gravity {
            ..2.5 => Self::Moon,
            ..5.0 => Self::Mars,
            _ if conditions.wind > 12.0 => Self::Stormy,
            _ => Self::Fair,
        }
    }

    fn is_earth(self) -> bool {
        matches!(self, Self::Fair | Self::Stormy)
    }

    /// One of a light and a dark colour for each place, in the order above.
    fn colour(self, ui: &Ui, colours: [[u32; 2]; 4]) -> Color32 {
        let [light, dark] = colours[self as usize];
        themed(ui, light, dark)
    }
}

const HIGH_SKY: [[u32; 2]; 4] = [
    [0x6aaae4, 0x0c1430],
    [0x66788c, 0x10161e],
    [0xc89868, 0x201418],
    [0x080a14; 2],
];
const LOW_SKY: [[u32; 2]; 4] = [
    [0xf4ead8, 0x5a4468],
    [0xc8ccc8, 0x3a4450],
    [0xf4dcb8, 0x684438],
    [0x1c2030; 2],
];
const FAR_HILLS: [[u32; 2]; 4] = [
    [0x7c9cc4, 0x181c34],
    [0x7c9cc4, 0x181c34],
    [0xb87850, 0x301c1c],
    [0x50545e; 2],
];
const LOWLAND: [[u32; 2]; 4] = [
    [0x6c9c50, 0x2c4a38],
    [0x6c9c50, 0x2c4a38],
    [0xc46c3c, 0x78402c],
    [0x9c9ca0; 2],
];
const ROCK: [[u32; 2]; 4] = [
    [0x8c8478, 0x4c4c5c],
    [0x8c8478, 0x4c4c5c],
    [0xa05838, 0x64382c],
    [0xc4c4c4; 2],
];
const DEEP: [[u32; 2]; 4] = [
    [0x3c4838, 0x14181e],
    [0x3c4838, 0x14181e],
    [0x54281c, 0x201010],
    [0x34343c; 2],
];

/// A colour for marks that must stand out from the sky.
pub(super) fn against_the_sky(ui: &Ui, show: &Show, on_light: u32, on_dark: u32) -> Color32 {
    match Place::of(show.series.conditions) {
        Place::Moon => hex(on_dark),
        _ => themed(ui, on_light, on_dark),
    }
}

/// The same number from 0 to 1 for the same two numbers.
pub(super) fn scatter(a: u32, b: u32) -> f32 {
    crate::random::between(&mut crate::random::philox([a, b, 0, 0], [0; 2]), 0.0, 1.0)
}

pub(super) fn profile(world: &World) -> impl Iterator<Item = [f32; 2]> + Clone {
    (0u8..)
        .zip(world.ground)
        .map(|(point, height)| [f32::from(point) * SPACING_M, height])
}

pub(super) fn backdrop(ui: &Ui, pen: Pen, show: &Show, [left, right]: [f32; 2], top: f32) {
    let place = Place::of(show.series.conditions);
    let high = place.colour(ui, HIGH_SKY);
    let low = place.colour(ui, LOW_SKY);
    pen.ribbon([left, right].map(|x| [([x, top], high), ([x, -2.0], low)]));
    let across = |share: f32, moved: f32| {
        left - 12.0 + (share * (right - left + 24.0) + moved).rem_euclid(right - left + 24.0)
    };
    if place == Place::Moon || ui.visuals().dark_mode && place != Place::Stormy {
        (0..70).for_each(|n| {
            pen.oval(
                [
                    across(scatter(n, 1), 0.0),
                    30.0 + (top - 30.0) * scatter(n, 2),
                ],
                [0.13; 2],
                0.0,
                Color32::from_white_alpha(170),
            )
        });
    }
    // Clouds and streaks go with the air, so the wind can be seen.
    let (wind, moved) = show.wind();
    for n in (0..5).filter(|_| place.is_earth()) {
        let cloud = pen.moved([
            across(n as f32 / 5.0 + 0.1 * scatter(n, 3), 0.3 * moved),
            52.0 + 22.0 * scatter(n, 4),
        ]);
        let white = high.lerp_to_gamma(low, 0.25).lerp_to_gamma(
            Color32::WHITE,
            if ui.visuals().dark_mode { 0.06 } else { 0.55 },
        );
        [
            ([0.0, 0.0], [8.0, 1.5]),
            ([-2.0, 1.3], [3.4, 2.1]),
            ([2.2, 1.0], [3.0, 1.6]),
        ]
        .into_iter()
        .for_each(|(at, size)| cloud.oval(at, size, 0.0, white));
    }
    let salt = show.world.ground[0].to_bits();
    for (range, height, haze) in [(0, 30.0, 0.45), (1, 19.0, 0.68)] {
        let colour = low.lerp_to_gamma(place.colour(ui, FAR_HILLS), haze);
        let rung = |n: u32| {
            let x = left + (right - left) * n as f32 / 18.0;
            [
                (
                    [
                        x,
                        height
                            * (0.45 + 0.35 * (n % 2) as f32 + 0.45 * scatter(salt, 32 * range + n)),
                    ],
                    colour,
                ),
                ([x, -2.0], colour.lerp_to_gamma(low, 0.5)),
            ]
        };
        pen.ribbon((0..=18).map(rung));
        pen.line((0..=18).map(|n| rung(n)[0].0), 0.15, colour);
    }
    for n in 0..46 {
        let [x, y] = [across(scatter(n, 5), moved), 6.0 + 70.0 * scatter(n, 6)];
        pen.line(
            [[x, y], [x - 0.25 * wind, y]],
            0.13,
            Color32::from_white_alpha(95),
        );
    }
}

pub(super) fn land(ui: &Ui, pen: Pen, show: &Show, beyond: f32) {
    let ground = &show.world.ground;
    let points = [[-beyond, ground[0]]]
        .into_iter()
        .chain(profile(&show.world))
        .chain([[WIDTH_M + beyond, ground[60]]]);
    let place = Place::of(show.series.conditions);
    let [lowland, rock, deep] = [LOWLAND, ROCK, DEEP].map(|colours| place.colour(ui, colours));
    let surface = |y: f32| lowland.lerp_to_gamma(rock, ((y - 10.0) / 14.0).clamp(0.0, 1.0));
    pen.ribbon(
        points
            .clone()
            .map(|[x, y]| [([x, y], surface(y)), ([x, -2.0], deep)]),
    );
    let snow = themed(ui, 0xfcfcff, 0xc4ccdc);
    let snowline = |x: f32, y: f32| (26.0 + 3.0 * scatter(x as u32, 7)).min(y);
    pen.ribbon(points.clone().filter(|_| place.is_earth()).map(|[x, y]| {
        [
            ([x, y], snow),
            ([x, snowline(x, y)], snow.lerp_to_gamma(rock, 0.35)),
        ]
    }));
    pen.line(points, 0.25, deep);
    // The edges of the map.
    let edge = [
        [0.0, ground[0]],
        [0.0, HEIGHT_M],
        [WIDTH_M, HEIGHT_M],
        [WIDTH_M, ground[60]],
    ];
    pen.line(edge, 0.12, Color32::from_white_alpha(60));
}

pub(super) fn pad(pen: Pen, show: &Show) {
    let pen = pen.moved([show.world.site.pad_x, show.world.site.pad_y]);
    let half = show.series.task().pad_half_m;
    let stripes = (2.0 * half).ceil();
    let width = 2.0 * half / stripes;
    for stripe in 0..stripes as u8 {
        let x = f32::from(stripe) * width - half;
        pen.shape(
            [[x, 0.0], [x + width, 0.0], [x + width, -1.0], [x, -1.0]],
            if stripe % 2 == 0 { GOLD } else { hex(0x24282c) },
        );
    }
    let blink = if show.time_s.fract() < 0.5 { 1.0 } else { 0.4 };
    for x in [-half, half] {
        pen.line([[x, 0.0], [x, 1.2]], 0.2, hex(0x30343a));
        pen.oval([x, 1.4], [0.9; 2], 0.0, GREEN.gamma_multiply(0.3 * blink));
        pen.oval([x, 1.4], [0.35; 2], 0.0, GREEN.gamma_multiply(blink));
    }
}
