//! A sheet on a device that cannot be waited for, as in a browser.

use crate::engine::Engine;
use crate::sheet::measure::series::{ComingRows, Series};
use crate::sheet::save::Save;
use crate::sheet::scene::random::random_scene;
use crate::sheet::simulation::Simulation;

const STEPS: i32 = 150;

fn as_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

/// The scenes have every tool, so the run stops for stirrers, erasers, animals' senses and events.
#[test]
fn it_plays_as_the_twin_does_and_can_be_saved_with_steps_under_way() {
    let engine = Engine::never_waiting();
    for seed in [3, 4] {
        let scene = random_scene(seed, 0.5, STEPS);
        let mut simulation = Simulation::new(&engine, scene.clone()).unwrap();
        let (mut series, mut coming) = (Series::new(0.1), ComingRows::new());
        let mut saves = Vec::new();
        let mut saved_at = 0;
        while simulation.now() < STEPS || simulation.has_steps_under_way() || !coming.is_empty() {
            series
                .run_with(&mut coming, &mut simulation, STEPS, &mut |_| true)
                .unwrap();
            if simulation.now() > saved_at && simulation.has_steps_under_way() {
                saved_at = simulation.now();
                saves.push(simulation.read(|sheet| Save::of(sheet, None)).unwrap());
            }
            std::thread::yield_now();
        }
        let [_, _, waits] = engine.gpu.as_ref().unwrap().traffic.take();
        assert!(
            waits == 0 && !saves.is_empty(),
            "{waits} waits, {} saves",
            saves.len()
        );

        let mut twin = Simulation::new(&Engine::twin(), scene).unwrap();
        let mut twins_series = Series::new(0.1);
        for save in saves {
            let save = save.wait().unwrap();
            twins_series
                .run_to(&mut twin, save.sheet.step, &mut |_| true)
                .unwrap();
            assert!(
                as_json(&save.sheet) == as_json(&twin.snapshot().unwrap()),
                "step {}",
                twin.now()
            );
        }
        twins_series
            .run_to(&mut twin, STEPS, &mut |_| true)
            .unwrap();
        assert!(as_json(&series) == as_json(&twins_series));
        assert_eq!(simulation.census().unwrap(), twin.census().unwrap());
        engine.gpu.as_ref().unwrap().traffic.take();
    }
}
