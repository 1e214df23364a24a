//! The window as a page in a browser. `web/start.js` calls the public functions here.

mod controls;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::screen::Screen;
use super::{App, Services, widgets};
use crate::engine::Engine;
use crate::error::{Error, Result, bad};
use crate::gpu::Gpu;
use crate::gpu::choice::Choice;
use crate::opening::Opening;
use crate::{browser, host, link};

/// A device that fails sooner than this is taken to be one that will always fail.
const SHORT_LIFE: Duration = Duration::from_secs(5);

/// It outlives the canvas, and the device that draws on it.
struct Page {
    app: RefCell<App>,
    runner: eframe::WebRunner,
    context: RefCell<egui::Context>,
    /// When the device was opened; nothing while a new one is on its way.
    opened: Cell<Option<Instant>>,
    /// How many devices in a row have had a short life.
    early_failures: Cell<u32>,
    lists_controls: bool,
}

thread_local! {
    static PAGE: RefCell<Option<Rc<Page>>> = const { RefCell::new(None) };
}

struct Canvas(Rc<Page>);

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if self.0.opened.get().is_none() {
            return;
        }
        let failure = {
            let mut app = self.0.app.borrow_mut();
            app.show(ui);
            app.failure.take()
        };
        failure.into_iter().for_each(|why| self.0.recover(why));
    }
}

impl Page {
    /// Draws on a new canvas: by WebGPU if `backends` allow that and the browser has it, or else by
    /// WebGL 2.
    async fn open_canvas(self: &Rc<Self>, backends: wgpu::Backends, choice: Choice) -> Result<()> {
        let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
        setup.instance_descriptor.backends = backends;
        setup.device_descriptor = Arc::new(Gpu::wanted_of);
        let mut options = eframe::WebOptions {
            // The interface has no gradients to hide bands in, and a software driver pays for it.
            dithering: false,
            ..Default::default()
        };
        options.wgpu_options.wgpu_setup = setup.into();
        let page = self.clone();
        let create: eframe::AppCreator = Box::new(move |context| {
            let state = context
                .wgpu_render_state
                .clone()
                .ok_or("there is no device")?;
            let gpu = Arc::new(Gpu::of(
                state.instance,
                state.adapter,
                state.device,
                state.queue,
            ));
            widgets::set_style(&context.egui_ctx);
            if page.lists_controls {
                controls::list_those_of(&context.egui_ctx);
            }
            let services = &mut page.app.borrow_mut().services;
            services.screen = Some(Screen::new(gpu.clone(), state.target_format));
            let has_compute = gpu.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu;
            match choice {
                Choice::Best if !has_compute => services.complain(
                    &"The address asks for ?device=gpu, but this browser has no WebGPU. The processor does the work instead.",
                ),
                Choice::Best => services.compute_on(gpu),
                Choice::Auto if has_compute && gpu.is_hardware() => services.compute_on(gpu),
                _ => {}
            }
            page.context.replace(context.egui_ctx.clone());
            Ok(Box::new(Canvas(page.clone())))
        });
        let started = self.runner.start(browser::new_canvas(), options, create);
        started.await.map_err(|why| {
            Error::Device(format!(
                "This browser can draw with neither WebGPU nor WebGL 2: {}",
                why.as_string().unwrap_or_default()
            ))
        })?;
        self.opened.set(Some(Instant::now()));
        Ok(())
    }

    /// After the device that draws has failed, the labs go on with the twin, on a new canvas.
    fn recover(self: &Rc<Self>, why: Error) {
        let Some(opened) = self.opened.take() else {
            return;
        };
        let early_failures = match opened.elapsed() < SHORT_LIFE {
            true => self.early_failures.get() + 1,
            false => 0,
        };
        self.early_failures.set(early_failures);
        let page = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            page.runner.destroy();
            let moved = {
                let mut app = page.app.borrow_mut();
                app.services.screen = None;
                app.take_the_twin(&why).and_then(|()| app.keep(true))
            };
            let reopened = match early_failures {
                0 | 1 => page.open_canvas(ANY_BACKEND, Choice::Twin).await,
                2 => page.open_canvas(wgpu::Backends::GL, Choice::Twin).await,
                _ => Err(why),
            };
            if let Err(why) = moved.and(reopened) {
                browser::give_up(&why.to_string());
            }
        });
    }
}

const ANY_BACKEND: wgpu::Backends = wgpu::Backends::BROWSER_WEBGPU.union(wgpu::Backends::GL);

/// Does something between frames, and shows the user any error.
fn with_app<T>(act: impl FnOnce(&mut App) -> Result<T>) -> Option<T> {
    let page = PAGE.with_borrow(Clone::clone)?;
    let mut app = page.app.try_borrow_mut().ok()?;
    page.context.borrow().request_repaint();
    act(&mut app).inspect_err(|error| app.cope(error)).ok()
}

/// `device` is `auto`, `gpu` or `cpu`.
#[wasm_bindgen]
pub async fn start(device: String, lists_controls: bool) -> Result<(), JsError> {
    _ = eframe::WebLogger::init(log::LevelFilter::Warn);
    std::panic::set_hook(Box::new(|panic| {
        browser::give_up(&format!("fieldtrial has stopped: {panic}"))
    }));
    let engines = [(); 2].map(|()| Engine::twin().beside_a_window());
    let services = Services::new(engines, "cpu", host::data_folder());
    let page = Rc::new(Page {
        app: App::with_nothing_open(services, None).into(),
        runner: eframe::WebRunner::new(),
        context: RefCell::default(),
        opened: Cell::default(),
        early_failures: Cell::default(),
        lists_controls,
    });
    PAGE.set(Some(page.clone()));
    let choice = Choice::parse(&device);
    if let Choice::Named(other) = &choice {
        with_app::<()>(|_| Err(bad!("?device is \"{other}\", but must be auto, gpu or cpu")));
    }
    // A driver may offer WebGPU, and then refuse a device.
    if page.open_canvas(ANY_BACKEND, choice.clone()).await.is_err() {
        page.open_canvas(wgpu::Backends::GL, choice).await?;
    }
    Ok(())
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(link: &str) {
    with_app(|app| app.open(link::open(link)?));
}

/// One that `holdFile` has been given.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str) {
    with_app(|app| app.open(Opening::of(name.as_ref())?));
}

/// For a page that may be about to end. Says whether to call again, because the device has yet to
/// hand over the sheet.
#[wasm_bindgen(js_name = keepNow)]
pub fn keep_now() -> bool {
    with_app(|app| app.keep(true)).flatten().is_some()
}

#[wasm_bindgen]
pub fn complain(text: &str) {
    with_app(|app| {
        app.services.complain(&text);
        Ok(())
    });
}

/// WebGL tells the canvas of a loss, and not the device.
#[wasm_bindgen(js_name = loseCanvas)]
pub fn lose_canvas() {
    if let Some(page) = PAGE.with_borrow(Clone::clone) {
        page.recover(Error::Device("WebGL failed: the device was lost.".into()));
    }
}
