//! One measure of how far a device is from the twin.

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;

#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub name: String,
    pub worst: f64,
    pub tolerance: f64,
    pub passed: bool,
}

impl Comparison {
    /// The worst of `errors`. NaN fails, and so does having compared nothing.
    pub fn of(
        name: impl Into<String>,
        errors: impl IntoIterator<Item = f64>,
        tolerance: f64,
    ) -> Self {
        let worst = errors
            .into_iter()
            .map(f64::abs)
            .max_by(f64::total_cmp)
            .unwrap_or(f64::NAN);
        Self {
            name: name.into(),
            worst,
            tolerance,
            passed: worst <= tolerance,
        }
    }

    /// The share of pairs that differ.
    pub fn share<T>(
        name: impl Into<String>,
        ours: &[T],
        theirs: &[T],
        differ: impl Fn(&T, &T) -> bool,
        tolerance: f64,
    ) -> Self {
        let differing = ours
            .iter()
            .zip(theirs)
            .filter(|(a, b)| differ(a, b))
            .count()
            + ours.len().abs_diff(theirs.len());
        Self::of(name, [differing as f64 / ours.len() as f64], tolerance)
    }
}

/// The same work on the device and on the twin.
pub(crate) async fn on_both<T>(
    [device, twin]: &[Engine; 2],
    work: impl AsyncFn(&Engine) -> Result<T>,
) -> Result<[T; 2]> {
    Ok([work(device).await?, work(twin).await?])
}
