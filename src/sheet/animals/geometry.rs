//! Angles and waves that are the same on every machine.

use glam::DVec2;

pub(crate) fn unit(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

pub(crate) fn bearing(way: DVec2) -> f64 {
    libm::atan2(way.y, way.x)
}

/// A wave of so many cycles a second.
pub(crate) fn wave(time_s: f64, per_s: f64) -> f64 {
    libm::sin(std::f64::consts::TAU * per_s * time_s)
}
