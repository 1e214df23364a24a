//! All that decides a model's results: its text, its settings, and which of them vary.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::fields::headings;
use super::program::Model;
use super::settings::Chosen;
use super::summary::{Figures, Summary};
use super::tally::Tally;
use crate::error::{Result, bad, within};
use crate::files::table::flat;
use crate::job::grid::{self, Grid};

pub(crate) const DEFAULT_TRIALS: u64 = 10_000;
pub(crate) const DEFAULT_MAX_STEPS: u64 = 1_000_000;
/// A trial counts its steps in one word.
pub(crate) const MAX_STEPS: u64 = 4_000_000_000;
/// Each keeps its figures.
const MAX_POINTS_TIMES_OUTCOMES: usize = 4_000_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub setting: String,
    pub values: Vec<f64>,
}

/// A plain run is a grid of one point.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ModelSweep {
    pub model: Model,
    pub seed: u64,
    /// At each point.
    pub trials: u64,
    pub max_steps: u64,
    /// Those that neither vary nor follow from others.
    pub settings: Chosen,
    /// The last changes fastest.
    pub vary: Vec<Axis>,
}

impl ModelSweep {
    pub fn of(model: Model) -> Self {
        Self {
            settings: model.settings.presets(),
            model,
            seed: 1,
            trials: DEFAULT_TRIALS,
            max_steps: DEFAULT_MAX_STEPS,
            vary: Vec::new(),
        }
    }

    pub fn points(&self) -> usize {
        self.vary.iter().map(|axis| axis.values.len()).product()
    }

    /// The value of each setting that varies.
    pub fn place(&self, mut point: usize) -> Vec<f64> {
        let mut place = vec![0.0; self.vary.len()];
        for (value, axis) in place.iter_mut().zip(&self.vary).rev() {
            *value = axis.values[point % axis.values.len()];
            point /= axis.values.len();
        }
        place
    }

    /// The value of every setting.
    pub fn values(&self, point: usize) -> Result<Vec<f64>> {
        let mut chosen = self.settings.clone();
        let varied = self.vary.iter().map(|axis| axis.setting.clone());
        chosen.extend(varied.zip(self.place(point)));
        self.model.settings.values(&chosen)
    }

    pub fn check(&self) -> Result<()> {
        within("max-steps", self.max_steps, 1..=MAX_STEPS)?;
        let lengths = self.vary.iter().map(|axis| axis.values.len());
        let points = grid::check_size(self.trials, lengths)?;
        let figures = points * self.model.outcomes.len();
        within("points × outcomes", figures, 1..=MAX_POINTS_TIMES_OUTCOMES)?;
        let fixed = self.settings.iter();
        let fixed = fixed.map(|(name, value)| (name, std::slice::from_ref(value)));
        let varied = self.vary.iter().map(|it| (&it.setting, &it.values[..]));
        let mut seen = Vec::new();
        for (name, values) in fixed.chain(varied) {
            let setting = self.model.settings.named(name)?;
            if seen.contains(&name) || *name != setting.name {
                return Err(bad!("{name} is given twice; leave one out"));
            }
            seen.push(name);
            for &value in values {
                setting.check(value)?;
            }
        }
        self.values(0).map(drop)
    }

    /// Those that are the same at every point, by name.
    pub fn settings_json(&self) -> Value {
        let settings = self.model.settings.list.iter();
        let all = settings.zip(self.values(0).unwrap_or_default());
        let fixed =
            all.filter(|(it, _)| self.vary.is_empty() || self.settings.contains_key(&it.name));
        Value::from_iter(fixed.map(|(setting, value)| (&setting.name, setting.scalar.json(value))))
    }

    /// Each outcome's figures, by name.
    pub fn outcomes_json(&self, summary: &Summary) -> Value {
        let outcomes = self.model.outcomes.iter().zip(&summary.outcomes);
        Value::from_iter(outcomes.map(|(field, figures)| (&field.name, json!(figures))))
    }

    /// One point in flat columns, as in a sweep's CSV.
    pub fn row(&self, point: usize, summary: &Summary) -> Map<String, Value> {
        let mut results = flat(json!({
            "seed": self.seed, "trials": summary.trials, "unfinished": summary.unfinished,
        }));
        for (field, figures) in self.model.outcomes.iter().zip(&summary.outcomes) {
            let mut columns = json!(figures);
            // An interval takes two columns, even where there is none.
            if let Figures::Spread(spread) = figures {
                columns["mean95"] = json!([0, 1].map(|end| spread.mean95.map(|ends| ends[end])));
            }
            let named = |(figure, value)| (format!("{}_{figure}", field.name), value);
            results.extend(flat(columns).into_iter().map(named));
        }
        let settings = &self.model.settings.list;
        let names = Vec::from_iter(settings.iter().map(|setting| setting.name.as_str()));
        let taken = Vec::from_iter(results.keys().map(String::as_str));
        let values = settings.iter().zip(self.values(point).unwrap_or_default());
        let values = values.map(|(setting, value)| setting.scalar.json(value));
        let headings = headings(&names, "setting_", &taken);
        headings.into_iter().zip(values).chain(results).collect()
    }
}

impl Grid for ModelSweep {
    type Tally = Tally;
    type Summary = Summary;

    fn trials(&self) -> u64 {
        self.trials
    }

    fn is_a_sweep(&self) -> bool {
        !self.vary.is_empty()
    }

    fn trials_in(tally: &Tally) -> u64 {
        tally.trials
    }

    fn add_tally(tally: &mut Tally, more: &Tally) {
        tally.add(more);
    }

    fn summary(&self, _: usize, tally: &Tally) -> Summary {
        Summary::of(tally)
    }

    fn is_possible_tally(&self, _: usize, tally: &Tally) -> bool {
        tally.is_possible(&self.model.outcomes)
    }

    fn is_possible_summary(&self, _: usize, summary: &Summary) -> bool {
        summary.trials == self.trials && summary.is_possible(&self.model.outcomes)
    }
}
