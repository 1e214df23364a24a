//! How a device runs the rules: its buffers and its passes. There is no physics here.

mod air;
mod banks;
mod bindings;
mod blank;
mod passes;
mod queues;
pub(super) mod room;
pub(crate) mod shaders;
mod stamps;

use std::ops::Range;
use std::sync::Arc;

use super::device::{
    BarePaper, Device, MAX_STEPS_PER_RUN, Painted, Part, StepsTaken, load_of_wind,
};
use super::layout::*;
use super::rules::memory::components;
use super::rules::{Params, Tables};
use super::scene::stamps::Stamp;
use crate::error::{Error, Result, bad};
use crate::gpu::{Gpu, Source, Transfer, UNIFORM_SLOT_BYTES, USUAL_USAGES};
use banks::Banks;
pub(crate) use banks::MAX_BANKS;
use blank::Blank;
use passes::{BoundPass, Pass, groups_for};
use queues::{GROUPS_PER_TILE, QUEUES_PER_RUN, Queue, WINDY_QUEUE, WorkItem};
use room::Room;

/// Until a submission, every write keeps a copy of its own, so one follows each so many tiles.
const TILES_PER_SUBMISSION: i32 = 256;

/// Of the shader's `Tables`.
const TABLES_BYTES: usize = size_of::<Params>()
    + IDS as usize * size_of::<super::data::properties::Properties>()
    + MAX_CURVE_WORDS as usize * size_of::<i32>();

struct Buffers {
    grid: wgpu::Buffer,
    tables: wgpu::Buffer,
    counters: wgpu::Buffer,
    clocks: wgpu::Buffer,
    ants: wgpu::Buffer,
    work_items: wgpu::Buffer,
    tile_queues: wgpu::Buffer,
    cell_queues: wgpu::Buffer,
    /// An empty list.
    no_message: wgpu::Buffer,
}

pub(crate) struct OnGpu {
    gpu: Arc<Gpu>,
    /// With the banks' strides.
    grid: Grid,
    source: Source,
    buffers: Buffers,
    room: Room,
    banks: Banks,
    /// Until a stamp ends that, or the host writes anything.
    blank: Option<Blank>,
    /// Those of every step, each with its workgroups. They are bound again after the banks have grown.
    air_passes: Vec<(BoundPass, u32)>,
    /// The two of each substep, for as many as have been needed.
    metal_passes: Vec<[BoundPass; 2]>,
    picture: Option<wgpu::Buffer>,
    now: i32,
}

/// What a scene has, so that the kernels for it are ready before its first step.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub ants: bool,
    pub larger_animals: bool,
    pub probes: bool,
}

fn bytes(words: Range<i32>) -> Range<u64> {
    4 * words.start as u64..4 * words.end as u64
}

fn with_strides(grid: Grid, banks: &Banks) -> Grid {
    Grid {
        tile_stride: banks.tile_stride as i32,
        pending_stride: banks.pending_stride as i32,
        ..grid
    }
}

impl Buffers {
    fn new(gpu: &Gpu, grid: &Grid) -> Self {
        let queues = |label| {
            let bytes = QUEUES_PER_RUN as usize * size_of::<Queue>();
            gpu.buffer(label, bytes, USUAL_USAGES | wgpu::BufferUsages::INDIRECT)
        };
        Self {
            grid: gpu.upload("grid", &[*grid]),
            tables: gpu.zeroed::<u8>("tables", grid.sheets as usize * TABLES_BYTES),
            counters: gpu.zeroed::<i32>("counters", grid.counter_words()),
            clocks: gpu.zeroed::<u8>(
                "clocks",
                (1 + MAX_STEPS_PER_RUN as usize) * UNIFORM_SLOT_BYTES as usize,
            ),
            ants: gpu.zeroed::<Ant>("ants", 0),
            work_items: gpu.zeroed::<WorkItem>(
                "work items",
                (WINDY_QUEUE * GROUPS_PER_TILE * grid.tiles()) as usize,
            ),
            tile_queues: queues("queues of tiles"),
            cell_queues: queues("queues of cells"),
            no_message: gpu.zeroed::<i32>("no message", 1),
        }
    }
}

impl OnGpu {
    /// `source` gives the shader module for a number of banks.
    pub async fn new(
        gpu: &Arc<Gpu>,
        grid: Grid,
        tables: &[Tables],
        needs: Needs,
        source: impl FnOnce(usize) -> Source,
    ) -> Result<Self> {
        let too_large = || grid.too_large_for(&gpu.name());
        let counters_fit = 4 * grid.counter_words() as u64 <= gpu.max_buffer_bytes;
        // This leaves room for whatever is put on it later.
        let fits_memory = (gpu.free_bytes)(&gpu.device).is_none_or(|free| grid.bytes() <= free);
        let bank_count = Banks::needed(gpu, &grid)
            .filter(|_| counters_fit && fits_memory)
            .ok_or_else(too_large)?;

        // Running out of memory here spoils nothing else, so it is an error of its own, and not the
        // device's.
        let shortage = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let room = Room::new(&grid, tables);
        let banks = Banks::new(gpu, &grid, &room, bank_count);
        let grid = with_strides(grid, &banks);
        let buffers = Buffers::new(gpu, &grid);
        let shortage = shortage.pop();
        // Where the answer cannot be waited for, a shortage spoils the first step instead.
        if gpu.can_wait && shortage.await.is_some() {
            return Err(too_large());
        }
        let mut on_gpu = Self {
            gpu: gpu.clone(),
            grid,
            source: source(bank_count),
            buffers,
            room,
            banks,
            blank: None,
            air_passes: Vec::new(),
            metal_passes: Vec::new(),
            picture: None,
            now: 0,
        };
        on_gpu.air_passes = on_gpu.bind_air()?;
        for (sheet, tables) in tables.iter().enumerate() {
            on_gpu.set_tables(sheet, tables);
        }
        on_gpu.lay_paper(tables);
        on_gpu.blank = Blank::new(tables);
        on_gpu.warm_up(needs).await?;
        Ok(on_gpu)
    }

    fn lay_paper(&self, tables: &[Tables]) {
        let paper = BarePaper::new(&self.grid, tables);
        for first in (0..self.grid.tiles()).step_by(TILES_PER_SUBMISSION as usize) {
            let count = TILES_PER_SUBMISSION.min(self.grid.tiles() - first);
            let mut words = vec![0; count as usize * self.grid.tile_words()];
            for (tile, words) in (first..).zip(words.chunks_mut(self.grid.tile_words())) {
                paper.lay(tile, words);
            }
            self.banks.write(&self.gpu, first, &words);
            self.gpu.queue.submit([]);
        }
    }

    /// Some drivers finish compiling at the first dispatch, which must not count as work. Nothing
    /// is awake yet, so these do nothing.
    async fn warm_up(&self, needs: Needs) -> Result<()> {
        let others = [
            (Pass::Ant, needs.ants),
            (Pass::Sense, needs.larger_animals),
            (Pass::Survey, needs.probes),
        ];
        let needed = others
            .into_iter()
            .filter_map(|(pass, is_needed)| is_needed.then_some(pass));
        for pass in Pass::OF_EVERY_STEP.into_iter().chain(needed) {
            self.run_pass(pass, &self.buffers.no_message, 1)?;
        }
        self.gpu
            .compute("still air", |encoder| self.dispatch_air(encoder, &[0]));
        match self.gpu.can_wait {
            true => self.fetch(Part::Counters(0..1)).arrived().await.map(drop),
            false => self.gpu.check(),
        }
    }

    fn make_room_for(&mut self, components: impl IntoIterator<Item = Id>) -> Result<()> {
        if !self.room.admit(components) {
            return Ok(());
        }
        let gpu = &self.gpu;
        let too_large = || self.grid.too_large_for(&gpu.name());
        // As when the sheet was opened, since Metal may have less to spare by now.
        let bytes = self.room.bytes(&self.grid);
        if (gpu.free_bytes)(&gpu.device).is_some_and(|free| bytes > free) {
            return Err(too_large());
        }
        // Where the answer cannot be waited for, a shortage is reported as any error of the device.
        let shortage =
            (gpu.can_wait).then(|| gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory));
        let grown = Banks::new(gpu, &self.grid, &self.room, self.banks.cells.len());
        if shortage.is_some_and(|shortage| pollster::block_on(shortage.pop()).is_some()) {
            return Err(too_large());
        }
        self.banks.copy_to(gpu, &self.grid, &grown);
        self.banks = grown;
        self.grid = with_strides(self.grid, &self.banks);
        self.gpu.write(&self.buffers.grid, &[self.grid]);
        (0..self.grid.sheets as usize).for_each(|sheet| self.write_properties(sheet));
        self.air_passes.clear();
        self.metal_passes.clear();
        log::debug!("the sheet has grown to {} planes", self.room.count());
        Ok(())
    }

    fn write_properties(&self, sheet: usize) {
        let start = sheet * TABLES_BYTES + size_of::<Params>();
        let properties = self.room.properties(sheet);
        self.gpu.queue.write_buffer(
            &self.buffers.tables,
            start as u64,
            bytemuck::cast_slice(&properties),
        );
    }

    fn counters_at(&self, addresses: Range<i32>) -> (&wgpu::Buffer, Range<u64>) {
        (&self.buffers.counters, bytes(addresses))
    }
}

impl Device for OnGpu {
    fn add_ants(&mut self, ants: &[Ant]) -> Result<()> {
        let gpu = &self.gpu;
        let old_bytes = (self.grid.ants as usize * size_of::<Ant>()) as u64;
        if old_bytes + size_of_val(ants) as u64 > gpu.max_buffer_bytes {
            return Err(bad!(
                "{} cannot hold so many ants; lower the nests' count",
                gpu.name()
            ));
        }
        self.grid.ants += ants.len() as i32;
        let all = gpu.zeroed::<Ant>("ants", self.grid.ants as usize);
        gpu.queue
            .write_buffer(&all, old_bytes, bytemuck::cast_slice(ants));
        gpu.write(&self.buffers.grid, &[self.grid]);
        gpu.encode("keep the ants", |encoder| {
            encoder.copy_buffer_to_buffer(&self.buffers.ants, 0, &all, 0, old_bytes)
        });
        self.buffers.ants = all;
        gpu.check()
    }

    fn give_up(&self, why: Error) -> Error {
        match why {
            Error::Input(why) => self.gpu.give_up(why),
            other => other,
        }
    }

    fn set_ants(&mut self, ants: &[Ant]) {
        self.blank = None;
        self.gpu.write(&self.buffers.ants, ants);
    }

    fn run(&mut self, steps: Vec<Vec<Stamp>>, metal_substeps: i32) -> Result<Transfer<StepsTaken>> {
        self.make_room_for(steps.iter().flatten().flat_map(Stamp::components))?;
        self.blank.take_if(|blank| {
            !steps
                .iter()
                .flatten()
                .all(|stamp| blank.stays_so_under(stamp))
        });
        self.submit_steps(&steps, metal_substeps as usize)?;
        let used = (
            &self.buffers.tile_queues,
            0..queues::offset_of_queue(steps.len(), 0),
        );
        let load_of_wind = load_of_wind(&self.grid);
        Ok(self
            .gpu
            .transfer(&[used])
            .map(move |queues| queues::steps_taken(&queues, load_of_wind, metal_substeps)))
    }

    fn take_events(&mut self) -> Transfer<Vec<i32>> {
        let (counters, region) = self.counters_at(self.grid.whole_region(EVENT_REGION));
        let events = self.gpu.transfer(&[(counters, region.clone())]);
        let length = region.end - region.start;
        self.gpu.encode("forget the events", |encoder| {
            encoder.clear_buffer(counters, region.start, Some(length))
        });
        events
    }

    fn sense(&mut self, requests: &[i32]) -> Result<Transfer<Vec<i32>>> {
        let message = self.gpu.upload("animals' requests", requests);
        self.run_pass(Pass::Sense, &message, groups_for(requests[0] * RAYS))?;
        Ok(self.fetch(Part::Counters(
            self.grid.records(SLOT_REGION, 0..requests[0]),
        )))
    }

    fn survey(&self, patches: &[i32], counters: Range<i32>) -> Result<Transfer<Vec<i32>>> {
        let records =
            patches.len() as i32..patches.len() as i32 + patches[0] * self.grid.record_words;
        let message = self.gpu.zeroed::<i32>("survey", records.end as usize);
        self.gpu.write(&message, patches);
        self.run_pass(Pass::Survey, &message, patches[0] as u32)?;
        Ok(self
            .gpu
            .transfer(&[(&message, bytes(records)), self.counters_at(counters)]))
    }

    fn fetch(&self, part: Part) -> Transfer<Vec<i32>> {
        let ant_words = size_of::<Ant>() as i32 / 4;
        match part {
            Part::Tiles(tiles) => self.banks.fetch(&self.gpu, tiles),
            Part::Plane(plane, tiles) => self.banks.fetch_plane(&self.gpu, plane, tiles),
            Part::Counters(addresses) => self.gpu.transfer(&[self.counters_at(addresses)]),
            Part::Ants(ants) => self.gpu.transfer(&[(
                &self.buffers.ants,
                bytes(ants.start * ant_words..ants.end * ant_words),
            )]),
        }
    }

    fn set_clock(&mut self, now: i32) {
        self.now = now;
        self.wind_clock(0);
    }

    fn set_tile(&mut self, tile: i32, words: &[i32]) -> Result<()> {
        self.blank = None;
        self.make_room_for(self.room.held_in(words))?;
        self.banks.write(&self.gpu, tile, words);
        if (tile + 1) % TILES_PER_SUBMISSION == 0 {
            self.gpu.queue.submit([]);
        }
        Ok(())
    }

    fn set_inbox(&mut self, tile: i32, words: &[i32]) -> Result<()> {
        for phase in FAT..POWDER {
            let arriving = plane_of(words, Plane(self.grid.inbox_mask_word(phase).0))
                .iter()
                .fold(0, |bits, mask| bits | mask);
            self.make_room_for(components(arriving, phase))?;
        }
        self.set_counters(self.grid.records(INBOX_REGION, tile..tile + 1).start, words);
        Ok(())
    }

    fn set_counters(&mut self, start: i32, words: &[i32]) {
        self.blank = None;
        self.gpu.queue.write_buffer(
            &self.buffers.counters,
            4 * start as u64,
            bytemuck::cast_slice(words),
        );
    }

    fn copy_counters(&mut self, from: Range<i32>, to: i32) {
        self.blank = None;
        let (counters, from) = self.counters_at(from);
        let length = from.end - from.start;
        // A buffer cannot be copied to itself.
        let between = self.gpu.zeroed::<u8>("moved counters", length as usize);
        self.gpu.encode("move counters", |encoder| {
            encoder.copy_buffer_to_buffer(counters, from.start, &between, 0, length);
            encoder.copy_buffer_to_buffer(&between, 0, counters, 4 * to as u64, length);
        });
    }

    fn set_tables(&mut self, sheet: usize, tables: &Tables) {
        self.blank = None;
        self.room.set_properties(sheet, &tables.properties);
        let properties = self.room.properties(sheet);
        let parts: [&[u8]; 3] = [
            bytemuck::bytes_of(&tables.params),
            bytemuck::cast_slice(&properties),
            bytemuck::cast_slice(&tables.curves),
        ];
        let start = (sheet * TABLES_BYTES) as u64;
        self.gpu
            .queue
            .write_buffer(&self.buffers.tables, start, &parts.concat());
    }

    fn paint(&mut self, view: i32) -> Painted<'_> {
        let new_picture = || self.gpu.zeroed::<i32>("picture", self.grid.picture_words());
        let picture = self.picture.clone().unwrap_or_else(new_picture);
        self.gpu.write(&picture, &[view]);
        // A failure to compile stays with the device, and the next check reports it.
        _ = self.run_pass(
            Pass::Paint,
            &picture,
            groups_for(self.grid.row_words() * self.grid.height),
        );
        Painted::Device(&self.gpu, self.picture.insert(picture), &self.buffers.ants)
    }
}
