//! The picture of a show: its world, and the rockets in it. Lengths are in metres.

use egui::{Align2, Pos2, Rect, Ui};

use super::rocket::Sighting;
use super::scenery::{self, scatter};
use super::show::{Bill, Show};
use crate::app::widgets::{self, pen::Pen};
use crate::lander::world::{HEIGHT_M, WIDTH_M};

/// Past this many, rockets are drawn as darts.
const MAX_DETAILED: usize = 120;

/// The picture on screen.
pub(super) struct Sky {
    pub response: egui::Response,
    origin: Pos2,
    /// Points to a metre.
    unit: f32,
}

impl Sky {
    /// Where in the world the pointer is pressing or clicking.
    pub fn pointed_at(&self) -> Option<[f32; 2]> {
        let from_origin = (self.response.interact_pointer_pos()? - self.origin) / self.unit;
        Some([from_origin.x, -from_origin.y])
    }

    /// A line from a place in the world to the pointer.
    pub fn draw_pull(&self, ui: &Ui, from: [f32; 2]) {
        let painter = ui.painter().with_clip_rect(self.response.rect);
        if let Some(to) = self.pointed_at() {
            let white = egui::Color32::from_white_alpha(170);
            Pen::new(&painter, self.origin, self.unit).line([from, to], 0.25, white);
        }
    }
}

/// Fills the room that is left, with a line of words at the top.
pub(super) fn show(ui: &Ui, show: &Show, words: &str) -> Sky {
    let rect = ui.available_rect_before_wrap();
    let response = ui.interact(rect, widgets::picture_id(), egui::Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The sky"));
    let painter = ui.painter().with_clip_rect(rect);
    let unit = (rect.width() / WIDTH_M).min(rect.height() / (HEIGHT_M + 2.0));
    let origin = egui::pos2(
        rect.center().x - unit * WIDTH_M / 2.0,
        rect.bottom() - 2.0 * unit,
    );
    let pen = Pen::new(&painter, origin, unit);
    let beyond = (rect.width() / unit - WIDTH_M) / 2.0 + 1.0;
    scenery::backdrop(
        ui,
        pen,
        show,
        [-beyond, WIDTH_M + beyond],
        rect.height() / unit,
    );
    scenery::land(ui, pen, show, beyond);
    scenery::pad(pen, show);
    trail(ui, &painter, pen, show);
    rockets(pen, show);
    if show.series.conditions.wind + show.series.conditions.gust > 0.0 {
        wind_vane(ui, &painter, rect, unit, show);
    }
    let top = rect.center_top() + egui::vec2(0.0, 10.0);
    widgets::plate(ui, rect, Align2::CENTER_TOP, top, words, None);
    Sky {
        response,
        origin,
        unit,
    }
}

/// The way that the followed rocket has come.
fn trail(ui: &Ui, painter: &egui::Painter, pen: Pen, show: &Show) {
    let flight = &show.flights[show.followed()];
    let (behind, now) = flight.at(show.time_s);
    let frames = flight.frames[..behind].iter().chain([&now]);
    let points: Vec<_> = frames
        .map(|frame| pen.at([frame.rocket.x, frame.rocket.y]))
        .collect();
    let gold = scenery::against_the_sky(ui, show, 0xb87c00, 0xffc428);
    painter.extend(egui::Shape::dashed_line(&points, (2.0, gold), 7.0, 5.0));
}

fn rockets(pen: Pen, show: &Show) {
    let followed = show.followed();
    let others = (0..show.flights.len()).filter(|&place| place != followed);
    for place in others.chain([followed]) {
        let flight = &show.flights[place];
        let sighting = Sighting {
            look: show.members[place].look,
            frame: flight.at(show.time_s).1,
            outcome: show.outcome_now(flight),
            since_s: (show.time_s - flight.end_s()) as f32,
            is_followed: place == followed,
            is_ghost: show.bill == Bill::ByHand && place != followed,
            flicker: scatter(place as u32, (show.time_s * 30.0) as u32),
        };
        let at = pen.moved([sighting.frame.rocket.x, sighting.frame.rocket.y]);
        if show.flights.len() > MAX_DETAILED && place != followed {
            sighting.draw_dart(at);
        } else {
            sighting.draw(at);
        }
    }
}

fn wind_vane(ui: &Ui, painter: &egui::Painter, rect: Rect, unit: f32, show: &Show) {
    let (wind, _) = show.wind();
    let vane =
        Pen::new(painter, rect.center_top() + egui::vec2(0.0, 76.0), unit).mirrored(wind < 0.0);
    let half = 0.6 + 0.45 * wind.abs();
    let ink = scenery::against_the_sky(ui, show, 0x1c4468, 0xd0e0f4);
    vane.line([[-half, 0.0], [half, 0.0]], 0.45, ink);
    vane.shape([[half, 1.1], [half + 2.0, 0.0], [half, -1.1]], ink);
    painter.text(
        vane.at([0.0, -1.4]),
        egui::Align2::CENTER_TOP,
        "wind",
        egui::FontId::proportional(12.0),
        ink,
    );
}
