//! One moment of a flight as pixels, without a window or a GPU. Lengths are in metres.

use tiny_skia::{
    Color, FillRule, GradientStop, LinearGradient, Paint, PathBuilder, Pixmap, Point, Rect,
    SpreadMode, Transform,
};

use super::physics::{Controls, FLYING, LANDED, Rocket};
use super::task::{SPACING_M, Task};
use super::world::{HEIGHT_M, WIDTH_M, World};

const PIXELS_PER_M: f32 = 6.0;
pub(crate) const SIZE: [usize; 2] = [
    (WIDTH_M * PIXELS_PER_M) as usize,
    (HEIGHT_M * PIXELS_PER_M) as usize,
];

fn colour(rgb: u32) -> Color {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color::from_rgba8(r, g, b, 255)
}

fn plain(rgb: u32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(rgb));
    paint
}

/// From one colour at y = 0 to another at `top`.
fn fading(low: u32, high: u32, top: f32) -> Paint<'static> {
    let stops = vec![
        GradientStop::new(0.0, colour(low)),
        GradientStop::new(1.0, colour(high)),
    ];
    let ends = [0.0, top].map(|y| Point::from_xy(0.0, y));
    let shader = LinearGradient::new(
        ends[0],
        ends[1],
        stops,
        SpreadMode::Pad,
        Transform::identity(),
    );
    shader.map_or(plain(low), |shader| Paint {
        shader,
        ..Paint::default()
    })
}

fn fill(
    page: &mut Pixmap,
    place: Transform,
    paint: &Paint,
    corners: impl IntoIterator<Item = [f32; 2]>,
) {
    let mut path = PathBuilder::new();
    for [x, y] in corners {
        if path.is_empty() {
            path.move_to(x, y);
        }
        path.line_to(x, y);
    }
    if let Some(path) = path.finish() {
        page.fill_path(&path, paint, FillRule::Winding, place, None);
    }
}

fn block(page: &mut Pixmap, place: Transform, paint: &Paint, [x, y, width, height]: [f32; 4]) {
    if let Some(rect) = Rect::from_xywh(x, y, width, height) {
        page.fill_rect(rect, paint, place, None);
    }
}

/// The right half of an outline, and its mirror image.
fn both_sides(half: &[[f32; 2]]) -> impl Iterator<Item = [f32; 2]> {
    let left = half.iter().rev().map(|&[x, y]| [-x, y]);
    half.iter().copied().chain(left)
}

fn draw_rocket(
    page: &mut Pixmap,
    map: Transform,
    rocket: Rocket,
    controls: Controls,
    outcome: u32,
) {
    let body = map
        .pre_translate(rocket.x, rocket.y)
        .pre_rotate(-rocket.tilt.to_degrees());
    if outcome == FLYING && rocket.fuel > 0.0 {
        let nozzle = body
            .pre_translate(0.0, 0.7)
            .pre_rotate(controls.gimbal.to_degrees());
        for (rgb, size) in [(0xff7a1a, 1.0), (0xffe27a, 0.55)] {
            let flame = [
                [0.4 * size, 0.0],
                [0.6 * size, -0.8 * size],
                [0.0, -5.0 * size * rocket.thrust],
            ];
            fill(page, nozzle, &plain(rgb), both_sides(&flame));
        }
    }
    let trim = match outcome {
        FLYING => 0x2466a8,
        LANDED => 0x1f9d55,
        _ => 0xd6402c,
    };
    let fins = [[0.0, 0.9], [0.8, 0.8], [1.7, 0.0], [1.5, 1.4], [0.0, 3.2]];
    let hull = [[0.6, 0.6], [0.95, 1.8], [0.95, 3.2], [0.7, 4.3]];
    let nose = [[0.7, 4.3], [0.4, 5.1], [0.0, 5.7]];
    let porthole = [
        [0.0, 2.7],
        [0.35, 2.85],
        [0.45, 3.15],
        [0.35, 3.45],
        [0.0, 3.6],
    ];
    for (rgb, half) in [
        (trim, &fins[..]),
        (0xfafaf5, &hull),
        (trim, &nose),
        (0x1c3048, &porthole),
    ] {
        fill(page, body, &plain(rgb), both_sides(half));
    }
}

/// Rows of red, green and blue, from the top.
pub(crate) fn draw(
    task: Task,
    world: &World,
    rocket: Rocket,
    controls: Controls,
    outcome: u32,
) -> Vec<u8> {
    let mut page = Pixmap::new(SIZE[0] as u32, SIZE[1] as u32).expect("its size is not zero");
    let map = Transform::from_row(PIXELS_PER_M, 0.0, 0.0, -PIXELS_PER_M, 0.0, SIZE[1] as f32);
    block(
        &mut page,
        map,
        &fading(0xd9e4e4, 0x5fa0dc, HEIGHT_M),
        [0.0, 0.0, WIDTH_M, HEIGHT_M],
    );
    let heights = (0u8..)
        .zip(world.ground)
        .map(|(point, y)| [f32::from(point) * SPACING_M, y]);
    let outline = heights.chain([[WIDTH_M, 0.0], [0.0, 0.0]]);
    fill(&mut page, map, &fading(0x41663a, 0x8c8578, 40.0), outline);

    const STRIPES: u8 = 8;
    let width = 2.0 * task.pad_half_m / f32::from(STRIPES);
    for stripe in 0..STRIPES {
        let x = world.site.pad_x - task.pad_half_m + f32::from(stripe) * width;
        let paint = plain([0xffc428, 0x24262b][usize::from(stripe % 2)]);
        block(
            &mut page,
            map,
            &paint,
            [x, world.site.pad_y - 1.0, width, 1.0],
        );
    }
    draw_rocket(&mut page, map, rocket, controls, outcome);
    let pixels = page.data().as_chunks::<4>().0.iter();
    pixels.flat_map(|&[r, g, b, _]| [r, g, b]).collect()
}
