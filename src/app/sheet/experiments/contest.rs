//! The double bridge, and rich and poor food: one colony to watch, and many counted behind it.

use egui::{Align2, FontId, Ui, pos2, vec2};

use super::{CanvasState, Experiment, Gesture, Result, Scene, Services, Stage};
use crate::app::background::Background;
use crate::app::widgets::{self, rgb};
use crate::numbers::percent_with_interval;
use crate::plot::{BLUE, GREY, ORANGE};
use crate::sheet::experiments::contest::{Arm, Contest};
use crate::sheet::sweep::{Run, Wins};
use crate::stats::wilson95;

pub(super) struct ContestView {
    contest: &'static Contest,
    seed: u64,
    colonies: u64,
    /// The arm and the colony that are on the sheet.
    watched: (usize, u64),
    /// Each arm's runs so far.
    job: Option<Background<Vec<Vec<Run>>>>,
}

/// Ours as a dot with its interval, and under it the real colonies' as a square and the model's as
/// a ring.
fn draw_shares(ui: &mut Ui, width: f32, arm: &Arm, wins: &Wins) {
    let rect = ui
        .allocate_space(vec2(width, 42.0))
        .1
        .shrink2(vec2(14.0, 0.0));
    let painter = ui.painter();
    let at = |share: f64, down: f32| rect.lerp_inside([share as f32, down]);
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    painter.vline(rect.center().x, rect.y_range(), (1.0, rgb(GREY)));
    if let Some(share) = wins.share {
        painter.line_segment(wins.wilson95.map(|end| at(end, 0.3)), (3.0, rgb(ORANGE)));
        painter.circle_filled(at(share, 0.3), 6.0, rgb(ORANGE));
    }
    if let Some([chose, all]) = arm.published {
        painter.line_segment(
            wilson95(chose, all).map(|end| at(end, 0.72)),
            (1.5, rgb(BLUE)),
        );
        painter.rect_filled(
            egui::Rect::from_center_size(at(chose as f64 / all as f64, 0.72), vec2(9.0, 9.0)),
            0.0,
            rgb(BLUE),
        );
    }
    arm.modelled.into_iter().for_each(|share| {
        _ = painter.circle_stroke(at(share, 0.72), 5.0, (1.5, ui.visuals().text_color()))
    });
}

impl ContestView {
    pub fn new(contest: &'static Contest, seed: u64) -> Self {
        Self {
            contest,
            seed,
            colonies: 200,
            watched: (contest.arms.len() - 1, 0),
            job: None,
        }
    }

    fn runs(&self) -> Vec<Vec<Run>> {
        self.job
            .as_ref()
            .map_or(vec![Vec::new(); self.contest.arms.len()], |job| {
                job.lock().clone()
            })
    }

    /// Goes on from the runs that are done.
    fn count(&mut self, services: &Services) {
        let engine = services.background.clone();
        let contest = self.contest;
        let wanted = (self.seed, self.colonies);
        let mut runs = self.runs();
        runs.iter_mut()
            .for_each(|runs| runs.truncate(self.colonies as usize));
        self.job = Some(Background::start(runs.clone(), move |shared| async move {
            contest
                .run(&engine, wanted, &mut runs, &|| shared.go_on(), |runs| {
                    *shared.lock() = runs.to_vec()
                })
                .await
        }));
    }
}

impl Experiment for ContestView {
    fn scene(&self) -> Result<Scene> {
        self.contest.arms[self.watched.0].colony(self.seed.wrapping_add(self.watched.1))
    }

    fn controls(&mut self, ui: &mut Ui, services: &mut Services, _: &mut Stage) -> Result<bool> {
        self.job.as_mut().map_or(Ok(()), Background::poll)?;
        let before = self.watched;
        ui.label(format!("On the sheet: colony {}", self.watched.1 + 1));
        self.contest
            .arms
            .iter()
            .enumerate()
            .for_each(|(number, arm)| _ = ui.radio_value(&mut self.watched.0, number, arm.label));
        self.watched.1 += u64::from(ui.button("Another colony").clicked());
        ui.separator();
        ui.horizontal(|ui| {
            let changed =
                widgets::count_field(ui, "Colonies", &mut self.colonies, 1..=100_000, 64.0);
            let is_short = self.job.as_ref().is_some_and(|job| {
                job.lock()
                    .iter()
                    .any(|runs| (runs.len() as u64) < self.colonies)
            });
            if let Some(job) = self.job.as_ref().filter(|job| job.is_running() && !changed) {
                ui.button("Stop counting").clicked().then(|| job.stop());
            } else if changed || self.job.is_none() || is_short && ui.button("Count on").clicked() {
                self.count(services);
            }
        });
        let save = ui.horizontal(|ui| {
            services.command_button(
                ui,
                "Copy command",
                &self.contest.command(self.seed, self.colonies),
            );
            ui.button("Save table…").clicked()
        });
        if save.inner {
            let rows = self.contest.rows(self.seed, &self.runs())?;
            services.ask_to_save("Save a row for each colony", "colonies.csv", move |path| {
                crate::files::table::write(path, rows.clone())
            });
        }
        widgets::note(
            ui,
            "A colony has chosen the way on which it has most traffic in the last third of its \
             run.",
        );
        Ok(self.watched != before)
    }

    fn readouts(&mut self, ui: &mut Ui, _: &mut Stage) -> Result<()> {
        let Some(all) = self.job.as_ref().map(Background::lock) else {
            return Ok(());
        };
        ui.heading(format!(
            "How often the {} way carries most traffic",
            self.contest.favourite
        ));
        let width = (ui.available_width() - 440.0).max(120.0);
        for (arm, runs) in self.contest.arms.iter().zip(all.iter()) {
            let wins = self.contest.wins(runs);
            ui.horizontal(|ui| {
                draw_shares(ui, width, arm, &wins);
                ui.vertical(|ui| {
                    let share = wins.share.map_or("counting…".into(), |share| {
                        percent_with_interval(share, wins.wilson95)
                    });
                    ui.add(egui::Label::new(format!("{}: {share}", arm.label)).truncate());
                    let real = arm.published.zip(arm.modelled).map_or(
                        String::new(),
                        |([chose, all], model)| {
                            format!(
                                " Goss 1989: {chose} of {all} real ones (square); its model \
                                 {:.0}% (ring).",
                                100.0 * model
                            )
                        },
                    );
                    widgets::note(
                        ui,
                        &format!("{} of {} colonies.{real}", wins.runs, runs.len()),
                    );
                });
            });
        }
        let axis = ui
            .allocate_space(vec2(width, 16.0))
            .1
            .shrink2(vec2(14.0, 0.0));
        for (x, text) in [
            (axis.left(), "0"),
            (axis.center().x, "50%: chance"),
            (axis.right(), "100%"),
        ] {
            ui.painter().text(
                pos2(x, axis.top()),
                Align2::CENTER_TOP,
                text,
                FontId::proportional(12.0),
                ui.visuals().weak_text_color(),
            );
        }
        Ok(())
    }

    fn on_sheet(
        &mut self,
        canvas_state: &CanvasState,
        _: &Gesture,
        stage: &mut Stage,
    ) -> Result<()> {
        let readings = stage.probes(canvas_state.painter.ctx())?.probes;
        for (probe, (name, reading)) in stage.simulation.scene().probes.iter().zip(readings) {
            let visits = if stage.simulation.now() > probe.from {
                format!(": {} ants", reading.ant_visits)
            } else {
                String::new()
            };
            canvas_state.tag(
                probe.area.path_mm[0] - glam::DVec2::Y * 9.0,
                &(name + &visits),
                egui::Color32::from_gray(70),
            );
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.job.as_ref().is_none_or(Background::is_running)
    }
}
