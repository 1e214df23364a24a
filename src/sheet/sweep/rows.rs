//! A sweep's runs as a table, and point by point.

use serde_json::{Map, Value, json};

use super::{Run, SheetSweep};
use crate::sheet::measure::columns;

impl SheetSweep {
    fn point_fields(&self, run: u64) -> Map<String, Value> {
        let settings = self.settings_of(run).into_iter();
        [("scene".into(), json!(self.scenes[self.scene_number(run)]))]
            .into_iter()
            .chain(settings.map(|setting| (setting.name, json!(setting.value))))
            .collect()
    }

    /// A row for each of `runs`, the first of which has the number `first`.
    pub fn rows<'a>(&'a self, first: u64, runs: &'a [Run]) -> impl Iterator<Item = Value> + 'a {
        let own = ["seed", "state_hash", "delivered", "burnt_mm2", "busiest"];
        let names = ["scene"]
            .into_iter()
            .chain(self.varied_names().map(String::as_str))
            .chain(own);
        let probes = runs
            .iter()
            .take(1)
            .flat_map(|run| &run.probes)
            .map(|(name, _)| name);
        let names = columns::names(names.map(String::from).collect(), probes);
        (first..).zip(runs).map(move |(number, run)| {
            let Run {
                state_hash,
                delivered,
                burnt_mm2,
                probes,
            } = run;
            let own = [
                json!(self.seed_of(number)),
                json!(state_hash),
                json!(delivered),
                json!(burnt_mm2),
                json!(run.busiest()),
            ];
            let readings = probes
                .iter()
                .flat_map(|(_, reading)| columns::cells(Some(reading)));
            let cells = self
                .point_fields(number)
                .into_values()
                .chain(own)
                .chain(readings);
            Value::Object(names.iter().cloned().zip(cells).collect())
        })
    }

    /// For each point that has any of `runs`: its scene and facts, and those runs.
    pub fn points<'a>(
        &'a self,
        first: u64,
        runs: &'a [Run],
    ) -> impl Iterator<Item = (Map<String, Value>, &'a [Run])> {
        let mut number = first;
        let mut rest = runs;
        std::iter::from_fn(move || {
            let (ours, later) = rest.split_at(
                rest.len()
                    .min((self.repeats - number % self.repeats) as usize),
            );
            let point = (!ours.is_empty()).then(|| (self.point_fields(number), ours));
            number += ours.len() as u64;
            rest = later;
            point
        })
    }
}
