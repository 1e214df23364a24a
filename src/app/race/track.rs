//! One race, animated, in front of the cloud of other trials.

use egui::{Align2, Color32, Pos2, Rect, Ui, vec2};
use glam::DVec2;

use super::racers;
use crate::app::screen::CloudView;
use crate::app::services::Services;
use crate::app::widgets::{pen::Pen, plate, rgb, themed};
use crate::engine::Engine;
use crate::error::Result;
use crate::numbers::grouped;
use crate::race::Settings;
use crate::race::cloud::{CLOUD_TRIALS, Cloud};
use crate::race::figures::COLOURS;
use crate::race::trace::Trace;

/// The race is worked out before it is shown, so playback has nothing to change.
pub(super) struct Track {
    /// Settings, seed and trial.
    pub of: (Settings, u64, u64),
    pub trace: Trace,
    pub time_s: f64,
    cloud: Cloud,
    /// The moment that the cloud has reached, and how far along their steps its racers are.
    cloud_at: Option<(f64, [f32; 2])>,
}

impl Track {
    pub fn new(
        engine: &Engine,
        of @ (settings, seed, trial): (Settings, u64, u64),
    ) -> Result<Self> {
        let trace = Trace::of(&engine.that_answers_now(), &settings, seed, trial)?;
        let cloud = Cloud::new(engine, settings, seed)?;
        Ok(Self {
            of,
            trace,
            time_s: 0.0,
            cloud,
            cloud_at: None,
        })
    }

    pub fn is_over(&self) -> bool {
        self.time_s >= self.trace.end_s()
    }

    pub fn is_up_to_date(&self) -> bool {
        self.cloud_at
            .is_some_and(|(time_s, _)| time_s == self.time_s)
    }

    pub fn play(&mut self, seconds: f64) {
        self.time_s = (self.time_s + seconds).min(self.trace.end_s());
        self.cloud_at = self
            .cloud
            .seek(self.time_s)
            .map(|along| (self.time_s, along));
    }

    /// On to the next moment at which either racer ends a step.
    pub fn step(&mut self) {
        let next = self
            .of
            .0
            .racers()
            .map(|racer| ((self.time_s * racer.rate + 1e-6).floor() + 1.0) / racer.rate);
        self.time_s = next[0].min(next[1]).min(self.trace.end_s());
    }

    /// A path so far, thinned to what a screen can show.
    fn walked(&self, racer: usize) -> Vec<DVec2> {
        let path = &self.trace.paths[racer];
        let (behind, now) = path.at(self.time_s);
        path.points[..behind]
            .iter()
            .step_by(path.points.len().div_ceil(3000))
            .copied()
            .chain([now])
            .collect()
    }

    fn status(&self, racer: usize) -> String {
        let path = &self.trace.paths[racer];
        let won = self
            .trace
            .record
            .outcome_name()
            .starts_with(["tortoise", "hare"][racer]);
        match path.time_s {
            Some(time_s) if self.time_s >= path.end_s() => {
                format!("{time_s:.2} s{}", if won { ", the winner" } else { "" })
            }
            _ if self.time_s == 0.0 => "waiting".into(),
            None if self.is_over() => "unfinished".into(),
            _ => "running".into(),
        }
    }

    pub fn draw(&self, ui: &Ui, rect: Rect, services: &Services) {
        let settings = self.of.0;
        let painter = ui.painter().with_clip_rect(rect);
        let goal = DVec2::new(settings.distance, 0.0);
        let paths = [self.walked(0), self.walked(1)];
        // The view holds the start, the goal and all that has been walked.
        let (low, high) = paths.iter().flatten().fold(
            (goal - settings.radius, goal + settings.radius),
            |(low, high), &at| (low.min(at), high.max(at)),
        );
        let room = Rect::from_min_max(rect.min + vec2(56.0, 84.0), rect.max - vec2(56.0, 34.0));
        let scale = (DVec2::new(room.width().into(), room.height().max(20.0).into())
            / (high - low))
            .min_element();
        let place = |at: DVec2| {
            let offset = (at - (low + high) / 2.0) * scale;
            room.center() + vec2(offset.x as f32, -offset.y as f32)
        };

        // Rings at round distances from the goal give the scale.
        let ring = 10f64.powf((260.0 / scale).log10().floor());
        let ring = if ring * scale < 60.0 {
            5.0 * ring
        } else {
            ring
        };
        let mown = themed(ui, 0xcfe0ba, 0x2a3d31);
        let faint = themed(ui, 0x6f8a58, 0x76957f);
        for distance in (1..40).map(|k| f64::from(k) * ring) {
            painter.circle_stroke(place(goal), (distance * scale) as f32, (1.0, mown));
            let at = Pos2::new(place(goal - DVec2::X * distance).x, rect.bottom() - 6.0);
            let bend = (distance * scale) as f32
                - (((distance * scale) as f32).powi(2) - (at.y - place(goal).y).powi(2)).sqrt();
            if bend.is_finite() {
                painter.text(
                    at + vec2(bend, 0.0),
                    Align2::CENTER_BOTTOM,
                    crate::plot::tick(distance),
                    egui::FontId::proportional(11.5),
                    faint,
                );
            }
        }
        let radius = ((settings.radius * scale) as f32).max(2.0);
        painter.circle(
            place(goal),
            radius,
            themed(ui, 0xfffbe8, 0x55624a),
            (2.0, themed(ui, 0xb8402c, 0xe8735c)),
        );
        painter.vline(
            place(DVec2::ZERO).x,
            egui::Rangef::point(place(DVec2::ZERO).y).expand(22.0),
            (3.0, themed(ui, 0xffffff, 0x8a9a8e)),
        );

        if let Some((screen, (_, [tortoise_along, hare_along]))) =
            services.screen.as_ref().zip(self.cloud_at)
        {
            let [tortoise_step, hare_step] =
                settings.racers().map(|racer| (racer.step * scale) as f32);
            let half = rect.size() / 2.0;
            let from_middle = place(goal) - rect.center();
            let half_width = half.x;
            let half_height = half.y;
            let goal_x = from_middle.x;
            let goal_y = -from_middle.y;
            let view = CloudView {
                half_width,
                half_height,
                goal_x,
                goal_y,
                tortoise_step,
                hare_step,
                tortoise_along,
                hare_along,
            };
            screen.draw_cloud(&painter, rect, &self.cloud.crowd, view);
        }
        for (path, colour) in paths.iter().zip(COLOURS) {
            let ink = rgb(colour).lerp_to_gamma(
                if ui.visuals().dark_mode {
                    Color32::WHITE
                } else {
                    Color32::BLACK
                },
                0.25,
            );
            painter.extend(
                path.array_windows()
                    .map(|ends| egui::Shape::line_segment(ends.map(place), (2.0, ink))),
            );
        }
        racers::flag(Pen::new(&painter, place(goal), 1.0), self.time_s as f32);
        for racer in [1, 0] {
            let path = &self.trace.paths[racer];
            let (behind, now) = path.at(self.time_s);
            let last = behind.min(path.points.len() - 1);
            let leftward = path.points[last].x < path.points[last.saturating_sub(1)].x;
            let stride = if self.time_s < path.end_s() {
                (self.time_s * settings.racers()[racer].rate % 2.0) as f32
            } else {
                0.0
            };
            // They wait side by side, so that neither hides the other.
            let aside = [22.0, -10.0][racer] * (1.0 - self.time_s as f32 / 2.0).max(0.0);
            [racers::tortoise, racers::hare][racer](
                Pen::new(&painter, place(now) + vec2(0.0, aside), 1.15).mirrored(leftward),
                stride,
            );
        }

        let mut corner = rect.min + vec2(12.0, 12.0);
        for (racer, name) in [(1, "Hare"), (0, "Tortoise")] {
            let text = format!("{name}: {}", self.status(racer));
            corner.x = plate(
                ui,
                rect,
                Align2::LEFT_TOP,
                corner,
                &text,
                Some(rgb(COLOURS[racer])),
            )
            .right()
            .max(corner.x + 130.0)
                + 8.0;
        }
        let tie = if self.is_over() && self.trace.record.outcome_name() == "ties" {
            "A tie at "
        } else {
            ""
        };
        plate(
            ui,
            rect,
            Align2::RIGHT_TOP,
            rect.right_top() + vec2(-12.0, 12.0),
            &format!("{tie}{:.1} s", self.time_s),
            None,
        );
        let caption = format!(
            "The haze is where the racers of {} trials are now",
            grouped(CLOUD_TRIALS.into())
        );
        painter.text(
            rect.min + vec2(14.0, 48.0),
            Align2::LEFT_TOP,
            caption,
            egui::FontId::proportional(12.0),
            ui.visuals().weak_text_color(),
        );
    }
}
