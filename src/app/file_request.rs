//! Asking for a file's name: typed, or chosen in the system's own chooser.

use std::path::Path;
use std::task::{Context, Poll, Waker};

use egui::{RichText, Ui};

use super::chooser::{Chooser, Choosing};
use super::widgets;
use crate::error::Result;

type WithFile = Box<dyn FnMut(&Path) -> Result<()>>;

pub(super) const IN_A_BROWSER: bool = cfg!(target_family = "wasm");

/// rfd reports a desktop that has no chooser just as it does a cancelled choice, so this must be
/// true of both.
const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos", target_family = "wasm")) {
    "No file was chosen."
} else {
    "No file was chosen. If no chooser appeared, type the name here, or install \
     xdg-desktop-portal or zenity."
};

pub(super) struct FileRequest {
    title: &'static str,
    path: String,
    saving: bool,
    act: WithFile,
    /// The system's chooser, while it is open.
    chooser: Option<Choosing>,
    /// What came of the last try, and whether that was an error.
    outcome: Option<(String, bool)>,
}

pub(super) enum Answer {
    NotYet,
    Cancelled,
    /// With a line that says what was done.
    Done(String),
}

impl FileRequest {
    pub fn new(title: &'static str, path: String, saving: bool, act: WithFile) -> Self {
        Self {
            title,
            path,
            saving,
            act,
            chooser: None,
            outcome: None,
        }
    }

    pub fn browse(&mut self, chooser: &Chooser) {
        let name = Path::new(&self.path).file_name().unwrap_or_default();
        self.chooser = Some(chooser.choose(self.title, &name.to_string_lossy(), self.saving));
        self.outcome = None;
    }

    /// Says whether a file has just been chosen.
    fn poll_chooser(&mut self, ui: &Ui) -> bool {
        let Some(chooser) = &mut self.chooser else {
            return false;
        };
        let Poll::Ready(chosen) = chooser
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        else {
            ui.ctx().request_repaint_after_secs(0.1);
            return false;
        };
        self.chooser = None;
        match &chosen {
            Some(path) => self.path = path.display().to_string(),
            None => self.outcome = Some((NOTHING_CHOSEN.into(), false)),
        }
        ui.ctx().request_repaint();
        chosen.is_some()
    }

    /// Says whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui, chooser: &Chooser) -> bool {
        let label = ui.label("File");
        let width = ui.available_width() - if IN_A_BROWSER { 10.0 } else { 90.0 };
        let field = ui
            .add(egui::TextEdit::singleline(&mut self.path).desired_width(width))
            .labelled_by(label.id);
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        // On a tablet that would bring up the keyboard.
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.has_touch_screen())
        {
            field.request_focus();
        }
        let browse = egui::Button::new("Browse…");
        if !IN_A_BROWSER && ui.add_enabled(self.chooser.is_none(), browse).clicked() {
            self.browse(chooser);
        }
        is_entered
    }

    pub fn show(&mut self, ui: &mut Ui, chooser: &Chooser) -> Answer {
        let mut confirmed = false;
        let mut cancelled = false;
        // There, a name that is typed leads to no file.
        let only_picks = IN_A_BROWSER && !self.saving;
        let modal = egui::Modal::new("file".into()).show(ui.ctx(), |ui| {
            ui.set_width(widgets::dialog_width(ui, 540.0));
            ui.heading(self.title);
            if only_picks {
                ui.label("You can also drop a file anywhere on this page.");
            } else {
                confirmed = ui.horizontal(|ui| self.name_field(ui, chooser)).inner;
            }
            if let Some((text, is_error)) = &self.outcome {
                let colour = if *is_error {
                    ui.visuals().error_fg_color
                } else {
                    ui.visuals().text_color()
                };
                ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
            }
            ui.horizontal(|ui| {
                let replacing = self.saving && Path::new(&self.path).exists();
                let verb = match (self.saving, IN_A_BROWSER) {
                    _ if replacing => "Replace it",
                    (true, false) => "Save",
                    (true, true) => "Download",
                    (false, false) => "Open",
                    (false, true) => "Choose a file…",
                };
                match ui.button(verb).clicked() {
                    true if only_picks => self.browse(chooser),
                    is_clicked => confirmed |= is_clicked,
                }
                cancelled = ui.button("Cancel").clicked();
            });
        });
        confirmed |= self.poll_chooser(ui) && only_picks;
        if !confirmed {
            return if cancelled || modal.should_close() {
                Answer::Cancelled
            } else {
                Answer::NotYet
            };
        }
        ui.ctx().request_repaint();
        match (self.act)(Path::new(&self.path)) {
            Ok(()) => Answer::Done(format!(
                "{} {}",
                if self.saving { "Saved" } else { "Opened" },
                self.path
            )),
            Err(error) => {
                self.outcome = Some((error.to_string(), true));
                Answer::NotYet
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;

    use super::*;

    fn shown_with(chooser: Choosing) -> egui_kittest::Harness<'static, FileRequest> {
        let request = FileRequest::new("Open", "typed.toml".into(), false, Box::new(|_| Ok(())));
        let request = FileRequest {
            chooser: Some(chooser),
            ..request
        };
        let mut harness = egui_kittest::Harness::new_ui_state(
            |ui, request| _ = request.show(ui, &Default::default()),
            request,
        );
        harness.run_steps(3);
        harness
    }

    #[test]
    fn the_window_goes_on_beside_the_chooser_and_says_when_it_gives_nothing() {
        assert_eq!(
            shown_with(Box::pin(std::future::pending())).state().path,
            "typed.toml"
        );
        let file = std::path::PathBuf::from("chosen.toml");
        assert_eq!(
            shown_with(Box::pin(std::future::ready(Some(file))))
                .state()
                .path,
            "chosen.toml"
        );
        let without = shown_with(Box::pin(std::future::ready(None)));
        assert!(
            without.query_by_label(NOTHING_CHOSEN).is_some()
                && without.state().path == "typed.toml"
        );
    }
}
