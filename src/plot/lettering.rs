//! Text on a bitmap, which plotters cannot draw when it is built for a browser.

use ab_glyph::{Font, FontVec, Glyph, ScaleFont, point};
use plotters::prelude::BitMapBackend;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

type Failure = <BitMapBackend<'static> as DrawingBackend>::ErrorType;
type Drawn<T = ()> = Result<T, DrawingErrorKind<Failure>>;

pub(super) struct Bitmap<'a> {
    pixels: BitMapBackend<'a>,
    font: FontVec,
}

impl<'a> Bitmap<'a> {
    pub fn with_buffer(rgb: &'a mut [u8], size: (u32, u32)) -> Self {
        // Taken from `epaint_default_fonts`, whose bytes are constants, it would be in the page twice.
        let fonts = egui::FontDefinitions::default().font_data;
        Self {
            pixels: BitMapBackend::with_buffer(rgb, size),
            font: FontVec::try_from_vec(fonts["Ubuntu-Light"].font.to_vec())
                .expect("the font is built in"),
        }
    }

    /// From the top left corner of a line that is `high` pixels high. It also gives their width.
    fn lay_out(&self, text: &str, high: f32) -> (Vec<Glyph>, f32) {
        let font = self.font.as_scaled(high);
        let mut x = 0.0;
        let glyphs = Vec::from_iter(text.chars().map(|letter| {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = point(x, font.ascent());
            x += font.h_advance(glyph.id);
            glyph
        }));
        (glyphs, x)
    }
}

impl DrawingBackend for Bitmap<'_> {
    type ErrorType = Failure;

    fn get_size(&self) -> (u32, u32) {
        self.pixels.get_size()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        self.pixels.ensure_prepared()
    }

    fn present(&mut self) -> Drawn {
        self.pixels.present()
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.pixels.draw_pixel(at, colour)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.pixels.draw_rect(from, to, style, fill)
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        let (_, wide) = self.lay_out(text, style.size() as f32);
        Ok((wide as u32, style.size() as u32))
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let high = style.size() as f32;
        let (glyphs, wide) = self.lay_out(text, high);
        let left = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => -wide / 2.0,
            HPos::Right => -wide,
        };
        let top = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => -high / 2.0,
            VPos::Bottom => -high,
        };
        for outline in glyphs
            .into_iter()
            .filter_map(|glyph| self.font.outline_glyph(glyph))
        {
            let corner = outline.px_bounds().min + point(left, top);
            outline.draw(|across, down, cover| {
                let (right, below) = style.transform().transform(
                    corner.x as i32 + across as i32,
                    corner.y as i32 + down as i32,
                );
                let mut colour = style.color();
                colour.alpha *= f64::from(cover);
                // A pixel in memory cannot fail, and one off the picture is left out.
                _ = self.pixels.draw_pixel((x + right, y + below), colour);
            });
        }
        Ok(())
    }
}
