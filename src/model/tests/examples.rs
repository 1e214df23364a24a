//! Each shipped model against its known answer.

use super::{job, run};
use crate::model::examples::named;
use crate::model::summary::Summary;

fn example(name: &str, trials: u64, settings: &str) -> Summary {
    let summary = run(&job(named(name).unwrap().1, trials, settings));
    assert_eq!((summary.trials, summary.unfinished), (trials, 0));
    summary
}

/// The classical solutions of the two difference equations.
#[test]
fn the_gambler_is_ruined_as_often_and_as_soon_as_the_formulas_say() {
    for (p, goal, stake) in [(0.49f64, 20, 10), (0.55, 30, 3)] {
        let settings = format!("win_chance={p} goal={goal} stake={stake}");
        let found = example("ruin", 1_000_000, &settings);
        let odds = (1.0 - p) / p;
        let ruin = (odds.powi(goal) - odds.powi(stake)) / (odds.powi(goal) - 1.0);
        let bets = (f64::from(stake) - f64::from(goal) * (1.0 - ruin)) / (1.0 - 2.0 * p);
        found.assert_estimates(0, ruin, 0.0);
        found.assert_estimates(1, bets, 0.0);
        assert_eq!(found.spread(1).min, Some(stake.into()));
    }
}

#[test]
fn birthdays_match_as_the_product_of_the_chances_says() {
    for (people, days) in [(23, 365), (30, 1000)] {
        let found = example("birthday", 200_000, &format!("people={people} days={days}"));
        let all_differ = |people: u32| -> f64 {
            let free = |taken: u32| 1.0 - f64::from(taken) / f64::from(days);
            (0..people).map(free).product()
        };
        found.assert_estimates(0, 1.0 - all_differ(people), 0.0);
        found.assert_estimates(1, (0..=days).map(all_differ).sum(), 0.0);
        let median = (1..).find(|&people| all_differ(people) <= 0.5);
        let off = found.spread(1).median.unwrap() - f64::from(median.unwrap());
        assert!(off.abs() <= f64::from(days != 365), "{off}");
    }
}

/// The chance of each final number of cases, from the chain of infections and recoveries.
fn final_sizes(population: usize, first_cases: usize, r0: f64) -> Vec<f64> {
    let mut sizes = vec![0.0; population + 1];
    // By the number who are infectious, just as the number of cases reaches `cases`.
    let mut chances = vec![0.0; population + 2];
    chances[first_cases] = 1.0;
    for (cases, size) in sizes.iter_mut().enumerate().skip(first_cases) {
        let pressure = r0 * (population - cases) as f64 / population as f64;
        let infection = pressure / (1.0 + pressure);
        for infectious in (1..=cases).rev() {
            let chance = std::mem::take(&mut chances[infectious]);
            chances[infectious + 1] = chance * infection;
            chances[infectious - 1] += chance * (1.0 - infection);
        }
        *size = std::mem::take(&mut chances[0]);
    }
    sizes
}

#[test]
fn an_epidemic_dies_out_as_its_markov_chain_and_a_branching_process_say() {
    for (r0, first_cases) in [(2.0f64, 1), (3.0, 2)] {
        let found = example(
            "epidemic",
            40_000,
            &format!("r0={r0} first_cases={first_cases}"),
        );
        let sizes = final_sizes(1000, first_cases, r0);
        let dies_out: f64 = sizes[..100].iter().sum();
        assert!((dies_out - r0.powi(-(first_cases as i32))).abs() < 0.003);
        found.assert_estimates(0, dies_out, 0.0);
        let cases = (0..).zip(&sizes).map(|(n, chance)| f64::from(n) * chance);
        found.assert_estimates(1, cases.sum(), 0.0);
    }
    let lone_case = example("epidemic", 40_000, "r0=0 infectious_days=7");
    lone_case.assert_estimates(3, 7.0, 0.0);
}

#[test]
fn options_cost_what_black_and_scholes_say() {
    let usual = example("option", 300_000, "");
    usual.assert_estimates(0, 10.4506, 0.0);
    usual.assert_estimates(1, 5.5735, 0.0);
    // N(d₂), with d₂ = (0.05 − 0.2² / 2) / 0.2.
    usual.assert_estimates(2, 0.5596, 0.0);
    // The formula gives 4.759 and 0.809 for these.
    let settings = "spot=42 strike=40 interest=0.1 years=0.5 steps=1";
    let other = example("option", 2_000_000, settings);
    other.assert_estimates(0, 4.76, 0.005);
    other.assert_estimates(1, 0.81, 0.005);
}

const PLAIN: &str = "wind=0 persistence=0 fox=false";

#[test]
fn without_its_three_extras_the_race_meets_every_row_of_the_exact_reference() {
    const TRIALS: u64 = 200_000;
    let reference = include_str!("../../../tests/data/race-exact.csv");
    let mut table = csv::Reader::from_reader(reference.as_bytes());
    let header = table.headers().unwrap().clone();
    let rows = Vec::from_iter(table.records().map(Result::unwrap));
    assert_eq!(rows.len(), 6);
    for row in rows {
        let setting = |column| format!(" {}={}", &header[column], &row[column]);
        let settings = String::from_iter((1..13).map(setting));
        let exact = |column: usize| row[column].parse::<f64>().unwrap();
        let found = example("race", TRIALS, &format!("{PLAIN}{settings}"));
        // The reference is good to 0.0005 in a share, and to 0.01 s.
        found.assert_estimates(0, exact(13), 0.0005);
        found.assert_estimates(1, exact(14), 0.0005);
        assert_eq!(found.share(2).count, 0);
        for (times, finishes, median_s) in [(4, exact(15), exact(17)), (3, exact(16), exact(18))] {
            let times = found.spread(times);
            let finished = (TRIALS - times.not_finite) as f64;
            let noise = 4.0 * (finishes * (1.0 - finishes) / TRIALS as f64).sqrt();
            assert!((finished / TRIALS as f64 - finishes).abs() <= 0.0005 + noise);
            // Four standard errors of a median are 4 × 1.25 σ / √n.
            let allowed = 0.01 + 0.001 * median_s + 5.0 * times.sd.unwrap() / finished.sqrt();
            assert!(
                (times.median.unwrap() - median_s).abs() <= allowed,
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_wind_from_behind_adds_to_the_speed_of_a_racer_who_aims_true() {
    let settings = "wind=0.5 wind_angle=0 tortoise_error=0 hare_error=0 fox_error=0";
    let found = example("race", 100, settings);
    for (times, speed) in [(3, 6.0), (4, 2.0), (5, 3.0)] {
        found.assert_estimates(times, 98.0 / (speed + 0.5), 1e-3);
    }
    assert_eq!(found.share(0).count, 100);
}

#[test]
fn an_error_that_never_changes_walks_a_logarithmic_spiral() {
    // The way in is longer by 1 / cos θ, whose mean is 1 + σ²/2 + 5σ⁴/8 + 61σ⁶/48.
    let settings = "wind=0 fox=false persistence=1 hare_error=10 hare_step=0.02 hare_rate=300";
    let found = example("race", 2000, settings);
    let variance = 10f64.to_radians().powi(2);
    let longer = 1.0 + variance * (0.5 + variance * (5.0 / 8.0 + variance * 61.0 / 48.0));
    found.assert_estimates(3, 98.0 / 6.0 * longer, 0.001);
    // Its spread is σ²/√2, and more; errors that were fresh at each step would leave almost none.
    assert!(found.spread(3).sd.unwrap() > 0.9 * 98.0 / 6.0 * variance / 2f64.sqrt());
}

#[test]
fn a_fox_that_is_the_hares_equal_wins_as_often() {
    let found = example("race", 50_000, "fox_step=2 fox_rate=3 fox_error=80");
    let [hare, tortoise, fox] = [0, 1, 2].map(|racer| found.share(racer).count as f64);
    assert!((hare - fox).abs() < 4.0 * (hare + fox).sqrt() && hare > 10_000.0);
    assert!(hare + tortoise + fox >= 49_990.0);
}
