//! A device is not believed until it has agreed with the twin. Drivers miscompile shaders, and say
//! nothing.
//!
//! This knows no lab: each has a `check.rs` with its own comparisons, which `verify` runs at full
//! size.

mod comparison;
mod pass;

use std::pin::Pin;
use std::sync::PoisonError;

use crate::engine::Engine;
use crate::error::{Error, Result, bad};
use crate::gpu::choice::Choice;
use crate::gpu::{Gpu, block_on};
use crate::numbers::rounded;
pub(crate) use comparison::{Comparison, on_both};
use pass::Pass;

/// How much is compared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Before a lab's first job: every kernel that the adapter will be given, on little work.
    Short,
    /// For `verify`.
    Full,
}

impl Depth {
    pub fn choose<T>(self, short: T, full: T) -> T {
        if self == Self::Short { short } else { full }
    }
}

/// Runs the same work, from a seed, on a device and on the twin, which it is given in that order.
type Compare = fn(&[Engine; 2], u64, Depth) -> Comparing<'_>;
type Comparing<'a> = Pin<Box<dyn Future<Output = Result<Vec<Comparison>>> + 'a>>;

/// One lab's comparisons with its twin.
pub(crate) struct Check {
    pub lab: &'static str,
    /// If not, the twin serves only for this comparison.
    pub twin_runs_jobs: bool,
    pub compare: Compare,
}

impl Check {
    pub async fn run(&self, device: &Engine, seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
        (self.compare)(&[device.clone(), Engine::twin()], seed, depth).await
    }

    /// What a value of `--device` means for this lab.
    pub fn choice(&self, asked: Choice) -> Result<Choice> {
        match asked {
            Choice::Auto if !self.twin_runs_jobs => Ok(Choice::Best),
            Choice::Twin if !self.twin_runs_jobs => Err(bad!(
                "the device is cpu, which means the twin, and a {} has none. Leave it to auto: \
                 without a GPU, that takes a software adapter, which runs on the processor",
                self.lab
            )),
            asked => Ok(asked),
        }
    }

    /// The engine for this lab's jobs: `engine` if it can be trusted, or else the twin if the
    /// choice was left to us.
    pub fn trusted(&self, engine: &Engine) -> Result<Engine> {
        match self.vet(engine) {
            Ok(()) => Ok(engine.clone()),
            Err(_) if engine.is_automatic => Ok(Engine::twin()),
            Err(why) => Err(why),
        }
    }

    /// Fails unless the engine agrees with the twin. A device is asked once, and not at all after a
    /// remembered pass.
    pub fn vet(&self, engine: &Engine) -> Result<()> {
        block_on(self.verdict(engine))
    }

    /// Whether `vet` would answer without asking the device.
    pub fn is_decided(&self, engine: &Engine) -> bool {
        engine.gpu.as_ref().is_none_or(|gpu| {
            let verdicts = gpu.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
            verdicts.contains_key(self.lab) || Pass::of(gpu, self.lab).is_remembered()
        })
    }

    pub async fn verdict(&self, engine: &Engine) -> Result<()> {
        let Some(gpu) = &engine.gpu else {
            return Ok(());
        };
        let verdicts = || gpu.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        // The lock is not held while comparing: rayon could hand this thread another job that needs
        // it.
        let known = verdicts().get(self.lab).cloned();
        let verdict = if let Some(verdict) = known {
            verdict
        } else {
            let verdict = self.judge(engine, gpu).await;
            if let (Err(why), true) = (&verdict, engine.is_automatic) {
                log::warn!(
                    "{why}\nThe {} runs on the twin instead. {REPORT_IT}",
                    self.lab
                );
            }
            verdicts().insert(self.lab, verdict.clone());
            verdict
        };
        verdict.map_err(|why| Error::Device(format!("{why}\n{REPORT_IT}")))
    }

    /// A failure is one line that says why.
    async fn judge(&self, engine: &Engine, gpu: &Gpu) -> Result<(), String> {
        let pass = Pass::of(gpu, self.lab);
        if pass.is_remembered() {
            return Ok(());
        }
        let name = engine.info().name;
        let lab = self.lab;
        log::info!("comparing the {lab} on {name} with its twin");
        let comparisons = self.run(engine, 1, Depth::Short).await.map_err(|error| {
            // A compiler's message has many lines.
            let text = error.to_string();
            let cause: Vec<&str> = text.lines().map(str::trim).collect();
            format!(
                "the {lab} could not be checked against its twin: {}",
                cause.join(" ")
            )
        })?;
        if let Some(Comparison {
            name: what,
            worst,
            tolerance,
            ..
        }) = comparisons.iter().find(|one| !one.passed)
        {
            let [worst, tolerance] = [*worst, *tolerance].map(|value| rounded(value, 2));
            return Err(format!(
                "{name} gives other results than the twin ({what}: {worst}, where {tolerance} is \
                 allowed)."
            ));
        }
        pass.remember();
        Ok(())
    }
}

const REPORT_IT: &str = "`fieldtrial report` writes a file for a bug report.";
