//! The heat ladder.

use egui::{Align2, FontId, Rect, Ui, pos2, vec2};

use super::{CanvasState, Experiment, Gesture, Result, Scene, Services, Stage};
use crate::app::widgets::{self, rgb};
use crate::plot::{BLUE, ORANGE};
use crate::sheet::data::facts::Facts;
use crate::sheet::experiments::ladder::{self, BY_A_FLAME, CELSIUS, RUNGS, Rung};
use crate::sheet::scene::Tool;
use crate::sheet::scene::shipped;

pub(super) struct LadderView {
    celsius: f64,
}

impl Default for LadderView {
    fn default() -> Self {
        Self { celsius: 20.0 }
    }
}

/// Our thresholds as dots on a line, a flame-only range as a band, and the published range as a
/// bracket under them.
fn draw_rung(ui: &Ui, rect: Rect, rung: &Rung, facts: &Facts, celsius: f64) {
    let painter = ui.painter();
    let y = rect.center().y - 2.0;
    let x = |celsius: f64| rect.left() + rect.width() * (celsius / CELSIUS.end()).min(1.0) as f32;
    painter.hline(
        rect.x_range(),
        y,
        (1.0, ui.visuals().weak_text_color().gamma_multiply(0.4)),
    );
    for [(what, from), (_, to)] in rung.ours.array_windows() {
        if *what == BY_A_FLAME {
            painter.hline(
                x(facts.get(from))..=x(facts.get(to)),
                y,
                (7.0, rgb(ORANGE).gamma_multiply(0.4)),
            );
        }
    }
    for threshold in rung
        .ours
        .iter()
        .map(|(_, fact)| facts.get(fact))
        .filter(|threshold| CELSIUS.contains(threshold))
    {
        painter.circle_filled(pos2(x(threshold), y), 4.0, rgb(ORANGE));
    }
    if let Some((.., [low, high])) = rung
        .published
        .filter(|(.., range)| CELSIUS.contains(&range[0]))
    {
        let left = x(low) - 1.5;
        let right = x(high) + 1.5;
        painter.line(
            vec![
                pos2(left, y + 4.0),
                pos2(left, y + 9.0),
                pos2(right, y + 9.0),
                pos2(right, y + 4.0),
            ],
            egui::Stroke::new(2.0, rgb(BLUE)),
        );
    }
    painter.vline(
        x(celsius),
        rect.y_range().expand(2.0),
        (1.5, ui.visuals().text_color()),
    );
}

impl Experiment for LadderView {
    fn scene(&self) -> Result<Scene> {
        let mut scene = shipped::named("heat-ladder")?;
        for action in &mut scene.actions {
            if let Tool::Hotplate { celsius } = &mut action.tool {
                *celsius = self.celsius;
            }
        }
        Ok(scene)
    }

    fn controls(&mut self, ui: &mut Ui, _: &mut Services, stage: &mut Stage) -> Result<bool> {
        ui.spacing_mut().slider_width = 180.0;
        ui.label("Temperature");
        let slider = egui::Slider::new(&mut self.celsius, CELSIUS)
            .step_by(1.0)
            .suffix(" °C");
        if widgets::slider(ui, "Temperature", slider).changed() {
            ladder::heat_to(&mut stage.simulation, self.celsius)?;
        }
        let [strike, fresh] = ui
            .horizontal(|ui| {
                ["Hold a match", "Fresh samples"].map(|label| ui.button(label).clicked())
            })
            .inner;
        if strike {
            ladder::strike(&mut stage.simulation)?;
        }
        widgets::note(
            ui,
            "What has set, died, dried or burnt stays so, until you take fresh samples.",
        );
        widgets::note(
            ui,
            "Dots are our thresholds. In a band, only a flame lights it. A bracket is the \
             published figure.",
        );
        Ok(fresh)
    }

    fn readouts(&mut self, ui: &mut Ui, stage: &mut Stage) -> Result<()> {
        let probes = stage.probes(ui.ctx())?.probes;
        let scene = stage.simulation.scene();
        // On a narrow window the words go, and the drawing stays.
        let words = if ui.available_width() > 900.0 {
            [170.0, 290.0, 190.0]
        } else {
            [170.0, 0.0, 0.0]
        };
        let width = ui.available_width() - words.iter().sum::<f32>() - 40.0;
        let row = |ui: &mut Ui, texts: [egui::RichText; 3], draw: &dyn Fn(&Ui, Rect)| {
            ui.horizontal(|ui| {
                for (n, (text, wide)) in texts
                    .into_iter()
                    .zip(words)
                    .enumerate()
                    .filter(|(_, (_, wide))| *wide > 0.0)
                {
                    ui.allocate_ui_with_layout(
                        vec2(wide, 22.0),
                        egui::Layout::left_to_right(egui::Align::Center),
                        |ui| {
                            ui.set_min_width(wide);
                            ui.add(egui::Label::new(text).truncate());
                        },
                    );
                    if n == 0 {
                        let rect = ui
                            .allocate_space(vec2(width, 22.0))
                            .1
                            .shrink2(vec2(10.0, 0.0));
                        draw(ui, rect);
                    }
                }
            });
        };
        let headings =
            ["now", "ours, °C", "published, °C"].map(|text| egui::RichText::new(text).weak());
        row(ui, headings, &|ui, rect| {
            for celsius in (0..=400u16).step_by(100) {
                let at = rect.lerp_inside([f32::from(celsius) / *CELSIUS.end() as f32, 0.5]);
                ui.painter().text(
                    at,
                    Align2::CENTER_CENTER,
                    celsius,
                    FontId::proportional(12.0),
                    ui.visuals().weak_text_color(),
                );
            }
        });
        for (rung, (name, reading)) in RUNGS.iter().zip(&probes) {
            let ours: Vec<String> = rung
                .ours
                .iter()
                .map(|(what, fact)| format!("{what} {}", scene.facts.get(fact)))
                .collect();
            let [ours, published] = [
                ours.join(", "),
                rung.published
                    .map_or("no source", |(_, words, _)| words)
                    .into(),
            ];
            let now = format!("{}: {}", rung.name, ladder::state(scene, name, reading));
            let texts = [
                now.into(),
                egui::RichText::new(ours).small(),
                egui::RichText::new(published).small(),
            ];
            row(ui, texts, &|ui, rect| {
                draw_rung(ui, rect, rung, &scene.facts, self.celsius)
            });
        }
        Ok(())
    }

    fn on_sheet(
        &mut self,
        canvas_state: &CanvasState,
        _: &Gesture,
        stage: &mut Stage,
    ) -> Result<()> {
        super::name_the_probes(canvas_state, stage, 12.0);
        Ok(())
    }
}
