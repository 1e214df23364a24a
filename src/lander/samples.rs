//! Mirrored samples around a centre, which are addressed by seed: whoever needs one makes it, so a
//! population is never stored or sent. Twin of `shaders/lander/samples.wgsl`.

use std::ops::Range;

use crate::math::{fma, vectorised};
use crate::random::{FOR_SAMPLES, normal_direction, normal_radius, stream};

/// Samples 2k and 2k + 1 are centre + σ·ε and centre − σ·ε, with ε the noise of pair k.
#[derive(Clone, Debug)]
pub(crate) struct Samples {
    pub seed: u64,
    pub generation: u32,
    pub centre: Vec<f32>,
    /// Each gene has its own.
    pub sigmas: Vec<f32>,
    pub numbers: Range<usize>,
}

vectorised! {
    /// Standard normals for so many genes. Each four have an address of their own.
    pub(crate) fn noise(seed: u64, generation: u32, pair: usize, genes: usize) -> Vec<f32> {
        let address = u64::from(generation) << 32 | pair as u64;
        let mut quads = vec![[0; 4]; genes.div_ceil(4)];
        for (quad, bits) in quads.iter_mut().enumerate() {
            *bits = stream(seed, FOR_SAMPLES, address, quad as u32);
        }
        let mut normals = vec![0.0; 4 * quads.len()];
        let draws = quads.as_flattened().as_chunks().0;
        for (two, &[length, angle]) in normals.as_chunks_mut().0.iter_mut().zip(draws) {
            let radius = normal_radius(length);
            let [cos, sin] = normal_direction(angle);
            *two = [radius * cos, radius * sin];
        }
        normals.truncate(genes);
        normals
    }
}

impl Samples {
    pub fn genes_of(&self, number: usize) -> Vec<f32> {
        let side = if number.is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut genes = noise(self.seed, self.generation, number / 2, self.centre.len());
        for ((gene, &centre), sigma) in genes.iter_mut().zip(&self.centre).zip(&self.sigmas) {
            *gene = fma(side * sigma, *gene, centre);
        }
        genes
    }
}
