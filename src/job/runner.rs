//! Drives a job on a device, and keeps its checkpoint.

use web_time::Instant;

use super::checkpoint::Checkpointer;
use super::{Job, JobState};
use crate::engine::Engine;
use crate::error::Result;

/// What a running job hears from whoever drives it.
pub(crate) struct Watch<'a> {
    go_on: &'a mut dyn FnMut(u64) -> bool,
    checkpointer: &'a Checkpointer,
    is_stopped: bool,
}

impl Watch<'_> {
    /// Books the work of a slice, and says whether to go on.
    pub fn go_on(&mut self, work: u64) -> bool {
        self.is_stopped |= !(self.go_on)(work);
        !self.is_stopped
    }

    /// A job that can pause within a unit should do so now.
    pub fn is_checkpoint_due(&self) -> bool {
        self.checkpointer.is_due()
    }
}

pub(crate) struct Runner<J: Job> {
    pub state: JobState<J>,
    pub worker: J::Worker,
    checkpointer: Checkpointer,
}

impl<J: Job> Runner<J> {
    /// For a whole job, with no checkpoint.
    pub async fn of(job: J, engine: &Engine) -> Result<Self> {
        Self::start(JobState::new(job, None)?, engine, Checkpointer::none()).await
    }

    pub async fn start(
        state: JobState<J>,
        engine: &Engine,
        checkpointer: Checkpointer,
    ) -> Result<Self> {
        Ok(Self {
            worker: J::start(&state, engine).await?,
            state,
            checkpointer,
        })
    }

    /// Does some of what is left, and says whether to call again. `go_on` hears the work of each
    /// slice, and says whether to go on.
    pub async fn advance(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        let mut watch = Watch {
            go_on,
            checkpointer: &self.checkpointer,
            is_stopped: false,
        };
        if self.state.is_finished() || !watch.go_on(0) {
            return Ok(false);
        }
        J::advance(&mut self.state, &mut self.worker, &mut watch).await?;
        let is_stopped = !watch.go_on(0);
        if self.checkpointer.is_due() || (is_stopped && self.checkpointer.is_wanted()) {
            let began = Instant::now();
            J::capture(&mut self.state, &mut self.worker).await?;
            self.checkpointer.count_as_saving(began.elapsed());
            if !is_stopped {
                let saved = self.save();
                self.checkpointer.forgive(saved)?;
            }
        }
        Ok(!is_stopped && !self.state.is_finished())
    }

    /// Does all that is left unless it is stopped, and says whether it got to the end.
    pub async fn finish(&mut self, go_on: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        while self.advance(go_on).await? {}
        Ok(self.state.is_finished())
    }

    /// Writes the checkpoint, if there is a path for one. It needs no device.
    pub fn save(&mut self) -> Result<()> {
        if !self.checkpointer.is_wanted() {
            return Ok(());
        }
        self.checkpointer.save(&J::stored(&self.state))
    }
}
