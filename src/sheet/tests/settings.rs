//! Changing a scene by name, and designs.

use super::*;
use crate::error::Result;
use crate::sheet::scene::setting::{Setting, Value};
use crate::sheet::sweep::design::Design;

fn kitchen(top: &str, dose: &str, light: &str) -> Scene {
    let light = format!("match; [9, 9]; 1; name = 'First light'; {light}");
    let actions = [
        &format!("{dose}; name = 'dose'"),
        &light,
        "nest; [3, 3]; 1; count = 5; name = 'nest'",
    ];
    Scene::parse(&text(&format!("size_mm = [20, 20]; {top}"), &actions)).unwrap()
}

fn usual() -> Scene {
    kitchen("", "0.1 water; [5, 5]; 2; at_s = 1; until_s = 2", "")
}

fn with(settings: &[&str]) -> Result<Scene> {
    let settings: Vec<Setting> = settings
        .iter()
        .map(|text| text.parse())
        .collect::<Result<_>>()?;
    usual().with(&settings)
}

#[test]
fn a_setting_gives_the_scene_that_has_it_written_in() {
    let dose = "0.1 water; [5, 5]; 2; at_s = 1; until_s = 2";
    for (settings, written) in [
        (&[][..], usual()),
        (
            &[
                "action.dose.grams=0.25",
                "Action.Dose.Material=lemon juice",
                "action.dose.path_mm=[[1, 2], [3, 4]]",
            ],
            kitchen(
                "",
                "0.25 lemon-juice; [[1, 2], [3, 4]]; 2; at_s = 1; until_s = 2",
                "",
            ),
        ),
        (
            &[
                "action.dose.at_s=5",
                "action.dose.until-s=7",
                "action.dose.celsius=60",
            ],
            kitchen(
                "",
                "0.1 water; [5, 5]; 2; at_s = 5; until_s = 7; celsius = 60",
                "",
            ),
        ),
        (
            &["action.first-light.at_s=3"],
            kitchen("", dose, "at_s = 3"),
        ),
        (
            &["match.life_s=2.5", "room_c=5", "pace=life"],
            kitchen(
                "room_c = 5; pace = 'life'; [facts]; match.life_s = 2.5",
                dose,
                "",
            ),
        ),
    ] {
        assert_eq!(with(settings).unwrap().to_toml(), written.to_toml());
    }
}

#[test]
fn a_name_is_kept_in_the_file_and_has_no_part_in_the_hash() {
    let text = usual().to_toml();
    assert_eq!(Scene::parse(&text).unwrap().actions, usual().actions);
    assert_eq!(
        Scene::parse(&text.replace("name = \"dose\"", ""))
            .unwrap()
            .hash(),
        usual().hash()
    );
    let twice = Scene::parse(&text.replace("\"dose\"", "\"NEST\""))
        .err()
        .unwrap();
    assert!(twice.to_string().contains("two actions named"));
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    for (settings, naming) in [
        (&["action.does.grams=1"][..], "the nearest is \"dose\""),
        (&["action.dose.count=1"], "unknown key \"count\""),
        (&["action.dose.grams=-1"], "action.dose: grams is -1"),
        (&["action.dose.grams=0,5"], "with a point for decimals"),
        (&["action.dose.at_s=3"], "after at_s"),
        (&["action.dose.path_mm=[99, 99]"], "off the sheet"),
        (
            &["action.dose.material=water\"\ngrams = 9"],
            "unknown material",
        ),
        (&["action.nest.count=1.5"], "whole number"),
        (&["room_c=1", "Room-C=2"], "room_c is set twice"),
        (
            &["scent.mean_life=3"],
            "the nearest is \"scent.mean_life_s\"",
        ),
    ] {
        let why = with(settings).err().unwrap().to_string();
        assert!(why.contains(naming) && !why.contains("line "), "{why}");
    }
}

#[test]
fn a_design_is_read_as_spreadsheets_save_it() {
    let row = |grams, material: &str| vec![Value::Number(grams), Value::Text(material.into())];
    for text in [
        "action.dose.grams,action.dose.material\n0.5,water\n0.25,lemon juice\n",
        "Doses, week 3\r\n\r\nAction.Dose.Grams;action.dose.material;\r\n0,5;water;\r\n;;\r\n0,25;lemon juice;",
        ",action.dose.grams,action.dose.material\n0,0.5,water\n1,0.25,lemon juice\n",
        "\t\"action.dose.grams\"\taction.dose.material\n\t5e-1\twater\n\t0.25\t\"lemon juice\"",
    ] {
        let design = Design::parse(text, &usual()).unwrap();
        assert_eq!(design.names, ["action.dose.grams", "action.dose.material"]);
        assert_eq!(
            design.rows,
            [row(0.5, "water"), row(0.25, "lemon juice")],
            "{text}"
        );
    }
    let one_column = Design::parse("action.dose.grams\n0,5\n1,500\n", &usual()).unwrap();
    assert_eq!(
        one_column.rows,
        [[Value::Number(0.5)], [Value::Number(1.5)]]
    );
}

#[test]
fn a_bad_design_is_refused_by_its_line() {
    for (text, naming) in [
        (
            "room_c,action.dose.grams\n20,1\n20\n",
            "line 3: action.dose.grams has no value",
        ),
        ("room_c\n20\nnan\n", "line 3: room_c has no value"),
        ("room_c;pace\n20;life;3\n", "line 2: it has 3 values"),
        (
            "action.dose.grams;room_c\n1,500;20\n",
            "write 1.500 or 1500",
        ),
        (
            "Title\nroom_c,notes\n20,warm\n",
            "line 2: unknown fact \"notes\"",
        ),
        ("Title\nroom_x\n20\n", "line 2: unknown fact \"room_x\""),
        ("room_c,room_c\n1,2\n", "set twice"),
        ("room_c\n20\n\n99\n", "line 4: room_c is 99"),
        ("room_c\n", "no row under the header"),
    ] {
        let why = Design::parse(text, &usual()).err().unwrap().to_string();
        assert!(why.contains(naming), "{why}");
    }
}
