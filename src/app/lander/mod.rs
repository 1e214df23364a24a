//! The lander's tab: a population flying, generation after generation.

mod badge;
mod panels;
mod proving;
mod run;
mod show;
mod sky;
mod strip;

use egui::{Align2, Ui};

use super::services::Services;
use super::widgets::{self, Playback};
use crate::error::Result;
use crate::lander::batch::Flyer;
use crate::lander::evolve::{OptimizerKind, Settings};
use crate::lander::genome::Genome;
use crate::lander::physics::DT_S;
use crate::lander::world::Weather;
use show::{Bill, Show};

const MAX_PILOTS: u64 = 10_000;

pub(super) struct LanderLab {
    settings: Settings,
    playback: Playback,
    skip: u64,
    flyer: Flyer,
    run: run::Run,
    /// A replay, or a saved pilot's flight, shown in place of the latest generation.
    aside: Option<Show>,
    strip: strip::Strip,
    pilot_tests: proving::PilotTests,
    badge: badge::Badge,
}

impl LanderLab {
    pub fn new(
        services: &Services,
        pilot: Option<(String, Genome)>,
        seed: Option<u64>,
    ) -> Result<Self> {
        let settings = Settings {
            seed: seed.unwrap_or(1),
            ..Settings::default()
        };
        let flyer = Flyer::new(&services.engine)?;
        Ok(Self {
            settings,
            playback: Playback {
                playing: true,
                speed: 2.0,
            },
            skip: 25,
            run: run::Run::new(&services.background, settings)?,
            aside: pilot
                .as_ref()
                .map(|(_, genes)| Show::of_pilot(&flyer, &settings, genes, 0))
                .transpose()?,
            flyer,
            strip: strip::Strip::default(),
            pilot_tests: proving::PilotTests::new(pilot),
            badge: badge::Badge::load(services),
        })
    }

    fn restart(&mut self, services: &Services) -> Result<()> {
        self.run = run::Run::new(&services.background, self.settings)?;
        self.strip = strip::Strip::default();
        self.aside = None;
        Ok(())
    }

    fn controls(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let settings = &mut self.settings;
        widgets::seed_field(ui, &mut settings.seed);
        widgets::section(ui, "Evolution");
        ui.spacing_mut().slider_width = 140.0;
        ui.label("Population");
        let slider = egui::Slider::new(&mut settings.population, 10..=30)
            .clamping(egui::SliderClamping::Never);
        widgets::slider(ui, "Population", slider);
        settings.population = settings
            .population
            .clamp(settings.elites + 1, MAX_PILOTS as usize);
        widgets::note(ui, "Type in the box for up to 10,000.");
        let (name, value, help) = match settings.optimizer {
            OptimizerKind::Ga => (
                "Mutation range",
                &mut settings.mutation,
                "How far a child's gene may stray.",
            ),
            OptimizerKind::Cmaes => (
                "First spread",
                &mut settings.sigma,
                "How widely the first pilots differ.",
            ),
        };
        ui.label(name);
        widgets::slider(ui, name, egui::Slider::new(value, 0.01..=1.0));
        widgets::note(ui, help);
        ui.horizontal(|ui| {
            ui.label("Weather");
            ui.selectable_value(&mut settings.weather, Weather::Fair, "Fair");
            ui.selectable_value(&mut settings.weather, Weather::Storm, "Storm");
        });
        ui.horizontal(|ui| {
            ui.label("Method");
            ui.selectable_value(&mut settings.optimizer, OptimizerKind::Ga, "Breeding");
            ui.selectable_value(&mut settings.optimizer, OptimizerKind::Cmaes, "CMA-ES");
        });
        widgets::note(ui, "Any change starts again from generation 0.");
        let again = ui.horizontal_wrapped(|ui| {
            let again = ui.button("Start again").clicked();
            services.command_button(
                ui,
                "Copy command",
                &settings.command(self.run.evolution.history.len().max(1)),
            );
            again
        });
        if again.inner {
            self.restart(services)?;
        }
        if let Some(genes) = self.pilot_tests.show(
            ui,
            services,
            &self.run.evolution,
            self.aside.as_ref().or(self.run.show.as_ref()),
        ) {
            self.aside = Some(Show::of_pilot(&self.flyer, &self.settings, &genes, 0)?);
            self.playback.playing = true;
        }
        self.badge.show(ui);
        Ok(())
    }

    fn transport(&mut self, ui: &mut Ui, services: &Services) {
        if self.playback.show(ui, 30.0) {
            self.aside
                .iter_mut()
                .chain(&mut self.run.show)
                .take(1)
                .for_each(|show| show.time_s += f64::from(DT_S));
        }
        match self.run.skipped() {
            Some(done) => {
                if ui.button("Stop skipping").clicked() {
                    self.run.stop();
                }
                ui.weak(format!("{done} done"));
            }
            None => {
                if ui.button("Skip ahead").clicked() {
                    self.aside = None;
                    self.run.breed(&services.background, self.skip);
                }
                widgets::count_field(ui, "by", &mut self.skip, 1..=100_000, 50.0);
            }
        }
        if self.aside.is_some() && ui.button("Back to evolution").clicked() {
            self.aside = None;
        }
    }
}

impl super::Lab for LanderLab {
    fn speed(&self) -> f64 {
        self.playback.rate()
    }

    fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        if self.settings != self.run.evolution.settings {
            self.restart(services)?;
        }
        self.run.poll()?;
        self.pilot_tests.poll()?;
        if self.run.has_shown_a_landing() {
            self.badge.earn(services)?;
        }
        let Some(show) = self.aside.as_mut().or(self.run.show.as_mut()) else {
            return Ok(seconds);
        };
        let left = show.play(seconds);
        if left > 0.0 {
            match show.bill {
                Bill::Latest(_) => self.run.breed(&services.background, 1),
                Bill::Replay(_) => self.aside = None,
                Bill::Pilot(world) => {
                    *show =
                        Show::of_pilot(&self.flyer, &self.settings, &show.genomes[0], world + 1)?
                }
            }
        }
        Ok(left)
    }

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        widgets::side_panel(ui, egui::Panel::left("lander controls"), 250.0, |ui| {
            self.controls(ui, services)
        })?;
        let shown = self.aside.as_ref().or(self.run.show.as_ref());
        widgets::side_panel(ui, egui::Panel::right("lander plots"), 300.0, |ui| {
            panels::show(ui, services, &self.run, shown)
        });
        let strip = egui::Panel::bottom("generations")
            .resizable(false)
            .exact_size(112.0)
            .frame(widgets::panel_frame(ui));
        if let Some(generation) = strip
            .show(ui, |ui| self.strip.show(ui, &self.flyer, &self.run, shown))
            .inner?
        {
            self.aside = Some(self.run.replay(&self.flyer, generation)?);
            self.playback.playing = true;
        }
        widgets::bar(ui, "lander transport", |ui| self.transport(ui, services));
        let rect = ui.available_rect_before_wrap();
        match self.aside.as_ref().or(self.run.show.as_ref()) {
            Some(show) => {
                sky::draw(ui, rect, show);
                widgets::plate(
                    ui,
                    rect,
                    Align2::CENTER_TOP,
                    rect.center_top() + egui::vec2(0.0, 10.0),
                    &show.summary(),
                    None,
                );
            }
            None => _ = ui.painter().rect_filled(rect, 0.0, ui.visuals().panel_fill),
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.settings != self.run.evolution.settings
            || self.run.is_breeding()
            || self.pilot_tests.is_busy()
    }

    fn pause(&mut self) {
        self.playback.playing = false;
    }

    fn receive(&mut self, _: &mut Services, opening: super::Opening) -> Result<()> {
        if let super::Opening::Lander(Some(pilot)) = opening {
            self.aside = Some(Show::of_pilot(&self.flyer, &self.settings, &pilot.1, 0)?);
            self.playback.playing = true;
            self.pilot_tests.receive(pilot);
        }
        Ok(())
    }

    fn move_to(&mut self, services: &Services) -> Result<()> {
        self.flyer = Flyer::new(&services.engine)?;
        // Jobs that were on the lost device end in its error, which has been told.
        _ = (self.run.wait(), self.pilot_tests.wait());
        if self.run.show.is_none() {
            self.run.breed(&services.background, 1);
        }
        Ok(())
    }
}
