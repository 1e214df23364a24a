//! Probes' readings over time.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::table;
use crate::gpu::Transfer;
use crate::sheet::layout::seconds_at;
use crate::sheet::measure::Reading;
use crate::sheet::measure::{cadence, columns};
use crate::sheet::simulation::Simulation;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub step: i32,
    pub probes: Vec<(String, Reading)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Series {
    pub every_s: f64,
    pub rows: Vec<Row>,
}

/// Rows on their way from a device, each with its step.
pub(crate) type ComingRows = VecDeque<(i32, Transfer<Row>)>;

impl Row {
    pub fn of(simulation: &Simulation) -> Result<Self> {
        Self::fetch(simulation)?.wait()
    }

    pub fn fetch(simulation: &Simulation) -> Result<Transfer<Self>> {
        let step = simulation.now();
        Ok(simulation
            .sheet()
            .fetch_probes()?
            .map(move |probes| Self { step, probes }))
    }

    pub fn reading(&self, probe: &str) -> Option<&Reading> {
        self.probes
            .iter()
            .find(|(name, _)| name == probe)
            .map(|(_, reading)| reading)
    }
}

impl Series {
    pub fn new(every_s: f64) -> Self {
        Self {
            every_s,
            rows: Vec::new(),
        }
    }

    /// Keeps the rows of a series that is taken half as often.
    pub fn thin(&mut self) {
        let thinner = Self::new(2.0 * self.every_s);
        self.rows
            .retain(|row| thinner.due_from(row.step) == row.step);
        self.every_s = thinner.every_s;
    }

    pub fn forget(&mut self, probe: &str) {
        self.rows
            .iter_mut()
            .for_each(|row| row.probes.retain(|(name, _)| name != probe));
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        let readings = self.rows.iter_mut().flat_map(|row| &mut row.probes);
        readings
            .filter(|(name, _)| name == old)
            .for_each(|(name, _)| *name = new.into());
    }

    /// The first step from `step` on that has a row.
    fn due_from(&self, step: i32) -> i32 {
        cadence::due_from(self.every_s, step)
    }

    /// As `Simulation::run_to`, and takes the rows that fall due on the way, before the step at
    /// which it ends.
    pub fn run_to(
        &mut self,
        simulation: &mut Simulation,
        until: i32,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool> {
        self.run_with(&mut ComingRows::new(), simulation, until, go_on)
    }

    /// The same on any device. A row is collected after the steps that follow it, by when it has
    /// arrived, so it costs no wait of its own. Those that cannot be waited for are left in `coming`.
    pub fn run_with(
        &mut self,
        coming: &mut ComingRows,
        simulation: &mut Simulation,
        until: i32,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool> {
        loop {
            let now = simulation.now();
            let last = coming.back().map(|(step, _)| *step);
            let last = last.or(self.rows.last().map(|row| row.step));
            let goes_on = now < until && go_on(0);
            if goes_on && self.due_from(now) == now && last.is_none_or(|last| last < now) {
                coming.push_back((now, Row::fetch(simulation)?));
            }
            let next = if goes_on {
                self.due_from(now + 1).min(until)
            } else {
                now
            };
            simulation.run_to(next, go_on)?;
            while let Some((step, row)) = coming.pop_front() {
                let row = row.early()?;
                if !row.is_ready() {
                    coming.push_front((step, row));
                    break;
                }
                self.add(row.wait()?);
            }
            if simulation.now() == now {
                return Ok(now >= until);
            }
        }
    }

    pub fn add(&mut self, mut row: Row) {
        // A series has no column for these, and may have a million readings.
        row.probes
            .iter_mut()
            .for_each(|(_, reading)| reading.grams = Vec::new());
        self.rows.push(row);
    }

    /// Writes a table that ends with `last`, and has the columns of its probes. One that was
    /// dropped late has empty cells.
    pub fn write(&self, path: &Path, last: &Row) -> Result<()> {
        let names = || last.probes.iter().map(|(name, _)| name);
        let cells = |row: &Row| {
            let readings: HashMap<&String, &Reading> = row
                .probes
                .iter()
                .map(|(name, reading)| (name, reading))
                .collect();
            let of_probes = names().flat_map(|name| columns::cells(readings.get(name).copied()));
            [seconds_at(row.step).into()]
                .into_iter()
                .chain(of_probes)
                .collect()
        };
        let rows = self
            .rows
            .iter()
            .filter(|row| row.step < last.step)
            .chain([last]);
        table::write_rows(
            path,
            &columns::names(vec!["t_s".into()], names()),
            rows.map(cells),
        )
    }
}
