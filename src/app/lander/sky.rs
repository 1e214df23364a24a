//! The world and the rockets in it. Lengths are in metres.

use egui::{Color32, Rect, Ui};

use super::show::Show;
use crate::app::widgets::pen::Pen;
use crate::app::widgets::{hex, themed};
use crate::lander::flight_set::Frame;
use crate::lander::physics::{CRASHED, FLYING, LANDED};
use crate::lander::world::{HEIGHT_M, PAD_HALF_M, SPACING_M, WIDTH_M, Weather, World};

const GOLD: Color32 = hex(0xffc428);
const GREEN: Color32 = hex(0x3cd878);
const RED: Color32 = hex(0xf04838);
/// Past this many, rockets are drawn as darts.
const MAX_DETAILED: usize = 120;

/// The same number from 0 to 1 for the same two numbers.
fn scatter(a: u32, b: u32) -> f32 {
    crate::random::between(&mut crate::random::philox([a, b, 0, 0], [0; 2]), 0.0, 1.0)
}

pub(super) fn profile(world: &World) -> impl Iterator<Item = [f32; 2]> + Clone {
    (0u8..)
        .zip(world.ground)
        .map(|(point, height)| [f32::from(point) * SPACING_M, height])
}

pub(super) fn draw(ui: &Ui, rect: Rect, show: &Show) {
    let painter = ui.painter().with_clip_rect(rect);
    let unit = (rect.width() / WIDTH_M).min(rect.height() / (HEIGHT_M + 2.0));
    let pen = Pen::new(
        &painter,
        egui::pos2(
            rect.center().x - unit * WIDTH_M / 2.0,
            rect.bottom() - 2.0 * unit,
        ),
        unit,
    );
    let beyond = (rect.width() / unit - WIDTH_M) / 2.0 + 1.0;
    let top = rect.height() / unit;
    backdrop(ui, pen, show, [-beyond, WIDTH_M + beyond], top);
    land(ui, pen, show, beyond);
    pad(pen, show);

    let leader = show.leader();
    let time_s = show.time_s;
    let (behind, now) = show.flights[leader].at(time_s);
    let trail: Vec<_> = show.flights[leader].frames[..behind]
        .iter()
        .chain([&now])
        .map(|frame| pen.at([frame.rocket.x, frame.rocket.y]))
        .collect();
    painter.extend(egui::Shape::dashed_line(
        &trail,
        (2.0, themed(ui, 0xb87c00, 0xffc428)),
        7.0,
        5.0,
    ));
    for place in (0..show.flights.len())
        .filter(|&place| place != leader)
        .chain([leader])
    {
        let flight = &show.flights[place];
        let frame = flight.at(time_s).1;
        let outcome = show.outcome_now(flight);
        let at = pen.moved([frame.rocket.x, frame.rocket.y]);
        if show.flights.len() > MAX_DETAILED && place != leader {
            let colour = [Color32::WHITE, GREEN, RED]
                .get(outcome as usize)
                .copied()
                .unwrap_or(Color32::GRAY);
            at.turned(-frame.rocket.tilt).shape(
                [[-0.4, 0.0], [0.4, 0.0], [0.0, 2.0]],
                colour.gamma_multiply(0.75),
            );
        } else {
            rocket(
                at,
                &frame,
                outcome,
                (time_s - flight.end_s()) as f32,
                place == leader,
                scatter(place as u32, (time_s * 30.0) as u32),
            );
        }
    }

    let (wind, _) = show.wind();
    let vane = pen
        .moved([WIDTH_M / 2.0, top - 2.0 - 76.0 / unit])
        .mirrored(wind < 0.0);
    let half = 0.6 + 0.45 * wind.abs();
    let ink = themed(ui, 0x1c4468, 0xd0e0f4);
    vane.line([[-half, 0.0], [half, 0.0]], 0.45, ink);
    vane.shape([[half, 1.1], [half + 2.0, 0.0], [half, -1.1]], ink);
    painter.text(
        vane.at([0.0, -1.4]),
        egui::Align2::CENTER_TOP,
        "wind",
        egui::FontId::proportional(12.0),
        ink,
    );
}

fn backdrop(ui: &Ui, pen: Pen, show: &Show, [left, right]: [f32; 2], top: f32) {
    let (high, low) = match show.weather {
        Weather::Fair => (
            themed(ui, 0x6aaae4, 0x0c1430),
            themed(ui, 0xf4ead8, 0x5a4468),
        ),
        Weather::Storm => (
            themed(ui, 0x66788c, 0x10161e),
            themed(ui, 0xc8ccc8, 0x3a4450),
        ),
    };
    pen.ribbon([left, right].map(|x| [([x, top], high), ([x, -2.0], low)]));
    let across = |share: f32, moved: f32| {
        left - 12.0 + (share * (right - left + 24.0) + moved).rem_euclid(right - left + 24.0)
    };
    if ui.visuals().dark_mode && show.weather == Weather::Fair {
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
    for n in 0..5 {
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
        let colour = low.lerp_to_gamma(themed(ui, 0x7c9cc4, 0x181c34), haze);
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

fn land(ui: &Ui, pen: Pen, show: &Show, beyond: f32) {
    let ground = &show.world.ground;
    let points = [[-beyond, ground[0]]]
        .into_iter()
        .chain(profile(&show.world))
        .chain([[WIDTH_M + beyond, ground[60]]]);
    let grass = themed(ui, 0x6c9c50, 0x2c4a38);
    let rock = themed(ui, 0x8c8478, 0x4c4c5c);
    let deep = themed(ui, 0x3c4838, 0x14181e);
    let surface = |y: f32| grass.lerp_to_gamma(rock, ((y - 10.0) / 14.0).clamp(0.0, 1.0));
    pen.ribbon(
        points
            .clone()
            .map(|[x, y]| [([x, y], surface(y)), ([x, -2.0], deep)]),
    );
    let snow = themed(ui, 0xfcfcff, 0xc4ccdc);
    let snowline = |x: f32, y: f32| (26.0 + 3.0 * scatter(x as u32, 7)).min(y);
    pen.ribbon(points.clone().map(|[x, y]| {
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

fn pad(pen: Pen, show: &Show) {
    let pen = pen.moved([show.world.site.pad_x, show.world.site.pad_y]);
    for stripe in 0..8u8 {
        let x = f32::from(stripe) - PAD_HALF_M;
        pen.shape(
            [[x, 0.0], [x + 1.0, 0.0], [x + 1.0, -1.0], [x, -1.0]],
            if stripe % 2 == 0 { GOLD } else { hex(0x24282c) },
        );
    }
    let blink = if show.time_s.fract() < 0.5 { 1.0 } else { 0.4 };
    for x in [-PAD_HALF_M, PAD_HALF_M] {
        pen.line([[x, 0.0], [x, 1.2]], 0.2, hex(0x30343a));
        pen.oval([x, 1.4], [0.9; 2], 0.0, GREEN.gamma_multiply(0.3 * blink));
        pen.oval([x, 1.4], [0.35; 2], 0.0, GREEN.gamma_multiply(blink));
    }
}

/// Colour is never alone: a wreck smokes, and a landed rocket flies a flag.
fn rocket(at: Pen, frame: &Frame, outcome: u32, since_s: f32, leads: bool, flicker: f32) {
    let pen = at.turned(-frame.rocket.tilt);
    let fade = if outcome > CRASHED { 0.3 } else { 1.0 };
    let (hull, trim) = match outcome {
        LANDED => (hex(0xd4f8e0), hex(0x18a050)),
        CRASHED => (hex(0xe07060), hex(0x701c18)),
        _ => (
            hex(0xf8f8f4).gamma_multiply(fade),
            hex(0x3068b0).gamma_multiply(fade),
        ),
    };
    if outcome == LANDED || outcome == CRASHED {
        [3.6, 2.8, 2.0].into_iter().for_each(|size| {
            pen.oval(
                [0.0, 2.4],
                [size; 2],
                0.0,
                if outcome == LANDED { GREEN } else { RED }.gamma_multiply(0.11),
            )
        });
    }
    if outcome == FLYING && frame.rocket.fuel > 0.0 {
        // The jet leaves opposite to the push, which points at tilt − gimbal.
        let jet = pen.moved([0.0, 0.7]).turned(frame.gimbal);
        let length = frame.rocket.thrust * (4.6 + 1.2 * flicker);
        jet.oval(
            [0.0, -0.35 * length],
            [1.0, 0.6 * length],
            0.0,
            hex(0xff9020).gamma_multiply(0.2),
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
                colour,
            );
        }
    }
    let body = [
        [-0.6, 0.8],
        [0.6, 0.8],
        [0.85, 2.2],
        [0.7, 3.6],
        [0.38, 4.5],
        [0.0, 5.1],
        [-0.38, 4.5],
        [-0.7, 3.6],
        [-0.85, 2.2],
    ];
    let fins = [-1.0, 1.0].map(|side| {
        [
            [0.6 * side, 0.9],
            [1.5 * side, 0.0],
            [1.35 * side, 1.3],
            [0.8 * side, 2.3],
        ]
    });
    for outline in [(5.0, GOLD), (1.0, hex(0x20242c).gamma_multiply(fade))]
        .into_iter()
        .skip(usize::from(!leads))
    {
        fins.into_iter()
            .for_each(|fin| pen.outlined(outline).shape(fin, trim));
        pen.outlined(outline).shape(body, hull);
    }
    pen.shape(body[3..8].iter().copied(), trim);
    pen.outlined((1.0, trim)).oval(
        [0.0, 2.6],
        [0.36; 2],
        0.0,
        hex(0xa0d8f8).gamma_multiply(fade),
    );
    if outcome == LANDED {
        pen.line([[0.0, 5.0], [0.0, 6.8]], 0.12, hex(0x20242c));
        pen.shape([[0.0, 6.8], [1.5, 6.35], [0.0, 5.9]], GREEN);
    }
    if outcome == CRASHED {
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
}
