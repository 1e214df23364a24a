//! The page on which a person flies, beside a pilot's ghost in the same world.

use egui::{Key, Ui};

use super::pad::Pad;
use super::proving::Named;
use super::rocket::WAIST_M;
use super::show::{Bill, Show};
use super::sky::{self, Sky};
use super::world_controls;
use crate::app::widgets::{self, rgb};
use crate::error::Result;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::episode::Episode;
use crate::lander::physics::{LANDED, SAFE_DRIFT_M_S, SAFE_SINK_M_S, SAFE_TILT_RAD};
use crate::lander::stick::{Assist, Stick};
use crate::lander::world::Series;
use crate::plot::{GREEN, ORANGE};

/// A pointer so far from the rocket holds the stick hard over.
const FULL_PULL_M: f32 = 12.0;

/// One try at one world. The person's flight is the show's first.
struct Sortie {
    world: u64,
    ghost: Named,
    episode: Episode,
    show: Show,
    assist: Assist,
    has_begun: bool,
}

impl Sortie {
    fn new(flyer: &mut Flyer, series: Series, world: u64, ghost: Named) -> Result<Self> {
        let theirs = Show::of_pilot(flyer, series, &ghost.1, world)?;
        let mut show = Show::waiting(series, world);
        show.bill = Bill::ByHand;
        show.picked = Some(0);
        show.members.extend(theirs.members);
        show.flights.extend(theirs.flights);
        Ok(Self {
            world,
            ghost,
            episode: Episode::new(series, world),
            show,
            assist: Assist::new(series.task()),
            has_begun: false,
        })
    }
}

pub(super) struct Cockpit {
    sortie: Option<Sortie>,
    world: u64,
    is_assisted: bool,
    speed: f64,
    /// Where it is held, if a key or the pointer is down.
    stick: Option<Stick>,
    pad: Pad,
    landings: u32,
    tries: u32,
}

impl Default for Cockpit {
    fn default() -> Self {
        Self {
            sortie: None,
            world: 0,
            is_assisted: true,
            speed: 0.5,
            stick: None,
            pad: Pad::default(),
            landings: 0,
            tries: 0,
        }
    }
}

impl Cockpit {
    /// The clock starts at the first touch of the controls.
    pub fn speed(&self) -> f64 {
        let has_begun = self.sortie.as_ref().is_some_and(|sortie| sortie.has_begun);
        if has_begun { self.speed } else { 0.0 }
    }

    /// Until the next touch.
    pub fn pause(&mut self) {
        self.sortie
            .iter_mut()
            .for_each(|sortie| sortie.has_begun = false);
    }

    pub fn play(&mut self, seconds: f64) {
        let Some(Sortie {
            episode,
            show,
            assist,
            ..
        }) = &mut self.sortie
        else {
            return;
        };
        if !episode.is_flying() {
            show.play(seconds);
            return;
        }
        show.time_s += seconds;
        let stick = self.stick.unwrap_or_default();
        let assist = Some(&*assist).filter(|_| self.is_assisted);
        while episode.is_flying() && episode.flight.end_s() < show.time_s {
            episode.step(stick.controls(episode.now().rocket, episode.task, assist));
        }
        show.flights[0] = episode.flight.clone();
        if !episode.is_flying() {
            self.tries += 1;
            self.landings += u32::from(episode.flight.ending.outcome == LANDED);
        }
    }

    fn controls(&mut self, ui: &mut Ui, series: &mut Series, ghost: &str) {
        world_controls::show(ui, &mut series.seed, &mut series.conditions);
        widgets::section(ui, "Your controls");
        egui::Grid::new("keys").show(ui, |ui| {
            for (keys, effect) in [
                ("Up or W", "more thrust"),
                ("Down or S", "less thrust"),
                ("Left, Right or A, D", "turn"),
                ("R; N", "again; next"),
            ] {
                ui.label(keys);
                ui.weak(effect);
                ui.end_row();
            }
        });
        widgets::note(
            ui,
            "Or press on the sky, above, below or beside the rocket: the further from it, the stronger.",
        );
        ui.checkbox(&mut self.is_assisted, "Hold it upright for me")
            .on_hover_text(
                "Left and right then lean the rocket, and it straightens when you let go",
            );
        ui.label("Speed");
        let speed = egui::Slider::new(&mut self.speed, 0.1..=1.0)
            .max_decimals(2)
            .suffix("×");
        widgets::slider(ui, "Speed", speed);
        widgets::section(ui, "The ghost");
        ui.label(ghost);
        widgets::note(
            ui,
            "It meets the same ground and the same gusts. Choose another under “Test a pilot”.",
        );
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let key = |ui: &Ui, key| widgets::shortcut(ui, egui::Modifiers::NONE, key);
        if ui.button("Try again").clicked() || key(ui, Key::R) {
            self.sortie = None;
        }
        if ui.button("Next world").clicked() || key(ui, Key::N) {
            self.world = (self.world + 1) % MAX_FLIGHTS;
        }
        widgets::count_field(
            ui,
            "World number",
            &mut self.world,
            0..=MAX_FLIGHTS - 1,
            70.0,
        );
        ui.label(format!(
            "You have landed {} of {}.",
            self.landings, self.tries
        ));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        flyer: &mut Flyer,
        series: &mut Series,
        ghost: Named,
    ) -> Result<()> {
        widgets::side_panel(
            ui,
            (widgets::Edge::LeftIfThereIsRoom, "World and help"),
            250.0,
            |ui| self.controls(ui, series, &ghost.0),
        );
        widgets::bar(ui, "cockpit buttons", |ui| self.buttons(ui));
        let is_current = |sortie: &Sortie| {
            sortie.show.series == *series && sortie.world == self.world && sortie.ghost == ghost
        };
        let sortie = match self.sortie.take().filter(is_current) {
            Some(sortie) => sortie,
            None => Sortie::new(flyer, *series, self.world, ghost)?,
        };
        let sortie = self.sortie.insert(sortie);
        let has_pad = widgets::is_upright(ui) || ui.input(|input| input.has_touch_screen());
        let by_pad = has_pad.then(|| widgets::bar(ui, "cockpit pad", |ui| self.pad.show(ui)));
        widgets::bar(ui, "cockpit gauges", |ui| gauges(ui, &sortie.episode));
        let words = match sortie.has_begun || !sortie.episode.is_flying() {
            true => sortie.show.summary(),
            false if has_pad => "Land gently on the striped pad. Hold a button to start.".into(),
            false => {
                "Land gently on the striped pad. Press an arrow key, or the sky, to start.".into()
            }
        };
        let sky = sky::show(ui, &sortie.show, &words);
        self.stick = by_pad
            .flatten()
            .or(stick_by_pointer(ui, &sky, &sortie.episode))
            .or(stick_by_keys(ui, &sky));
        if self.stick.is_some() {
            sortie.has_begun = true;
            ui.ctx().request_repaint();
        }
        Ok(())
    }
}

fn stick_by_pointer(ui: &Ui, sky: &Sky, episode: &Episode) -> Option<Stick> {
    let [x, y] = sky.pointed_at()?;
    let rocket = episode.now().rocket;
    sky.draw_pull(ui, [rocket.x, rocket.y + WAIST_M]);
    let pull = |offset: f32| (offset / FULL_PULL_M).clamp(-1.0, 1.0);
    Some(Stick {
        right: pull(x - rocket.x),
        up: pull(y - rocket.y - WAIST_M),
    })
}

/// The sky takes the focus, or the arrows would move it from one control to the next.
fn stick_by_keys(ui: &Ui, sky: &Sky) -> Option<Stick> {
    if ui.ctx().text_edit_focused() {
        return None;
    }
    let held = [
        [Key::ArrowRight, Key::D],
        [Key::ArrowLeft, Key::A],
        [Key::ArrowUp, Key::W],
        [Key::ArrowDown, Key::S],
    ]
    .map(|keys| {
        ui.input(|input| {
            keys.iter()
                .any(|&key| input.key_down(key) || input.key_pressed(key))
        })
    });
    let stick = Stick::of_buttons(held);
    ui.memory_mut(|memory| {
        if stick.is_some() || memory.focused().is_none() {
            memory.request_focus(sky.response.id);
        }
        let arrows = egui::EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..Default::default()
        };
        memory.set_focus_lock_filter(sky.response.id, arrows);
    });
    stick
}

/// Each of a landing's limits, and whether the rocket is within it now; then fuel and time.
fn gauges(ui: &mut Ui, episode: &Episode) {
    let rocket = episode.now().rocket;
    let task = episode.task;
    let miss = (rocket.x - episode.world.site.pad_x).abs();
    for (name, value, limit, unit) in [
        ("Sinking", (-rocket.vy).max(0.0), SAFE_SINK_M_S, " m/s"),
        ("Drifting", rocket.vx.abs(), SAFE_DRIFT_M_S, " m/s"),
        (
            "Tilted",
            rocket.tilt.abs().to_degrees(),
            SAFE_TILT_RAD.to_degrees(),
            "°",
        ),
        ("Off centre", miss, task.pad_half_m, " m"),
    ] {
        let (colour, verdict) = if value < limit {
            (GREEN, "under")
        } else {
            (ORANGE, "over")
        };
        gauge(
            ui,
            format!("{name} {value:.1}{unit}"),
            value / (2.0 * limit),
            rgb(colour),
            format!("{verdict} the limit of {limit:.1}"),
        );
    }
    let left_s = (f64::from(task.max_steps) / 60.0 - episode.flight.end_s()).max(0.0);
    gauge(
        ui,
        format!("Fuel {:.1} s", rocket.fuel),
        rocket.fuel / task.tank_s,
        widgets::ACCENT,
        format!("{left_s:.0} s on the clock"),
    );
}

fn gauge(ui: &mut Ui, title: String, share: f32, colour: egui::Color32, remark: String) {
    let width = if widgets::is_phone(ui) { 115.0 } else { 134.0 };
    ui.allocate_ui(egui::vec2(width, 50.0), |ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(title);
            ui.add(
                egui::ProgressBar::new(share)
                    .desired_width(width)
                    .desired_height(8.0)
                    .fill(colour),
            );
            widgets::note(ui, &remark);
        })
    });
}
