//! How a sheet treats its device: few and small copies, short slices, and no more memory than there
//! is.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::DVec2;

use super::{TestSheet, text};
use crate::engine::Engine;
use crate::error::Error;
use crate::gpu::adapters::Adapters;
use crate::sheet::device::Part;
use crate::sheet::gpu::room::Room;
use crate::sheet::layout::*;
use crate::sheet::measure::census::CensusUnderWay;
use crate::sheet::measure::series::Series;
use crate::sheet::rules::Tables;
use crate::sheet::scene::area::Area;
use crate::sheet::scene::random::random_scene;
use crate::sheet::scene::{Probe, Scene, Tool};
use crate::sheet::simulation::{Simulation, grid_for};
use crate::testing::assert_near;

#[test]
fn a_probe_of_30_mm_is_one_small_copy_that_arrives_unwaited() {
    let engine = Engine::open("gpu").unwrap();
    let top = "size_mm = [70, 70]; probe = { name = 'wide', at_mm = [35, 35], radius_mm = 30 }";
    let scene = Scene::parse(&text(
        top,
        &["0.25 sand; [30, 40]; 3", "0.1 vinegar; [45, 25]; 4"],
    ))
    .unwrap();
    let mut sheet = TestSheet::of(&engine, scene);
    sheet.at(0.05);
    let traffic = || engine.gpu.as_ref().unwrap().traffic.take();
    traffic();

    let coming = sheet.0.sheet().fetch_probes().unwrap();
    while !coming.is_ready() {
        std::thread::yield_now();
    }
    let reading = coming.wait().unwrap().remove(0).1;
    let [copies, bytes, waits] = traffic();
    // The cells themselves are 6 MB.
    assert_eq!((copies, waits), (1, 0));
    assert!(bytes < 200_000, "{bytes}");
    assert_near(reading.dust_g, 0.25, 1e-6);
    assert_near(reading.ph.unwrap(), 2.4, 0.1);
}

#[test]
fn a_series_costs_no_waits_but_those_of_the_steps() {
    let engine = Engine::open("gpu").unwrap();
    let mut scene = random_scene(4, 1.0, 20);
    // The host does these itself, and so may have to wait for the device's cells.
    scene
        .actions
        .retain(|action| !matches!(action.tool, Tool::Stir { .. } | Tool::Erase));
    let mut simulation = Simulation::new(&engine, scene).unwrap();
    let gpu = engine.gpu.unwrap();
    let mut series = Series::new(1.0 / 60.0);
    gpu.traffic.take();
    series.run_to(&mut simulation, 20, &mut |_| true).unwrap();
    let [.., waits] = gpu.traffic.take();
    assert!(series.rows.len() == 20 && waits <= 20);
}

#[test]
fn probes_that_cover_too_much_for_one_copy_read_what_each_does_alone() {
    // 256 probes of up to 100 tiles, where a copy holds 16,384.
    let mut scene = Scene {
        size_mm: DVec2::splat(160.0),
        probes: Vec::new(),
        ..random_scene(2, 1.0, 10)
    };
    for number in 0..256 {
        let area = Area::disk(DVec2::splat(60.0), 80.0 + f64::from(number) / 4.0);
        scene.probes.push(Probe {
            name: number.to_string(),
            area,
            from: i32::MAX,
        });
    }
    let mut sheet = TestSheet::of(&Engine::twin(), scene.clone());
    let grid = *sheet.at(0.2).0.grid();
    assert!(
        scene
            .probes
            .iter()
            .map(|probe| probe.area.cover(&grid, 1.0).tile_count())
            .sum::<usize>()
            > 20_000
    );
    for (probe, (_, reading)) in scene.probes.iter().zip(sheet.0.probes().unwrap()) {
        assert_eq!(
            reading,
            sheet.read_area(probe.area.clone()),
            "{}",
            probe.name
        );
    }
}

#[test]
fn a_census_that_never_waits_equals_the_one_that_does() {
    // Of 156 tiles, which take two copies.
    let scene = Scene {
        size_mm: DVec2::new(200.0, 180.0),
        ..random_scene(3, 1.0, 4)
    };
    for engine in [Engine::twin(), Engine::open("gpu").unwrap()] {
        let mut sheet = TestSheet::of(&engine, scene.clone());
        let expected = sheet.at(0.05).0.census().unwrap();
        let waits = || {
            engine
                .gpu
                .as_ref()
                .map(|gpu| gpu.traffic.waits.load(std::sync::atomic::Ordering::Relaxed))
        };
        let before = waits();
        let mut census = CensusUnderWay::start(&sheet.0);
        let counted = std::iter::repeat_with(|| census.poll(&sheet.0).unwrap())
            .flatten()
            .next();
        assert_eq!((counted, waits()), (Some(expected), before));
    }
}

/// A quiet sheet's budget is at most four times its longest slice of 64 steps, however quick the
/// device.
#[test]
fn a_slice_sized_on_a_quiet_sheet_ends_at_the_first_step_in_which_all_of_it_wakes() {
    for (engine, step) in Engine::both().into_iter().zip([606, 1216]) {
        let hotplate = format!(
            "hotplate; [25, 25]; 300; celsius = 90; at_s = {}",
            seconds_at(step)
        );
        let mut sheet = TestSheet::of(
            &engine,
            Scene::parse(&text("size_mm = [50, 50]", &[&hotplate])).unwrap(),
        );
        let mut now = 0;
        let mut ends = Vec::new();
        let mut note_end = |steps| {
            now += steps as i32;
            ends.push(now);
            true
        };
        sheet.0.run_to(step + 20, &mut note_end).unwrap();
        assert!(ends.contains(&(step + 1)), "{ends:?}");
    }
}

#[test]
fn a_sheet_is_refused_before_it_is_made_where_running_out_of_memory_would_go_unreported() {
    let mut gpu = Adapters::find().open(0).unwrap();
    gpu.free_bytes = |_| Some(100_000_000);
    let engine = Engine::on(Arc::new(gpu));
    let open = |top| Simulation::new(&engine, Scene::parse(&text(top, &[])).unwrap());
    let refusal = open("size_mm = [310, 230]").err().unwrap().to_string();
    assert!(
        refusal.contains("620 × 460 cells need") && refusal.contains("can hold"),
        "{refusal}"
    );
    assert!(open("size_mm = [20, 20]").is_ok());
}

/// The host's clock has gone ahead by then, so a sheet that played on, or was saved, would have
/// missed some steps without a word.
#[test]
fn a_sheet_that_outgrows_its_device_neither_goes_on_nor_is_read() {
    static FREE_BYTES: AtomicU64 = AtomicU64::new(0);
    for (late_action, cause) in [
        ("0.1 sand; [10, 10]; 3", "40 × 40 cells need"),
        (
            "animal; [10, 10]; 3; species = 'ant'; count = 50_000",
            "so many ants",
        ),
    ] {
        FREE_BYTES.store(u64::MAX, Relaxed);
        let mut gpu = Adapters::find().open(0).unwrap();
        gpu.free_bytes = |_| Some(FREE_BYTES.load(Relaxed));
        gpu.max_buffer_bytes = 4_000_000;
        let scene = text(
            "size_mm = [20, 20]",
            &[&format!("{late_action}; at_s = 0.1")],
        );
        let engine = Engine::on(Arc::new(gpu));
        let mut sheet = Simulation::new(&engine, Scene::parse(&scene).unwrap()).unwrap();
        assert!(sheet.run_to(4, &mut |_| true).unwrap());
        FREE_BYTES.store(1000, Relaxed);
        let first = sheet.run_to(10, &mut |_| true).err();
        FREE_BYTES.store(u64::MAX, Relaxed);
        let second = sheet.run_to(20, &mut |_| true).err();
        for error in [first, second, sheet.census().err()] {
            let is_named = matches!(&error, Some(Error::Device(why)) if why.contains(cause));
            assert!(is_named, "{error:?}");
        }
    }
}

#[test]
fn a_save_that_does_not_fit_is_refused_and_the_open_sheet_goes_on() {
    let mut gpu = Adapters::find().open(0).unwrap();
    gpu.max_buffer_bytes = 4_000_000;
    let engine = Engine::on(Arc::new(gpu));
    let mut open = TestSheet::of(
        &engine,
        Scene::parse(&text("size_mm = [20, 20]", &[])).unwrap(),
    );
    let mut crowded = TestSheet::new("size_mm = [20, 20]", &["nest; [10, 10]; 3; count = 50_000"]);
    let snapshot = crowded.at(0.1).0.snapshot().unwrap();
    let refusal = Simulation::restore(&engine, &snapshot).err();
    let is_named = matches!(&refusal, Some(Error::Input(why)) if why.contains("so many ants"));
    assert!(is_named, "{refusal:?}");
    assert!(open.0.run_to(10, &mut |_| true).unwrap());
}

/// What the buffers of a sheet's cells, their pending changes and its counters take.
fn bytes_for_a_cell(materials: &[&str]) -> f64 {
    let scene = Scene::parse("format = 1").unwrap();
    let grid = grid_for(std::slice::from_ref(&scene)).unwrap();
    let mut room = Room::new(&grid, &[Tables::of(&scene).unwrap()]);
    for name in materials {
        room.admit([scene.catalogue.id(name).unwrap()]);
    }
    let bytes = room.bytes(&grid) + 4 * grid.counter_words() as u64;
    bytes as f64 / f64::from(grid.width * grid.height)
}

#[test]
fn a_device_keeps_planes_only_for_what_a_sheet_can_come_to_hold() {
    let [blank, sandy, wet] = [&[][..], &["sand"], &["sand", "water"]].map(bytes_for_a_cell);
    assert!(blank < sandy && sandy < wet, "{blank}, {sandy}, {wet}");
    assert!(blank < 400.0 && wet < 500.0, "{blank}, {wet}");
}

/// A product without a plane would land in the one that all absent components share. Each sheet here
/// has one material alone, so that no other makes room for its products.
#[test]
fn whatever_the_rules_make_of_a_material_has_a_plane() {
    let catalogue = Scene::parse("format = 1").unwrap().catalogue;
    for material in &catalogue.materials {
        let add = |name: &str, at_s| format!("0.003 {name}; [4, 4]; 3; at_s = {at_s}");
        let heat = |celsius, at_s| {
            format!(
                "hotplate; [4, 4]; 9; celsius = {celsius}; at_s = {at_s}; until_s = {}",
                at_s + 0.3
            )
        };
        let dry = [
            add(&material.name, 0.0),
            "fan; [4, 4]; 9; wind_mm_s = [900, 0]; until_s = 0.05".into(),
            heat(-30, 0.0),
            heat(190, 0.3),
            heat(500, 0.6),
        ];
        let wet = [
            add(&material.name, 0.0),
            add("water", 0.0),
            heat(60, 0.0),
            heat(190, 0.3),
            heat(500, 0.6),
        ];
        for actions in [dry, wet] {
            let actions = actions.each_ref().map(String::as_str);
            let scene = Scene::parse(&text("size_mm = [8, 8]", &actions)).unwrap();
            let grid = grid_for(std::slice::from_ref(&scene)).unwrap();
            let mut room = Room::new(&grid, &[Tables::of(&scene).unwrap()]);
            let mut sheet = TestSheet::of(&Engine::twin(), scene);
            for step in 1..=54 {
                sheet.0.run_to(step, &mut |_| true).unwrap();
                let tile = sheet
                    .0
                    .sheet()
                    .device
                    .fetch(Part::Tiles(0..1))
                    .wait()
                    .unwrap();
                let has_grown = room.admit(room.held_in(&tile));
                assert!(step == 1 || !has_grown, "{} in step {step}", material.name);
            }
        }
    }
}
