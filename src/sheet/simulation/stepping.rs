//! Cutting a run into slices, each of which the device takes without the host.

use super::batch::{SheetBatch, Slice};
use super::chores::Chores;
use super::forecast::Forecast;
use super::state::decode_events;
use crate::error::{Error, Result};
use crate::gpu::{Effort, Pending, Transfer};
use crate::sheet::animals::SENSE_STEPS;
use crate::sheet::layout::*;

impl SheetBatch {
    /// Steps on to `until`, and says whether it got there. `go_on` hears how many steps were just
    /// done. Whenever it awaits the device, all that is under way is in the batch, so it can be
    /// dropped then, and called again in a later frame.
    pub async fn run_to(&mut self, until: i32, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        let mut is_starting = true;
        loop {
            while is_starting
                && self.failure.is_none()
                && self.now < until
                && let Some(budget) = self.slices.room()
            {
                match self.start_slice(until, budget).await {
                    Ok(slice) => self.slices.push(slice),
                    Err(error) => self.failure = Some(error),
                }
            }
            let Some(slice) = self.slices.take().await? else {
                return self.failure.take().map_or(Ok(self.now >= until), Err);
            };
            self.take_in(&slice)?;
            is_starting &= go_on(slice.steps.len() as u64);
        }
    }

    fn has_larger_animals(&self) -> bool {
        self.sheets.iter().any(|sheet| sheet.has_larger_animals)
    }

    /// The next step before which the host must speak with the device.
    fn next_meeting(&self) -> i32 {
        let period = if self.has_larger_animals() {
            SENSE_STEPS
        } else {
            EVENT_STEPS
        };
        let changes = self
            .sheets
            .iter()
            .filter_map(|sheet| sheet.next_change_after(self.now));
        changes.fold(self.now + period - self.now % period, i32::min)
    }

    /// Starts at least one step, and goes on to `until` or until the steps should cost `budget`.
    async fn start_slice(&mut self, until: i32, budget: f64) -> Result<Pending<Slice>> {
        let first = self.now;
        let end = until.min(self.next_meeting());
        let has_senses_due = self.has_larger_animals() && first % SENSE_STEPS == 0;
        if self.chores.is_none() {
            self.chores = Chores::due(&self.sheets, &self.grid, first, &*self.device);
        }
        if let Some(chores) = &self.chores {
            chores.readiness().await;
        }
        if let Some(replies) = self.replies.as_ref().filter(|_| has_senses_due) {
            replies.readiness().await;
        }

        // Nothing is awaited from here on.
        let mut first_stamps = match self.chores.take() {
            Some(chores) => chores.finish(&self.sheets, &self.grid, first, &mut *self.device)?,
            None => Vec::new(),
        };
        for sheet in &mut self.sheets {
            sheet.make_changes(&self.grid, first, &mut *self.device, &mut self.forecast)?;
        }
        if has_senses_due {
            self.exchange_senses()?;
        }

        let mut stamps_by_step = Vec::new();
        let mut placed_ants = Vec::new();
        let mut planned = 0.0;
        let ants_before = self.grid.ants;
        while self.now < end && planned < budget {
            let mut stamps = std::mem::take(&mut first_stamps);
            for sheet in &mut self.sheets {
                stamps.extend(sheet.step(
                    &self.grid,
                    self.now,
                    &mut placed_ants,
                    &mut self.forecast,
                ));
            }
            stamps_by_step.push(stamps);
            self.grid.ants = ants_before + placed_ants.len() as i32;
            planned += self.forecast.step_cost(&self.grid);
            self.now += 1;
            if self
                .sheets
                .iter()
                .any(|sheet| sheet.has_chores_before(self.now))
            {
                break;
            }
        }
        // An ant waits for the step at which it leaves, so it may be placed early.
        if !placed_ants.is_empty() {
            let added = self.device.add_ants(&placed_ants);
            added.map_err(|why| self.device.give_up(why))?;
        }

        let steps = first..self.now;
        let overhead = steps.len() as f64 * Forecast::overhead(&self.grid);
        let metal_substeps = self
            .sheets
            .iter()
            .map(|sheet| sheet.metal_substeps())
            .fold(0, i32::max);
        let taken = self.device.run(stamps_by_step, metal_substeps);
        let taken = taken.map_err(|why| self.device.give_up(why))?;
        let end = self.now;
        let events = (end % EVENT_STEPS == 0).then(|| self.device.take_events());
        let have_arrived = events.as_ref().map(Transfer::readiness);
        self.events
            .extend(events.map(|events| events.map(move |words| (end, words))));
        Ok(Box::pin(async move {
            let taken = taken.arrived().await?;
            if let Some(have_arrived) = have_arrived {
                have_arrived.await;
            }
            let load: f64 = taken.loads.iter().copied().map(f64::from).sum();
            Ok((Slice { steps, taken }, Effort::of(overhead + load)))
        }))
    }

    /// Hands the larger animals the replies to what they asked last time, which have had time to
    /// arrive, and asks again.
    fn exchange_senses(&mut self) -> Result<()> {
        let replies = match self.replies.take() {
            Some(replies) => replies.wait()?,
            None => Vec::new(),
        };
        let mut slots_taken = self
            .sheets
            .iter()
            .map(|sheet| sheet.wildlife.slots_taken())
            .sum();
        let mut requests = Vec::new();
        for (number, sheet) in (0..).zip(&mut self.sheets) {
            let surface = sheet.tables.surface(&sheet.scene, &self.grid, number);
            sheet.wildlife.hear(&sheet.scene, &replies);
            requests.extend(sheet.wildlife.ask(surface, self.now, &mut slots_taken));
        }
        if slots_taken > 0 {
            self.replies = Some(
                self.device
                    .sense(&[&[slots_taken], requests.as_flattened()].concat())?,
            );
        }
        Ok(())
    }

    fn take_in(&mut self, Slice { steps, taken }: &Slice) -> Result<()> {
        if taken.loads.len() != steps.len() {
            let reached = steps.start + taken.loads.len() as i32;
            return Err(Error::Device(format!(
                "the device stopped at step {reached} of {}",
                steps.end
            )));
        }
        self.forecast.report(steps.end, taken);
        if let Some(events) = self.events.pop_front_if(|_| steps.end % EVENT_STEPS == 0) {
            self.gather_events(events.wait()?);
        }
        Ok(())
    }

    pub(super) fn gather_events(&mut self, (end, events): (i32, Vec<i32>)) {
        let each = events.len() / self.sheets.len();
        for (sheet, words) in self.sheets.iter_mut().zip(events.chunks(each)) {
            let new = decode_events(sheet, &self.grid, words, end - EVENT_STEPS);
            sheet.events.extend(new);
        }
    }
}
