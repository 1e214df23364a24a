// Lights the sheet's three images: colour; slope and gloss; flame, smoke and steam.

@group(0) @binding(0) var<uniform> view: SheetView;
@group(0) @binding(1) var images: texture_2d_array<f32>;
@group(0) @binding(2) var between: sampler;

struct Point {
    @builtin(position) place: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) number: u32) -> Point {
    let uv = vec2f(f32(number & 1u), f32(number >> 1u));
    let clip = vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
    return Point(clip, vec2f(view.left, view.top) + uv * vec2f(view.wide, view.high));
}

// From -0.5 to 0.5, for each square of side 1.
fn speck(place: vec2f) -> f32 {
    let square = bitcast<vec2u>(vec2i(floor(place)));
    let x = square.x * 0x9e3779b1u + square.y * 0x85ebca6bu;
    return f32(((x ^ (x >> 15u)) * 0x9e3779b1u) >> 16u) / 65536.0 - 0.5;
}

// The same, blended smoothly from square to square.
fn mottle(place: vec2f) -> f32 {
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(place));
    let upper = mix(speck(place), speck(place + vec2f(1.0, 0.0)), blend.x);
    let lower = mix(speck(place + vec2f(0.0, 1.0)), speck(place + vec2f(1.0, 1.0)), blend.x);
    return mix(upper, lower, blend.y);
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let mm = point.uv * vec2f(view.cells_across, view.cells_down) * view.cell_mm;
    let unlit = textureSampleLevel(images, between, point.uv, 0, 0.0).rgb;
    let relief = textureSampleLevel(images, between, point.uv, 1, 0.0).rgb * 2.0 - 256.0 / 255.0;

    // Flames waver and lean up the page, and glow on what lies near.
    let t = view.time_s;
    // By noise, since waves would rule a large flame in stripes.
    let rising = mm * vec2f(0.5, 0.35) + vec2f(0.0, 5.0 * t);
    let waver = 2.4 * vec2f(mottle(rising), mottle(rising + vec2f(37.5, 11.5)));
    let to_uv = 1.0 / (vec2f(view.cells_across, view.cells_down) * view.cell_mm);
    let fumes = textureSampleLevel(images, between, point.uv + 0.22 * waver * to_uv, 2, 0.0).rgb;
    let below = point.uv + (vec2f(0.0, 1.3) + 0.8 * waver) * to_uv;
    let tongue = textureSampleLevel(images, between, below, 2, 0.0).r;

    let gloss = max(relief.z, 0.0);
    let roughness = 0.028 * (1.0 - gloss) + 0.16 * max(-relief.z, 0.0);
    let grain = speck(mm / max(0.22, view.pixel_mm)) * roughness;
    let fibre = speck(vec2f(mm.x * 0.35 + mm.y * 0.2, mm.y * 3.0)) * 0.012 * (1.0 - gloss);
    let normal = normalize(vec3f(-relief.xy * (1.0 + 1.5 * gloss), 1.0));
    let light = 1.0 + 0.55 * (dot(normal, vec3f(-0.5, -0.6, 0.62)) - 0.62);
    let facing = max(dot(normal, vec3f(-0.33, -0.4, 0.855)) - 0.9, 0.0) * 10.0;
    var colour = unlit * (light + grain + fibre) + gloss * 0.6 * facing * facing;

    let flicker = 0.85 + 0.1 * waver.x + 0.3 * mottle(0.27 * rising);
    colour = mix(colour, vec3f(0.3, 0.29, 0.3), 0.36 * fumes.g);
    colour = mix(colour, vec3f(1.0, 0.42, 0.05), 0.6 * tongue);
    let heat = fumes.r * flicker;
    let flame_colour = vec3f(1.0, 0.12 + 0.85 * heat, heat * heat * 0.5);
    colour = mix(colour, flame_colour, smoothstep(0.2, 0.7, heat));
    colour = mix(colour, vec3f(1.0), 0.45 * fumes.b);
    return vec4f(mix(unlit, colour, view.lit), 1.0);
}
