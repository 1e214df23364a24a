//! The paused sheet's state hash, counted over several frames so that the window never waits for
//! it.

use crate::error::Result;
use crate::sheet::measure::census::CensusUnderWay;
use crate::sheet::simulation::{Moment, Simulation};

#[derive(Default)]
pub(super) struct StateHash {
    of: Option<Moment>,
    counting: Option<CensusUnderWay>,
    hash: Option<String>,
}

impl StateHash {
    /// A line with the hash, or with why there is none. A sheet that is moving would spoil the
    /// count.
    pub fn line(
        &mut self,
        context: &egui::Context,
        simulation: &Simulation,
        is_still: bool,
    ) -> Result<String> {
        if self.of != Some(simulation.moment()) {
            *self = Self {
                of: Some(simulation.moment()),
                ..Self::default()
            };
        }
        if self.hash.is_none() && is_still {
            let counting = self
                .counting
                .get_or_insert_with(|| CensusUnderWay::start(simulation));
            self.hash = counting.poll(simulation)?.map(|census| census.state_hash);
            context.request_repaint();
        }
        Ok(match &self.hash {
            Some(hash) => format!("State hash {hash}"),
            None if is_still => "Working out its state's hash…".into(),
            None => "Pause to see its state's hash".into(),
        })
    }
}
