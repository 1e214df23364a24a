//! The table that a pupil builds by hand, a reading at a time.

use egui::Ui;

use super::stage::Stage;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::{Result, bad};
use crate::sheet::measure::series::Row;
use crate::sheet::scene::Notes;
use crate::sheet::scene::graph::{Graph, MAX_RECORDS, Record};
use crate::sheet::scene::quantity::Quantity;

/// All that each probe in the graph reads, so that the table can follow a change of axes.
pub(super) fn record(
    Row { step, mut probes }: Row,
    Notes { graph, lesson }: &mut Notes,
) -> Result<()> {
    probes.retain(|(name, _)| !graph.without.contains(name));
    if graph.records.len() + probes.len() > MAX_RECORDS {
        return Err(bad!(
            "the table is full, with 1,000 rows: save it, and empty it"
        ));
    }
    for (probe, reading) in probes {
        let shown = Quantity::ALL
            .iter()
            .filter(|&&quantity| lesson.shows(quantity));
        let values = shown.filter_map(|&quantity| Some((quantity, reading.value(quantity, step)?)));
        graph.records.push(Record {
            probe,
            values: values.collect(),
        });
    }
    Ok(())
}

fn table(ui: &mut Ui, graph: &mut Graph) {
    let mut removed = None;
    let grid = egui::Grid::new("records")
        .striped(true)
        .min_row_height(16.0)
        .spacing([10.0, 1.0]);
    grid.max_col_width(76.0).show(ui, |ui| {
        for heading in ["probe".into()].into_iter().chain(graph.labels()) {
            widgets::note(ui, &heading);
        }
        ui.end_row();
        for (number, record) in graph.records.iter().enumerate() {
            ui.add(egui::Label::new(&record.probe).truncate());
            let point = graph.point_of(record).map(|point| graph.rounded(point));
            for axis in 0..2 {
                ui.label(point.map_or("–".into(), |point| point[axis].to_string()));
            }
            let remove = ui.small_button("🗙");
            let name = format!("Remove row {}", number + 1);
            remove.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
            removed = removed.or(remove.clicked().then_some(number));
            ui.end_row();
        }
    });
    removed.map(|number| graph.records.remove(number));
}

/// The button that records comes first, so that it stays under the pointer. Says whether it was
/// pressed.
pub(super) fn show(ui: &mut Ui, services: &mut Services, stage: &Stage, notes: &mut Notes) -> bool {
    let button = egui::Button::new("Record this reading").selected(true);
    let can_record = !stage.simulation.scene().probes.is_empty();
    let is_pressed = ui.add_enabled(can_record, button).clicked();
    let graph = &mut notes.graph;
    if graph.records.is_empty() {
        return is_pressed;
    }
    let rows = egui::ScrollArea::vertical()
        .id_salt("records")
        .max_height(150.0)
        .stick_to_bottom(true);
    rows.show(ui, |ui| table(ui, graph));
    ui.horizontal(|ui| {
        if ui.button("Save the table…").clicked() {
            let graph = graph.clone();
            services.ask_to_save("Save your table, as CSV", "table.csv", move |path| {
                graph.write_records(path)
            });
        }
        ui.menu_button("Empty it…", |ui| {
            if ui.button("Yes, take all its rows away").clicked() {
                graph.records.clear();
            }
        });
    });
    is_pressed
}
