//! The engine beside a twin. A user's model has none, but the engine is the same for all of them, so
//! it is tried with one of ours.

use super::batch::Batch;
use super::gpu::{Compiled, Piece, Plan, Progress, Returning, Slice, totals};
use super::grid::ModelSweep;
use super::program::Model;
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Source;
use crate::random::{FOR_MODELS, draw, normal_radius, stream};
use crate::trust::{Check, Comparison, Depth};

pub(crate) const CHECK: Check = Check {
    lab: "model",
    twin_runs_jobs: false,
    compare: |[device, _], seed, depth| Box::pin(compare(device, seed, depth)),
};

/// With its loop, or with that written out, which lets it run in laps.
fn probe(has_a_loop: bool) -> Model {
    const LOOP: &str = "for (var turn = 0u; turn < state.steps_left % 2u; turn++)";
    let text = include_str!("../../shaders/model/probe.wgsl");
    let text = match has_a_loop {
        true => text.into(),
        false => text.replace(LOOP, "if state.steps_left % 2u == 1u"),
    };
    Model::parse("the probe", &text).expect("it is tested")
}

/// Both forms of the engine, with our own model in them, and the kernel that adds up.
pub(crate) fn sources() -> [Source; 3] {
    let mut in_laps = probe(false).shaders.in_laps.clone().expect("it is small");
    in_laps.name = "model in laps";
    let stepwise = probe(true).shaders.stepwise.clone();
    [stepwise, in_laps, totals::source()]
}

/// One trial of the probe, unless it takes over `max_steps`.
fn twin(job: &ModelSweep, most_steps: u32, trial: u64) -> Option<Vec<f64>> {
    let mut generator = stream(job.seed, FOR_MODELS, trial, 0);
    let mut random = || draw(&mut generator);
    let steps = 1 + random() % most_steps;
    let mut mixed = [0u32; 2];
    let mut heads = 0;
    let mut walk = 0.0;
    for steps_left in (1..=steps).rev() {
        for _ in 0..steps_left % 2 {
            mixed = [mixed[1], mixed[0].wrapping_add(random())];
        }
        heads += if random() < 1 << 31 { 1 } else { -1 };
        let radius = f64::from(normal_radius(random()));
        let half_turns = f64::from(random().cast_signed()) / 2f64.powi(32);
        walk += radius * (std::f64::consts::PI * half_turns).sin();
    }
    let [mixed, is_odd] = [mixed[0] ^ mixed[1], steps % 2].map(f64::from);
    (u64::from(steps) <= job.max_steps).then(|| vec![mixed, heads.into(), is_odd, walk])
}

/// Whether the totals that a device makes are those of its records. A batch asks for them only once
/// its slices are large, so here they are asked for outright.
async fn totals_hold(device: &Engine, model: &Model, seed: u64) -> Result<bool> {
    let plan = Plan {
        seed,
        max_steps: 7,
        trials_per_thread: 4,
        turns_per_round: 1000,
        returning: Returning::Totals,
    };
    let piece = Piece {
        trials: 0..20_000,
        settings: vec![8.0],
    };
    let mut slice = Slice::new(&Compiled::new(device, model)?, plan, vec![piece]);
    let round = slice.start_round()?.arrived().await?;
    let Progress::Done(there) = slice.progress(round).await? else {
        return Ok(false);
    };
    let here = slice.fetch_records().await?;
    Ok(there[0].records.planes.is_empty() && there[0].tally == here[0].tally)
}

async fn compare(device: &Engine, seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for (case, has_a_loop, most_steps, trials) in [
        ("short trials", true, 40, depth.choose(10_000, 100_000)),
        ("long trials", true, 10_000, 128),
        ("long trials with no loop", false, 10_000, 128),
    ] {
        let model = probe(has_a_loop);
        let job = ModelSweep {
            seed,
            trials,
            max_steps: u64::from(most_steps) * 9 / 10,
            settings: [("most_steps".into(), most_steps.into())].into(),
            ..ModelSweep::of(model.clone())
        };
        let mut batch = Batch::new(device, &job, 0..trials).await?;
        batch.keep_records();
        let mut ours = Vec::new();
        while let Some(slice) = batch.next().await? {
            for scored in slice {
                ours.extend(scored.records.outcomes(&model.outcomes));
            }
        }
        let theirs = Vec::from_iter((0..trials).map(|trial| twin(&job, most_steps, trial)));
        // The walk is a sum of f32s, each of which may be rounded otherwise.
        let tolerance = 1e-5 * f64::from(most_steps);
        let differ = |a: &Option<Vec<f64>>, b: &Option<Vec<f64>>| match (a, b) {
            (Some(a), Some(b)) => !(a[..3] == b[..3] && (a[3] - b[3]).abs() < tolerance),
            _ => a != b,
        };
        let name = format!("model, {case}: share that differ");
        comparisons.push(Comparison::share(name, &ours, &theirs, differ, 0.0));
    }
    let is_wrong = !totals_hold(device, &probe(false), seed).await?;
    let name = "model: totals differ from those of the trials";
    comparisons.push(Comparison::of(name, [f64::from(is_wrong)], 0.0));
    Ok(comparisons)
}
