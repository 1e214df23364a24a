//! The same bits on every device, asleep or awake, alone or among other sheets.

use proptest::prelude::*;

use super::Bench;
use crate::engine::Engine;
use crate::sheet::census::Census;
use crate::sheet::events::Event;
use crate::sheet::layers::{portion, ratio, scale};
use crate::sheet::planes::{HUGE, WHOLE};
use crate::sheet::scene::Scene;
use crate::sheet::shipped;
use crate::sheet::simulation::Simulation;
use crate::sheet::trial::jumble;

/// Each sheet's state and events after `steps`, without the count of work done.
fn end_of(engine: &Engine, scenes: Vec<Scene>, sleepless: bool, steps: i32) -> Vec<(Census, Vec<Event>)> {
    let mut simulation = Simulation::of_many(engine, scenes, sleepless).unwrap();
    simulation.run_to(steps, &mut |_| true).unwrap();
    let end = |sheet| {
        let census = Census { cell_steps: 0, ..simulation.census(sheet).unwrap() };
        assert_eq!((census.ledger.mass.residual, census.ledger.energy.residual, census.least), (0, 0, 0));
        (census, simulation.events(sheet).unwrap())
    };
    (0..simulation.sheets.len()).map(end).collect()
}

#[test]
fn under_random_actions_gpu_and_twin_agree_to_the_bit() {
    for (first, cell_mm) in [(10, 0.1), (20, 0.5), (30, 1.0), (40, 4.0)] {
        let [twin, gpu] = Engine::both().map(|engine| {
            end_of(&engine, (first..first + 2).map(|seed| jumble(seed, cell_mm, 140)).collect(), false, 140)
        });
        assert_eq!(twin, gpu);
    }
}

#[test]
fn a_sheet_that_is_too_large_for_one_buffer_steps_the_same_in_two() {
    let mut gpu = crate::gpu::adapters::Adapters::find().open(0).unwrap();
    gpu.most_bytes = 600_000;
    let engines = [Engine::twin(), Engine::on(gpu.into())];
    let [twin, gpu] = engines.each_ref().map(|engine| end_of(engine, vec![jumble(5, 0.5, 40)], false, 40));
    assert_eq!(twin, gpu);
    let refusal = Simulation::of_many(&engines[1], vec![jumble(5, 0.5, 40); 9], false).err().unwrap();
    assert!(refusal.to_string().contains("can hold"));
}

#[test]
fn gpu_and_twin_agree_on_fire_spatter_and_flares() {
    for name in ["oil-and-water", "flour-flare"] {
        let scene = Scene { cell_mm: 2.0, ..shipped::open(name.as_ref()).unwrap() };
        let [twin, gpu] = Engine::both().map(|engine| end_of(&engine, vec![scene.clone()], false, 260));
        assert!(twin == gpu && !twin[0].1.is_empty(), "{name}");
    }
}

#[test]
fn under_random_actions_sleeping_changes_no_bit_and_nothing_wraps() {
    for seed in 0..24 {
        let mut scene = jumble(seed, [0.1, 0.5, 1.0, 4.0][seed as usize % 4], 300);
        // A few actions on a larger sheet leave more to sleep.
        if seed % 3 > 0 {
            scene.actions = scene.actions.into_iter().skip(seed as usize % 5).step_by(5).collect();
            scene.size_mm *= 2.0;
        }
        let [asleep, awake] =
            [false, true].map(|sleepless| end_of(&Engine::twin(), vec![scene.clone()], sleepless, 420));
        assert_eq!(asleep, awake, "seed {seed}");
    }
}

#[test]
fn a_sheet_steps_the_same_among_others_and_however_the_run_is_cut() {
    let scenes: Vec<Scene> = (1..4).map(|seed| jumble(seed, 1.0, 150)).collect();
    let together = end_of(&Engine::twin(), scenes.clone(), false, 150);
    let mut alone = Simulation::new(&Engine::twin(), scenes[2].clone()).unwrap();
    (1..=150).for_each(|step| assert!(alone.run_to(step, &mut |_| true).unwrap()));
    assert_eq!((Census { cell_steps: 0, ..alone.census(0).unwrap() }, alone.events(0).unwrap()), together[2]);
    assert_ne!(together[1].0.state_hash, together[2].0.state_hash);
}

#[test]
fn work_follows_what_is_happening_and_ends_when_all_is_at_rest() {
    let actions = ["0.05 sand; [20, 20]; 2", "hotplate; [20, 20]; 3; celsius = 40; until_s = 1"];
    let work = |bench: &mut Bench, seconds| bench.at(seconds).0.census(0).unwrap().cell_steps;
    let (mut small, mut large) = (Bench::new("size_mm = [80, 60]", &actions), Bench::new("", &actions));
    assert_eq!(work(&mut small, 2.0), work(&mut large, 2.0));
    let mut brief = Bench::pan("", &["hotplate; celsius = 40; until_s = 1"]);
    assert_eq!(work(&mut brief, 90.0), work(&mut brief, 120.0));
}

proptest! {
    #![proptest_config(crate::testing::seeded(5000))]

    #[test]
    fn fixed_point_arithmetic_is_that_of_wide_integers(a in -HUGE..HUGE, b in 1..HUGE, shifts: [u8; 2], bits in 1..31i32) {
        let (a, b) = (a >> (shifts[0] % 30), (b >> (shifts[1] % 30)).max(1));
        let limited = |wide: i128| wide.clamp((-HUGE).into(), HUGE.into()) as i32;
        prop_assert_eq!(scale(a, b, bits), limited(i128::from(a) * i128::from(b) / (1 << bits)));
        let luck = b.reverse_bits() & (WHOLE - 1);
        prop_assert_eq!(portion(a, b, luck), a.signum() * limited((i128::from(a.abs()) * i128::from(b) + i128::from(luck)) >> 28));
        let exact = limited((i128::from(a) << bits) / i128::from(b));
        prop_assert!((ratio(a, b, bits) - exact).abs() <= 1 + exact.abs() / 10_000);
    }

    #[test]
    fn four_faces_never_take_more_than_a_cell_has(amount in 0..50i32, shares in prop::array::uniform4(0..WHOLE / 4), luck in 0..WHOLE) {
        let taken: i32 = (0..4).map(|face| portion(amount, shares[face as usize], (luck + face * (WHOLE / 4)) % WHOLE)).sum();
        prop_assert!(taken <= amount);
    }
}

/// If this fails, the rules have changed: raise `RULES_VERSION`, and pin both anew.
#[test]
fn the_version_of_the_rules_changes_whenever_results_do() {
    let hash = |seed| Bench::of(&Engine::twin(), jumble(seed, 1.0, 120)).at(2.0).0.census(0).unwrap().state_hash;
    let all = crate::files::checksum::of_text(&(1..=6).map(hash).collect::<String>());
    assert_eq!((crate::sheet::rules::RULES_VERSION, all.to_string().as_str()), (2, "db8b71b5df3f7488"));
}
