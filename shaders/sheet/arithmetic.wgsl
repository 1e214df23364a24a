// Fixed-point arithmetic that gives the same bits on every device. src/sheet/layout/arithmetic.rs
// has the same functions and gives the same values, which `verify` checks.

fn has(bits: i32, any_of: i32) -> bool {
    return (bits & any_of) != 0;
}

fn without(bits: i32, these: i32) -> i32 {
    return bits & ~these;
}

// The place counts modulo 32, so a component's id gives its bit in its phase's mask.
fn bit(place: i32) -> i32 {
    return 1i << (u32(place) & 31u);
}

fn count_bits(bits: i32) -> i32 {
    return countOneBits(bits);
}

// How many bits a number that is not negative needs.
fn bit_length(a: i32) -> i32 {
    return i32(firstLeadingBit(u32(a)) + 1u);
}

fn negate_if(size: i32, is_negative: bool) -> i32 {
    return select(size, -size, is_negative);
}

// a × 2^bits, rounded toward 0 and saturated.
fn shift(a: i32, bits: i32) -> i32 {
    let size = u32(abs(a));
    let places = u32(min(abs(bits), 31));
    let up = select(size << places, u32(SATURATED), size > (u32(SATURATED) >> places));
    let down = min(size >> places, u32(SATURATED));
    return negate_if(i32(select(up, down, bits < 0)), a < 0);
}

// A two-word number over 2^bits, saturated.
fn narrowed(size: vec2u, bits: u32) -> i32 {
    let low = (size.x >> bits) | (size.y << (32u - bits));
    let overflows = (size.y >> bits) != 0u;
    return i32(select(min(low, u32(SATURATED)), u32(SATURATED), overflows));
}

// a × b / 2^bits, rounded toward 0 and saturated, for `bits` from 1 to 31.
fn mul_shift(a: i32, b: i32, bits: i32) -> i32 {
    let product = mul_wide(u32(abs(a)), u32(abs(b)));
    return negate_if(narrowed(product, u32(bits)), (a < 0) != (b < 0));
}

// a × share / `UNITY`, by stochastic rounding: with `noise` from 0 to `UNITY`, it is right on
// average, however small.
fn share_of(a: i32, share: i32, noise: i32) -> i32 {
    let product = mul_wide(u32(abs(a)), u32(share));
    return negate_if(narrowed(add_wide(product, u32(noise)), 28u), a < 0);
}

// a / b for a positive b. A rule says this where b differs from cell to cell.
fn divided(a: i32, b: i32) -> i32 {
    return a / b;
}

// a × 2^bits / b for a positive b, to 1 part in 15,000, by one 32-bit division.
fn div_shift(a: i32, b: i32, bits: i32) -> i32 {
    let up = 31 - bit_length(abs(a));
    let down = max(bit_length(b) - 16, 0);
    let quotient = (u32(abs(a)) << u32(up)) / max(u32(b) >> u32(down), 1u);
    return negate_if(shift(i32(quotient), bits - up - down), a < 0);
}

// a × b modulo a positive number, where the product fits 32 bits without a sign.
fn mul_mod(a: i32, b: i32, modulus: i32) -> i32 {
    return i32(u32(a) * u32(b) % u32(modulus));
}

fn scramble(word: u32) -> u32 {
    let mixed = (word ^ (word >> 16u)) * 0x9e3779b1u;
    return (mixed ^ (mixed >> 15u)) * 0x85ebca6bu;
}

// A random number from 0 to under `UNITY` for each four numbers.
fn hash(seed: i32, place: i32, step_number: i32, stream_number: i32) -> i32 {
    let moment = scramble(scramble(bitcast<u32>(seed ^ step_number)) + u32(stream_number));
    return i32(scramble(scramble(bitcast<u32>(place)) ^ moment) >> 4u);
}
