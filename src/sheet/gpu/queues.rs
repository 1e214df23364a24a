//! How one pass hands work to the next without the host: queues, which size their own dispatches.

use crate::gpu::{Source, shared_consts, shared_struct, shared_table};
use crate::sheet::device::{MAX_STEPS_PER_RUN, StepsTaken, load_of_step};
use crate::sheet::layout::TILE_CELLS;

shared_table! {
    numbers QueueKinds: QUEUE_KINDS {
        AWAKE_QUEUE,
        /// The tiles in which matter is awake.
        MATTER_QUEUE,
        /// Those in which heat is, and that have had metal.
        METAL_QUEUE,
        /// The cells that turned out not to be bare. The pass that fills this one is sized by
        /// another, and a dispatch may not write the buffer that sizes it, so it has its own.
        UNSETTLED_QUEUE,
        /// This only counts the sheets that have wind, for the host.
        WINDY_QUEUE,
    }
}

shared_consts! {
    GROUP_CELLS: i32 = 64;
    GROUPS_PER_TILE: i32 = TILE_CELLS / GROUP_CELLS;
    /// With fewer, a survey's records would fill a GPU's shared memory before its threads fill it.
    SURVEY_THREADS: i32 = 128;
    QUEUES_PER_RUN: i32 = MAX_STEPS_PER_RUN * QUEUE_KINDS;
    QUEUE_WORDS: i32 = size_of::<Queue>() as i32 / 4;
}

shared_struct! {
    /// An indirect dispatch of at least one workgroup for each item.
    struct Queue {
        groups_x: i32,
        groups_y: i32,
        groups_z: i32,
        length: i32,
    }
}

shared_struct! {
    /// The work of one workgroup.
    struct WorkItem {
        tile: i32,
        first_local: i32,
        layers: i32,
        /// A bit for each cell that takes part.
        lanes: [i32; 2],
    }
}

shared_struct! {
    /// The host writes one for each step, so no pass is needed to advance it. It is a uniform,
    /// since on DirectX 12 and OpenGL every thread would queue to read an atomic one.
    struct Clock {
        now: i32,
        step_in_run: i32,
    }
}

pub(super) fn wgsl(source: Source) -> Source {
    let declared = source
        .with(QueueKinds::wgsl)
        .with(constants)
        .structure::<Queue>()
        .word_places::<Queue>();
    declared.structure::<WorkItem>().structure::<Clock>()
}

/// Where a queue lies in its buffer, in bytes.
pub(super) fn offset_of_queue(step_in_run: usize, queue: i32) -> u64 {
    ((step_in_run * QUEUE_KINDS as usize + queue as usize) * size_of::<Queue>()) as u64
}

/// From the queues of tiles, after a run.
pub(super) fn steps_taken(queues: &[Queue], load_of_wind: i32, metal_substeps: i32) -> StepsTaken {
    let tiles = |queue: &Queue| queue.length / GROUPS_PER_TILE;
    let steps = queues
        .chunks(QUEUE_KINDS as usize)
        .take_while(|step| step[AWAKE_QUEUE as usize].groups_z == 1);
    let load = |step: &[Queue]| {
        load_of_step(
            tiles(&step[AWAKE_QUEUE as usize]),
            tiles(&step[MATTER_QUEUE as usize]),
            tiles(&step[METAL_QUEUE as usize]) * metal_substeps,
        ) + step[WINDY_QUEUE as usize].length * load_of_wind
    };
    StepsTaken {
        loads: steps.map(load).collect(),
    }
}
