//! A rocket's look. Each trait follows one gene, so a child has one parent's fins and perhaps the
//! other's colour, and a population grows alike as it settles.

use egui::Color32;
use egui::ecolor::Hsva;

use crate::lander::genome::GENES;
use crate::lander::pilot::Controller;

/// Each trait, and the law's gene that it follows.
pub(super) const TRAITS: [(&str, &str); 7] = [
    ("colour", "cruise_speed"),
    ("hull's tint", "pad_pull"),
    ("girth", "hover_throttle"),
    ("nose", "climb_rate"),
    ("fins", "tilt_damping"),
    ("stripes", "braking"),
    ("portholes", "touchdown_speed"),
];

/// A number from 0 to 1 for each of `TRAITS`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Look([f32; TRAITS.len()]);

impl Look {
    /// For a rocket that has no genes.
    pub const PLAIN: Self = Self([0.68, 0.6, 0.5, 0.45, 0.45, 0.0, 0.0]);

    /// A network's traits follow weights from all through its genome.
    pub fn of(controller: Controller, genes: &[f64]) -> Self {
        Self(std::array::from_fn(|place| match controller {
            Controller::Law => {
                let gene = GENES.iter().position(|gene| gene.name == TRAITS[place].1);
                gene.map_or(0.5, |gene| genes[gene] as f32)
            }
            Controller::Neural(_) => {
                let weight = genes[place * genes.len() / TRAITS.len()] as f32;
                0.5 + 0.5 * (2.5 * weight).tanh()
            }
        }))
    }

    pub fn trim(self) -> Color32 {
        // Short of the whole wheel, so that the two ends of a gene differ.
        Hsva::new(0.88 * self.0[0], 0.9, 0.55, 1.0).into()
    }

    pub fn hull(self) -> Color32 {
        Hsva::new(0.88 * self.0[1], 0.22, 0.97, 1.0).into()
    }

    /// Half of the body's width. This and the next two are in metres.
    pub fn girth(self) -> f32 {
        0.58 + 0.55 * self.0[2]
    }

    pub fn nose(self) -> f32 {
        0.7 + 1.8 * self.0[3]
    }

    pub fn fin_span(self) -> f32 {
        0.3 + 1.2 * self.0[4]
    }

    pub fn stripes(self) -> u8 {
        (3.99 * self.0[5]) as u8
    }

    pub fn portholes(self) -> u8 {
        1 + (1.99 * self.0[6]) as u8
    }
}
