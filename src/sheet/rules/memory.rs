//! How a rule reaches memory. `memory.wgsl` has the same functions over a device's bindings.

use std::ops::Deref;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{Params, Tables};
use crate::sheet::data::properties::Properties;
use crate::sheet::layout::*;

crate::gpu::shared_index!(
    /// The address of a cell's first plane.
    Site
);
pub(crate) const OFF_SHEET: Site = Site(NONE);

/// One sheet in one step: what every thread may read.
#[derive(Clone, Copy)]
pub(crate) struct SheetData<'a> {
    pub grid: &'a Grid,
    pub params: &'a Params,
    pub tables: &'a Tables,
    pub counters: &'a [AtomicI32],
    /// What the host has sent to this pass.
    pub message: &'a [i32],
    /// All the cells, in passes that write none.
    pub cells: &'a [i32],
    /// Among the sheets that step together.
    pub number: i32,
    pub now: i32,
    /// The step for which what is disturbed must wake: this one until its tiles are scheduled, and
    /// the next one after that.
    pub wake_step: i32,
    /// Where the host knows that there are none, ants need not look for any.
    pub may_have_walls: bool,
}

impl<'a> SheetData<'a> {
    pub fn new(
        grid: &'a Grid,
        tables: &'a Tables,
        counters: &'a [AtomicI32],
        number: i32,
        now: i32,
    ) -> Self {
        let params = &tables.params;
        Self {
            grid,
            params,
            tables,
            counters,
            message: &[],
            cells: &[],
            number,
            now,
            wake_step: now + 1,
            may_have_walls: true,
        }
    }
}

/// One cell, as the thread that steps it sees it.
pub(crate) struct Cell<'a> {
    pub sheet: SheetData<'a>,
    /// Its tile, in passes that write cells.
    pub own: &'a mut [i32],
    /// Its tile's changes between the passes of a step, or its record in a survey.
    pub pending: &'a mut [i32],

    pub x: i32,
    pub y: i32,
    pub tile: i32,
    /// Its place in its tile.
    pub local: i32,
    pub site: Site,

    // These planes change too often to go through memory. `derive_planes` writes them back.
    pub energy: i32,
    pub capacity: i32,
    pub flags: i32,

    /// The layers that it has disturbed, and what it has booked, until `sign_off` enters them.
    pub woken: i32,
    pub ledger: [i64; ACCOUNTS as usize],
}

impl<'a> Deref for Cell<'a> {
    type Target = SheetData<'a>;

    #[inline(always)]
    fn deref(&self) -> &SheetData<'a> {
        &self.sheet
    }
}

impl<'a> Cell<'a> {
    /// The first cell of a tile of this sheet.
    pub fn new(sheet: SheetData<'a>, tile: i32) -> Self {
        let mut cell = Self {
            sheet,
            own: &mut [],
            pending: &mut [],
            x: 0,
            y: 0,
            tile,
            local: 0,
            site: OFF_SHEET,
            energy: 0,
            capacity: 0,
            flags: 0,
            woken: 0,
            ledger: [0; ACCOUNTS as usize],
        };
        let on_sheet = tile - sheet.number * sheet.grid.tiles_per_sheet;
        cell.move_to(
            on_sheet % sheet.grid.tiles_across * TILE_SIDE,
            on_sheet / sheet.grid.tiles_across * TILE_SIDE,
        );
        cell
    }

    /// Goes to another cell of the same tile. Says whether that lies on the sheet.
    #[inline(always)]
    pub fn enter(&mut self, local: i32) -> bool {
        self.move_to(
            (self.x & -TILE_SIDE) + (local & 15),
            (self.y & -TILE_SIDE) + (local >> 4),
        );
        self.site != OFF_SHEET
    }

    #[inline(always)]
    pub fn move_to(&mut self, x: i32, y: i32) {
        self.x = x;
        self.y = y;
        self.tile = tile_at(self, x, y);
        self.local = local_at(x, y);
        self.site = site_at(self, x, y);
    }

    /// Enters what its tile has booked and disturbed among the counters.
    pub fn sign_off(&mut self) {
        let first = record_address(self, LEDGER_REGION, self.tile);
        for (address, amount) in (first..).step_by(2).zip(std::mem::take(&mut self.ledger)) {
            if amount != 0 {
                // One thread has the tile to itself, so the two words need no carry between
                // atomics.
                let low = i64::from(read_counter(self, address) as u32);
                let sum = low + (i64::from(read_counter(self, address + 1)) << 32);
                let sum = sum.wrapping_add(amount);
                write_counter(self, address, sum as i32);
                write_counter(self, address + 1, (sum >> 32) as i32);
            }
        }
        let flags = record_address(self, WAKE_REGION, self.tile) + (self.wake_step & 1);
        or_counter(self, flags, self.woken);
        self.woken = 0;
    }
}

// Where cells are.

#[inline(always)]
pub(crate) fn is_inside(sheet: &SheetData, x: i32, y: i32) -> bool {
    ((x as u32) < sheet.grid.width as u32) & ((y as u32) < sheet.grid.height as u32)
}

/// Addresses wrap, because a check for overflow would keep them out of vectors. They are checked
/// where they are used.
#[inline(always)]
pub(crate) fn tile_at(sheet: &SheetData, x: i32, y: i32) -> i32 {
    let first = sheet.number.wrapping_mul(sheet.grid.tiles_per_sheet);
    let in_rows_above = (y >> 4).wrapping_mul(sheet.grid.tiles_across);
    first.wrapping_add(in_rows_above).wrapping_add(x >> 4)
}

#[inline(always)]
pub(crate) fn local_at(x: i32, y: i32) -> i32 {
    (y & 15) * TILE_SIDE + (x & 15)
}

#[inline(always)]
pub(crate) fn site_at(sheet: &SheetData, x: i32, y: i32) -> Site {
    if !is_inside(sheet, x, y) {
        return OFF_SHEET;
    }
    let tile = tile_at(sheet, x, y).wrapping_mul(sheet.grid.tile_stride);
    Site(tile.wrapping_add(local_at(x, y)))
}

impl Site {
    /// The largest sheet has over 2³¹ words, so here a site has no sign. A GPU's banks each have fewer.
    #[inline(always)]
    pub fn word(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A neighbour, at most one cell away on each axis.
#[inline(always)]
pub(crate) fn site_beside(cell: &Cell, across: i32, down: i32) -> Site {
    site_at(cell, cell.x + across, cell.y + down)
}

#[inline(always)]
pub(crate) fn is_on_sheet(_: &SheetData, site: Site) -> bool {
    site != OFF_SHEET
}

// Planes.

/// Any cell's, in a pass that writes none.
#[inline(always)]
pub(crate) fn load_at(sheet: &SheetData, site: Site, plane: Plane) -> i32 {
    sheet.cells[site.word() + (plane.0 * PLANE_WORDS) as usize]
}

#[inline(always)]
fn place_in_tile(cell: &Cell, plane: Plane) -> usize {
    (cell.local + plane.0 * PLANE_WORDS) as usize
}

#[inline(always)]
pub(crate) fn load(cell: &Cell, plane: Plane) -> i32 {
    if cell.own.is_empty() {
        load_at(cell, cell.site, plane)
    } else {
        cell.own[place_in_tile(cell, plane)]
    }
}

#[inline(always)]
pub(crate) fn store(cell: &mut Cell, plane: Plane, value: i32) {
    cell.own[place_in_tile(cell, plane)] = value;
}

/// The mask of the components of a phase that the cell holds.
#[inline(always)]
pub(crate) fn held(cell: &Cell, phase: Phase) -> i32 {
    load(cell, MASKS + phase)
}

/// A component's mass, or its moles if it is an ion.
#[inline(always)]
pub(crate) fn amount(cell: &Cell, id: Id) -> i32 {
    load(cell, properties(cell, id).plane)
}

pub(crate) fn pending(cell: &Cell, plane: Plane) -> i32 {
    cell.pending[place_in_tile(cell, plane)]
}

pub(crate) fn add_pending(cell: &mut Cell, plane: Plane, change: i32) {
    cell.pending[place_in_tile(cell, plane)] += change;
}

pub(crate) fn or_pending(cell: &mut Cell, plane: Plane, bits: i32) {
    cell.pending[place_in_tile(cell, plane)] |= bits;
}

/// An amount goes over a face, between this cell and a neighbour. Each of them books its own side.
pub(crate) fn move_across(cell: &mut Cell, taker: Site, plane: Plane, size: i32) {
    add_pending(cell, plane, if taker == cell.site { size } else { -size });
}

/// Both of them mark what has gone over it.
pub(crate) fn mark_across(cell: &mut Cell, _taker: Site, plane: Plane, bits: i32) {
    or_pending(cell, plane, bits);
}

pub(crate) fn take_pending(cell: &mut Cell, plane: Plane) -> i32 {
    std::mem::take(&mut cell.pending[place_in_tile(cell, plane)])
}

// What a tile reports when its pass ends.

pub(crate) fn book(cell: &mut Cell, account: Account, amount: i32) {
    cell.ledger[account.0 as usize] += i64::from(amount);
}

#[inline(always)]
pub(crate) fn keep_awake(cell: &mut Cell, layers: i32) {
    cell.woken |= layers;
}

// Counters.

#[inline(always)]
pub(crate) fn record_address(sheet: &SheetData, region: Region, record: i32) -> i32 {
    let extent = sheet.grid.extent(region);
    let offset = record.wrapping_mul(extent.record_words);
    extent.start.wrapping_add(offset)
}

#[inline(always)]
pub(crate) fn read_counter(sheet: &SheetData, address: i32) -> i32 {
    sheet.counters[address as usize].load(Relaxed)
}

#[inline(always)]
pub(crate) fn write_counter(sheet: &SheetData, address: i32, value: i32) {
    sheet.counters[address as usize].store(value, Relaxed);
}

#[inline(always)]
pub(crate) fn add_to_counter(sheet: &SheetData, address: i32, more: i32) {
    sheet.counters[address as usize].fetch_add(more, Relaxed);
}

#[inline(always)]
pub(crate) fn or_counter(sheet: &SheetData, address: i32, bits: i32) {
    if read_counter(sheet, address) & bits != bits {
        sheet.counters[address as usize].fetch_or(bits, Relaxed);
    }
}

#[inline(always)]
pub(crate) fn max_counter(sheet: &SheetData, address: i32, value: i32) {
    sheet.counters[address as usize].fetch_max(value, Relaxed);
}

/// Of a word of the inbox of the cell at x and y.
#[inline(always)]
pub(crate) fn inbox_address(sheet: &SheetData, x: i32, y: i32, word: InboxWord) -> i32 {
    record_address(sheet, INBOX_REGION, tile_at(sheet, x, y))
        + word.0 * PLANE_WORDS
        + local_at(x, y)
}

/// Where an inbox has the mass of a fat, or of something aloft.
#[inline(always)]
pub(crate) fn inbox_mass_word(sheet: &SheetData, id: Id) -> InboxWord {
    InboxWord(FIXED_INBOX_WORDS + properties(sheet, id).place - sheet.grid.first_flying_place)
}

#[inline(always)]
pub(crate) fn inbox_mask_word(sheet: &SheetData, phase: Phase) -> InboxWord {
    sheet.grid.inbox_mask_word(phase)
}

// An ant's route.

#[inline(always)]
pub(crate) fn landmark(ant: &Ant, number: i32) -> i32 {
    ant.route[number as usize]
}

pub(crate) fn set_next_landmark(ant: &mut Ant, spot: i32) {
    ant.route[ant.landmarks as usize] = spot;
}

// Tables and messages.

#[inline(always)]
pub(crate) fn properties<'a>(sheet: &SheetData<'a>, id: Id) -> &'a Properties {
    sheet.tables.of_component(id)
}

#[inline(always)]
pub(crate) fn look_up(sheet: &SheetData, curve: Curve, place: i32) -> i32 {
    sheet.tables.curves[(curve.0 + place) as usize]
}

#[inline(always)]
pub(crate) fn message(sheet: &SheetData, word: i32) -> i32 {
    sheet.message[word as usize]
}

/// The ids in a phase's mask, from the lowest.
#[inline(always)]
pub(crate) fn components(mut mask: i32, phase: Phase) -> impl Iterator<Item = Id> {
    std::iter::from_fn(move || {
        let id = (mask != 0).then(|| IDS_PER_PHASE * phase + mask.trailing_zeros() as i32);
        mask &= mask.wrapping_sub(1);
        id
    })
}

// A survey's record.

/// The first of a component's two sums.
pub(crate) fn component_sum(sheet: &SheetData, id: Id) -> Sum {
    Sum(FIXED_SUMS + 2 * properties(sheet, id).place)
}

pub(crate) fn add_to_sum(cell: &mut Cell, sum: Sum, value: i32) {
    let low_word = (RECORD_SUMS + 2 * sum.0) as usize;
    cell.pending[low_word] += value & 0xffff;
    cell.pending[low_word + 1] += value >> 16;
}

/// A record starts as zeros.
pub(crate) fn max_in_record(cell: &mut Cell, word: i32, value: i32) {
    cell.pending[word as usize] = value.max(cell.pending[word as usize]);
}
