//! Saves, exported scenes, and changes on the way.

use proptest::prelude::*;

use super::TestSheet;
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::sheet::data::facts::Pace;
use crate::sheet::measure::series::Series;
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::area::Area;
use crate::sheet::scene::random::random_scene;
use crate::sheet::scene::{Action, Scene, Tool};
use crate::sheet::simulation::{SheetBatch, Simulation};
use crate::testing::assert_near;

/// All that a run reports.
fn end_of(mut simulation: Simulation, step: i32) -> String {
    simulation.run_to(step, &mut |_| true).unwrap();
    format!(
        "{:?}",
        (
            simulation.census().unwrap(),
            simulation.events().unwrap(),
            simulation.probes().unwrap()
        )
    )
}

fn bytes_of(simulation: &mut Simulation) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    Save::of(simulation, Some(&Series::new(1.0)))
        .unwrap()
        .write(&folder.path().join("a"))
        .unwrap();
    std::fs::read(folder.path().join("a")).unwrap()
}

fn saved_at(engine: &Engine, scene: Scene, step: i32) -> Vec<u8> {
    let mut simulation = Simulation::new(engine, scene).unwrap();
    simulation.run_to(step, &mut |_| true).unwrap();
    bytes_of(&mut simulation)
}

fn restored(engine: &Engine, bytes: &[u8]) -> crate::error::Result<Simulation> {
    Simulation::restore(engine, &Save::parse(bytes)?.sheet)
}

/// As a file would give it, and with room for tiles that nothing touches.
fn roomy_random_scene(seed: u64, steps: i32) -> Scene {
    let mut scene = random_scene(seed, [0.5, 1.0, 4.0][seed as usize % 3], steps);
    scene.size_mm *= 1.0 + (seed % 2) as f64;
    Scene::parse(&scene.to_toml()).unwrap()
}

#[test]
fn a_save_at_any_step_goes_on_as_an_unbroken_run_does() {
    for (seed, step) in (0..).zip([0, 1, 33, 64, 70, 89, 90, 91, 92, 119]) {
        let scene = roomy_random_scene(seed, 120);
        let twin = Engine::twin();
        let resumed = restored(&twin, &saved_at(&twin, scene.clone(), step)).unwrap();
        assert_eq!(
            end_of(resumed, 150),
            end_of(Simulation::new(&twin, scene).unwrap(), 150),
            "at step {step}"
        );
    }
}

#[test]
fn a_save_made_on_one_device_goes_on_on_the_other() {
    let [twin, gpu] = Engine::both();
    let scene = roomy_random_scene(4, 80);
    let unbroken = end_of(Simulation::new(&twin, scene.clone()).unwrap(), 90);
    for (first, second) in [(&gpu, &twin), (&twin, &gpu)] {
        assert_eq!(
            end_of(
                restored(second, &saved_at(first, scene.clone(), 45)).unwrap(),
                90
            ),
            unbroken
        );
    }
}

#[test]
fn sheets_that_step_together_go_on_from_their_snapshots_in_any_company() {
    let [twin, gpu] = Engine::both();
    let scene = roomy_random_scene(4, 80);
    let scenes: Vec<Scene> = (5..8)
        .map(|seed| Scene {
            seed,
            ..scene.clone()
        })
        .collect();
    let unbroken = scenes.iter().map(|scene| {
        TestSheet::of(&twin, scene.clone())
            .at(1.5)
            .0
            .census()
            .unwrap()
    });
    let unbroken: Vec<_> = unbroken.collect();
    for (first, second) in [(&gpu, &twin), (&twin, &gpu)] {
        let mut together = block_on(SheetBatch::new(first, scenes.clone())).unwrap();
        block_on(together.run_to(61, &mut |_| true)).unwrap();
        let snapshots = block_on(together.snapshots()).unwrap();
        for company in [0..1, 1..3] {
            let mut again =
                block_on(SheetBatch::restore(second, &snapshots[company.clone()])).unwrap();
            block_on(again.run_to(90, &mut |_| true)).unwrap();
            let ends: Vec<_> = again
                .each_sheet()
                .map(|sheet| block_on(sheet.census()).unwrap())
                .collect();
            assert_eq!(ends, unbroken[company]);
        }
    }
}

#[test]
fn a_save_with_an_ant_that_could_not_be_is_refused() {
    let mut sheet = TestSheet::new("size_mm = [20, 20]", &["nest; [10, 10]; 3; count = 1"]);
    let whole = serde_json::to_value(sheet.at(0.1).0.snapshot().unwrap()).unwrap();
    for (field, value, cause) in [
        ("task", 5, "task"),
        ("task", -1, "task"),
        ("x", -1, "off the"),
    ] {
        let mut edited = whole.clone();
        edited["ants"][field] = serde_json::json!([[1, value]]);
        let snapshot = serde_json::from_value(edited).unwrap();
        let refusal = Simulation::restore(&Engine::twin(), &snapshot)
            .err()
            .unwrap();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_cut_or_damaged_save_is_refused() {
    let whole = saved_at(
        &Engine::twin(),
        Scene::parse("format = 1\nsize_mm = [8, 8]").unwrap(),
        3,
    );
    assert!(Save::parse(&whole).is_ok());
    for place in 0..whole.len() {
        assert!(Save::parse(&whole[..place]).is_err(), "cut at {place}");
        let mut damaged = whole.clone();
        damaged[place] ^= 0x10;
        // Gzip's date and its maker's name mean nothing, and a few bits of its stream are spare.
        let same = |save: Save| {
            serde_json::to_string(&save).unwrap()
                == serde_json::to_string(&Save::parse(&whole).unwrap()).unwrap()
        };
        assert!(
            Save::parse(&damaged).ok().is_none_or(same),
            "damage at {place}"
        );
    }
}

#[test]
fn what_was_played_is_a_scene_that_ends_in_the_same_state() {
    for seed in 0..6 {
        let mut script = roomy_random_scene(seed, 100);
        let mut actions = std::mem::take(&mut script.actions);
        actions.sort_by_key(|action| action.steps.start);
        let mut live = Simulation::new(&Engine::twin(), script).unwrap();
        let mut halfway = None;
        for (number, mut action) in actions.into_iter().enumerate() {
            live.run_to(action.steps.start, &mut |_| true).unwrap();
            if matches!(action.tool, Tool::Hotplate { .. } | Tool::Fan { .. }) {
                action.steps.end = i32::MAX;
            }
            live.act(action).unwrap();
            match number % 20 {
                7 => live.stop(|_| true),
                11 => live
                    .change(
                        Some([Pace::Life, Pace::Play][number / 20 % 2]),
                        &[("ant.speed_mm_s", 30.0)],
                    )
                    .unwrap(),
                13 => live
                    .add_probe(format!("\"{number}\"\n"), Area::disk([9.0; 2].into(), 5.0))
                    .unwrap(),
                15 => halfway = halfway.or(Some(Save::of(&mut live, None).unwrap())),
                _ => {}
            }
        }
        live.run_to(110, &mut |_| true).unwrap();
        let exported = Scene::parse(&live.played().to_toml()).unwrap();
        let caught_up = Start::Save(Box::new(halfway.unwrap().going_on_as(&exported).unwrap()))
            .begin(&Engine::twin())
            .unwrap()
            .0;
        let expected = end_of(live, 110);
        assert_eq!(
            end_of(Simulation::new(&Engine::twin(), exported).unwrap(), 110),
            expected
        );
        assert_eq!(end_of(caught_up, 110), expected);
    }
}

#[test]
fn a_save_of_another_play_is_no_start_for_catching_up() {
    let mut live = Simulation::new(
        &Engine::twin(),
        Scene::parse("format = 1\nsize_mm = [8, 8]").unwrap(),
    )
    .unwrap();
    live.run_to(5, &mut |_| true).unwrap();
    let save = Save::of(&mut live, None).unwrap();
    let mut other = live.played();
    other.actions.push(Action {
        name: None,
        tool: Tool::Wall { height_mm: None },
        area: Area::disk([4.0; 2].into(), 1.0),
        steps: 4..5,
    });
    assert!(save.going_on_as(&live.played()).is_some() && save.going_on_as(&other).is_none());
}

#[test]
fn a_change_of_pace_takes_effect_at_its_time() {
    let mut pan = TestSheet::pan("change = [{ at_s = 30, pace = 'life' }]", &["scent"]);
    assert_near(
        pan.at(130.0).all().scent,
        (-30.0 / 45.0 - 100.0 / 2820.0f64).exp(),
        0.001,
    );
    let fixed = Scene::parse("format = 1\n[[change]]\nat_s = 1\nfacts.air.cell_mm = 2");
    assert!(
        fixed
            .err()
            .unwrap()
            .to_string()
            .contains("line 4: air.cell_mm cannot change")
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn a_written_scene_reads_back_the_same(seed: u64, about in ".{0,40}") {
        let first = Scene::parse(
            &Scene {
                about: about.clone(),
                ..random_scene(seed, 0.7, 1000)
            }
            .to_toml(),
        )
        .unwrap();
        let again = Scene::parse(&first.to_toml()).unwrap();
        let tools = |scene: &Scene| {
            scene
                .actions
                .iter()
                .map(|action| (action.tool.clone(), action.area.clone(), action.steps.start))
                .collect::<Vec<_>>()
        };
        prop_assert_eq!(tools(&first), tools(&random_scene(seed, 0.7, 1000)));
        prop_assert_eq!(
            (
                again.seed,
                again.about,
                again.actions,
                again.changes,
                again.probes
            ),
            (seed, about, first.actions, first.changes, first.probes)
        );
    }
}
