//! The race's settings. One table serves flags, config files, sweeps, CSV columns and the window.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::brief::Brief;
use crate::error::{Result, bad, find_name, plain_name, within};
use crate::files::keys::{self, Item};

/// One race. Lengths have no unit, times are in seconds and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// From the start to the goal's centre.
    pub distance: f64,
    /// Of the goal.
    pub radius: f64,
    /// When watching stops.
    pub time_limit: f64,
    /// Whether a step is no longer than the way to the centre.
    pub shorten: bool,
    /// The length of the tortoise's step.
    pub tortoise_step: f64,
    /// The tortoise's steps a second.
    pub tortoise_rate: f64,
    /// The standard deviation of the tortoise's aim.
    pub tortoise_error: f64,
    /// The tortoise's steady lean, anticlockwise.
    pub tortoise_bias: f64,
    /// The length of the hare's step.
    pub hare_step: f64,
    /// The hare's steps a second.
    pub hare_rate: f64,
    /// The standard deviation of the hare's aim.
    pub hare_error: f64,
    /// The hare's steady lean, anticlockwise.
    pub hare_bias: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            distance: 100.0,
            radius: 2.0,
            time_limit: 120.0,
            shorten: false,
            tortoise_step: 1.0,
            tortoise_rate: 2.0,
            tortoise_error: 5.0,
            tortoise_bias: 0.0,
            hare_step: 2.0,
            hare_rate: 3.0,
            hare_error: 80.0,
            hare_bias: 0.0,
        }
    }
}

/// Wherever two things are kept for the racers, they are in this order.
pub(crate) const RACERS: [&str; 2] = ["tortoise", "hare"];
pub(crate) const MAX_STEPS: f64 = 1e6;
pub(crate) use crate::job::grid::MAX_TRIALS;
pub(crate) const DEFAULT_TRIALS: u64 = 500;

/// One racer's share of the settings.
#[derive(Clone, Copy)]
pub(crate) struct Racer {
    pub step: f64,
    pub rate: f64,
    pub error: f64,
    pub bias: f64,
}

impl Racer {
    /// The speed at which it nears the goal while that is far away.
    pub fn far_field_speed(self) -> f64 {
        self.rate
            * self.step
            * libm::exp(-self.error.to_radians().powi(2) / 2.0)
            * libm::cos(self.bias.to_radians())
    }

    /// The share of its steps that are aimed over 90° off, and so lead away from a far goal.
    pub fn backward_share(self) -> f64 {
        let aimed_below = |degrees: f64| match degrees - self.bias {
            0.0 => 0.5,
            off => libm::erfc(-off / self.error / std::f64::consts::SQRT_2) / 2.0,
        };
        // So many turns hold seven times the widest error.
        let turns = (-72..=72).map(|turn| 360.0 * f64::from(turn));
        turns
            .map(|turn| aimed_below(turn + 270.0) - aimed_below(turn + 90.0))
            .sum()
    }
}

/// A row of [`SETTINGS`].
pub(crate) struct Setting {
    /// As a flag spells it.
    pub name: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub allowed: RangeInclusive<f64>,
    /// What a slider or a heat map spans.
    pub usual: RangeInclusive<f64>,
    /// `None` for `shorten`, which counts as 0 or 1.
    field: Option<fn(&mut Settings) -> &mut f64>,
}

macro_rules! setting {
    ($name:literal, $field:ident, $unit:literal, $allowed:expr, $usual:expr, $help:literal) => {
        Setting {
            name: $name,
            unit: $unit,
            help: $help,
            allowed: $allowed,
            usual: $usual,
            field: Some(|s| &mut s.$field),
        }
    };
}

#[rustfmt::skip]
pub(crate) static SETTINGS: [Setting; 12] = [
    setting!("distance", distance, "", 1e-6..=1e9, 10.0..=300.0,
        "How far the goal's centre is from the start"),
    setting!("radius", radius, "", 1e-6..=1e9, 0.1..=10.0, "The goal's size: touching its edge \
                                                            finishes"),
    setting!("time-limit", time_limit, "s", 1e-6..=1e9, 10.0..=300.0,
        "Whoever has not arrived by then is unfinished"),
    Setting {
        name: "shorten", unit: "", allowed: 0.0..=1.0, usual: 0.0..=1.0, field: None,
        help: "No step is longer than the way to the centre",
    },
    setting!("tortoise-step", tortoise_step, "", 1e-6..=1e9, 0.25..=5.0,
        "How long each of the tortoise's steps is"),
    setting!("tortoise-rate", tortoise_rate, "steps/s", 1e-3..=1e5, 0.5..=8.0,
        "How often the tortoise steps"),
    setting!("tortoise-error", tortoise_error, "°", 0.0..=3600.0, 0.0..=140.0,
        "How widely the tortoise's aim scatters (1 σ)"),
    setting!("tortoise-bias", tortoise_bias, "°", -360.0..=360.0, -90.0..=90.0,
        "How far left the tortoise always aims"),
    setting!("hare-step", hare_step, "", 1e-6..=1e9, 0.25..=5.0,
        "How long each of the hare's steps is"),
    setting!("hare-rate", hare_rate, "steps/s", 1e-3..=1e5, 0.5..=8.0, "How often the hare steps"),
    setting!("hare-error", hare_error, "°", 0.0..=3600.0, 0.0..=140.0,
        "How widely the hare's aim scatters (1 σ)"),
    setting!("hare-bias", hare_bias, "°", -360.0..=360.0, -90.0..=90.0,
        "How far left the hare always aims"),
];

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Setting {
    pub fn named(name: &str) -> Result<&'static Self> {
        Ok(&SETTINGS[find_name("setting", name, SETTINGS.iter().map(|setting| setting.name))?])
    }

    pub fn is_switch(&self) -> bool {
        self.field.is_none()
    }

    pub fn get(&self, settings: &Settings) -> f64 {
        self.field.map_or(f64::from(settings.shorten), |field| {
            *field(&mut settings.clone())
        })
    }

    pub fn set(&self, settings: &mut Settings, value: f64) {
        match self.field {
            Some(field) => *field(settings) = value,
            None => settings.shorten = value != 0.0,
        }
    }

    pub fn check(&self, value: f64) -> Result<f64> {
        if self.is_switch() && value != 0.0 && value != 1.0 {
            return Err(bad!("{} is {value}, but must be true or false", self.name));
        }
        within(self.name, value, self.allowed.clone())
    }

    /// For an axis: "hare error (°)".
    pub fn label(&self) -> String {
        let name = self.name.replace('-', " ");
        if self.unit.is_empty() {
            name
        } else {
            format!("{name} ({})", self.unit)
        }
    }
}

impl Settings {
    pub(crate) fn racers(&self) -> [Racer; 2] {
        let racer = |step, rate, error, bias| Racer {
            step,
            rate,
            error,
            bias,
        };
        [
            racer(
                self.tortoise_step,
                self.tortoise_rate,
                self.tortoise_error,
                self.tortoise_bias,
            ),
            racer(
                self.hare_step,
                self.hare_rate,
                self.hare_error,
                self.hare_bias,
            ),
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        for setting in &SETTINGS {
            setting.check(setting.get(self))?;
        }
        for (name, Racer { step, rate, .. }) in RACERS.into_iter().zip(self.racers()) {
            let limit = self.time_limit;
            let radius = self.radius;
            if limit * rate > MAX_STEPS * (1.0 + 1e-12) {
                let steps = limit * rate;
                return Err(bad!(
                    "time-limit {limit} × {name}-rate {rate} is {steps} steps, but at most \
                     1,000,000 are allowed"
                ));
            }
            if step > 1e6 * radius {
                return Err(bad!(
                    "{name}-step is {step}, but must be at most 1,000,000 × the radius, which is \
                     {radius}"
                ));
            }
        }
        Ok(())
    }

    /// The flags that turn the defaults into these settings.
    pub(crate) fn flags(&self) -> String {
        let changed = SETTINGS
            .iter()
            .filter(|setting| setting.get(self) != setting.get(&Self::default()));
        let flag = |setting: &Setting| match setting.is_switch() {
            true => format!(" --{}", setting.name),
            false => format!(" --{} {}", setting.name, setting.get(self)),
        };
        changed.map(flag).collect()
    }
}

/// A batch in the window, unless a config says otherwise.
pub(crate) const USUAL_TRIALS: u64 = 1_000_000;

/// Settings that someone has chosen, in a config file or by flags; the rest are left as they are.
#[derive(Clone, Default)]
pub(crate) struct Choices {
    pub values: Vec<(&'static Setting, f64)>,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub brief: Brief,
}

impl Choices {
    pub fn apply(&self, mut settings: Settings) -> Settings {
        self.values
            .iter()
            .for_each(|(setting, value)| setting.set(&mut settings, *value));
        settings
    }

    pub fn of(settings: &Settings) -> Self {
        Self {
            values: Vec::from_iter(
                SETTINGS
                    .iter()
                    .map(|setting| (setting, setting.get(settings))),
            ),
            ..Self::default()
        }
    }

    /// With only the settings that are not the usual ones, in their usual order.
    pub fn to_toml(&self) -> String {
        let usual = Settings::default();
        let settings = self.apply(usual);
        let mut text = format!(
            "format = {}\nseed = \"{}\"\ntrials = {}\n",
            crate::files::FORMAT,
            self.seed.unwrap_or(1),
            self.trials.unwrap_or(USUAL_TRIALS)
        );
        for setting in SETTINGS
            .iter()
            .filter(|one| one.get(&settings) != one.get(&usual))
        {
            text += &match setting.is_switch() {
                true => format!("{} = true\n", setting.name),
                false => format!("{} = {:?}\n", setting.name, setting.get(&settings)),
            };
        }
        text + &self.brief.to_toml()
    }

    /// A config file: `hare_error = 80`, or `error = 80` under `[hare]`.
    pub fn parse(text: &str) -> Result<Self> {
        keys::read(text, |top| {
            top.check_format(false)?;
            let mut choices = Self::default();
            let mut seen = Vec::new();
            for outer in top.entries()? {
                if plain_name(outer.key) == "lesson" {
                    choices.brief = Brief::read(outer)?;
                    continue;
                }
                let (prefix, items) = if outer.is_table() {
                    (outer.key, outer.entries()?)
                } else {
                    ("", vec![outer])
                };
                for item in items {
                    let name = plain_name(&format!("{prefix} {}", item.key));
                    if seen.contains(&name) {
                        return Err(item.here(bad!("{name} is set twice")));
                    }
                    choices.take(&name, item)?;
                    seen.push(name);
                }
            }
            Ok(choices)
        })
    }

    fn take(&mut self, name: &str, item: Item) -> Result<()> {
        let known = SETTINGS
            .iter()
            .map(|setting| setting.name)
            .chain(["format", "seed", "trials"]);
        match SETTINGS.get(find_name("key", name, known).map_err(|error| item.here(error))?) {
            Some(setting) => {
                let value = if setting.is_switch() {
                    f64::from(item.switch()?)
                } else {
                    item.number()?
                };
                self.values.push((
                    setting,
                    setting.check(value).map_err(|error| item.here(error))?,
                ));
            }
            None if name == "seed" => self.seed = Some(item.count()?),
            None if name == "trials" => {
                self.trials = Some(
                    within(name, item.count()?, 1..=MAX_TRIALS)
                        .map_err(|error| item.here(error))?,
                );
            }
            None => {}
        }
        Ok(())
    }
}
