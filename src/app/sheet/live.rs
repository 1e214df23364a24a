//! A value from the sheet's device that is kept fresh, and never waited for. From a GPU it is a
//! frame or two old.

use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::simulation::{Moment, Simulation};

/// `Of` says what is being read, such as a place, where that can change.
pub(super) struct Live<T, Of = ()> {
    latest: Option<((Moment, Of), T)>,
    /// Only one is on its way at a time, so a slow device is not buried in requests.
    coming: Option<((Moment, Of), Transfer<T>)>,
}

impl<T, Of> Default for Live<T, Of> {
    fn default() -> Self {
        Self {
            latest: None,
            coming: None,
        }
    }
}

impl<T: Send + 'static, Of: PartialEq> Live<T, Of> {
    /// The latest value that has arrived. If that is not of the sheet as it now is, `fetch` asks
    /// for a new one.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        simulation: &Simulation,
        of: Of,
        fetch: impl FnOnce() -> Result<Transfer<T>>,
    ) -> Result<Option<&T>> {
        let wanted = (simulation.moment(), of);
        self.collect()?;
        if self.coming.is_none() && self.latest.as_ref().is_none_or(|(read, _)| *read != wanted) {
            self.coming = Some((wanted, fetch()?));
            self.collect()?;
        }
        if self.coming.is_some() {
            context.request_repaint();
        }
        Ok(self.latest.as_ref().map(|(_, value)| value))
    }

    fn collect(&mut self) -> Result<()> {
        if let Some((read, transfer)) = self.coming.take_if(|(_, transfer)| transfer.is_ready()) {
            self.latest = Some((read, transfer.wait()?));
        }
        Ok(())
    }

    /// The latest value, of whatever moment, if it is of `wanted`.
    pub fn latest_of(&self, wanted: &Of) -> Option<&T> {
        self.latest
            .as_ref()
            .filter(|((_, of), _)| of == wanted)
            .map(|(_, value)| value)
    }
}
