// Makes mirrored samples around a centre, in the layout that a network reads. One thread makes
// four genes of one sample. Twin: src/lander/samples.rs.

@group(0) @binding(0) var<uniform> wanted: Sampling;
@group(0) @binding(1) var<storage, read> centre: array<vec4f>;
@group(0) @binding(2) var<storage, read> sigmas: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> weights: array<vec4f>;

@compute @workgroup_size(THREADS_PER_GROUP)
fn samples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let place = group_number(id) * THREADS_PER_GROUP + lane;
    if place < wanted.count * wanted.quads {
        let quad = place / wanted.count;
        let number = wanted.first + place % wanted.count;
        let seed = vec2u(wanted.seed_low, wanted.seed_high);
        let bits = stream(seed, FOR_SAMPLES, vec2u(number / 2u, wanted.generation), quad);
        let first_two = normal_radius(bits.x) * normal_direction(bits.y);
        let last_two = normal_radius(bits.z) * normal_direction(bits.w);
        let side = select(-1.0, 1.0, number % 2u == 0u);
        weights[place] = fma(side * sigmas[quad], vec4f(first_two, last_two), centre[quad]);
    }
}
