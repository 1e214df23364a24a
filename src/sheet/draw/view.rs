//! The ways of looking at a sheet, and the scales on which its maps are coloured.

use crate::plot::{Legend, Rgb, perceptual};
use crate::sheet::layout::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum View {
    #[default]
    Paper = VIEW_PAPER as isize,
    Heat = VIEW_HEAT as isize,
    Ph = VIEW_PH as isize,
    Scent = VIEW_SCENT as isize,
    Dust = VIEW_DUST as isize,
    Wind = VIEW_WIND as isize,
}

/// Ever lighter, as things glow, so that it reads in grey too.
const HEAT_COLOURS: [u32; 9] = [
    0x141438, 0x38246c, 0x6c2880, 0xa03074, 0xd04454, 0xee6c34, 0xfa9c28, 0xfcd048, 0xfff8b4,
];

/// One for each whole pH, after universal indicator, but with neighbours set further apart.
const PH_COLOURS: [u32; 15] = [
    0x500828, 0x980c38, 0xe0202c, 0xf88024, 0xfcc838, 0xf0f478, 0x9cd84c, 0x28a048, 0x20c0b0,
    0x48a8f0, 0x2860d8, 0x3828a0, 0x8838c0, 0xd060c8, 0xf8b0d8,
];

/// The heat's scale never spans less, or rounding would be drawn as weather.
const NARROWEST_K: f64 = 2.0;

/// How a map's values become places from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scale {
    pub view: View,
    pub low: f64,
    pub high: f64,
    /// From one contour to the next, if it has any.
    pub contour: f64,
    /// Unless this is 0, a place is in proportion to log(1 + value / this).
    pub knee: f64,
}

impl Scale {
    /// The heat's is fitted to what `map` gives, which is asked for nothing otherwise.
    pub fn of<M: AsRef<[i32]>, E>(
        view: View,
        map: impl FnOnce() -> Result<M, E>,
    ) -> Result<Self, E> {
        let scale = |high, knee| Self {
            view,
            low: 0.0,
            high,
            contour: 0.0,
            knee,
        };
        Ok(match view {
            View::Paper => Self::default(),
            View::Heat => Self::fitted(map()?.as_ref()),
            View::Ph => scale(14.0, 0.0),
            View::Scent => scale(1.0, 0.004),
            View::Dust => scale(16_000.0, 1.0),
            View::Wind => scale(1000.0, 10.0),
        })
    }

    /// The heat's is then that of a kitchen.
    pub fn before_any_map(view: View) -> Self {
        let texel = |celsius: f64| i32::MIN | (MAP_OF_0_C + (celsius * TEMPERATURE_PER_K) as i32);
        let Ok(scale) = Self::of(view, || {
            Ok::<_, std::convert::Infallible>([0.0, 100.0].map(texel))
        });
        scale
    }

    /// From a round number to a round number, in at most ten steps.
    pub fn fitted(map: &[i32]) -> Self {
        let values = map
            .iter()
            .filter(|&&texel| texel < 0)
            .map(|texel| texel & 0xff_ffff);
        let ends = values.fold([i32::MAX, 0], |[low, high], value| {
            [low.min(value), high.max(value)]
        });
        let [coldest, hottest] =
            ends.map(|value| f64::from(value - MAP_OF_0_C) / TEMPERATURE_PER_K);
        // Paper comes to rest a little off the room's temperature, which is not worth a step.
        let [coldest, hottest] = [coldest + 0.1, hottest - 0.1];
        let with_step = |contour: f64| {
            let low = (coldest / contour).floor() * contour;
            let high = ((hottest / contour).ceil() * contour).max(low + NARROWEST_K);
            Self {
                view: View::Heat,
                low,
                high,
                contour,
                knee: 0.0,
            }
        };
        let steps = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
        let fits = |scale: &Self| scale.high - scale.low <= 10.0 * scale.contour;
        steps
            .map(with_step)
            .into_iter()
            .find(fits)
            .unwrap_or(with_step(1000.0))
    }

    /// The number that a map has for 0, and for each unit more.
    pub fn in_the_map(&self) -> [f64; 2] {
        match self.view {
            View::Heat => [MAP_OF_0_C.into(), TEMPERATURE_PER_K],
            View::Ph => [0.0, STEPS_PER_PH.into()],
            View::Scent => [0.0, FULL_SCENT.into()],
            View::Paper | View::Dust | View::Wind => [0.0, MASS_PER_G_M2],
        }
    }

    fn place_of(&self, value: f64) -> f32 {
        match self.knee == 0.0 {
            true => ((value - self.low) / (self.high - self.low)) as f32,
            false => ((value / self.knee).ln_1p() / (self.high / self.knee).ln_1p()) as f32,
        }
    }

    pub fn colour_at(&self, place: f32) -> Rgb {
        let stops: &[u32] = match self.view {
            View::Heat => &HEAT_COLOURS,
            View::Ph => &PH_COLOURS,
            _ => return perceptual(place),
        };
        let along = place * (stops.len() - 1) as f32;
        let before = (along as usize).min(stops.len() - 2);
        [16, 8, 0].map(|bits| {
            let [from, to] = [before, before + 1].map(|stop| (stops[stop] >> bits & 255) as f32);
            (from + (to - from) * (along - before as f32)).round() as u8
        })
    }

    /// 256 of them, from one end to the other.
    pub fn colours(&self) -> Vec<Rgb> {
        (0..=255u8)
            .map(|n| self.colour_at(f32::from(n) / 255.0))
            .collect()
    }

    pub fn legend(&self) -> Option<Legend> {
        let (unit, values) = match self.view {
            View::Paper => return None,
            View::Heat => {
                let steps = ((self.high - self.low) / self.contour).round() as u8;
                let marked = (0..=steps).step_by(if steps > 5 { 2 } else { 1 });
                (
                    "°C",
                    marked
                        .map(|n| self.low + f64::from(n) * self.contour)
                        .collect(),
                )
            }
            View::Ph => ("pH", vec![0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0]),
            View::Scent => ("scent", vec![0.0, 0.01, 0.1, 1.0]),
            View::Dust => ("g/m²", vec![0.0, 10.0, 100.0, 1000.0, 10_000.0]),
            View::Wind => ("mm/s", vec![0.0, 30.0, 100.0, 300.0, 1000.0]),
        };
        Some(Legend {
            unit,
            colours: self.colours(),
            marks: Vec::from_iter(
                values
                    .into_iter()
                    .map(|value| (value, self.place_of(value))),
            ),
        })
    }
}
