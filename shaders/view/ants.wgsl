// An ant: three body parts, two feelers, and six legs that step in two tripods. Lengths are in mm,
// with x forward.

@group(0) @binding(0) var<uniform> view: SheetView;

struct Point {
    @builtin(position) place: vec4f,
    @location(0) on_ant: vec2f,
    @location(1) swing: f32,
    @location(2) crumb_mm: f32,
}

@vertex
fn corner(
    @builtin(vertex_index) number: u32,
    @location(0) pose: vec4i,
    @location(1) state: vec4i,
    @location(2) errand: vec4i,
) -> Point {
    // One that has not left its nest has no size.
    let in_square = vec2f(f32(number & 1u), f32(number >> 1u));
    let on_ant = (in_square * 2.0 - 1.0) * vec2f(2.9, 1.9) * f32(state.w > 0);
    let angle = f32(pose.z) / f32(FULL_TURN) * 6.2831853 - 3.1415927;
    let forward = -vec2f(cos(angle), sin(angle));
    let offset_mm = forward * on_ant.x + vec2f(-forward.y, forward.x) * on_ant.y;
    let cells = vec2f(pose.xy) / f32(SUBCELLS) + offset_mm / view.cell_mm;
    let on_sheet = cells / vec2f(view.cells_across, view.cells_down);
    let uv = (on_sheet - vec2f(view.left, view.top)) / vec2f(view.wide, view.high);
    let clip = vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
    let leg_swing = abs(f32(state.w & 7) - 4.0) * 0.2 - 0.4;
    return Point(clip, on_ant, leg_swing, select(-1.0, 0.6, errand.y > 0));
}

fn limb(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = clamp(dot(point - start, end - start) / dot(end - start, end - start), 0.0, 1.0);
    return distance(point, mix(start, end, along)) - 0.06;
}

fn oval(point: vec2f, x: f32, size: vec2f) -> f32 {
    return (length((point - vec2f(x, 0.0)) / size) - 1.0) * size.y;
}

@fragment
fn shade(point: Point) -> @location(0) vec4f {
    let p = vec2f(point.on_ant.x, abs(point.on_ant.y));
    let swing = point.swing * sign(point.on_ant.y);
    let head_and_thorax = min(oval(p, 1.15, vec2f(0.45, 0.4)), oval(p, 0.2, vec2f(0.6, 0.27)));
    var gap = min(head_and_thorax, oval(p, -1.15, vec2f(0.85, 0.55)));
    gap = min(gap, limb(p, vec2f(1.4, 0.15), vec2f(2.4, 0.75 + 0.3 * swing)));
    gap = min(gap, limb(p, vec2f(0.45, 0.1), vec2f(1.3 + swing, 1.3)));
    gap = min(gap, limb(p, vec2f(0.2, 0.1), vec2f(0.1 - swing, 1.55)));
    gap = min(gap, limb(p, vec2f(0.0, 0.1), vec2f(-1.3 + swing, 1.45)));
    // On a map, a pale rim shows it against the dark colours, and its own against the bright.
    let rim = vec4f(view.pale_ants * clamp(1.3 - gap / view.pixel_mm, 0.0, 1.0));
    let ant = mix(rim, vec4f(0.19, 0.1, 0.06, 1.0), clamp(0.5 - gap / view.pixel_mm, 0.0, 1.0));
    let from_jaws = distance(p, vec2f(2.1, 0.0));
    let crumb = clamp(0.5 - (from_jaws - point.crumb_mm) / view.pixel_mm, 0.0, 1.0);
    return mix(ant, vec4f(0.85, 0.6, 0.28, 1.0), crumb);
}
