// The most that a device can copy, and multiply and add. Twin: src/bench/ceilings.rs.

@group(0) @binding(0) var<storage, read> given: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> taken: array<vec4f>;

@compute @workgroup_size(256)
fn copy(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(id) * 256u + lane;
    taken[at] = given[at];
}

// Eight chains that do not wait for each other. Each turn is 64 multiply-adds.
@compute @workgroup_size(256)
fn multiply_add(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let at = group_number(id) * 256u + lane;
    let by = vec4f(given[0].x + 0.5);
    let one = vec4f(given[0].y + 1.0);
    var a = given[at];
    var b = a + one;
    for (var turn = 0u; turn < TURNS; turn++) {
        a = fma(fma(fma(fma(a, by, one), by, one), by, one), by, one);
        a = fma(fma(fma(fma(a, by, one), by, one), by, one), by, one);
        b = fma(fma(fma(fma(b, by, one), by, one), by, one), by, one);
        b = fma(fma(fma(fma(b, by, one), by, one), by, one), by, one);
    }
    taken[at] = a + b;
}
