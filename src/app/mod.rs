//! The window: a tab for each lab.

mod appearance;
mod background;
mod chooser;
#[cfg(not(target_family = "wasm"))]
mod display;
mod file_request;
mod lander;
mod lessons;
#[cfg(not(target_family = "wasm"))]
mod model;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod page;
mod race;
mod recorder;
mod screen;
mod services;
mod sharing;
mod sheet;
#[cfg(test)]
mod tests;
mod top_bar;
mod widgets;

use std::path::PathBuf;
use std::time::Duration;

use egui::Ui;

use crate::brief::Brief;
use crate::error::{Error, Result};
use crate::opening::{LanderOpening, Opening};
use crate::trust::Check;
use background::Background;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::run;
pub(crate) use screen::sources;
use services::Services;

pub(crate) struct Screenshot {
    pub path: PathBuf,
    pub at_s: f64,
}

/// Simulated time, frame time and wall time are three clocks: a lab is told how much of the first
/// to play, so a slow frame slows the playback and changes no result.
trait Lab {
    /// Simulated seconds for each second of wall time; 0 when paused.
    fn speed(&self) -> f64;

    /// Plays up to `seconds`, and gives those that it could not get to in this frame.
    fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64>;

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()>;

    /// Whether work is under way whose result will change the picture.
    fn is_busy(&self) -> bool;

    fn pause(&mut self);

    /// Adds the names of its pages to the top bar.
    fn pages(&mut self, _: &mut Ui) {}

    /// Takes a file that was dropped on the window.
    fn receive(&mut self, services: &mut Services, opening: Opening) -> Result<()>;

    /// What a link could hold of it, each with a line that says what that is.
    fn to_share(&self) -> Vec<(&'static str, Opening)>;

    /// Writes what must outlive the window, if that is due, and says how soon to ask again.
    fn keep(&mut self, _closing: bool) -> Result<Option<Duration>> {
        Ok(None)
    }

    /// Goes on with the services's new engine, because the old one has failed.
    fn move_to(&mut self, services: &Services) -> Result<()>;
}

/// A model has a device of its own, which its job checks.
const CHECKS: [&Check; 3] = [
    &crate::race::CHECK,
    &crate::lander::CHECK,
    &crate::sheet::CHECK,
];

/// One for each kind of [`Opening`].
const TABS: usize = 4;

struct App {
    services: Services,
    tab: usize,
    /// A lab is set up, and its kernels are compiled, when it is first shown.
    labs: [Option<Box<dyn Lab>>; TABS],
    /// What each lab is to open, once the check of a device that cannot be waited for has ended.
    checks: [Option<(Opening, Background<()>)>; TABS],
    seed: Option<u64>,
    /// The lesson that each lab was opened with, if it does not keep that itself.
    briefs: [(Brief, lessons::Instructions); TABS],
    recorder: recorder::Recorder,
    sharing: Option<sharing::Sharing>,
    /// The screenshot to take, and how many frames have had nothing left to do.
    screenshot: Option<(Screenshot, u32)>,
    /// Why the window is closing, if the user did not ask for that.
    failure: Option<Error>,
}

impl App {
    fn new(services: Services, opening: Opening, seed: Option<u64>) -> Result<Self> {
        let mut app = Self::with_nothing_open(services, seed);
        app.open(opening).map(|()| app)
    }

    fn with_nothing_open(services: Services, seed: Option<u64>) -> Self {
        Self {
            services,
            tab: 0,
            labs: Default::default(),
            checks: Default::default(),
            seed,
            briefs: Default::default(),
            recorder: Default::default(),
            sharing: None,
            screenshot: None,
            failure: None,
        }
    }

    /// Sets a lab up. A device that is wrong in one lab is trusted in none.
    fn open_lab(&mut self, opening: Opening) -> Result<()> {
        let tab = opening.tab();
        let engine = self.services.engine.clone();
        let check = CHECKS.get(tab).copied();
        if let Some(check) = check.filter(|it| !engine.can_wait() && !it.is_decided(&engine)) {
            // The verdict stays with the device, where `vet` will find it.
            let check = move |_| async move { check.verdict(&engine).await.or(Ok(())) };
            let job = match self.checks[tab].take() {
                Some((_, job)) => job,
                None => Background::start((), check),
            };
            self.checks[tab] = Some((opening, job));
            return Ok(());
        }
        self.checks[tab] = None;
        if let Some(Err(doubt)) = check.map(|check| check.vet(&self.services.engine)) {
            self.take_the_twin(&doubt)?;
        }
        self.labs[tab] = Some(match opening {
            Opening::Race(choices) => Box::new(race::RaceLab::new(&choices, self.seed)),
            Opening::Lander(opening) => {
                Box::new(lander::LanderLab::new(&self.services, opening, self.seed)?)
            }
            Opening::Sheet(start) => {
                Box::new(sheet::SheetLab::new(&self.services, start, self.seed)?)
            }
            #[cfg(not(target_family = "wasm"))]
            Opening::Model(path) => Box::new(model::ModelLab::new(path, self.seed)),
            #[cfg(target_family = "wasm")]
            Opening::Model(_) => {
                return Err(Error::input(
                    "a model runs in the fieldtrial program, and not in a browser".into(),
                ));
            }
        });
        Ok(())
    }

    /// Sets up the lab that is in sight, if it has not been.
    fn open_the_tab(&mut self, ui: &mut Ui) -> Result<()> {
        let check = &mut self.checks[self.tab];
        if let Some((_, job)) = check {
            job.poll()?;
        }
        match check.take_if(|(_, job)| !job.is_running()) {
            Some((opening, _)) => self.open_lab(opening)?,
            None if check.is_none() && self.labs[self.tab].is_none() => {
                self.open_lab(Opening::blank(self.tab))?
            }
            None => {}
        }
        if self.checks[self.tab].is_some() {
            egui::CentralPanel::default().show(ui, |ui| {
                ui.add_space(0.35 * ui.available_height());
                ui.vertical_centered(|ui| {
                    ui.heading("Checking this machine's graphics");
                    ui.weak("A short run there must give the known results. It is done once.");
                    ui.label("• ".repeat(1 + ui.input(|input| 2.0 * input.time) as usize % 5));
                });
            });
            ui.ctx().request_repaint_after_secs(0.5);
        }
        Ok(())
    }

    /// Hands something to its lab, and shows that.
    fn open(&mut self, opening: Opening) -> Result<()> {
        let tab = opening.tab();
        let brief = opening.brief().cloned();
        match &mut self.labs[tab] {
            Some(lab) => lab.receive(&mut self.services, opening)?,
            None => self.open_lab(opening)?,
        }
        if let Some(brief) = brief {
            self.briefs[tab] = (brief, Default::default());
        }
        self.tab = tab;
        Ok(())
    }

    /// Hands a dropped file to its lab.
    fn take_drops(&mut self, ui: &Ui) -> Result<()> {
        let dropped = ui.input(|input| {
            input
                .raw
                .dropped_files
                .last()
                .map(|file| file.path().to_owned())
        });
        dropped.map_or(Ok(()), |path| self.open(Opening::of(&path)?))
    }

    /// Lets every lab write what must outlive the window.
    fn keep(&mut self, closing: bool) -> Result<Option<Duration>> {
        let waits: Vec<_> = self
            .labs
            .iter_mut()
            .flatten()
            .map(|lab| lab.keep(closing))
            .collect::<Result<_>>()?;
        Ok(waits.into_iter().flatten().min())
    }

    /// After a device has failed, every lab goes on with what it has finished.
    fn take_the_twin(&mut self, why: &Error) -> Result<()> {
        self.services.take_the_twin();
        // Its QR code was on the device that drew.
        self.sharing = None;
        let cause = why
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned();
        log::warn!("{cause}\nThe window goes on with the twin.");
        self.services.complain(&format!(
            "{cause}\nYour work is kept, and goes on without the graphics card."
        ));
        self.labs
            .iter_mut()
            .flatten()
            .try_for_each(|lab| lab.move_to(&self.services))
    }

    fn cope(&mut self, error: &Error) {
        let is_lost = matches!(error, Error::Device(_)) && self.services.engine.gpu.is_some();
        let error = if is_lost {
            self.take_the_twin(error)
                .err()
                .map(|error| error.to_string())
        } else {
            Some(error.to_string())
        };
        if let Some(error) = error {
            self.labs[self.tab].iter_mut().for_each(|lab| lab.pause());
            self.services.complain(&error);
        }
    }

    fn show_lab(&mut self, ui: &mut Ui) -> Result<()> {
        self.open_the_tab(ui)?;
        let Some(lab) = &mut self.labs[self.tab] else {
            return Ok(());
        };
        let played = match &mut self.screenshot {
            Some((shot, calm)) => lab.play(&mut self.services, shot.at_s).map(|left_s| {
                shot.at_s = left_s;
                *calm = if left_s > 0.0 || lab.is_busy() {
                    0
                } else {
                    *calm + 1
                };
            }),
            None => lab
                .play(
                    &mut self.services,
                    lab.speed() * f64::from(ui.input(|input| input.stable_dt).min(0.1)),
                )
                .map(drop),
        };
        let (brief, instructions) = &mut self.briefs[self.tab];
        instructions.show(ui, brief);
        played.and(lab.show(ui, &mut self.services))?;
        if lab.speed() > 0.0 || lab.is_busy() || self.screenshot.is_some() {
            ui.ctx().request_repaint();
        }
        self.keep(false).map(|wait| {
            wait.into_iter()
                .for_each(|wait| ui.ctx().request_repaint_after(wait))
        })
    }

    /// Says whether the screenshot has been saved.
    fn take_screenshot(&self, ui: &Ui) -> Result<bool> {
        let Some((shot, calm)) = &self.screenshot else {
            return Ok(false);
        };
        // A few frames let the panels find their sizes.
        if *calm == 5 {
            ui.ctx()
                .send_viewport_cmd(egui::ViewportCommand::Screenshot(Default::default()));
        }
        let Some(image) = widgets::screenshot(ui) else {
            return Ok(false);
        };
        let pixels: Vec<u8> = image
            .pixels
            .iter()
            .flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()])
            .collect();
        crate::files::write_png(&shot.path, image.size.map(|side| side as u32), &pixels)
            .map(|()| true)
    }

    fn show(&mut self, ui: &mut Ui) {
        widgets::note_typing(ui);
        appearance::fit(ui);
        let top = egui::Panel::top("top").frame(widgets::panel_frame(ui));
        let chosen = top.show(ui, |ui| self.top_bar(ui)).inner;
        let can_draw = |app: &Self| {
            app.services
                .screen
                .as_ref()
                .map_or(Ok(()), |screen| screen.gpu.check())
        };
        let shown = chosen.and(self.take_drops(ui)).and(self.show_lab(ui));
        match can_draw(self)
            .and(shown)
            .and_then(|()| self.take_screenshot(ui))
        {
            Ok(false) => {}
            Err(error) if self.screenshot.is_none() && can_draw(self).is_ok() => self.cope(&error),
            ended => {
                self.failure = ended.err();
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
        self.sharing
            .take_if(|sharing| !sharing.show(ui, &mut self.services));
        self.services.show(ui);
    }
}
