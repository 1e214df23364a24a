//! What does the computing: WGSL on an adapter, or the Rust twins.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::gpu::adapters::{Adapters, first_that_works};
use crate::gpu::choice::Choice;
use crate::gpu::kind::DeviceKind;
use crate::gpu::{Gpu, Slices};

/// A device to simulate on. Clones share it.
///
/// Before a lab's first job on an adapter, a short run there is compared with the lab's twin, and a
/// pass is remembered in the user's cache folder. After a mismatch, an engine that was opened as
/// `auto` runs that lab on the twin and says why through the [`log`] crate; any other gives
/// [`Error::Device`](crate::Error::Device).
#[derive(Clone)]
pub struct Engine {
    pub(crate) gpu: Option<Arc<Gpu>>,
    /// How long one submission should take.
    slice: Duration,
    /// Whether the choice of device was left to us, so that the twin may stand in for one that
    /// cannot be trusted.
    pub(crate) is_automatic: bool,
    /// The race and the lander have kernels for a GPU, and others for a software driver.
    pub(crate) takes_kernels_for_hardware: bool,
}

/// An engine as results name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DeviceInfo {
    pub name: String,
    pub kind: DeviceKind,
}

impl Engine {
    /// Opens what `--device` would: `auto`, `gpu`, `cpu`, an adapter's number, or a part of its
    /// name.
    pub fn open(choice: &str) -> Result<Self> {
        Self::open_for_shard(&Choice::parse(choice), 0)
    }

    /// Where there are several cards of one model, shards take them in turn. `shard` counts from 0.
    pub(crate) fn open_for_shard(choice: &Choice, shard: u64) -> Result<Self> {
        match choice {
            // Loading the drivers takes time, and a broken one may crash.
            Choice::Twin => Ok(Self::twin()),
            _ => Self::among(&Adapters::find(), choice, shard),
        }
    }

    pub(crate) fn among(adapters: &Adapters, choice: &Choice, shard: u64) -> Result<Self> {
        let candidates = adapters.candidates(choice, shard)?;
        let is_automatic = *choice == Choice::Auto;
        if candidates.is_empty() {
            return Ok(Self::twin());
        }
        match first_that_works(&candidates, |number| adapters.open(number)) {
            Ok(gpu) => Ok(Self {
                is_automatic,
                ..Self::on(Arc::new(gpu))
            }),
            Err(why) if is_automatic => {
                log::warn!("{why}; taking the twin");
                Ok(Self::twin())
            }
            Err(why) => Err(why),
        }
    }

    pub(crate) fn twin() -> Self {
        Self {
            gpu: None,
            slice: Duration::from_millis(50),
            is_automatic: false,
            takes_kernels_for_hardware: false,
        }
    }

    pub(crate) fn on(gpu: Arc<Gpu>) -> Self {
        Self {
            takes_kernels_for_hardware: gpu.is_hardware(),
            gpu: Some(gpu),
            ..Self::twin()
        }
    }

    /// A software driver with a GPU's kernels, which is the only way to try those without one.
    pub(crate) fn standing_in_for_hardware(&self) -> Option<Self> {
        (self.gpu.is_some() && !self.takes_kernels_for_hardware).then(|| Self {
            takes_kernels_for_hardware: true,
            ..self.clone()
        })
    }

    /// The same device, in slices short enough to leave room for frames.
    pub(crate) fn beside_a_window(self) -> Self {
        // A device that is not waited for is heard from only once a frame.
        let slice = Duration::from_millis(if self.can_wait() { 6 } else { 20 });
        Self { slice, ..self }
    }

    /// Whether a caller may block until it has answered. The twin answers at once.
    pub(crate) fn can_wait(&self) -> bool {
        self.gpu.as_ref().is_none_or(|gpu| gpu.can_wait)
    }

    /// For one race or one flight that is wanted within this frame.
    pub(crate) fn that_answers_now(&self) -> Self {
        match self.can_wait() {
            true => self.clone(),
            false => Self::twin(),
        }
    }

    /// A stream of slices. A GPU is handed the next while the host reads the last.
    pub(crate) fn slices<T>(&self, least_work: f64) -> Slices<T> {
        Slices::new(
            self.slice,
            self.gpu
                .as_ref()
                .map_or(1, |gpu| 2 + usize::from(gpu.is_hardware())),
            least_work,
        )
    }

    /// Whether the other would serve in its place: the same card, opened with the same freedom.
    #[cfg(feature = "python")]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let card = |engine: &Self| engine.gpu.as_ref().map(|gpu| gpu.adapter.get_info());
        self.is_automatic == other.is_automatic && card(self) == card(other)
    }

    pub(crate) fn info(&self) -> DeviceInfo {
        match &self.gpu {
            Some(gpu) => DeviceInfo::of(&gpu.adapter.get_info()),
            None => DeviceInfo {
                name: "Rust twin".into(),
                kind: DeviceKind::Cpu,
            },
        }
    }
}

impl DeviceInfo {
    pub fn of(adapter: &wgpu::AdapterInfo) -> Self {
        Self {
            name: crate::gpu::kind::name_of(adapter),
            kind: DeviceKind::of(adapter),
        }
    }
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.kind.name())
    }
}

#[cfg(test)]
impl Engine {
    /// The best adapter, shared by all tests. Without one they fail.
    pub(crate) fn test_gpu() -> Self {
        static SHARED: std::sync::LazyLock<Engine> =
            std::sync::LazyLock::new(|| Engine::open("gpu").unwrap());
        SHARED.clone()
    }

    /// The best adapter, driven as a browser's must be.
    pub(crate) fn never_waiting() -> Self {
        let mut gpu = Adapters::find().open(0).unwrap();
        gpu.can_wait = false;
        Self::on(Arc::new(gpu)).beside_a_window()
    }

    /// The best adapter with a software driver's kernels, and with a GPU's, whichever it is.
    pub(crate) fn with_either_kernels() -> [Self; 2] {
        [false, true].map(|takes_kernels_for_hardware| Self {
            takes_kernels_for_hardware,
            ..Self::test_gpu()
        })
    }

    pub(crate) fn both() -> [Self; 2] {
        [Self::twin(), Self::test_gpu()]
    }
}
