//! The Record button: all that is under the top bar, as a GIF.

use std::sync::Arc;

use egui::{ColorImage, Ui};

use super::background::Background;
use super::services::Services;
use super::widgets;
use crate::error::{Result, bad};
use crate::files::screencast::Screencast;

const EVERY_S: f64 = 0.1;
const LONGEST_S: f64 = 60.0;
/// A wider window is shrunk by a whole number.
const WIDEST_PIXELS: usize = 1600;
const MOST_WAITING: usize = 2;

/// With its size in pixels, once it has a picture.
type Film = Option<([usize; 2], Screencast)>;

struct Take {
    began_s: f64,
    /// When the last picture was asked for.
    asked_s: f64,
    first_row: usize,
    /// Pictures, with their times, that wait for `adding`. A slow machine takes fewer, and does not
    /// hoard them.
    waiting: Vec<(Arc<ColorImage>, f64)>,
    adding: Background<Film>,
}

#[derive(Default)]
pub(super) struct Recorder {
    take: Option<Take>,
    /// The last file's bytes. They are kept until the next take, in case the first try at saving them
    /// is cancelled.
    recording: Option<Vec<u8>>,
}

/// Each pixel is the mean of a square of them.
fn shrunk(image: &ColorImage, first_row: usize) -> ([usize; 2], Vec<[u8; 4]>) {
    let side = image.width().div_ceil(WIDEST_PIXELS);
    let size =
        [image.width(), image.height().saturating_sub(first_row)].map(|pixels| pixels / side);
    let pixel = |n: usize| {
        let [left, top] = [n % size[0] * side, n / size[0] * side + first_row];
        let square = (0..side * side).map(|k| image[(left + k % side, top + k / side)]);
        let mean = |channel| {
            square
                .clone()
                .map(|pixel| usize::from(pixel[channel]))
                .sum::<usize>()
                / (side * side)
        };
        [mean(0) as u8, mean(1) as u8, mean(2) as u8, 255]
    };
    (size, (0..size[0] * size[1]).map(pixel).collect())
}

/// A GIF has one size, so pictures of a window that has since been resized are left out.
fn add(film: &mut Film, image: &ColorImage, first_row: usize, time_s: f64) -> Result<()> {
    let (size, pixels) = shrunk(image, first_row);
    let (first_size, film) = match film {
        Some(film) => film,
        None => film.insert((size, Screencast::new(size.map(|side| side as u16))?)),
    };
    match size == *first_size {
        true => film.add(pixels, time_s),
        false => Ok(()),
    }
}

impl Take {
    fn add_those_waiting(&mut self) {
        let film = self.adding.lock().take();
        let (first_row, waiting) = (self.first_row, std::mem::take(&mut self.waiting));
        self.adding = Background::start(film, move |shared| async move {
            let film = &mut shared.lock();
            let add = |(image, time_s): &(Arc<_>, _)| add(film, image, first_row, *time_s);
            waiting.iter().try_for_each(add)
        });
    }

    fn go_on(&mut self, ui: &Ui, now_s: f64) -> Result<()> {
        self.adding.poll()?;
        if let Some(image) = widgets::screenshot(ui).filter(|_| self.waiting.len() < MOST_WAITING) {
            self.waiting.push((image, now_s - self.began_s));
        }
        if !self.waiting.is_empty() && !self.adding.is_running() {
            self.add_those_waiting();
        }
        if now_s - self.asked_s >= EVERY_S {
            self.asked_s = now_s;
            ui.ctx()
                .send_viewport_cmd(egui::ViewportCommand::Screenshot(Default::default()));
        }
        ui.ctx().request_repaint_after_secs(EVERY_S as f32);
        Ok(())
    }

    fn finish(mut self, now_s: f64) -> Result<Vec<u8>> {
        self.adding.wait()?;
        self.add_those_waiting();
        self.adding.wait()?;
        let film = self.adding.lock().take();
        let (_, film) =
            film.ok_or_else(|| bad!("the recording was stopped before its first picture"))?;
        film.finish(now_s - self.began_s)
    }
}

impl Recorder {
    fn offer(&self, services: &mut Services) {
        let bytes = self.recording.clone().unwrap_or_default();
        services.ask_to_save(
            "Save the recording",
            "recording.gif",
            move |path| match path
                .extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("gif"))
            {
                true => crate::files::write(path, &bytes),
                false => Err(bad!("the recording's name must end in .gif")),
            },
        );
    }

    /// Films, if it has begun to, and shows the button that stops it.
    pub fn film(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let Some(mut take) = self.take.take() else {
            return Ok(());
        };
        let now_s = ui.input(|input| input.time);
        let so_far_s = now_s - take.began_s;
        let words =
            egui::RichText::new(format!("⏹ {so_far_s:.0} s")).color(ui.visuals().error_fg_color);
        let stop =
            widgets::glyph_button(ui, words, "Stop recording").on_hover_text("Stop recording");
        take.go_on(ui, now_s)?;
        if stop.clicked() || so_far_s >= LONGEST_S {
            self.recording = Some(take.finish(now_s)?);
            self.offer(services);
        } else {
            self.take = Some(take);
        }
        Ok(())
    }

    /// `bar_bottom` is where the film begins, in points from the top.
    pub fn buttons(&mut self, ui: &mut Ui, services: &mut Services, bar_bottom: f32) {
        if self.take.is_some() {
            return;
        }
        let record = widgets::glyph_button(ui, "⏺ Record", "Record")
            .on_hover_text("Films the window for up to a minute, as a GIF");
        if record.clicked() {
            self.take = Some(Take {
                began_s: ui.input(|input| input.time),
                asked_s: f64::MIN,
                first_row: (bar_bottom * ui.pixels_per_point()) as usize,
                waiting: Vec::new(),
                adding: Background::start(None, |_| async { Ok(()) }),
            });
            ui.ctx().request_repaint();
        } else if self.recording.is_some()
            && widgets::glyph_button(ui, "💾", "Save the last recording")
                .on_hover_text("Save the last recording")
                .clicked()
        {
            self.offer(services);
        }
    }
}
