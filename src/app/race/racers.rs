//! The tortoise, the hare and the flag. Each stands on its pen's origin and faces right. `stride`
//! counts steps.

use std::f32::consts::PI;

use egui::Color32;

use crate::app::widgets::hex;
use crate::app::widgets::pen::Pen;

const INK: Color32 = hex(0x2c2a24);

pub(super) fn tortoise(pen: Pen, stride: f32) {
    let swing = (stride * PI).sin();
    let skin = hex(0x9cb85c);
    pen.oval([0.0, 0.0], [18.0, 3.0], 0.0, Color32::from_black_alpha(45));
    let pen = pen.outlined((1.0, INK));
    for (x, way, colour) in [
        (-6.0, -1.0, hex(0x7c9848)),
        (11.0, 1.0, hex(0x7c9848)),
        (-10.0, 1.0, skin),
        (7.0, -1.0, skin),
    ] {
        pen.oval(
            [x + 2.0 * way * swing, 4.0],
            [3.0, 5.0],
            0.4 * way * swing,
            colour,
        );
    }
    pen.shape([[-14.0, 6.5], [-21.0, 5.5], [-14.0, 10.0]], skin);
    pen.oval([16.0, 10.0], [6.0, 2.8], 0.5, skin);
    pen.oval([21.5 + swing.abs(), 13.5], [5.4, 4.2], 0.1, skin);
    let dome = (0..=14u8)
        .map(|k| (f32::from(k) * PI / 14.0).sin_cos())
        .map(|(sin, cos)| [15.5 * cos, 7.0 + 15.0 * sin]);
    pen.shape(dome, hex(0x1f8a68));
    let plates = pen.outlined((0.8, hex(0x12543f)));
    for [x, y] in [[0.0, 16.6], [-7.6, 12.2], [7.6, 12.2]] {
        plates.shape(
            (0..6u8)
                .map(|k| (f32::from(k) * PI / 3.0).sin_cos())
                .map(|(sin, cos)| [x + 4.4 * cos, y + 3.9 * sin]),
            hex(0x52b48c),
        );
    }
    pen.oval([0.0, 6.8], [16.5, 1.9], 0.0, hex(0xd8c880));
    pen.oval([23.4 + swing.abs(), 14.6], [0.6, 0.6], 0.0, INK);
}

pub(super) fn hare(pen: Pen, stride: f32) {
    let leap = (stride.fract() * PI).sin();
    let fur = hex(0xd98a3c);
    let pale = hex(0xfff4e4);
    pen.oval(
        [0.0, 0.0],
        [14.0 - 3.0 * leap, 2.6],
        0.0,
        Color32::from_black_alpha(45),
    );
    let pen = pen
        .moved([0.0, 8.0 * leap])
        .turned(0.25 * (stride.fract() * 2.0 * PI).sin())
        .outlined((1.0, INK));
    pen.oval([-14.5, 14.0], [3.6, 3.6], 0.0, pale);
    pen.oval(
        [8.0 + 5.0 * leap, 5.5 + leap],
        [1.9, 6.0],
        0.1 + 0.9 * leap,
        fur,
    );
    pen.oval([-1.0, 13.0], [13.0 + 1.5 * leap, 7.5], 0.25, fur);
    pen.oval([-4.5 - 9.0 * leap, 2.0 + leap], [7.5, 2.0], 0.7 * leap, fur);
    pen.oval([-6.5 - leap, 9.5], [6.2, 6.8], 0.0, hex(0xc8782c));
    for (x, lean) in [(13.0, 0.12), (10.5, 0.5)] {
        let ear = pen.moved([x, 24.0]).turned(lean + 0.6 * leap);
        ear.oval([0.0, 8.0], [2.6, 9.0], 0.0, fur);
        ear.outlined(egui::Stroke::NONE)
            .oval([0.2, 8.0], [1.1, 6.0], 0.0, hex(0xf4bcac));
    }
    pen.oval([14.0, 21.5], [6.8, 4.9], -0.35, fur);
    pen.oval([15.5, 22.6], [0.8, 0.8], 0.0, INK);
    pen.oval([20.2, 19.6], [0.9, 0.7], 0.0, hex(0xd06060));
}

pub(super) fn flag(pen: Pen, time_s: f32) {
    pen.line([[0.0, 0.0], [0.0, 46.0]], 2.0, hex(0x8a7a64));
    let corner = |column: u8, row: u8| {
        let x = f32::from(column) * 6.0;
        [
            x + 1.0,
            46.0 - f32::from(row) * 5.5 + 0.08 * x * (x * 0.25 - time_s * 1.5).sin(),
        ]
    };
    for (column, row) in (0..4).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let square = [
            corner(column, row),
            corner(column + 1, row),
            corner(column + 1, row + 1),
            corner(column, row + 1),
        ];
        pen.shape(
            square,
            if (column + row) % 2 == 0 {
                INK
            } else {
                Color32::WHITE
            },
        );
    }
}
