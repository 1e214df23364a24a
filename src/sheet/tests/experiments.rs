//! The five experiments, and sweeps.

use super::TestSheet;
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::job::Runner;
use crate::sheet::data::facts::Pace;
use crate::sheet::experiments::contest::{Contest, DOUBLE_BRIDGE, RICH_AND_POOR};
use crate::sheet::experiments::trail::{Trail, on_the_trail};
use crate::sheet::experiments::{ladder, strip};
use crate::sheet::scene::Scene;
use crate::sheet::scene::shipped;
use crate::sheet::sweep::{SheetSweep, Wins};

fn counted(contest: &Contest, colonies: u64) -> Vec<Wins> {
    let mut runs = vec![Vec::new(); contest.arms.len()];
    crate::gpu::block_on(contest.run(&Engine::twin(), (1, colonies), &mut runs, &|| true, |_| {}))
        .unwrap();
    runs.iter().map(|runs| contest.wins(runs)).collect()
}

fn could_be_chance(wins: &Wins) -> bool {
    (wins.wilson95[0]..=wins.wilson95[1]).contains(&0.5)
}

#[test]
fn the_short_branch_is_favoured_more_as_the_ratio_grows_and_not_at_1() {
    let wins = counted(&DOUBLE_BRIDGE, 24);
    assert!(could_be_chance(&wins[0]), "{wins:?}");
    // Colonies with no preference would reach 20 of 24 less than once in a thousand tries.
    assert!(
        20 <= wins[1].runs && wins[1].runs <= wins[2].runs,
        "{wins:?}"
    );
}

#[test]
fn the_bridges_have_the_length_ratios_that_they_are_named_for() {
    for ratio in [1.0, 1.4, 2.0] {
        let scene = shipped::named(&format!("double-bridge-{ratio}")).unwrap();
        // The island's two sides, and the outer wall's, differ as the ways between them do.
        let [outer, island] = [0, 1].map(|wall| scene.actions[wall].area.length_mm());
        let equal = shipped::named("double-bridge-1").unwrap();
        let longer = (outer + island
            - equal.actions[0].area.length_mm()
            - equal.actions[1].area.length_mm())
            / 2.0;
        crate::testing::assert_near(1.0 + longer / 117.2, ratio, 0.02);
    }
}

#[test]
fn the_richer_food_wins_more_often_than_chance_and_equal_foods_do_not() {
    let wins = counted(&RICH_AND_POOR, 40);
    assert!(
        could_be_chance(&wins[0]) && wins[1].wilson95[0] > 0.5,
        "{wins:?}"
    );
}

#[test]
fn ratio_steering_holds_the_loop_at_both_strengths_and_difference_steering_only_the_strong_one() {
    for seed in 1..4 {
        let held =
            [(true, 1.0), (true, 0.1), (false, 1.0), (false, 0.1)].map(|(by_ratio, scale)| {
                let scene = Scene {
                    seed,
                    ..Trail {
                        by_ratio,
                        scale,
                        fade: Pace::Play,
                    }
                    .scene()
                    .unwrap()
                };
                let mut sheet = TestSheet::of(&Engine::twin(), scene);
                let on_it = |second: u8| {
                    let simulation = &sheet.at(second.into()).0;
                    on_the_trail(simulation.scene(), &simulation.ants().unwrap())[0]
                };
                (20..40).map(on_it).sum::<usize>() as f64 / 280.0
            });
        assert!(
            held[..3].iter().all(|&share| share > 0.8) && held[3] < 0.5,
            "{held:?}"
        );
    }
}

/// What has become of a thing on a fresh ladder after some time at one temperature.
fn on_the_ladder(name: &str, celsius: f64, seconds: f64, with_a_match: bool) -> &'static str {
    let mut sheet = TestSheet::of(&Engine::twin(), shipped::named("heat-ladder").unwrap());
    ladder::heat_to(&mut sheet.0, celsius).unwrap();
    sheet.at(seconds - 2.0);
    if with_a_match {
        ladder::strike(&mut sheet.0).unwrap();
    }
    let probes = sheet.at(seconds).0.probes().unwrap();
    let (_, reading) = probes.iter().find(|(probe, _)| probe == name).unwrap();
    ladder::state(sheet.0.scene(), name, reading)
}

#[test]
fn each_thing_on_the_ladder_changes_above_its_threshold_and_not_below() {
    let facts = shipped::named("heat-ladder").unwrap().facts;
    let mut wrong = Vec::new();
    for rung in &ladder::RUNGS {
        for &(change, fact) in rung.ours {
            let changed: &[&str] = match change {
                "melts" => &["melting", "molten"],
                "dies" => &["dead"],
                "sets" => &["setting", "set"],
                "boils" => &["boiling", "gone"],
                "browns" => &["showing", "brown"],
                // A peak, and no threshold. `chemistry.rs` has it.
                "works best" => continue,
                _ => &["burning", "burnt"],
            };
            let threshold = facts.get(fact);
            // The ink must dry first, and browning is slow near its threshold.
            let seconds = if change == "browns" { 120.0 } else { 10.0 };
            let margin = 0.05 * threshold + 3.0;
            for (celsius, should_change) in
                [(threshold - margin, false), (threshold + margin, true)]
            {
                let state =
                    on_the_ladder(rung.name, celsius, seconds, change == ladder::BY_A_FLAME);
                if changed.contains(&state) != should_change {
                    wrong.push(format!(
                        "{} is {state} at {celsius} °C, where {fact} is {threshold}",
                        rung.name
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_strips_marks_are_the_kitchens_values_in_the_colours_of_the_scale() {
    let mut sheet = TestSheet::of(&Engine::twin(), shipped::named("cabbage-strip").unwrap());
    let probes = sheet.at(5.0).0.probes().unwrap();
    let ph = |name: &str| {
        probes
            .iter()
            .find(|(other, _)| other == name)
            .unwrap()
            .1
            .ph
            .unwrap()
    };
    let kitchen = [
        ("lemon juice", 2.1, 2.3),
        ("vinegar", 2.4, 2.9),
        ("milk", 6.5, 6.7),
        ("baking soda", 8.2, 8.4),
        ("bleach", 11.0, 13.0),
    ];
    kitchen.into_iter().for_each(|(name, low, high)| {
        assert!((low..=high).contains(&ph(name)), "{name}: {}", ph(name))
    });
    assert_eq!(
        [2.5, 8.3, 13.0].map(|ph| strip::colour_at(&sheet.0, ph).1),
        ["pink", "blue", "yellow"]
    );
    assert_eq!(strip::colour_at(&sheet.0, 1.0).0, [0xe2, 0x28, 0x3c]);
}

#[test]
fn a_run_of_a_sweep_is_the_run_of_its_seed_and_facts_alone_on_either_device() {
    let scene = Scene {
        seconds: 0.5,
        cell_mm: 2.0,
        ..shipped::named("four-fields").unwrap()
    };
    let vary = vec![
        "air.cell_mm=4,8".parse().unwrap(),
        "ant.speed_mm_s=10,30".parse().unwrap(),
    ];
    let job = SheetSweep::new(vec![("one".into(), scene.clone())], 7, 2, vary);
    let [twin, gpu] = Engine::both().map(|engine| {
        let mut runner = block_on(Runner::of(job.clone(), &engine)).unwrap();
        assert!(block_on(runner.finish(&mut |_| true)).unwrap());
        runner.state.totals
    });
    let mut alone = Scene { seed: 8, ..scene };
    alone
        .set("air.cell_mm", 8.0)
        .and(alone.set("ant.speed_mm_s", 10.0))
        .unwrap();
    assert_eq!(
        twin[5].state_hash,
        TestSheet::of(&Engine::twin(), alone)
            .at(0.5)
            .0
            .census()
            .unwrap()
            .state_hash
    );
    assert_eq!(twin, gpu);
}

#[test]
fn each_practical_gives_its_textbooks_answer_for_every_choice() {
    use crate::sheet::experiments::practicals::PRACTICALS;
    use crate::sheet::measure::series::{Row, Series};

    // An absolute margin, and then a share. The strips' is of their excess over the room.
    let margins = [
        (0.05, 0.0),
        (0.3, 0.01),
        (1.0, 0.0),
        (0.3, 0.15),
        (0.0, 0.1),
    ];
    for (practical, (margin, share)) in PRACTICALS.iter().zip(margins) {
        let zero = if practical.source == "fin" { 20.0 } else { 0.0 };
        for choice in 0..practical.choices.len().max(1) {
            let mut scene = practical.scene(choice).unwrap();
            // An even mixture is the same on coarser cells, and much quicker.
            if practical.source != "fin" {
                scene.cell_mm = 2.0;
            }
            let end = crate::sheet::layout::step_at(scene.seconds);
            let mut sheet = TestSheet::of(&Engine::twin(), scene);
            let mut series = Series::new(0.5);
            series.run_to(&mut sheet.0, end, &mut |_| true).unwrap();
            series.rows.push(Row::of(&sheet.0).unwrap());
            for answer in
                (practical.outcome)(sheet.0.scene(), &Vec::from_iter(&series.rows)).answers
            {
                let [ours, textbook] = [answer.ours.unwrap(), answer.textbook];
                let line = format!(
                    "{}, {choice}: {} is {ours}, for {textbook}",
                    practical.name, answer.what
                );
                println!("{line}");
                assert!(
                    (ours - textbook).abs() <= margin + share * (textbook - zero).abs(),
                    "{line}"
                );
            }
        }
    }
}
