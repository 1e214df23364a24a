//! The real window, on a display of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::Folder;

struct Xvfb(Child, String);

impl Xvfb {
    fn start() -> Self {
        let arguments = [
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1440x900x24",
        ];
        let mut xvfb = Self(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .spawn()
                .expect("scripts/test installs Xvfb"),
            ":".into(),
        );
        BufReader::new(xvfb.0.stdout.take().unwrap())
            .read_line(&mut xvfb.1)
            .unwrap();
        xvfb
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn all_three_tabs_move_and_the_sheet_looks_the_same_from_either_engine() {
    let folder = Folder::new();
    let xvfb = Xvfb::start();
    // The middle of the window, where each lab's picture is.
    let picture = |what: &str, device: &str, at_s: f64| {
        let mut command = folder.command(&format!(
            "app {what} --screenshot shot.png --at {at_s} --device {device}"
        ));
        let output = command
            .env("DISPLAY", xvfb.1.trim())
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let (width, height, pixels) = folder.png("shot.png");
        let rows = pixels
            .chunks(3 * width as usize)
            .take(height as usize / 2)
            .skip(height as usize / 6);
        rows.flat_map(|row| &row[3 * (width as usize / 4)..3 * (3 * width as usize / 4)])
            .copied()
            .collect::<Vec<u8>>()
    };
    for (what, early, late) in [
        ("race", 5.0, 25.0),
        ("lander", 1.0, 5.0),
        ("four-fields", 0.3, 1.5),
    ] {
        let before = picture(what, "gpu", early);
        let after = picture(what, "gpu", late);
        let changed = before
            .iter()
            .zip(&after)
            .filter(|(a, b)| a.abs_diff(**b) > 8)
            .count();
        assert!(changed > 5000, "{what}: {changed}");
        assert!(what != "four-fields" || after == picture(what, "cpu", late));
    }
}

/// A window that is driven from outside, and killed when dropped.
struct Driven<'a>(Child, &'a Xvfb, String);

impl<'a> Driven<'a> {
    fn open(folder: &Folder, xvfb: &'a Xvfb, line: &str) -> Self {
        let child = folder
            .command(line)
            .env("DISPLAY", xvfb.1.trim())
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap();
        let mut driven = Self(child, xvfb, String::new());
        driven.2 = driven.xdotool("search --sync --onlyvisible --name ^fieldtrial$");
        driven.xdotool(&format!("windowfocus --sync {} sleep 2", driven.2));
        driven
    }

    fn xdotool(&self, line: &str) -> String {
        let mut command = Command::new("timeout");
        let output = command
            .args(["60", "xdotool"])
            .args(line.split_whitespace())
            .env("DISPLAY", self.1.1.trim())
            .output()
            .unwrap();
        assert!(output.status.success(), "xdotool {line}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Presses a key that asks for a file, and gives a name.
    fn with_file(&self, key: &str, name: &str) {
        self.xdotool(&format!("key ctrl+{key} sleep 1 key ctrl+a type {name}"));
        self.xdotool("sleep 0.5 key Return sleep 1");
    }
}

impl Drop for Driven<'_> {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn wait_for(folder: &Folder, name: &str) {
    let appears = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        folder.0.path().join(name).exists()
    };
    assert!((0..600).any(appears), "{name} was not written");
}

#[test]
fn a_real_window_is_painted_on_saved_undone_opened_and_killed() {
    let folder = Folder::new();
    let xvfb = Xvfb::start();
    folder.write(
        "small.toml",
        "format = 1\nsize_mm = [48, 32]\ncell_mm = 1\n[[probe]]\nname = 'all'\nat_mm = [24, \
         16]\nradius_mm = 40",
    );
    let window = Driven::open(&folder, &xvfb, "app small.toml --device gpu");
    let written = |key: &str, name: &str| {
        window.with_file(key, name);
        wait_for(&folder, name);
        let result = folder.json(&format!("sheet run {name} --device cpu"));
        (
            result["state_hash"].clone(),
            result["probes"]["all"]["water_g"].as_f64().unwrap() > 0.0,
        )
    };
    let before = written("s", "before.sheet");
    window.xdotool(
        "mousemove 700 400 sleep 0.3 mousedown 1 sleep 0.3 mousemove 900 450 sleep 0.3 mouseup 1 \
         sleep 0.5",
    );
    let painted = written("s", "painted.sheet");
    assert!(painted.1 && !before.1);
    assert_eq!(written("e", "painted.toml"), painted);
    window.xdotool("key ctrl+z sleep 1");
    assert_eq!(written("s", "undone.sheet"), before);
    window.with_file("o", "painted.sheet");
    assert_eq!(written("s", "opened.sheet"), painted);

    wait_for(&folder, "fieldtrial/autosave.sheet");
    drop(window);
    assert_eq!(
        folder.json("sheet run fieldtrial/autosave.sheet")["ledger"]["mass"]["residual"],
        0
    );
}

#[test]
fn a_window_whose_device_is_destroyed_opens_again_with_its_sheet() {
    let folder = Folder::new();
    let xvfb = Xvfb::start();
    // With the pass remembered, the loss comes while the sheet plays.
    folder.json("sheet run four-fields --seconds 0 --device gpu");
    let mut command = folder.command("app four-fields --device gpu --screenshot lost.png --at 3");
    command.env("FIELDTRIAL_LOSE_DEVICE_AT", "40");
    let output = command
        .env("DISPLAY", xvfb.1.trim())
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success()
            && said.contains("goes on with the twin")
            && !said.contains("still held"),
        "{said}"
    );
    assert_eq!(folder.png("lost.png").0, 1400);
}

#[test]
fn the_window_opens_on_opengl_and_past_an_adapter_that_cannot_draw() {
    let folder = Folder::new();
    let xvfb = Xvfb::start();
    let show = |device: &str, (variable, value): (&str, &str)| {
        let mut command = folder.command(&format!(
            "app four-fields --screenshot shot.png --at 0.5 --device {device}"
        ));
        command
            .env(variable, value)
            .env("DISPLAY", xvfb.1.trim())
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap()
    };
    let sheet_in_picture = |device: &str, setting| {
        let output = show(device, setting);
        assert!(
            output.status.success(),
            "{setting:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let (width, _, pixels) = folder.png("shot.png");
        pixels[3 * width as usize * 200..3 * width as usize * 700].to_vec()
    };
    // RADV lists the card that this names, and cannot open it.
    let opengl = ("WGPU_BACKEND", "gl");
    let unusable = ("RADV_FORCE_FAMILY", "navi21");
    let usual = sheet_in_picture("cpu", ("WGPU_BACKEND", "vulkan"));
    for (device, setting) in [
        ("gpu", opengl),
        ("cpu", opengl),
        ("cpu", unusable),
        ("auto", unusable),
    ] {
        let differing = usual
            .iter()
            .zip(sheet_in_picture(device, setting))
            .filter(|(a, b)| a.abs_diff(*b) > 8)
            .count();
        assert!(
            differing < usual.len() / 1000,
            "{device}, {setting:?}: {differing}"
        );
    }
    let named = show("navi21", unusable);
    assert!(
        named.status.code() == Some(1) && String::from_utf8_lossy(&named.stderr).contains("NAVI21")
    );
}

#[test]
fn without_a_display_the_window_says_so() {
    let output = Folder::new()
        .command("")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("cannot open a window")
    );
}
