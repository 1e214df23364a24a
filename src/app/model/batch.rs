//! A model's batch beside the window, which starts again whenever its job changes.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::app::background::Background;
use crate::app::services::Services;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::model::CHECK;
use crate::model::batch::Batch;
use crate::model::sweep::ModelSweep;
use crate::model::tally::Tally;

const PATIENCE: Duration = Duration::from_secs(5);
/// The first trials go a few at a time, so that the running plots have their points too.
const EARLY_TRIALS: u64 = 10_000;

#[derive(Clone)]
pub(super) struct SoFar {
    pub job: ModelSweep,
    pub tally: Tally,
    /// The trials that had finished, and how often each bool was true, at ever wider spacing.
    pub history: Vec<(u64, Vec<Option<u64>>)>,
}

impl SoFar {
    fn nothing_of(job: &ModelSweep) -> Self {
        Self {
            job: job.clone(),
            tally: Tally::empty(&job.model.outcomes),
            history: Vec::new(),
        }
    }

    /// Whether `job` is the same but for having more trials.
    pub fn leads_to(&self, job: &ModelSweep) -> bool {
        let lengthened = ModelSweep {
            trials: job.trials,
            ..self.job.clone()
        };
        lengthened == *job && self.tally.trials <= job.trials
    }

    fn add(&mut self, more: &Tally) {
        self.tally.add(more);
        let finished = self.tally.finished();
        // The last point follows the batch until it is far enough from the one before.
        if matches!(self.history[..], [.., (before, _), (last, _)] if last <= before + before / 10)
        {
            self.history.pop();
        }
        let counts = self.tally.outcomes.iter().map(|total| total.count());
        self.history
            .extend((finished > 0).then(|| (finished, counts.collect())));
    }
}

/// A device of the model's own, so that a model which a driver cannot take spoils no other lab.
#[derive(Clone, Default)]
struct OwnDevice(Arc<Mutex<Option<Engine>>>);

impl OwnDevice {
    /// On the adapter of the other labs' jobs, or the best if those run on the twin.
    fn engine(&self, like: Option<&Gpu>) -> Result<Engine> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|engine| engine.gpu.iter().any(|gpu| gpu.check().is_err()));
        if let Some(engine) = &*kept {
            return Ok(engine.clone());
        }
        let engine = match like {
            Some(gpu) => Engine::on(Gpu::open(gpu.instance.clone(), gpu.adapter.clone())?.into()),
            None => Engine::open("gpu")?,
        };
        Ok(kept.insert(engine.beside_a_window()).clone())
    }
}

#[derive(Default)]
pub(super) struct Running {
    device: OwnDevice,
    work: Option<Background<SoFar>>,
    /// When the work was told to make way for another job.
    superseded: Option<Instant>,
    /// The latest that has any trials, which may be of an earlier job.
    pub shown: Option<SoFar>,
    /// Why the present job ended early.
    pub failure: Option<String>,
}

impl Running {
    pub fn is_running(&self) -> bool {
        self.work.as_ref().is_some_and(Background::is_running)
    }

    pub fn stop(&self) {
        self.work.iter().for_each(Background::stop);
    }

    pub fn device_name(&self) -> Option<String> {
        let engine = self.device.0.try_lock().ok()?;
        Some(engine.as_ref()?.info().to_string())
    }

    /// Keeps what has been finished.
    pub fn let_go_of_the_device(&mut self) {
        self.work.iter_mut().for_each(|work| _ = work.finish());
        self.device = OwnDevice::default();
    }

    /// Goes on from the trials that are done, if they are of this job.
    pub fn start(&mut self, services: &Services, job: &ModelSweep) {
        let done = self.shown.clone().filter(|done| done.leads_to(job));
        let so_far = SoFar {
            job: job.clone(),
            ..done.unwrap_or_else(|| SoFar::nothing_of(job))
        };
        let job = job.clone();
        let device = self.device.clone();
        let like = services.background.gpu.clone();
        let mut done = so_far.tally.trials;
        self.failure = None;
        self.superseded = None;
        self.work = Some(Background::start(so_far, move |shared| async move {
            job.check()?;
            let engine = device.engine(like.as_deref())?;
            CHECK.verdict(&engine).await?;
            while done < job.trials && shared.go_on() {
                let until = match done {
                    ..EARLY_TRIALS => (2 * done).max(16).min(job.trials),
                    _ => job.trials,
                };
                let mut batch = Batch::new(&engine, &job, done..until).await?;
                while shared.go_on()
                    && let Some(slice) = batch.next().await?
                {
                    slice.iter().for_each(|it| shared.lock().add(&it.tally));
                }
                done = until;
            }
            Ok(())
        }));
    }

    /// An earlier job is left to end its slice first, so a slider that is dragged does not pile them
    /// up.
    pub fn follow(&mut self, services: &Services, job: &ModelSweep) {
        let Some(work) = &mut self.work else {
            return self.start(services, job);
        };
        if let Err(why) = work.poll() {
            self.failure = Some(why.to_string());
        }
        let so_far = work.lock();
        let is_the_job = so_far.job == *job && self.superseded.is_none();
        // Histograms of a handful of trials would flicker while a slider moves.
        let is_worth_showing = so_far.tally.trials >= EARLY_TRIALS / 10 || !work.is_running();
        if so_far.tally.trials > 0 && (is_worth_showing || self.shown.is_none()) {
            self.shown = Some(so_far.clone());
        }
        drop(so_far);
        match (is_the_job, work.is_running()) {
            (true, _) => {}
            (false, true) => {
                work.stop();
                let is_another_model = work.lock().job.model != job.model;
                // A driver that is compiling cannot be stopped, so it is left to it.
                let waited = self.superseded.get_or_insert_with(Instant::now).elapsed();
                if is_another_model && waited > PATIENCE {
                    self.device = OwnDevice::default();
                    self.start(services, job);
                }
            }
            (false, false) => self.start(services, job),
        }
    }
}
