//! A chart for each outcome, which sharpens as trials come in.

use egui::{RichText, Ui};

use super::batch::SoFar;
use crate::app::widgets::{self, charts};
use crate::model::figures;
use crate::model::summary::{Figures, Summary};
use crate::numbers::{counted, grouped, significant};
use crate::plot::Chart;

/// In points.
const LEAST_WIDTH: f32 = 340.0;
const HEIGHTS: [f32; 2] = [150.0, 420.0];
const CAPTION_HEIGHT: f32 = 78.0;

/// A bool's rate, and its interval as that narrows. The earliest trials drop out, so the scale closes
/// in on any rate, however small.
fn narrowing(so_far: &SoFar, outcome: usize) -> Chart {
    let first = so_far.tally.finished() / 1000;
    let history = so_far.history.iter().filter(|(trials, _)| *trials >= first);
    let counts = history.filter_map(|(trials, counts)| Some((*trials, counts[outcome]?)));
    let label = format!("{} (%)", so_far.job.model.outcomes[outcome].name);
    charts::narrowing(&label, figures::colour(outcome), counts).including(&[])
}

fn details(figures: &Figures) -> String {
    match figures {
        Figures::Share(share) => format!("true in {}", grouped(share.count)),
        Figures::Spread(it) => {
            let [min, _, median, _, max] = it.places();
            let sd = it.sd.map_or("-".into(), |sd| significant(sd, 4));
            let not_finite = match it.not_finite {
                0 => String::new(),
                count => format!("{} not finite  ·  ", grouped(count)),
            };
            format!("{not_finite}median {median}  ·  sd {sd}  ·  min {min}  ·  max {max}")
        }
    }
}

fn outcome(ui: &mut Ui, so_far: &SoFar, number: usize, figures: &Figures, height: f32) {
    let fields = &so_far.job.model.outcomes;
    let name = RichText::new(&fields[number].name).heading();
    ui.label(name.color(widgets::rgb(figures::colour(number))));
    ui.add(egui::Label::new(figures.headline()).truncate());
    ui.add(egui::Label::new(RichText::new(details(figures)).small().weak()).truncate());
    // One that is scrolled out of sight is not worked out.
    let room = egui::Rect::from_min_size(ui.cursor().min, [ui.available_width(), height].into());
    match figures {
        _ if !ui.is_rect_visible(room) => _ = ui.allocate_space(room.size()),
        Figures::Share(_) => charts::chart(ui, &narrowing(so_far, number), height, &[]),
        Figures::Spread(_) => {
            let chart = figures::histogram(fields, &so_far.tally, number);
            charts::chart(ui, &chart, height, &[])
        }
    }
}

pub(super) fn heading(so_far: &SoFar) -> String {
    let trials = counted(so_far.tally.trials, "trial");
    match so_far.tally.unfinished {
        0 => trials,
        count => format!(
            "{trials}, leaving out {} still going after {}",
            grouped(count),
            counted(so_far.job.max_steps, "step")
        ),
    }
}

pub(super) fn show(ui: &mut Ui, so_far: &SoFar) {
    let summary = Summary::of(&so_far.tally);
    ui.separator();
    let count = summary.outcomes.len();
    let fitting = ((ui.available_width() / LEAST_WIDTH) as usize).max(1);
    let columns = count.div_ceil(count.div_ceil(fitting));
    let room = (ui.clip_rect().bottom() - ui.cursor().top()) / count.div_ceil(columns) as f32;
    let height = (room - CAPTION_HEIGHT).clamp(HEIGHTS[0], HEIGHTS[1]);
    for (row, figures) in summary.outcomes.chunks(columns).enumerate() {
        ui.columns(columns, |cells| {
            for (column, (cell, figures)) in cells.iter_mut().zip(figures).enumerate() {
                cell.vertical(|ui| outcome(ui, so_far, row * columns + column, figures, height));
            }
        });
    }
}
