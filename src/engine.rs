//! What does the computing: WGSL on an adapter, or the Rust twins.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::gpu::adapters::{Adapters, Kind};
use crate::gpu::{Gpu, Slices};

/// A device to simulate on. Clones share it.
#[derive(Clone)]
pub struct Engine {
    pub(crate) gpu: Option<Arc<Gpu>>,
    /// How long one submission should take.
    slice: Duration,
}

/// An engine as results name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DeviceInfo {
    pub name: String,
    pub kind: Kind,
}

impl Engine {
    /// Opens what `--device` would: `auto`, `gpu`, `cpu`, an adapter's number, or a part of its name.
    pub fn open(choice: &str) -> Result<Self> {
        let choice = choice.trim().to_lowercase();
        if choice == "cpu" {
            return Ok(Self::twin());
        }
        let adapters = Adapters::find();
        // Every lab's twin outruns a software driver (docs/performance.md), so `auto` takes only hardware.
        let number = if choice == "auto" { adapters.hardware() } else { Some(adapters.pick(&choice)?) };
        number.map_or(Ok(Self::twin()), |number| Ok(Self::on(Arc::new(adapters.open(number)?))))
    }

    pub(crate) fn twin() -> Self {
        Self { gpu: None, slice: Duration::from_millis(50) }
    }

    pub(crate) fn on(gpu: Arc<Gpu>) -> Self {
        Self { gpu: Some(gpu), ..Self::twin() }
    }

    /// The same device, in slices short enough to leave room for frames.
    pub(crate) fn beside_a_window(self) -> Self {
        Self { slice: Duration::from_millis(6), ..self }
    }

    /// A stream of slices. A GPU is handed the next while the host reads the last.
    pub(crate) fn slices<T>(&self, least_work: f64) -> Slices<T> {
        Slices::new(self.slice, self.gpu.as_ref().map_or(1, |gpu| 2 + usize::from(gpu.is_hardware())), least_work)
    }

    pub(crate) fn info(&self) -> DeviceInfo {
        match &self.gpu {
            Some(gpu) => DeviceInfo { name: gpu.adapter.get_info().name, kind: Kind::of(&gpu.adapter) },
            None => DeviceInfo { name: "Rust twin".into(), kind: Kind::Cpu },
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
        static SHARED: std::sync::LazyLock<Engine> = std::sync::LazyLock::new(|| Engine::open("gpu").unwrap());
        SHARED.clone()
    }

    pub(crate) fn both() -> [Self; 2] {
        [Self::twin(), Self::test_gpu()]
    }
}
