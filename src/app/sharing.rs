//! The Share dialog: a link to what is on screen, as text and as a QR code.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui};
use qrcode::{EcLevel, QrCode};

use super::services::Services;
use super::widgets;
use crate::error::{Result, abridged};
use crate::files::{self, FORMAT, keys};
use crate::link;
use crate::opening::Opening;

/// Where the window remembers the address of a web copy.
const FILE: &str = "sharing.toml";
/// A scanner needs so many light squares around a code.
const QUIET_ZONE: usize = 4;

pub(super) struct Sharing {
    /// What each holds, and what follows its `#`.
    choices: Vec<(&'static str, Result<String>)>,
    chosen: usize,
    base: String,
    /// The link that was last shown, and its code if it fits one.
    code: Option<(String, Option<TextureHandle>)>,
}

#[cfg(target_family = "wasm")]
fn first_base(_: &Services) -> String {
    crate::browser::address()
}

#[cfg(not(target_family = "wasm"))]
fn first_base(services: &Services) -> String {
    let parse = |text: &str| {
        keys::read(text, |top| {
            top.check_format(true)?;
            Ok(top
                .keys(&["format", "base"])?
                .need("base")?
                .text()?
                .to_owned())
        })
    };
    let kept = services
        .kept(FILE)
        .and_then(|path| files::load(&path, parse).ok());
    kept.unwrap_or_default()
}

/// A pixel for each square.
fn qr_code(link: &str) -> Option<ColorImage> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    let mut image = ColorImage::filled([code.width() + 2 * QUIET_ZONE; 2], Color32::WHITE);
    for (n, square) in code.to_colors().into_iter().enumerate() {
        let at = (QUIET_ZONE + n % code.width(), QUIET_ZONE + n / code.width());
        image[at] = square.select(Color32::BLACK, Color32::WHITE);
    }
    Some(image)
}

impl Sharing {
    pub fn new(
        services: &Services,
        choices: impl Iterator<Item = (&'static str, Opening)>,
    ) -> Self {
        Self {
            choices: Vec::from_iter(
                choices.map(|(what, opening)| (what, link::fragment_of(&opening))),
            ),
            chosen: 0,
            base: first_base(services),
            code: None,
        }
    }

    fn link(&self) -> Result<String, String> {
        let fragment = self.choices[self.chosen]
            .1
            .as_ref()
            .map_err(|why| why.to_string())?;
        link::join(&self.base, fragment).map_err(|why| why.to_string())
    }

    fn base_field(&mut self, ui: &mut Ui, services: &mut Services) {
        let label = ui.label("The address of your web copy");
        let field = egui::TextEdit::singleline(&mut self.base)
            .hint_text("https://…")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).labelled_by(label.id);
        if let Some(path) = services
            .kept(FILE)
            .filter(|_| field.changed() && self.link().is_ok())
        {
            let text = format!(
                "format = {FORMAT}\nbase = {}\n",
                toml::Value::from(self.base.trim())
            );
            if let Err(why) = files::make_folder_for(&path).and_then(|()| files::write(&path, text))
            {
                services.complain(&why);
            }
        }
        if self.base.trim().is_empty() {
            widgets::note(
                ui,
                "Without one, only `fieldtrial app` opens the link. The manual says how to put a copy on the web.",
            );
        }
    }

    fn show_code(&mut self, ui: &mut Ui, link: &str) {
        self.code.take_if(|(shown, _)| shown != link);
        let (_, code) = self.code.get_or_insert_with(|| {
            let load = |image| {
                ui.ctx()
                    .load_texture("QR code", image, TextureOptions::NEAREST)
            };
            (link.into(), qr_code(link).map(load))
        });
        let room = ui
            .available_width()
            .min(ui.ctx().content_rect().height() - 250.0);
        // Squares of a whole number of pixels stay sharp, and a camera needs two at least.
        let pixels_each =
            |code: &TextureHandle| (room * ui.pixels_per_point() / code.size_vec2().x).floor();
        match code.as_ref().map(|code| (code, pixels_each(code))) {
            Some((code, pixels @ 2.0..)) => {
                let size = code.size_vec2() * pixels / ui.pixels_per_point();
                let image = egui::Image::new((code.id(), size)).alt_text("The link as a QR code");
                ui.vertical_centered(|ui| ui.add(image));
            }
            Some(_) => widgets::note(ui, "Its QR code needs a larger window."),
            None => widgets::note(
                ui,
                "It is too long for a QR code, which holds 2,953 letters.",
            ),
        }
    }

    /// Says whether it is still open.
    pub fn show(&mut self, ui: &Ui, services: &mut Services) -> bool {
        let modal = egui::Modal::new("share".into()).show(ui.ctx(), |ui| {
            ui.set_width(widgets::dialog_width(ui, 560.0));
            ui.heading("Share a link");
            match &self.choices[..] {
                [(what, _)] => _ = ui.label(*what),
                choices => {
                    for (number, (what, _)) in choices.iter().enumerate() {
                        ui.radio_value(&mut self.chosen, number, *what);
                    }
                }
            }
            if !cfg!(target_family = "wasm") {
                self.base_field(ui, services);
            }
            let link = self.link();
            match &link {
                Ok(link) => {
                    if !self.base.trim().is_empty() {
                        self.show_code(ui, link);
                    }
                    ui.add(
                        egui::Label::new(egui::RichText::new(abridged(link, 64)).monospace())
                            .wrap(),
                    );
                    widgets::note(
                        ui,
                        "All of it is in the link itself. No server keeps anything.",
                    );
                }
                Err(why) => _ = ui.colored_label(ui.visuals().error_fg_color, why),
            }
            ui.horizontal(|ui| {
                let copy = ui.add_enabled(
                    link.is_ok(),
                    egui::Button::new("Copy the link").selected(true),
                );
                if let Some(link) = link.ok().filter(|_| copy.clicked()) {
                    ui.ctx().copy_text(link);
                    services.say("The link is copied.");
                }
                ui.button("Close").clicked()
            })
            .inner
        });
        !(modal.inner || modal.should_close())
    }
}
