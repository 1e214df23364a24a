//! Waiting for a device without blocking.
//!
//! Long work is written as futures, which give way whenever the device has not yet answered, and
//! after each slice. A browser, which allows nothing else, polls them between frames. Everything
//! native drives them with [`block_on`].

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Sleeps until the device has answered.
type Sleep = Box<dyn FnOnce()>;

thread_local! {
    /// For what the future that was last polled on this thread awaits.
    static SLEEP: Cell<Option<Sleep>> = const { Cell::new(None) };
}

/// Tells [`block_on`] how to sleep through the wait, and not spin.
pub(super) fn offer_sleep(sleep: Sleep) {
    SLEEP.set(Some(sleep));
}

/// Polls until the work is done, or else says how to sleep until its device has answered.
fn poll_until_it_waits<T>(mut work: Pin<&mut impl Future<Output = T>>) -> Result<T, Sleep> {
    // Work that was polled in some other way may have left one.
    SLEEP.take();
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Ok(result);
        }
        if let Some(sleep) = SLEEP.take() {
            return Err(sleep);
        }
    }
}

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        match poll_until_it_waits(work.as_mut()) {
            Ok(result) => return result,
            Err(sleep) => sleep(),
        }
    }
}

/// Goes as far as it can without waiting for a device. If it gets no further, `work` must be one
/// that can be taken up again, or dropped without loss.
pub(crate) fn without_waiting<T>(work: impl Future<Output = T>) -> Option<T> {
    poll_until_it_waits(pin!(work)).ok()
}

/// Gives way once. The twin never waits, so without this one poll would run a whole job.
pub(crate) async fn give_way() {
    let mut has_given_way = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_given_way, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}
