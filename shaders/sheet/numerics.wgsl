// Random numbers, powers and sines, in whole numbers.

// Noise from 0 to `UNITY` for a cell in this step. It is a hash, so any thread can work out any
// cell's, and no result depends on the order of the threads.
fn dither_at(x: i32, y: i32, stream: Stream) -> i32 {
    let params = &tables[sheet.number].params;
    return hash(params.seed, x + y * 4096, sheet.now, stream);
}

fn dither(stream: Stream) -> i32 {
    return dither_at(cell.x, cell.y, stream);
}

// From −size to size, for noise from 0 to `UNITY`.
fn signed_noise(size: i32, noise: i32) -> i32 {
    return mul_shift(size, noise - UNITY / 2, 27);
}

// A share of `size`, rounded to the nearest whole number.
fn nearest_share(size: i32, share: i32) -> i32 {
    return share_of(size, share, UNITY / 2);
}

// What a slow process takes of `size` in this step. It keeps the cell awake even in the steps in
// which that rounds to nothing.
fn slow_share(size: i32, share: i32, stream: Stream) -> i32 {
    if size <= 0 || share <= 0 {
        return 0;
    }
    keep_awake(HEAT_AWAKE);
    return share_of(size, share, dither(stream));
}

// The same for a flux, which is mass in a step × 2⁸.
fn slow_flux(flux: i32, stream: Stream) -> i32 {
    return slow_share(flux, UNITY / 256, stream);
}

// a × 2^(doublings / 256).
fn doubled(a: i32, doublings: i32) -> i32 {
    let factor = look_up(EXP2_CURVE, doublings & 255);
    return shift(mul_shift(a, factor, 16), doublings >> 8);
}

// The cosine and the sine of an angle in one word, so that one look in the table gives both.
fn direction_of(angle: i32) -> i32 {
    let nearest_entry = ((angle + 32) >> 6) & 1023;
    return look_up(DIRECTION_CURVE, nearest_entry);
}

// size × the cosine of a direction.
fn cosine(direction: i32, size: i32) -> i32 {
    return mul_shift(size, direction >> 16, 14);
}

// size × its sine.
fn sine(direction: i32, size: i32) -> i32 {
    return mul_shift(size, (direction & 0x7fff) - (direction & 0x8000), 14);
}

// A rate that is given at 20 °C, at another temperature. `growth` is its doublings for each kelvin,
// × 2¹⁶, which is Arrhenius's law over a short range.
fn warmed(at_20_c: i32, growth: i32, temperature: i32) -> i32 {
    let params = &tables[sheet.number].params;
    let above_20_c = temperature + params.heat.room - 20 * ONE_KELVIN;
    return min(doubled(at_20_c, mul_shift(above_20_c, growth, 16)), UNITY);
}

// So much for each unit of mass, × 2¹⁶, for a mass under 2²⁰. A slow process takes a unit or two
// at a time, so this is rounded by chance and not toward 0.
fn for_mass(mass: i32, for_each: i32, noise: i32) -> i32 {
    return share_of(4 * for_each, 1024 * mass, noise);
}
