//! CMA-ES for a network. A full covariance of 514 weights would take some 10⁵ samples to learn, so
//! this keeps only each gene's variance, and learns that faster by (n + 2) / 3 (Ros and Hansen, "A
//! Simple Modification in CMA-ES Achieving Linear Time and Space Complexity").

use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::cma_rates::Rates;
use super::optimizer::{Optimizer, Population, ranking};
use super::settings::Settings;
use super::space::{are_moderate, confined, first_centre, normal, strides};
use crate::lander::genome::Genome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SeparableCmaes {
    generation: u64,
    mean: Vec<f64>,
    sigma: f64,
    /// The greatest is 1, so that sigma has all of the scale.
    variances: Vec<f64>,
    sigma_path: Vec<f64>,
    covariance_path: Vec<f64>,
    /// The standard normals behind the last `ask`.
    #[serde(skip)]
    draws: Vec<Vec<f64>>,
}

impl SeparableCmaes {
    pub fn new(settings: &Settings) -> Self {
        let genes = settings.controller.genes();
        Self {
            generation: 0,
            mean: first_centre(settings),
            sigma: settings.sigma,
            variances: strides(settings).iter().map(|s| s * s).collect(),
            sigma_path: vec![0.0; genes],
            covariance_path: vec![0.0; genes],
            draws: Vec::new(),
        }
    }
}

impl Optimizer for SeparableCmaes {
    fn ask(&mut self, settings: &Settings, random: &mut Xoshiro128PlusPlus) -> Population {
        let draw = |_| self.mean.iter().map(|_| normal(random)).collect();
        self.draws = (0..settings.population).map(draw).collect();
        let gene = |(place, z): (usize, &f64)| {
            let offset = self.sigma * self.variances[place].sqrt() * z;
            confined(settings.controller, self.mean[place] + offset)
        };
        let genome = |draw: &Vec<f64>| draw.iter().enumerate().map(gene).collect();
        Population::Listed(self.draws.iter().map(genome).collect())
    }

    fn tell(&mut self, settings: &Settings, _: &Population, fitness: &[f64]) {
        let genes = self.mean.len();
        let mut rates = Rates::new(genes, settings.population);
        let speed_up = (genes as f64 + 2.0) / 3.0;
        rates.c_one *= speed_up;
        rates.c_many = (rates.c_many * speed_up).min(1.0 - rates.c_one);

        let draws = std::mem::take(&mut self.draws);
        let mut drift = vec![0.0; genes];
        let mut scatter = vec![0.0; genes];
        for (place, weight) in ranking(fitness).into_iter().zip(&rates.weights) {
            for (gene, z) in draws[place].iter().enumerate() {
                drift[gene] += weight * z;
                scatter[gene] += weight * z * z;
            }
        }
        self.generation += 1;
        for (path, drift) in self.sigma_path.iter_mut().zip(&drift) {
            *path = *path * (1.0 - rates.c_sigma) + drift * rates.path_gain(rates.c_sigma);
        }
        let length = self.sigma_path.iter().map(|x| x * x).sum::<f64>().sqrt();
        let steadiness = rates.steadiness(length, self.generation);
        for gene in 0..genes {
            let variance = &mut self.variances[gene];
            let path = &mut self.covariance_path[gene];
            let step = variance.sqrt() * drift[gene];
            self.mean[gene] += self.sigma * step;
            *path =
                *path * (1.0 - rates.c_path) + step * steadiness * rates.path_gain(rates.c_path);
            *variance = *variance * (rates.kept(steadiness) + rates.c_many * scatter[gene])
                + rates.c_one * *path * *path;
        }

        let scale = self.variances.iter().copied().fold(0.0, f64::max);
        for (variance, path) in self.variances.iter_mut().zip(&mut self.covariance_path) {
            *variance = (*variance / scale).max(1e-14);
            *path /= scale.sqrt();
        }
        self.sigma = (self.sigma * rates.sigma_factor(length) * scale.sqrt()).clamp(1e-12, 1.0);
    }

    fn favourite(&self, settings: &Settings) -> Genome {
        let genes = self.mean.iter();
        genes
            .map(|&gene| confined(settings.controller, gene))
            .collect()
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        let lists = [
            &self.mean,
            &self.variances,
            &self.sigma_path,
            &self.covariance_path,
        ];
        self.generation == generations as u64
            && lists
                .iter()
                .all(|list| are_moderate(list, settings.controller.genes()))
            && (0.0..=1.0).contains(&self.sigma)
            && self
                .variances
                .iter()
                .all(|variance| (1e-14..=1.0).contains(variance))
    }
}
