//! The tab of a user's model: its settings on the left, and a chart for each outcome.

mod batch;
mod controls;
mod results;
mod source;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use egui::{RichText, Ui};

use super::services::Services;
use super::widgets;
use crate::error::Result;
use crate::files;
use crate::job::grid::MAX_TRIALS;
use crate::model::examples::{EXAMPLES, about};
use crate::model::settings::{Chosen, Preset};
use crate::model::summary::Summary;
use crate::model::sweep::{DEFAULT_MAX_STEPS, MAX_STEPS, ModelSweep};
use crate::model::{Model, figures};
use crate::opening::Opening;
use source::ModelFile;

const USUAL_TRIALS: u64 = 1_000_000;

pub(super) struct ModelLab {
    file: ModelFile,
    /// The last that was sound.
    model: Option<Model>,
    /// What is wrong with the file now.
    mistake: Option<String>,
    /// These outlast an edit of the file, unless that changes their values there.
    changed: Chosen,
    seed: u64,
    trials: u64,
    max_steps: u64,
    running: batch::Running,
    /// A file that a dialog has chosen.
    to_open: Rc<RefCell<Option<PathBuf>>>,
}

impl ModelLab {
    pub fn new(path: PathBuf, seed: Option<u64>) -> Self {
        Self {
            file: ModelFile::new(path),
            model: None,
            mistake: None,
            changed: Chosen::new(),
            seed: seed.unwrap_or(1),
            trials: USUAL_TRIALS,
            max_steps: DEFAULT_MAX_STEPS,
            running: Default::default(),
            to_open: Rc::default(),
        }
    }

    fn open(&mut self, path: PathBuf) {
        self.file = ModelFile::new(path);
        self.model = None;
        self.changed.clear();
        self.running.stop();
    }

    fn take(&mut self, news: Result<Model>) {
        self.mistake = news.as_ref().err().map(ToString::to_string);
        let Ok(model) = news else { return };
        let declared = |model: &Model, name: &String| {
            let setting = model.settings.list.iter().find(|it| it.name == *name)?;
            Some((setting.scalar, setting.preset))
        };
        if let Some(old) = &self.model {
            let is_as_before = |name: &String| declared(&model, name) == declared(old, name);
            self.changed.retain(|name, _| is_as_before(name));
        }
        self.model = Some(model);
    }

    fn job(&self) -> Option<ModelSweep> {
        let mut job = ModelSweep {
            seed: self.seed,
            trials: self.trials,
            max_steps: self.max_steps,
            ..ModelSweep::of(self.model.clone()?)
        };
        let settings = job.model.settings.list.iter();
        let missing = settings.filter(|setting| setting.preset == Preset::Missing);
        job.settings
            .extend(missing.map(|it| (it.name.clone(), 1.0)));
        job.settings.extend(self.changed.clone());
        Some(job)
    }

    fn file_buttons(&mut self, ui: &mut Ui, services: &mut Services) {
        ui.menu_button("Examples", |ui| {
            for (name, text) in EXAMPLES {
                if ui.button(name).on_hover_text(about(text)).clicked() {
                    self.open(name.into());
                }
            }
        });
        let chosen = self.to_open.clone();
        if ui.button("Open…").clicked() {
            services.ask_to_open("Open a model's .wgsl file", move |path| {
                files::load(path, |_| Ok(()))?;
                chosen.replace(Some(path.into()));
                Ok(())
            });
        } else if let Some(model) = self.model.clone().filter(|_| self.file.is_an_example())
            && ui.button("Copy to edit…").clicked()
        {
            let name = format!("my-{}.wgsl", model.name);
            services.ask_to_save("Save a copy, which is then followed", &name, move |path| {
                files::write(path, &model.text)?;
                chosen.replace(Some(path.into()));
                Ok(())
            });
        }
    }

    fn settings_panel(&mut self, ui: &mut Ui, services: &mut Services) {
        ui.horizontal_wrapped(|ui| self.file_buttons(ui, services));
        let name = self.file.path.file_name().unwrap_or_default();
        widgets::section(ui, &name.to_string_lossy());
        let about = self.model.as_ref().map(|model| about(&model.text));
        if let Some(about) = about.filter(|about| !about.is_empty()) {
            ui.label(crate::error::abridged(&about, 400));
        }
        if !self.file.is_an_example() {
            widgets::note(ui, "Save the file in any editor, and it runs again.");
        }
        ui.separator();
        if let Some(job) = self.job() {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().slider_width = 165.0;
            // A formula that fails must leave the controls with which to mend it.
            let given = |name| job.settings.get(name).copied().unwrap_or_default();
            let settings = &job.model.settings;
            let values = job
                .values(0)
                .unwrap_or_else(|_| settings.list.iter().map(|it| given(&it.name)).collect());
            controls::show(ui, settings, &values, &mut self.changed);
            ui.spacing_mut().item_spacing.y = 5.0;
            ui.add_space(4.0);
            ui.separator();
        }
        widgets::seed_field(ui, &mut self.seed);
        ui.horizontal(|ui| {
            widgets::count_field(ui, "Most steps", &mut self.max_steps, 1..=MAX_STEPS, 100.0)
        });
        if let Some(device) = self.running.device_name() {
            widgets::note(ui, &format!("It runs on {device}."));
        }
    }

    fn command(&self, job: &ModelSweep, trials: u64) -> String {
        let presets = job.model.settings.presets();
        let settings = job.settings.iter();
        let set = settings.filter(|&(name, value)| presets.get(name) != Some(value));
        let mut flags: String = set.map(|(it, x)| format!(" --set {it}={x}")).collect();
        if job.max_steps != DEFAULT_MAX_STEPS {
            flags += &format!(" --max-steps {}", job.max_steps);
        }
        let file = self.file.quoted();
        let seed = job.seed;
        format!("fieldtrial model run {file} --trials {trials} --seed {seed}{flags}")
    }

    fn batch_buttons(&mut self, ui: &mut Ui, services: &mut Services) {
        widgets::count_field(ui, "Trials", &mut self.trials, 1..=MAX_TRIALS, 130.0);
        let Some(job) = self.job() else { return };
        let shown = self.running.shown.as_ref().filter(|it| it.job == job);
        let tally = shown.map(|shown| shown.tally.clone());
        let done = tally.as_ref().map_or(0, |tally| tally.trials);
        let mut button = |label| {
            let button = egui::Button::new(label).min_size([140.0, 0.0].into());
            ui.add(button).clicked()
        };
        if self.running.is_running() {
            button("Stop").then(|| self.running.stop());
        } else if done < job.trials {
            button("Go on").then(|| self.running.start(services, &job));
        } else if button("Ten times as many") {
            self.trials = (10 * self.trials).min(MAX_TRIALS);
        }
        let Some(tally) = tally else { return };
        services.adapter_command_button(ui, "Copy command", &self.command(&job, done));
        let name = job.model.title();
        if ui.button("Save table…").clicked() {
            let row = serde_json::Value::Object(job.row(0, &Summary::of(&tally)));
            let write = move |path: &_| files::table::write(path, [row.clone()]);
            services.ask_to_save("Save the batch as CSV", &format!("{name}.csv"), write);
        }
        if ui.button("Save picture…").clicked() {
            let figure = figures::histograms(&job, &tally);
            let draw = move |path: &_| crate::plot::save(&figure, path);
            let title = "Save the histograms, as PNG or SVG";
            services.ask_to_save(title, &format!("{name}.png"), draw);
        }
    }

    fn results(&self, ui: &mut Ui) {
        let trouble = self.mistake.as_ref().or(self.running.failure.as_ref());
        if let Some(trouble) = trouble {
            let rim = (2.0, ui.visuals().error_fg_color);
            let frame = egui::Frame::group(ui.style()).inner_margin(10).stroke(rim);
            frame.show(ui, |ui| {
                ui.take_available_width();
                ui.add(egui::Label::new(RichText::new(trouble).monospace()).selectable(true));
            });
        }
        let Some(job) = self.job() else { return };
        let shown = self.running.shown.as_ref();
        let is_current = shown.is_some_and(|so_far| so_far.leads_to(&job));
        if trouble.is_none() {
            ui.heading(match shown {
                Some(so_far) if is_current => results::heading(so_far),
                _ if self.running.is_running() => "Compiling, and running the first trials…".into(),
                _ => "Stopped".into(),
            });
        }
        // What is left of an earlier job is there only to keep the page still.
        if trouble.is_some() || !is_current {
            ui.multiply_opacity(0.4);
        }
        shown.into_iter().for_each(|it| results::show(ui, it));
    }
}

impl super::Lab for ModelLab {
    fn speed(&self) -> f64 {
        0.0
    }

    fn play(&mut self, _: &mut Services, _: f64) -> Result<f64> {
        Ok(0.0)
    }

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        if let Some(path) = self.to_open.take() {
            self.open(path);
        }
        let page = (widgets::Edge::Left, "Settings of the model");
        widgets::side_panel(ui, page, 286.0, |ui| self.settings_panel(ui, services));
        widgets::bar(ui, "model batch", |ui| self.batch_buttons(ui, services));
        if let Some(news) = self.file.news(ui) {
            self.take(news);
            ui.ctx().request_repaint();
        }
        if let Some(job) = self.job() {
            self.running.follow(services, &job);
        }
        widgets::page(ui, "model results", |ui| self.results(ui));
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.model.is_some() && self.running.is_running()
    }

    fn pause(&mut self) {}

    fn receive(&mut self, _: &mut Services, opening: Opening) -> Result<()> {
        if let Opening::Model(path) = opening {
            self.open(path);
        }
        Ok(())
    }

    /// A link opens in a browser, which runs no models.
    fn to_share(&self) -> Vec<(&'static str, Opening)> {
        Vec::new()
    }

    fn move_to(&mut self, _: &Services) -> Result<()> {
        self.running.let_go_of_the_device();
        Ok(())
    }
}
