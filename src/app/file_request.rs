//! Asking for a file's name: typed, or chosen in the system's own chooser.

use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use egui::{RichText, Ui};

use crate::error::Result;

type WithFile = Box<dyn FnMut(&Path) -> Result<()>>;
type Chooser = Pin<Box<dyn Future<Output = Option<rfd::FileHandle>>>>;

/// rfd reports a desktop that has no chooser just as it does a cancelled choice, so this must be
/// true of both.
const NOTHING_CHOSEN: &str = if cfg!(any(windows, target_os = "macos")) {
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
    chooser: Option<Chooser>,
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

    /// The chooser runs beside the window. A blocking one would start an event loop inside winit's,
    /// which macOS can answer by ending the program.
    fn browse(&mut self, dialog: &rfd::AsyncFileDialog) {
        let name = Path::new(&self.path)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let dialog = dialog.clone().set_title(self.title).set_file_name(name);
        self.chooser = Some(if self.saving {
            Box::pin(dialog.save_file())
        } else {
            Box::pin(dialog.pick_file())
        });
        self.outcome = None;
    }

    fn poll_chooser(&mut self, ui: &Ui) {
        let Some(chooser) = &mut self.chooser else {
            return;
        };
        let Poll::Ready(chosen) = chooser
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        else {
            return ui.ctx().request_repaint_after_secs(0.1);
        };
        self.chooser = None;
        match chosen {
            Some(file) => self.path = file.path().display().to_string(),
            None => self.outcome = Some((NOTHING_CHOSEN.into(), false)),
        }
        ui.ctx().request_repaint();
    }

    pub fn show(&mut self, ui: &mut Ui, dialog: &rfd::AsyncFileDialog) -> Answer {
        let mut confirmed = false;
        let mut cancelled = false;
        let modal = egui::Modal::new("file".into()).show(ui.ctx(), |ui| {
            ui.heading(self.title);
            ui.horizontal(|ui| {
                let label = ui.label("File");
                let field = ui
                    .add(egui::TextEdit::singleline(&mut self.path).desired_width(420.0))
                    .labelled_by(label.id);
                confirmed =
                    field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
                if ui
                    .add_enabled(self.chooser.is_none(), egui::Button::new("Browse…"))
                    .clicked()
                {
                    self.browse(dialog);
                }
            });
            if let Some((text, is_error)) = &self.outcome {
                let colour = if *is_error {
                    ui.visuals().error_fg_color
                } else {
                    ui.visuals().text_color()
                };
                ui.set_max_width(540.0);
                ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
            }
            ui.horizontal(|ui| {
                let replacing = self.saving && Path::new(&self.path).exists();
                let verb = if replacing {
                    "Replace it"
                } else {
                    ["Open", "Save"][usize::from(self.saving)]
                };
                confirmed |= ui.button(verb).clicked();
                cancelled = ui.button("Cancel").clicked();
            });
        });
        self.poll_chooser(ui);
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

    fn shown_with(chooser: Chooser) -> egui_kittest::Harness<'static, FileRequest> {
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
        let file = rfd::FileHandle::from(std::path::PathBuf::from("chosen.toml"));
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
