//! The theme, the size of the text, and the full screen.

use egui::{Key, Modifiers, Ui, Vec2};

use super::widgets::{glyph_button, shortcut};

/// The least room, in points, that the labs are laid out for: with their panels beside the picture,
/// and with them under it.
const MIN_SIZE: [f32; 2] = [960.0, 540.0];
pub(super) const MIN_UPRIGHT_SIZE: [f32; 2] = [360.0, 540.0];
const LEAST_ZOOM: f32 = 0.7;

/// The zoom that the user wants, and the one that there was room for.
#[derive(Clone, Copy)]
struct Zoom {
    wanted: f32,
    given: f32,
}

impl Zoom {
    fn of(context: &egui::Context) -> Self {
        let given = context.zoom_factor();
        let kept = context.data(|data| data.get_temp::<Self>(egui::Id::NULL));
        // egui's own keys change it too.
        kept.filter(|kept| kept.given == given).unwrap_or(Self {
            wanted: given,
            given,
        })
    }

    /// Text grows only as far as everything still fits, and shrinks for a phone on its side.
    fn most(context: &egui::Context) -> f32 {
        let size = context.viewport_rect().size() * context.zoom_factor();
        let needed = if size.y > size.x {
            MIN_UPRIGHT_SIZE
        } else {
            MIN_SIZE
        };
        (size / Vec2::from(needed)).min_elem().max(0.55)
    }

    fn ask_for(context: &egui::Context, wanted: f32) {
        let mut given = context.zoom_factor();
        let fitting = wanted.max(LEAST_ZOOM).min(Self::most(context));
        if (fitting - given).abs() > 0.01 {
            given = fitting;
            context.set_zoom_factor(given);
        }
        context.data_mut(|data| data.insert_temp(egui::Id::NULL, Self { wanted, given }));
    }
}

/// Nothing, if there is no full screen to be had.
fn is_full_screen(_ui: &Ui) -> Option<bool> {
    #[cfg(target_family = "wasm")]
    return crate::browser::is_full_screen();
    #[cfg(not(target_family = "wasm"))]
    Some(_ui.input(|input| input.viewport().fullscreen == Some(true)))
}

fn toggle_full_screen(ui: &Ui) {
    let is_wanted = is_full_screen(ui) == Some(false);
    #[cfg(target_family = "wasm")]
    crate::browser::set_full_screen(is_wanted);
    #[cfg(not(target_family = "wasm"))]
    ui.ctx()
        .send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_wanted));
}

/// At the start of each frame.
pub(super) fn fit(ui: &mut Ui) {
    Zoom::ask_for(ui.ctx(), Zoom::of(ui.ctx()).wanted);
    // A browser has that key for itself.
    if !cfg!(target_family = "wasm") && shortcut(ui, Modifiers::NONE, Key::F11) {
        toggle_full_screen(ui);
    }
    // An upright screen is nearly always worked by a finger, which needs a larger mark.
    if super::widgets::is_upright(ui) {
        ui.spacing_mut().interact_size.y = 30.0;
    }
}

pub(super) fn buttons(ui: &mut Ui) {
    let context = ui.ctx().clone();
    let dark = ui.visuals().dark_mode;
    if ui.button(if dark { "Light" } else { "Dark" }).clicked() {
        context.set_theme(egui::Theme::from_dark_mode(!dark));
    }
    if let Some(is_full) = is_full_screen(ui) {
        let label = if is_full {
            "Leave full screen"
        } else {
            "Full screen"
        };
        let button = glyph_button(ui, "⛶", label).on_hover_text(format!("{label} (F11)"));
        if button.clicked() {
            toggle_full_screen(ui);
        }
    }
    let zoom = context.zoom_factor();
    for (glyph, label, more, is_possible) in [
        ("A+", "Larger text", 0.1, zoom < Zoom::most(&context) - 0.01),
        ("A−", "Smaller text", -0.1, zoom > LEAST_ZOOM + 0.01),
    ] {
        let button = ui
            .add_enabled_ui(is_possible, |ui| {
                glyph_button(ui, glyph, label).on_hover_text(label)
            })
            .inner;
        if button.clicked() {
            Zoom::ask_for(&context, zoom + more);
        }
    }
}
