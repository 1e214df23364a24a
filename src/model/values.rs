//! The exact totals of one numeric outcome, whatever its scale. Twin of `shaders/model/tally.wgsl`.
//!
//! Every i32, u32 and f32 is a whole number of 32 binary digits times a power of two. So each power
//! of two, an *octave*, keeps the sum and the sum of squares of those whole numbers, and a histogram.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::fields::Scalar;
use crate::gpu::shared_consts;

shared_consts! {
    /// In an octave. A bin's middle is within 2⁻¹⁰, or 0.098%, of all that it holds.
    BINS: u32 = 512;
    /// The digits below those that choose the bin.
    REST_BITS: u32 = 22;
    /// Octaves count from that of the least f32, 2⁻¹⁴⁹, so this is the octave of 1.
    UNIT_OCTAVE: u32 = 149;
}

const LAST_OCTAVE: u32 = UNIT_OCTAVE + 127;
/// The last digit of octave 0 is worth 2 to this power.
const LEAST_POWER: i32 = -(UNIT_OCTAVE as i32) - 31;

/// Numbers that share a bin.
pub(super) struct Binned {
    pub is_negative: bool,
    pub octave: u32,
    pub bin: u32,
    pub count: u64,
    /// The sum of their last digits, and of the squares of those.
    pub rests: u128,
    pub squares: u128,
}

impl Binned {
    /// Copies of a finite number other than 0.
    fn of(value: f64, count: u64) -> Self {
        let bits = value.abs().to_bits();
        let power = (bits >> 52) as i32 - 1023;
        let digits = (bits >> 21) as u32 | 1 << 31;
        let rest = u128::from(digits % (1 << REST_BITS));
        Self {
            is_negative: value < 0.0,
            octave: (power + UNIT_OCTAVE as i32) as u32,
            bin: (digits >> REST_BITS) % BINS,
            count,
            rests: rest * u128::from(count),
            squares: rest * rest * u128::from(count),
        }
    }
}

/// A bar of the histogram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bin {
    /// They are equal if all its numbers are.
    pub edges: [f64; 2],
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "StoredOctave", into = "StoredOctave")]
struct Octave {
    /// 10¹⁵ squares of 32 digits fit in 114.
    sum: u128,
    squares: u128,
    /// Each bin's count, and whether any of its numbers lies off its edge nearer 0.
    bins: Vec<(u64, bool)>,
}

#[derive(Serialize, Deserialize)]
struct StoredOctave {
    /// As text, since readers of JSON round long numbers.
    sum: String,
    squares: String,
    /// Those that are not empty, each after its number.
    bins: Vec<(u32, u64, bool)>,
}

impl Default for Octave {
    fn default() -> Self {
        Self {
            sum: 0,
            squares: 0,
            bins: vec![(0, false); BINS as usize],
        }
    }
}

impl Octave {
    fn used_bins(&self) -> impl DoubleEndedIterator<Item = (u32, u64, bool)> {
        let numbered = self.bins.iter().enumerate();
        let used = numbered.filter(|(_, (count, _))| *count > 0);
        used.map(|(bin, &(count, is_spread))| (bin as u32, count, is_spread))
    }

    fn count(&self) -> u128 {
        self.bins.iter().map(|&(count, _)| u128::from(count)).sum()
    }
}

impl From<Octave> for StoredOctave {
    fn from(octave: Octave) -> Self {
        Self {
            sum: octave.sum.to_string(),
            squares: octave.squares.to_string(),
            bins: octave.used_bins().collect(),
        }
    }
}

impl TryFrom<StoredOctave> for Octave {
    type Error = &'static str;

    fn try_from(stored: StoredOctave) -> Result<Self, Self::Error> {
        const IMPOSSIBLE: &str = "it has totals that no trials can give";
        let mut octave = Self {
            sum: stored.sum.parse().map_err(|_| IMPOSSIBLE)?,
            squares: stored.squares.parse().map_err(|_| IMPOSSIBLE)?,
            ..Self::default()
        };
        for (bin, count, is_spread) in stored.bins {
            *octave.bins.get_mut(bin as usize).ok_or(IMPOSSIBLE)? = (count, is_spread);
        }
        let count = octave.count().min(1 << 60);
        let fits = (count << 31..count << 32).contains(&octave.sum)
            && (count << 62..count << 64).contains(&octave.squares);
        fits.then_some(octave).ok_or(IMPOSSIBLE)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Values {
    pub(super) zeros: u64,
    pub(super) not_finite: u64,
    /// The least and the greatest of all the others.
    extremes: Option<[f64; 2]>,
    /// By the octave's number plus 1, with the numbers' sign; so they are in order.
    octaves: BTreeMap<i32, Octave>,
}

impl Values {
    pub(super) fn of_words(words: &[u32], scalar: Scalar) -> Self {
        let mut values = Self::default();
        // Most integers are small, and those are quickest counted first.
        let mut small = [0u32; 2 * BINS as usize];
        for &word in words {
            match small
                .get_mut(word as usize)
                .filter(|_| scalar != Scalar::Float)
            {
                Some(count) => *count += 1,
                None => values.add_copies(scalar.value(word), 1),
            }
        }
        for (value, &count) in (0..).zip(&small).filter(|(_, count)| **count > 0) {
            values.add_copies(f64::from(value), count.into());
        }
        values
    }

    fn add_copies(&mut self, value: f64, count: u64) {
        if value == 0.0 {
            self.zeros += count;
        } else if value.is_finite() {
            self.widen([value; 2]);
            self.add_binned(Binned::of(value, count));
        } else {
            self.not_finite += count;
        }
    }

    pub(super) fn widen(&mut self, [low, high]: [f64; 2]) {
        let [least, greatest] = self.extremes.unwrap_or([low, high]);
        self.extremes = Some([least.min(low), greatest.max(high)]);
    }

    pub(super) fn add_binned(&mut self, more: Binned) {
        let key = (more.octave as i32 + 1) * if more.is_negative { -1 } else { 1 };
        let octave = self.octaves.entry(key).or_default();
        let edge = u128::from(BINS + more.bin) << REST_BITS;
        let edges = edge * u128::from(more.count);
        // Σ(edge + rest)² = n·edge² + 2·edge·Σrest + Σrest²
        octave.sum += edges + more.rests;
        octave.squares += edge * (edges + 2 * more.rests) + more.squares;
        let (count, is_spread) = &mut octave.bins[more.bin as usize];
        *count += more.count;
        *is_spread |= more.rests > 0;
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.zeros += more.zeros;
        self.not_finite += more.not_finite;
        more.extremes.into_iter().for_each(|ends| self.widen(ends));
        for (&key, more) in &more.octaves {
            let octave = self.octaves.entry(key).or_default();
            octave.sum += more.sum;
            octave.squares += more.squares;
            for (bin, more) in octave.bins.iter_mut().zip(&more.bins) {
                *bin = (bin.0 + more.0, bin.1 | more.1);
            }
        }
    }

    /// Whether so many trials could have given them.
    pub(super) fn are_possible(&self, trials: u64) -> bool {
        let binned: u128 = self.octaves.values().map(Octave::count).sum();
        let is_octave = |key: &i32| (1..=LAST_OCTAVE + 1).contains(&key.unsigned_abs());
        let has_extremes = self.extremes.is_some_and(|[low, high]| low <= high);
        binned + u128::from(self.zeros) + u128::from(self.not_finite) == u128::from(trials)
            && self.octaves.keys().all(is_octave)
            && has_extremes == (binned > 0)
    }

    pub fn finite(&self) -> u64 {
        self.zeros + self.octaves.values().map(Octave::count).sum::<u128>() as u64
    }

    /// The least and the greatest.
    pub fn range(&self) -> Option<[f64; 2]> {
        match (self.extremes, self.zeros) {
            (extremes, 0) => extremes,
            (None, _) => Some([0.0; 2]),
            (Some([low, high]), _) => Some([low.min(0.0), high.max(0.0)]),
        }
    }

    /// The mean and the sample's standard deviation. Nothing is rounded until the difference of the
    /// large terms has been taken.
    pub fn mean_and_deviation(&self) -> [Option<f64>; 2] {
        let mut sum = BigInt::ZERO;
        let mut squares = BigInt::ZERO;
        for (key, octave) in &self.octaves {
            let shift = key.unsigned_abs() - 1;
            sum += (BigInt::from(octave.sum) << shift) * key.signum();
            squares += BigInt::from(octave.squares) << (2 * shift);
        }
        let count = self.finite();
        let scatter = squares * count - &sum * &sum;
        let n = count as f64;
        let mean = sum.to_f64().zip(self.range());
        let mean =
            mean.map(|(sum, [low, high])| libm::ldexp(sum / n, LEAST_POWER).clamp(low, high));
        let variance = scatter.to_f64().filter(|_| count > 1);
        let variance = variance.map(|scatter| scatter.max(0.0) / (n * (n - 1.0)));
        [
            mean,
            variance.map(|variance| libm::ldexp(variance.sqrt(), LEAST_POWER)),
        ]
    }

    /// Those that are not empty, in order.
    pub fn bins(&self) -> Vec<Bin> {
        let of_octave = |(&key, octave): (&i32, &Octave)| {
            let power = key.abs() - 1 + LEAST_POWER + REST_BITS as i32;
            let edge = |bin: u32| libm::ldexp((BINS + bin).into(), power).copysign(key.into());
            let bin = |(bin, count, is_spread): (u32, u64, bool)| {
                let [inner, outer] = [edge(bin), edge(bin + u32::from(is_spread))];
                let edges = [inner.min(outer), inner.max(outer)];
                Bin { edges, count }
            };
            match key < 0 {
                true => Vec::from_iter(octave.used_bins().rev().map(bin)),
                false => Vec::from_iter(octave.used_bins().map(bin)),
            }
        };
        let zeros = (self.zeros > 0).then_some(Bin {
            edges: [0.0; 2],
            count: self.zeros,
        });
        let [negative, positive] = [self.octaves.range(..0), self.octaves.range(0..)];
        (negative.flat_map(of_octave))
            .chain(zeros)
            .chain(positive.flat_map(of_octave))
            .collect()
    }

    /// The ⌈p·n⌉-th smallest, for each p in per cent.
    pub fn percentiles<const N: usize>(&self, per_cents: [u64; N]) -> [Option<f64>; N] {
        let bins = self.bins();
        let finite = self.finite();
        per_cents.map(|per_cent| {
            let rank = (finite * per_cent).div_ceil(100);
            let mut below = 0;
            let Bin { edges, .. } = bins.iter().find(|bin| {
                below += bin.count;
                below >= rank
            })?;
            let [least, greatest] = self.range()?;
            let [low, high] = edges.map(|edge| edge.clamp(least, greatest));
            Some(low.midpoint(high))
        })
    }
}
