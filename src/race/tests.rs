//! The race against formulas, the exact reference, and a plain walk in double precision; on both
//! engines.

mod packing;

use glam::DVec2;
use proptest::prelude::*;

use super::batch::tallies;
use super::break_even::search;
use super::cloud::{CLOUD_TRIALS, Cloud};
use super::column::{Column, WIN_RATE};
use super::course::{Course, Record};
use super::settings::{Choices, Setting};
use super::sweep::{RaceSweep, Totals};
use super::tally::Tally;
use super::trace::Trace;
use super::{Settings, Summary, run};
use crate::engine::Engine;
use crate::job::Job;
use crate::plot::Panel;
use crate::random::{FOR_RACE, normal_pair, stream};
use crate::testing::assert_near;

/// Settings as a config file gives them, with `;` for a new line.
fn race(text: &str) -> Settings {
    Choices::parse(&text.replace(';', "\n"))
        .unwrap()
        .apply(Settings::default())
}

fn records(
    engine: &Engine,
    settings: &Settings,
    seed: u64,
    trials: std::ops::Range<u64>,
) -> crate::error::Result<Vec<super::course::Record>> {
    crate::gpu::block_on(super::batch::records(engine, settings, seed, trials))
}

fn on_both(settings: &str, trials: u64, check: impl Fn(Summary)) {
    Engine::both()
        .iter()
        .for_each(|engine| check(run(engine, &race(settings), 1, trials).unwrap()));
}

#[track_caller]
fn assert_time(time_s: Option<f64>, expected: f64) {
    assert_near(time_s.unwrap(), expected, 2e-4 * expected);
}

/// Four standard errors of a share.
fn noise(share: f64, trials: u64) -> f64 {
    4.0 * (share * (1.0 - share) / trials as f64).sqrt()
}

#[test]
fn every_row_of_the_exact_reference_is_met() {
    const TRIALS: u64 = 1_000_000;
    let mut table =
        csv::Reader::from_reader(include_str!("../../tests/data/race-exact.csv").as_bytes());
    let header = table.headers().unwrap().clone();
    let rows: Vec<csv::StringRecord> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        let settings: String = (1..13)
            .map(|n| format!("{} = {};", &header[n], &row[n]))
            .collect();
        let exact: Vec<f64> = (13..19).map(|n| row[n].parse().unwrap()).collect();
        on_both(&settings, TRIALS, |found| {
            let counts = [
                found.hare_wins,
                found.tortoise_wins,
                found.tortoise.finished,
                found.hare.finished,
            ];
            for (count, &share) in counts.into_iter().zip(&exact) {
                assert_near(
                    count as f64 / TRIALS as f64,
                    share,
                    0.0005 + noise(share, TRIALS),
                );
            }
            for (racer, median) in [(&found.tortoise, exact[4]), (&found.hare, exact[5])] {
                // The reference's 0.01 s, half a bin, and four standard errors of a median: 4 ×
                // 1.25 σ / √n.
                let sigma = (racer.p95_s.unwrap() - racer.p05_s.unwrap()) / 3.29;
                assert_near(
                    racer.median_s.unwrap(),
                    median,
                    0.01 + 1.25e-4 * median + 5.0 * sigma / (racer.finished as f64).sqrt(),
                );
            }
        });
    }
}

#[test]
fn without_error_time_is_the_gap_over_the_speed() {
    on_both("hare_error = 0; tortoise_error = 0", 70_000, |found| {
        assert_eq!(
            (found.tortoise.p05_s, found.tortoise.p95_s, found.hare_wins),
            (Some(49.0), Some(49.0), 70_000)
        );
        assert_time(found.hare.median_s, 98.0 / 6.0);
    });
}

#[test]
fn a_step_that_jumps_over_the_disk_finishes_on_the_way() {
    on_both(
        "distance = 10; radius = 0.1; hare_step = 3; hare_rate = 1; hare_error = 0",
        100,
        |found| assert_time(found.hare.median_s, 3.3),
    );
}

#[test]
fn a_start_on_the_disk_or_its_edge_finishes_at_0() {
    for distance in [1.0, 2.0] {
        on_both(&format!("distance = {distance}"), 100, |found| {
            assert_eq!(
                (found.ties, found.hare.p95_s, found.tortoise.p95_s),
                (100, Some(0.0), Some(0.0))
            );
        });
    }
}

#[test]
fn a_limit_inside_a_step_counts_the_part_before_it() {
    // The tortoise touches the goal at 49.125 s, a quarter into a step.
    for (limit, finished) in [(49.1, 0), (49.125, 10), (49.15, 10)] {
        let settings = format!("radius = 1.75; tortoise_error = 0; time_limit = {limit}");
        on_both(&settings, 10, |found| {
            assert_eq!(found.tortoise.finished, finished, "{limit}")
        });
    }
}

#[test]
fn with_no_finisher_there_are_no_percentiles() {
    on_both("time_limit = 10", 1000, |found| {
        assert_eq!(
            (found.undecided, found.hare.unfinished, found.hare_win_rate),
            (1000, 1000, Some(0.0))
        );
        assert_eq!(
            [found.hare.median_s, found.hare.p05_s, found.tortoise.p95_s],
            [None; 3]
        );
    });
}

#[test]
fn identical_racers_tie_without_error_and_share_the_wins_with_it() {
    let twins = "hare_step = 1; hare_rate = 2;";
    on_both(
        &format!("{twins} hare_error = 0; tortoise_error = 0"),
        1000,
        |found| assert_eq!(found.ties, 1000),
    );
    on_both(&format!("{twins} hare_error = 5"), 200_000, |found| {
        assert_near(found.hare_win_rate.unwrap(), 0.5, noise(0.5, 200_000));
        assert!(found.ties <= 5 && found.undecided == 0);
    });
}

#[test]
fn equal_speeds_tie_whatever_the_steps_and_a_hair_more_wins() {
    let racers = "hare_error = 0; tortoise_error = 0; tortoise_step = 0.7; tortoise_rate = 3; \
                  hare_step = 0.0003;";
    on_both(&format!("{racers} hare_rate = 7000"), 1, |found| {
        assert_eq!(found.ties, 1)
    });
    on_both(&format!("{racers} hare_rate = 7000.001"), 1, |found| {
        assert_eq!(found.hare_wins, 1)
    });
}

#[test]
fn with_720_degrees_of_error_every_heading_is_as_likely() {
    // One step of 10 from 5 away hits a disk of radius 2 within asin(2/5) of its bearing.
    let share = 0.4f64.asin() / std::f64::consts::PI;
    on_both(
        "distance = 5; hare_step = 10; hare_rate = 1; hare_error = 720; time_limit = 1",
        400_000,
        |found| {
            assert_near(
                found.hare.finished as f64 / 4e5,
                share,
                noise(share, 400_000),
            );
        },
    );
}

#[test]
fn with_180_degrees_of_bias_a_racer_walks_straight_away() {
    for engine in Engine::both() {
        let settings = race("hare_bias = 180; hare_error = 0");
        let found = run(&engine, &settings, 1, 100).unwrap();
        assert_eq!((found.hare.finished, found.tortoise_wins), (0, 100));
        assert_near(found.hare.far_field_speed, -6.0, 1e-9);
        let end = Trace::of(&engine, &settings, 1, 0).unwrap().paths[1]
            .at(f64::INFINITY)
            .1;
        assert!(end.distance(DVec2::new(-720.0, 0.0)) < 0.01, "{end}");
    }
}

#[test]
fn a_step_longer_than_the_distance_finishes_within_it() {
    let hare = "hare_step = 500; hare_rate = 1; hare_error = 0;";
    on_both(hare, 10, |found| {
        assert_time(found.hare.median_s, 98.0 / 500.0)
    });
    on_both(&format!("{hare} shorten = true"), 10, |found| {
        assert_time(found.hare.median_s, 98.0 / 100.0)
    });
}

#[test]
fn two_hundred_thousand_small_steps_lose_no_distance() {
    let tortoise = "tortoise_step = 0.00049; tortoise_rate = 4000; time_limit = 60;";
    on_both(&format!("{tortoise} tortoise_error = 0"), 3, |found| {
        assert_time(found.tortoise.median_s, 50.0)
    });
    on_both(&format!("{tortoise} tortoise_error = 10"), 64, |found| {
        assert_time(
            found.tortoise.median_s,
            98.0 / found.tortoise.far_field_speed,
        )
    });
}

#[test]
fn at_90_degrees_of_error_31_5_per_cent_of_headings_lead_away() {
    let settings =
        race("distance = 1e6; hare_error = 90; hare_step = 1; hare_rate = 1; time_limit = 100_000");
    for engine in Engine::both() {
        let points = &Trace::of(&engine, &settings, 1, 0).unwrap().paths[1].points;
        let away = points
            .array_windows()
            .filter(|[a, b]| (*b - *a).dot(DVec2::new(1e6, 0.0) - *a) < 0.0)
            .count();
        assert_near(away as f64 / 1e5, 0.315, 0.0005 + noise(0.315, 100_000));
    }
}

/// The model as the manual words it, in x and y and double precision, on the same random draws.
fn plain_walk(settings: &Settings, trial: u64, racer: usize) -> Option<f64> {
    let it = settings.racers()[racer];
    let goal = DVec2::new(settings.distance, 0.0);
    let mut place = DVec2::ZERO;
    let mut state = stream(1, FOR_RACE, trial, racer as u32);
    let draws = std::iter::repeat_with(|| normal_pair(&mut state)).flatten();
    for (step, z) in draws
        .take((settings.time_limit * it.rate).ceil() as usize)
        .enumerate()
    {
        let to_goal = goal - place;
        let heading = DVec2::from_angle(
            to_goal.to_angle() + (it.bias + it.error * f64::from(z)).to_radians(),
        );
        let length = if settings.shorten {
            it.step.min(to_goal.length())
        } else {
            it.step
        };
        let ahead = to_goal.dot(heading);
        let aside = to_goal.perp_dot(heading);
        let entry = ahead - (settings.radius.powi(2) - aside.powi(2)).sqrt();
        if (0.0..=length).contains(&entry) {
            return Some((step as f64 + entry / length) / it.rate)
                .filter(|&time| time <= settings.time_limit);
        }
        place += heading * length;
    }
    None
}

#[test]
fn ten_races_make_bars_of_whole_races() {
    let settings = Settings::default();
    let job = super::sweep::RaceSweep {
        seed: 1,
        trials: 10,
        settings,
        ..Default::default()
    };
    let mut batch = job.batch(&Engine::twin(), 0..10);
    let slice = crate::gpu::block_on(batch.next_slice()).unwrap().unwrap();
    for racer in 0..2 {
        let chart = super::figures::histogram(&settings, &slice[0].tally, racer);
        let heights = Vec::from_iter(
            chart.marks[1]
                .shape
                .outline()
                .iter()
                .step_by(2)
                .map(|corner| corner[1]),
        );
        assert!(
            heights.iter().all(|height| height.fract() == 0.0),
            "{heights:?}"
        );
        assert_eq!(heights.iter().sum::<f64>(), 10.0);
    }
}

#[test]
fn the_share_of_backward_steps_follows_the_normal_curve() {
    // From tables of Φ: 2 (1 − Φ(2)), 2 (Φ(3) − Φ(1)) + 2 (1 − Φ(5)), and 1 − Φ(1).
    for (error, bias, share) in [
        (0.0, 0.0, 0.0),
        (0.0, 120.0, 1.0),
        (45.0, 0.0, 0.0455),
        (90.0, 0.0, 0.3146),
        (20.0, -70.0, 0.1587),
        (3600.0, 30.0, 0.5),
    ] {
        let racer = super::settings::Racer {
            step: 1.0,
            rate: 1.0,
            error,
            bias,
        };
        assert!(
            (racer.backward_share() - share).abs() < 1e-4,
            "{error}, {bias}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn any_race_matches_a_plain_walk_trial_by_trial(
        scale in -4..6i32,
        gap in 0.01..40.0,
        radius in 0.05..5.0,
        step in 0.2..8.0,
        rate in 0.3..9.0,
        error in 0.0..120.0,
        bias in -50.0..50.0,
        shorten: bool,
        time_limit in 1.0..60.0,
    ) {
        let unit = 10f64.powi(scale);
        let settings = Settings {
            distance: (gap + radius) * unit,
            radius: radius * unit,
            hare_step: step * unit,
            tortoise_step: unit,
            hare_rate: rate,
            hare_error: error,
            hare_bias: bias,
            shorten,
            time_limit,
            ..Settings::default()
        };
        for engine in Engine::both() {
            let found = records(&engine, &settings, 1, 0..200).unwrap();
            let agrees = |(trial, record): &(u64, &Record)| {
                let [tortoise, hare] =
                    [0, 1].map(|racer| plain_walk(&settings, *trial, racer).unwrap_or(1e9));
                let outcome = if hare < tortoise {
                    "hare_wins"
                } else if tortoise < hare {
                    "tortoise_wins"
                } else {
                    "undecided"
                };
                let times = record.times_s(&settings).map(|time| time.unwrap_or(1e9));
                record.outcome_name() == outcome
                    && (times[0] / tortoise - 1.0).abs() < 2e-4
                    && (times[1] / hare - 1.0).abs() < 2e-4
            };
            // One or two may graze the goal's edge.
            prop_assert!((0..).zip(&found).filter(agrees).count() >= 198);
        }
    }
}

#[test]
fn percentiles_are_the_ranked_times_whatever_the_limit() {
    for engine in Engine::both() {
        for settings in [
            "",
            "time_limit = 300_000",
            "distance = 2.001; time_limit = 1000",
        ]
        .map(race)
        {
            let mut times: Vec<f64> = records(&engine, &settings, 1, 0..1001)
                .unwrap()
                .iter()
                .filter_map(|one| one.times_s(&settings)[1])
                .collect();
            times.sort_by(f64::total_cmp);
            let hare = run(&engine, &settings, 1, 1001).unwrap().hare;
            for (found, share) in [(hare.p05_s, 0.05), (hare.median_s, 0.5), (hare.p95_s, 0.95)] {
                assert_time(
                    found,
                    times[(share * times.len() as f64).ceil() as usize - 1],
                );
            }
        }
    }
}

#[test]
fn a_trial_is_the_same_alone_in_any_batch_and_in_its_trace() {
    for engine in Engine::both() {
        for (settings, trials) in [
            (race(""), 3000),
            (race("tortoise_step = 0.01; tortoise_rate = 200"), 200),
        ] {
            let all = records(&engine, &settings, 5, 0..trials).unwrap();
            assert_eq!(
                records(&engine, &settings, 5, 77..trials - 3).unwrap(),
                all[77..trials as usize - 3]
            );
            for trial in [0, 63, 64, 199] {
                assert_eq!(
                    records(&engine, &settings, 5, trial..trial + 1).unwrap(),
                    [all[trial as usize]]
                );
                assert_eq!(
                    Trace::of(&engine, &settings, 5, trial).unwrap().record,
                    all[trial as usize]
                );
            }
        }
    }
}

#[test]
fn a_path_has_steps_of_the_right_length_and_ends_on_the_goals_edge() {
    for engine in Engine::both() {
        let trace = Trace::of(&engine, &race(""), 1, 9).unwrap();
        for (path, (step, rate)) in trace.paths.iter().zip([(1.0, 2.0), (2.0, 3.0)]) {
            let lengths: Vec<f64> = path
                .points
                .array_windows()
                .map(|[a, b]| a.distance(*b))
                .collect();
            lengths[..lengths.len() - 1]
                .iter()
                .for_each(|&length| assert_near(length, step, 1e-4));
            assert_near(
                lengths.iter().sum::<f64>() / step / rate,
                path.time_s.unwrap(),
                1e-3,
            );
            assert_near(path.at(1e9).1.distance(DVec2::new(100.0, 0.0)), 2.0, 1e-9);
            assert_near(path.at(0.25 / rate).1.length(), step / 4.0, 1e-4);
        }
    }
}

#[test]
fn the_cloud_holds_the_same_trials_as_the_traces() {
    for engine in Engine::both() {
        let mut cloud = Cloud::new(&engine, race(""), 1).unwrap();
        for time_s in [30.0, 10.0] {
            while cloud.seek(time_s).is_none() {}
            let place = cloud.runners().wait().unwrap()[CLOUD_TRIALS as usize + 7].places[0];
            let traced = Trace::of(&engine, &race(""), 1, 7).unwrap().paths[1]
                .at(time_s)
                .1;
            assert!(
                traced.distance(DVec2::from(place.map(f64::from)) * 2.0 + DVec2::new(100.0, 0.0))
                    < 0.01
            );
        }
    }
}

#[test]
fn changing_the_hare_moves_no_tortoise() {
    for engine in Engine::both() {
        let steps = |settings, racer: usize| {
            records(&engine, &race(settings), 1, 0..500)
                .unwrap()
                .iter()
                .map(|one| one.steps[racer])
                .collect::<Vec<_>>()
        };
        let other = "hare_step = 0.3; hare_rate = 70; hare_error = 20; hare_bias = -15";
        assert_eq!(steps("", 0), steps(other, 0));
        assert_ne!(steps("", 1), steps(other, 1));
    }
}

#[test]
fn trials_and_seeds_past_32_bits_give_new_streams() {
    for engine in Engine::both() {
        let some =
            |seed: u64, first: u64| records(&engine, &race(""), seed, first..first + 50).unwrap();
        for other in [
            some(1, 1 << 32),
            some(1 + (1 << 32), 0),
            some(1 + (1 << 63), 0),
        ] {
            assert!(
                other
                    .iter()
                    .zip(some(1, 0))
                    .all(|(a, b)| a.steps[1] != b.steps[1])
            );
        }
        assert_eq!(some(1, (1 << 32) - 25)[25..], some(1, 1 << 32)[..25]);
    }
}

#[test]
fn counts_and_percentiles_stay_right_past_32_bits() {
    let settings = race("");
    let mut tally = crate::gpu::block_on(tallies(&Engine::twin(), &[settings], 1, 0..1000))
        .unwrap()
        .remove(0);
    let before = tally.summary(&settings);
    (0..39).for_each(|_| tally.add(&tally.clone()));
    let after = tally.summary(&settings);
    assert_eq!(
        (after.trials, after.hare_wins),
        (1000 << 39, before.hare_wins << 39)
    );
    assert_eq!(
        (after.hare.median_s, after.tortoise.p95_s),
        (before.hare.median_s, before.tortoise.p95_s)
    );

    let courses = Course::both(&settings);
    let full = u64::from(u32::MAX);
    assert_eq!(
        Tally::of_counts(&courses, &vec![u32::MAX; 2 * Tally::words(&courses)]).outcomes,
        [2 * full; 4]
    );
}

fn job(trials: u64, vary: &[&str]) -> RaceSweep {
    RaceSweep {
        seed: 3,
        trials,
        settings: Settings::default(),
        vary: vary.iter().map(|axis| axis.parse().unwrap()).collect(),
        ..Default::default()
    }
}

fn totals(engine: &Engine, job: &RaceSweep, stretch: std::ops::Range<u64>) -> Totals {
    let mut totals = Totals::starting_at(stretch.start);
    let mut batch = job.batch(engine, stretch);
    while let Some(slice) = crate::gpu::block_on(batch.next_slice()).unwrap() {
        slice
            .iter()
            .for_each(|scored| totals.add(job, &scored.tally));
    }
    totals
}

#[test]
fn each_point_of_a_sweep_equals_a_run_of_its_own_however_the_job_is_cut() {
    let job = job(
        333,
        &[
            "hare-error=0:120:40",
            "shorten=false,true",
            "tortoise-rate=2,300",
        ],
    );
    for engine in Engine::both() {
        let alone: Vec<_> = (0..16)
            .map(|point| (point, run(&engine, &job.point(point), 3, 333).unwrap()))
            .collect();
        let mut merged = Totals::starting_at(0);
        for &[from, to] in [0, 1, 100, 100, 333, 2000, job.units()].array_windows() {
            merged
                .extend(&job, from..to, totals(&engine, &job, from..to))
                .unwrap();
        }
        assert_eq!(merged.summaries(&job).collect::<Vec<_>>(), alone);
    }
}

#[test]
fn break_even_agrees_with_a_fine_sweep_on_other_trials() {
    let engine = Engine::twin();
    let (found, whole) = search(
        &engine,
        &job(100_000, &[]),
        &"hare-error=60:100".parse().unwrap(),
        |_| true,
    );
    let fine = RaceSweep {
        seed: 4,
        ..job(1_000_000, &["hare-error=82:83.5:0.25"])
    };
    let shares: Vec<f64> = totals(&engine, &fine, 0..fine.units())
        .summaries(&fine)
        .map(|(_, one)| one.hare_win_rate.unwrap())
        .collect();
    assert!(
        shares.is_sorted_by(|a, b| a > b),
        "shared streams make the curve smooth: {shares:?}"
    );
    let last_above = shares.iter().rposition(|&share| share > 0.5).unwrap();
    let crossing = 82.0
        + 0.25
            * (last_above as f64
                + (shares[last_above] - 0.5) / (shares[last_above] - shares[last_above + 1]));
    let [low, high] = found[0].ci95.map(Option::unwrap);
    assert!(
        whole.unwrap() && low < crossing && crossing < high && high - low < 0.15,
        "{crossing} against {:?}",
        found[0]
    );
}

#[test]
fn break_even_finds_a_jump_and_both_crossings_of_a_hump() {
    let exact = RaceSweep {
        settings: race("hare_error = 0; tortoise_error = 0"),
        ..job(100, &["hare-step=1,4"])
    };
    let (found, _) = search(
        &Engine::twin(),
        &exact,
        &"hare-rate=0.1:6".parse().unwrap(),
        |_| true,
    );
    assert_near(found[0].value.unwrap(), 2.0, 1e-5);
    assert_near(found[1].value.unwrap(), 0.5, 1e-5);

    let (found, _) = search(
        &Engine::twin(),
        &job(20_000, &[]),
        &"hare-bias=-60:60".parse().unwrap(),
        |_| true,
    );
    assert_near(found[0].value.unwrap(), -found[0].other_crossings[0], 2.0);
}

#[test]
fn a_config_reads_the_same_in_every_spelling_and_names_a_bad_line() {
    let clean = Settings {
        hare_error: 70.0,
        time_limit: 60.0,
        shorten: true,
        ..Settings::default()
    };
    for text in [
        "hare_error = 70.0; time_limit = 60.0; shorten = true",
        "Time-Limit = '60'\r; SHORTEN = 'yes'\r;[Hare]\r;error = 7e1",
    ] {
        assert_eq!(race(text), clean);
    }
    let refusals = [
        (
            "\nhare_eror = 70",
            "line 2: unknown key \"hare-eror\"; the nearest is \"hare-error\"",
        ),
        ("radius = -1", "line 1: radius is -1, but must be from"),
        ("radius = nan", "radius is nan"),
        (
            "hare_rate = 1\nhare.rate = 2",
            "line 2: hare-rate is set twice",
        ),
        ("format = 2\nnovelty = 1", "format 2 is newer"),
        ("radius = 1,5", "line 1"),
    ];
    for (text, message) in refusals {
        let error = Choices::parse(text).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_table_from_a_spreadsheet_gives_the_same_heat_map() {
    let clean = "hare_error,hare_rate,hare_win_rate\n10,1,0.9\n10,2.5,1\n20,1,0.1\n20,2.5,0.6\n";
    let saved = "My sweep\r\n\r\nHare Error;HARE_RATE;hare win rate;\r\n\
                 10;1;0,9\r\n10;2,5;1\r\n;;\r\n20;1;10%\r\n\
                 20;2,5;0,6";
    for text in [clean, saved] {
        let Panel::HeatMap(map) = Column::parse(text, WIN_RATE)
            .unwrap()
            .figure()
            .unwrap()
            .panels
            .remove(0)
        else {
            panic!("no heat map")
        };
        assert_eq!(map.labels[0], Setting::named("hare-error").unwrap().label());
        assert_eq!(
            (map.axes, map.values),
            (
                [vec![10.0, 20.0], vec![1.0, 2.5]],
                [90.0, 100.0, 10.0, 60.0].map(Some).to_vec()
            )
        );
        assert_eq!(map.line.len(), 1);
    }
}
