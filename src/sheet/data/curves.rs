//! The lookup tables that `layout/curves.rs` lists, and then the components' own.

use std::f64::consts::TAU;

use super::acids::Acid;
use super::foils::Foil;
use super::materials::Component;
use super::rows::colour;
use super::units::{Units, fixed, molar_energy, packed, share};
use crate::sheet::layout::*;

/// The figures that give a solubility beside that at 20 °C, each with its temperature.
const SOLUBILITY_POINTS: [(f64, &str); 5] = [
    (-20.0, "at_minus_20c_times"),
    (0.0, "at_0c_times"),
    (40.0, "at_40c_times"),
    (60.0, "at_60c_times"),
    (100.0, "at_100c_times"),
];

/// The words of a component's own curves: an acid's ionising and its heat, a powder's solubility, or
/// an indicator's colours.
pub(super) fn length_of(component: &Component) -> i32 {
    match &component.row {
        _ if component.is_acid() => 2 * PH_CURVE_WORDS,
        row if row.dissolves.is_some() => SOLUBILITY_WORDS,
        row if !row.colours.is_empty() => PH_CURVE_WORDS,
        _ => 0,
    }
}

fn ph_at(step: f64) -> f64 {
    step / f64::from(STEPS_PER_PH)
}

fn each_ph() -> impl Iterator<Item = f64> {
    (0..PH_CURVE_WORDS).map(|step| ph_at(step.into()))
}

/// All of one sheet's curves. The list of probes is left empty.
pub(crate) fn curves(units: &Units) -> Vec<i32> {
    let mut words = vec![0; FIXED_CURVE_WORDS as usize];
    let mut fill = |curve: Curve, length: i32, value_at: &dyn Fn(f64) -> i32| {
        for place in 0..length {
            words[(curve.0 + place) as usize] = value_at(place.into());
        }
    };
    fill(EXP2_CURVE, 256, &|n| fixed(libm::exp2(n / 256.0), 16));
    fill(DIRECTION_CURVE, 1024, &|n| {
        let sine = |n: f64| fixed(libm::sin(n / 1024.0 * TAU), 14);
        sine(n + 256.0) << 16 | sine(n) & 0xffff
    });
    fill(ABSORBANCE_CURVE, 256, &|n| {
        fixed(-libm::log2(n.max(1.0) / 255.0), 8)
    });
    let vigours = yeast_vigours(units);
    fill(VIGOUR_CURVE, 128, &|celsius| {
        share(interpolated(&vigours, celsius))
    });
    // Forced convection grows as √speed, and adds to free convection by Pythagoras (Churchill).
    let forced_at_1_m_s = units.fact("air.wind_gain_times").max(1.0).powi(2) - 1.0;
    fill(WIND_GAIN_CURVE, 256, &|n| {
        fixed((1.0 + forced_at_1_m_s * n * 0.016).sqrt(), 8)
    });
    fill(PROTON_CURVE, MAX_PH + 1, &|step| {
        fixed(
            libm::exp10(-ph_at(step)) * IONS_PER_MOL_M2 / DEPTH_PER_MM,
            28,
        )
    });
    fill(INDICATOR_COLOURS, PH_CURVE_WORDS, &|step| {
        colour_at(&units.catalogue.indicator, ph_at(step))
    });
    let foil = |place: f64| Foil::ALL[place as usize];
    fill(FOIL_CAPACITIES, FOILS, &|place| foil(place).capacity(units));
    fill(FOIL_CONDUCTANCES, FOILS, &|place| {
        foil(place).conductance(units)
    });
    fill(FOIL_COLOURS, FOILS, &|place| packed(foil(place).colour()));

    for component in &units.catalogue.components {
        if component.is_acid() {
            let acid = Acid::named(units.facts, &component.name);
            words.extend(each_ph().map(|ph| fixed(acid.protons_given_up(ph), 28)));
            words.extend(each_ph().map(|ph| molar_energy(acid.bound_heat(ph))));
        } else if component.row.dissolves.is_some() {
            words.extend(solubilities(units, component));
        } else if !component.row.colours.is_empty() {
            let colours = component.row.colours.iter();
            let colours =
                Vec::from_iter(colours.filter_map(|(ph, text)| Some((*ph, colour(text).ok()?))));
            words.extend(each_ph().map(|ph| colour_at(&colours, ph)));
        }
    }
    words
}

/// Temperatures in °C, each with yeast's vigour from 0 to 1.
fn yeast_vigours(units: &Units) -> [(f64, f64); 4] {
    [
        (units.fact("fermenting.from_c"), 0.0),
        (units.fact("fermenting.best_c"), 1.0),
        (
            units.fact("fermenting.suffers_c"),
            units.fact("fermenting.suffering_share"),
        ),
        (units.fact("fermenting.idle_c"), 0.0),
    ]
}

fn colour_at(colours: &[(f64, [u8; 3])], ph: f64) -> i32 {
    packed([0, 1, 2].map(|channel| {
        let points = Vec::from_iter(
            colours
                .iter()
                .map(|(ph, colour)| (*ph, colour[channel].into())),
        );
        interpolated(&points, ph).round() as u8
    }))
}

/// Mass for each mass of water, × 2¹⁶. It grows by a steady factor from one given point to the next,
/// as van 't Hoff's law has it over a short range, and goes on so past the first and the last.
fn solubilities(units: &Units, powder: &Component) -> impl Iterator<Item = i32> + use<> {
    let figure = |name| units.catalogue.figure(units.facts, powder, name);
    let at_20_c = figure("solubility_times").unwrap_or(0.0);
    let doublings = |(celsius, name)| Some((celsius, libm::log2(figure(name)?.max(1e-6))));
    let mut points: Vec<(f64, f64)> = SOLUBILITY_POINTS
        .into_iter()
        .filter_map(doublings)
        .collect();
    points.insert(points.partition_point(|point| point.0 < 20.0), (20.0, 0.0));
    (0..SOLUBILITY_WORDS).map(move |place| {
        let celsius = f64::from(4 * place - 64);
        let mut stretches = points.array_windows();
        let last = stretches.next_back();
        let stretch = stretches.find(|[_, end]| celsius <= end.0).or(last);
        let doublings = stretch.map_or(0.0, |[(x0, y0), (x1, y1)]| {
            y0 + (y1 - y0) * (celsius - x0) / (x1 - x0)
        });
        fixed((at_20_c * libm::exp2(doublings)).min(1000.0), 16)
    })
}

/// Straight lines through `points`, level beyond their ends.
fn interpolated(points: &[(f64, f64)], x: f64) -> f64 {
    match points.iter().position(|point| point.0 > x) {
        None => points.last().map_or(0.0, |last| last.1),
        Some(0) => points[0].1,
        Some(next) => {
            let (x0, y0) = points[next - 1];
            let (x1, y1) = points[next];
            y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        }
    }
}
