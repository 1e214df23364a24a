//! pH, from the balance of charge in an ideal solution. It is counted in steps of 0.02.

use super::prelude::*;

/// The mass of the water and all that is dissolved in it. A dry stain counts as just wet.
pub(super) fn solution_mass(cell: &Cell) -> i32 {
    let mut mass = 0;
    for id in components(held(cell, SOLUTE), SOLUTE) {
        mass += amount(cell, id);
    }
    return max(mass, 1024);
}

/// The power of two that brings the largest amount in solution to 25 bits, for the most precision
/// that cannot wrap.
pub(super) fn charge_scale(cell: &Cell, solution: i32) -> i32 {
    let mut largest = solution;
    for id in components(held(cell, ION), ION) {
        largest = max(largest, abs(amount(cell, id)));
    }
    return 25 - bit_length(largest);
}

/// The net charge if the pH were `ph`, with all amounts × 2^scale:
///
/// cations + V · (\[H⁺\] − \[OH⁻\]) − Σ acid · z(pH)
///
/// Here z is the protons that a molecule has given up, from its pKa at 25 °C. The sum falls as the
/// pH rises, and is 0 at the true one.
pub(super) fn net_charge(cell: &Cell, ph: i32, solution: i32, scale: i32) -> i32 {
    let protons = look_up(cell, PROTON_CURVE, ph);
    let hydroxide = look_up(cell, PROTON_CURVE, MAX_PH - ph);
    let from_water = mul_shift(shift(solution, scale), protons - hydroxide, 28);
    let mut charge = shift(amount(cell, CHARGE), scale) + from_water;
    for id in components(without(held(cell, ION), NO_ACIDS), ION) {
        let acid = properties(cell, id);
        let given_up = look_up(cell, acid.curve, ph);
        charge -= mul_shift(shift(amount(cell, id), scale), given_up, 28);
    }
    return charge;
}

/// The step of pH at which the charges balance best. The pH seldom moves far in a step, so the
/// search goes out from the last answer in growing strides, and bisects once it has overshot.
pub(crate) fn solve_ph(cell: &Cell) -> i32 {
    if held(cell, ION) == 0 {
        return MAX_PH / 2;
    }
    let solution = solution_mass(cell);
    let scale = charge_scale(cell, solution);
    let mut low = -1;
    let mut high = MAX_PH + 1;
    let mut error_at_low = SATURATED;
    let mut error_at_high = SATURATED;
    let mut guess = load(cell, PH);
    let mut stride = 1;
    while high - low > 1 {
        let charge = net_charge(cell, guess, solution, scale);
        let is_too_low = charge > 0;
        low = select(low, guess, is_too_low);
        error_at_low = select(error_at_low, charge, is_too_low);
        high = select(guess, high, is_too_low);
        error_at_high = select(-charge, error_at_high, is_too_low);
        let middle = (low + high) >> 1;
        guess = clamp(middle, guess - stride, guess + stride);
        stride = min(4 * stride, MAX_PH);
    }
    return select(high, low, error_at_low < error_at_high);
}
