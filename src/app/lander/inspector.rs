//! What there is to know of the rocket that is followed: its flight, its genes and its family.

use egui::Ui;

use super::show::{Bill, Show};
use super::{brain, family};
use crate::app::widgets::{self, charts};
use crate::lander::figures;
use crate::lander::flight::Flight;
use crate::lander::genome::{GENES, settings};
use crate::lander::senses::{Reading, observe};
use crate::numbers::rounded;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inspector {
    Flight,
    /// The law's settings, or a network's units.
    Genes,
    Family,
}

impl Inspector {
    /// `height` is that of one chart.
    pub fn show(&mut self, ui: &mut Ui, show: &Show, height: f32) {
        let is_bred = !matches!(show.bill, Bill::Pilot(_));
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            ui.spacing_mut().item_spacing.x = 3.0;
            let is_leader = is_bred && show.picked.is_none();
            widgets::section(ui, if is_leader { "The leader's" } else { "Its" });
            ui.selectable_value(self, Self::Flight, "flight");
            let genes = if show.controller.is_law() {
                "15 settings"
            } else {
                "network"
            };
            ui.selectable_value(self, Self::Genes, genes);
            if is_bred {
                ui.selectable_value(self, Self::Family, "family");
            }
        });
        if show.bill == Bill::Waiting {
            return;
        }
        let flight = &show.flights[show.followed()];
        let member = &show.members[show.followed()];
        match (*self, show.controller.shape()) {
            (Self::Flight, _) => telemetry(ui, flight, show.time_s, flight.end_s(), height),
            (Self::Genes, None) => law_settings(ui, &member.genes),
            (Self::Genes, Some(shape)) => {
                let frame = flight.at(show.time_s).1;
                let reading = Reading {
                    rocket: frame.rocket,
                    senses: frame.senses,
                };
                let seen = observe(reading, show.world.site, show.series.task());
                brain::show(ui, shape, &member.genes, seen);
            }
            (Self::Family, _) => family::show(ui, show.controller, member),
        }
    }
}

/// The flight up to `time_s`, on an axis that runs to `end_s`.
pub(super) fn telemetry(ui: &mut Ui, flight: &Flight, time_s: f64, end_s: f64, height: f32) {
    let [upper @ .., lowest] = figures::telemetry(flight, flight.at(time_s).0 + 1);
    for mut chart in upper {
        // They share the last one's time axis.
        chart.x_label.clear();
        charts::chart(ui, &chart, 0.82 * height, &[0.0, end_s]);
    }
    charts::chart(ui, &lowest, height, &[0.0, end_s]);
}

fn law_settings(ui: &mut Ui, genome: &[f64]) {
    egui::Grid::new("genes").spacing([8.0, 2.0]).show(ui, |ui| {
        for ((gene, &place), value) in GENES.iter().zip(genome).zip(settings(genome)) {
            ui.label(gene.name.replace('_', " "))
                .on_hover_text(gene.help);
            ui.add(
                egui::ProgressBar::new(place as f32)
                    .desired_width(60.0)
                    .desired_height(7.0)
                    .fill(widgets::ACCENT),
            );
            widgets::note(ui, &format!("{} {}", rounded(value, 3), gene.unit));
            ui.end_row();
        }
    });
}
