//! Reading a sheet whose device cannot be waited for. A snapshot or a picture asks several questions in
//! turn, between which such a sheet would move on. So all of it is fetched at once, and a twin that
//! holds the copy is asked instead.

use super::{SheetBatch, Simulation};
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::device::{Device, Part};
use crate::sheet::twin::Twin;

impl Simulation {
    /// What `read` finds in the sheet as it is now. It must change nothing.
    pub fn read<T: Send + 'static>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T> + Send + 'static,
    ) -> Result<Transfer<T>> {
        match self.batch.can_wait {
            true => read(self).map(Transfer::ready),
            false => Ok(self.fetch_twin().and_then(|mut twin| read(&mut twin))),
        }
    }

    fn fetch_twin(&mut self) -> Transfer<Self> {
        let batch = &mut self.batch;
        let (sheets, grid, now) = (batch.sheets.clone(), batch.grid, batch.now);
        let device = &batch.device;
        let held = device
            .fetch(Part::Tiles(0..grid.tiles()))
            .zip(device.counters(0..grid.counter_words() as i32))
            .zip(device.ants(0..grid.ants));
        let events = Transfer::all(batch.events.iter_mut().map(Transfer::share));
        let replies = Transfer::all(batch.replies.iter_mut().map(Transfer::share));
        held.zip(events.zip(replies)).and_then(
            move |(((cells, counters), ants), (events, mut replies))| {
                let mut twin = Twin::new(grid, vec![sheets[0].tables.clone()])?;
                for (tile, words) in (0..).zip(cells.chunks(grid.tile_words())) {
                    twin.set_tile(tile, words)?;
                }
                twin.set_counters(0, &counters);
                twin.add_ants(&ants)?;
                twin.set_clock(now);
                let mut copy = SheetBatch::of_states(&Engine::twin(), sheets, grid, Box::new(twin));
                copy.now = now;
                copy.replies = replies.pop().map(Transfer::ready);
                events
                    .into_iter()
                    .for_each(|events| copy.gather_events(events));
                Ok(Self::of_batch(copy))
            },
        )
    }
}
