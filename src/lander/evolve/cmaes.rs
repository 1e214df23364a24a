//! CMA-ES with positive weights, and the usual learning rates (Hansen, "The CMA Evolution Strategy:
//! A Tutorial"). It searches all of space, and each sample is folded into the unit cube.

use nalgebra::{SMatrix, SVector};
use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::optimizer::{Optimizer, fold, ranking};
use crate::lander::genome::{GENES, Genome};

const N: usize = GENES.len();
type Vector = SVector<f64, N>;
type Matrix = SMatrix<f64, N, N>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cmaes {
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

fn normal(random: &mut Xoshiro128PlusPlus) -> f64 {
    let (u, v): (f64, f64) = random.random();
    (-2.0 * libm::log(1.0 - u)).sqrt() * libm::cos(std::f64::consts::TAU * v)
}

impl Optimizer for Cmaes {
    fn ask(&mut self, random: &mut Xoshiro128PlusPlus) -> Vec<Genome> {
        self.draws = (0..self.size)
            .map(|_| Vector::from_fn(|_, _| normal(random)))
            .collect();
        let mean = Vector::from(self.mean);
        let spread = self.root() * self.sigma;
        self.draws
            .iter()
            .map(|z| (mean + spread * z).map(fold).into())
            .collect()
    }

    fn tell(&mut self, fitness: &[f64]) {
        let n = N as f64;
        let raw =
            (1..=self.size / 2).map(|rank| libm::log((self.size + 1) as f64 / 2.0 / rank as f64));
        let total: f64 = raw.clone().sum();
        let weights: Vec<f64> = raw.map(|weight| weight / total).collect();
        let mu = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>();
        let c_sigma = (mu + 2.0) / (n + mu + 5.0);
        let damping = 1.0 + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + c_sigma;
        let c_path = (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n);
        let c_one = 2.0 / ((n + 1.3) * (n + 1.3) + mu);
        let c_many = (2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu)).min(1.0 - c_one);
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));

        let root = self.root();
        let draws = std::mem::take(&mut self.draws);
        let chosen = || {
            ranking(fitness)
                .into_iter()
                .zip(&weights)
                .map(|(place, &weight)| (draws[place], weight))
        };
        let drift: Vector = chosen().map(|(z, weight)| z * weight).sum();
        let scatter: Matrix = chosen().map(|(z, weight)| z * z.transpose() * weight).sum();
        self.generation += 1;
        self.mean = (Vector::from(self.mean) + root * drift * self.sigma).into();

        let sigma_path = Vector::from(self.sigma_path) * (1.0 - c_sigma)
            + drift * (c_sigma * (2.0 - c_sigma) * mu).sqrt();
        let warmed = (1.0 - libm::pow(1.0 - c_sigma, 2.0 * self.generation as f64)).sqrt();
        // While the step size is still growing fast, the covariance waits for it.
        let steady =
            f64::from(sigma_path.norm() / warmed < (1.4 + 2.0 / (n + 1.0)) * expected_length);
        let fresh = c_path * (2.0 - c_path);
        let path = Vector::from(self.covariance_path) * (1.0 - c_path)
            + root * drift * (steady * (fresh * mu).sqrt());
        let kept = 1.0 - c_one - c_many + c_one * (1.0 - steady) * fresh;
        let covariance = Matrix::from(self.covariance) * kept
            + path * path.transpose() * c_one
            + root * scatter * root * c_many;
        let sigma =
            self.sigma * libm::exp(c_sigma / damping * (sigma_path.norm() / expected_length - 1.0));

        // The covariance keeps only the shape, and sigma all of the scale, so neither can drift out
        // of range. A spread wider than the cube would say nothing more.
        let scale = covariance.diagonal().max();
        self.covariance = (covariance / scale).into();
        self.covariance_path = (path / scale.sqrt()).into();
        self.sigma = (sigma * scale.sqrt()).clamp(1e-12, 1.0);
        self.sigma_path = sigma_path.into();
    }

    fn favourite(&self) -> Genome {
        self.mean.map(fold)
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
