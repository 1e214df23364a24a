//! The rules as they are written, a cell at a time, against the vector code that is made from them.

use super::exactness::{end_of, state_of};
use crate::engine::Engine;
use crate::gpu::block_on;
use crate::sheet::event::Event;
use crate::sheet::layout::{Grid, GridShape};
use crate::sheet::measure::census::Census;
use crate::sheet::rules::air::in_air_cells;
use crate::sheet::rules::memory::SheetData;
use crate::sheet::rules::{self, Tables};
use crate::sheet::scene::Scene;
use crate::sheet::scene::random::random_scene;
use crate::sheet::simulation::{SheetBatch, grid_for};
use crate::sheet::twin::{CellByCell, Twin};

fn plain_end_of(scenes: Vec<Scene>, steps: i32) -> Vec<(Census, Vec<Event>)> {
    let grid = grid_for(&scenes).unwrap();
    let tables = Vec::from_iter(scenes.iter().map(|scene| Tables::of(scene).unwrap()));
    let device = Box::new(Twin::with_passes(grid, tables.clone(), &CellByCell).unwrap());
    let mut plain = SheetBatch::on_device(&Engine::twin(), scenes, tables, grid, device).unwrap();
    block_on(plain.run_to(steps, &mut |_| true)).unwrap();
    state_of(&plain)
}

/// Only the plain rules are checked for overflow, so this also shows that nothing wraps.
#[test]
fn the_plain_rules_give_the_bits_of_the_vector_ones() {
    for seed in 50..58 {
        let cell_mm = [0.1, 0.5, 1.0, 4.0][seed as usize % 4];
        let scenes = vec![random_scene(seed, cell_mm, 140)];
        let vector = end_of(&Engine::twin(), scenes.clone(), 160);
        assert_eq!(plain_end_of(scenes, 160), vector, "seed {seed}");
    }
}

/// Random scenes are too short for a trail to form. Here the nests fill a part of a troop, a whole
/// one, and several, and their ants forage round a wall, at paces of under a cell and of several.
#[test]
fn ants_in_troops_forage_as_they_would_one_at_a_time() {
    for (cell_mm, speed_mm_s) in [(2.0, 40), (0.5, 90)] {
        let colony = |count: u64| {
            let top = format!(
                "seed = {count}; size_mm = [80, 48]; cell_mm = {cell_mm}; \
                 facts.ant.speed_mm_s = {speed_mm_s}; facts.ant.leaving_s = 3; \
                 [[probe]]; name = 'gap'; at_mm = [40, 40]; radius_mm = 6"
            );
            let actions = [
                &format!("nest; [12, 20]; 3; count = {count}"),
                "wall; [[40, 0], [40, 30]]; 2",
                "0.2 sugar; [66, 20]; 4",
                "hammer; [25, 30]; 8; at_s = 5",
            ];
            Scene::parse(&super::text(&top, &actions)).unwrap()
        };
        let scenes = Vec::from([7, 64, 200].map(colony));
        let vector = end_of(&Engine::twin(), scenes.clone(), 600);
        assert!(vector[2].0.ants.delivered > 20, "{:?}", vector[2].0.ants);
        assert_eq!(plain_end_of(scenes, 600), vector, "{cell_mm} mm");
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
