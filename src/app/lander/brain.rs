//! A network at work: its units light up as it flies.

use egui::{Align2, Color32, FontId, Pos2, Sense, Ui, pos2, vec2};

use crate::app::widgets::{self, hex};
use crate::lander::network::{INPUTS, Shape};
use crate::lander::senses::Observation;

/// In the order of `Observation`'s fields.
const INPUT_NAMES: [&str; INPUTS] = [
    "way to pad",
    "over pad",
    "drift",
    "climb",
    "tilt",
    "spin",
    "fuel",
    "over ridge",
    "air's push",
    "near: way",
    "near: over",
    "near: drift",
];
const NIGHT: Color32 = hex(0x161c2a);
const DARK: Color32 = hex(0x39425a);
/// Only so many links into each layer are drawn: those that carry the most just now.
const LINKS_SHOWN: usize = 70;

fn glow(value: f32) -> Color32 {
    hex(if value > 0.0 { 0xffc428 } else { 0x48b0ff })
}

pub(super) fn show(ui: &mut Ui, shape: Shape, genes: &[f64], seen: Observation) {
    let activations = shape.activations(genes, seen);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 250.0), Sense::hover());
    let painter = ui.painter().with_clip_rect(rect);
    painter.rect_filled(rect, 6.0, NIGHT);
    let last = activations.len() - 1;
    let columns = rect.left() + 72.0..=rect.right() - 28.0;
    let pitch = |depth: usize| (rect.height() - 16.0) / activations[depth].len() as f32;
    let place = |depth: usize, unit: usize| -> Pos2 {
        let x = egui::lerp(columns.clone(), depth as f32 / last as f32);
        pos2(x, rect.top() + 8.0 + pitch(depth) * (unit as f32 + 0.5))
    };

    for (depth, layer) in shape.layers().enumerate() {
        let mut links = Vec::new();
        for unit in 0..layer.units {
            let terms = genes[layer.weights(unit)].iter().zip(&activations[depth]);
            for (input, (&weight, value)) in terms.enumerate() {
                links.push((
                    weight as f32 * value,
                    [place(depth, input), place(depth + 1, unit)],
                ));
            }
        }
        links.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        for (signal, ends) in links.into_iter().take(LINKS_SHOWN) {
            let strength = (0.7 * signal.abs()).min(0.7);
            painter.line_segment(ends, (1.0, glow(signal).gamma_multiply(strength)));
        }
    }
    for (depth, values) in activations.iter().enumerate() {
        let radius = (0.36 * pitch(depth)).min(if depth == last { 9.0 } else { 6.0 });
        for (unit, &value) in values.iter().enumerate() {
            let strength = value.abs().min(1.0);
            let halo = glow(value).gamma_multiply(0.22 * strength);
            painter.circle_filled(place(depth, unit), 1.6 * radius, halo);
            painter.circle_filled(
                place(depth, unit),
                radius,
                DARK.lerp_to_gamma(glow(value), strength),
            );
        }
    }
    let write = |at, anchor, text| {
        painter.text(at, anchor, text, FontId::proportional(11.0), hex(0xd0d8e8));
    };
    for (unit, name) in INPUT_NAMES.into_iter().enumerate() {
        write(place(0, unit) - vec2(11.0, 0.0), Align2::RIGHT_CENTER, name);
    }
    write(
        place(last, 0) - vec2(0.0, 15.0),
        Align2::CENTER_BOTTOM,
        "throttle",
    );
    write(
        place(last, 1) + vec2(0.0, 15.0),
        Align2::CENTER_TOP,
        "gimbal",
    );

    let hidden = activations[1..last].iter().flatten();
    let lit = hidden.clone().filter(|value| value.abs() > 0.5).count();
    let words = format!("{lit} of {} hidden units are lit", hidden.count());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &words));
    widgets::note(
        ui,
        "Gold is positive and blue negative. The lines are the links that carry most.",
    );
}
