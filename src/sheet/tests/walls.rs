//! Nothing that walks gets through a wall, whatever moves it.

use glam::DVec2;
use rand::RngExt;

use super::TestSheet;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::sheet::animals::Activity;
use crate::sheet::layout::SUBCELLS;

/// A square pen of the thinnest wall, turned by chance, with `inmates` in it and all kinds of
/// trouble to come. Its corners are `reach_mm` from the middle of a sheet three times as wide.
/// Gives how far out a cell is, where 1 is the wall.
fn pen(
    seed: u64,
    reach_mm: f64,
    cell_mm: f64,
    inmates: &str,
    troubles: &[&str],
) -> (TestSheet, impl Fn(DVec2) -> f64 + use<>) {
    let mut random = generator(stream(seed, FOR_CHECKS, 0, 5));
    let middle = DVec2::splat(1.5 * reach_mm);
    let turn = DVec2::from_angle(random.random_range(0.0..1.6));
    let corners = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y, DVec2::X]
        .map(|way| (middle + turn.rotate(way) * reach_mm).to_array());
    let mut actions = vec![
        format!("wall; {corners:?}; 0.001"),
        format!("animal; {middle}; {}; {inmates}", 0.6 * reach_mm),
    ];
    for (number, trouble) in (1..).zip(troubles) {
        let mut place = || {
            (middle + DVec2::from_angle(random.random_range(0.0..6.3)) * 0.6 * reach_mm).to_array()
        };
        let path = [place(), place()];
        let at_s = 0.5 * f64::from(number);
        // The last covers the whole pen, and leaves nowhere to go but out.
        let radius_mm = reach_mm
            * if number == troubles.len() as i32 {
                1.7
            } else {
                random.random_range(0.2..0.6)
            };
        let (tool, keys) = trouble.split_once(';').unwrap_or((trouble, ""));
        actions.push(format!(
            "{tool}; {path:?}; {radius_mm}; at_s = {at_s}; until_s = {}; {keys}",
            at_s + 0.8
        ));
    }
    let top = format!(
        "size_mm = {}; cell_mm = {cell_mm}; seed = {seed}",
        2.0 * middle
    );
    let sheet = TestSheet::new(
        &top,
        &actions.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let how_far_out = move |place: DVec2| {
        let cell_centre = ((place / cell_mm).floor() + 0.5) * cell_mm;
        turn.with_y(-turn.y)
            .rotate(cell_centre - middle)
            .abs()
            .element_sum()
            / reach_mm
    };
    (sheet, how_far_out)
}

#[test]
fn no_ant_leaves_a_pen_whatever_falls_on_it() {
    let mut troubles = [
        "0.05 water",
        "hotplate; celsius = 90",
        "0.02 flour",
        "lid",
        "swat",
        "0.02 oil",
        "wall",
    ];
    // On the finest cells a pace crosses three of them.
    for (seed, cell_mm) in (0..12).zip([0.1, 0.5, 1.0].into_iter().cycle()) {
        troubles.rotate_left(1);
        let (mut sheet, how_far_out) = pen(
            seed,
            12.0 * f64::sqrt(cell_mm),
            cell_mm,
            "species = 'ant'; count = 200",
            &troubles,
        );
        let ants = sheet.at(5.0).0.ants().unwrap();
        let places = ants
            .iter()
            .map(|ant| DVec2::new(ant.x.into(), ant.y.into()) * cell_mm / f64::from(SUBCELLS));
        let furthest = places.map(how_far_out).fold(0.0, f64::max);
        assert!((0.5..1.0).contains(&furthest), "seed {seed}: {furthest}");
    }
}

#[test]
fn no_animal_on_foot_leaves_a_pen_whatever_drives_it() {
    let mut troubles = [
        "3 water",
        "hotplate; celsius = 90",
        "hand",
        "lid",
        "swat",
        "5 salt",
        "wall",
    ];
    for (seed, species) in (0..24).zip(
        ["snail", "cat", "dog", "pigeon", "sparrow", "fly"]
            .into_iter()
            .cycle(),
    ) {
        troubles.rotate_left(1 + seed as usize / 6);
        let (mut sheet, how_far_out) = pen(
            seed,
            60.0,
            2.0,
            &format!("species = '{species}'; count = 4"),
            &troubles,
        );
        let mut has_flown = [false; 4];
        for step in 1..320 {
            for (animal, has_flown) in sheet
                .at(f64::from(step) / 60.0)
                .0
                .wildlife()
                .animals
                .iter()
                .zip(&mut has_flown)
            {
                *has_flown |= animal.activity == Activity::Flying;
                assert!(
                    *has_flown || how_far_out(animal.at) < 1.0,
                    "seed {seed}: a {species} is {:?}",
                    animal.activity
                );
            }
        }
    }
}

#[test]
fn a_flooded_ant_still_gets_to_dry_paper_on_its_own_side() {
    let actions = [
        "wall; [[20, 0], [20, 20]]; 1",
        "animal; [17, 10]; 1; species = 'ant'; count = 50",
        "0.03 water; [17, 10]; 6",
    ];
    let mut sheet = TestSheet::new("size_mm = [40, 20]", &actions);
    for ant in sheet.at(0.1).0.ants().unwrap() {
        let place = DVec2::new(ant.x.into(), ant.y.into()) * 0.5 / f64::from(SUBCELLS);
        assert!(
            place.x < 19.0 && place.distance(DVec2::new(17.0, 10.0)) > 5.5,
            "{place}"
        );
    }
}

#[test]
fn a_wall_that_is_built_on_animals_does_not_push_them_through_the_one_that_it_touches() {
    for species in ["ant", "snail", "cat", "dog"] {
        let animals = format!("animal; [68, 45]; 1; species = '{species}'; count = 5");
        let actions = [
            "wall; [[70, 0], [70, 90]]; 0.5",
            &animals,
            "wall; [[66, 22], [66, 68]]; 4; at_s = 0.05",
        ];
        let mut sheet = TestSheet::new("size_mm = [110, 90]", &actions);
        let ants = sheet
            .at(1.0)
            .0
            .ants()
            .unwrap()
            .into_iter()
            .map(|ant| f64::from(ant.x) * 0.5 / f64::from(SUBCELLS));
        let across: Vec<f64> = ants
            .chain(sheet.0.wildlife().animals.iter().map(|one| one.at.x))
            .collect();
        assert!(
            across.len() == 5 && across.iter().all(|&x| x < 69.5),
            "{species}: {across:?}"
        );
        assert!(across.iter().any(|&x| x < 62.0), "{species}: {across:?}");
    }
}
