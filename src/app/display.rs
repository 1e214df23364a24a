//! The event loop, and finding an adapter that can draw in its windows.

use std::panic::{AssertUnwindSafe, catch_unwind};

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::adapters::{Adapters, first_that_works};
use crate::gpu::choice::Choice;

/// A process can make only one, so it serves every window in turn.
pub(super) struct Display(EventLoop<UserEvent>);

/// A device that has been seen to work with the display.
pub(super) struct Drawing {
    pub gpu: Gpu,
    /// The adapter's number, if the labs should compute on it too.
    pub computes_as: Option<usize>,
}

pub(super) fn no_window(why: impl std::fmt::Display) -> Error {
    let text = why.to_string();
    // winit begins with a place in its own source.
    let cause = text.rsplit(": ").next().unwrap_or_default();
    Error::Device(format!(
        "cannot open a window: {cause}\nThe commands in `fieldtrial --help` need no display."
    ))
}

/// Does one thing inside the event loop, where alone windows can be made.
struct Errand<F>(Option<F>);

impl<F: FnOnce(&ActiveEventLoop)> ApplicationHandler<UserEvent> for Errand<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0
            .take()
            .into_iter()
            .for_each(|errand| errand(event_loop));
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

/// eframe's window, until it panics, as egui's renderer does if its device is lost in the middle of
/// a frame. The panic must not pass through winit, whose event loop could not be started again.
struct Guarded<'a>(Option<EframeWinitApplication<'a>>);

/// Hands each of these events on to the window.
macro_rules! hand_on {
    ($($event:ident($($name:ident: $kind:ty),*);)*) => {$(
        fn $event(&mut self, event_loop: &ActiveEventLoop, $($name: $kind),*) {
            let Some(mut window) = self.0.take() else { return };
            let handle = move || {
                window.$event(event_loop, $($name),*);
                window
            };
            self.0 = catch_unwind(AssertUnwindSafe(handle)).inspect_err(|_| event_loop.exit()).ok();
        }
    )*};
}

impl ApplicationHandler<UserEvent> for Guarded<'_> {
    hand_on! {
        new_events(cause: StartCause);
        resumed();
        user_event(event: UserEvent);
        window_event(id: WindowId, event: WindowEvent);
        device_event(id: DeviceId, event: DeviceEvent);
        about_to_wait();
        suspended();
        exiting();
        memory_warning();
    }
}

/// Opens an adapter, and sets up a hidden window's surface on it. On a laptop with two GPUs, one
/// may claim to support the surface and still fail at that. Each gets a new window, since one that
/// OpenGL has had can refuse the others.
fn try_adapter(event_loop: &ActiveEventLoop, adapters: &Adapters, number: usize) -> Result<Gpu> {
    let adapter = &adapters.list[number];
    let cannot_draw = |why: &str| {
        Error::Device(format!(
            "{} cannot draw on this display{why}",
            adapter.get_info().name
        ))
    };
    let hidden = Window::default_attributes()
        .with_visible(false)
        .with_title("fieldtrial: trying an adapter");
    let window = event_loop.create_window(hidden).map_err(no_window)?;
    let surface = adapters
        .instance
        .create_surface(&window)
        .map_err(|why| cannot_draw(&format!(": {why}")))?;
    let size = window.inner_size();
    let config = surface.get_default_config(adapter, size.width.max(1), size.height.max(1));
    let config = config.ok_or_else(|| cannot_draw(""))?;
    let gpu = adapters.open(number)?;
    surface.configure(&gpu.device, &config);
    gpu.check()
        .map_err(|_| cannot_draw(": its surface could not be set up"))?;
    Ok(gpu)
}

impl Display {
    pub fn connect() -> Result<Self> {
        EventLoop::with_user_event()
            .build()
            .map(Self)
            .map_err(no_window)
    }

    /// Returns when the window closes.
    pub fn show(
        &mut self,
        options: eframe::NativeOptions,
        create: eframe::AppCreator,
    ) -> Result<()> {
        let mut window = Guarded(Some(eframe::create_native(
            "fieldtrial",
            options,
            create,
            &self.0,
        )));
        self.0.run_app_on_demand(&mut window).map_err(no_window)?;
        window
            .0
            .map(drop)
            .ok_or_else(|| Error::Device("the window failed".into()))
    }

    /// The first adapter that `choice` allows and that can draw here. If the twin may compute, any
    /// adapter may draw.
    pub fn open_drawing(&mut self, choice: &Choice) -> Result<Drawing> {
        // OpenGL can draw only on a display that it was told of from the start.
        let display = Box::new(self.0.owned_display_handle());
        let adapters = Adapters::find_with(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let computing = adapters.candidates(choice, 0)?;
        let mut candidates = computing.clone();
        if matches!(choice, Choice::Auto | Choice::Twin) {
            candidates
                .extend((0..adapters.list.len()).filter(|number| !computing.contains(number)));
        }
        if candidates.is_empty() {
            return Err(crate::gpu::choice::none_found());
        }
        let mut found = Err(no_window("the display did not answer"));
        let search = |event_loop: &ActiveEventLoop| {
            found = first_that_works(&candidates, |number| {
                let gpu = try_adapter(event_loop, &adapters, number)?;
                Ok(Drawing {
                    gpu,
                    computes_as: computing.contains(&number).then_some(number),
                })
            });
        };
        self.0
            .run_app_on_demand(&mut Errand(Some(search)))
            .map_err(no_window)?;
        found
    }
}
