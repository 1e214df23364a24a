//! The window, driven by its labels. Nothing is drawn here; `tests/cli` opens a real one.

use std::path::PathBuf;

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};

use super::{App, Desk, Opening};
use crate::engine::Engine;
use crate::lander::evolve::Evolution;
use crate::lander::genome;
use crate::lander::world::Weather;
use crate::numbers::grouped;
use crate::race::settings::Choices;
use crate::race::trace::Trace;
use crate::race::{self, Settings};
use crate::sheet::scene::Scene;

struct Window(egui_kittest::Harness<'static, App>);

impl Window {
    fn open(engine: Engine, opening: Opening, badges: Option<PathBuf>, frame_s: f32) -> Self {
        let app = App::new(Desk::new([engine.clone(), engine], "cpu", badges), opening, None).unwrap();
        let builder = egui_kittest::Harness::builder().with_size([1280.0, 720.0]).with_step_dt(frame_s);
        let harness = builder.build_ui_state(|ui, app: &mut App| app.show(ui), app);
        super::widgets::set_style(&harness.ctx);
        Self(harness)
    }

    fn race(config: &str) -> Self {
        Self::open(Engine::twin(), Opening::Race(Choices::parse(config).unwrap()), None, 0.1)
    }

    /// Runs frames until some label holds `text`, and gives that label.
    fn wait_for(&mut self, text: &str) -> String {
        for _ in 0..20_000 {
            self.0.step();
            if let Some(node) = self.0.query_all_by_label_contains(text).next() {
                return node.accesskit_node().label().or(node.value()).unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("no label with {text:?} in {:#?}", self.0)
    }

    fn click(&mut self, label: &str) {
        self.wait_for(label);
        self.0.get_all_by_label(label).last().unwrap().click();
        self.0.run_steps(2);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).focus();
        self.0.step();
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.0.get_by_role_and_label(Role::TextInput, label).type_text(text);
        self.0.key_press(egui::Key::Enter);
        self.0.run_steps(2);
    }

    fn with_file(&mut self, button: &str, path: &std::path::Path) {
        self.click(button);
        self.0.run_steps(2);
        self.type_into("File", path.to_str().unwrap());
    }

    fn copied(&mut self, button: &str) -> String {
        self.click(button);
        self.wait_for("Copied: ").replace("Copied: ", "")
    }

    /// Presses at the first place on the picture named `label`, from 0 to 1, and lets go at the last.
    fn drag_on(&mut self, label: &str, places: &[[f32; 2]]) {
        let rect = self.0.get_by_label(label).rect();
        let points: Vec<egui::Pos2> = places.iter().map(|&place| rect.lerp_inside(place)).collect();
        self.0.hover_at(points[0]);
        self.0.drag_at(points[0]);
        points.iter().for_each(|&point| self.0.hover_at(point));
        self.0.drop_at(points[points.len() - 1]);
        self.0.hover_at(points[points.len() - 1]);
        self.0.run_steps(2);
    }
}

#[test]
fn the_race_on_screen_is_the_traced_trial_at_any_frame_rate() {
    for (engine, frame_s) in [(Engine::twin(), 0.1), (Engine::twin(), 0.037), (Engine::test_gpu(), 0.1)] {
        let [tortoise, hare] =
            Trace::of(&engine, &Settings::default(), 1, 41).unwrap().paths.map(|path| path.time_s.unwrap());
        let mut window = Window::open(engine, Opening::Race(Choices::parse("trials = 10").unwrap()), None, frame_s);
        window.type_into("Trial", "41");
        window.wait_for(&format!("Hare: {hare:.2} s"));
        window.wait_for(&format!("Tortoise: {tortoise:.2} s"));
        assert_eq!(window.copied("Copy this race's command"), "fieldtrial race trace --trial 41 --seed 1 --device cpu");
    }
}

#[test]
fn the_batch_gives_the_counts_of_the_command_that_it_copies_and_saves_them() {
    let mut window = Window::race("hare_error = 85\ntrials = 2000");
    window.click("Ten times as many");
    window.wait_for("of 20,000 trials");
    let summary = race::run(&Engine::twin(), &Settings { hare_error: 85.0, ..Settings::default() }, 1, 20_000).unwrap();
    window.wait_for(&format!("Hare {} ", grouped(summary.hare_wins)));
    assert_eq!(
        window.copied("Copy command"),
        "fieldtrial race run --trials 20000 --seed 1 --hare-error 85 --device cpu"
    );

    let folder = tempfile::tempdir().unwrap();
    window.with_file("Save table…", &folder.path().join("race.csv"));
    assert!(
        std::fs::read_to_string(folder.path().join("race.csv"))
            .unwrap()
            .contains(&format!(",20000,{},", summary.hare_wins))
    );
    window.with_file("Save picture…", &folder.path().join("race.gif"));
    window.wait_for("must end in .png or .svg");
}

#[test]
fn a_long_batch_can_be_stopped_and_a_paused_window_is_then_idle() {
    let mut window = Window::race("trials = 1e12");
    window.click("Stop");
    window.click("Pause");
    window.wait_for("Go on");
    assert!(window.0.run() < 4);
}

#[test]
fn clicking_the_map_loads_that_cells_settings() {
    let mut window = Window::race("trials = 10");
    window.click("Who wins where");
    window.wait_for("Heat map");
    window.drag_on("Heat map", &[[0.985, 0.028]]);
    assert!(window.copied("Copy this race's command").contains("--hare-rate 8 --hare-error 140"));
    assert!(
        window
            .copied("Copy command")
            .starts_with("fieldtrial race sweep --vary hare-error=0:140:5 --vary hare-rate=0.5:8:0.25")
    );
}

#[test]
fn the_flights_on_screen_are_those_that_evolution_scored_and_a_landing_earns_a_lasting_badge() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Window::open(Engine::twin(), Opening::Lander(None), Some(folder.path().join("new/badges.toml")), 0.1);
    let mut evolution = Evolution::new(Default::default()).unwrap();
    let mut flyer = crate::lander::batch::Flyer::new(&Engine::twin()).unwrap();
    (0..26).for_each(|_| drop(evolution.step(&mut flyer, &mut |_| true)));

    let mut window = open();
    window.wait_for("Generation 0");
    window.wait_for("Not yet");
    window.click("Skip ahead");
    for (generation, title) in [(25, "Generation 25"), (24, "Replay of generation 24")] {
        window.wait_for(title);
        let (ended, past) = (window.wait_for("· 0 flying"), &evolution.history[generation]);
        assert!(ended.starts_with(title) && ended.contains(&format!("· {} landed", past.landed)), "{ended}");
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
    let (path, mut window) =
        (folder.path().join("my pilot.toml"), Window::open(Engine::twin(), Opening::Lander(None), None, 0.1));
    window.click("Our champion");
    window.with_file("Save pilot…", &path);
    assert_eq!(crate::files::load(&path, genome::parse_pilot).unwrap(), genome::champion(Weather::Fair));
    window.click("This run's best");
    window.wait_for("The best of");
    window.with_file("Load…", &path);
    window.type_into("on", "3e3");
    window.click("Test");
    window.wait_for("Landed in 3,000 of 3,000 new fair worlds");
    window.click("Watch it fly");
    assert!(window.wait_for("· 1 landed").starts_with("New world 0"));
}

#[test]
fn painting_on_the_sheet_changes_what_the_pointer_reads() {
    for engine in Engine::both() {
        let scene = Scene::parse("format = 1\nsize_mm = [32, 24]\ncell_mm = 1").unwrap();
        let mut window = Window::open(engine, Opening::Sheet(Some(Box::new(scene))), None, 0.05);
        window.click("vinegar");
        window.drag_on("The sheet", &[[0.2, 0.5], [0.35, 0.5], [0.5, 0.5]]);
        window.wait_for("20 °C · pH 2.4");
        window.click("Start again");
        window.click("hotplate");
        window.drag_on("The sheet", &[[0.5, 0.5]]);
        window.wait_for("150 °C · dry");
        window.click("wipe");
        window.drag_on("The sheet", &[[0.5, 0.5]]);
        window.0.run_steps(20);
        assert!(window.wait_for("°C · dry").as_str() < "140");
    }
}

#[test]
fn a_dog_from_the_palette_leaves_the_chocolate_and_the_window_says_why() {
    let scene = Scene::parse("format = 1\nsize_mm = [200, 100]\ncell_mm = 2").unwrap();
    let mut window = Window::open(Engine::twin(), Opening::Sheet(Some(Box::new(scene))), None, 0.05);
    for (what, place) in [("chocolate", [0.7, 0.5]), ("dog", [0.4, 0.5])] {
        window.click(what);
        window.drag_on("The sheet", &[place]);
    }
    assert!(window.wait_for("The dog leaves that").contains("chocolate"));
}
