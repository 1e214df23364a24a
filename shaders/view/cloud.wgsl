// Each trial of the cloud is a faint, soft spot; where they pile up, they show the density.

@group(0) @binding(0) var<uniform> view: CloudView;

struct Spot {
    @builtin(position) place: vec4f,
    @location(0) from_middle: vec2f,
    @location(1) colour: vec3f,
}

@vertex
fn corner(
    @builtin(vertex_index) number: u32,
    @builtin(instance_index) runner: u32,
    @location(0) before: vec2f,
    @location(1) between: vec2f,
    @location(2) after: vec2f,
) -> Spot {
    let hare = runner >= CLOUD_TRIALS;
    let along = select(view.tortoise_along, view.hare_along, hare);
    let steps = mix(mix(before, between, min(along, 1.0)), after, max(along - 1.0, 0.0));
    let from_middle = vec2f(f32(number & 1u), f32(number >> 1u)) * 2.0 - 1.0;
    let step_length = select(view.tortoise_step, view.hare_step, hare);
    let points = vec2f(view.goal_x, view.goal_y) + steps * step_length + 5.0 * from_middle;
    let of_tortoise = vec3f(TORTOISE[0], TORTOISE[1], TORTOISE[2]);
    let colour = select(of_tortoise, vec3f(HARE[0], HARE[1], HARE[2]), hare);
    let clip = vec4f(points / vec2f(view.half_width, view.half_height), 0.0, 1.0);
    return Spot(clip, from_middle, colour);
}

@fragment
fn shade(spot: Spot) -> @location(0) vec4f {
    return vec4f(spot.colour, 1.0) * 0.13 * max(1.0 - dot(spot.from_middle, spot.from_middle), 0.0);
}
