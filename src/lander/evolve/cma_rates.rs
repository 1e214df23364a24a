//! What both forms of CMA-ES share: positive weights, the usual learning rates, and the control of
//! the step size. The names are those of Hansen, "The CMA Evolution Strategy: A Tutorial".

pub(super) struct Rates {
    genes: f64,
    /// Of the better half, best first. They add up to 1.
    pub weights: Vec<f64>,
    /// How many samples the weights are worth.
    pub mu: f64,
    pub c_sigma: f64,
    pub c_path: f64,
    pub c_one: f64,
    pub c_many: f64,
}

impl Rates {
    pub fn new(genes: usize, population: usize) -> Self {
        let n = genes as f64;
        let raw =
            (1..=population / 2).map(|rank| libm::log((population + 1) as f64 / 2.0 / rank as f64));
        let total: f64 = raw.clone().sum();
        let weights: Vec<f64> = raw.map(|weight| weight / total).collect();
        let mu = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>();
        let c_one = 2.0 / ((n + 1.3) * (n + 1.3) + mu);
        Self {
            genes: n,
            weights,
            mu,
            c_sigma: (mu + 2.0) / (n + mu + 5.0),
            c_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            c_one,
            c_many: (2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu)).min(1.0 - c_one),
        }
    }

    /// What a step counts for in a path that forgets at `rate`, so that chance alone leaves the
    /// path a standard normal.
    pub fn path_gain(&self, rate: f64) -> f64 {
        (rate * (2.0 - rate) * self.mu).sqrt()
    }

    /// Of a standard normal.
    fn expected_length(&self) -> f64 {
        let n = self.genes;
        n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n))
    }

    /// 1, or 0 while the step size is still growing fast, when the covariance waits for it.
    pub fn steadiness(&self, sigma_path_length: f64, generation: u64) -> f64 {
        let warmed = (1.0 - libm::pow(1.0 - self.c_sigma, 2.0 * generation as f64)).sqrt();
        let limit = (1.4 + 2.0 / (self.genes + 1.0)) * self.expected_length();
        f64::from(sigma_path_length / warmed < limit)
    }

    /// The share of the old covariance that stays.
    pub fn kept(&self, steadiness: f64) -> f64 {
        let fresh = self.c_path * (2.0 - self.c_path);
        1.0 - self.c_one - self.c_many + self.c_one * (1.0 - steadiness) * fresh
    }

    /// Steps that line up lengthen the path, and should be longer; steps that cancel, shorter.
    pub fn sigma_factor(&self, sigma_path_length: f64) -> f64 {
        let excess = (((self.mu - 1.0) / (self.genes + 1.0)).sqrt() - 1.0).max(0.0);
        let damping = 1.0 + 2.0 * excess + self.c_sigma;
        libm::exp(self.c_sigma / damping * (sigma_path_length / self.expected_length() - 1.0))
    }
}
