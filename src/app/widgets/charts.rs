//! The figures of `plot`, on screen.

use egui::{Align2, Color32, FontId, Pos2, Rect, Ui, Vec2, pos2, vec2};
use egui_plot::{AxisHints, FilledArea, GridInput, GridMark, Legend, Line, LineStyle, Plot};

use super::pen::Pen;
use super::rgb;
use crate::plot::{Chart, HeatMap, Rgb, Shape, extent, tick, tick_within};
use crate::stats::wilson95;

/// Marks at 1, 2 or 5 times a power of ten: at least `least` apart, and `room` times the plot's
/// finest spacing.
fn round_marks(least: f64, room: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |input| {
        let wanted = (room * input.base_step_size).max(least);
        let power = 10f64.powf(wanted.log10().floor());
        let step_size = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|first| first * power)
            .find(|&step| step >= wanted)
            .unwrap_or(10.0 * power);
        let numbers = (input.bounds.0 / step_size).ceil() as i64
            ..=(input.bounds.1 / step_size).floor() as i64;
        numbers
            .take(200)
            .map(|number| GridMark {
                value: number as f64 * step_size,
                step_size,
            })
            .collect()
    }
}

/// `x_includes` holds the x axis still while a curve grows.
pub(in crate::app) fn chart(ui: &mut Ui, chart: &Chart, height: f32, x_includes: &[f64]) {
    let axis = |hints: AxisHints<'static>, label: &str| {
        let hints = hints
            .label(egui::RichText::new(label).small())
            .label_spacing(4.0..=8.0);
        hints
            .formatter(|mark, ends| tick_within(mark.value, [*ends.start(), *ends.end()]))
            .tick_label_font(FontId::proportional(11.5))
    };
    let mut plot = Plot::new((&chart.x_label, &chart.y_label))
        .height(height)
        .min_size(vec2(40.0, 40.0))
        .grid_color(ui.visuals().text_color().gamma_multiply(0.16))
        .grid_spacing(4.0..=12.0)
        .x_grid_spacer(round_marks(if chart.log_x { 1.0 } else { 0.0 }, 11.0))
        .y_grid_spacer(round_marks(chart.counts.into(), 5.0))
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .custom_y_axes(vec![
            axis(AxisHints::new_y(), &chart.y_label).min_thickness(44.0),
        ])
        .custom_x_axes(vec![axis(AxisHints::new_x(), &chart.x_label)]);
    if chart.marks.iter().any(|mark| !mark.name.is_empty()) {
        let corner = match chart.emptiest_corner(chart.spans(x_includes)) {
            [true, true] => egui_plot::Corner::RightTop,
            [false, true] => egui_plot::Corner::LeftTop,
            [true, false] => egui_plot::Corner::RightBottom,
            [false, false] => egui_plot::Corner::LeftBottom,
        };
        let legend = Legend::default().text_style(egui::TextStyle::Small);
        plot = plot.legend(legend.position(corner));
    }
    if chart.log_x {
        plot = plot
            .x_axis_formatter(|mark, _| match mark.value as u32 {
                power @ ..5 => crate::numbers::grouped(10u64.pow(power)),
                power => format!("1e{power}"),
            })
            .show_x(false);
    }
    // With nothing to show, its axes would have no length.
    if chart
        .marks
        .iter()
        .all(|mark| mark.shape.outline().is_empty())
    {
        plot = plot
            .include_x(0.0)
            .include_x(1.0)
            .include_y(0.0)
            .include_y(1.0);
    }
    plot = chart
        .y_includes
        .iter()
        .fold(plot, |plot, &y| plot.include_y(y));
    plot = x_includes.iter().fold(plot, |plot, &x| plot.include_x(x));
    plot.show(ui, |plot| {
        for mark in &chart.marks {
            let line = || {
                Line::new(&mark.name, mark.shape.outline())
                    .color(rgb(mark.colour))
                    .width(1.8)
            };
            match &mark.shape {
                Shape::Line(_) => plot.line(line()),
                Shape::Dashed(_) => plot.line(line().style(LineStyle::dashed_dense())),
                Shape::Dots(points) | Shape::Crosses(points) => {
                    let sign = match mark.shape {
                        Shape::Dots(_) => egui_plot::MarkerShape::Circle,
                        _ => egui_plot::MarkerShape::Cross,
                    };
                    let signs = egui_plot::Points::new(&mark.name, points.clone());
                    plot.points(signs.shape(sign).radius(4.5).color(rgb(mark.colour)));
                }
                Shape::Band(band) if band.len() > 1 => {
                    let [x, low, high] =
                        [0, 1, 2].map(|n| band.iter().map(|point| point[n]).collect::<Vec<_>>());
                    plot.add(
                        FilledArea::new(&mark.name, &x, &low, &high)
                            .fill_color(rgb(mark.colour).gamma_multiply(0.35)),
                    );
                }
                Shape::Band(_) => {}
            }
        }
    });
}

/// A rate and its interval, as trials come in. `counts` are of trials, and of hits among them.
pub(in crate::app) fn narrowing(
    label: &str,
    colour: Rgb,
    counts: impl Iterator<Item = (u64, u64)> + Clone,
) -> Chart {
    let band = counts.clone().map(|(trials, hits)| {
        let [low, high] = wilson95(hits, trials);
        [(trials as f64).log10(), 100.0 * low, 100.0 * high]
    });
    let line =
        counts.map(|(trials, hits)| [(trials as f64).log10(), 100.0 * hits as f64 / trials as f64]);
    let chart = Chart {
        log_x: true,
        ..Chart::new("trials so far", label)
    };
    chart
        .band("", colour, band)
        .line("", colour, line)
        .including(&[0.0, 100.0])
}

/// A bar of `colours` from left to right, with values written at their places from 0 to 1.
pub(in crate::app) fn legend(ui: &mut Ui, colours: &[Color32], marks: &[(f64, f32)]) {
    let (rect, _) = ui.allocate_exact_size(vec2(230.0, 28.0), egui::Sense::hover());
    let bar = rect.shrink2(vec2(14.0, 0.0));
    let last = (colours.len() - 1) as f32;
    let rung = |(n, &colour): (usize, &Color32)| {
        [0.0, -12.0].map(|y| ([bar.width() * n as f32 / last, y], colour))
    };
    Pen::new(ui.painter(), bar.min, 1.0).ribbon(colours.iter().enumerate().map(rung));
    for &(value, place) in marks {
        ui.painter().text(
            bar.lerp_inside([place, 1.0]),
            Align2::CENTER_BOTTOM,
            tick(value),
            FontId::proportional(11.5),
            ui.visuals().text_color(),
        );
    }
}

/// Fills the space that is left, with a ring at `marked`. Gives the cell that was clicked.
pub(in crate::app) fn heat_map(ui: &mut Ui, map: &HeatMap, marked: [f64; 2]) -> Option<[f64; 2]> {
    let (response, painter) = ui.allocate_painter(ui.available_size(), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Heat map"));
    let frame = Rect::from_min_max(
        response.rect.min + vec2(54.0, 4.0),
        response.rect.max - vec2(8.0, 36.0),
    );
    let edges = [map.edges(0), map.edges(1)];
    let [xs, ys] = edges.clone().map(extent);
    let place = |[x, y]: [f64; 2]| {
        frame.lerp_inside([
            ((x - xs[0]) / (xs[1] - xs[0])) as f32,
            ((ys[1] - y) / (ys[1] - ys[0])) as f32,
        ])
    };
    let mut mesh = egui::Mesh::default();
    let mut hovered = None;
    for (i, j) in (0..map.axes[0].len()).flat_map(|i| (0..map.axes[1].len()).map(move |j| (i, j))) {
        let cell = Rect::from_two_pos(
            place([edges[0][i], edges[1][j]]),
            place([edges[0][i + 1], edges[1][j + 1]]),
        );
        let Some(value) = map.value(i, j) else {
            continue;
        };
        mesh.add_colored_rect(cell, rgb(map.colour(value)));
        if response
            .hover_pos()
            .is_some_and(|pointer| cell.contains(pointer))
        {
            hovered = Some((cell, [map.axes[0][i], map.axes[1][j]], value));
        }
    }
    painter.add(mesh);
    for (width, colour) in [(4.5, Color32::WHITE), (1.8, Color32::BLACK)] {
        painter.extend(
            map.line
                .iter()
                .map(|piece| egui::Shape::line_segment(piece.map(place), (width, colour))),
        );
        painter
            .with_clip_rect(frame)
            .circle_stroke(place(marked), 7.0, (width, colour));
    }

    let ink = ui.visuals().text_color();
    let font = FontId::proportional(12.0);
    let spaced = |axis: usize, room: f32| {
        map.axes[axis]
            .iter()
            .step_by(map.axes[axis].len().div_ceil((room as usize).max(1)))
    };
    for &x in spaced(0, frame.width() / 50.0) {
        painter.text(
            pos2(place([x, 0.0]).x, frame.bottom() + 3.0),
            Align2::CENTER_TOP,
            tick(x),
            font.clone(),
            ink,
        );
    }
    for &y in spaced(1, frame.height() / 22.0) {
        painter.text(
            pos2(frame.left() - 5.0, place([0.0, y]).y),
            Align2::RIGHT_CENTER,
            tick(y),
            font.clone(),
            ink,
        );
    }
    painter.text(
        pos2(frame.center().x, response.rect.bottom()),
        Align2::CENTER_BOTTOM,
        &map.labels[0],
        font.clone(),
        ink,
    );
    let words = painter.layout_no_wrap(map.labels[1].clone(), font, ink);
    let start =
        Pos2::new(response.rect.left(), frame.center().y) + Vec2::DOWN * words.size().x / 2.0;
    painter.add(
        egui::epaint::TextShape::new(start, words, ink).with_angle(-std::f32::consts::FRAC_PI_2),
    );

    let (cell, at, value) = hovered?;
    painter.rect_stroke(cell, 0.0, (2.0, Color32::WHITE), egui::StrokeKind::Middle);
    let [x, y, what] = &map.labels;
    response
        .on_hover_text_at_pointer(format!(
            "{x}: {}\n{y}: {}\n{what}: {value:.1}",
            tick(at[0]),
            tick(at[1])
        ))
        .clicked()
        .then_some(at)
}
