//! What a finger on the sheet means. It is not known at first, and a pinch or a look must pour nothing,
//! so its press is held back until it moves or lifts.

use egui::{Event, PointerButton, Pos2, TouchPhase, Ui};

/// A finger that stays within so many points for so long is asking what lies there.
const STILL_POINTS: f32 = 8.0;
const HOLD_S: f64 = 0.5;
/// On a slow machine, one frame can last that long before the first movement is heard of.
const HOLD_FRAMES: u64 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Finger {
    /// Or the pointer is a mouse.
    #[default]
    Up,
    Undecided {
        at: Pos2,
        since_s: f64,
        since_frame: u64,
    },
    Drawing {
        at: Pos2,
    },
    /// Reading, or pinching with another.
    Looking,
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    }
}

impl Finger {
    /// egui takes a long touch for a right click, after which nothing is hovered.
    pub fn reading_at(self, ui: &Ui) -> Option<Pos2> {
        ui.input(|input| input.pointer.latest_pos())
            .filter(|_| self == Self::Looking)
    }

    /// This frame's events, as a mouse would have made them to do the same to the sheet.
    pub fn events(&mut self, ui: &Ui) -> Vec<Event> {
        let (raw, now_s, is_pinching, is_touched) = ui.input(|input| {
            (
                input.events.clone(),
                input.time,
                input.multi_touch().is_some(),
                input.any_touches(),
            )
        });
        let begins = |event: &Event| {
            matches!(
                event,
                Event::Touch {
                    phase: TouchPhase::Start,
                    ..
                }
            )
        };
        let has_landed = raw.iter().any(begins);
        let frame = ui.ctx().cumulative_frame_nr();
        let mut events = Vec::new();
        if is_pinching && let Self::Drawing { at } = std::mem::replace(self, Self::Looking) {
            events.push(button(at, false));
        }
        for event in raw {
            match (*self, &event) {
                (
                    Self::Up,
                    &Event::PointerButton {
                        pos, pressed: true, ..
                    },
                ) if has_landed => {
                    *self = Self::Undecided {
                        at: pos,
                        since_s: now_s,
                        since_frame: frame,
                    };
                }
                (Self::Undecided { at, .. }, &Event::PointerMoved(to)) => {
                    if at.distance(to) > STILL_POINTS {
                        events.extend([button(at, true), event]);
                        *self = Self::Drawing { at: to };
                    }
                }
                (Self::Undecided { at, .. }, Event::PointerButton { pressed: false, .. }) => {
                    events.extend([button(at, true), button(at, false)]);
                    *self = Self::Up;
                }
                (Self::Drawing { .. }, &Event::PointerMoved(at)) => {
                    events.push(event);
                    *self = Self::Drawing { at };
                }
                (Self::Looking, Event::PointerButton { .. }) => {}
                _ => events.push(event),
            }
        }
        match *self {
            // The system may take a touch away, and then sends no release.
            Self::Drawing { at } if !is_touched => {
                events.push(button(at, false));
                *self = Self::Up;
            }
            _ if !is_touched => *self = Self::Up,
            Self::Undecided {
                since_s,
                since_frame,
                ..
            } if now_s - since_s >= HOLD_S && frame - since_frame >= HOLD_FRAMES => {
                *self = Self::Looking
            }
            Self::Undecided { .. } => ui.ctx().request_repaint(),
            _ => {}
        }
        events
    }
}
