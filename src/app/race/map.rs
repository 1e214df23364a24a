//! The hare's share over any two settings.

use egui::Ui;

use crate::app::background::Background;
use crate::app::services::Services;
use crate::app::widgets::{self, charts};
use crate::error::Result;
use crate::job::{JobState, Runner};
use crate::plot::{Figure, Panel, perceptual};
use crate::race::Settings;
use crate::race::column::{Column, WIN_RATE};
use crate::race::settings::{SETTINGS, Setting};
use crate::race::sweep::{self, Totals};

/// The map is drawn afresh with each of these at every point.
const ROUNDS: [u64; 4] = [32, 256, 2048, 8192];

type Round = (sweep::RaceSweep, Totals, Figure);

/// The last round that was finished.
type Drawn = Option<Round>;

pub(super) struct MapView {
    axes: [&'static Setting; 2],
    job: Option<(sweep::RaceSweep, Background<Drawn>)>,
}

impl Default for MapView {
    fn default() -> Self {
        Self {
            axes: [&SETTINGS[10], &SETTINGS[9]],
            job: None,
        }
    }
}

/// A setting's usual range in about 30 round steps, as `--vary` takes it.
fn range_of(setting: &Setting) -> String {
    let low = setting.usual.start();
    let high = setting.usual.end();
    let step = [0.1, 0.25, 0.5, 1.0, 5.0, 10.0]
        .into_iter()
        .find(|step| (high - low) / step <= 40.0)
        .unwrap_or(20.0);
    format!("{}={low}:{high}:{step}", setting.name)
}

fn start(services: &Services, job: sweep::RaceSweep) -> Background<Drawn> {
    let engine = services.background.clone();
    Background::start(None, move |shared| async move {
        for job in ROUNDS.map(|trials| sweep::RaceSweep {
            trials,
            ..job.clone()
        }) {
            let mut runner = Runner::of(job, &engine).await?;
            if !runner.finish(&mut |_| shared.go_on()).await? {
                return Ok(());
            }
            let JobState { job, totals, .. } = runner.state;
            let figure = Column::of_sweep(&job, totals.summaries(&job), WIN_RATE)?.figure()?;
            *shared.lock() = Some((job, totals, figure));
        }
        Ok(())
    })
}

/// The legend, and the ways to take a round away.
fn describe(ui: &mut Ui, services: &mut Services, round: Round, [x, y]: &[String; 2]) {
    let (job, totals, figure) = round;
    let colours: Vec<_> = (0..=32u8)
        .map(|k| widgets::rgb(perceptual(f32::from(k) / 32.0)))
        .collect();
    charts::legend(ui, &colours, &[(0.0, 0.0), (50.0, 0.5), (100.0, 1.0)]);
    let trials = crate::numbers::grouped(job.trials);
    let note = format!(
        "The hare's wins in % of {trials} trials a cell. The line is 50%, and the ring is this \
         race. Click a cell to race it."
    );
    widgets::note(ui, &note);
    let command = format!(
        "fieldtrial race sweep --vary {x} --vary {y} --trials {} --seed {}{}",
        job.trials,
        job.seed,
        job.settings.flags()
    );
    ui.horizontal_wrapped(|ui| {
        services.command_button(ui, "Copy command", &command);
        if ui.button("Save table…").clicked() {
            services.ask_to_save("Save the map as CSV", "race-map.csv", move |path| {
                let row = |(point, summary)| job.row(point, &summary).into();
                crate::files::table::write(path, totals.summaries(&job).map(row))
            });
        }
        if ui.button("Save picture…").clicked() {
            let save = move |path: &_| crate::plot::save(&figure, path);
            services.ask_to_save("Save the map, as PNG or SVG", "race-map.png", save);
        }
    });
}

impl MapView {
    /// It is drawn afresh when next shown.
    pub fn forget(&mut self) {
        self.job = None;
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|(_, job)| job.is_running())
    }

    pub fn poll(&mut self) -> Result<()> {
        self.job.as_mut().map_or(Ok(()), |(_, job)| job.poll())
    }

    /// Drops unfinished work that nobody is looking at.
    pub fn rest(&mut self) {
        self.job.take_if(|(_, job)| job.is_running());
    }

    fn choose_axes(&mut self, ui: &mut Ui) {
        for (axis, label) in ["across", "up"].into_iter().enumerate() {
            let other = self.axes[1 - axis];
            egui::ComboBox::from_label(label)
                .width(150.0)
                .height(400.0)
                .selected_text(self.axes[axis].name.replace('-', " "))
                .show_ui(ui, |ui| {
                    for setting in SETTINGS
                        .iter()
                        .filter(|setting| !setting.is_switch() && *setting != other)
                    {
                        ui.selectable_value(
                            &mut self.axes[axis],
                            setting,
                            setting.name.replace('-', " "),
                        );
                    }
                });
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        services: &mut Services,
        settings: &mut Settings,
        seed: u64,
    ) -> Result<()> {
        // The varied settings are left at their defaults, so that clicking a cell does not redraw
        // the map.
        let axes = self.axes;
        let mut fixed = *settings;
        axes.iter()
            .for_each(|axis| axis.set(&mut fixed, axis.get(&Settings::default())));
        let ranges = axes.map(range_of);
        let wanted = sweep::RaceSweep {
            seed,
            trials: 1,
            settings: fixed,
            vary: ranges
                .iter()
                .map(|range| range.parse())
                .collect::<Result<_>>()?,
            ..Default::default()
        };
        self.job.take_if(|(old, _)| *old != wanted);
        let drawn = self
            .job
            .get_or_insert_with(|| (wanted.clone(), start(services, wanted)))
            .1
            .lock()
            .clone();

        let mut controls = |ui: &mut Ui| {
            self.choose_axes(ui);
            if let Some(round) = drawn.clone() {
                describe(ui, services, round, &ranges);
            }
        };
        let mut picture = |ui: &mut Ui| {
            if let Some(Panel::HeatMap(map)) = drawn
                .as_ref()
                .and_then(|(_, _, figure)| figure.panels.first())
                && let Some(cell) = charts::heat_map(ui, map, axes.map(|axis| axis.get(settings)))
            {
                axes.iter()
                    .zip(cell)
                    .for_each(|(axis, value)| axis.set(settings, value));
            }
        };
        if widgets::is_phone(ui) {
            ui.allocate_ui(egui::vec2(ui.available_width(), 240.0), picture);
            controls(ui);
        } else {
            let panel = egui::Panel::right("map controls").resizable(false);
            panel.exact_size(252.0).show(ui, controls);
            picture(ui);
        }
        Ok(())
    }
}
