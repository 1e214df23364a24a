//! The Share dialog.

use super::sandbox::{SMALL, hash_of};
use super::*;
use crate::link;

impl Window {
    fn shared(&mut self) -> String {
        self.wait_for("Copy the link");
        self.0.run_steps(2);
        self.0.get_by_label("Copy the link").click_accesskit();
        self.0.step();
        let mut commands = self.0.output().platform_output.commands.iter();
        let copied = commands.find_map(|command| match command {
            egui::OutputCommand::CopyText(link) => Some(link.clone()),
            _ => None,
        });
        self.click("Close");
        copied.expect("nothing was copied")
    }
}

#[test]
fn what_was_opened_is_shared_with_the_link_that_the_command_prints() {
    for name in [
        "race",
        "lesson-race",
        "lesson-lander",
        "moon",
        "lesson-fizz",
        "tests/data/format-1/pilot.toml",
    ] {
        let opening = || Opening::of(name.as_ref()).unwrap();
        let mut window = Window::open(Engine::twin(), opening(), None, 0.1);
        window.click("Share");
        assert_eq!(
            window.shared(),
            format!("#{}", link::fragment_of(&opening()).unwrap()),
            "{name}"
        );
    }
}

#[test]
fn a_shared_replay_ends_with_the_windows_hash_and_the_address_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Window::sheet(Engine::twin(), SMALL, Some(folder.path().into()));
    let mut window = open();
    window.stroke(&["milk"], &[[0.3, 0.5], [0.6, 0.4]]);
    window.play_for(4);
    let hash = window.hash();
    window.click("Share");
    window.type_into(
        "The address of your web copy",
        "https://school.example/lab/",
    );
    window.wait_for("The link as a QR code");
    let Opening::Sheet(Some(mut start)) = link::open(&window.shared()).unwrap() else {
        panic!("it is not a sheet");
    };
    let path = folder.path().join("shared.toml");
    std::fs::write(&path, start.scene().to_toml()).unwrap();
    assert_eq!(hash_of(&path), hash);

    let mut next_visit = open();
    next_visit.click("Share");
    assert!(
        next_visit
            .shared()
            .starts_with("https://school.example/lab/#v1.")
    );
}
