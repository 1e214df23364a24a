//! The tab of a user's model.

use super::*;

const COIN: &str = "
override heads: f32 = 1.0;
struct State { is_heads: bool }
struct Outcome { is_heads: bool, value: i32 }
fn start() -> State { return State(random_uniform() < heads); }
fn advance(s: ptr<function, State>) -> bool { return false; }
fn finish(s: State) -> Outcome { return Outcome(s.is_heads, 7); }";

#[test]
fn a_model_follows_its_controls_and_its_file_and_shows_a_mistake_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a coin's.wgsl");
    let save = |text: &str| std::fs::write(&path, text).unwrap();
    save(COIN);
    let mut window = Window::open(Engine::twin(), Opening::of(&path).unwrap(), None, 0.1);
    window.wait_for("true in 1,000,000");
    window.set("heads", "0");
    window.wait_for("true in 0");

    save(&COIN.replace("7)", "seven)"));
    assert!(window.wait_for("seven").contains("a coin's.wgsl:7:61: "));
    save(&COIN.replace("7)", "8)"));
    window.wait_for("median 8");
    assert!(window.0.query_by_label_contains("seven").is_none());
    window.click("Ten times as many");
    window.wait_for("Stop");
    window.wait_for("Ten times as many");
    let command = window.copied("Copy command");
    assert!(command.ends_with("a coin'\\''s.wgsl' --trials 10000000 --seed 1 --set heads=0"));

    save(&COIN.replace("return false;", "while true {} return false;"));
    window.wait_for("does not end");
}

#[test]
fn an_example_is_copied_to_a_file_which_is_then_followed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.wgsl");
    let mut window = Window::race("");
    window.click("Model");
    window.wait_for("ruined");
    window.with_file("Copy to edit…", &path);
    window.wait_for("Save the file in any editor");
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text.replace("ruined", "broke")).unwrap();
    window.wait_for("broke");
}
