// Twin: src/math.rs. WGSL promises sin only to 2^-11, so these are our own polynomials.

fn wrap_turns(turns: f32) -> f32 {
    return turns - round(turns);
}

fn sin_pi(t: f32) -> f32 {
    let x = t * t;
    let high_terms = fma(fma(SIN_PI[4], x, SIN_PI[3]), x, SIN_PI[2]);
    return t * fma(fma(high_terms, x, SIN_PI[1]), x, SIN_PI[0]);
}

fn sin_cos(turns: f32) -> vec2f {
    let t = wrap_turns(turns);
    let s = sin_pi(t);
    return vec2f(2.0 * s * sin_pi(0.5 - abs(t)), 1.0 - 2.0 * s * s);
}

fn ln(x: f32) -> f32 {
    let exponent = (bitcast<i32>(x) - SQRT_HALF_BITS) >> 23u;
    let f = bitcast<f32>(bitcast<i32>(x) - (exponent << 23u)) - 1.0;
    let high = fma(fma(fma(LN[7], f, LN[6]), f, LN[5]), f, LN[4]);
    let low = fma(fma(fma(LN[3], f, LN[2]), f, LN[1]), f, LN[0]);
    let square = f * f;
    return fma(fma(high, square * square, low), f, f32(exponent) * LN_2);
}

// This stands in for the built-in, which gives NaN for large arguments on some GPUs.
fn tanh(value: f32) -> f32 {
    let x = clamp(value, -TANH_LIMIT, TANH_LIMIT);
    let square = x * x;
    let p = fma(fma(TANH_P[2], square, TANH_P[1]), square, TANH_P[0]);
    let q_high = fma(fma(TANH_Q[3], square, TANH_Q[2]), square, TANH_Q[1]);
    let q = fma(q_high, square, TANH_Q[0]);
    return x * fma(p, square, 1.0) / fma(q, square, 1.0);
}

fn copysign(size: f32, like: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(size) & 0x7fffffffu) | (bitcast<u32>(like) & 0x80000000u));
}
