//! The menu of shipped lessons, and the strip in which any lesson gives its instructions.

use egui::{Align, Layout, RichText, Ui};

use super::widgets;
use crate::brief::Brief;
use crate::opening::LESSONS;

/// Gives the name of the one that is chosen.
pub(super) fn menu(ui: &mut Ui) -> Option<&'static str> {
    let shown = ui.menu_button("Lessons", |ui| {
        let chosen = LESSONS
            .iter()
            .filter(|(_, line)| ui.button(*line).clicked());
        chosen
            .map(|(name, _)| *name)
            .fold(None, |_, name| Some(name))
    });
    shown.inner.flatten()
}

/// A longer step scrolls.
const TALLEST_STEP: f32 = 100.0;

#[derive(Default)]
pub(super) struct Instructions {
    step: usize,
    is_folded: bool,
}

impl Instructions {
    fn buttons(&mut self, ui: &mut Ui, steps: usize) {
        // A phone needs the room for the title.
        let is_brief = widgets::is_phone(ui);
        let fold = match self.is_folded {
            true => "Show the steps",
            false if is_brief => "Hide",
            false => "Hide the steps",
        };
        self.is_folded ^= ui.button(fold).clicked();
        if steps > 1 && !self.is_folded {
            let [next, back] = if is_brief {
                ["⏵", "⏴"]
            } else {
                ["Next step", "Back"]
            };
            let button = |ui: &mut Ui, words, label, is_possible, is_urged| {
                let button =
                    ui.add_enabled(is_possible, egui::Button::new(words).selected(is_urged));
                button.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, is_possible, label)
                });
                usize::from(button.clicked())
            };
            let has_next = self.step + 1 < steps;
            self.step += button(ui, next, "Next step", has_next, has_next);
            self.step -= button(ui, back, "Back", self.step > 0, false);
            ui.weak(match is_brief {
                true => format!("{}/{steps}", self.step + 1),
                false => format!("Step {} of {steps}", self.step + 1),
            });
        }
    }

    /// Across the top of a lab. It is as tall as its longest step, so that nothing under it moves.
    pub fn show(&mut self, ui: &mut Ui, brief: &Brief) {
        let steps = brief.steps();
        if brief.title.is_empty() && steps.is_empty() {
            return;
        }
        self.step = self.step.min(steps.len().saturating_sub(1));
        let frame = widgets::panel_frame(ui).fill(widgets::themed(ui, 0xfdf6dc, 0x30301f));
        egui::Panel::top("instructions")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if !steps.is_empty() {
                            self.buttons(ui, steps.len());
                        }
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(
                                egui::Label::new(RichText::new(&brief.title).heading()).truncate(),
                            );
                        });
                    });
                });
                let Some(step) = steps.get(self.step).filter(|_| !self.is_folded) else {
                    return;
                };
                let font = egui::FontId::proportional(15.0);
                let height_of = |text: &String| {
                    let width = ui.available_width() - 1.0;
                    ui.painter()
                        .layout(text.clone(), font.clone(), Default::default(), width)
                        .size()
                        .y
                };
                let height = steps
                    .iter()
                    .map(height_of)
                    .fold(0.0, f32::max)
                    .min(TALLEST_STEP)
                    + 1.0;
                egui::ScrollArea::vertical()
                    .id_salt(self.step)
                    .auto_shrink(false)
                    .min_scrolled_height(height)
                    .max_height(height)
                    .show(ui, |ui| ui.label(RichText::new(step).font(font)));
            });
    }
}
