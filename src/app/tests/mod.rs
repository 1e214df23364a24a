//! The window, driven by its labels. Nothing is drawn here; `tests/cli` opens a real one.

mod devices;
mod experiments;
mod kitchen;
mod lander;
mod layout;
mod lessons;
mod measuring;
mod model;
mod race;
mod sandbox;
mod sharing;
mod touch;

use std::path::PathBuf;

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};

use super::{App, Opening, Services};
use crate::engine::Engine;
use crate::race::settings::Choices;
use crate::sheet::scene::Scene;

struct Window(egui_kittest::Harness<'static, App>);

impl Window {
    fn open(engine: Engine, opening: Opening, folder: Option<PathBuf>, frame_s: f32) -> Self {
        let app = App::new(
            Services::new([engine.clone(), engine], "cpu", folder),
            opening,
            None,
        )
        .unwrap();
        let builder = egui_kittest::Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(frame_s);
        let harness = builder.build_ui_state(|ui, app: &mut App| app.show(ui), app);
        super::widgets::set_style(&harness.ctx);
        Self(harness)
    }

    fn race(config: &str) -> Self {
        Self::open(
            Engine::twin(),
            Opening::Race(Choices::parse(config).unwrap()),
            None,
            0.1,
        )
    }

    /// A paused sandbox.
    fn sheet(engine: Engine, scene: &str, folder: Option<PathBuf>) -> Self {
        let scene = Scene::parse(&format!("format = 1;{scene}").replace(';', "\n")).unwrap();
        let mut window = Self::open(engine, Opening::Sheet(Some(scene.into())), folder, 0.05);
        window.click("Pause");
        window
    }

    fn clicks(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    /// Types into the box beside a slider.
    fn set(&mut self, label: &str, value: &str) {
        self.0
            .get_by_role_and_label(Role::SpinButton, label)
            .focus();
        self.0.run_steps(2);
        self.0
            .key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.0.event(egui::Event::Text(value.into()));
        self.0.key_press(egui::Key::Enter);
        self.0.run_steps(2);
    }

    /// Runs frames until some label holds `text`, and gives that label.
    fn wait_for(&mut self, text: &str) -> String {
        for _ in 0..8000 {
            self.0.step();
            // A check compiles kernels, which may take a minute.
            while self.0.state().checks[self.0.state().tab].is_some() {
                std::thread::sleep(std::time::Duration::from_millis(20));
                self.0.step();
            }
            if let Some(node) = self.0.query_all_by_label_contains(text).next() {
                return node.accesskit_node().label().or(node.value()).unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("no label with {text:?} in {:#?}", self.0)
    }

    fn click(&mut self, label: &str) {
        self.wait_for(label);
        // Undo is out of use until its save has come from the device.
        let is_ready = |window: &Self| {
            let found = window.0.query_all_by_label(label).last();
            found.is_some_and(|node| !node.accesskit_node().is_disabled())
        };
        for _ in 0..8000 * usize::from(!self.0.state().services.engine.can_wait()) {
            if is_ready(self) {
                break;
            }
            self.0.step();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        self.0.get_all_by_label(label).last().unwrap().click();
        self.0.run_steps(2);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).focus();
        self.0.step();
        self.0
            .key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.0
            .get_by_role_and_label(Role::TextInput, label)
            .type_text(text);
        self.0.key_press(egui::Key::Enter);
        self.0.run_steps(2);
    }

    fn with_file(&mut self, button: &str, path: &std::path::Path) {
        self.click(button);
        self.wait_for("Cancel");
        self.0.step();
        self.type_into("File", path.to_str().unwrap());
    }

    /// What it computes on, as its details say.
    fn device(&mut self) -> String {
        self.click("Details");
        let device = self.wait_for("Computing on");
        self.click("Details");
        device
    }

    fn copied(&mut self, button: &str) -> String {
        self.click(button);
        self.wait_for("Copied: ").replace("Copied: ", "")
    }

    /// Presses at the first place on the picture named `label`, from 0 to 1, and lets go at the
    /// last.
    fn drag_on(&mut self, label: &str, places: &[[f32; 2]]) {
        let rect = self.0.get_by_label(label).rect();
        let points: Vec<egui::Pos2> = places
            .iter()
            .map(|&place| rect.lerp_inside(place))
            .collect();
        self.0.hover_at(points[0]);
        self.0.drag_at(points[0]);
        points.iter().for_each(|&point| self.0.hover_at(point));
        self.0.drop_at(points[points.len() - 1]);
        self.0.hover_at(points[points.len() - 1]);
        self.0.run_steps(2);
    }
}
