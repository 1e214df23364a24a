//! Work on a thread of its own.

use std::thread::JoinHandle;

use crate::error::{Error, Result};
use crate::gpu::block_on;

pub(super) struct Task(JoinHandle<Result<()>>);

impl Task {
    pub fn start<F: Future<Output = Result<()>>>(
        work: impl FnOnce() -> F + Send + 'static,
    ) -> Self {
        // As much stack as the command line has, which compiling a user's model may need.
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        let started = thread.spawn(move || block_on(work()));
        Self(started.expect("the system starts a thread"))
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
