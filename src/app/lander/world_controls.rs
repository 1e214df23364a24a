//! The controls that choose a world: its seed, a preset, and each setting.

use egui::Ui;

use crate::app::widgets;
use crate::lander::conditions::{CONDITIONS, Choices, Conditions, Weather};
use crate::lander::config::Config;

/// Each is a shipped config, but for the first, which is the defaults.
const PRESETS: [(&str, &str); 5] = [
    ("Earth", "A ridge and a crosswind"),
    ("Moon", "A sixth of the weight, and no wind"),
    ("Mars", "Three eighths of the weight, and little wind"),
    ("Flat", "The Earth, with nothing in the way"),
    (
        "Hard",
        "So hard that luck is no help; it needs many pilots, on many worlds",
    ),
];

pub(super) fn show(ui: &mut Ui, seed: &mut u64, conditions: &mut Conditions) {
    widgets::seed_field(ui, seed);
    widgets::section(ui, "World");
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, help) in PRESETS {
            let preset = Config::shipped(name).unwrap_or_default().choices.into();
            ui.selectable_value(conditions, preset, name)
                .on_hover_text(help);
        }
    });
    ui.horizontal(|ui| {
        ui.label("Weather");
        for (weather, name) in Weather::ALL.into_iter().zip(["Fair", "Storm"]) {
            if ui
                .selectable_label(conditions.weather == weather, name)
                .clicked()
            {
                let choices = Choices {
                    weather: Some(weather),
                    values: Vec::new(),
                };
                *conditions = choices.over(*conditions);
            }
        }
    });
    ui.collapsing("Gravity, engine and more", |ui| sliders(ui, conditions));
}

/// A slider spans what is usual, and its box takes all that is allowed.
fn sliders(ui: &mut Ui, conditions: &mut Conditions) {
    ui.spacing_mut().slider_width = 132.0;
    ui.spacing_mut().item_spacing.y = 0.0;
    for condition in &CONDITIONS {
        let label = condition.label();
        ui.small(&label).on_hover_text(condition.help);
        let mut value = condition.get(*conditions);
        let slider = egui::Slider::new(&mut value, condition.usual.clone())
            .clamping(egui::SliderClamping::Never)
            .custom_formatter(|value, _| value.to_string());
        if widgets::slider(ui, &label, slider).changed() && value.is_finite() {
            let whole = if condition.is_whole() {
                value.round()
            } else {
                value
            };
            let allowed = &condition.allowed;
            *(condition.field)(conditions) = whole.clamp(*allowed.start(), *allowed.end());
        }
    }
}
