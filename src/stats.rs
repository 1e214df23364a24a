//! Intervals for shares, medians and means.

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z95: f64 = 1.959963984540054;

/// The 95% Wilson interval of `hits` in `trials`; with no trials, anything is possible.
pub(crate) fn wilson95(hits: u64, trials: u64) -> [f64; 2] {
    if trials == 0 {
        return [0.0, 1.0];
    }
    let n = trials as f64;
    let k = hits as f64;
    let z2 = Z95 * Z95;
    let centre = (k + z2 / 2.0) / (n + z2);
    let half = Z95 * (k * (n - k) / n + z2 / 4.0).sqrt() / (n + z2);
    [
        if hits == 0 { 0.0 } else { centre - half },
        if hits == trials { 1.0 } else { centre + half },
    ]
}

/// `part` / `whole`, if there is a whole.
pub(crate) fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// The median of at least one value, and an interval from the order statistics that holds the true
/// median at least 95% of the time. Under six values cannot give one.
pub(crate) fn median95(mut values: Vec<f64>) -> (f64, Option<[f64; 2]>) {
    values.sort_by(f64::total_cmp);
    let n = values.len();
    let ln_factorial = |k: usize| libm::lgamma(k as f64 + 1.0);
    let exactly = |k| {
        libm::exp(ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k) - n as f64 * 2f64.ln())
    };
    let tails = (0..n).scan(0.0, |tail, k| {
        *tail += exactly(k);
        Some(*tail)
    });
    let low = tails
        .take_while(|&tail| tail <= 0.025)
        .count()
        .checked_sub(1);
    (
        (values[(n - 1) / 2] + values[n / 2]) / 2.0,
        low.map(|low| [values[low], values[n - 1 - low]]),
    )
}

/// Student's t for a two-sided 95% interval: the Cornish–Fisher series (Abramowitz and Stegun
/// 26.7.5), which is within 0.1% from 4 degrees of freedom on, and tabled values below that.
fn t95(freedom: f64) -> f64 {
    if let Some(&tabled) = [12.706, 4.303, 3.182].get((freedom as usize).wrapping_sub(1)) {
        return tabled;
    }
    let z2 = Z95 * Z95;
    let terms = [
        (z2 + 1.0) / 4.0,
        ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
        (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
    ];
    Z95 * (1.0
        + terms
            .iter()
            .rev()
            .fold(0.0, |sum, term| (sum + term) / freedom))
}

/// The 95% interval of the mean of at least two values, from the sample's standard deviation.
pub(crate) fn mean95(mean: f64, deviation: f64, count: u64) -> [f64; 2] {
    let n = count as f64;
    let half = t95(n - 1.0) * deviation / n.sqrt();
    [mean - half, mean + half]
}

/// What some repeats of one measurement showed.
pub(crate) struct Spread {
    pub mean: f64,
    /// Of the mean.
    pub interval95: [f64; 2],
    pub deviation: f64,
}

impl Spread {
    /// Under five values are too few.
    pub fn of(values: &[f64]) -> Option<Self> {
        let n = values.len() as f64;
        let mean = values.iter().sum::<f64>() / n;
        let squares = values.iter().map(|value| (value - mean).powi(2));
        let deviation = (squares.sum::<f64>() / (n - 1.0)).sqrt();
        (values.len() >= 5).then_some(Self {
            mean,
            interval95: mean95(mean, deviation, values.len() as u64),
            deviation,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_mean_matches_the_tables_of_students_t() {
        for (freedom, t) in [(4.0, 2.7764), (9.0, 2.2622), (30.0, 2.0423), (99.0, 1.9842)] {
            assert!((t95(freedom) / t - 1.0).abs() < 1e-3, "{freedom}");
        }
        // Student's own example of 1908: the extra hours of sleep from one drug over another.
        let spread = Spread::of(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]).unwrap();
        let [low, high] = spread.interval95;
        assert!((low - 0.7001).abs() < 1e-3 && (high - 2.4599).abs() < 1e-3);
        assert!(Spread::of(&[1.0; 4]).is_none());
    }

    #[test]
    fn wilson_intervals_match_newcombe_1998() {
        let table = [
            (81, 263, 0.2553, 0.3662),
            (15, 148, 0.0624, 0.1605),
            (0, 20, 0.0, 0.1611),
            (1, 29, 0.0061, 0.1718),
        ];
        for (hits, trials, low, high) in table {
            let ours = wilson95(hits, trials);
            assert!(
                (ours[0] - low).abs() < 5e-5 && (ours[1] - high).abs() < 5e-5,
                "{hits}/{trials}: {ours:?}"
            );
        }
    }

    #[test]
    fn the_median_interval_uses_the_ranks_of_the_sign_test() {
        let ranks = |n: u32| median95((1..=n).rev().map(f64::from).collect());
        assert_eq!(ranks(30), (15.5, Some([10.0, 21.0])));
        assert_eq!(ranks(100), (50.5, Some([40.0, 61.0])));
        assert_eq!([ranks(5), ranks(6)], [(3.0, None), (3.5, Some([1.0, 6.0]))]);
    }
}
