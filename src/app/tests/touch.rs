//! Fingers, on the sheet and on the rocket's buttons.

use egui::{Event, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};

use super::sandbox::SMALL;
use super::*;

impl Window {
    /// The first finger is the pointer too, as both winit and the browser have it.
    fn finger(&mut self, number: u64, phase: TouchPhase, pos: Pos2) {
        let events = &mut self.0.input_mut().events;
        events.push(Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(number),
            phase,
            pos,
            force: None,
        });
        if number == 0 {
            events.push(match phase {
                TouchPhase::Move => Event::PointerMoved(pos),
                _ => Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: phase == TouchPhase::Start,
                    modifiers: Default::default(),
                },
            });
        }
        self.0.step();
    }

    fn sheet_rect(&self) -> egui::Rect {
        self.0.get_by_label("The sheet").rect()
    }
}

#[test]
fn a_finger_draws_what_a_mouse_does_and_neither_a_hold_nor_a_pinch_pours() {
    let mut by_mouse = Window::sheet(Engine::twin(), SMALL, None);
    let mut window = Window::sheet(Engine::twin(), SMALL, None);
    for window in [&mut by_mouse, &mut window] {
        window.hash();
        window.clicks(&["vinegar", "Straight lines"]);
    }
    by_mouse.drag_on("The sheet", &[[0.3, 0.5], [0.5, 0.5]]);
    let [from, to] = [0.3, 0.5].map(|x| window.sheet_rect().lerp_inside([x, 0.5]));
    window.finger(0, TouchPhase::Start, from);
    window.finger(0, TouchPhase::Move, to);
    window.finger(0, TouchPhase::End, to);
    let drawn = window.hash();
    assert_eq!(drawn, by_mouse.hash());

    window.finger(0, TouchPhase::Start, from + vec2(3.0, 0.0));
    window.0.run_steps(30);
    window.wait_for("pH 2.4");
    window.finger(0, TouchPhase::End, from);
    assert_eq!(window.hash(), drawn);

    let height = window.sheet_rect().height();
    window.finger(0, TouchPhase::Start, from);
    window.finger(1, TouchPhase::Start, to);
    for step in 1..=4 {
        let apart = (to - from) * 0.025 * step as f32;
        window.finger(0, TouchPhase::Move, from - apart);
        window.finger(1, TouchPhase::Move, to + apart);
    }
    window.finger(1, TouchPhase::End, to);
    window.finger(0, TouchPhase::End, from);
    let grown = window.sheet_rect().height() / height;
    assert!(
        (1.15..1.25).contains(&grown),
        "fingers 1.2 times as far apart gave {grown}"
    );
    assert_eq!(window.hash(), drawn);
}

#[test]
fn two_thumbs_thrust_and_turn_at_once() {
    let mut window = Window::lander(Default::default());
    window.0.set_size(vec2(390.0, 844.0));
    window.click("Fly it yourself");
    window.0.run_steps(4);
    let [thrust, right] =
        ["More thrust", "Turn right"].map(|name| window.0.get_by_label(name).rect().center());
    window.finger(0, TouchPhase::Start, thrust);
    window.finger(1, TouchPhase::Start, right);
    window.0.run_steps(25);
    assert!(window.gauge("Tilted ") > 15.0 && window.gauge("Sinking ") == 0.0);
    window.finger(1, TouchPhase::End, right);
    window.0.run_steps(25);
    assert!(window.gauge("Tilted ") < 3.0 && window.gauge("Sinking ") == 0.0);
}
