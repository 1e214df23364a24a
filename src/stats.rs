//! Intervals for shares and medians.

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

#[cfg(test)]
mod tests {
    use super::*;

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
