//! One call from Python. The work goes to other threads, without the GIL, while the caller's thread
//! looks out for Ctrl-C and shows progress.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cli::surroundings::Surroundings;
use crate::engine::Engine;
use crate::error::{Error, Result, within};
use crate::gpu::choice::Choice;
use crate::trust::Check;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The process that opened it, its choice, and its shard.
type EngineKey = (u32, Choice, u64);

/// Opening a device and compiling its kernels take far longer than a small job.
static ENGINES: Mutex<Vec<(EngineKey, Engine)>> = Mutex::new(Vec::new());

thread_local! {
    /// With the process that started it, and its limit.
    static POOL: RefCell<Option<(u32, usize, Arc<ThreadPool>)>> = const { RefCell::new(None) };
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each of Python's threads has its own, so that one call never waits inside another. Rayon's global
/// pool would also hang a child that `multiprocessing` has forked, which has none of its threads.
fn pool(threads: Option<i64>) -> Result<Arc<ThreadPool>> {
    let limit = threads.map_or(Ok(0), |threads| within("threads", threads, 1..=1024))? as usize;
    let process = std::process::id();
    POOL.with_borrow_mut(|kept| {
        std::mem::forget(kept.take_if(|(starter, ..)| *starter != process));
        if let Some((.., pool)) = kept
            .as_ref()
            .filter(|(_, its_limit, _)| *its_limit == limit)
        {
            return Ok(pool.clone());
        }
        // As much stack as a program's main thread has, where the command line runs the same work.
        let builder = ThreadPoolBuilder::new()
            .num_threads(limit)
            .stack_size(8 << 20);
        let pool = builder
            .build()
            .map_err(|why| Error::Device(format!("cannot start threads: {why}")))?;
        Ok(kept.insert((process, limit, Arc::new(pool))).2.clone())
    })
}

/// Our warnings go to Python's `logging`. The `fieldtrial` program has a logger of its own.
fn start_logging(py: Python) {
    static STARTED: Once = Once::new();
    if !STARTED.is_completed()
        && let Ok(logger) = pyo3_log::Logger::new(py, pyo3_log::Caching::Nothing)
    {
        let ours = logger
            .filter(log::LevelFilter::Off)
            .filter_target("fieldtrial".into(), log::LevelFilter::Warn);
        STARTED.call_once(|| _ = ours.install());
    }
}

#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        locked(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What the work and the caller's thread share.
#[derive(Default)]
pub(super) struct Call {
    printed: Printed,
    /// With what it counts.
    progress: Mutex<Option<(ProgressBar, &'static str)>>,
    stop: AtomicBool,
}

impl Call {
    pub fn take_output(&self) -> Vec<u8> {
        std::mem::take(&mut locked(&self.printed.0))
    }

    pub fn engine_for(&self, check: &Check, device: &str) -> Result<Engine> {
        check.trusted(&self.engine(&Choice::parse(device), 0)?)
    }

    /// Hears of work as it is done, and says whether to go on.
    pub fn listener(&self, total: u64, unit: &'static str) -> impl FnMut(u64) -> bool {
        let bar = self.begin(Some(total), unit);
        move |done| {
            bar.inc(done);
            !self.wants_a_stop()
        }
    }
}

impl Surroundings for Call {
    fn output(&self) -> Box<dyn Write> {
        Box::new(self.printed.clone())
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) -> ProgressBar {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        *locked(&self.progress) = Some((bar.clone(), unit));
        bar
    }

    fn wants_a_stop(&self) -> bool {
        self.stop.load(Relaxed)
    }

    fn engine(&self, choice: &Choice, shard: u64) -> Result<Engine> {
        if *choice == Choice::Twin {
            return Ok(Engine::twin());
        }
        let key = (std::process::id(), choice.clone(), shard);
        let is_sound = |engine: &Engine| engine.gpu.as_ref().is_none_or(|gpu| gpu.check().is_ok());
        let mut engines = locked(&ENGINES);
        engines.retain(|(_, engine)| is_sound(engine));
        if let Some((_, engine)) = engines.iter().find(|(known, _)| *known == key) {
            return Ok(engine.clone());
        }
        let engine = Engine::open_for_shard(choice, shard)?;
        // A shard's place matters only as a choice among cards, so one device serves many shards.
        let ours = engines
            .iter()
            .filter(|((process, ..), _)| *process == key.0);
        let same = ours
            .map(|(_, known)| known)
            .find(|known| known.is_like(&engine));
        let engine = same.cloned().unwrap_or(engine);
        engines.push((key, engine.clone()));
        Ok(engine)
    }
}

/// Python's `_calls.Caller`.
#[derive(FromPyObject)]
pub(super) struct Caller {
    threads: Option<i64>,
    /// It takes what is done, the total if there is one, and what they count.
    show: Py<PyAny>,
}

impl Caller {
    fn look_out(&self, py: Python, call: &Call) -> PyResult<()> {
        py.check_signals()?;
        let progress = locked(&call.progress).clone();
        if let Some((bar, unit)) = progress {
            self.show.call1(py, (bar.position(), bar.length(), unit))?;
        }
        Ok(())
    }

    /// After Ctrl-C the work is asked to stop, and is waited for, so that it can write its
    /// checkpoint. Whatever it then gives is dropped.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Arc<Call>) -> Result<T> + Send,
    ) -> PyResult<T> {
        start_logging(py);
        let call = &Arc::new(Call::default());
        let pool = pool(self.threads)?;
        let watch = || {
            let (finished, result) = mpsc::channel();
            let mut interruption = None;
            let ended = pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = finished.send(work(call)));
                loop {
                    match result.recv_timeout(LOOK_EVERY) {
                        Err(RecvTimeoutError::Timeout) if interruption.is_some() => {}
                        Err(RecvTimeoutError::Timeout) => {
                            interruption = Python::attach(|py| self.look_out(py, call)).err();
                            call.stop.store(interruption.is_some(), Relaxed);
                        }
                        ended => break ended,
                    }
                }
            });
            match interruption {
                Some(interruption) => Err(interruption),
                None => Ok(ended.expect("the scope passes on the work's panic")?),
            }
        };
        py.detach(watch)
    }
}
