//! The real window, on a display of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::Folder;

struct Xvfb(Child, String);

impl Xvfb {
    fn start() -> Self {
        let arguments = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1440x900x24"];
        let mut xvfb = Self(
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("scripts/test installs Xvfb"),
            ":".into(),
        );
        BufReader::new(xvfb.0.stdout.take().unwrap()).read_line(&mut xvfb.1).unwrap();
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
    let (folder, xvfb) = (Folder::new(), Xvfb::start());
    // The middle of the window, where each lab's picture is.
    let picture = |what: &str, device: &str, at_s: f64| {
        let mut command = folder.command(&format!("app {what} --screenshot shot.png --at {at_s} --device {device}"));
        let output = command.env("DISPLAY", xvfb.1.trim()).env_remove("WAYLAND_DISPLAY").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let (width, height, pixels) = folder.png("shot.png");
        let rows = pixels.chunks(3 * width as usize).take(height as usize / 2).skip(height as usize / 6);
        rows.flat_map(|row| &row[3 * (width as usize / 4)..3 * (3 * width as usize / 4)]).copied().collect::<Vec<u8>>()
    };
    for (what, early, late) in [("race", 5.0, 25.0), ("lander", 1.0, 5.0), ("four-fields", 0.3, 1.5)] {
        let (before, after) = (picture(what, "gpu", early), picture(what, "gpu", late));
        let changed = before.iter().zip(&after).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(changed > 5000, "{what}: {changed}");
        assert!(what != "four-fields" || after == picture(what, "cpu", late));
    }
}

#[test]
fn without_a_display_the_window_says_so() {
    let output = Folder::new().command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot open a window")
    );
}
