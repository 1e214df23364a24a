//! The task that pilots are set: gravity, engine, air and ground. One table serves flags, config
//! files, sweeps and the window.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::error::{Error, Result, bad, find_name, plain_name, within};
use crate::files::table::fields;

/// The wind of a series of worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Weather {
    /// A steady wind of up to 6 m/s, with gusts of 3
    #[default]
    Fair,
    /// A steady wind of up to 18 m/s, with gusts of 9
    Storm,
}

impl Weather {
    pub(crate) const ALL: [Self; 2] = [Self::Fair, Self::Storm];

    pub(crate) fn name(self) -> &'static str {
        ["fair", "storm"][self as usize]
    }
}

/// `CONDITIONS` gives each field's unit and meaning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Choices")]
pub(crate) struct Conditions {
    /// It only gives `wind` and `gust` their defaults, and chooses among the shipped champions.
    pub weather: Weather,
    pub gravity: f64,
    pub thrust: f64,
    pub fuel: f64,
    pub wind: f64,
    pub gust: f64,
    pub ridge: f64,
    pub pad_width: f64,
    pub spread: f64,
    pub sensor_noise: f64,
    pub time_limit: f64,
}

impl From<Weather> for Conditions {
    fn from(weather: Weather) -> Self {
        let [wind, gust] = [[6.0, 3.0], [18.0, 9.0]][weather as usize];
        Self {
            weather,
            gravity: 9.81,
            thrust: 14.715,
            fuel: 12.0,
            wind,
            gust,
            ridge: 1.0,
            pad_width: 8.0,
            spread: 0.0,
            sensor_noise: 0.0,
            time_limit: 20.0,
        }
    }
}

impl Default for Conditions {
    fn default() -> Self {
        Weather::Fair.into()
    }
}

pub(crate) const LONGEST_FLIGHT_S: u32 = 60;

/// A row of [`CONDITIONS`].
pub(crate) struct Condition {
    /// As a flag spells it.
    pub name: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub allowed: RangeInclusive<f64>,
    /// What a slider spans.
    pub usual: RangeInclusive<f64>,
    pub field: fn(&mut Conditions) -> &mut f64,
}

pub(crate) static CONDITIONS: [Condition; 10] = [
    Condition {
        name: "gravity",
        unit: "m/s²",
        help: "The pull of the planet",
        allowed: 0.1..=100.0,
        usual: 1.0..=15.0,
        field: |all| &mut all.gravity,
    },
    Condition {
        name: "thrust",
        unit: "m/s²",
        help: "The engine's push at full throttle, whatever the gravity",
        allowed: 0.1..=200.0,
        usual: 2.0..=30.0,
        field: |all| &mut all.thrust,
    },
    Condition {
        name: "fuel",
        unit: "s",
        help: "How long the tank lasts at full throttle",
        allowed: 0.1..=1000.0,
        usual: 2.0..=20.0,
        field: |all| &mut all.fuel,
    },
    Condition {
        name: "wind",
        unit: "m/s",
        help: "The strongest steady wind",
        allowed: 0.0..=100.0,
        usual: 0.0..=30.0,
        field: |all| &mut all.wind,
    },
    Condition {
        name: "gust",
        unit: "m/s",
        help: "The strongest gust, on top of the wind",
        allowed: 0.0..=100.0,
        usual: 0.0..=15.0,
        field: |all| &mut all.gust,
    },
    Condition {
        name: "ridge",
        unit: "",
        help: "Scales the ridge and the hills; 0 is flat ground",
        // Any higher, and a rocket could start above the top of the map.
        allowed: 0.0..=1.7,
        usual: 0.0..=1.7,
        field: |all| &mut all.ridge,
    },
    Condition {
        name: "pad-width",
        unit: "m",
        help: "How wide the pad is",
        // Any wider, and it could reach past the side of the map.
        allowed: 0.1..=24.0,
        usual: 1.0..=24.0,
        field: |all| &mut all.pad_width,
    },
    Condition {
        name: "spread",
        unit: "",
        help: "Each world's gravity and thrust stray by up to this share, and the pilot is not told",
        allowed: 0.0..=0.9,
        usual: 0.0..=0.5,
        field: |all| &mut all.spread,
    },
    Condition {
        name: "sensor-noise",
        unit: "",
        help: "The standard deviation of each reading, as a share of its usual range",
        allowed: 0.0..=1.0,
        usual: 0.0..=0.2,
        field: |all| &mut all.sensor_noise,
    },
    Condition {
        name: "time-limit",
        unit: "s",
        help: "When a flight is given up, in whole seconds",
        allowed: 1.0..=LONGEST_FLIGHT_S as f64,
        usual: 5.0..=60.0,
        field: |all| &mut all.time_limit,
    },
];

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Condition {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = CONDITIONS.iter().map(|condition| condition.name);
        Ok(&CONDITIONS[find_name("setting", name, names)?])
    }

    pub fn get(&self, mut conditions: Conditions) -> f64 {
        *(self.field)(&mut conditions)
    }

    pub fn is_whole(&self) -> bool {
        self.name == "time-limit"
    }

    pub fn check(&self, value: f64) -> Result<f64> {
        if self.is_whole() && value.fract() != 0.0 {
            return Err(bad!("{} is {value}, but must be a whole number", self.name));
        }
        within(self.name, value, self.allowed.clone())
    }

    /// For an axis: "pad width (m)".
    pub fn label(&self) -> String {
        let name = self.name.replace('-', " ");
        match self.unit {
            "" => name,
            unit => format!("{name} ({unit})"),
        }
    }
}

impl Conditions {
    pub fn check(self) -> Result<()> {
        CONDITIONS
            .iter()
            .try_for_each(|condition| condition.check(condition.get(self)).map(drop))
    }

    /// Those that are not as its weather has them.
    pub fn changed(self) -> impl Iterator<Item = (&'static Condition, f64)> {
        CONDITIONS
            .iter()
            .map(move |condition| (condition, condition.get(self)))
            .filter(move |(condition, value)| *value != condition.get(self.weather.into()))
    }

    /// The flags that turn the defaults into these.
    pub fn flags(self) -> String {
        let weather = match self.weather {
            Weather::Fair => String::new(),
            other => format!(" --weather {}", other.name()),
        };
        self.changed().fold(weather, |flags, (condition, value)| {
            format!("{flags} --{} {value}", condition.name)
        })
    }

    /// The lines of a config file.
    pub fn to_toml(self) -> String {
        let weather = format!("weather = \"{}\"\n", self.weather.name());
        self.changed().fold(weather, |lines, (condition, value)| {
            format!("{lines}{} = {value:?}\n", condition.name)
        })
    }

    /// For a sentence: "fair weather, gravity 3.71".
    pub fn in_words(self) -> String {
        let weather = format!("{} weather", self.weather.name());
        self.changed().fold(weather, |words, (condition, value)| {
            format!("{words}, {} {value}", condition.name.replace('-', " "))
        })
    }

    /// Leaves out the defaults, so that a job's shards merge with those of a build that had no
    /// such settings.
    pub fn serialize_changed<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let usual = json!(Self::from(self.weather));
        let mut changed = fields(json!(self));
        changed.retain(|key, value| key == "weather" || *value != usual[key]);
        changed.serialize(to)
    }
}

/// Conditions that someone has chosen; the rest are left as they are.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "serde_json::Map<String, Value>")]
pub(crate) struct Choices {
    pub weather: Option<Weather>,
    pub values: Vec<(&'static Condition, f64)>,
}

impl Choices {
    /// A change of weather brings its own wind and gust, unless those are chosen too.
    pub fn over(&self, mut conditions: Conditions) -> Conditions {
        if let Some(weather) = self.weather.filter(|&new| new != conditions.weather) {
            let Conditions { wind, gust, .. } = weather.into();
            conditions = Conditions {
                weather,
                wind,
                gust,
                ..conditions
            };
        }
        for (condition, value) in &self.values {
            *(condition.field)(&mut conditions) = *value;
        }
        conditions
    }

    /// These, and then `later` ones, which override them. Another weather overrides the wind and
    /// the gust too.
    pub fn and(mut self, later: &Self) -> Self {
        let earlier = self.weather.unwrap_or_default();
        if later.weather.is_some_and(|weather| weather != earlier) {
            self.values
                .retain(|(condition, _)| !["wind", "gust"].contains(&condition.name));
        }
        self.weather = later.weather.or(self.weather);
        self.values.extend(&later.values);
        self
    }
}

impl From<Choices> for Conditions {
    fn from(choices: Choices) -> Self {
        choices.over(Self::default())
    }
}

/// In a stored job they stand among other fields, so unknown keys are passed over.
impl TryFrom<serde_json::Map<String, Value>> for Choices {
    type Error = Error;

    fn try_from(object: serde_json::Map<String, Value>) -> Result<Self> {
        let mut choices = Self::default();
        for (key, value) in object {
            let unreadable = |why: serde_json::Error| Error::input(format!("{key}: {why}"));
            if plain_name(&key) == "weather" {
                choices.weather = Some(Weather::deserialize(value).map_err(unreadable)?);
            } else if let Ok(condition) = Condition::named(&key) {
                let number = f64::deserialize(value).map_err(unreadable)?;
                choices.values.push((condition, condition.check(number)?));
            }
        }
        Ok(choices)
    }
}
