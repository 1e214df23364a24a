//! Whether a sheet is sure to be blank paper still, which needs a third of a step's dispatches.
//!
//! The host sends many steps at once, and cannot know what will wake in them. So as a rule it
//! dispatches every pass, and those of a sleeping layer find nothing to do. But on blank paper only
//! heat and scent can wake, until something is put on it or it is hot enough to burn.

use std::ops::Range;

use crate::sheet::layout::*;
use crate::sheet::rules::Tables;
use crate::sheet::scene::stamps::Stamp;

/// Paper gets no hotter and no colder than its room and its hotplates, but for rounding, which is
/// under a tenth of a kelvin in a step.
const MARGIN: i32 = 10 * ONE_KELVIN;

pub(super) struct Blank {
    /// Those at which `settle_bare` does all that a cell of any of the sheets needs.
    harmless_temperatures: Range<i32>,
}

impl Blank {
    /// For new sheets, unless their room would set them alight.
    pub fn new(tables: &[Tables]) -> Option<Self> {
        let hottest = |tables: &Tables| {
            (tables.params.fire.paper_autoignition).min(tables.params.heat.ceiling)
        };
        let harmless_temperatures =
            MIN_TEMPERATURE + MARGIN..tables.iter().map(hottest).min()? - MARGIN;
        (harmless_temperatures.contains(&ROOM_TEMPERATURE)).then_some(Self {
            harmless_temperatures,
        })
    }

    pub fn stays_so_under(&self, stamp: &Stamp) -> bool {
        match stamp.get(STAMP_TOOL) {
            TOOL_SCENT => true,
            TOOL_FLAG if stamp.get(STAMP_FLAG) == ON_PLATE => {
                (self.harmless_temperatures).contains(&stamp.get(STAMP_TEMPERATURE))
            }
            _ => false,
        }
    }
}
