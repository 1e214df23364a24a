//! Plots of the evolution, and the leader's flight and settings.

use egui::Ui;

use super::run::Run;
use super::show::Show;
use crate::app::services::Services;
use crate::app::widgets::{self, charts};
use crate::lander::figures;
use crate::lander::genome::{GENES, settings};
use crate::numbers::rounded;
use crate::plot::Figure;

pub(super) fn show(ui: &mut Ui, services: &mut Services, run: &Run, shown: Option<&Show>) {
    let id = ui.id().with("leader's page");
    let mut of_settings = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.horizontal(|ui| {
        widgets::section(ui, "Learning");
        if ui.small_button("Save picture…").clicked() {
            let figure = Figure::of_charts("Evolution", figures::history(run.seen()));
            services.ask_to_save(
                "Save the history, as PNG or SVG",
                "evolution.png",
                move |path| crate::plot::save(&figure, path),
            );
        }
        if ui.small_button("Save table…").clicked() {
            let evolution = run.evolution.clone();
            services.ask_to_save("Save the history as CSV", "evolution.csv", move |path| {
                crate::files::table::write(path, evolution.rows())
            });
        }
    });
    let height = ((ui.available_height() - 60.0) / 6.0).max(78.0);
    figures::history(run.seen())
        .iter()
        .for_each(|chart| charts::chart(ui, chart, 1.2 * height, &[0.0, 10.0]));

    ui.horizontal(|ui| {
        widgets::section(ui, "The leader's");
        ui.selectable_value(&mut of_settings, false, "flight");
        ui.selectable_value(&mut of_settings, true, "15 settings");
    });
    ui.data_mut(|data| data.insert_temp(id, of_settings));
    let Some(show) = shown else { return };
    let flight = &show.flights[show.leader()];
    let genome = &show.genomes[show.leader()];
    if !of_settings {
        for (place, mut chart) in figures::telemetry(flight, flight.at(show.time_s).0 + 1)
            .into_iter()
            .enumerate()
        {
            // They share the last one's time axis.
            chart
                .x_label
                .truncate(if place == 3 { usize::MAX } else { 0 });
            charts::chart(
                ui,
                &chart,
                height * if place == 3 { 1.0 } else { 0.82 },
                &[0.0, flight.end_s()],
            );
        }
        return;
    }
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
