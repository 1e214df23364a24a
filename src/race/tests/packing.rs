//! The kernel for a GPU, in which walkers change threads.

use super::*;
use crate::gpu::packing::waves::turns_spent;
use crate::race::gpu::{FAR_STRETCH_TURNS, NEAR_STRETCH_TURNS, STRETCH_GROWTH, Stride};
use crate::race::twin;

/// Alone, a trial never changes threads; and a trace packs after every turn.
#[test]
fn a_packed_trial_has_the_bits_of_one_that_runs_alone_and_of_its_trace() {
    let [_, packed] = Engine::with_either_kernels();
    for settings in [
        "",
        "time_limit = 40.1",
        "radius = 100",
        "distance = 3; hare_error = 150",
        "hare_bias = 180",
        // These are carried over several dispatches, and the hares end in different ones.
        "hare_step = 0.016; hare_rate = 375; hare_error = 43.1; time_limit = 23",
    ] {
        let settings = race(settings);
        let all = records(&packed, &settings, 5, 0..300).unwrap();
        let theirs = records(&Engine::twin(), &settings, 5, 0..300).unwrap();
        let differ = all
            .iter()
            .zip(&theirs)
            .filter(|(a, b)| a.outcome != b.outcome);
        assert!(differ.count() <= 1, "{settings:?}");
        for trial in [0, 255, 299] {
            let alone = records(&packed, &settings, 5, trial..trial + 1).unwrap();
            assert_eq!(alone, [all[trial as usize]], "{settings:?}");
        }
        let [ours, theirs] =
            [&packed, &Engine::twin()].map(|engine| Trace::of(engine, &settings, 5, 7).unwrap());
        assert_eq!(ours.record, all[7], "{settings:?}");
        for (ours, theirs) in ours.paths.iter().zip(&theirs.paths) {
            assert_eq!(ours.points.len(), theirs.points.len(), "{settings:?}");
            let mut pairs = ours.points.iter().zip(&theirs.points);
            assert!(pairs.all(|(a, b)| a.distance(*b) < 0.01), "{settings:?}");
        }
    }
}

/// The share of lanes that are busy in the usual race, without packing and with it.
fn busy_shares(width: usize) -> [f64; 2] {
    let courses = Course::both(&Settings::default());
    let traces = Vec::from_iter((0..8192).map(|trial| twin::trace(&courses, 1, trial).1));
    let [mut busy, mut unpacked, mut packed] = [0.0; 3];
    for (racer, course) in courses.iter().enumerate() {
        let turns_of = |trace: &[Vec<_>; 2]| {
            let turns = trace[racer].chunks(4);
            let far = turns
                .clone()
                .take_while(|turn: &&[Stride]| turn[0].gap >= 5.0)
                .count();
            (far as u32, (turns.len() - far) as u32)
        };
        let (far, near): (Vec<u32>, Vec<u32>) = traces.iter().map(turns_of).unzip();
        // The instructions of a step are AMD's compiler's.
        for (needed, instructions, straight, least) in [
            (far, 58.0, course.gap_whole as u32 / 4, FAR_STRETCH_TURNS),
            (near, 77.0, 0, NEAR_STRETCH_TURNS),
        ] {
            let stretch = |passed| match passed {
                0 => straight.max(least),
                _ => least + passed / STRETCH_GROWTH,
            };
            busy += instructions * f64::from(needed.iter().sum::<u32>());
            unpacked += instructions * f64::from(turns_spent(&needed, width, |_| u32::MAX));
            packed += instructions * f64::from(turns_spent(&needed, width, stretch));
        }
    }
    [busy / unpacked, busy / packed]
}

/// `docs/gpus.md` quotes this. Wider waves wait more, since the last one is half empty on average.
#[test]
fn packing_keeps_nine_lanes_in_ten_busy_or_in_wide_waves_nearly() {
    for (width, least) in [(32, 0.9), (64, 0.88)] {
        let [unpacked, packed] = busy_shares(width);
        println!("race, waves of {width}: {unpacked:.3} busy unpacked, {packed:.3} packed");
        assert!(packed >= least);
    }
}
