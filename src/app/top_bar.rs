//! The bar over every lab: its tabs, and what belongs to no lab.

use egui::{Align, Layout, RichText, Ui};

use super::sharing::Sharing;
use super::{App, appearance, lessons, widgets};
use crate::error::Result;
use crate::opening::{LABS, Opening};

/// In points: the widths from which all the buttons fit, a lab's pages do, the text's size and the theme
/// do, and our name does.
const ROOM_FOR_BUTTONS: f32 = 1070.0;
const ROOM_FOR_PAGES: f32 = 950.0;
const ROOM_FOR_APPEARANCE: f32 = 700.0;
const ROOM_FOR_NAME: f32 = 500.0;

impl App {
    fn pages(&mut self, ui: &mut Ui) {
        self.labs[self.tab].iter_mut().for_each(|lab| lab.pages(ui));
    }

    /// From right to left.
    fn shared_buttons(&mut self, ui: &mut Ui, width: f32) -> Result<()> {
        let bar_bottom = ui.max_rect().bottom() + 10.0;
        if width >= ROOM_FOR_APPEARANCE {
            appearance::buttons(ui);
        }
        if width >= ROOM_FOR_BUTTONS {
            ui.menu_button("Details", |ui| ui.label(self.services.computing_on()));
            self.recorder.buttons(ui, &mut self.services, bar_bottom);
        } else {
            let more = ui.menu_button("☰", |ui| {
                ui.set_max_width(240.0);
                if width < ROOM_FOR_APPEARANCE {
                    ui.horizontal(appearance::buttons);
                }
                self.recorder.buttons(ui, &mut self.services, bar_bottom);
                widgets::note(ui, &self.services.computing_on());
            });
            more.response
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "More"));
        }
        let filmed = self.recorder.film(ui, &mut self.services);
        let lab = self.labs[self.tab].as_mut();
        let lab = lab.filter(|_| LABS[self.tab] != "Model");
        let share = ui
            .add_enabled(lab.is_some(), egui::Button::new("Share"))
            .on_hover_text("A link that opens this somewhere else");
        if let Some(lab) = lab.filter(|_| share.clicked()) {
            lab.pause();
            let brief = &self.briefs[self.tab].0;
            let choices = lab.to_share().into_iter();
            let choices = choices.map(|(what, opening)| (what, opening.with_brief(brief)));
            self.sharing = Some(Sharing::new(&self.services, choices));
        }
        let lesson = lessons::menu(ui).map(Opening::of_lesson).transpose()?;
        filmed.and(lesson.map_or(Ok(()), |lesson| self.open(lesson)))
    }

    pub(super) fn top_bar(&mut self, ui: &mut Ui) -> Result<()> {
        let width = ui.available_width();
        let has_pages = ["Lander", "Sheet"].contains(&LABS[self.tab]);
        if width < ROOM_FOR_NAME {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
        }
        let first_row = ui.horizontal(|ui| {
            if width >= ROOM_FOR_NAME {
                ui.label(
                    RichText::new("fieldtrial")
                        .size(19.0)
                        .color(widgets::ACCENT),
                );
                ui.add_space(8.0);
            }
            for (number, name) in LABS.iter().copied().enumerate() {
                ui.selectable_value(&mut self.tab, number, RichText::new(name).size(17.0));
            }
            if has_pages && width >= ROOM_FOR_PAGES {
                ui.separator();
                self.pages(ui);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.shared_buttons(ui, width)
            })
            .inner
        });
        if has_pages && width < ROOM_FOR_PAGES {
            ui.horizontal(|ui| self.pages(ui));
        }
        first_row.inner
    }
}
