//! The bar under the sandbox: time, undo, pace, and the way to its panels and files.

use egui::{Key, Modifiers, Ui};

use super::Sandbox;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::Result;
use crate::sheet::data::facts::Pace;
use crate::sheet::scene::Scene;

impl Sandbox {
    fn undo_buttons(&mut self, ui: &mut Ui, services: &Services) -> Result<()> {
        let redo_keys = [
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
            (Modifiers::COMMAND, Key::Y),
        ];
        // Redo's keys are looked for first, since undo's are a part of them.
        let by_keys = [&redo_keys[..], &[(Modifiers::COMMAND, Key::Z)]].map(|keys| {
            keys.iter()
                .any(|&(with, key)| widgets::shortcut(ui, with, key))
        });
        for (forward, glyph, label) in [(false, "⮪ Undo", "Undo"), (true, "⮫ Redo", "Redo")] {
            let button = ui
                .add_enabled_ui(self.history.can_go(forward), |ui| {
                    widgets::glyph_button(ui, glyph, label)
                })
                .inner;
            if (button.clicked() || by_keys[usize::from(!forward)]) && self.history.can_go(forward)
            {
                self.history.go(forward, services, &mut self.stage)?;
                self.autosave.edits += 1;
            }
        }
        Ok(())
    }

    fn restart_buttons(&mut self, ui: &mut Ui, services: &Services) -> Result<()> {
        let again = widgets::glyph_button(ui, "⟲ Start again", "Start again")
            .on_hover_text("Back to the scene as it was opened. Your table of readings stays");
        let clear = widgets::glyph_button(ui, "🗑 Clear", "Clear")
            .on_hover_text("A clean sheet of the same size");
        let scene = if again.clicked() {
            self.opening.clone()
        } else if clear.clicked() {
            let Scene {
                size_mm,
                cell_mm,
                room_c,
                seed,
                ..
            } = self.opening;
            let catalogue = self.stage.simulation.scene().catalogue.clone();
            let mut blank = Scene {
                size_mm,
                cell_mm,
                room_c,
                seed,
                ..Scene::blank(catalogue)
            };
            blank.facts.pace = self.stage.simulation.pace();
            // In a lesson, there must still be a way back to what was laid out.
            if self.opening.notes.lesson == Default::default() {
                self.opening = blank.clone();
            }
            blank
        } else {
            return Ok(());
        };
        self.kept
            .iter_mut()
            .for_each(|kept| kept.forget_difference());
        self.start_over(services, scene)
    }

    fn pace_buttons(&mut self, ui: &mut Ui) -> Result<()> {
        for (pace, label, help) in [
            (
                Pace::Play,
                "Play pace",
                "Slow things, such as drying and a trail's fading, are quick enough to watch",
            ),
            (
                Pace::Life,
                "Life pace",
                "Things take as long as in life, as far as we know. Sources says which figures are only estimates",
            ),
        ] {
            let is_now = self.stage.simulation.pace() == pace;
            if ui
                .selectable_label(is_now, label)
                .on_hover_text(help)
                .clicked()
                && !is_now
            {
                self.edit(|stage| stage.simulation.change(Some(pace), &[]))?;
            }
        }
        Ok(())
    }

    pub(super) fn bar(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        ui.spacing_mut().item_spacing.x = 5.0;
        if widgets::is_phone(ui) && !self.has_its_whole_bar {
            self.stage.playback.play_button(ui);
            self.undo_buttons(ui, services)?;
            self.file_menu(ui, services)?;
            self.has_its_whole_bar = ui.button("More…").clicked();
            return Ok(());
        }
        self.stage.transport(ui)?;
        ui.separator();
        self.undo_buttons(ui, services)?;
        self.restart_buttons(ui, services)?;
        ui.separator();
        self.pace_buttons(ui)?;
        ui.separator();
        self.sides
            .buttons(ui, &self.stage.simulation.scene().notes.lesson);
        self.file_menu(ui, services)?;
        if widgets::is_phone(ui) {
            self.has_its_whole_bar = !ui.button("Fewer").clicked();
        }
        Ok(())
    }
}
