//! The larger animals, their feathers and what startles them, as shapes.

use glam::DVec2;

use super::sketch::{Blob, INK, Sketch};
use super::species;
use crate::sheet::animals::geometry::{bearing, unit, wave};
use crate::sheet::animals::{Activity, Animal, Wildlife};
use crate::sheet::data::species::Species;

/// A species at rest, one unit long and facing right, as a picture of itself.
pub(crate) fn portrait(species: Species) -> Vec<Blob> {
    let mut animal = Animal {
        species,
        size_mm: 1.0,
        activity: Activity::Walking,
        for_s: 9.0,
        age_s: 9.0,
        ..Animal::default()
    };
    animal.place(DVec2::ZERO);
    let mut blobs = Vec::new();
    species::draw(&animal, &mut Sketch::new(&mut blobs, DVec2::ZERO, DVec2::X));
    blobs
}

impl Wildlife {
    /// Everything to draw, from the bottom up.
    pub fn blobs(&self) -> Vec<Blob> {
        let mut blobs = Vec::new();
        let mut sketch = |origin, axis, draw: &dyn Fn(&mut Sketch)| {
            draw(&mut Sketch::new(&mut blobs, origin, axis))
        };
        for feather in &self.feathers {
            // It rocks from side to side as it falls, and then lies still.
            let aloft = (1.0 - (self.time_s - feather.shed_s) / 2.5).max(0.0);
            let rock = aloft * wave(aloft, 3.0);
            let at = feather.from_mm
                + feather.drift_mm * (1.0 - aloft * aloft)
                + feather.drift_mm.perp() * 0.2 * rock;
            sketch(
                at,
                unit(bearing(feather.drift_mm) + 0.8 * rock) * 9.0 * (1.0 + 0.5 * aloft),
                &|feather| {
                    feather.oval([0.0; 2], [0.5, 0.15], 0xc4ccd8);
                    feather
                        .wash(1.0)
                        .limb([-0.7, 0.0], [0.4, 0.0], 0.04, 0x707888);
                },
            );
        }
        let mut animals: Vec<&Animal> = self.animals.iter().collect();
        animals.sort_by(|a, b| {
            (a.height, a.size_mm)
                .partial_cmp(&(b.height, b.size_mm))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        for animal in animals {
            let axis = animal.facing() * animal.size_mm;
            let shadow =
                animal.at + DVec2::new(0.04, 0.05) * animal.size_mm * (1.0 + 6.0 * animal.height);
            sketch(shadow, axis, &|under| {
                under.wash(0.16).oval([0.0; 2], [0.42, 0.2], 0)
            });
            sketch(animal.at, axis * (1.0 + 0.3 * animal.height), &|body| {
                species::draw(animal, body)
            });
        }
        if let Some(at) = self.stimuli.hand {
            sketch(at, DVec2::new(0.0, -30.0), &|hand| {
                for (root, tip) in [
                    ([-0.1, -0.2], [0.2, -0.55]),
                    ([0.1, -0.2], [0.68, -0.28]),
                    ([0.1, -0.05], [0.78, -0.07]),
                    ([0.1, 0.1], [0.72, 0.14]),
                    ([0.1, 0.22], [0.55, 0.34]),
                ] {
                    hand.limb(root, tip, 0.16, 0xe8b890);
                }
                hand.wash(1.0).oval([0.0; 2], [0.36, 0.31], 0xe8b890);
            });
        }
        if let Some(at) = self.stimuli.dot {
            sketch(at, DVec2::X, &|dot| {
                [(3.2, 0.25), (1.5, 1.0)]
                    .into_iter()
                    .for_each(|(mm, cover)| dot.wash(cover).oval([0.0; 2], [mm; 2], 0xff2020))
            });
        }
        for (at, share) in self.stimuli.ripples(self.time_s) {
            sketch(at, DVec2::X, &|ripple| {
                ripple.wash(0.25 * (1.0 - share) as f32).oval(
                    [0.0; 2],
                    [6.0 + 20.0 * share; 2],
                    INK,
                )
            });
        }
        blobs
    }
}
