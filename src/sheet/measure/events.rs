//! A sheet's events so far.

use crate::error::Result;
use crate::gpu::block_on;
use crate::sheet::event::Event;
use crate::sheet::layout::{EVENT_REGION, EVENT_STEPS};
use crate::sheet::simulation::{SheetRef, Simulation, decode_events};

impl SheetRef<'_> {
    /// In order, with those that have not yet been gathered from the device.
    pub async fn events(self) -> Result<Vec<Event>> {
        let words = self.fetch_region(EVENT_REGION).arrived().await?;
        let latest = decode_events(
            self.state,
            self.grid,
            &words,
            self.now - self.now % EVENT_STEPS,
        );
        let mut all = [&self.state.events[..], &latest, &self.state.wildlife.events].concat();
        all.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
        Ok(all)
    }
}

impl Simulation {
    pub fn events(&self) -> Result<Vec<Event>> {
        block_on(self.sheet().events())
    }
}
