//! Buttons to fly by, for a screen with no keys.

use std::collections::BTreeMap;

use egui::{Event, Pos2, TouchId, TouchPhase, Ui, vec2};

use crate::lander::stick::Stick;

#[derive(Default)]
pub(super) struct Pad {
    /// egui follows one pointer, but a pilot needs both thumbs.
    fingers: BTreeMap<TouchId, Pos2>,
}

impl Pad {
    /// Where fingers are, with those that came and went within this frame.
    fn touched(&mut self, ui: &Ui) -> Vec<Pos2> {
        let mut places = Vec::new();
        ui.input(|input| {
            for event in &input.events {
                let &Event::Touch { id, phase, pos, .. } = event else {
                    continue;
                };
                match phase {
                    TouchPhase::Start | TouchPhase::Move => _ = self.fingers.insert(id, pos),
                    TouchPhase::End | TouchPhase::Cancel => places.extend(self.fingers.remove(&id)),
                }
            }
            if !input.any_touches() {
                self.fingers.clear();
            }
        });
        places.extend(self.fingers.values());
        places
    }

    /// Turning is under the left thumb, and thrust under the right.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Stick> {
        let fingers = self.touched(ui);
        let size = vec2((ui.available_width() / 4.0 - 12.0).min(120.0), 52.0);
        let gap = ui.available_width() - 4.0 * (size.x + ui.spacing().item_spacing.x);
        let held = |ui: &mut Ui, words: &str, label: &str| {
            let place = egui::Rect::from_min_size(ui.cursor().min, size);
            let is_touched = fingers.iter().any(|&finger| place.contains(finger));
            let button = egui::Button::new(words).selected(is_touched);
            let response = ui.put(place, button.sense(egui::Sense::drag()));
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
            is_touched || fingers.is_empty() && response.is_pointer_button_down_on()
        };
        let left = held(ui, "⏴ Left", "Turn left");
        let right = held(ui, "Right ⏵", "Turn right");
        ui.add_space(gap.max(0.0));
        let down = held(ui, "⏷ Less", "Less thrust");
        let up = held(ui, "⏶ Thrust", "More thrust");
        Stick::of_buttons([right, left, up, down])
    }
}
