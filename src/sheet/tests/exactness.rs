//! The same bits on every device, asleep or awake, alone or among other sheets.

use proptest::prelude::*;

use super::TestSheet;
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::sheet::event::Event;
use crate::sheet::layout::arithmetic::{div_shift, mul_shift, share_of};
use crate::sheet::layout::*;
use crate::sheet::measure::census::Census;
use crate::sheet::rules::transport::portion;
use crate::sheet::scene::Scene;
use crate::sheet::scene::random::{random_scene, random_scene_with};
use crate::sheet::scene::shipped;
use crate::sheet::simulation::{SheetBatch, Simulation};

/// Each sheet's state and events, without the count of work done.
pub(super) fn state_of(batch: &SheetBatch) -> Vec<(Census, Vec<Event>)> {
    let mut states = Vec::new();
    for sheet in batch.each_sheet() {
        let census = Census {
            cell_steps: 0,
            ..block_on(sheet.census()).unwrap()
        };
        assert_eq!(
            (
                census.ledger.mass.residual,
                census.ledger.energy.residual,
                census.ledger.gases.residual,
                census.least
            ),
            (0, 0, 0, 0)
        );
        states.push((census, block_on(sheet.events()).unwrap()));
    }
    states
}

pub(super) fn end_of(engine: &Engine, scenes: Vec<Scene>, steps: i32) -> Vec<(Census, Vec<Event>)> {
    let mut batch = block_on(SheetBatch::new(engine, scenes)).unwrap();
    block_on(batch.run_to(steps, &mut |_| true)).unwrap();
    state_of(&batch)
}

/// The same, with every layer of every tile woken before each step, and all of the air.
pub(super) fn sleepless_end_of(scene: Scene, steps: i32) -> Vec<(Census, Vec<Event>)> {
    let mut batch = block_on(SheetBatch::new(&Engine::twin(), vec![scene])).unwrap();
    for step in 0..steps {
        for (region, awake) in [(WAKE_REGION, ALL_LAYERS), (AIR_WAKE_REGION, ALL_AIR_AWAKE)] {
            let addresses = batch.grid.whole_region(region);
            batch
                .device
                .set_counters(addresses.start, &vec![awake; addresses.len()]);
        }
        batch.device.set_clock(step);
        block_on(batch.run_to(step + 1, &mut |_| true)).unwrap();
    }
    state_of(&batch)
}

/// Four cells share a scent cell. Where only some of them are covered, a device's threads would race
/// to lay its trail and to bury it.
#[test]
fn scent_and_what_buries_it_in_the_same_step_keep_their_order_on_a_gpu() {
    let engine = Engine::open("gpu").unwrap();
    let scent = "scent; [12, 12]; 2.4";
    for burying in ["0.2 crumbs; [12, 12]; 5", "wipe; [12, 12]; 5"] {
        for actions in [[burying, scent], [scent, burying]] {
            let scene = Scene::parse(&super::text("size_mm = [24, 24]", &actions)).unwrap();
            let [there, here] =
                [&engine, &Engine::twin()].map(|engine| end_of(engine, vec![scene.clone()], 1));
            assert_eq!(there, here, "{actions:?}");
        }
    }
}

/// A GPU leaves passes out while a sheet is blank. Each of these is, or is until its last action.
#[test]
fn a_gpu_takes_up_the_passes_that_blank_paper_lacks_as_soon_as_they_are_needed() {
    let engine = Engine::test_gpu();
    let plate = |celsius| format!("hotplate; [12, 12]; 6; celsius = {celsius}");
    let [warm, scorching, burning] = [200, 219, 400].map(plate);
    for (top, last) in [
        ("", "animal; [12, 12]; 3; species = 'ant'; count = 20"),
        ("", "hotplate; [3, 3]; 3; celsius = -40"),
        ("", &scorching),
        ("", &burning),
        ("", "match; [4, 4]; 2"),
        ("", "hotplate; [4, 4]; 2; watts = 20"),
        ("", "fan; [4, 4]; 3; wind_mm_s = [200, 0]"),
        ("", "0.05 water; [12, 12]; 3"),
        ("; [facts]; paper.catches_c = 150", "scent; [4, 4]; 2"),
    ] {
        let actions = [warm.as_str(), &format!("{last}; at_s = 1.2")];
        let text = super::text(&format!("size_mm = [24, 24]{top}"), &actions);
        let scene = Scene::parse(&text).unwrap();
        let [there, here] =
            [&engine, &Engine::twin()].map(|engine| end_of(engine, vec![scene.clone()], 150));
        assert_eq!(there, here, "{last}");
    }
}

/// The batches on which the GPU is held to the twin, each with its number of steps. `coverage.rs`
/// shows that they reach every rule.
pub(super) fn compared_batches() -> Vec<(Vec<Scene>, i32)> {
    let random = |(first, cell_mm)| {
        (
            (first..first + 2)
                .map(|seed| random_scene(seed, cell_mm, 140))
                .collect(),
            140,
        )
    };
    let coarse = |name: &str| {
        (
            vec![Scene {
                cell_mm: 2.0,
                ..shipped::named(name).unwrap()
            }],
            260,
        )
    };
    let random = [(10, 0.1), (20, 0.5), (30, 1.0), (40, 4.0)].map(random);
    [
        &random[..],
        &["oil-and-water", "flour-flare"].map(coarse),
        &[(vec![rare_cases()], 260), (vec![kitchen_cases()], 60)],
    ]
    .concat()
}

/// What chance seldom brings about: a dog whose bite takes in chocolate, a heat capacity that
/// changes under something hot, paper that burns far from any other matter, and ants that carry
/// food home round two corners.
fn rare_cases() -> Scene {
    let top = "size_mm = [400, 128]; cell_mm = 2; facts.ant.speed_mm_s = 70; \
               facts.ant.leaving_s = 0.2; [[change]]; at_s = 1; \
               facts.'fat.capacity_j_kg_k' = 3000";
    let actions = [
        "animal; [40, 60]; 1; species = 'dog'; heading_deg = 0",
        "1 cheese; [75, 60]; 4",
        "0.1 chocolate; [79, 60]; 1; at_s = 2.5",
        "0.2 oil; [200, 20]; 4; celsius = 150",
        "match; [370, 100]; 3",
        "wall; [[275, 90], [230, 90], [230, 50], [300, 50], [300, 90]]; 2",
        "wall; [[252, 50], [252, 74]]; 2",
        "wall; [[275, 90], [275, 66]]; 2",
        "nest; [241, 66]; 3; count = 400",
        "0.5 sugar; [[288, 58], [288, 80]]; 6",
    ];
    Scene::parse(&super::text(top, &actions)).unwrap()
}

/// And what it seldom brings together: salt on ice, brine that freezes or boils dry, dye in bleach,
/// soda that decomposes, a wall that is erased, a wind too fast for its smell, and foil that needs more substeps than a tile has
/// cells.
fn kitchen_cases() -> Scene {
    let top = "size_mm = [48, 8]; cell_mm = 0.5; facts.foil.copper_conducts_w_m_k = 500; \
               facts.liquid.dissolving_per_s = 30; facts.air.cell_mm = 0.5; \
               [component.pellets]; like = 'washing-soda'; dissolves = 'lye'";
    let actions = [
        "0.0001 pellets; [20, 4]; 1",
        "0.02 ice; [3, 4]; 2",
        "0.005 salt; [3, 4]; 2",
        "hotplate; [3, 4]; 3; celsius = -40; at_s = 0.5",
        "0.001 water; [11, 4]; 2",
        "0.0004 salt; [11, 4]; 2",
        "0.0002 baking-soda; [11, 4]; 2",
        "hotplate; [11, 4]; 3; celsius = 220; at_s = 0.2",
        "0.005 cabbage-juice; [20, 4]; 2",
        "0.005 bleach; [20, 4]; 2",
        "0.005 cheese; [33, 4]; 1",
        "fan; [33, 4]; 3; wind_mm_s = [1000, 1000]; until_s = 0.2",
        "wall; [[28, 0], [28, 8]]; 1",
        "erase; [28, 4]; 2; at_s = 0.3",
        "foil; [40, 4]; 4; of = 'copper'",
        "hotplate; [38, 4]; 1; watts = 0.1",
    ];
    Scene::parse(&super::text(top, &actions)).unwrap()
}

#[test]
fn under_random_actions_and_in_fires_gpu_and_twin_agree_to_the_bit() {
    for (number, (scenes, steps)) in compared_batches().into_iter().enumerate() {
        let [twin, gpu] = Engine::both().map(|engine| end_of(&engine, scenes.clone(), steps));
        assert_eq!(twin, gpu, "batch {number}");
    }
}

#[test]
fn a_sheet_that_is_too_large_for_one_buffer_steps_the_same_in_two() {
    let mut gpu = crate::gpu::adapters::Adapters::find().open(0).unwrap();
    gpu.max_buffer_bytes = 600_000;
    let engines = [Engine::twin(), Engine::on(gpu.into())];
    let [twin, gpu] = engines
        .each_ref()
        .map(|engine| end_of(engine, vec![random_scene(5, 0.5, 40)], 40));
    assert_eq!(twin, gpu);
    let refusal = block_on(SheetBatch::new(
        &engines[1],
        vec![random_scene(5, 0.5, 40); 9],
    ))
    .err()
    .unwrap();
    assert!(refusal.to_string().contains("can hold"));
}

/// A device takes all of a step's stamps in one dispatch.
#[test]
fn stamps_of_one_step_land_in_their_order_on_either_device() {
    for engine in Engine::both() {
        let after = |actions: [&str; 2]| {
            let actions = actions.map(|action| action.replacen(';', "; [16, 16]; 9;", 1));
            let text = super::text(
                "size_mm = [32, 32]; cell_mm = 1",
                &[&actions[0], &actions[1]],
            );
            TestSheet::of(&engine, Scene::parse(&text).unwrap())
                .at(0.02)
                .all()
        };
        assert!(
            after(["wipe;", "0.1 sand;"]).dust_g > 0.099
                && after(["0.1 sand;", "wipe;"]).dust_g == 0.0
        );
        assert!(after(["wipe;", "scent;"]).scent > 0.0 && after(["scent;", "wipe;"]).scent == 0.0);
    }
}

#[test]
fn under_random_actions_sleeping_changes_no_bit_and_nothing_wraps() {
    for seed in 0..24 {
        let mut scene = random_scene(seed, [0.1, 0.5, 1.0, 4.0][seed as usize % 4], 300);
        // A few actions on a larger sheet leave more to sleep.
        if seed % 3 > 0 {
            scene.actions = scene
                .actions
                .into_iter()
                .skip(seed as usize % 5)
                .step_by(5)
                .collect();
            scene.size_mm *= 2.0;
        }
        let asleep = end_of(&Engine::twin(), vec![scene.clone()], 420);
        assert_eq!(asleep, sleepless_end_of(scene, 420), "seed {seed}");
    }
}

#[test]
fn a_sheet_steps_the_same_among_others_and_however_the_run_is_cut() {
    let scenes: Vec<Scene> = (1..4).map(|seed| random_scene(seed, 1.0, 150)).collect();
    let together = end_of(&Engine::twin(), scenes.clone(), 150);
    let mut alone = Simulation::new(&Engine::twin(), scenes[2].clone()).unwrap();
    (1..=150).for_each(|step| assert!(alone.run_to(step, &mut |_| true).unwrap()));
    assert_eq!(
        (
            Census {
                cell_steps: 0,
                ..alone.census().unwrap()
            },
            alone.events().unwrap()
        ),
        together[2]
    );
    assert_ne!(together[1].0.state_hash, together[2].0.state_hash);
}

#[test]
fn work_follows_what_is_happening_and_ends_when_all_is_at_rest() {
    let actions = [
        "0.05 sand; [20, 20]; 2",
        "hotplate; [20, 20]; 3; celsius = 40; until_s = 1",
    ];
    let work = |sheet: &mut TestSheet, seconds| sheet.at(seconds).0.census().unwrap().cell_steps;
    let mut small = TestSheet::new("size_mm = [80, 60]", &actions);
    let mut large = TestSheet::new("", &actions);
    assert_eq!(work(&mut small, 2.0), work(&mut large, 2.0));
    let mut brief = TestSheet::pan("", &["hotplate; celsius = 40; until_s = 1"]);
    assert_eq!(work(&mut brief, 90.0), work(&mut brief, 120.0));
}

proptest! {
    #![proptest_config(crate::testing::seeded(5000))]

    #[test]
    fn fixed_point_arithmetic_is_that_of_wide_integers(
        a in -SATURATED..SATURATED,
        b in 1..SATURATED,
        shifts: [u8; 2],
        bits in 1..31i32,
    ) {
        let a = a >> (shifts[0] % 30);
        let b = (b >> (shifts[1] % 30)).max(1);
        let limited = |wide: i128| wide.clamp((-SATURATED).into(), SATURATED.into()) as i32;
        prop_assert_eq!(
            mul_shift(a, b, bits),
            limited(i128::from(a) * i128::from(b) / (1 << bits))
        );
        let noise = b.reverse_bits() & (UNITY - 1);
        prop_assert_eq!(
            share_of(a, b, noise),
            a.signum() * limited((i128::from(a.abs()) * i128::from(b) + i128::from(noise)) >> 28)
        );
        let exact = limited((i128::from(a) << bits) / i128::from(b));
        prop_assert!((div_shift(a, b, bits) - exact).abs() <= 1 + exact.abs() / 10_000);
    }

    #[test]
    fn four_faces_never_take_more_than_a_cell_has(
        amount in 0..500i32,
        mut ends in prop::array::uniform4(0..=PARTS),
        used in prop::array::uniform4(0..=UNITY / PARTS),
        noise in 0..UNITY,
    ) {
        ends.sort();
        let starts = [0, ends[0], ends[1], ends[2]];
        let taken: i32 = (0..4)
            .map(|face| portion(amount, (ends[face] - starts[face]) * used[face], noise, starts[face]))
            .sum();
        prop_assert!(taken <= amount);
    }
}

/// A material that is added after these changes no result, and so must not change the pin.
const PINNED_MATERIALS: usize = 29;

/// If this fails, results have changed. Raise `RULES_VERSION`, and write it and the new hash here.
#[test]
fn the_version_of_the_rules_changes_whenever_results_do() {
    let hash = |seed| {
        TestSheet::of(
            &Engine::twin(),
            random_scene_with(PINNED_MATERIALS, seed, 1.0, 120),
        )
        .at(2.0)
        .0
        .census()
        .unwrap()
        .state_hash
    };
    let all = crate::files::checksum::of_text(&(1..=6).map(hash).collect::<String>());
    assert_eq!(
        (crate::sheet::rules::RULES_VERSION, all.to_string().as_str()),
        (6, "b2cd9ed15af0431c")
    );
}
