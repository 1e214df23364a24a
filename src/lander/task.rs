//! Conditions as the rules take them: in single precision, with what follows from them worked out.

use super::conditions::Conditions;
use crate::gpu::{shared_consts, shared_struct};

shared_consts! {
    STEPS_PER_SECOND: u32 = 60;
    DT_S: f32 = 1.0 / STEPS_PER_SECOND as f32;
    /// The Earth's, in m/s².
    GRAVITY: f32 = 9.81;
    /// Between two points of the ground.
    SPACING_M: f32 = 2.0;
}

/// The usual engine's full thrust, in units of the Earth's gravity.
const USUAL_THRUST_G: f32 = 1.5;

shared_struct! {
    /// A pilot may know all of this. Gravity and thrust are the middles of their spreads.
    struct Task {
        /// In units of the Earth's.
        gravity_g: f32,
        /// In s²/m.
        per_gravity: f32,
        /// At full throttle, in m/s².
        thrust: f32,
        /// The acceleration of a step, for each second's worth of fuel that is burnt in it.
        thrust_per_burn: f32,
        /// The throttle that holds the rocket up, or else full throttle.
        hover_throttle: f32,
        /// That throttle, over what it is on the Earth with the usual engine.
        throttle_scale: f32,
        /// Seconds of full burn.
        tank_s: f32,
        steady_m_s: f32,
        gust_m_s: f32,
        ridge: f32,
        pad_half_m: f32,
        /// The ground is level out to the first of its points that is not inside the pad.
        level_half_m: f32,
        spread: f32,
        sensor_noise: f32,
        /// The time limit, which is whole seconds.
        max_steps: u32,
    }
}

impl From<Conditions> for Task {
    fn from(conditions: Conditions) -> Self {
        // Going by way of the Earth's gravity makes the defaults exactly 1 and 1.5.
        let in_g = |acceleration: f64| (acceleration / Conditions::default().gravity) as f32;
        let gravity_g = in_g(conditions.gravity);
        let thrust_g = in_g(conditions.thrust);
        let hover_throttle = (gravity_g / thrust_g).min(1.0);
        let pad_half_m = conditions.pad_width as f32 / 2.0;
        Self {
            gravity_g,
            per_gravity: 1.0 / (gravity_g * GRAVITY),
            thrust: thrust_g * GRAVITY,
            thrust_per_burn: thrust_g * GRAVITY / DT_S,
            hover_throttle,
            throttle_scale: hover_throttle * USUAL_THRUST_G,
            tank_s: conditions.fuel as f32,
            steady_m_s: conditions.wind as f32,
            gust_m_s: conditions.gust as f32,
            ridge: conditions.ridge as f32,
            pad_half_m,
            level_half_m: (pad_half_m / SPACING_M).ceil() * SPACING_M,
            spread: conditions.spread as f32,
            sensor_noise: conditions.sensor_noise as f32,
            max_steps: conditions.time_limit as u32 * STEPS_PER_SECOND,
        }
    }
}
