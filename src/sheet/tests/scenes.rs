//! Scene files and the data files.

use glam::DVec2;

use super::{Scene, TestSheet, text};
use crate::engine::Engine;
use crate::sheet::data::facts::Facts;
use crate::sheet::data::materials::{Catalogue, FACTS};
use crate::sheet::scene::random::random_scene;
use crate::sheet::scene::shipped::SCENES;

#[test]
fn every_shipped_scene_opens_and_says_what_it_is() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes")).unwrap();
    assert_eq!(files.count(), SCENES.len());
    assert!(
        SCENES
            .iter()
            .all(|(_, text)| !Scene::parse(text).unwrap().about.is_empty())
    );
}

#[test]
fn each_material_weighs_what_was_added() {
    let catalogue = Catalogue::shipped();
    assert!(
        catalogue
            .materials
            .iter()
            .any(|material| material.name == "vinegar")
    );
    for material in &catalogue.materials {
        let ledger = TestSheet::pan("", &[&format!("0.1 {}", material.name)])
            .at(0.02)
            .0
            .census()
            .unwrap()
            .ledger;
        // Units of 4 ng, with 64 mm² of paper at 80 g/m².
        assert!(
            (ledger.mass.added - 25_000_000 - 1_280_000).abs() <= 3 && ledger.mass.unit == "4e-9 g",
            "{}",
            material.name
        );
    }
}

#[test]
fn a_constant_without_a_unit_or_a_source_is_refused() {
    for line in [
        "depth = [1, 'tuned']",
        "depth_mm = [1]",
        "depth_mm = [1, 'hearsay']",
        "depth_mm = 1",
    ] {
        assert!(
            Facts::parse(&format!("{FACTS}\n[new]\n{line}")).is_err(),
            "{line}"
        );
    }
    assert!(Facts::parse(&format!("{FACTS}\n[new]\ndepth_mm = [1, 2, 'tuned']")).is_ok());
}

#[test]
fn facts_at_the_ends_of_their_ranges_still_conserve() {
    use rand::RngExt;
    let mut random = crate::random::generator([1, 2, 3, 4]);
    for seed in 0..40 {
        let mut scene = random_scene(seed, [0.1, 0.5, 4.0][seed as usize % 3], 60);
        for fact in scene
            .facts
            .all
            .values_mut()
            .filter(|_| random.random_bool(0.3))
            .collect::<Vec<_>>()
        {
            fact.values = [if random.random() {
                *fact.range.start()
            } else {
                *fact.range.end()
            }; 2];
        }
        assert!(
            TestSheet::of(&Engine::twin(), scene)
                .at(1.0)
                .0
                .census()
                .unwrap()
                .cell_steps
                > 0
        );
    }
}

#[test]
fn a_scene_reads_the_same_as_people_type_it() {
    let clean = "format = 1\n[facts]\n\"scent.mean_life_s\" = 10.0\n[[action]]\ntool = \
                 \"add\"\nmaterial = \"baking-soda\"\ngrams = 1.0\npath_mm = [[4.0, 3.0]]";
    let typed = "Format = 1\r\n[Facts]\r\nscent.Mean-Life_s = 10\r\n\r\n[Action]\r\nTool = ' \
                 ADD'\r\nmaterial = 'Baking Soda'\r\nGrams = '1'\r\n'path mm' = [4, 3]";
    let [clean, typed] = [clean, typed].map(|text| Scene::parse(text).unwrap());
    assert_eq!(
        (clean.actions, clean.overrides),
        (typed.actions, typed.overrides)
    );
}

#[test]
fn a_bad_scene_is_refused_with_its_line_and_cause() {
    let refusals: [(&str, &[&str], &str); 11] = [
        (
            "cell_mm = 0",
            &[],
            "line 2: cell_mm is 0, but must be from 0.1 to 4",
        ),
        ("size_mm = [5000, 5]", &[], "10000 × 10 cells"),
        ("seconds = inf", &[], "seconds is inf"),
        ("secnds = 1", &[], "the nearest is \"seconds\""),
        (
            "facts.'scent.mean_life' = 1",
            &[],
            "the nearest is \"scent.mean_life_s\"",
        ),
        (
            "",
            &["1 vinager; [1, 1]; 1"],
            "line 6: unknown material \"vinager\"; the nearest is \"vinegar\"",
        ),
        ("", &["hotplat; [1, 1]; 1"], "the nearest is \"hotplate\""),
        ("", &["hotplate; [1, 1]; 1"], "needs `celsius`"),
        (
            "",
            &["match; [[-9, -9], [-4, 500]]; 3"],
            "wholly off the sheet",
        ),
        (
            "",
            &["match; [1, 1]; 1; at_s = 2; until_s = 1"],
            "until_s is 1, but must be after at_s",
        ),
        (
            "",
            &[
                "nest; [1, 1]; 1; count = 3e6",
                "nest; [1, 1]; 1; count = 3e6",
            ],
            "all ants is 6000000",
        ),
    ];
    for (top, actions, message) in refusals {
        let error = Scene::parse(&text(top, actions)).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(
        Scene::parse(&text("", &["match; [[-9, 100], [400, 100]]; 1"])).is_ok(),
        "a line across the sheet is on it"
    );
}

#[test]
fn the_airs_cell_can_be_overridden_like_any_fact() {
    assert_eq!(
        ["", "facts.'air.cell_mm' = 2"].map(|top| TestSheet::pan(top, &[]).0.grid().air_side),
        [4, 2]
    );
}

#[test]
fn a_long_path_is_read_as_a_short_one_is_and_its_mistakes_have_their_lines() {
    let points: Vec<DVec2> = (0..5000)
        .map(|n| DVec2::new(f64::from(n % 300), f64::from(n) / 25.0))
        .collect();
    let lines: Vec<String> = points
        .iter()
        .map(|point| format!("[{}, '{}'], # ], [ = {{\r\n", point.x, point.y))
        .collect();
    let scene = |lines: &[String], end: &str| {
        let about = "about = 'x = [[1, 2], [3, 4], [5, 6]]'";
        Scene::parse(&format!(
            "format = 1\n{about}\n[[action]]\ntool = 'wall'\npath_mm = [\n{}{end}",
            lines.concat()
        ))
    };
    let whole = scene(&lines, "]\nradius_mm = 2").unwrap();
    assert!(
        whole.actions[0].area.path_mm == points
            && whole.actions[0].area.radius_mm == 2.0
            && whole.about.len() == 28
    );
    for (typed, message) in [
        ("[1, 2e9],\n", "line 4006: path_mm is 2000000000"),
        ("[1, 2, 3],\n", "line 4006: path_mm is [1, 2, 3]"),
        ("[1 2],\n", "line 4006"),
        ("[1, 2,\n", "line 5: the list that begins here lacks a `]`"),
    ] {
        let mut lines = lines.clone();
        lines[4000] = typed.into();
        let error = scene(&lines, "]").err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(
        scene(&lines, "]\nradius_mm = -1")
            .err()
            .unwrap()
            .to_string()
            .contains("line 5007: radius_mm")
    );
}
