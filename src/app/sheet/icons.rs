//! The pictures of `assets/icons.txt`.

use egui::{Color32, Painter, Rect};

use crate::app::widgets::{hex, pen::Pen};

const ICONS: &str = include_str!("../../../assets/icons.txt");

fn parts(name: &str) -> Option<&'static str> {
    ICONS
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

pub(super) fn exists(name: &str) -> bool {
    parts(name).is_some()
}

/// Gives `None` for a picture that is missing or miswritten.
pub(super) fn draw(painter: &Painter, rect: Rect, name: &str, tint: Color32) -> Option<()> {
    let plain = Pen::new(painter, rect.center(), rect.height() / 20.0);
    let inked = plain.outlined((0.9, hex(0x4a443e)));
    let colour = |word: &str| {
        if word == "tint" {
            Some(tint)
        } else {
            u32::from_str_radix(word, 16).ok().map(hex)
        }
    };
    for part in parts(name)?.split("; ") {
        let mut words = part.split(' ');
        let kind = words.next()?;
        let first = words.next()?;
        if kind == "use" {
            draw(
                painter,
                rect,
                first,
                words.next().map_or(Some(tint), colour)?,
            )?;
            continue;
        }
        let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        match (kind, &numbers[..]) {
            ("oval", &[x, y, across, up]) => inked.oval([x, y], [across, up], 0.0, colour(first)?),
            ("wash", &[x, y, across, up]) => plain.oval([x, y], [across, up], 0.0, colour(first)?),
            ("shape", corners) if corners.len() % 2 == 0 => {
                inked.shape(corners.as_chunks().0.to_vec(), colour(first)?)
            }
            ("line", [width, points @ ..]) if points.len() % 2 == 0 => {
                let points = points.as_chunks().0;
                let colour = colour(first)?;
                plain.line(points.to_vec(), *width, colour);
                points
                    .iter()
                    .for_each(|&end| plain.oval(end, [width / 2.0; 2], 0.0, colour));
            }
            _ => return None,
        }
    }
    Some(())
}

#[cfg(test)]
#[test]
fn every_picture_is_well_written() {
    let painter = Painter::new(
        egui::Context::default(),
        egui::LayerId::background(),
        Rect::EVERYTHING,
    );
    let listed = ICONS
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split(':').next().unwrap().to_owned());
    for name in listed {
        assert!(
            draw(&painter, Rect::ZERO.expand(10.0), &name, Color32::RED).is_some(),
            "{name}"
        );
    }
}
