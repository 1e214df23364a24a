//! Work beside the window, so that no batch freezes it.

#[cfg_attr(target_family = "wasm", path = "between_frames.rs")]
mod on_a_thread;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use on_a_thread::Task;

/// What a job has to show so far, and whether it should go on.
pub(super) struct Shared<T> {
    value: Mutex<T>,
    stopped: AtomicBool,
}

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn go_on(&self) -> bool {
        !self.stopped.load(Relaxed)
    }
}

/// Dropping a job stops it.
pub(super) struct Background<T> {
    shared: Arc<Shared<T>>,
    task: Option<Task>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start<F>(value: T, work: impl FnOnce(Arc<Shared<T>>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<()>> + 'static,
    {
        let shared = Arc::new(Shared {
            value: Mutex::new(value),
            stopped: AtomicBool::new(false),
        });
        let theirs = shared.clone();
        Self {
            shared,
            task: Some(Task::start(move || work(theirs))),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.shared.lock()
    }

    pub fn stop(&self) {
        self.shared.stopped.store(true, Relaxed);
    }

    /// True until `poll` has seen the end.
    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Notices the end, and gives a failure once.
    pub fn poll(&mut self) -> Result<()> {
        if self.task.as_ref().is_some_and(Task::is_finished) {
            self.wait()
        } else {
            Ok(())
        }
    }

    /// Stops it, and waits.
    pub fn finish(&mut self) -> Result<()> {
        self.stop();
        self.wait()
    }

    pub fn wait(&mut self) -> Result<()> {
        self.task.take().map_or(Ok(()), Task::join)
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Relaxed);
    }
}
