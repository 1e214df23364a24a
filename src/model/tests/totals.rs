//! Totals against plain arithmetic on each trial's value.

use proptest::prelude::*;

use super::{job, text};
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::model::fields::Scalar;
use crate::model::gpu::{Compiled, Piece, Plan, Progress, Returning, Slice};
use crate::model::tally::{Total, Values};

/// By two passes, and by sorting.
#[track_caller]
fn assert_describes(totals: &Values, all: &[f64]) {
    let mut sorted = Vec::from_iter(all.iter().copied().filter(|value| value.is_finite()));
    sorted.sort_by(f64::total_cmp);
    assert_eq!(totals.not_finite as usize, all.len() - sorted.len());
    assert_eq!(totals.finite() as usize, sorted.len());
    let [mean, deviation] = totals.mean_and_deviation();
    let (Some(&least), Some(&greatest)) = (sorted.first(), sorted.last()) else {
        return assert_eq!((mean, totals.range()), (None, None));
    };
    assert_eq!(totals.range(), Some([least, greatest]));
    let n = sorted.len() as f64;
    let above = sorted.iter().map(|value| value - least).sum::<f64>() / n;
    let rounding = 1e-11 * (greatest - least);
    assert!((mean.unwrap() - (least + above)).abs() <= rounding + 1e-15 * least.abs());
    if let Some(deviation) = deviation {
        let squares: f64 = sorted.iter().map(|it| (it - least - above).powi(2)).sum();
        assert!((deviation - (squares / (n - 1.0)).sqrt()).abs() <= rounding);
    }
    let are_small_and_whole = sorted
        .iter()
        .all(|it| it.fract() == 0.0 && it.abs() <= 1024.0);
    for (per_cent, found) in [5, 50, 95].into_iter().zip(totals.percentiles([5, 50, 95])) {
        let exact = sorted[(sorted.len() * per_cent).div_ceil(100) - 1];
        let allowed = if are_small_and_whole { 0.0 } else { 1e-3 };
        assert!((found.unwrap() - exact).abs() <= allowed * exact.abs());
    }
}

/// Any words, or some that lie close together.
fn words() -> impl Strategy<Value = Vec<u32>> {
    let near = |(base, spread, offsets): (u32, u32, Vec<u32>)| {
        Vec::from_iter(offsets.iter().map(|it| base.wrapping_add(it >> spread)))
    };
    let base = prop_oneof![Just(0), Just(-500i32 as u32), any::<u32>()];
    (base, 0..32u32, prop::collection::vec(any::<u32>(), 0..60)).prop_map(near)
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn totals_describe_any_numbers_and_add_to_the_same_however_they_are_split(
        words in words(),
        scalar in prop::sample::select(&[Scalar::Signed, Scalar::Unsigned, Scalar::Float][..]),
        cut: prop::sample::Index,
    ) {
        let whole = Values::of_words(&words, scalar);
        assert_describes(&whole, &Vec::from_iter(words.iter().map(|&it| scalar.value(it))));
        let (first, second) = words.split_at(cut.index(words.len() + 1));
        let stored = serde_json::to_string(&Values::of_words(second, scalar)).unwrap();
        let mut sum: Values = serde_json::from_str(&stored).unwrap();
        sum.add(&Values::of_words(first, scalar));
        prop_assert!(sum.are_possible(words.len() as u64));
        prop_assert_eq!(sum, whole);
    }
}

/// Whether the device's tables held them.
fn totals_on_the_device_describe(members: &str, values: &str) -> bool {
    let finish =
        format!("let z = random_normal(); let r = random_u32(); return Outcome({values});");
    let job = job(
        &text("return random_uniform() < 0.1;", members, &finish),
        1,
        "",
    );
    let plan = Plan {
        seed: 3,
        max_steps: 1,
        trials_per_thread: 8,
        turns_per_round: 1000,
        returning: Returning::Totals,
    };
    let pieces = [0..70_001, 5..12].map(|trials| Piece {
        trials,
        settings: Vec::new(),
    });
    let compiled = Compiled::new(&Engine::test_gpu(), &job.model).unwrap();
    let mut slice = Slice::new(&compiled, plan, pieces.into());
    let round = slice.start_round().unwrap().wait().unwrap();
    let Progress::Done(there) = block_on(slice.progress(round)).unwrap() else {
        panic!("one round is enough")
    };
    for (there, here) in there.iter().zip(block_on(slice.fetch_records()).unwrap()) {
        assert_eq!(there.tally, here.tally);
        let trials = Vec::from_iter(here.records.outcomes(&job.model.outcomes).flatten());
        for (outcome, total) in there.tally.outcomes.iter().enumerate() {
            let all = Vec::from_iter(trials.iter().map(|trial| trial[outcome]));
            match total {
                Total::Values(values) => assert_describes(values, &all),
                &Total::Count(count) => assert_eq!(count as f64, all.iter().sum::<f64>()),
            }
        }
    }
    there[0].records.planes.is_empty()
}

#[test]
fn a_device_adds_up_values_of_any_size_and_any_distance_from_zero() {
    let members = "a: f32, b: f32, c: f32, d: f32, e: f32, f: i32, g: i32, h: u32, i: f32, j: bool";
    let values = "z, 1e7 + 3 * z, 1e37 * z, bitcast<f32>(r >> 9u), sqrt(z) / f32(r % 9u),
        i32(100 * z), bitcast<i32>(r), 0xffffffffu - r % 3u, -0.1, z > 1";
    assert!(totals_on_the_device_describe(members, values));
}

#[test]
fn values_of_every_size_at_once_overflow_the_table_and_are_still_exact() {
    assert!(!totals_on_the_device_describe("a: f32", "bitcast<f32>(r)"));
}
