//! The window on a device that is slow to answer, wrong or lost, and at a sudden end.

use std::sync::Arc;

use super::sandbox::{SMALL, hash_of};
use super::*;
use crate::gpu::adapters::Adapters;

/// Has the window read a paused sheet in every way that it can.
fn read_everything(window: &mut Window) {
    window.stroke(&["look"], &[[0.7, 0.5]]);
    window.wait_for("Scent: left 0.");
    window.click("Measure");
    window.wait_for("A: 20");
    window.0.hover_at(
        window
            .0
            .get_by_label("The sheet")
            .rect()
            .lerp_inside([0.3, 0.5]),
    );
    window.wait_for("pH 2.4");
    window.hash();
}

fn sheet_with_all_to_read(engine: &Engine) -> Window {
    let mut window = Window::sheet(
        engine.clone(),
        &format!("{SMALL}; probe = {{ name = 'A', at_mm = [4, 4] }}"),
        None,
    );
    window.stroke(&["vinegar"], &[[0.3, 0.5]]);
    window.stroke(&["Animals", "ant"], &[[0.7, 0.5]]);
    window.play_for(3);
    window
}

#[test]
fn the_window_never_waits_for_a_reading_and_asks_for_none_while_nothing_changes() {
    let engine = Engine::open("gpu").unwrap();
    let mut window = sheet_with_all_to_read(&engine);
    let traffic = || engine.gpu.as_ref().unwrap().traffic.take();
    traffic();
    read_everything(&mut window);
    let [copies, _, waits] = traffic();
    assert!(waits == 0 && copies > 4, "{copies} copies, {waits} waits");
    window.0.run_steps(20);
    assert_eq!(traffic(), [0; 3]);
}

#[test]
fn as_in_a_browser_the_window_does_all_its_work_without_waiting_for_the_device() {
    let folder = tempfile::tempdir().unwrap();
    let [save, scene, picture] =
        ["a.sheet", "a.toml", "a.png"].map(|name| folder.path().join(name));
    let engine = Engine::never_waiting();
    let mut window = sheet_with_all_to_read(&engine);
    // Its jobs have threads here, which may sleep.
    window.0.state_mut().services.background = Engine::twin();
    let traffic = || engine.gpu.as_ref().unwrap().traffic.take();
    traffic();
    read_everything(&mut window);
    let before = window.hash();
    window.stroke(&["Tools", "stirrer"], &[[0.3, 0.5]]);
    window.play_for(5);
    let after = window.hash();
    window.clicks(&["Record this reading", "Remove row 1", "Undo"]);
    assert_eq!(window.hash(), before);
    window.click("Redo");
    assert_eq!(window.hash(), after);
    window.file("Save…", &save);
    window.file("Export as a scene…", &scene);
    window.file("Save picture…", &picture);
    assert!(hash_of(&save) == after && hash_of(&scene) == after && picture.is_file());
    window.clicks(&["What if", "Keep this run", "Play both from the start"]);
    assert_eq!(traffic()[2], 0);

    window.clicks(&["Race", "Next trial", "Lander", "Test a pilot"]);
    traffic();
    window.clicks(&["Our network", "Fly it yourself", "Race", "Next trial"]);
    assert_eq!(traffic()[2], 0);
}

#[test]
fn a_lab_that_disagrees_with_its_twin_moves_the_window_there_with_its_work_and_says_why() {
    let mut gpu = Adapters::find().open(0).unwrap();
    gpu.wrong_constant = Some(("GRAVITY".into(), "9.7".into()));
    let mut window = Window::sheet(Engine::on(Arc::new(gpu)), SMALL, None);
    window.stroke(&["vinegar"], &[[0.3, 0.5]]);
    let before = window.hash();
    assert!(!window.device().contains("Rust twin"));
    window.click("Lander");
    assert!(
        window
            .wait_for("gives other results than the twin")
            .contains("(lander, fair")
    );
    assert!(window.device().contains("Rust twin"));
    window.clicks(&["OK", "Sheet"]);
    assert_eq!(window.hash(), before);
}

/// The window's slices may never grow large enough for a batch to ask for histograms.
#[test]
fn the_check_tries_the_races_histograms_however_short_the_slices() {
    let mut gpu = Adapters::find().open(0).unwrap();
    gpu.wrong_constant = Some(("BIN_SHIFT".into(), "12".into()));
    let doubt = crate::race::CHECK
        .vet(&Engine::on(Arc::new(gpu)).beside_a_window())
        .unwrap_err();
    assert!(
        doubt.to_string().contains("the device's sums differ"),
        "{doubt}"
    );
}

/// DirectX 12 cannot open a new device before that.
#[test]
fn nothing_holds_a_lost_device_once_the_window_has_moved_to_the_twin() {
    let engine = Engine::open("gpu").unwrap();
    let mut window = sheet_with_all_to_read(&engine);
    window.0.state_mut().services.screen = Some(crate::app::screen::Screen::new(
        engine.gpu.clone().unwrap(),
        wgpu::TextureFormat::Rgba8Unorm,
    ));
    read_everything(&mut window);
    window.clicks(&["Experiments", "Race", "Lander", "Sheet", "Sandbox"]);
    window.0.state_mut().services.screen = None;

    let gpu = engine.gpu.unwrap();
    let holders = gpu.holders();
    let buffer = gpu.zeroed::<u32>("kept", 1);
    gpu.device.destroy();
    drop(gpu);
    window
        .0
        .state_mut()
        .take_the_twin(&crate::Error::Device("lost".into()))
        .unwrap();
    // The harness keeps the last frame's shapes, which a real window would have taken with it.
    window.0.run_steps(2);
    assert!(
        holders.strong_count() > 0,
        "one buffer is enough to hold a device"
    );
    drop(buffer);
    assert!(crate::app::native::wait_until_dropped(&[holders]));
}

/// As Cmd-Q does on macOS.
#[test]
fn the_sheet_is_saved_when_the_program_ends_inside_the_event_loop() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::sheet(Engine::twin(), SMALL, Some(folder.path().into()));
    window.stroke(&["milk"], &[[0.3, 0.5]]);
    window.stroke(&["oil"], &[[0.6, 0.5]]);
    let last = window.hash();
    eframe::App::on_exit(&mut crate::app::native::Window {
        app: window.0.state_mut(),
        was_shown: &mut true,
    });
    assert_eq!(hash_of(&folder.path().join("autosave.sheet")), last);
}
