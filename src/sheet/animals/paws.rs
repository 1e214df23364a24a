//! Four paws that step in diagonal pairs. A planted paw does not slide.

use glam::DVec2;

use super::Animal;
use crate::sheet::layout::DT_S;

/// Under the shoulders and hips, in the animal's sizes. The first two swing together, and so do the
/// last two.
const HOMES: [[f64; 2]; 4] = [[0.24, -0.17], [-0.24, 0.18], [0.24, 0.17], [-0.24, -0.18]];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paws {
    pub at: [DVec2; 4],
    /// Which pair is in the air, and the time until it lands.
    pub swinging: Option<(usize, f64)>,
    pub last_pair: usize,
}

impl Paws {
    pub(super) fn is_possible(&self) -> bool {
        self.last_pair < 2 && self.swinging.is_none_or(|(pair, _)| pair < 2)
    }

    pub(super) fn under(animal: &Animal) -> Self {
        Self {
            at: HOMES.map(|home| animal.point(home)),
            ..Self::default()
        }
    }

    /// One pair stands for as long as the other swings. A paw comes down at home + velocity ×
    /// stance time / 2, so that the body passes evenly over it.
    pub(super) fn stepped(mut self, animal: &Animal, stance_s: f64) -> Self {
        let home = |paw: usize| animal.point(HOMES[paw]);
        if self.swinging.is_none()
            && (0..4).any(|paw| self.at[paw].distance(home(paw)) > 0.03 * animal.size_mm)
        {
            self.last_pair = 1 - self.last_pair;
            self.swinging = Some((self.last_pair, stance_s));
        }
        if let Some((pair, left_s)) = self.swinging {
            for paw in 2 * pair..2 * pair + 2 {
                let landing =
                    home(paw) + animal.velocity * ((left_s - DT_S).max(0.0) + stance_s / 2.0);
                self.at[paw] = self.at[paw].lerp(landing, (DT_S / left_s).min(1.0));
            }
            self.swinging = (left_s > DT_S + 1e-9).then_some((pair, left_s - DT_S));
        }
        self
    }
}
