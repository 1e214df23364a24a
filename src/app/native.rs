//! The real window, and the devices behind it.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::display::{Display, Drawing, no_window};
use super::{App, Opening, Screenshot, Services, appearance, screen, widgets};
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::choice::Choice;

/// Borrows the labs, so that they outlive a window whose device is lost.
pub(super) struct Window<'a> {
    pub app: &'a mut App,
    pub was_shown: &'a mut bool,
}

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        *self.was_shown = true;
        self.app.show(ui);
    }

    /// After Cmd-Q on macOS the event loop never returns, so this is the last chance to save.
    fn on_exit(&mut self) {
        if let Err(error) = self.app.keep(true) {
            self.app.failure.get_or_insert(error);
        }
    }
}

/// Returns when the window closes.
fn show_window(display: &mut Display, app: &mut App, gpu: &Arc<Gpu>) -> Result<()> {
    // It may have been lost already, while the first lab was being checked.
    gpu.check()?;
    let instance = gpu.instance.clone();
    let adapter = gpu.adapter.clone();
    let device = gpu.device.clone();
    let queue = gpu.queue.clone();
    let wgpu_setup = egui_wgpu::WgpuSetup::Existing(egui_wgpu::WgpuSetupExisting {
        instance,
        adapter,
        device,
        queue,
    });
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_inner_size([1400.0, 860.0])
            .with_min_inner_size(appearance::MIN_UPRIGHT_SIZE),
        wgpu_options: egui_wgpu::WgpuConfiguration {
            wgpu_setup,
            ..Default::default()
        },
        ..Default::default()
    };
    let mut was_shown = false;
    let lent = &mut *app;
    let shown = &mut was_shown;
    let create: eframe::AppCreator = Box::new(move |context| {
        widgets::set_style(&context.egui_ctx);
        lent.services.chooser.dialog = rfd::AsyncFileDialog::new().set_parent(context);
        lent.services.screen = context
            .wgpu_render_state
            .as_ref()
            .map(|state| screen::Screen::new(gpu.clone(), state.target_format));
        // A screenshot must not depend on how quick the machine is.
        if let (Some(screen), true) = (&lent.services.screen, lent.services.is_posing) {
            screen.detail.set(screen::Detail::Full);
        }
        Ok(Box::new(Window {
            app: lent,
            was_shown: shown,
        }))
    });
    let ended = display.show(options, create);
    // wgpu tells of a loss only when it is polled.
    gpu.poll(wgpu::PollType::wait_indefinitely()).and(ended)?;
    match app.failure.take() {
        Some(failure) => Err(failure),
        None if was_shown => Ok(()),
        None => Err(no_window(
            "it closed before it could be shown; RUST_LOG=warn may tell why",
        )),
    }
}

/// Says whether they were. Jobs that have been stopped let go of their device at the end of their
/// slice.
pub(super) fn wait_until_dropped(devices: &[Weak<dyn Send + Sync>]) -> bool {
    let began = Instant::now();
    let is_held = || devices.iter().any(|holders| holders.strong_count() > 0);
    while is_held() && began.elapsed() < Duration::from_secs(10) {
        std::thread::sleep(Duration::from_millis(10));
    }
    !is_held()
}

/// Opens the window, and returns when it closes.
pub(crate) fn run(
    choice: &Choice,
    seed: Option<u64>,
    opening: Opening,
    screenshot: Option<Screenshot>,
) -> Result<()> {
    let mut display = Display::connect()?;
    let Drawing { gpu, computes_as } = display.open_drawing(choice)?;
    let gpu = Arc::new(gpu);
    let engine = if computes_as.is_some() {
        Engine::on(gpu.clone())
    } else {
        Engine::twin()
    };
    // OpenGL has one context for all threads, and wgpu ends the program if one waits long for it,
    // as it must while another compiles a kernel. So there, background jobs take the twin.
    let jobs_on = computes_as.filter(|_| gpu.adapter.get_info().backend != wgpu::Backend::Gl);
    let background = match jobs_on {
        Some(_) => Engine::on(Arc::new(Gpu::open(
            gpu.instance.clone(),
            gpu.adapter.clone(),
        )?)),
        None => Engine::twin(),
    };
    let engines = [engine, background];
    let devices: Vec<_> = engines
        .iter()
        .flat_map(|engine| &engine.gpu)
        .chain([&gpu])
        .map(|gpu| gpu.holders())
        .collect();
    let folder = crate::host::data_folder();
    let device_flag = jobs_on.map_or("cpu".into(), |number| number.to_string());
    let mut services = Services::new(engines.map(Engine::beside_a_window), &device_flag, folder);
    services.is_posing = screenshot.is_some();
    let mut app = App::new(services, opening, seed)?;
    app.screenshot = screenshot.map(|shot| (shot, 0));

    let mut ended = show_window(&mut display, &mut app, &gpu);
    // A window cannot change its device, so after a loss the labs get a new window.
    if let Err(loss) = gpu.check() {
        drop(gpu);
        app.failure = None;
        app.services.screen = None;
        ended = app.take_the_twin(&loss).and_then(|()| {
            // DirectX 12 hands out the same lost device for as long as anything holds it.
            if !wait_until_dropped(&devices) {
                log::warn!("the lost device is still held, so a new one may not open");
            }
            let gpu = Arc::new(display.open_drawing(&Choice::Twin)?.gpu);
            show_window(&mut display, &mut app, &gpu)
        });
    }
    ended.and(app.keep(true).map(drop))
}
