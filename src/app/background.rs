//! Work on another thread, so that no batch freezes the window.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::error::{Error, Result};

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
    thread: Option<JoinHandle<Result<()>>>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(value: T, work: impl FnOnce(&Shared<T>) -> Result<()> + Send + 'static) -> Self {
        let shared = Arc::new(Shared {
            value: Mutex::new(value),
            stopped: AtomicBool::new(false),
        });
        let theirs = shared.clone();
        Self {
            shared,
            thread: Some(std::thread::spawn(move || work(&theirs))),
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
        self.thread.is_some()
    }

    /// Notices the end, and gives a failure once.
    pub fn poll(&mut self) -> Result<()> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) {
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
        self.thread
            .take()
            .map(JoinHandle::join)
            .map_or(Ok(()), |ended| {
                ended.unwrap_or_else(|_| {
                    Err(Error::Device("the work in the background failed".into()))
                })
            })
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Relaxed);
    }
}
