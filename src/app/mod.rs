//! The window: a tab for each lab.

mod desk;
mod job;
mod lander;
mod race;
mod screen;
mod sheet;
#[cfg(test)]
mod tests;
mod widgets;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use egui::{Align, Layout, RichText, Ui};

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::adapters::Adapters;
use crate::lander::genome::Genome;
use crate::race::settings::Choices;
use crate::sheet::scene::Scene;
use desk::Desk;
#[cfg(test)]
pub(crate) use screen::sources;

/// The lab that opens first, and what it is given.
pub(crate) enum Opening {
    Race(Choices),
    Lander(Option<(String, Genome)>),
    Sheet(Option<Box<Scene>>),
}

pub(crate) struct Screenshot {
    pub path: PathBuf,
    pub at_s: f64,
}

/// Simulated time, frame time and wall time are three clocks: a lab is told how much of the first to play, so a
/// slow frame slows the playback and changes no result.
trait Lab {
    /// Simulated seconds for each second of wall time; 0 when paused.
    fn speed(&self) -> f64;

    /// Plays up to `seconds`, and gives those that it could not get to in this frame.
    fn play(&mut self, desk: &mut Desk, seconds: f64) -> Result<f64>;

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<()>;

    /// Whether work is under way whose result will change the picture.
    fn is_busy(&self) -> bool;

    fn pause(&mut self);
}

const TABS: [&str; 3] = ["Race", "Lander", "Sheet"];

struct App {
    desk: Desk,
    tab: usize,
    /// A lab is set up, and its kernels are compiled, when it is first shown.
    labs: [Option<Box<dyn Lab>>; 3],
    seed: Option<u64>,
    /// The screenshot to take, and how many frames have had nothing left to do.
    screenshot: Option<(Screenshot, u32)>,
    failure: Arc<OnceLock<Error>>,
}

fn open_lab(opening: Opening, desk: &Desk, seed: Option<u64>) -> Result<(usize, Box<dyn Lab>)> {
    Ok(match opening {
        Opening::Race(choices) => (0, Box::new(race::RaceLab::new(&choices, seed))),
        Opening::Lander(pilot) => (1, Box::new(lander::LanderLab::new(desk, pilot, seed)?)),
        Opening::Sheet(scene) => (2, Box::new(sheet::SheetLab::new(desk, scene.map(|scene| *scene), seed)?)),
    })
}

impl App {
    fn new(desk: Desk, opening: Opening, seed: Option<u64>) -> Result<Self> {
        let (tab, lab) = open_lab(opening, &desk, seed)?;
        let mut labs = [None, None, None];
        labs[tab] = Some(lab);
        Ok(Self { desk, tab, labs, seed, screenshot: None, failure: Arc::default() })
    }

    fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label(RichText::new("fieldtrial").size(19.0).color(widgets::ACCENT));
            ui.add_space(14.0);
            for (number, name) in TABS.into_iter().enumerate() {
                ui.selectable_value(&mut self.tab, number, RichText::new(name).size(17.0));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let dark = ui.visuals().dark_mode;
                if ui.button(if dark { "Light" } else { "Dark" }).clicked() {
                    ui.ctx().set_theme(egui::Theme::from_dark_mode(!dark));
                }
                ui.weak(format!("computing on {}", self.desk.engine.info()));
            });
        });
    }

    fn show_lab(&mut self, ui: &mut Ui) -> Result<()> {
        let lab = match &mut self.labs[self.tab] {
            Some(lab) => lab,
            empty => {
                let blank = [Opening::Race(Choices::default()), Opening::Lander(None), Opening::Sheet(None)];
                let opening = blank.into_iter().nth(self.tab).unwrap_or(Opening::Sheet(None));
                empty.insert(open_lab(opening, &self.desk, self.seed)?.1)
            }
        };
        match &mut self.screenshot {
            Some((shot, calm)) => {
                shot.at_s = lab.play(&mut self.desk, shot.at_s)?;
                *calm = if shot.at_s > 0.0 || lab.is_busy() { 0 } else { *calm + 1 };
            }
            None => {
                _ = lab.play(&mut self.desk, lab.speed() * f64::from(ui.input(|input| input.stable_dt).min(0.1)))?
            }
        }
        lab.show(ui, &mut self.desk)?;
        if lab.speed() > 0.0 || lab.is_busy() || self.screenshot.is_some() {
            ui.ctx().request_repaint();
        }
        self.desk.screen.as_ref().map_or(Ok(()), |screen| screen.gpu.check())
    }

    /// Says whether the screenshot has been saved.
    fn take_screenshot(&self, ui: &Ui) -> Result<bool> {
        let Some((shot, calm)) = &self.screenshot else { return Ok(false) };
        // A few frames let the panels find their sizes.
        if *calm == 5 {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Screenshot(Default::default()));
        }
        let taken = |event: &egui::Event| {
            if let egui::Event::Screenshot { image, .. } = event { Some(image.clone()) } else { None }
        };
        let Some(image) = ui.input(|input| input.raw.events.iter().find_map(taken)) else { return Ok(false) };
        let pixels: Vec<u8> = image.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
        crate::files::write_png(&shot.path, image.size.map(|side| side as u32), &pixels).map(|()| true)
    }

    fn show(&mut self, ui: &mut Ui) {
        egui::Panel::top("top").frame(widgets::panel_frame(ui)).show(ui, |ui| self.top_bar(ui));
        match self.show_lab(ui).and_then(|()| self.take_screenshot(ui)) {
            Ok(false) => {}
            Err(error) if self.screenshot.is_none() => {
                self.labs[self.tab].iter_mut().for_each(|lab| lab.pause());
                self.desk.complain(&error);
            }
            ended => {
                _ = ended.map_err(|error| self.failure.set(error));
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
        self.desk.show(ui);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// Opens the window, and returns when it closes. It draws on the adapter that computes, or else on the best one.
pub(crate) fn run(device: &str, seed: Option<u64>, opening: Opening, screenshot: Option<Screenshot>) -> Result<()> {
    let (choice, adapters) = (device.trim().to_lowercase(), Adapters::find());
    let on_twin = choice == "cpu" || (choice == "auto" && adapters.hardware().is_none());
    let number = adapters.pick(if choice == "cpu" || choice == "auto" { "gpu" } else { &choice })?;
    let gpu = Arc::new(adapters.open(number)?);
    let engines = match on_twin {
        true => [Engine::twin(), Engine::twin()],
        false => [gpu.clone(), Arc::new(Gpu::open(gpu.instance.clone(), gpu.adapter.clone())?)].map(Engine::on),
    };
    let badges =
        directories::ProjectDirs::from("", "", "fieldtrial").map(|folders| folders.data_dir().join("badges.toml"));
    let device_flag = if on_twin { "cpu".into() } else { number.to_string() };
    let mut app = App::new(Desk::new(engines.map(Engine::beside_a_window), &device_flag, badges), opening, seed)?;
    app.desk.is_posing = screenshot.is_some();
    app.screenshot = screenshot.map(|shot| (shot, 0));
    let failure = app.failure.clone();

    let (instance, adapter, device, queue) =
        (gpu.instance.clone(), gpu.adapter.clone(), gpu.device.clone(), gpu.queue.clone());
    let wgpu_setup = egui_wgpu::WgpuSetup::Existing(egui_wgpu::WgpuSetupExisting { instance, adapter, device, queue });
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1400.0, 860.0]).with_min_inner_size([960.0, 600.0]),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup, ..Default::default() },
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext| {
        widgets::set_style(&context.egui_ctx);
        app.desk.screen = context.wgpu_render_state.as_ref().map(|state| screen::Screen::new(gpu, state.target_format));
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("fieldtrial", options, Box::new(create)).map_err(|why| {
        let text = why.to_string();
        // winit begins with a place in its own source.
        let cause = text.rsplit(": ").next().unwrap_or_default();
        Error::Device(format!("cannot open a window: {cause}\nThe commands in `fieldtrial --help` need no display."))
    })?;
    Arc::into_inner(failure).and_then(OnceLock::into_inner).map_or(Ok(()), Err)
}
