//! Runs `shaders/model/trials.wgsl`: one slice of trials, in as many rounds as its longest needs.

pub(super) mod totals;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::program::Model;
use super::shader::{CARRIED_HEAD, MAX_TURNS, MODEL_THREADS, Round, Share, Status, TURNS_PER_UNIT};
use super::tally::{Records, Tally};
use crate::engine::Engine;
use crate::error::{Error, Result, bad};
use crate::gpu::choice::none_found;
use crate::gpu::{Access, Gpu, Kernel, Transfer};
use crate::numbers::grouped;
use crate::random::words;

/// Consecutive trials at one point of a sweep.
#[derive(Clone)]
pub(super) struct Piece {
    pub trials: Range<u64>,
    /// Each setting's value.
    pub settings: Vec<f64>,
}

impl Piece {
    pub fn count(&self) -> u64 {
        self.trials.end - self.trials.start
    }
}

/// What became of a piece.
pub(crate) struct Scored {
    pub trials: Range<u64>,
    pub tally: Tally,
    /// Empty unless they came back.
    pub records: Records,
}

/// What comes back from the device.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Returning {
    /// The totals, unless the trials are so few that their records are smaller, or the device is the
    /// processor, on which the host's own code adds them up sooner than a shader.
    Quicker,
    Records,
    Totals,
}

/// How to run a slice.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub seed: u64,
    pub max_steps: u32,
    pub trials_per_thread: u32,
    pub turns_per_round: u32,
    pub returning: Returning,
}

/// A model, compiled for a device.
#[derive(Clone)]
pub(super) struct Compiled {
    pub gpu: Arc<Gpu>,
    pub model: Model,
    kernel: Kernel,
}

impl Compiled {
    pub fn new(engine: &Engine, model: &Model) -> Result<Self> {
        use Access::*;
        let gpu = engine.gpu.clone().ok_or_else(none_found)?;
        let bindings = [Uniform, Read, Read, Write, Write, Write];
        let in_laps = model
            .shaders
            .in_laps
            .as_ref()
            .filter(|_| !gpu.is_hardware());
        let source = in_laps.unwrap_or(&model.shaders.stepwise);
        Ok(Self {
            kernel: gpu.kernel(source, "model_trials", &bindings)?,
            gpu,
            model: model.clone(),
        })
    }

    /// For each thread.
    pub fn carried_words(&self) -> usize {
        CARRIED_HEAD as usize + self.model.state.len()
    }

    /// For each trial.
    pub fn record_words(&self) -> usize {
        1 + self.model.outcomes.len()
    }
}

/// How a round ended.
pub(super) enum Progress {
    Done(Vec<Scored>),
    Busy,
    /// The driver ended a loop early, so nothing that the slice has done can be trusted.
    CutShort,
}

/// A slice's place on the device.
pub(super) struct Slice {
    compiled: Compiled,
    pieces: Vec<Piece>,
    /// Where each lies in a plane of the records.
    places: Vec<Range<usize>>,
    round: Round,
    adds_up_there: bool,
    pub groups: u32,
    /// The calls and the turns of loops that its rounds have taken.
    pub turns: f64,
    shares: wgpu::Buffer,
    settings: wgpu::Buffer,
    pub carried: wgpu::Buffer,
    records: wgpu::Buffer,
}

impl Slice {
    pub fn new(compiled: &Compiled, plan: Plan, pieces: Vec<Piece>) -> Self {
        let Compiled { gpu, model, .. } = compiled;
        let per_group = u64::from(MODEL_THREADS * plan.trials_per_thread);
        let mut shares = Vec::new();
        let mut settings = Vec::new();
        let mut places = Vec::new();
        let mut plane = 0;
        for piece in &pieces {
            let share = |first: u64| Share {
                first_trial: words(first),
                trials: per_group.min(piece.trials.end - first) as u32,
                settings_at: settings.len() as u32,
                records_at: (plane as u64 + (first - piece.trials.start)) as u32,
            };
            shares.extend(piece.trials.clone().step_by(per_group as usize).map(share));
            let values = model.settings.list.iter().zip(&piece.settings);
            settings.extend(values.map(|(setting, &value)| setting.scalar.word(value)));
            places.push(plane..plane + piece.count() as usize);
            plane += piece.count() as usize;
        }
        let record_words = plane * compiled.record_words();
        let threads = shares.len() * MODEL_THREADS as usize;
        let [seed_low, seed_high] = words(plan.seed);
        Self {
            round: Round {
                seed_low,
                seed_high,
                goes_on: 0,
                turns: plan.turns_per_round,
                max_steps: plan.max_steps,
                plane: plane as u32,
                two: 2,
            },
            adds_up_there: match plan.returning {
                Returning::Quicker => {
                    gpu.is_hardware()
                        && pieces.len() * totals::words(&model.outcomes) < record_words
                }
                returning => returning == Returning::Totals,
            },
            groups: shares.len() as u32,
            turns: 0.0,
            shares: gpu.upload("shares", &shares),
            settings: gpu.upload("settings", &settings),
            carried: gpu.zeroed::<u32>("carried", threads * compiled.carried_words()),
            records: gpu.zeroed::<u32>("records", record_words),
            compiled: compiled.clone(),
            pieces,
            places,
        }
    }

    pub fn trials(&self) -> u64 {
        self.round.plane.into()
    }

    /// Submits `count` rounds, with what `after_each` adds, and starts to fetch their joint status.
    pub fn submit(
        &mut self,
        count: u32,
        mut after_each: impl FnMut(&mut wgpu::CommandEncoder, u32),
    ) -> Transfer<Status> {
        let Compiled { gpu, kernel, .. } = &self.compiled;
        let status = gpu.zeroed::<Status>("status", 1);
        let bind = |round: Round| {
            let round = gpu.upload("round", &[round]);
            let Self {
                shares,
                settings,
                carried,
                records,
                ..
            } = &*self;
            kernel.bind(gpu, &[&round, shares, settings, carried, records, &status])
        };
        let going_on = Round {
            goes_on: 1,
            ..self.round
        };
        let first = bind(self.round);
        let later = (count > 1).then(|| bind(going_on));
        gpu.encode("model trials", |encoder| {
            for number in 0..count {
                let bound = later.as_ref().filter(|_| number > 0).unwrap_or(&first);
                let mut pass = encoder.begin_compute_pass(&Default::default());
                kernel.dispatch(&mut pass, bound, self.groups);
                drop(pass);
                after_each(encoder, number);
            }
        });
        self.round = going_on;
        gpu.fetch(&status).map(|status: Vec<Status>| status[0])
    }

    /// Submits a round, and starts to fetch all that will be needed if it is the last.
    pub fn start_round(&mut self) -> Result<Transfer<(Status, Vec<u32>)>> {
        let status = self.submit(1, |_, _| {});
        let Compiled { gpu, model, .. } = &self.compiled;
        Ok(status.zip(match self.adds_up_there {
            true => totals::start(gpu, &model.outcomes, &self.records, &self.places)?,
            false => gpu.fetch(&self.records),
        }))
    }

    /// Whether every loop of so many rounds ran in full. A loop that did not end is an error.
    pub async fn is_sound(&self, status: Status, rounds: u32) -> Result<bool> {
        if status.runaway != 0 && status.cut_short == 0 {
            return Err(self.runaway(!status.runaway as usize).await?);
        }
        // A dispatch that a watchdog ended may look like a success.
        if status.sound + status.cut_short != rounds * self.groups * MODEL_THREADS {
            let gpu = &self.compiled.gpu;
            return Err(gpu.failure("the model's kernel did not finish all its threads"));
        }
        if status.cut_short > 0 && self.round.turns == 1 {
            return Err(match status.runaway {
                0 => self.too_long_for_the_driver(),
                complement => self.runaway(!complement as usize).await?,
            });
        }
        Ok(status.cut_short == 0)
    }

    fn too_long_for_the_driver(&self) -> Error {
        bad!(
            "{}: the loops within one step never end, or go round too often for {}, which allows \
             65,535 turns among trials that run side by side. Let `advance` do one turn of the \
             outer loop",
            self.compiled.model.name,
            self.compiled.gpu.name()
        )
    }

    async fn runaway(&self, record: usize) -> Result<Error> {
        let Compiled { gpu, model, .. } = &self.compiled;
        let bytes = 4 * record as u64..4 * record as u64 + 4;
        let line: Vec<u32> = gpu.transfer(&[(&self.records, bytes)]).arrived().await?;
        let number = self.places.partition_point(|place| place.end <= record);
        let piece = &self.pieces[number];
        let trial = piece.trials.start + (record - self.places[number].start) as u64;
        let values = model.settings.list.iter().zip(&piece.settings);
        let settings: String = values
            .map(|(setting, &value)| format!(", {}={}", setting.name, setting.scalar.text(value)))
            .collect();
        Ok(bad!(
            "{}:{}: this loop does not end, or is too long: the loops within one step may go \
             round {} times in all, and ran out here. For longer work, let `advance` do one turn \
             of the outer loop (trial {trial}{settings})",
            model.name,
            line[0],
            grouped(MAX_TURNS.into()),
        ))
    }

    fn scored_from_records(&self, words: &[u32]) -> Vec<Scored> {
        let score = |(piece, place): (&Piece, &Range<usize>)| {
            let planes = words.chunks(self.round.plane as usize);
            let records = Records {
                planes: planes.map(|plane| plane[place.clone()].to_vec()).collect(),
            };
            Scored {
                trials: piece.trials.clone(),
                tally: Tally::of_records(&self.compiled.model.outcomes, &records),
                records,
            }
        };
        let pieces = self.pieces.par_iter().zip(&self.places);
        pieces.map(score).collect()
    }

    fn scored_from_totals(&self, words: &[u32]) -> Option<Vec<Scored>> {
        let fields = &self.compiled.model.outcomes;
        let score = |(piece, tables): (&Piece, &[u32])| {
            Some(Scored {
                trials: piece.trials.clone(),
                tally: totals::read(fields, tables, piece.count())?,
                records: Records::default(),
            })
        };
        let tables = words.par_chunks(totals::words(fields));
        self.pieces.par_iter().zip(tables).map(score).collect()
    }

    /// Takes what `start_round` fetched.
    pub async fn progress(&mut self, (status, words): (Status, Vec<u32>)) -> Result<Progress> {
        self.turns += f64::from(status.turn_units) * f64::from(TURNS_PER_UNIT);
        if !self.is_sound(status, 1).await? {
            return Ok(Progress::CutShort);
        }
        if status.busy > 0 {
            return Ok(Progress::Busy);
        }
        if !self.adds_up_there {
            return Ok(Progress::Done(self.scored_from_records(&words)));
        }
        // Numbers of every size at once are more than a table holds.
        Ok(Progress::Done(match self.scored_from_totals(&words) {
            Some(scored) => scored,
            None => self.fetch_records().await?,
        }))
    }

    pub async fn fetch_records(&self) -> Result<Vec<Scored>> {
        let words = self.compiled.gpu.fetch(&self.records).arrived().await?;
        Ok(self.scored_from_records(&words))
    }
}
