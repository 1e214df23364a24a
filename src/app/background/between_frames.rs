//! Work on a page's one thread, a slice at a time. Threads that share memory would need headers that
//! most servers do not send.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::browser::next_task;
use crate::error::Result;
use crate::gpu::without_waiting;

enum State {
    Running(Pin<Box<dyn Future<Output = Result<()>>>>),
    Ended(Result<()>),
}

impl State {
    fn poll(&mut self, context: &mut Context) -> Poll<()> {
        if let Self::Running(work) = self {
            *self = Self::Ended(ready!(work.as_mut().poll(context)));
        }
        Poll::Ready(())
    }
}

pub(super) struct Task(Rc<RefCell<State>>);

impl Task {
    pub fn start<F: Future<Output = Result<()>> + 'static>(work: impl FnOnce() -> F) -> Self {
        let state = Rc::new(RefCell::new(State::Running(Box::pin(work()))));
        let theirs = state.clone();
        // A future that wakes itself is polled again before the browser may draw, so each poll
        // first waits its turn.
        let mut turn = None;
        spawn_local(poll_fn(move |context| {
            let waiting = turn.get_or_insert_with(|| JsFuture::from(next_task()));
            _ = ready!(Pin::new(waiting).poll(context));
            turn = None;
            theirs.borrow_mut().poll(context)
        }));
        Self(state)
    }

    pub fn is_finished(&self) -> bool {
        matches!(*self.0.borrow(), State::Ended(_))
    }

    /// Work that is waiting for a device ends there.
    pub fn join(self) -> Result<()> {
        match self.0.replace(State::Ended(Ok(()))) {
            State::Running(work) => without_waiting(work).unwrap_or(Ok(())),
            State::Ended(result) => result,
        }
    }
}
