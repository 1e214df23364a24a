//! A world as words, and the buffer of `shaders/lander/world_table.wgsl`.

use crate::gpu::{Gpu, shared_consts};
use crate::lander::conditions::LONGEST_FLIGHT_S;
use crate::lander::task::{STEPS_PER_SECOND, Task};
use crate::lander::world::POINTS;

shared_consts! {
    PAD_X_WORD: u32 = 0;
    PAD_Y_WORD: u32 = 1;
    LAUNCH_X_WORD: u32 = 2;
    LAUNCH_Y_WORD: u32 = 3;
    GRAVITY_WORD: u32 = 4;
    THRUST_WORD: u32 = 5;
    /// The first of the ground's heights.
    GROUND_WORDS: u32 = 6;
    /// For the stretch that starts at each point, the highest point between it and the pad.
    AHEAD_WORDS: u32 = GROUND_WORDS + POINTS;
    /// The wind at each whole second, up to the time limit.
    WIND_WORDS: u32 = AHEAD_WORDS + POINTS;
    MAX_WORLD_WORDS: u32 = WIND_WORDS + LONGEST_FLIGHT_S + 1;
}

/// Enough to fill the largest GPU three times over. A slower one's slices need far less.
const MAX_TABLE_BYTES: u64 = 256 << 20;

/// One buffer serves every dispatch, since a device takes them in turn.
#[derive(Default)]
pub(super) struct WorldTable(Option<wgpu::Buffer>);

fn bytes_of_a_world(task: Task) -> u64 {
    4 * u64::from(WIND_WORDS + task.max_steps / STEPS_PER_SECOND + 1)
}

fn most_bytes(gpu: &Gpu) -> u64 {
    MAX_TABLE_BYTES.min(gpu.max_buffer_bytes & !3)
}

pub(super) fn most_worlds(gpu: &Gpu, task: Task) -> u64 {
    most_bytes(gpu) / bytes_of_a_world(task)
}

impl WorldTable {
    pub fn with_room_for(&mut self, gpu: &Gpu, worlds: u32, task: Task) -> &wgpu::Buffer {
        let needed = u64::from(worlds) * bytes_of_a_world(task);
        self.0.take_if(|table| table.size() < needed);
        // Slices grow by little and often, so it grows by more.
        let bytes = needed.next_power_of_two().min(most_bytes(gpu)).max(needed);
        let new = || gpu.zeroed::<u8>("worlds", bytes as usize);
        self.0.get_or_insert_with(new)
    }
}
