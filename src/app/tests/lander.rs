use super::*;
use crate::gpu::block_on;
use crate::lander::evolve::Evolution;
use crate::lander::genome;
use crate::lander::world::Weather;

#[test]
fn the_flights_on_screen_are_those_that_evolution_scored_and_a_landing_earns_a_lasting_badge() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        Window::open(
            Engine::twin(),
            Opening::Lander(None),
            Some(folder.path().join("new")),
            0.1,
        )
    };
    let mut evolution = Evolution::new(Default::default()).unwrap();
    let mut flyer = crate::lander::batch::Flyer::new(&Engine::twin()).unwrap();
    (0..26).for_each(|_| drop(block_on(evolution.step(&mut flyer, &mut |_| true))));

    let mut window = open();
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
    let mut window = Window::open(Engine::twin(), Opening::Lander(None), None, 0.1);
    window.click("Our champion");
    window.with_file("Save pilot…", &path);
    assert_eq!(
        crate::files::load(&path, genome::parse_pilot).unwrap(),
        genome::champion(Weather::Fair)
    );
    window.click("This run's best");
    window.wait_for("The best of");
    window.with_file("Load…", &path);
    window.type_into("on", "3e3");
    window.click("Test");
    window.wait_for("Landed in 3,000 of 3,000 new fair worlds");
    window.click("Watch it fly");
    assert!(window.wait_for("· 1 landed").starts_with("New world 0"));
}
