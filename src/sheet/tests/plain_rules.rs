//! The rules as they are written, a cell at a time, against the vector code that is made from them.

use super::exactness::{end_of, state_of};
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::sheet::layout::{Grid, GridShape};
use crate::sheet::rules::air::in_air_cells;
use crate::sheet::rules::memory::SheetData;
use crate::sheet::rules::{self, Tables};
use crate::sheet::scene::random::random_scene;
use crate::sheet::simulation::{SheetBatch, grid_for};
use crate::sheet::twin::{CellByCell, Twin};

/// Only the plain rules are checked for overflow, so this also shows that nothing wraps.
#[test]
fn the_plain_rules_give_the_bits_of_the_vector_ones() {
    for seed in 50..58 {
        let scenes = vec![random_scene(
            seed,
            [0.1, 0.5, 1.0, 4.0][seed as usize % 4],
            140,
        )];
        let grid = grid_for(&scenes).unwrap();
        let tables = vec![Tables::of(&scenes[0]).unwrap()];
        let device = Box::new(Twin::with_passes(grid, tables.clone(), &CellByCell).unwrap());
        let mut plain =
            SheetBatch::on_device(&Engine::twin(), scenes.clone(), tables, grid, device).unwrap();
        block_on(plain.run_to(160, &mut |_| true)).unwrap();
        assert_eq!(
            state_of(&plain),
            end_of(&Engine::twin(), scenes, 160),
            "seed {seed}"
        );
    }
}

#[test]
fn no_two_processes_share_a_stream_of_random_numbers() {
    let mut streams = rules::streams();
    streams.sort_by_key(|(_, numbers)| numbers.start);
    for [(name, numbers), (next_name, next)] in streams.array_windows() {
        assert!(numbers.end <= next.start, "{name} and {next_name}");
    }
}

#[test]
fn multiplying_finds_the_air_cell_that_dividing_would() {
    let scene = random_scene(1, 1.0, 1);
    let tables = Tables::of(&scene).unwrap();
    for air_side in 1..=64 {
        let shape = GridShape {
            cells: [16, 16],
            sheets: 1,
            air_side,
            components: [1; _],
            slots: 0,
        };
        let grid = Grid::new(&shape).unwrap();
        let sheet = SheetData::new(&grid, &tables, &[], 0, 0);
        // Dust looks an air cell past each edge of the largest sheet.
        for cells in -air_side..4096 + air_side {
            assert_eq!(
                in_air_cells(&sheet, cells),
                cells / air_side,
                "{cells} / {air_side}"
            );
        }
    }
}
