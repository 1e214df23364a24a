//! The control law's genes, and the settings that they stand for.

use super::law::{FLARE_LEAN_RAD, Law, SPIN_BRAKING};

/// The law's genes, each from 0 to 1, or a network's weights.
pub(crate) type Genome = Vec<f64>;

pub(crate) struct Gene {
    pub name: &'static str,
    pub unit: &'static str,
    /// The setting at 0 and at 1. Between them it grows by equal factors.
    pub range: [f64; 2],
    pub help: &'static str,
}

const fn gene(name: &'static str, unit: &'static str, range: [f64; 2], help: &'static str) -> Gene {
    Gene {
        name,
        unit,
        range,
        help,
    }
}

/// Stored pilots depend on these ranges and on the control law: changing either needs a new
/// `format`.
pub(crate) const GENES: [Gene; 15] = [
    gene(
        "pad_pull",
        "1/s",
        [0.1, 6.0],
        "Speed toward the pad for each metre left, when close",
    ),
    gene(
        "cruise_speed",
        "m/s",
        [3.0, 40.0],
        "The top speed across the map",
    ),
    gene(
        "braking",
        "m/s²",
        [0.4, 15.0],
        "The slowing that the approach counts on",
    ),
    gene(
        "clearance",
        "m",
        [2.5, 60.0],
        "Height to keep over the highest ground ahead",
    ),
    gene("climb_rate", "m/s", [0.5, 20.0], "The fastest climb"),
    gene(
        "descent_distance",
        "m",
        [1.0, 80.0],
        "How far from the pad it starts to give up its clearance",
    ),
    gene("descent_speed", "m/s", [1.0, 25.0], "The fastest descent"),
    gene(
        "touchdown_speed",
        "m/s",
        [0.3, 10.0],
        "The sink that it aims to land with",
    ),
    gene(
        "drift_gain",
        "1/s",
        [0.2, 10.0],
        "How hard it corrects its sideways speed",
    ),
    gene(
        "greatest_lean",
        "rad",
        [0.05, 1.2],
        "The furthest that it leans on purpose",
    ),
    gene(
        "flare_height",
        "m",
        [0.05, 20.0],
        "Below about this height it straightens up",
    ),
    gene(
        "tilt_stiffness",
        "rad/rad",
        [0.1, 20.0],
        "Gimbal for each radian of wrong tilt",
    ),
    gene("tilt_damping", "s", [0.02, 4.0], "Gimbal against spin"),
    gene(
        "hover_throttle",
        "",
        [0.2, 1.0],
        "The throttle that it believes will hold it up",
    ),
    gene(
        "throttle_gain",
        "s/m",
        [0.01, 3.0],
        "Throttle for each m/s of wrong climb",
    ),
];

pub(crate) fn settings(genome: &[f64]) -> [f64; GENES.len()] {
    std::array::from_fn(|n| {
        let [low, high] = GENES[n].range;
        low * libm::pow(high / low, genome[n])
    })
}

pub(crate) fn law(genome: &[f64]) -> Law {
    let settings = settings(genome);
    let fields: [f32; 19] =
        std::array::from_fn(|n| settings.get(n).map_or(0.0, |&setting| setting as f32));
    let law: Law = bytemuck::cast(fields);
    Law {
        pad_knee: law.braking / law.pad_pull,
        spin_knee: SPIN_BRAKING * law.tilt_damping / law.tilt_stiffness,
        per_descent_distance: 1.0 / law.descent_distance,
        flare_lean: FLARE_LEAN_RAD / law.flare_height,
        ..law
    }
}
