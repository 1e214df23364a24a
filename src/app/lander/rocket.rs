//! One rocket. Lengths are in metres, from between its feet.

use egui::Color32;

use super::look::Look;
use crate::app::widgets::hex;
use crate::app::widgets::pen::Pen;
use crate::lander::flight_set::Frame;
use crate::lander::physics::{CRASHED, FLYING, LANDED};

/// About the middle of a rocket, over its feet.
pub(super) const WAIST_M: f32 = 2.4;

pub(super) const GOLD: Color32 = hex(0xffc428);
pub(super) const GREEN: Color32 = hex(0x3cd878);
const RED: Color32 = hex(0xf04838);
const INK: Color32 = hex(0x20242c);
/// Where the body ends and the nose begins.
const SHOULDER_M: f32 = 3.6;

/// A rocket at one moment of its flight.
pub(super) struct Sighting {
    pub look: Look,
    pub frame: Frame,
    pub outcome: u32,
    /// Since its flight ended.
    pub since_s: f32,
    pub is_followed: bool,
    pub is_ghost: bool,
    /// From 0 to 1.
    pub flicker: f32,
}

impl Sighting {
    /// For a crowd.
    pub fn draw_dart(&self, at: Pen) {
        let colour = match self.outcome {
            FLYING => self.look.trim().lerp_to_gamma(Color32::WHITE, 0.3),
            LANDED => GREEN,
            CRASHED => RED,
            _ => Color32::GRAY,
        };
        let dart = [[-0.4, 0.0], [0.4, 0.0], [0.0, 2.0]];
        at.turned(-self.frame.rocket.tilt)
            .shape(dart, colour.gamma_multiply(0.75));
    }

    /// Colour is never alone: a wreck smokes, and a landed rocket flies a flag.
    pub fn draw(&self, at: Pen) {
        let Self {
            look,
            frame,
            outcome,
            ..
        } = *self;
        let pen = at.turned(-frame.rocket.tilt);
        let fade = if self.is_ghost || outcome > CRASHED {
            0.38
        } else {
            1.0
        };
        if outcome == LANDED || outcome == CRASHED {
            let glow = if outcome == LANDED { GREEN } else { RED };
            for size in [3.6, 2.8, 2.0] {
                pen.oval([0.0, 2.4], [size; 2], 0.0, glow.gamma_multiply(0.14 * fade));
            }
        }
        if outcome == FLYING && frame.rocket.fuel > 0.0 {
            jet(pen, frame, self.flicker, fade);
        }
        if self.is_followed {
            silhouette(pen.outlined((5.0, GOLD)), look, [GOLD; 2]);
        }
        let soot = if outcome == CRASHED { 0.55 } else { 0.0 };
        craft(pen, look, |colour| {
            colour
                .lerp_to_gamma(hex(0x802820), soot)
                .gamma_multiply(fade)
        });
        if outcome == LANDED {
            let flag = pen.moved([0.0, SHOULDER_M + look.nose()]);
            flag.line([[0.0, -0.1], [0.0, 1.7]], 0.12, INK.gamma_multiply(fade));
            flag.shape(
                [[0.0, 1.7], [1.5, 1.25], [0.0, 0.8]],
                GREEN.gamma_multiply(fade),
            );
        }
        if outcome == CRASHED {
            blast_and_smoke(at, frame, self.since_s);
        }
    }
}

pub(super) fn portrait(pen: Pen, look: Look) {
    craft(pen, look, |colour| colour);
}

/// Half of the body's width at a height.
fn half_width(look: Look, y: f32) -> f32 {
    look.girth() * (1.0 - 0.14 * (y - 2.3) * (y - 2.3))
}

/// Up the right side, from one height to another, and down the left.
fn band(look: Look, from: f32, to: f32) -> impl Iterator<Item = [f32; 2]> {
    let heights = (0..=4u8).map(move |k| from + (to - from) * f32::from(k) / 4.0);
    let right = heights.map(move |y| [half_width(look, y), y]);
    right.clone().chain(right.rev().map(|[x, y]| [-x, y]))
}

fn silhouette(pen: Pen, look: Look, [hull, trim]: [Color32; 2]) {
    let reach = look.girth() + look.fin_span();
    for side in [pen, pen.mirrored(true)] {
        let root = |y| [half_width(look, y), y];
        side.shape(
            [root(0.9), [reach, 0.0], [reach - 0.12, 1.25], root(2.3)],
            trim,
        );
    }
    pen.shape(band(look, 0.8, SHOULDER_M), hull);
    let base = half_width(look, SHOULDER_M);
    let cone = [
        [1.0, 0.0],
        [0.58, 0.58],
        [0.0, 1.0],
        [-0.58, 0.58],
        [-1.0, 0.0],
    ];
    pen.shape(
        cone.map(|[x, y]| [x * base, SHOULDER_M + y * look.nose()]),
        trim,
    );
}

/// `paint` has the last word on each colour.
fn craft(pen: Pen, look: Look, paint: impl Fn(Color32) -> Color32) {
    let trim = paint(look.trim());
    silhouette(
        pen.outlined((1.0, paint(INK))),
        look,
        [paint(look.hull()), trim],
    );
    for stripe in 0..look.stripes() {
        let y = 0.98 + 0.34 * f32::from(stripe);
        pen.shape(band(look, y, y + 0.18), trim);
    }
    for porthole in 0..look.portholes() {
        let middle = [0.0, 3.05 - 0.72 * f32::from(porthole)];
        pen.outlined((1.0, trim))
            .oval(middle, [0.29; 2], 0.0, paint(hex(0xa0d8f8)));
    }
}

fn jet(pen: Pen, frame: Frame, flicker: f32, fade: f32) {
    // The jet leaves opposite to the push, which points at tilt − gimbal.
    let jet = pen.moved([0.0, 0.7]).turned(frame.gimbal);
    let length = frame.rocket.thrust * (4.6 + 1.2 * flicker);
    jet.oval(
        [0.0, -0.35 * length],
        [1.0, 0.6 * length],
        0.0,
        hex(0xff9020).gamma_multiply(0.2 * fade),
    );
    for (size, colour) in [(1.0, hex(0xff7c1c)), (0.62, hex(0xffe478))] {
        jet.shape(
            [
                [-0.35, 0.0],
                [0.35, 0.0],
                [0.55, -0.25 * length],
                [0.0, -length],
                [-0.55, -0.25 * length],
            ]
            .map(|point| point.map(|x| x * size)),
            colour.gamma_multiply(fade),
        );
    }
}

fn blast_and_smoke(at: Pen, frame: Frame, since_s: f32) {
    at.oval(
        [0.0, 1.0],
        [1.0 + 9.0 * since_s.min(0.4); 2],
        0.0,
        hex(0xffb040).gamma_multiply((1.0 - since_s / 0.4).max(0.0)),
    );
    for age in [0.0, 0.33, 0.66]
        .map(|delay| since_s / 2.0 - delay)
        .into_iter()
        .filter(|&age| age > 0.0)
        .map(f32::fract)
    {
        at.oval(
            [0.25 * frame.wind * age, 2.5 + 6.0 * age],
            [0.5 + 1.2 * age; 2],
            0.0,
            hex(0x48484c).gamma_multiply(0.45 * (1.0 - age)),
        );
    }
}
