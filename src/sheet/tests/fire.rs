//! What catches, how the front moves, and what puts it out.

use super::TestSheet;
use crate::testing::assert_near;

#[test]
fn paper_on_a_hotplate_catches_at_245_and_not_at_215() {
    for (celsius, burnt) in [(215, 0.0), (228, 0.0), (232, 1.0), (245, 1.0)] {
        assert_eq!(
            TestSheet::pan("", &[&format!("hotplate; celsius = {celsius}")])
                .at(20.0)
                .all()
                .burnt,
            burnt,
            "{celsius}"
        );
    }
}

/// The front's speed in each of five directions, between 6 and 18 mm from the match.
fn front_speeds(top: &str) -> Vec<f64> {
    let mut sheet = TestSheet::new(&format!("size_mm = [24, 24]; {top}"), &["match; [2, 2]; 2"]);
    sheet.at(22.0);
    let speed = |degrees: f64| {
        let cell = sheet.0.scene().cell_mm;
        let [near, far] = [6.0, 18.0].map(|mm| {
            (((glam::DVec2::from_angle(degrees.to_radians()) * mm + 2.0) / cell).floor() + 0.5)
                * cell
        });
        let [from, to] = [near, far].map(|place| sheet.read(place, 0.01).first_burning_s.unwrap());
        ((far - 2.0).length() - (near - 2.0).length()) / (to - from)
    };
    [0.0, 22.5, 45.0, 67.5, 90.0].map(speed).to_vec()
}

#[test]
fn the_front_moves_at_the_stated_speed_in_every_direction_on_both_grids() {
    for (top, speed) in [
        ("cell_mm = 0.5", 1.1),
        ("cell_mm = 1", 1.1),
        ("pace = 'life'", 0.81),
        ("pace = 'life'; cell_mm = 1", 0.81),
    ] {
        // Within 7% each, so within 15% of each other.
        front_speeds(top)
            .into_iter()
            .for_each(|found| assert_near(found, speed, 0.07 * speed));
    }
}

#[test]
fn a_burnt_patch_is_round_and_leaves_ash() {
    let mut sheet = TestSheet::new("size_mm = [40, 40]", &["match; [20, 20]; 1"]);
    sheet.at(13.0);
    let radii =
        (0..16).map(|k| sheet.reach([20.0, 20.0], 22.5 * f64::from(k), |cell| cell.burnt > 0.0));
    let [least, most] = crate::plot::extent(radii);
    assert!(most / least < 1.1 && least > 13.0, "{least} to {most}");
    assert!(sheet.read([20.0, 20.0], 3.0).dust_g > 0.0);
}

#[test]
fn the_front_stops_at_wet_paper() {
    let beyond = |water: &[&str]| {
        TestSheet::new(
            "size_mm = [40, 6]",
            &[&["match; [2, 3]; 2"], water].concat(),
        )
        .at(40.0)
        .read([36.0, 3.0], 2.0)
        .burnt
    };
    assert_eq!(
        (beyond(&[]), beyond(&["0.012 water; [[18, 0], [18, 6]]; 3"])),
        (1.0, 0.0)
    );
}

fn burns(top: &str, material: &str, celsius: f64, flame: bool) -> bool {
    let actions = [
        "foil",
        &format!("0.05 {material}"),
        &format!("hotplate; celsius = {celsius}"),
        "match; at_s = 10",
    ];
    TestSheet::pan(top, &actions[..3 + usize::from(flame)])
        .at(12.0)
        .all()
        .first_burning_s
        .is_some()
}

#[test]
fn each_fat_lights_from_a_flame_and_by_itself_at_its_own_thresholds() {
    for (material, from_flame, by_itself) in [
        ("oil", 340.0, 420.0),
        ("butter", 330.0, 400.0),
        ("wax", 250.0, 300.0),
    ] {
        assert!(
            !burns("", material, from_flame - 6.0, true)
                && burns("", material, from_flame + 1.0, true),
            "{material}"
        );
        assert!(
            !burns("", material, by_itself - 2.0, false)
                && burns("", material, by_itself + 2.0, false),
            "{material}"
        );
    }
    assert!(
        !burns("pace = 'life'", "butter", 600.0, false)
            && burns("pace = 'life'", "butter", 335.0, true)
    );
}

#[test]
fn a_flame_beside_hot_oil_lights_it_and_one_further_off_does_not() {
    let lights = |x: f64| {
        let actions = [
            "foil; [0, 0]; 99",
            "0.02 oil; [6, 6]; 4; celsius = 360",
            "hotplate; [6, 6]; 99; celsius = 360",
            &format!("match; [{x}, 6]; 1; at_s = 3"),
        ];
        TestSheet::new("size_mm = [24, 12]", &actions)
            .at(5.0)
            .read([6.0, 6.0], 1.0)
            .first_burning_s
            .is_some()
    };
    assert!(lights(11.0) && !lights(18.0));
}

#[test]
fn a_lid_or_baking_soda_puts_an_oil_fire_out_for_good() {
    let burnt_later = |remedy: &[&str]| {
        // Without smoking, only a flame takes oil away.
        let mut pan = TestSheet::pan(
            "facts.smoking.fat_g_m2_s = 0",
            &[
                &[
                    "foil",
                    "0.1 oil; celsius = 360",
                    "hotplate; celsius = 360",
                    "match",
                ],
                remedy,
            ]
            .concat(),
        );
        pan.at(6.0).all().fat_g - pan.at(12.0).all().fat_g
    };
    // 20 g/m²/s on 64 mm² for 6 s.
    assert_near(burnt_later(&[]), 0.00768, 1e-4);
    assert_eq!(burnt_later(&["lid; at_s = 3; until_s = 5"]), 0.0);
    assert_eq!(burnt_later(&["0.01 baking-soda; at_s = 3"]), 0.0);
    assert!(burnt_later(&["0.01 sand; at_s = 3"]) > 0.007);
}

#[test]
fn paper_under_a_pool_takes_no_flame_but_burns_when_hot_enough() {
    assert_eq!(
        TestSheet::pan("", &["0.1 oil", "match"])
            .at(10.0)
            .all()
            .burnt,
        0.0
    );
    assert_eq!(
        TestSheet::pan("", &["0.1 oil", "hotplate; celsius = 260"])
            .at(15.0)
            .all()
            .burnt,
        1.0
    );
}
