//! Undo and redo, as whole saves. Undoing a stroke also turns the clock back to just before it.

use std::collections::VecDeque;

use super::stage::Stage;
use crate::app::services::Services;
use crate::error::Result;
use crate::gpu::Transfer;
use crate::sheet::save::{Save, Start};
use crate::sheet::scene::Notes;

const MAX_STEPS: usize = 100;
const MAX_BYTES: usize = 400_000_000;

#[derive(Default)]
pub(super) struct History {
    /// What undo, and what redo, would bring back; the next is last.
    ways: [VecDeque<Save>; 2],
    /// Saves that are on their way from the device, each with the way that it is for.
    coming: VecDeque<(usize, Transfer<Save>)>,
}

impl History {
    pub fn remember(&mut self, before: Transfer<Save>) -> Result<()> {
        self.ways[1].clear();
        self.coming.retain(|&(way, _)| way == 0);
        self.coming.push_back((0, before));
        self.collect()
    }

    pub fn is_waiting(&self) -> bool {
        !self.coming.is_empty()
    }

    pub fn forget_the_device(&mut self) {
        self.coming.clear();
    }

    /// Takes in the saves that have arrived.
    pub fn collect(&mut self) -> Result<()> {
        while let Some((way, save)) = self.coming.pop_front_if(|(_, save)| save.is_ready()) {
            self.ways[way].push_back(save.wait()?);
            self.trim();
        }
        Ok(())
    }

    fn trim(&mut self) {
        let undo = &mut self.ways[0];
        while undo.len() > MAX_STEPS
            || undo.len() > 1 && undo.iter().map(Save::bytes).sum::<usize>() > MAX_BYTES
        {
            undo.pop_front();
        }
    }

    /// Notes are no part of the play, so undo does not take back what has been written or recorded.
    pub fn carry_over(&mut self, old: &Notes, new: &Notes) {
        let scenes = self
            .ways
            .iter_mut()
            .flatten()
            .map(|save| &mut save.sheet.scene);
        scenes
            .filter(|scene| scene.notes == *old)
            .for_each(|scene| scene.take_notes(new));
    }

    pub fn can_go(&self, forward: bool) -> bool {
        !self.ways[usize::from(forward)].is_empty() && !self.is_waiting()
    }

    pub fn go(&mut self, forward: bool, services: &Services, stage: &mut Stage) -> Result<()> {
        let Some(save) = self.ways[usize::from(forward)].back() else {
            return Ok(());
        };
        let present = stage.save()?;
        stage.open(services, &Start::Save(Box::new(save.clone())))?;
        self.ways[usize::from(forward)].pop_back();
        self.coming.push_back((usize::from(!forward), present));
        self.collect()
    }
}
