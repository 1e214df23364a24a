//! The sheet as arrays.

use super::*;
use crate::sheet::measure::fields::{Array, Field};

fn field(sheet: &TestSheet, name: &str) -> Array {
    let field = Field::named(&sheet.0.scene().catalogue, name).unwrap();
    sheet.0.field(field).unwrap()
}

/// Something of everything, on a sheet whose sides are no multiple of a tile's.
fn busy(engine: &Engine) -> TestSheet {
    let actions = [
        "0.1 vinegar; [10, 10]; 4",
        "0.01 baking-soda; [10, 10]; 3",
        "0.05 oil; [22, 8]; 3",
        "0.02 flour; [14, 20]; 3",
        "0.01 milk; [30, 19]; 2",
        "0.02 coffee; [31, 5]; 2",
        "hotplate; [30, 19]; 3; celsius = 260",
        "match; [24, 15]; 2",
        "scent; [[3, 3], [33, 22]]; 1",
        "fan; [5, 14]; 6; wind_mm_s = [90, -30]",
        "nest; [6, 22]; 1; count = 12",
    ];
    let scene = text("size_mm = [37, 27]; cell_mm = 1; room_c = 17", &actions);
    let mut sheet = TestSheet::of(engine, Scene::parse(&scene).unwrap());
    sheet.at(1.55);
    sheet
}

#[test]
fn over_any_disk_a_field_averages_or_sums_to_the_probes_reading() {
    let sheet = busy(&Engine::twin());
    let means = [
        "temperature_c",
        "scent",
        "depth_mm",
        "smoke",
        "smell",
        "browning",
        "burnt",
        "burning",
    ];
    let sums = ["water_g", "fat_g", "dust_g", "co2_g"];
    for name in means.into_iter().chain(sums) {
        let array = field(&sheet, name);
        assert_eq!(array.shape, [27, 37]);
        let mut largest: f64 = 0.0;
        for (x, y, radius_mm) in [
            (10.2, 10.1, 3.3),
            (24.0, 14.0, 7.7),
            (35.0, 25.0, 9.1),
            (18.0, 13.0, 40.0),
        ] {
            let centre = |cell: usize| DVec2::new((cell % 37) as f64, (cell / 37) as f64) + 0.5;
            let inside =
                (0..27 * 37).filter(|&cell| centre(cell).distance(DVec2::new(x, y)) <= radius_mm);
            let values: Vec<f64> = inside.map(|cell| array.values[cell].into()).collect();
            let count = if sums.contains(&name) {
                1
            } else {
                values.len()
            };
            let ours = values.iter().sum::<f64>() / count as f64;
            let probes = serde_json::json!(sheet.read([x, y], radius_mm))[name]
                .as_f64()
                .unwrap();
            assert!(
                (ours - probes).abs() <= 1e-6 * probes.abs() + 1e-12,
                "{name}: {ours} and {probes}"
            );
            largest = largest.max(probes);
        }
        assert!(largest > 0.0, "the scene has no {name}");
    }
}

#[test]
fn every_field_is_the_same_on_a_gpu() {
    let sheets = Engine::both().map(|engine| busy(&engine));
    for name in Field::names(&sheets[0].0.scene().catalogue) {
        let [twin, gpu] = sheets.each_ref().map(|sheet| field(sheet, &name).values);
        assert!(
            twin.iter()
                .map(|x| x.to_bits())
                .eq(gpu.iter().map(|x| x.to_bits())),
            "{name}"
        );
    }
}

#[test]
fn the_wind_under_a_fan_is_the_fans() {
    let mut sheet = TestSheet::new(
        "size_mm = [60, 40]",
        &["fan; [30, 20]; 99; wind_mm_s = [200, -50]"],
    );
    let wind = field(sheet.at(1.0), "wind");
    assert_eq!(wind.shape, [80, 120, 2]);
    let [x, y] = wind.values.as_chunks::<2>().0[40 * 120 + 60];
    // The air has slowed for one step since the fan last set it.
    assert!(
        (190.0..=200.0).contains(&x) && (y / x + 0.25).abs() < 0.01,
        "{x}, {y}"
    );
}

#[test]
fn an_ant_is_nan_until_it_is_out_and_then_walks_the_way_that_it_faces() {
    let ant = "animal; [20, 10]; 0.1; species = 'ant'; heading_deg = 90; at_s = 1";
    let mut sheet = TestSheet::new("size_mm = [40, 60]; [facts]; ant.speed_mm_s = 20", &[ant]);
    assert!(
        field(sheet.at(1.0), "ants")
            .values
            .iter()
            .all(|value| value.is_nan())
    );
    let Array { shape, values } = field(sheet.at(1.1), "ants");
    assert_eq!(shape, [1, 4]);
    for (value, [expected, slack]) in
        values
            .into_iter()
            .zip([[20.0, 1.0], [12.0, 0.6], [90.0, 45.0], [0.0, 0.0]])
    {
        assert!((value - expected).abs() <= slack, "{value} for {expected}");
    }
}
