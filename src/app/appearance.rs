//! The theme, the size of the text, and the full screen.

use egui::{Key, Modifiers, Ui, ViewportCommand};

use super::widgets::{glyph_button, shortcut};

/// The least room, in points, that the labs are laid out for.
pub(super) const MIN_SIZE: [f32; 2] = [960.0, 540.0];

/// From right to left.
pub(super) fn buttons(ui: &mut Ui) {
    let context = ui.ctx().clone();
    let dark = ui.visuals().dark_mode;
    if ui.button(if dark { "Light" } else { "Dark" }).clicked() {
        context.set_theme(egui::Theme::from_dark_mode(!dark));
    }
    let is_full = ui.input(|input| input.viewport().fullscreen == Some(true));
    let label = if is_full {
        "Leave full screen"
    } else {
        "Full screen"
    };
    if glyph_button(ui, "⛶", label)
        .on_hover_text(format!("{label} (F11)"))
        .clicked()
        || shortcut(ui, Modifiers::NONE, Key::F11)
    {
        context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
    }
    // Text grows only as far as everything still fits.
    let zoom = context.zoom_factor();
    let most = (context.viewport_rect().size() * zoom / egui::Vec2::from(MIN_SIZE))
        .min_elem()
        .max(1.0);
    let mut wanted = zoom;
    for (glyph, label, more, is_possible) in [
        ("A+", "Larger text", 0.1, zoom < most - 0.01),
        ("A−", "Smaller text", -0.1, zoom > 0.71),
    ] {
        let button = ui
            .add_enabled_ui(is_possible, |ui| {
                glyph_button(ui, glyph, label).on_hover_text(label)
            })
            .inner;
        wanted += more * f32::from(button.clicked());
    }
    if (wanted.clamp(0.7, most) - zoom).abs() > 0.01 {
        context.set_zoom_factor(wanted.clamp(0.7, most));
    }
}
