//! Runs `shaders/sheet/`.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::device::{Device, PICTURE_AT, Painted, Part};
use super::planes::{self, *};
use super::rules::{Kind, Rules, Tables};
use super::stamps::Stamp;
use crate::error::{Result, bad};
use crate::gpu::{Access, Gpu, Kernel, Source, Transfer};

macro_rules! shaders {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/sheet/", $name, ".wgsl")), "\n"),*) };
}

/// The fixed-point arithmetic alone.
pub(crate) fn arithmetic(source: Source) -> Source {
    source.with(crate::random::wgsl).with(planes::constants).code(shaders!("arithmetic"))
}

/// A binding holds 2 GB at most on most GPUs, so a large sheet's tiles lie in several buffers, which we call banks.
pub(crate) const MOST_BANKS: usize = 4;
const NAMES_BY_BANKS: [&str; MOST_BANKS] = ["sheet", "sheet in 2 banks", "sheet in 3 banks", "sheet in 4 banks"];

/// The bindings of the cells and of their pending changes, and the functions that read and write a word of each.
fn banked(banks: usize) -> String {
    let part = |(number, name): (usize, &str)| {
        let binding = |bank| {
            format!(
                "@group(0) @binding({}) var<storage, read_write> {name}{bank}: array<i32>;\n",
                8 + number * banks + bank
            )
        };
        let in_each = |statement: &dyn Fn(String) -> String| -> String {
            let word = |bank| statement(format!("{name}{bank}[at - {bank} * grid.bank_words]"));
            let test = |bank| {
                if bank + 1 < banks {
                    format!("if at < {} * grid.bank_words {{ {} }} else", bank + 1, word(bank))
                } else {
                    format!("{{ {} }}", word(bank))
                }
            };
            (0..banks).map(test).collect::<Vec<_>>().join(" ")
        };
        let (read, write) = (in_each(&|word| format!("return {word};")), in_each(&|word| format!("{word} = value;")));
        let bindings: String = (0..banks).map(binding).collect();
        format!(
            "{bindings}fn {name}_word(at: i32) -> i32 {{ {read} }}\nfn set_{name}_word(at: i32, value: i32) {{ {write} }}\n"
        )
    };
    ["cells", "pending"].into_iter().enumerate().map(part).collect()
}

pub(crate) fn source(banks: usize) -> Source {
    (Source::new(NAMES_BY_BANKS[banks - 1]).with(crate::gpu::wgsl).with(arithmetic).constant("PICTURE_AT", PICTURE_AT))
        .code(&banked(banks))
        .structure::<Grid>()
        .structure::<Clock>()
        .word_places::<Clock>()
        .structure::<Rules>()
        .structure::<Kind>()
        .structure::<Ant>()
        .structure::<Bare>()
        .code(shaders!(
            "cell",
            "place",
            "matter",
            "heat",
            "liquid",
            "chemistry",
            "dust",
            "fire",
            "frying",
            "air",
            "scent",
            "senses",
            "ants"
        ))
        .code(shaders!("stamp", "step", "paint", "survey", "passes"))
}

pub(super) struct OnGpu {
    gpu: Arc<Gpu>,
    grid: Grid,
    source: Source,
    /// In the order of the bindings: grid, rules, kinds, curves, board and ants.
    buffers: [wgpu::Buffer; 6],
    /// The banks of the cells, and then those of their pending changes.
    banks: Vec<wgpu::Buffer>,
    clock: wgpu::Buffer,
    /// The tiles that are awake in this step.
    awake: wgpu::Buffer,
    picture: Option<wgpu::Buffer>,
}

const BOARD_BINDING: usize = 4;
const ANTS_BINDING: usize = 5;

/// Those that every step needs.
const PASSES: [&str; 7] =
    ["stamp_pass", "air_pass", "schedule_pass", "size_pass", "flow_pass", "settle_pass", "tick_pass"];

fn groups(threads: i32) -> u32 {
    (threads as u32).div_ceil(64)
}

fn bytes(words: Range<i32>) -> Range<u64> {
    4 * words.start as u64..4 * words.end as u64
}

impl OnGpu {
    /// `animals` says whether there will be ants, and others, so that their kernels are ready.
    pub fn new(gpu: &Arc<Gpu>, grid: Grid, tables: Vec<Tables>, [has_ants, has_others]: [bool; 2]) -> Result<Self> {
        let bank_tiles = (gpu.most_bytes / 4 / grid.tile_words() as u64).clamp(1, grid.tiles() as u64) as usize;
        let (banks, bank_words) = ((grid.tiles() as usize).div_ceil(bank_tiles), bank_tiles * grid.tile_words());
        let bindable = (gpu.device.limits().max_storage_buffers_per_shader_stage as usize).saturating_sub(6) / 2;
        let can_be_bound = banks <= bindable.min(MOST_BANKS) && 4 * grid.board_words as u64 <= gpu.most_bytes;
        let fits_memory = (gpu.free_bytes)(&gpu.device).is_none_or(|free| grid.bytes() as u64 <= free);
        if !(can_be_bound && fits_memory) {
            return Err(grid.too_large(&gpu.adapter.get_info().name));
        }
        let grid = Grid { bank_words: bank_words as i32, ..grid };
        let words_of =
            |bank: usize| bank_words.min(grid.tiles() as usize * grid.tile_words() - bank % banks * bank_words);
        // Running out of memory here spoils nothing else, so it is an error of its own, and not the device's.
        let shortage = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let (board, all_banks) = (
            gpu.zeroed::<i32>(grid.board_words as usize),
            (0..2 * banks).map(|bank| gpu.zeroed::<i32>(words_of(bank))).collect(),
        );
        if pollster::block_on(shortage.pop()).is_some() {
            return Err(grid.too_large(&gpu.adapter.get_info().name));
        }
        let buffers = [
            gpu.upload(&[grid]),
            gpu.upload(&tables.iter().map(|one| one.rules).collect::<Vec<_>>()),
            gpu.upload(&tables.iter().flat_map(|one| one.kinds.clone()).collect::<Vec<_>>()),
            gpu.upload(&tables.iter().flat_map(|one| one.curves.clone()).collect::<Vec<_>>()),
            board,
            gpu.zeroed::<Ant>(0),
        ];
        // Some drivers round a uniform up to 16 bytes.
        let clock =
            gpu.buffer(size_of::<Clock>().next_multiple_of(16), crate::gpu::USES | wgpu::BufferUsages::INDIRECT);
        let (source, awake) = (source(banks), gpu.zeroed::<i32>(grid.tiles() as usize));
        let mut on_gpu =
            Self { gpu: gpu.clone(), grid, source, buffers, banks: all_banks, clock, awake, picture: None };
        for first in (0..grid.tiles()).step_by(256) {
            let words = (grid.tiles() - first).min(256) as usize * grid.tile_words();
            let mut some =
                super::layers::Words::zeroed(words).ok_or_else(|| grid.too_large("this machine's memory"))?;
            some.par_chunks_mut(grid.tile_words())
                .enumerate()
                .for_each(|(n, words)| grid.lay_paper(&tables, first + n as i32, words));
            (first..).zip(some.chunks(grid.tile_words())).for_each(|(tile, words)| on_gpu.set_tile(tile, words));
        }
        // Some drivers finish compiling at the first dispatch, which must not count as work. Nothing is awake yet, and
        // the clock's own pass is left out.
        let has_probes = tables.iter().any(|one| one.rules.probes > 0);
        let others = [("ant_pass", has_ants), ("sense_pass", has_others), ("survey_pass", has_probes)];
        let needed = others.into_iter().filter_map(|(entry, is_needed)| is_needed.then_some(entry));
        let entries = PASSES[..6].iter().copied().chain(needed);
        let kernels: Vec<Kernel> = entries.map(|entry| on_gpu.kernel(entry)).collect::<Result<_>>()?;
        let idle = on_gpu.bind(&kernels[0], &gpu.zeroed::<i32>(STAMP_WORDS as usize));
        gpu.compute(|pass| {
            kernels.iter().for_each(|kernel| kernel.dispatch(pass, &idle, u32::from(grid.sleepless == 0)))
        });
        on_gpu.board(0..1).map(|_| on_gpu)
    }

    fn kernel(&self, entry: &'static str) -> Result<Kernel> {
        use Access::*;
        let bindings = [Uniform, Read, Read, Read, Write, Write, Uniform, Write];
        self.gpu.kernel(&self.source, entry, &[&bindings[..], &vec![Write; self.banks.len()]].concat())
    }

    /// All the kernels bind alike.
    fn bind(&self, kernel: &Kernel, words: &wgpu::Buffer) -> wgpu::BindGroup {
        // A dispatch may not both write a buffer and have it as a uniform. The passes that set the clock do not read
        // that binding, so any other buffer can fill it.
        let clock = if *words == self.clock { &self.buffers[0] } else { &self.clock };
        kernel.bind(&self.gpu, &self.buffers.iter().chain([clock, words]).chain(&self.banks).collect::<Vec<_>>())
    }

    fn on_board(&self, words: Range<i32>) -> (&wgpu::Buffer, Range<u64>) {
        (&self.buffers[BOARD_BINDING], bytes(words))
    }

    fn set_clock_field(&self, offset: usize, value: i32) {
        self.gpu.queue.write_buffer(&self.clock, offset as u64, bytemuck::bytes_of(&value));
    }

    /// Writes part `number` of a buffer whose parts are all as long as `values`.
    fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, number: usize, values: &[T]) {
        self.gpu.queue.write_buffer(buffer, (number * size_of_val(values)) as u64, bytemuck::cast_slice(values));
    }

    fn dispatch(&self, steps: &[Vec<Stamp>]) -> Result<()> {
        let (gpu, grid) = (&self.gpu, &self.grid);
        let [stamp, air, schedule, size, flow, settle, tick] = PASSES.map(|entry| self.kernel(entry));
        let [stamp, air, schedule, size, flow, settle, tick] = [stamp?, air?, schedule?, size?, flow?, settle?, tick?];
        let ants = (grid.ants > 0).then(|| self.kernel("ant_pass")).transpose()?;
        let (plain, clocking) = (self.bind(&air, &self.awake), self.bind(&size, &self.clock));
        gpu.compute(|pass| {
            // A hotplate's stamp is the same in every step, and is sent once.
            let mut sent = std::collections::HashMap::new();
            for stamps in steps {
                for words in stamps {
                    let bound = sent.entry(words).or_insert_with(|| self.bind(&stamp, &gpu.upload(words)));
                    stamp.dispatch(pass, bound, groups(words[STAMP_PATCHES as usize] * CELLS));
                }
                air.dispatch(pass, &plain, groups(grid.sheets * grid.air_cells()));
                schedule.dispatch(pass, &plain, groups(grid.tiles()));
                size.dispatch(pass, &clocking, 1);
                flow.dispatch_indirect(pass, &plain, &self.clock);
                settle.dispatch_indirect(pass, &plain, &self.clock);
                ants.iter().for_each(|ants| ants.dispatch(pass, &plain, groups(grid.ants)));
                tick.dispatch(pass, &clocking, 1);
            }
        });
        Ok(())
    }
}

impl Device for OnGpu {
    fn add_ants(&mut self, ants: &[Ant]) -> Result<()> {
        let (gpu, before) = (&self.gpu, (self.grid.ants as usize * size_of::<Ant>()) as u64);
        if before + size_of_val(ants) as u64 > gpu.most_bytes {
            return Err(bad!("{} cannot hold so many ants; lower the nests' count", gpu.adapter.get_info().name));
        }
        self.grid.ants += ants.len() as i32;
        let all = gpu.zeroed::<Ant>(self.grid.ants as usize);
        gpu.queue.write_buffer(&all, before, bytemuck::cast_slice(ants));
        gpu.write(&self.buffers[0], &[self.grid]);
        gpu.encode(|encoder| encoder.copy_buffer_to_buffer(&self.buffers[ANTS_BINDING], 0, &all, 0, before));
        self.buffers[ANTS_BINDING] = all;
        gpu.check()
    }

    fn run(&mut self, steps: Vec<Vec<Stamp>>) -> Result<Transfer<Clock>> {
        self.set_clock_field(offset_of!(Clock, slice_load), 0);
        self.dispatch(&steps)?;
        Ok(self.gpu.transfer(&[(&self.clock, 0..size_of::<Clock>() as u64)]).map(|clocks| clocks[0]))
    }

    fn take_events(&mut self) -> Transfer<Vec<i32>> {
        let (board, region) = self.on_board(self.grid.events_at..self.grid.visits_at);
        let events = self.gpu.transfer(&[(board, region.clone())]);
        self.gpu.encode(|encoder| encoder.clear_buffer(board, region.start, Some(region.end - region.start)));
        events
    }

    fn sense(&mut self, requests: &[i32]) -> Result<Transfer<Vec<i32>>> {
        let (sense, start) = (self.kernel("sense_pass")?, self.grid.slots_at);
        let bound = self.bind(&sense, &self.gpu.upload(requests));
        self.gpu.compute(|pass| sense.dispatch(pass, &bound, groups(requests[0] * RAYS)));
        Ok(self.fetch(Part::Board(start..start + requests[0] * SLOT_WORDS)))
    }

    fn survey(&self, survey: &[i32], board: Range<i32>) -> Result<Transfer<Vec<i32>>> {
        let (kernel, patches) = (self.kernel("survey_pass")?, survey[SURVEY_PATCHES as usize]);
        let records = survey.len() as i32..survey.len() as i32 + patches * self.grid.record_words;
        let words = self.gpu.zeroed::<i32>(records.end as usize);
        self.gpu.write(&words, survey);
        self.gpu.compute(|pass| kernel.dispatch(pass, &self.bind(&kernel, &words), patches as u32));
        Ok(self.gpu.transfer(&[(&words, bytes(records)), self.on_board(board)]))
    }

    fn fetch(&self, part: Part) -> Transfer<Vec<i32>> {
        let Grid { bank_words, .. } = self.grid;
        let (tile_words, ant_words) = (self.grid.tile_words() as i32, size_of::<Ant>() as i32 / 4);
        self.gpu.transfer(&match part {
            Part::Tiles(tiles) => {
                let in_bank = |(bank, buffer): (i32, _)| {
                    let within = |tile: i32| (tile * tile_words - bank * bank_words).clamp(0, bank_words);
                    (buffer, bytes(within(tiles.start)..within(tiles.end)))
                };
                (0..).zip(&self.banks[..self.banks.len() / 2]).map(in_bank).collect()
            }
            Part::Board(words) => vec![self.on_board(words)],
            Part::Ants(ants) => {
                vec![(&self.buffers[ANTS_BINDING], bytes(ants.start * ant_words..ants.end * ant_words))]
            }
        })
    }

    fn set_clock(&mut self, now: i32) {
        self.set_clock_field(offset_of!(Clock, now), now);
    }

    fn set_tile(&mut self, tile: i32, words: &[i32]) {
        let bank_tiles = self.grid.bank_words as usize / words.len();
        self.write(&self.banks[tile as usize / bank_tiles], tile as usize % bank_tiles, words);
        // Until a submission, every write keeps a copy of its own.
        if tile % 256 == 255 {
            self.gpu.queue.submit([]);
        }
    }

    fn set_board(&mut self, at: i32, words: &[i32]) {
        self.gpu.queue.write_buffer(&self.buffers[BOARD_BINDING], 4 * at as u64, bytemuck::cast_slice(words));
    }

    fn set_tables(&mut self, sheet: usize, tables: &Tables) {
        self.write(&self.buffers[1], sheet, &[tables.rules]);
        self.write(&self.buffers[2], sheet, &tables.kinds);
        self.write(&self.buffers[3], sheet, &tables.curves);
    }

    fn paint(&mut self, view: i32) -> Painted<'_> {
        let picture = self.picture.take().unwrap_or_else(|| self.gpu.zeroed::<i32>(self.grid.picture_words()));
        self.gpu.write(&picture, &[view]);
        // A failure to compile stays with the device, and the next check reports it.
        if let Ok(paint) = self.kernel("paint_pass") {
            self.gpu.compute(|pass| {
                paint.dispatch(pass, &self.bind(&paint, &picture), groups(self.grid.row_words() * self.grid.height))
            });
        }
        Painted::Device(&self.gpu, self.picture.insert(picture), &self.buffers[ANTS_BINDING])
    }
}
