// Applies the shared functions to given words, for `verify`. Twin: src/verify/basics.rs.

@group(0) @binding(0) var<storage, read> questions: array<array<u32, 6>>;
@group(0) @binding(1) var<storage, read_write> answers: array<Answer>;

@compute @workgroup_size(64)
fn answer(@builtin(global_invocation_id) id: vec3u) {
    let q = questions[id.x];
    var state = philox(vec4u(q[0], q[1], q[2], q[3]), vec2u(q[4], q[5]));
    let start = state;
    let drawn = array(draw(&state), draw(&state));
    let normals = normal_pair(&state);
    let turn = sin_cos(between(&state, -4.0, 4.0));

    let a = (bitcast<i32>(start.x) >> (1u + (start.z & 15u))) | 1;
    let b = i32(start.y >> (2u + ((start.z >> 4u) & 15u))) + 1;
    let bits = 1 + i32(start.w >> 28u) * 2;
    let chance = hash(a, b, bits, 7);
    answers[id.x] = Answer(
        array(start.x, start.y, start.z, start.w),
        drawn,
        array(normals.x, normals.y, turn.x, turn.y),
        array(
            mul_shift(a, b, bits),
            share_of(a, b, chance),
            div_shift(a, b, bits),
            shift(a, bits - 16),
            chance,
        ),
    );
}
