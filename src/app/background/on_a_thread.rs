//! Work on a thread of its own.

use std::thread::JoinHandle;

use crate::error::{Error, Result};
use crate::gpu::block_on;

pub(super) struct Task(JoinHandle<Result<()>>);

impl Task {
    pub fn start<F: Future<Output = Result<()>>>(
        work: impl FnOnce() -> F + Send + 'static,
    ) -> Self {
        Self(std::thread::spawn(move || block_on(work())))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn join(self) -> Result<()> {
        self.0
            .join()
            .unwrap_or_else(|_| Err(Error::Device("the work in the background failed".into())))
    }
}
