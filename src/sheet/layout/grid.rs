//! The shape of some sheets that step together, and the sizes of their buffers.

use std::ops::Range;

use super::*;
use crate::error::{Error, Result, bad};
use crate::gpu::shared_struct;

shared_struct! {
    /// Where a `Region` lies among the counters.
    struct Extent {
        start: i32,
        record_words: i32,
        records: i32,
        end: i32,
    }
}

shared_struct! {
    /// Some drivers need a uniform's size to be a multiple of 16 bytes.
    struct Grid {
        regions: [Extent; REGIONS as usize],
        air: AirLevel,
        /// In cells.
        width: i32,
        height: i32,
        tiles_across: i32,
        tiles_down: i32,
        tiles_per_sheet: i32,
        sheets: i32,
        planes: i32,
        /// From one tile to the next in a buffer of cells, and in one of pending changes.
        tile_stride: i32,
        pending_stride: i32,
        /// Cells along the side of an air cell.
        air_side: i32,
        /// `AIR_SIDE_SCALE` over that, rounded up.
        per_air_side: i32,
        /// In an `AirPlane`, and in a `WorkPlane`.
        air_places: i32,
        work_places: i32,
        /// In the catalogue, of the first component that can be thrown or blown.
        first_flying_place: i32,
        inbox_words: i32,
        /// Of a survey's record.
        record_words: i32,
        ants: i32,
        padding_1: i32,
        padding_2: i32,
        padding_3: i32,
    }
}

const _: () = assert!(size_of::<Grid>().is_multiple_of(16));

/// What decides a grid.
pub(crate) struct GridShape {
    pub cells: [i32; 2],
    pub sheets: i32,
    pub air_side: i32,
    /// How many components each phase has.
    pub components: [i32; PHASES as usize],
    /// For larger animals.
    pub slots: i32,
}

impl Grid {
    pub fn new(shape: &GridShape) -> Result<Self> {
        let &GridShape {
            cells: [width, height],
            sheets,
            air_side,
            ..
        } = shape;
        let components_before =
            |phase: Phase| shape.components[..phase as usize].iter().sum::<i32>();
        let covering = |cells: i32, side: i32| (cells + side - 1) / side;
        let planes = FIXED_PLANES + components_before(PHASES);
        let flying_components = components_before(POWDER) - components_before(FAT);
        let air = AirLevel::finest(covering(width, air_side), covering(height, air_side));
        let mut grid = Self {
            width,
            height,
            tiles_across: covering(width, TILE_SIDE),
            tiles_down: covering(height, TILE_SIDE),
            tiles_per_sheet: covering(width, TILE_SIDE) * covering(height, TILE_SIDE),
            sheets,
            planes,
            tile_stride: planes * PLANE_WORDS,
            pending_stride: planes * PLANE_WORDS,
            air_side,
            per_air_side: covering(AIR_SIDE_SCALE, air_side),
            air,
            air_places: air.end(),
            work_places: air
                .and_coarser()
                .into_iter()
                .map(AirLevel::end)
                .fold(0, i32::max),
            first_flying_place: components_before(FAT),
            inbox_words: FIXED_INBOX_WORDS + flying_components + 2,
            record_words: RECORD_SUMS + 2 * (FIXED_SUMS + 2 * components_before(PHASES)),
            ..Self::default()
        };
        // One sheet always has few enough words for a `Site`.
        let words = grid.tile_words() as u64 * grid.tiles_per_sheet as u64 * sheets as u64;
        if sheets > 1 && words > i32::MAX as u64 {
            return Err(bad!(
                "{sheets} sheets of {width} × {height} cells are too many to step together"
            ));
        }
        grid.lay_out_regions(shape.slots);
        Ok(grid)
    }

    fn lay_out_regions(&mut self, slots: i32) {
        let sizes: [(Region, i32, i32); REGIONS as usize] = [
            (AIR_WAKE_REGION, self.sheets, 2),
            (WAKE_REGION, self.tiles(), 2),
            (HISTORY_REGION, self.tiles(), 1),
            (LEDGER_REGION, self.tiles(), 2 * ACCOUNTS),
            (EVENT_REGION, self.tiles(), GRID_EVENTS),
            (VISIT_REGION, self.sheets, MAX_PROBES),
            (FASTEST_WIND_REGION, self.sheets, 1),
            (SCENT_REGION, self.tiles(), SCENT_WORDS),
            (AIR_REGION, self.sheets, AIR_PLANES * self.air_places),
            (AIR_WORK_REGION, self.sheets, WORK_PLANES * self.work_places),
            (INBOX_REGION, self.tiles(), self.inbox_words * PLANE_WORDS),
            (SLOT_REGION, slots, SLOT_WORDS),
        ];
        let mut start = 0;
        for (region, records, record_words) in sizes {
            let end = start + records * record_words;
            self.regions[region.0 as usize] = Extent {
                start,
                record_words,
                records,
                end,
            };
            start = end;
        }
    }

    #[inline(always)]
    pub fn extent(&self, region: Region) -> Extent {
        self.regions[region.0 as usize]
    }

    /// The addresses of some records.
    pub fn records(&self, region: Region, records: Range<i32>) -> Range<i32> {
        let Extent {
            start,
            record_words,
            ..
        } = self.extent(region);
        start + records.start * record_words..start + records.end * record_words
    }

    pub fn whole_region(&self, region: Region) -> Range<i32> {
        self.extent(region).start..self.extent(region).end
    }

    /// The addresses of one sheet's part of any region but the slots, which sheets share.
    pub fn sheet_region(&self, region: Region, sheet: usize) -> Range<i32> {
        let each = self.extent(region).records / self.sheets;
        self.records(region, sheet as i32 * each..(sheet as i32 + 1) * each)
    }

    /// Where an inbox has the mask of its fats, or of what is aloft.
    #[inline(always)]
    pub fn inbox_mask_word(&self, phase: Phase) -> InboxWord {
        InboxWord(self.inbox_words - 2 + phase - FAT)
    }

    pub fn counter_words(&self) -> usize {
        self.regions[REGIONS as usize - 1].end as usize
    }

    pub fn tiles(&self) -> i32 {
        self.sheets * self.tiles_per_sheet
    }

    pub fn tiles_of(&self, sheet: usize) -> Range<i32> {
        sheet as i32 * self.tiles_per_sheet..(sheet as i32 + 1) * self.tiles_per_sheet
    }

    pub fn tile_words(&self) -> usize {
        (self.planes * PLANE_WORDS) as usize
    }

    pub fn air_cells(&self) -> i32 {
        self.air.across * self.air.down
    }

    /// The air cells over a tile: their columns and their rows.
    pub fn air_over_tile(&self, tile: i32) -> [Range<i32>; 2] {
        let on_sheet = tile % self.tiles_per_sheet;
        let over = |tile: i32, cells: i32| {
            let last_cell = (tile * TILE_SIDE + TILE_SIDE).min(cells) - 1;
            tile * TILE_SIDE / self.air_side..last_cell / self.air_side + 1
        };
        [
            over(on_sheet % self.tiles_across, self.width),
            over(on_sheet / self.tiles_across, self.height),
        ]
    }

    /// The words in a row of a picture. Textures want multiples of 256 bytes.
    pub fn row_words(&self) -> i32 {
        (self.width + 63) & !63
    }

    pub fn image_words(&self) -> usize {
        self.row_words() as usize * self.height as usize
    }

    /// With room for one more image, in which to blur the others.
    pub fn picture_words(&self) -> usize {
        self.start_of_image(IMAGES + 1)
    }

    pub fn start_of_image(&self, image: i32) -> usize {
        IMAGES_START as usize + image as usize * self.image_words()
    }

    /// The most memory that its cells, their pending changes and its counters can take.
    pub fn bytes(&self) -> u64 {
        4 * (2 * self.tiles() as u64 * self.tile_words() as u64 + self.counter_words() as u64)
    }

    pub fn too_large_for(&self, device: &str) -> Error {
        bad!(
            "{} × {} cells need up to {} MB, more than {device} can hold; use a smaller size_mm or a \
             larger cell_mm",
            self.width,
            self.height,
            self.bytes() / 1_000_000
        )
    }
}

pub(super) fn wgsl_of_grid(source: Source) -> Source {
    source.structure::<Extent>().structure::<Grid>()
}
