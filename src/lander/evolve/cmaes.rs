//! CMA-ES for the law. It searches all of space, and each sample is folded into the unit cube.

use nalgebra::{SMatrix, SVector};
use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::cma_rates::Rates;
use super::optimizer::{Optimizer, Population, ranking};
use super::settings::Settings;
use super::space::{confined, normal};
use crate::lander::genome::{GENES, Genome};
use crate::lander::pilot::Controller;

const N: usize = GENES.len();
/// A ranking on a few worlds seldom sees a rare failure, and always sees style. So samples that
/// close in on their mean let it creep to the very edge of failing. While they stay this wide, over
/// the number of worlds, some fall over the edge in every generation, and push the mean back.
const LEAST_SPREAD: f64 = 0.06;

type Vector = SVector<f64, N>;
type Matrix = SMatrix<f64, N, N>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cmaes {
    size: usize,
    generation: u64,
    mean: [f64; N],
    sigma: f64,
    covariance: [[f64; N]; N],
    sigma_path: [f64; N],
    covariance_path: [f64; N],
    /// The standard normals behind the last `ask`.
    #[serde(skip)]
    draws: Vec<Vector>,
}

impl Cmaes {
    pub fn new(settings: &Settings) -> Self {
        Self {
            size: settings.population,
            generation: 0,
            mean: [0.5; N],
            sigma: settings.sigma,
            covariance: Matrix::identity().into(),
            sigma_path: [0.0; N],
            covariance_path: [0.0; N],
            draws: Vec::new(),
        }
    }

    /// The covariance's symmetric square root.
    fn root(&self) -> Matrix {
        let mut eigen = Matrix::from(self.covariance).symmetric_eigen();
        let least = eigen.eigenvalues.max() * 1e-14;
        eigen
            .eigenvalues
            .apply(|value| *value = value.max(least).sqrt());
        eigen.recompose()
    }
}

/// With at least this variance in every direction.
fn widened(covariance: Matrix, least: f64) -> Matrix {
    let mut eigen = covariance.symmetric_eigen();
    if eigen.eigenvalues.min() >= least {
        return covariance;
    }
    eigen.eigenvalues.apply(|value| *value = value.max(least));
    eigen.recompose()
}

fn folded(point: Vector) -> Genome {
    point
        .iter()
        .map(|&gene| confined(Controller::Law, gene))
        .collect()
}

impl Optimizer for Cmaes {
    fn ask(&mut self, _: &Settings, random: &mut Xoshiro128PlusPlus) -> Population {
        self.draws = (0..self.size)
            .map(|_| Vector::from_fn(|_, _| normal(random)))
            .collect();
        let mean = Vector::from(self.mean);
        let spread = self.root() * self.sigma;
        Population::Listed(
            self.draws
                .iter()
                .map(|z| folded(mean + spread * z))
                .collect(),
        )
    }

    fn tell(&mut self, settings: &Settings, _: &Population, fitness: &[f64]) {
        let rates = Rates::new(N, self.size);
        let root = self.root();
        let draws = std::mem::take(&mut self.draws);
        let chosen = || {
            ranking(fitness)
                .into_iter()
                .zip(&rates.weights)
                .map(|(place, &weight)| (draws[place], weight))
        };
        let drift: Vector = chosen().map(|(z, weight)| z * weight).sum();
        let scatter: Matrix = chosen().map(|(z, weight)| z * z.transpose() * weight).sum();
        self.generation += 1;
        self.mean = (Vector::from(self.mean) + root * drift * self.sigma).into();

        let sigma_path = Vector::from(self.sigma_path) * (1.0 - rates.c_sigma)
            + drift * rates.path_gain(rates.c_sigma);
        let steadiness = rates.steadiness(sigma_path.norm(), self.generation);
        let path = Vector::from(self.covariance_path) * (1.0 - rates.c_path)
            + root * drift * (steadiness * rates.path_gain(rates.c_path));
        let covariance = Matrix::from(self.covariance) * rates.kept(steadiness)
            + path * path.transpose() * rates.c_one
            + root * scatter * root * rates.c_many;
        let sigma = self.sigma * rates.sigma_factor(sigma_path.norm());

        let least = (LEAST_SPREAD / settings.worlds as f64).min(settings.sigma);
        let covariance = widened(covariance, (least / sigma).powi(2));

        // The covariance keeps only the shape, and sigma all of the scale, so neither can drift out
        // of range. A spread wider than the cube would say nothing more.
        let scale = covariance.diagonal().max();
        self.covariance = (covariance / scale).into();
        self.covariance_path = (path / scale.sqrt()).into();
        self.sigma = (sigma * scale.sqrt()).clamp(1e-12, 1.0);
        self.sigma_path = sigma_path.into();
    }

    fn favourite(&self, _: &Settings) -> Genome {
        folded(self.mean.into())
    }

    fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        let vectors = [self.mean, self.sigma_path, self.covariance_path];
        let moderate = vectors
            .iter()
            .chain(&self.covariance)
            .flatten()
            .all(|value| value.abs() < 1e12);
        let covariance = Matrix::from(self.covariance);
        let is_scaled = covariance.diagonal().min() > 0.0 && covariance.amax() <= 1.0 + 1e-6;
        (self.size, self.generation) == (settings.population, generations as u64)
            && (0.0..=1.0).contains(&self.sigma)
            && moderate
            && is_scaled
            && (covariance - covariance.transpose()).amax() < 1e-6
    }
}
