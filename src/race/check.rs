//! The race's kernels beside their twins: trial by trial, and as distributions.

use super::cloud::{Cloud, Runner};
use super::course::{Course, Record};
use super::gpu::{Returning, TrialKernel};
use super::piece::Piece;
use super::tally::Tally;
use super::trace::Trace;
use super::{Settings, batch};
use crate::engine::Engine;
use crate::error::Result;
use crate::trust::{Check, Comparison, Depth, on_both};

/// Rounding differs between devices. A racer that circles the goal magnifies it, and one that
/// grazes the goal may fall on either side of its edge; so this share of trials may differ by more
/// than the tolerance on time.
const ON_AN_EDGE: f64 = 0.005;

pub(crate) const CHECK: Check = Check {
    lab: "race",
    twin_runs_jobs: true,
    compare: |engines, seed, depth| Box::pin(compare(engines, seed, depth)),
};

/// Whether the histograms that a device keeps, in several copies, are those of its trials. A batch
/// asks for them only once its slices are large, which depends on the device's speed, so here they
/// are asked for outright.
async fn histograms_hold(device: &Engine, seed: u64) -> Result<bool> {
    let Some(track) = TrialKernel::new(device) else {
        return Ok(true);
    };
    let courses = Course::both(&Settings::default());
    let tally = async |returning| -> Result<Tally> {
        let piece = Piece {
            point: 0,
            courses,
            trials: 0..8192,
        };
        let (mut scored, _) = track.start(seed, vec![piece], returning).finish().await?;
        Ok(scored.remove(0).tally)
    };
    Ok(tally(Returning::Histograms(3)).await? == tally(Returning::Records).await?)
}

async fn compare(engines: &[Engine; 2], seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
    let mut comparisons = compare_trials("race", engines, seed, depth).await?;
    comparisons.push(compare_clouds(engines, seed).await?);
    if let (Depth::Full, Some(stand_in)) = (depth, engines[0].standing_in_for_hardware()) {
        // Its barriers make it slow there.
        let engines = [stand_in, engines[1].clone()];
        comparisons
            .extend(compare_trials("race for hardware", &engines, seed, Depth::Short).await?);
    }
    Ok(comparisons)
}

async fn compare_trials(
    kernel: &str,
    engines: &[Engine; 2],
    seed: u64,
    depth: Depth,
) -> Result<Vec<Comparison>> {
    let usual = Settings::default();
    let cases = [
        ("defaults", usual, depth.choose(10_000, 100_000)),
        (
            "short, biased steps",
            Settings {
                shorten: true,
                radius: 0.5,
                hare_bias: 30.0,
                hare_error: 60.0,
                time_limit: 50.1,
                ..usual
            },
            depth.choose(5000, 20_000),
        ),
        (
            "long trials",
            Settings {
                tortoise_step: 0.004,
                tortoise_rate: 500.0,
                ..usual
            },
            128,
        ),
    ];
    let time_differs = |a: &Record, b: &Record| {
        a.steps
            .iter()
            .zip(b.steps)
            .any(|(a, b)| (a - b).abs() > 1e-4 * b.abs())
    };
    let mut comparisons = Vec::new();
    for (case, settings, trials) in cases {
        let [ours, theirs] = on_both(engines, async |engine| {
            batch::records(engine, &settings, seed, 0..trials).await
        })
        .await?;
        let edge = ON_AN_EDGE.max(2.0 / trials as f64);
        comparisons.extend([
            Comparison::share(
                format!("{kernel}, {case}: share of times 0.01% apart"),
                &ours,
                &theirs,
                time_differs,
                edge,
            ),
            Comparison::share(
                format!("{kernel}, {case}: share of outcomes that differ"),
                &ours,
                &theirs,
                |a, b| a.outcome != b.outcome,
                edge,
            ),
        ]);
    }

    let trials = 0..depth.choose(60_000, 300_000);
    let [ours, theirs] = on_both(engines, async |engine| {
        Ok(batch::tallies(engine, &[usual], seed, trials.clone())
            .await?
            .remove(0))
    })
    .await?;
    let recounted = Tally::of_records(
        &Course::both(&usual),
        &batch::records(&engines[0], &usual, seed, trials).await?,
    );
    let sums_differ = ours != recounted || !histograms_hold(&engines[0], seed).await?;
    let percentiles = |tally: &Tally| {
        let summary = tally.summary(&usual);
        [summary.hare, summary.tortoise].map(|racer| {
            [racer.p05_s, racer.median_s, racer.p95_s].map(|time| time.unwrap_or(f64::NAN))
        })
    };
    let apart = percentiles(&ours)
        .into_iter()
        .flatten()
        .zip(percentiles(&theirs).into_iter().flatten())
        .map(|(a, b)| a / b - 1.0);
    comparisons.extend([
        Comparison::of(
            format!("{kernel}: the device's sums differ from its trials"),
            [f64::from(sums_differ)],
            0.0,
        ),
        Comparison::of(
            format!("{kernel}: percentiles, relative (a bin is 0.00025)"),
            apart,
            5e-4,
        ),
    ]);

    let [ours, theirs] = on_both(engines, async |engine| {
        Trace::follow(engine, &usual, seed, 1 << 40).await
    })
    .await?;
    let early = |trace: &Trace| {
        trace
            .paths
            .iter()
            .flat_map(|path| path.points.iter().copied().take(40))
            .collect::<Vec<_>>()
    };
    comparisons.push(Comparison::of(
        format!("{kernel}: a trace's first 40 steps"),
        early(&ours)
            .into_iter()
            .zip(early(&theirs))
            .map(|(a, b)| a.distance(b)),
        1e-3,
    ));
    Ok(comparisons)
}

async fn compare_clouds(engines: &[Engine; 2], seed: u64) -> Result<Comparison> {
    let [ours, theirs] = on_both(engines, async |engine| {
        let mut cloud = Cloud::new(engine, Settings::default(), seed)?;
        while cloud.seek(45.0).is_none() {}
        cloud.runners().arrived().await
    })
    .await?;
    let astray = |a: &Runner, b: &Runner| {
        !glam::Vec2::from(a.places[2]).abs_diff_eq(b.places[2].into(), 0.01)
    };
    Ok(Comparison::share(
        "race: share of the cloud 0.01 steps apart",
        &ours,
        &theirs,
        astray,
        ON_AN_EDGE,
    ))
}
