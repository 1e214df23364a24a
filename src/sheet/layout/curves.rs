//! Each sheet's lookup tables, which `data/curves.rs` fills.

use super::planes::IDS_PER_PHASE;
use super::units::MAX_PH;
use crate::gpu::{Source, shared_consts, shared_table};

shared_table! {
    /// After these come the components' own.
    typed Curve: FIXED_CURVE_WORDS {
        /// 2^(n / 256) × 65,536.
        EXP2_CURVE[256],
        /// The cosine and the sine of n / 1,024 turns, × 16,384, in a word's high and low half.
        DIRECTION_CURVE[1024],
        /// −log₂(n / 255) × 256.
        ABSORBANCE_CURVE[256],
        /// Yeast's vigour at each °C.
        VIGOUR_CURVE[128],
        /// How many times faster things dry and cool in a wind of n × 16 mm/s, × 256.
        WIND_GAIN_CURVE[256],
        /// Free protons for each unit of water, at each step of pH.
        PROTON_CURVE[MAX_PH + 1],
        INDICATOR_COLOURS[MAX_PH + 1],
        /// For each kind of foil, in the units of the planes `CAPACITY` and `METAL_CONDUCTANCE`.
        FOIL_CAPACITIES[FOILS],
        FOIL_CONDUCTANCES[FOILS],
        FOIL_COLOURS[FOILS],
        /// `ProbeWords` for each probe.
        PROBE_LIST[MAX_PROBES * PROBE_WORDS],
    }
}

shared_table! {
    /// Lengths are in subcells.
    numbers ProbeWords: PROBE_WORDS {
        /// The step from which it counts ants.
        PROBE_FROM,
        PROBE_X,
        PROBE_Y,
        PROBE_RADIUS,
    }
}

shared_consts! {
    MAX_PROBES: i32 = 256;
    FOILS: i32 = 4;
    /// A curve over pH has an entry for each step of it.
    PH_CURVE_WORDS: i32 = MAX_PH + 1;
    /// A curve of solubility has one for every 4 K, from 64 K under 0 °C.
    SOLUBILITY_WORDS: i32 = 64;
    /// With the charge and the bound heat. The sum of more ions' charges could wrap.
    MAX_IONS: i32 = 20;
    /// An acid has two curves over pH, a solute may have one, and a powder one of solubility.
    MAX_CURVE_WORDS: i32 = FIXED_CURVE_WORDS
        + (2 * MAX_IONS + IDS_PER_PHASE) * PH_CURVE_WORDS
        + IDS_PER_PHASE * SOLUBILITY_WORDS;
}

pub(super) fn wgsl_of_curves(source: Source) -> Source {
    source
        .with(Curve::wgsl)
        .with(ProbeWords::wgsl)
        .with(constants)
}
