//! The race's tab: settings on the left, one race above, and many below.

mod batch;
mod forward;
mod map;
mod racers;
mod track;

use egui::Ui;

use super::services::Services;
use super::widgets::{self, Playback};
use crate::error::Result;
use crate::race::settings::{Choices, MAX_TRIALS, SETTINGS, Setting};
use crate::race::{Settings, figures};

#[derive(Clone, Copy, PartialEq)]
enum Below {
    Batch,
    Map,
    Forward,
    Assumptions,
}

pub(super) struct RaceLab {
    settings: Settings,
    seed: u64,
    trial: u64,
    playback: Playback,
    below: Below,
    track: Option<track::Track>,
    batch: batch::BatchView,
    map: map::MapView,
}

const ASSUMPTIONS: [(&str, &str); 5] = [
    (
        "Aiming",
        "Before every step a racer aims at the goal's centre, and misses by its bias plus a \
         fresh draw from a bell curve. It never learns from a miss.",
    ),
    (
        "Moving",
        "Steps come at an even rate and are walked at an even speed. Nobody tires, naps, or \
         loses time in turning.",
    ),
    (
        "Finishing",
        "A racer finishes the moment that its path touches the goal, even in the middle of a \
         step. After the time limit, nobody is watching.",
    ),
    (
        "Left out",
        "The field is flat, empty and endless. The racers do not see each other, and aim no \
         better when the goal is near.",
    ),
    (
        "The interval",
        "It covers the luck of the draw: 95 such intervals in 100 hold the model's true share. \
         It does not say that real hares run like this.",
    ),
];

impl RaceLab {
    pub fn new(choices: &Choices, seed: Option<u64>) -> Self {
        Self {
            settings: choices.apply(Settings::default()),
            seed: seed.or(choices.seed).unwrap_or(1),
            trial: 0,
            playback: Playback {
                playing: false,
                speed: 4.0,
            },
            below: Below::Batch,
            track: None,
            batch: batch::BatchView::new(choices.trials),
            map: map::MapView::default(),
        }
    }

    fn settings_panel(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().slider_width = 104.0;
        widgets::seed_field(ui, &mut self.seed);
        let groups = [
            ("Hare", &SETTINGS[8..]),
            ("Tortoise", &SETTINGS[4..8]),
            ("Course", &SETTINGS[..4]),
        ];
        let count = if ui.available_width() > 750.0 { 3 } else { 1 };
        ui.columns(count, |columns| {
            for (number, (title, group)) in groups.into_iter().enumerate() {
                let ui = &mut columns[number % count];
                ui.vertical(|ui| {
                    widgets::section(ui, title);
                    for setting in group {
                        ui.horizontal(|ui| self.setting_row(ui, setting));
                        widgets::note(ui, setting.help);
                        ui.add_space(3.0);
                    }
                });
            }
        });
        ui.add_space(4.0);
        if ui
            .add_enabled(
                self.settings != Settings::default(),
                egui::Button::new("Back to the usual race"),
            )
            .clicked()
        {
            self.settings = Settings::default();
        }
    }

    fn setting_row(&mut self, ui: &mut Ui, setting: &Setting) {
        if setting.is_switch() {
            ui.checkbox(&mut self.settings.shorten, setting.name);
            return;
        }
        let short = setting
            .name
            .trim_start_matches("hare-")
            .trim_start_matches("tortoise-")
            .replace('-', " ");
        let (room, _) = ui.allocate_exact_size(egui::vec2(62.0, 22.0), egui::Sense::hover());
        ui.painter().text(
            room.left_center(),
            egui::Align2::LEFT_CENTER,
            short,
            egui::FontId::proportional(14.0),
            ui.visuals().text_color(),
        );
        let mut value = setting.get(&self.settings);
        let unit = setting
            .unit
            .replace("steps", "")
            .replace('s', " s")
            .replace("/ ", " /");
        // Typing reaches past the slider's ends.
        let slider = egui::Slider::new(&mut value, setting.usual.clone())
            .clamping(egui::SliderClamping::Never)
            .suffix(unit);
        widgets::slider(
            ui,
            setting.name,
            slider.custom_formatter(|value, _| crate::plot::tick(value)),
        );
        if value.is_finite() {
            setting.set(&mut self.settings, value);
        }
    }

    fn transport(&mut self, ui: &mut Ui, services: &mut Services) {
        let was_playing = self.playback.playing;
        let step = self.playback.show(ui, 100.0);
        let Some(track) = &mut self.track else { return };
        if step {
            track.step();
        }
        if ui.button("Again").clicked()
            || (self.playback.playing && !was_playing && track.is_over())
        {
            track.time_s = 0.0;
            self.playback.playing = true;
        }
        widgets::count_field(ui, "Trial", &mut self.trial, 0..=MAX_TRIALS - 1, 54.0);
        if ui.button("Next trial").clicked() {
            self.trial = (self.trial + 1) % MAX_TRIALS;
        }
        let (settings, seed, trial) = track.of;
        services.command_button(
            ui,
            "Copy this race's command",
            &format!(
                "fieldtrial race trace --trial {trial} --seed {seed}{}",
                settings.flags()
            ),
        );
        if ui.button("Save paths…").clicked() {
            let figure = figures::paths(&settings, &track.trace, trial);
            services.ask_to_save(
                "Save both paths, as PNG or SVG",
                "race-paths.png",
                move |path| crate::plot::save(&figure, path),
            );
        }
    }

    fn lower_half(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        ui.horizontal_wrapped(|ui| {
            for (view, name) in [
                (Below::Batch, "Many races"),
                (Below::Map, "Who wins where"),
                (Below::Forward, "Forward speed"),
                (Below::Assumptions, "What the model assumes"),
            ] {
                ui.selectable_value(&mut self.below, view, name);
            }
        });
        ui.separator();
        if self.below != Below::Map {
            self.map.rest();
        }
        match self.below {
            Below::Assumptions => {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    egui::Grid::new("assumptions")
                        .num_columns(2)
                        .spacing([16.0, 9.0])
                        .show(ui, |ui| {
                            for (topic, text) in ASSUMPTIONS {
                                ui.label(egui::RichText::new(topic).color(widgets::ACCENT));
                                ui.add(egui::Label::new(text).wrap());
                                ui.end_row();
                            }
                        });
                });
            }
            _ if self.track.is_none() => {}
            Below::Forward => forward::show(ui, &self.settings),
            Below::Batch => self.batch.show(ui, services, self.settings, self.seed),
            Below::Map => self.map.show(ui, services, &mut self.settings, self.seed)?,
        }
        Ok(())
    }
}

impl super::Lab for RaceLab {
    fn speed(&self) -> f64 {
        self.playback.rate()
    }

    fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        let wanted = (self.settings, self.seed, self.trial);
        if self.settings.check().is_err() {
            self.track = None;
            self.playback.playing = false;
        } else if self.track.as_ref().is_none_or(|track| track.of != wanted) {
            // Once a race has been watched to its end, a new one starts by itself.
            self.playback.playing |= self.track.as_ref().is_some_and(track::Track::is_over);
            self.track = Some(track::Track::new(&services.engine, wanted)?);
        }
        if services.is_posing && seconds > 0.0 {
            self.batch.begin();
        }
        if let Some(track) = &mut self.track {
            track.play(seconds);
            self.playback.playing &= !track.is_over();
        }
        self.batch.poll().and(self.map.poll()).map(|()| 0.0)
    }

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        widgets::side_panel(
            ui,
            (widgets::Edge::Left, "Settings of the race"),
            286.0,
            |ui| self.settings_panel(ui),
        );
        let height = (0.43 * ui.available_height()).clamp(250.0, 420.0);
        widgets::lower_panel(ui, (widgets::Edge::Left, "Results"), height, |ui| {
            self.lower_half(ui, services)
        })?;
        widgets::bar(ui, "race transport", |ui| self.transport(ui, services));
        let rect = ui.available_rect_before_wrap();
        ui.painter()
            .rect_filled(rect, 0.0, widgets::themed(ui, 0xe4efd4, 0x1c2a22));
        match (&self.track, self.settings.check()) {
            (_, Err(error)) => {
                _ = widgets::plate(
                    ui,
                    rect,
                    egui::Align2::CENTER_CENTER,
                    rect.center(),
                    &error.to_string(),
                    Some(ui.visuals().error_fg_color),
                )
            }
            (Some(track), _) => track.draw(ui, rect, services),
            (None, _) => {}
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        let wanted = (self.settings, self.seed, self.trial);
        let behind = self
            .track
            .as_ref()
            .is_some_and(|track| track.of != wanted || !track.is_up_to_date());
        behind || self.batch.is_running() || self.map.is_running()
    }

    fn pause(&mut self) {
        self.playback.playing = false;
    }

    fn receive(&mut self, _: &mut Services, opening: super::Opening) -> Result<()> {
        if let super::Opening::Race(choices) = opening {
            *self = Self::new(&choices, choices.seed.or(Some(self.seed)));
        }
        Ok(())
    }

    fn to_share(&self) -> Vec<(&'static str, super::Opening)> {
        let choices = Choices {
            trials: Some(self.batch.trials),
            seed: Some(self.seed),
            ..Choices::of(&self.settings)
        };
        vec![("This race", super::Opening::Race(choices))]
    }

    fn move_to(&mut self, _: &Services) -> Result<()> {
        // The batch keeps its counts, and its error has been told.
        _ = self.batch.finish();
        self.map.forget();
        self.track = None;
        Ok(())
    }
}
