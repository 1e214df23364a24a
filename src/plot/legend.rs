//! Words laid over a picture: the key to a map's colours, and labels.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::file::{FONT, INK, register_font};
use super::{Bitmap, Rgb, tick};

/// The map shows through it.
const PLATE_COVER: f64 = 0.65;

pub(crate) struct Legend {
    pub unit: &'static str,
    pub colours: Vec<Rgb>,
    /// Some values, each with its place from 0 to 1.
    pub marks: Vec<(f64, f32)>,
}

impl Legend {
    /// At the lower right. A picture that it would crowd goes without.
    pub fn draw_on(&self, rgb: &mut [u8], [width, height]: [u32; 2]) {
        register_font();
        let em = (width.max(height) as i32 / 70).max(12);
        let [right, foot] = [width, height].map(|side| side as i32 - em / 2);
        let [left, top] = [right - 24 * em, foot - 3 * em];
        if left < 0 || top < 9 * em {
            return;
        }
        let page = Bitmap::with_buffer(rgb, (width, height)).into_drawing_area();
        let block =
            |corners, colour: RGBColor| page.draw(&Rectangle::new(corners, colour.filled()));
        let words = |words: &str, at| {
            let style = (FONT, em * 6 / 5).into_font().color(&INK);
            page.draw_text(words, &style.pos(Pos::new(HPos::Center, VPos::Center)), at)
        };
        let bar = left + 3 * em / 2..right - 9 * em / 2;
        // Drawing into memory, with a font that is built in, cannot fail.
        let plate = RGBColor(248, 246, 240).mix(PLATE_COVER);
        _ = page.draw(&Rectangle::new(
            [(left, top), (right, foot)],
            plate.filled(),
        ));
        for (n, x) in bar.clone().enumerate() {
            let [r, g, b] = self.colours[n * self.colours.len() / bar.len()];
            _ = block(
                [(x, top + em / 2), (x + 1, top + 3 * em / 2)],
                RGBColor(r, g, b),
            );
        }
        for &(value, place) in &self.marks {
            let x = bar.start + (place * bar.len() as f32) as i32;
            _ = words(&tick(value), (x, foot - 3 * em / 4));
        }
        _ = words(self.unit, (right - 2 * em, top + em));
    }
}

/// Centred on a pixel, on a plate that is so many pixels high.
pub(crate) fn write_label(
    rgb: &mut [u8],
    [width, height]: [u32; 2],
    text: &str,
    [x, y]: [i32; 2],
    high: f64,
) {
    register_font();
    let page = Bitmap::with_buffer(rgb, (width, height)).into_drawing_area();
    let style = (FONT, 0.9 * high).into_font().color(&INK);
    let style = style.pos(Pos::new(HPos::Center, VPos::Center));
    let wide = page
        .estimate_text_size(text, &style)
        .map_or(0, |size| size.0);
    let [across, down] = [f64::from(wide) / 2.0 + high / 4.0, high / 2.0].map(|half| half as i32);
    let corners = [(x - across, y - down), (x + across, y + down)];
    // Drawing into memory, with a font that is built in, cannot fail.
    _ = page.draw(&Rectangle::new(corners, WHITE.mix(PLATE_COVER).filled()));
    _ = page.draw_text(text, &style, (x, y));
}
