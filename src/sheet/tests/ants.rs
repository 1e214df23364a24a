//! Scent, and the ants that follow and lay it.

use super::Bench;
use crate::testing::assert_near;

#[test]
fn scent_left_alone_is_51_3_per_cent_after_30_s_and_26_4_after_60() {
    let mut pan = Bench::pan("", &["scent; strength = 1"]);
    assert_near(pan.at(30.0).all().scent, 0.513, 0.001);
    assert_near(pan.at(60.0).all().scent, 0.264, 0.001);
    assert_eq!(pan.at(400.0).all().scent, 0.0);
    assert_near(Bench::pan("pace = 'life'", &["scent"]).at(282.0).all().scent, (-0.1f64).exp(), 0.001);
}

#[test]
fn water_and_fine_powder_wipe_trail_and_sand_does_not() {
    let left = |material: &str| Bench::pan("", &["scent", &format!("0.005 {material}")]).at(1.0).all().scent;
    assert!(["water", "soap", "vinegar", "bleach", "flour", "baking-soda"].map(left) == [0.0; 6] && left("sand") > 0.9);
}

const LOOP: &str = "[[30, 50], [36, 32], [55, 25], [74, 32], [80, 50], [74, 68], [55, 75], [36, 68], [30, 50]]";

#[test]
fn ants_follow_a_trail_whether_it_is_strong_or_faint() {
    for seed in 1..4 {
        let far_side = |strength: f64| {
            let top = format!(
                "size_mm = [110, 100]; cell_mm = 1; seed = {seed}; facts.'ant.laying_share' = 0; probe = [{{ name = 'far', at_mm = [80, 50], radius_mm = 5 }}]"
            );
            let mut bench = Bench::new(
                &top,
                &[&format!("scent; {LOOP}; 3; strength = {strength}"), "nest; [30, 50]; 2; count = 30"],
            );
            bench.at(30.0).0.probes(0).unwrap()[0].1.ant_visits
        };
        let [strong, faint, none] = [1.0, 0.1, 0.0].map(far_side);
        assert!(strong.min(faint) > 60 && none < 25, "{strong}, {faint}, {none}");
    }
}

#[test]
fn ants_lay_trail_and_walk_at_their_speed() {
    let top = "size_mm = [100, 100]; [facts]; ant.wander_rad_s = 0; ant.turn_rad_s = 0";
    let mut bench = Bench::new(top, &["nest; [50, 50]; 0.1; count = 1"]);
    let ant = bench.at(2.0).0.ants_on(0).unwrap()[0];
    let place = glam::DVec2::new(ant.x.into(), ant.y.into()) / 8192.0;
    assert_near(place.distance([50.25, 50.25].into()), 40.0, 0.5);
    // 0.03 on a trail 1 mm wide and 40 long, over 10,000 mm², with a second's fading on average.
    assert_near(bench.all().scent, 0.03 * 40.0 / 1e4 * (-1.0f64 / 45.0).exp(), 5e-6);
}

#[test]
fn ants_cross_no_wall_water_or_fine_powder() {
    let across = |barrier: &[&str]| {
        let mut bench = Bench::new(
            "size_mm = [60, 20]; cell_mm = 1",
            &[barrier, &["nest; [5, 10]; 2; count = 200; at_s = 1"]].concat(),
        );
        bench.at(15.0).0.ants_on(0).unwrap().iter().filter(|ant| ant.x > 40 * 4096).count()
    };
    assert!(across(&[]) > 5);
    for barrier in
        ["wall; [[24, 0], [36, 20]]; 0.1", "0.03 water; [[30, 0], [30, 20]]; 2", "0.01 flour; [[30, 0], [30, 20]]; 2"]
    {
        assert_eq!(across(&[barrier]), 0, "{barrier}");
    }
}
