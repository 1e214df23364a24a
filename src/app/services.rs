//! What the labs share: the engine, the screen, messages, and asking for a file.

use std::path::{Path, PathBuf};

use egui::{Align2, Ui};

use super::chooser::Chooser;
use super::file_request::{Answer, FileRequest, IN_A_BROWSER};
use super::screen::Screen;
use crate::engine::Engine;
use crate::error::Result;

pub(super) struct Services {
    /// For this thread. If it is a GPU, it is the device that draws.
    pub engine: Engine,
    /// For jobs: the twin, or the same adapter opened again. wgpu cannot resize a window while
    /// another thread uses its device.
    pub background: Engine,
    /// Missing only in tests, which draw nothing.
    pub screen: Option<Screen>,
    pub chooser: Chooser,
    /// Whether the window is only on its way to a screenshot, when playback speed means nothing.
    pub is_posing: bool,
    /// Where badges and the autosave are kept between runs.
    folder: Option<PathBuf>,
    /// What `--device` must be for a command to repeat the window's results.
    device_flag: String,
    /// A message, and the seconds for which it stays.
    notice: Option<(String, f32)>,
    request: Option<FileRequest>,
}

impl Services {
    pub fn new(
        [engine, background]: [Engine; 2],
        device_flag: &str,
        folder: Option<PathBuf>,
    ) -> Self {
        Self {
            engine,
            background,
            screen: None,
            chooser: Chooser::default(),
            is_posing: false,
            folder,
            device_flag: device_flag.into(),
            notice: None,
            request: None,
        }
    }

    /// For the details in the top bar.
    pub fn computing_on(&self) -> String {
        let is_split = self.engine.gpu.is_some() && self.background.gpu.is_none();
        format!(
            "Computing on {}{}",
            self.engine.info(),
            if is_split { " and the twin" } else { "" }
        )
    }

    /// The path of a file that is kept between runs.
    pub fn kept(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(name))
    }

    /// A page has one thread, so its jobs can share the device that draws.
    #[cfg(target_family = "wasm")]
    pub fn compute_on(&mut self, gpu: std::sync::Arc<crate::gpu::Gpu>) {
        self.engine = Engine::on(gpu).beside_a_window();
        self.background = self.engine.clone();
        self.device_flag = "gpu".into();
    }

    /// Leaves the GPU for good.
    pub fn take_the_twin(&mut self) {
        self.engine = Engine::twin().beside_a_window();
        self.background = Engine::twin().beside_a_window();
        self.device_flag = "cpu".into();
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), 5.0));
    }

    /// Stays until it is dismissed.
    pub fn complain(&mut self, error: &dyn std::fmt::Display) {
        self.notice = Some((error.to_string(), f32::INFINITY));
    }

    /// A button that copies the command which repeats what is on screen.
    pub fn command_button(&mut self, ui: &mut Ui, label: &str, command: &str) {
        let command = format!("{command} --device {}", self.device_flag);
        self.copy_button(ui, label, &command);
    }

    /// The same for a model, which takes the best adapter where the labs take the twin.
    pub fn adapter_command_button(&mut self, ui: &mut Ui, label: &str, command: &str) {
        match self.background.gpu {
            Some(_) => self.command_button(ui, label, command),
            None => self.copy_button(ui, label, command),
        }
    }

    fn copy_button(&mut self, ui: &mut Ui, label: &str, command: &str) {
        if ui.button(label).on_hover_text(command).clicked() {
            ui.ctx().copy_text(command.into());
            self.say(format!("Copied: {command}"));
        }
    }

    pub fn ask_to_save(
        &mut self,
        title: &'static str,
        name: &str,
        act: impl FnMut(&Path) -> Result<()> + 'static,
    ) {
        let path = std::env::current_dir()
            .unwrap_or_default()
            .join(name)
            .display()
            .to_string();
        self.request = Some(FileRequest::new(title, path, true, Box::new(act)));
    }

    pub fn ask_to_open(
        &mut self,
        title: &'static str,
        act: impl FnMut(&Path) -> Result<()> + 'static,
    ) {
        let request = FileRequest::new(title, String::new(), false, Box::new(act));
        let request = self.request.insert(request);
        if IN_A_BROWSER {
            request.browse(&self.chooser);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        match self
            .request
            .as_mut()
            .map(|request| request.show(ui, &self.chooser))
        {
            None | Some(Answer::NotYet) => {}
            Some(Answer::Cancelled) => self.request = None,
            Some(Answer::Done(what)) => {
                self.request = None;
                self.say(what);
            }
        }
        let Some((text, seconds)) = &mut self.notice else {
            return;
        };
        egui::Area::new("notice".into())
            .anchor(Align2::CENTER_TOP, [0.0, 100.0])
            .order(egui::Order::Foreground)
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style())
                    .inner_margin(10)
                    .show(ui, |ui| {
                        let width = super::widgets::dialog_width(ui, 640.0);
                        ui.set_max_width(width);
                        ui.add(
                            egui::Label::new(egui::RichText::new(&*text).strong()).wrap_mode(
                                match 7.0 * text.len() as f32 > width {
                                    false => egui::TextWrapMode::Extend,
                                    true => egui::TextWrapMode::Wrap,
                                },
                            ),
                        );
                        if seconds.is_infinite() && ui.button("OK").clicked() {
                            *seconds = 0.0;
                        }
                    });
            });
        *seconds -= ui.input(|input| input.unstable_dt).min(0.25);
        if seconds.is_finite() {
            ui.ctx().request_repaint_after_secs(0.2);
        }
        self.notice.take_if(|(_, seconds)| *seconds <= 0.0);
    }
}
