//! A control for each of a model's settings.

use std::ops::RangeInclusive;

use egui::Ui;

use crate::app::widgets;
use crate::model::fields::Scalar;
use crate::model::settings::{Chosen, Preset, Setting, Settings};
use crate::numbers::{rounded, significant};

/// WGSL gives an override no range, so it is guessed from the value in the file. What is typed may
/// lie beyond it.
fn slider_range(setting: &Setting, value: f64) -> RangeInclusive<f64> {
    let usual = match setting.preset {
        Preset::Value(usual) => usual,
        // A range that followed the value would run away from the pointer.
        Preset::Formula | Preset::Missing => 10f64.powf(value.abs().log10().ceil()) / 4.0,
    };
    let end = match setting.scalar {
        Scalar::Float if usual == 0.0 || (0.1..1.0).contains(&usual.abs()) => 1.0,
        Scalar::Float => rounded(4.0 * usual.abs(), 1),
        _ => rounded(4.0 * usual.abs(), 1).max(10.0),
    };
    if usual < 0.0 { -end..=end } else { 0.0..=end }
}

/// Gives the new value, if it has been changed to one that the model can take.
fn control(ui: &mut Ui, setting: &Setting, mut value: f64) -> Option<f64> {
    if setting.scalar == Scalar::Bool {
        let mut is_on = value != 0.0;
        let has_changed = ui.checkbox(&mut is_on, &setting.name).changed();
        return has_changed.then_some(is_on.into());
    }
    ui.add(egui::Label::new(&setting.name).truncate());
    let before = value;
    let range = slider_range(setting, value);
    let slider = egui::Slider::new(&mut value, range)
        .clamping(egui::SliderClamping::Never)
        .custom_formatter(|value, _| significant(value, 10));
    let slider = match setting.scalar {
        Scalar::Float => slider,
        _ => slider.integer(),
    };
    widgets::slider(ui, &setting.name, slider);
    setting.check(value).ok().filter(|&value| value != before)
}

/// `values` are those in force, and `changed` those that the user has given.
pub(super) fn show(ui: &mut Ui, settings: &Settings, values: &[f64], changed: &mut Chosen) {
    if settings.list.is_empty() {
        widgets::note(ui, "Each `override` in the file gets a control here.");
    }
    for (setting, &value) in settings.list.iter().zip(values) {
        if let Some(value) = control(ui, setting, value) {
            changed.insert(setting.name.clone(), value);
        }
        if !setting.help.is_empty() {
            widgets::note(ui, &setting.help);
        }
        ui.add_space(5.0);
    }
    let reset = egui::Button::new("Back to the model's own values");
    if ui.add_enabled(!changed.is_empty(), reset).clicked() {
        changed.clear();
    }
}
