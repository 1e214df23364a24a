//! Every page, as a screen reader and a small screen find it.

use super::*;

impl Window {
    /// Every control has a name and lies within the window, and no two overlap.
    fn check(&mut self, page: &str) {
        self.0.run_steps(4);
        let controls = [
            Role::Button,
            Role::CheckBox,
            Role::RadioButton,
            Role::Slider,
            Role::SpinButton,
            Role::TextInput,
            Role::ComboBox,
            Role::Link,
        ];
        let screen = self.0.ctx.viewport_rect().expand(0.5);
        let mut placed = Vec::<(String, egui::Rect)>::new();
        for node in self.0.root().children_recursive() {
            let role = node.accesskit_node().role();
            let name = node
                .accesskit_node()
                .label()
                .or(node.value())
                .unwrap_or_default();
            if !controls.contains(&role) && role != Role::Label {
                continue;
            }
            assert!(
                role == Role::Label
                    || node
                        .accesskit_node()
                        .label()
                        .is_some_and(|label| !label.is_empty()),
                "{page}: a {role:?} has no name"
            );
            let rect = node.rect();
            // Long pages scroll.
            let is_long =
                ["Gallery", "Sources", "All constants"].contains(&page) && rect.top() > 200.0;
            // So do the race's and the lander's settings, under a lesson's instructions.
            let scrolls =
                is_long || ["lesson-race", "lesson-lander"].contains(&page) && rect.right() < 310.0;
            assert!(
                screen.contains_rect(rect) || scrolls && screen.x_range().contains(rect.right()),
                "{page}: {name} is clipped: {rect}"
            );
            let other = placed
                .iter()
                .find(|(_, other)| other.shrink(0.6).intersects(rect));
            assert!(
                other.is_none(),
                "{page}: {name} at {rect} overlaps {other:?}"
            );
            placed.push((name, rect));
        }
    }
}

#[test]
fn at_1280_by_720_in_both_themes_and_scales_all_is_named_in_sight_and_apart() {
    for (theme, scale) in [(egui::Theme::Light, 1.0), (egui::Theme::Dark, 2.0)] {
        let mut window = Window::sheet(
            Engine::twin(),
            "size_mm = [32, 24]; probe = { name = 'a', at_mm = [9, 9] }",
            None,
        );
        window
            .0
            .input_mut()
            .viewports
            .entry(egui::ViewportId::ROOT)
            .or_default()
            .native_pixels_per_point = Some(scale);
        window.0.ctx.set_theme(theme);
        let pages = "Liquids,Powders,Solids,Tools,foil,hotplate,fan,Animals,look,Mix,What if,Keep this run,Let it go,Lesson,Measure,Record this reading,Fill the window,Back to the sheet,Heat,Gallery,Sources,All \
                     constants,Experiments,Heat ladder,Cabbage strip,Double bridge,Stop \
                     counting,Rich and poor food,Stop counting,Titration,Race of heat";
        for page in pages.split(',') {
            window.click(page);
            window.check(page);
        }
        assert_eq!(
            (
                window.0.ctx.pixels_per_point(),
                window.0.ctx.viewport_rect().width()
            ),
            (scale, 1280.0)
        );
    }
}

#[test]
fn every_lesson_opens_with_all_named_in_sight_and_apart() {
    let mut window = Window::race("");
    for (name, line) in crate::opening::LESSONS {
        window.clicks(&["Lessons", line]);
        window.wait_for("Step 1 of");
        window.check(name);
    }
}

#[test]
fn the_landers_pages_are_named_in_sight_and_apart() {
    let mut window = Window::lander(Default::default());
    for page in [
        "Breed pilots",
        "Neural",
        "Test a pilot",
        "Our network",
        "Fly it yourself",
    ] {
        window.click(page);
        window.check(page);
    }
}

/// The drawer scrolls, so only what lies above it is held to the window.
#[test]
fn on_a_tablet_and_a_phone_every_page_has_its_picture_and_its_bars_in_sight() {
    for size in [[820.0, 1180.0], [390.0, 844.0]] {
        let mut window = Window::sheet(Engine::twin(), "size_mm = [32, 24]", None);
        window.0.set_size(size.into());
        if size[0] < 700.0 {
            window.0.run_steps(3);
            window.click("More…");
        }
        let pages = "Sandbox,Measure,Experiments,Race,Run them,Lander,Test a pilot,Fly it yourself";
        for page in pages.split(',') {
            window.click(page);
            window.0.run_steps(4);
            let drawer_top = window
                .0
                .get_by_label_contains(" the panels")
                .rect()
                .bottom();
            for node in window.0.query_all_by_role(Role::Button) {
                let rect = node.rect();
                assert!(
                    rect.right() < size[0] + 0.5 || rect.top() >= drawer_top,
                    "{page} at {size:?}: {node:?}"
                );
            }
            if let Some(sheet) = window.0.query_by_label("The sheet") {
                assert!(
                    sheet.rect().width() > 0.4 * size[0],
                    "{page} at {size:?}: {}",
                    sheet.rect()
                );
            }
        }
    }
}

#[test]
fn a_paused_sheet_is_idle_on_every_page() {
    let mut window = Window::sheet(Engine::twin(), "size_mm = [32, 24]", None);
    window.drag_on("The sheet", &[[0.5, 0.5]]);
    for labels in [
        &["Measure"][..],
        &["Gallery"],
        &["Sources"],
        &["Experiments", "Pause"],
    ] {
        window.clicks(labels);
        window.0.remove_cursor();
        window.0.run_steps(10);
        assert_eq!(window.0.run(), 1, "{labels:?}");
    }
}

#[test]
fn text_grows_as_far_as_everything_fits() {
    let mut window = Window::sheet(Engine::twin(), "size_mm = [32, 24]", None);
    window.clicks(&["Larger text", "Larger text", "Smaller text"]);
    assert!((window.0.ctx.zoom_factor() - 1.1).abs() < 1e-3);
}
