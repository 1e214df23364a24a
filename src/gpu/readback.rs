//! Bringing buffers back to the host, without stalling the work queued behind them.

use std::future::poll_fn;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::task::{Poll, Waker};

use bytemuck::Pod;

use super::Gpu;
use super::waiting::{block_on, offer_sleep};
use crate::error::{Error, Result};

/// What has come back from a device. It is logged when the device is closed.
#[derive(Debug, Default)]
pub(crate) struct Traffic {
    pub copies: AtomicU64,
    pub bytes: AtomicU64,
    /// How often a thread has slept until a copy arrived.
    pub waits: AtomicU64,
}

#[cfg(test)]
impl Traffic {
    /// The copies, bytes and waits since this was last asked.
    pub fn take(&self) -> [u64; 3] {
        [&self.copies, &self.bytes, &self.waits]
            .map(|count| count.swap(0, std::sync::atomic::Ordering::Relaxed))
    }
}

impl Drop for Traffic {
    fn drop(&mut self) {
        log::debug!("read back from the device: {self:?}");
    }
}

/// A copy on its way.
#[derive(Clone)]
struct Readback {
    gpu: Arc<Gpu>,
    submission: wgpu::SubmissionIndex,
    /// Set once it can be read, or never will be.
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
    /// The task that a browser should wake then.
    waiting: Arc<Mutex<Option<Waker>>>,
}

/// Ends when all the copies have arrived, or never will.
async fn settled(copies: &[Readback]) {
    poll_fn(|context| {
        let Some(awaited) = copies.iter().find(|copy| !copy.is_settled()).cloned() else {
            return Poll::Ready(());
        };
        match awaited.waiting.lock() {
            Ok(mut task) if cfg!(target_family = "wasm") => *task = Some(context.waker().clone()),
            // A native device answers only when it is asked.
            _ => context.waker().wake_by_ref(),
        }
        offer_sleep(Box::new(move || awaited.sleep_until_settled()));
        Poll::Pending
    })
    .await
}

impl Readback {
    fn is_settled(&self) -> bool {
        self.mapped.get().is_some()
            || self.gpu.poll(wgpu::PollType::Poll).is_err()
            || self.mapped.get().is_some()
    }

    fn sleep_until_settled(self) {
        self.gpu.traffic.waits.fetch_add(1, Relaxed);
        let until_done = wgpu::PollType::Wait {
            submission_index: Some(self.submission),
            timeout: None,
        };
        if self.gpu.poll(until_done).is_ok() {
            // Another thread's `poll` may still be on its way to the callback.
            self.mapped.wait();
        }
    }

    fn contents<T: Pod>(&self, staging: &wgpu::Buffer) -> Result<Vec<T>> {
        self.gpu.check()?;
        self.mapped
            .wait()
            .as_ref()
            .map_err(|why| self.gpu.failure(why))?;
        let bytes = staging
            .get_mapped_range(..)
            .map_err(|why| self.gpu.failure(why))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}

impl Gpu {
    /// Starts to copy `buffer`, as it will be after all that has been submitted.
    pub fn fetch<T: Pod + Send>(self: &Arc<Self>, buffer: &wgpu::Buffer) -> Transfer<Vec<T>> {
        self.transfer(&[(buffer, 0..buffer.size())])
    }

    /// Starts one copy of some ranges of bytes, laid end to end.
    pub fn transfer<T: Pod + Send>(
        self: &Arc<Self>,
        parts: &[(&wgpu::Buffer, Range<u64>)],
    ) -> Transfer<Vec<T>> {
        let size: u64 = parts.iter().map(|(_, bytes)| bytes.end - bytes.start).sum();
        if size == 0 {
            return Transfer::ready(Vec::new());
        }
        let staging = self.buffer(
            "readback",
            size as usize,
            wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        );
        let submission = self.encode("read back", |encoder| {
            let mut filled = 0;
            for (buffer, bytes) in parts.iter().filter(|(_, bytes)| !bytes.is_empty()) {
                encoder.copy_buffer_to_buffer(
                    buffer,
                    bytes.start,
                    &staging,
                    filled,
                    bytes.end - bytes.start,
                );
                filled += bytes.end - bytes.start;
            }
        });
        self.traffic.copies.fetch_add(1, Relaxed);
        self.traffic.bytes.fetch_add(size, Relaxed);

        let readback = Readback {
            gpu: self.clone(),
            submission,
            mapped: Arc::default(),
            waiting: Arc::default(),
        };
        let mapped = readback.mapped.clone();
        let waiting = readback.waiting.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |result| {
            _ = mapped.set(result);
            let task = waiting.lock().ok().and_then(|mut task| task.take());
            task.into_iter().for_each(Waker::wake);
        });
        Transfer {
            copies: vec![readback.clone()],
            finish: Box::new(move || readback.contents(&staging)),
        }
    }

    /// Lets wgpu deliver finished copies, and news of a loss.
    pub fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics in `poll` when the device is lost under it.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            Ok(Ok(_)) => {}
            Ok(Err(why)) => _ = self.fault.set(why.to_string()),
            Err(_) => _ = self.fault.set("the device was lost".into()),
        }
        self.check()
    }
}

/// A value that is on its way from a device. The twin's are ready at once.
pub(crate) struct Transfer<T> {
    copies: Vec<Readback>,
    finish: Box<dyn FnOnce() -> Result<T> + Send>,
}

impl<T: Send + 'static> Transfer<T> {
    pub fn ready(value: T) -> Self {
        Self {
            copies: Vec::new(),
            finish: Box::new(move || Ok(value)),
        }
    }

    /// Whether [`Transfer::wait`] would return at once, with the value or with the device's
    /// failure.
    pub fn is_ready(&self) -> bool {
        self.copies.iter().all(Readback::is_settled)
    }

    /// Ends when it is ready. Nothing is lost if this is dropped before then.
    pub fn readiness(&self) -> impl Future<Output = ()> + use<T> {
        let copies = self.copies.clone();
        async move { settled(&copies).await }
    }

    pub async fn arrived(self) -> Result<T> {
        let Self { copies, finish } = self;
        settled(&copies).await;
        finish()
    }

    /// Blocks until it has arrived.
    pub fn wait(self) -> Result<T> {
        block_on(self.arrived())
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> Transfer<U> {
        let Self { copies, finish } = self;
        Transfer {
            copies,
            finish: Box::new(move || finish().map(convert)),
        }
    }

    pub fn and_then<U>(self, convert: impl FnOnce(T) -> Result<U> + Send + 'static) -> Transfer<U> {
        let Self { copies, finish } = self;
        Transfer {
            copies,
            finish: Box::new(move || finish().and_then(convert)),
        }
    }

    /// The same value for a second reader, from the same copy.
    pub fn share(&mut self) -> Self
    where
        T: Clone + Sync,
    {
        let finish = std::mem::replace(&mut self.finish, Box::new(|| unreachable!()));
        let value = Arc::new(LazyLock::new(|| finish().map_err(|why| why.to_string())));
        let read = move || (**value).clone().map_err(Error::Device);
        self.finish = Box::new(read.clone());
        Self {
            copies: self.copies.clone(),
            finish: Box::new(read),
        }
    }

    pub fn all(transfers: impl IntoIterator<Item = Self>) -> Transfer<Vec<T>> {
        let (copies, finishes): (Vec<_>, Vec<_>) = transfers
            .into_iter()
            .map(|one| (one.copies, one.finish))
            .unzip();
        Transfer {
            copies: copies.concat(),
            finish: Box::new(move || finishes.into_iter().map(|finish| finish()).collect()),
        }
    }

    /// Waits for it now, if its device allows that, so that the copy's memory is freed.
    pub fn early(self) -> Result<Self> {
        match self.copies.iter().all(|copy| copy.gpu.can_wait) {
            true => self.wait().map(Self::ready),
            false => Ok(self),
        }
    }

    pub fn zip<U: 'static>(self, other: Transfer<U>) -> Transfer<(T, U)> {
        let copies = [self.copies, other.copies].concat();
        Transfer {
            copies,
            finish: Box::new(move || Ok(((self.finish)()?, (other.finish)()?))),
        }
    }
}
