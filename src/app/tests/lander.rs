use egui::Key;

use super::*;
use crate::app::LanderOpening;
use crate::gpu::block_on;
use crate::lander::Weather;
use crate::lander::batch::Flyer;
use crate::lander::conditions::Conditions;
use crate::lander::evolve::Evolution;
use crate::lander::pilot::ControllerKind;
use crate::lander::pilot_file::{champion, parse_pilot};

impl Window {
    pub(super) fn lander(conditions: Conditions) -> Self {
        let opening = LanderOpening {
            conditions: Some(conditions),
            ..Default::default()
        };
        Self::open(Engine::twin(), Opening::Lander(opening), None, 0.1)
    }

    fn hold(&mut self, key: Key, frames: usize) {
        self.0.key_down(key);
        self.0.run_steps(frames);
        self.0.key_up(key);
        self.0.step();
    }

    /// The number that follows the name of one of the cockpit's gauges.
    pub(super) fn gauge(&mut self, name: &str) -> f64 {
        let label = self.wait_for(name).replace(name, "").replace('°', "");
        label.split_whitespace().next().unwrap().parse().unwrap()
    }
}

#[test]
fn the_flights_on_screen_are_those_that_evolution_scored_and_a_landing_earns_a_lasting_badge() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        Window::open(
            Engine::twin(),
            Opening::Lander(LanderOpening::default()),
            Some(folder.path().join("new")),
            0.1,
        )
    };
    let mut evolution = Evolution::new(Default::default()).unwrap();
    let mut flyer = Flyer::new(&Engine::twin());
    (0..26).for_each(|_| drop(block_on(evolution.step(&mut flyer, &mut |_| true))));

    let mut window = open();
    window.0.run_steps(50);
    window.wait_for("Nothing has flown yet");
    window.click("Start");
    window.wait_for("Generation 0");
    window.wait_for("Not yet");
    window.click("Skip ahead");
    for (generation, title) in [(25, "Generation 25"), (24, "Replay of generation 24")] {
        window.wait_for(title);
        let ended = window.wait_for("· 0 flying");
        let past = &evolution.history[generation];
        assert!(
            ended.starts_with(title) && ended.contains(&format!("· {} landed", past.landed)),
            "{ended}"
        );
        assert!(ended.ends_with(&format!("best fitness {:.2}", past.best_fitness)));
        window.click("Replay generation 24");
    }
    window.click("15 settings");
    window.wait_for("tilt stiffness");
    assert_eq!(open().wait_for("Over the ridge"), "Over the ridge");
}

#[test]
fn a_pilot_is_saved_loaded_tested_and_watched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my pilot.toml");
    let mut window = Window::lander(Conditions::default());
    window.click("Start");
    window.wait_for("Generation 0");
    window.click("This run's best");
    window.wait_for("The best of");
    for (button, kind) in [
        ("Our network", ControllerKind::Neural),
        ("Our champion", ControllerKind::Law),
    ] {
        let path = path.with_extension(format!("{kind:?}"));
        window.click(button);
        window.with_file("Save pilot…", &path);
        assert_eq!(
            crate::files::load(&path, parse_pilot).unwrap(),
            champion(kind, Weather::Fair)
        );
    }
    window.with_file("Load…", &path.with_extension("Law"));
    window.wait_for("my pilot.Law");
    window.type_into("on", "3e3");
    window.click("Test");
    window.wait_for("Landed in 3,000 of 3,000 new fair worlds");
    window.type_into("World number", "7");
    assert!(
        window
            .wait_for("· landed, fitness")
            .starts_with("New world 7")
    );
}

#[test]
fn a_listed_failure_opens_and_ends_as_it_was_listed() {
    let mut window = Window::lander(Conditions {
        pad_width: 0.1,
        ..Conditions::default()
    });
    window.click("Test a pilot");
    window.type_into("on", "20");
    window.click("Test");
    window.wait_for("missed the pad: ");
    let listed = window
        .0
        .query_all_by_label_contains("World ")
        .filter_map(|node| {
            let label = node.accesskit_node().label()?;
            label.strip_prefix("World ")?.parse::<u64>().ok()
        });
    let world = listed.take(2).last().unwrap();
    window.click(&format!("World {world}"));
    let ended = window.wait_for("· failed (missed the pad)");
    assert!(ended.starts_with(&format!("New world {world} ")), "{ended}");
}

#[test]
fn presets_and_neural_pilots_reach_the_run_and_its_command() {
    let mut window = Window::lander(Conditions::default());
    window.clicks(&["Mars", "Neural", "Start"]);
    window.wait_for("Generation 0");
    let lit = window.wait_for("of 32 hidden units are lit");
    assert!((0..60).any(|_| window.wait_for("hidden units are lit") != lit));
    let command = window.copied("Copy command");
    assert!(command.contains("--gravity 3.71") && command.contains("--controller neural"));
}

#[test]
fn a_click_on_a_rocket_shows_its_parents() {
    let mut window = Window::lander(Conditions::default());
    window.set("Population", "200");
    window.click("Start");
    window.wait_for("Generation 1");
    window.click("Pause");
    // All are still at the launch, which is high up on one side or the other.
    for x in [0.1, 0.15, 0.2, 0.8, 0.85, 0.9] {
        for y in [0.4, 0.5, 0.6, 0.7] {
            if window.0.query_by_label("This one").is_none() {
                window.drag_on("The sky", &[[x, y]]);
            }
        }
    }
    window.wait_for("of the last generation");
}

#[test]
fn the_rocket_waits_for_a_hand_and_then_obeys_the_keys() {
    let mut window = Window::lander(Conditions {
        wind: 0.0,
        gust: 0.0,
        ..Conditions::default()
    });
    window.click("Fly it yourself");
    window.0.run_steps(20);
    assert_eq!(window.gauge("Fuel "), 12.0);
    window.hold(Key::ArrowUp, 10);
    assert!(window.gauge("Fuel ") < 11.7 && window.gauge("Sinking ") == 0.0);
    window.hold(Key::D, 25);
    assert!(window.gauge("Tilted ") > 15.0 && window.gauge("Drifting ") > 1.0);
    window.0.run_steps(25);
    assert!(window.gauge("Tilted ") < 3.0);
    window.hold(Key::ArrowDown, 100);
    window.wait_for("the ghost: landed");
    window.wait_for("You have landed 0 of 1.");
    window.hold(Key::R, 1);
    assert_eq!(window.gauge("Fuel "), 12.0);
}
