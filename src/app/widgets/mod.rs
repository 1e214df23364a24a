//! The theme, and the controls that the labs share.

pub(super) mod charts;
mod panels;
pub(super) mod pen;

use egui::{Color32, RichText, Ui};

use crate::numbers::{grouped, parse_count};
use crate::plot::Rgb;
use panels::steady;
pub(super) use panels::{Edge, is_phone, is_upright, lower_panel, side_panel};

pub(super) const ACCENT: Color32 = Color32::from_rgb(28, 140, 150);

pub(super) fn rgb([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub(super) const fn hex(colour: u32) -> Color32 {
    Color32::from_rgb((colour >> 16) as u8, (colour >> 8) as u8, colour as u8)
}

/// The colour for the theme in use.
pub(super) fn themed(ui: &Ui, light: u32, dark: u32) -> Color32 {
    hex(if ui.visuals().dark_mode { dark } else { light })
}

pub(super) fn set_style(context: &egui::Context) {
    // Only the typewriter font has arrows, which a chemistry lesson needs.
    let mut fonts = egui::FontDefinitions::default();
    let usual = fonts.families.entry(egui::FontFamily::Proportional);
    usual.or_default().push("Hack".into());
    context.set_fonts(fonts);
    context.options_mut(|options| options.fallback_theme = egui::Theme::Light);
    context.all_styles_mut(|style| {
        let pick = |light: u32, dark: u32| hex(if style.visuals.dark_mode { dark } else { light });
        let panel = pick(0xf7f5f0, 0x1e2228);
        let well = pick(0xffffff, 0x15181c);
        let text = pick(0x22272e, 0xe2e5ea);
        let weak = pick(0x5c636c, 0xa0a8b2);
        let button = pick(0xe6e3db, 0x343a44);
        let chosen = pick(0xbfe3e6, 0x1c5f68);
        let link = pick(0x1060a8, 0x78b8f8);
        let warning = pick(0xa04800, 0xffb050);
        let visuals = &mut style.visuals;
        visuals.hyperlink_color = link;
        visuals.warn_fg_color = warning;
        visuals.panel_fill = panel;
        visuals.window_fill = panel;
        visuals.extreme_bg_color = well;
        visuals.weak_text_color = Some(weak);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = chosen;
        visuals.selection.stroke.color = text;
        visuals.widgets.inactive.weak_bg_fill = button;
        visuals.widgets.inactive.bg_fill = button;
        let widgets = &mut visuals.widgets;
        for state in [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
            &mut widgets.open,
        ] {
            state.corner_radius = 5.into();
            state.fg_stroke.color = text;
        }
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.item_spacing = egui::vec2(7.0, 5.0);
        style.spacing.interact_size.y = 22.0;
        style.interaction.selectable_labels = false;
        for (kind, size) in [
            (egui::TextStyle::Body, 14.0),
            (egui::TextStyle::Button, 14.0),
            (egui::TextStyle::Small, 11.5),
            (egui::TextStyle::Heading, 17.0),
        ] {
            style
                .text_styles
                .insert(kind, egui::FontId::proportional(size));
        }
    });
}

pub(super) fn panel_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::new()
        .fill(ui.visuals().panel_fill)
        .inner_margin(egui::Margin::symmetric(12, 8))
}

/// A strip along the bottom that is as tall as its rows of controls.
pub(super) fn bar<R>(ui: &mut Ui, name: &'static str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    egui::Panel::bottom(name)
        .resizable(false)
        .frame(panel_frame(ui))
        .show(ui, |ui| {
            steady(ui, |ui| ui.horizontal_wrapped(contents).inner)
        })
        .inner
}

/// Fills what is left, and scrolls.
pub(super) fn page<R>(
    ui: &mut Ui,
    name: impl std::hash::Hash + std::fmt::Debug,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let scroll = egui::ScrollArea::new([is_upright(ui), true])
        .id_salt(name)
        .auto_shrink(false);
    egui::CentralPanel::default()
        .frame(panel_frame(ui))
        .show(ui, |ui| {
            let keys = [(egui::Key::PageUp, 1.0), (egui::Key::PageDown, -1.0)];
            let pages: f32 = keys
                .into_iter()
                .map(|(key, way)| way * f32::from(shortcut(ui, egui::Modifiers::NONE, key)))
                .sum();
            let by = egui::vec2(0.0, 0.9 * pages * ui.available_height());
            scroll
                .show(ui, |ui| {
                    (pages != 0.0).then(|| ui.scroll_with_delta(by));
                    contents(ui)
                })
                .inner
        })
        .inner
}

/// As wide as is wanted, if the window has room.
pub(super) fn dialog_width(ui: &Ui, wanted: f32) -> f32 {
    wanted.min(ui.ctx().content_rect().width() - 40.0)
}

/// A message with buttons, at the top of a picture.
pub(super) fn card<R>(
    ui: &Ui,
    over: egui::Rect,
    name: &str,
    warns: bool,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let area = egui::Area::new(egui::Id::new(name))
        .pivot(egui::Align2::CENTER_TOP)
        .fixed_pos(over.center_top() + egui::vec2(0.0, 8.0));
    let rim = (
        2.0,
        if warns {
            ui.visuals().error_fg_color
        } else {
            ACCENT
        },
    );
    let width = (over.width() - 60.0).clamp(100.0, 560.0);
    area.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style())
            .inner_margin(10)
            .stroke(rim)
            .show(ui, |ui| {
                ui.set_width(width);
                contents(ui)
            })
            .inner
    })
    .inner
}

/// Names a slider and its box for screen readers. egui names the box only after the slider's own
/// text, so that is there but unseen, and the caller writes the label where it belongs.
pub(super) fn slider(ui: &mut Ui, name: &str, slider: egui::Slider) -> egui::Response {
    ui.add(
        slider
            .update_while_editing(false)
            .text(RichText::new(name).size(1.0).color(Color32::TRANSPARENT)),
    )
}

/// A button with a sign on it, which a screen reader calls by `label`.
pub(super) fn glyph_button(ui: &mut Ui, glyph: impl Into<RichText>, label: &str) -> egui::Response {
    let response = ui.button(glyph.into());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), label)
    });
    response
}

/// Notes whether a frame begins with typing. A slow frame may bring both a box's last digits and
/// the Enter that leaves it.
pub(super) fn note_typing(ui: &Ui) {
    let is_typing = ui.ctx().text_edit_focused();
    ui.data_mut(|data| data.insert_temp(egui::Id::new("typing"), is_typing));
}

/// Whether a key has been pressed, other than to type or under a dialog.
pub(super) fn shortcut(ui: &Ui, modifiers: egui::Modifiers, key: egui::Key) -> bool {
    let is_typing = ui.ctx().text_edit_focused()
        || ui.data(|data| data.get_temp(egui::Id::new("typing"))) == Some(true);
    let is_free = !is_typing && ui.memory(|memory| memory.top_modal_layer().is_none());
    is_free && ui.input_mut(|input| input.consume_key(modifiers, key))
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(
        RichText::new(title)
            .size(15.0)
            .color(themed(ui, 0x14707a, 0x62c4cc)),
    );
}

pub(super) fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

/// A field for a whole number, in any spelling that the command line takes. Says whether it has
/// changed.
pub(super) fn count_field(
    ui: &mut Ui,
    label: &str,
    value: &mut u64,
    allowed: std::ops::RangeInclusive<u64>,
    width: f32,
) -> bool {
    let id = ui.id().with(label);
    let label = ui.label(label);
    let usual = if *allowed.start() == 0 {
        value.to_string()
    } else {
        grouped(*value)
    };
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or(usual);
    let read = |text: &str| {
        parse_count(text).and_then(|count| crate::error::within("it", count, allowed.clone()))
    };
    let colour = read(&text).is_err().then(|| ui.visuals().error_fg_color);
    let field = ui
        .add(
            egui::TextEdit::singleline(&mut text)
                .desired_width(width)
                .text_color_opt(colour),
        )
        .labelled_by(label.id);
    let typed = read(&text);
    if let Err(error) = &typed {
        field.show_tooltip_text(error.to_string());
    }
    let editing = field.has_focus();
    ui.data_mut(|data| {
        if editing {
            _ = data.insert_temp(id, text)
        } else {
            data.remove::<String>(id)
        }
    });
    typed.is_ok_and(|typed| field.lost_focus() && std::mem::replace(value, typed) != typed)
}

pub(super) fn seed_field(ui: &mut Ui, seed: &mut u64) {
    ui.horizontal(|ui| {
        count_field(ui, "Seed", seed, 0..=u64::MAX, 88.0);
        if ui.button("New seed").clicked() {
            *seed = rand::random::<u32>().into();
        }
    });
}

/// Of a picture that takes the keys, and leaves the space bar to the playback.
pub(super) fn picture_id() -> egui::Id {
    egui::Id::new("picture")
}

/// Play, pause and speed.
pub(super) struct Playback {
    pub playing: bool,
    pub speed: f64,
}

impl Playback {
    pub fn rate(&self) -> f64 {
        if self.playing { self.speed } else { 0.0 }
    }

    /// The space bar does the same.
    pub fn play_button(&mut self, ui: &mut Ui) {
        let space = ui.memory(|memory| memory.focused().is_none_or(|id| id == picture_id()));
        let (glyph, label) = if self.playing {
            ("⏸", "Pause")
        } else {
            ("▶", "Play")
        };
        let button = ui.add(
            egui::Button::new(format!("{glyph} {label}"))
                .min_size(egui::vec2(76.0, 0.0))
                .selected(true),
        );
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
        self.playing ^=
            button.clicked() || space && shortcut(ui, egui::Modifiers::NONE, egui::Key::Space);
    }

    /// Says whether one step is wanted.
    pub fn show(&mut self, ui: &mut Ui, fastest: f64) -> bool {
        self.play_button(ui);
        let step = ui.button("One step").clicked();
        self.playing &= !step;
        ui.label("Speed");
        let speed = egui::Slider::new(&mut self.speed, 0.1..=fastest)
            .logarithmic(true)
            .max_decimals(1)
            .suffix("×");
        slider(ui, "Speed", speed);
        step
    }
}

/// Text on a rounded plate over a picture. `anchor` says which corner lies at `at`.
pub(super) fn plate(
    ui: &Ui,
    within: egui::Rect,
    anchor: egui::Align2,
    at: egui::Pos2,
    text: &str,
    stripe: Option<Color32>,
) -> egui::Rect {
    let painter = ui.painter().with_clip_rect(within);
    let words = painter.layout(
        text.into(),
        egui::FontId::proportional(15.0),
        ui.visuals().text_color(),
        within.width() - 50.0,
    );
    let rect = anchor.anchor_size(at, words.size() + egui::vec2(22.0, 12.0));
    painter.rect_filled(rect, 7.0, ui.visuals().panel_fill.gamma_multiply(0.9));
    if let Some(colour) = stripe {
        painter.rect_stroke(rect, 7.0, (2.0, colour), egui::StrokeKind::Inside);
    }
    painter.galley(rect.min + egui::vec2(11.0, 6.0), words, Color32::WHITE);
    // So that screen readers, and tests, find it too.
    let response = ui.interact(
        rect,
        ui.id().with(("plate", anchor, at.x as i32, at.y as i32)),
        egui::Sense::hover(),
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, text));
    rect
}

/// The picture of the window, if one that was asked for has come in this frame.
pub(super) fn screenshot(ui: &Ui) -> Option<std::sync::Arc<egui::ColorImage>> {
    let taken = |event: &egui::Event| match event {
        egui::Event::Screenshot { image, .. } => Some(image.clone()),
        _ => None,
    };
    ui.input(|input| input.raw.events.iter().find_map(taken))
}

/// A list to choose from, after its label. Says whether the choice has changed.
pub(super) fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> String,
) -> bool {
    let mut has_changed = false;
    ui.horizontal(|ui| {
        let written = ui.add_sized([52.0, 20.0], egui::Label::new(label));
        let list = egui::ComboBox::from_id_salt(label)
            .width(ui.available_width().min(240.0))
            .height(440.0)
            .truncate()
            .selected_text(name_of(chosen));
        let shown = list.show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for option in options {
                if ui
                    .selectable_label(option == *chosen, name_of(&option))
                    .clicked()
                {
                    has_changed = option != *chosen;
                    *chosen = option;
                }
            }
        });
        shown.response.labelled_by(written.id);
    });
    has_changed
}
