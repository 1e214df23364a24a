// pH, from the balance of charge in an ideal solution. It is counted in steps of 0.02.

// The mass of the water and all that is dissolved in it. A dry stain counts as just wet.
fn solution_mass() -> i32 {
    var mass = 0;
    for (var rest = held(SOLUTE); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, SOLUTE);
        mass += amount(id);
    }
    return max(mass, 1024);
}

// The power of two that brings the largest amount in solution to 25 bits, for the most precision
// that cannot wrap.
fn charge_scale(solution: i32) -> i32 {
    var largest = solution;
    for (var rest = held(ION); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, ION);
        largest = max(largest, abs(amount(id)));
    }
    return 25 - bit_length(largest);
}

// The net charge if the pH were `ph`, with all amounts × 2^scale:
//
// cations + V · ([H⁺] − [OH⁻]) − Σ acid · z(pH)
//
// Here z is the protons that a molecule has given up, from its pKa at 25 °C. The sum falls as the
// pH rises, and is 0 at the true one.
fn net_charge(ph: i32, solution: i32, scale: i32) -> i32 {
    let protons = look_up(PROTON_CURVE, ph);
    let hydroxide = look_up(PROTON_CURVE, MAX_PH - ph);
    let from_water = mul_shift(shift(solution, scale), protons - hydroxide, 28);
    var charge = shift(amount(CHARGE), scale) + from_water;
    for (var rest = without(held(ION), NO_ACIDS); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, ION);
        let acid = &tables[sheet.number].properties[id];
        let given_up = look_up(acid.curve, ph);
        charge -= mul_shift(shift(amount(id), scale), given_up, 28);
    }
    return charge;
}

// The step of pH at which the charges balance best. The pH seldom moves far in a step, so the
// search goes out from the last answer in growing strides, and bisects once it has overshot.
fn solve_ph() -> i32 {
    if held(ION) == 0 {
        return MAX_PH / 2;
    }
    let solution = solution_mass();
    let scale = charge_scale(solution);
    var low = -1;
    var high = MAX_PH + 1;
    var error_at_low = SATURATED;
    var error_at_high = SATURATED;
    var guess = load(PH);
    var stride = 1;
    while high - low > 1 {
        let charge = net_charge(guess, solution, scale);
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
