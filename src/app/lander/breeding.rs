//! The page on which a population flies, generation after generation.

use egui::Ui;

use super::badge::Badge;
use super::inspector::Inspector;
use super::run::Run;
use super::show::{Bill, Show};
use super::strip::Strip;
use super::{sky, world_controls};
use crate::app::services::Services;
use crate::app::widgets::{self, Playback, charts};
use crate::error::Result;
use crate::lander::batch::Flyer;
use crate::lander::evolve::{OptimizerKind, Settings};
use crate::lander::figures;
use crate::lander::network::Shape;
use crate::lander::pilot::Controller;
use crate::lander::task::DT_S;
use crate::plot::Figure;

const MAX_PILOTS: usize = 10_000;

/// Which pilot to take aside.
pub(super) enum Taken {
    BestOfTheRun,
    Followed,
}

pub(super) struct Breeding {
    pub settings: Settings,
    pub playback: Playback,
    pub run: Run,
    skip: u64,
    /// Shown in place of the latest generation.
    replay: Option<Show>,
    strip: Strip,
    inspector: Inspector,
    badge: Badge,
}

/// In plain words, and as the field knows it.
fn method_names(optimizer: OptimizerKind) -> [&'static str; 2] {
    match optimizer {
        OptimizerKind::Ga => [
            "Breeding",
            "A genetic algorithm: the best pilots mix their genes, with mutations.",
        ],
        OptimizerKind::Cmaes => [
            "Narrowing search",
            "CMA-ES: it learns in which directions the good pilots lie, and searches there.",
        ],
        OptimizerKind::Es => [
            "Nudging",
            "An evolution strategy: one pilot is nudged toward its better variants.",
        ],
        OptimizerKind::Random => [
            "Random search",
            "Every pilot is new and random: a control for the other methods.",
        ],
    }
}

impl Breeding {
    pub fn new(services: &Services, settings: Settings) -> Result<Self> {
        Ok(Self {
            settings,
            playback: Playback {
                playing: false,
                speed: 2.0,
            },
            run: Run::new(settings)?,
            skip: 25,
            replay: None,
            strip: Strip::default(),
            inspector: Inspector::Flight,
            badge: Badge::load(services),
        })
    }

    pub fn shown(&self) -> &Show {
        self.replay.as_ref().unwrap_or(&self.run.show)
    }

    fn shown_mut(&mut self) -> &mut Show {
        self.replay.as_mut().unwrap_or(&mut self.run.show)
    }

    pub fn is_outdated(&self) -> bool {
        self.settings != self.run.evolution.settings
    }

    /// Goes back to before generation 0, and waits.
    pub fn reset(&mut self) -> Result<()> {
        self.run = Run::new(self.settings)?;
        self.strip = Strip::default();
        self.replay = None;
        self.playback.playing = false;
        Ok(())
    }

    pub fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        if self.run.has_shown_a_landing() {
            self.badge.earn(services)?;
        }
        let left = match self.shown().bill {
            Bill::Waiting => seconds,
            _ => self.shown_mut().play(seconds),
        };
        if left > 0.0 && self.replay.take().is_none() {
            self.run.breed(&services.background, 1);
        }
        Ok(left)
    }

    /// Each kind of pilot, and each method, brings the numbers that suit it.
    fn choose_pilots_and_method(&mut self, ui: &mut Ui) {
        let before = self.settings;
        let Settings {
            mut controller,
            mut optimizer,
            ..
        } = before;
        ui.horizontal(|ui| {
            ui.label("Pilots");
            ui.selectable_value(&mut controller, Controller::Law, "Written law")
                .on_hover_text("An autopilot that a person wrote, with 15 settings to find");
            ui.selectable_value(
                &mut controller,
                Controller::Neural(Shape::default()),
                "Neural",
            )
            .on_hover_text("A network that starts knowing nothing, with 514 weights to find");
        });
        ui.horizontal(|ui| {
            let label = ui.label("Method");
            let menu = egui::ComboBox::from_id_salt("method")
                .width(128.0)
                .truncate();
            let menu = menu
                .selected_text(method_names(optimizer)[0])
                .show_ui(ui, |ui| {
                    for kind in OptimizerKind::ALL {
                        let [name, details] = method_names(kind);
                        ui.selectable_value(&mut optimizer, kind, name)
                            .on_hover_text(details);
                    }
                });
            menu.response.labelled_by(label.id);
            let details = ui.menu_button("ℹ", |ui| {
                ui.set_max_width(260.0);
                ui.label(method_names(optimizer)[1])
            });
            details.response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Details of the method")
            });
        });
        if controller != before.controller {
            self.settings = Settings {
                seed: before.seed,
                conditions: before.conditions,
                ..Settings::usual(controller, OptimizerKind::usual_for(controller))
            };
            self.skip = if controller.is_law() { 25 } else { 200 };
            self.inspector = if controller.is_law() {
                Inspector::Flight
            } else {
                Inspector::Genes
            };
        } else if optimizer != before.optimizer {
            self.settings.optimizer = optimizer;
            self.settings.sigma = Settings::usual(controller, optimizer).sigma;
        }
    }

    fn choose_numbers(&mut self, ui: &mut Ui) {
        let settings = &mut self.settings;
        ui.spacing_mut().slider_width = 140.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut count = |name, help, value: &mut usize, usual| {
            ui.label(name).on_hover_text(help);
            let slider = egui::Slider::new(value, usual).clamping(egui::SliderClamping::Never);
            widgets::slider(ui, name, slider);
        };
        let usual = if settings.controller.is_law() {
            10..=30
        } else {
            32..=512
        };
        count(
            "Population",
            "Type in the box for up to 10,000",
            &mut settings.population,
            usual,
        );
        settings.population = settings.population.clamp(settings.elites + 1, MAX_PILOTS);
        let mut worlds = settings.worlds as usize;
        let help = "Each pilot is scored on so many, and is shown on the first";
        count("Worlds in a generation", help, &mut worlds, 1..=16);
        settings.worlds = worlds.clamp(1, 1000) as u64;

        let (name, value, help) = match settings.optimizer {
            OptimizerKind::Ga => (
                "Mutation range",
                &mut settings.mutation,
                "How far a child's gene may stray",
            ),
            OptimizerKind::Cmaes => (
                "First variety",
                &mut settings.sigma,
                "How widely the first pilots differ",
            ),
            OptimizerKind::Es => (
                "Variety",
                &mut settings.sigma,
                "How widely the pilots differ",
            ),
            OptimizerKind::Random => return,
        };
        // Breeding works without mutation, but samples with no spread would all be the same.
        let is_breeding = settings.optimizer == OptimizerKind::Ga;
        let least = if is_breeding { 0.0 } else { 0.01 };
        ui.label(name).on_hover_text(help);
        widgets::slider(ui, name, egui::Slider::new(value, least..=1.0));
    }

    fn controls(&mut self, ui: &mut Ui, services: &mut Services) -> Result<Option<Taken>> {
        world_controls::show(ui, &mut self.settings.seed, &mut self.settings.conditions);
        widgets::section(ui, "Evolution");
        self.choose_pilots_and_method(ui);
        ui.scope(|ui| self.choose_numbers(ui));
        widgets::note(ui, "Any change goes back to generation 0.");
        let generations = self.run.evolution.history.len();
        let again = ui.horizontal_wrapped(|ui| {
            let again = ui.button("Start again").clicked();
            services.command_button(
                ui,
                "Copy command",
                &self.settings.command(generations.max(1)),
            );
            again
        });
        if again.inner {
            self.reset()?;
            self.playback.playing = true;
        }

        widgets::section(ui, "Take a pilot aside");
        let mut taken = None;
        ui.horizontal_wrapped(|ui| {
            if generations == 0 {
                ui.disable();
            }
            let help = "Chosen on 10,000 fresh worlds, not by one lucky flight";
            if ui.button("This run's best").on_hover_text(help).clicked() {
                taken = Some(Taken::BestOfTheRun);
            }
            let is_picked = self.shown().picked.is_some();
            if ui
                .button(if is_picked { "This one" } else { "The leader" })
                .clicked()
            {
                taken = Some(Taken::Followed);
            }
        });
        self.badge.show(ui);
        Ok(taken)
    }

    fn plots(&mut self, ui: &mut Ui, services: &mut Services) {
        let run = &self.run;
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

        self.inspector
            .show(ui, self.replay.as_ref().unwrap_or(&run.show), height);
    }

    fn transport(&mut self, ui: &mut Ui, services: &Services) {
        if self.playback.show(ui, 30.0) {
            match self.shown().bill {
                Bill::Waiting => self.run.breed(&services.background, 1),
                _ => self.shown_mut().time_s += f64::from(DT_S),
            }
        }
        if let Some(done) = self.run.skipped() {
            if ui.button("Stop skipping").clicked() {
                self.run.stop();
            }
            ui.weak(format!("{done} done"));
        } else {
            if ui.button("Skip ahead").clicked() {
                self.replay = None;
                self.playback.playing = true;
                self.run.breed(&services.background, self.skip);
            }
            widgets::count_field(ui, "by", &mut self.skip, 1..=100_000, 50.0);
        }
        if self.replay.is_some() && ui.button("Back to evolution").clicked() {
            self.replay = None;
        }
    }

    /// A click on a rocket stops the clock, so that its family can be read.
    fn picture(&mut self, ui: &mut Ui) {
        let sky = sky::show(ui, self.shown(), &self.shown().summary());
        if self.shown().bill != Bill::Waiting {
            if let Some(place) = sky.pointed_at().filter(|_| sky.response.clicked()) {
                let picked = self.shown().rocket_near(place);
                self.shown_mut().picked = picked;
                if picked.is_some() {
                    self.playback.playing = false;
                    self.inspector = Inspector::Family;
                }
            }
        } else if !self.run.is_breeding() {
            let under_the_vane = sky.response.rect.shrink2(egui::vec2(0.0, 110.0));
            widgets::card(ui, under_the_vane, "start", false, |ui| {
                ui.label(
                    "Nobody has taught these rockets to fly. The best of each generation are the \
                     parents of the next, and a rocket's look comes from its genes: click one to \
                     see its parents. How many generations until one lands?",
                );
                let start = egui::Button::new(egui::RichText::new("Start").size(18.0));
                let start = start.min_size(egui::vec2(120.0, 32.0)).selected(true);
                self.playback.playing |= ui.vertical_centered(|ui| ui.add(start)).inner.clicked();
            });
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        services: &mut Services,
        flyer: &mut Flyer,
    ) -> Result<Option<Taken>> {
        let taken = widgets::side_panel(ui, (widgets::Edge::Left, "Settings"), 250.0, |ui| {
            self.controls(ui, services)
        })?;
        widgets::side_panel(ui, (widgets::Edge::Right, "Learning"), 300.0, |ui| {
            self.plots(ui, services)
        });
        let shown = self.replay.as_ref().unwrap_or(&self.run.show);
        let clicked =
            widgets::lower_panel(ui, (widgets::Edge::Right, "Generations"), 112.0, |ui| {
                ui.set_max_height(96.0);
                self.strip.show(ui, flyer, &self.run, shown)
            });
        if let Some(generation) = clicked? {
            self.replay = Some(self.run.replay(flyer, generation)?);
            self.playback.playing = true;
        }
        widgets::bar(ui, "lander transport", |ui| self.transport(ui, services));
        self.picture(ui);
        Ok(taken)
    }
}
