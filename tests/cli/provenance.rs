//! A result says what made it, and keeps each name apart.

use serde_json::json;

use super::{Folder, complaint, parsed};

const SCENE: &str = "format = 1\nseconds = 0.5\nsize_mm = [20, 20]\nfacts.scent.mean_life_s = \
                     9\naction = { tool = 'hotplate', celsius = 200, path_mm = [10, 10] \
                     }\nchange = { at_s = 0.25, facts.heat.loss_w_m2_k = 20 }\nprobe = [{ name = \
                     'pan', at_mm = [10, 10] }, { name = 'pan_peak', at_mm = [1, 1] }]\n";

#[test]
fn a_sheets_result_names_its_scene_by_a_hash_of_what_it_does() {
    let folder = Folder::new();
    folder.write("a.toml", SCENE);
    folder.write(
        "retyped.toml",
        format!("# Mine\nABOUT = 'x'\n{}", SCENE.replace("200", "2e2")),
    );
    folder.write("hotter.toml", SCENE.replace("200", "201"));
    let settings = |line: &str| folder.json(&format!("sheet {line}"))["settings"].clone();
    let first = settings("run a.toml --save a.sheet");
    assert_eq!(
        first["changes"],
        json!([{ "at_s": 0.25, "pace": null, "facts": { "heat.loss_w_m2_k": 20.0 } }])
    );
    for same in [
        "run retyped.toml --seed 4",
        "run a.sheet --seconds 1",
        "sweep a.toml",
    ] {
        assert_eq!(settings(same)["scene_hash"], first["scene_hash"]);
    }
    let sweep = settings("sweep a.toml hotter.toml --seconds 0.1");
    assert!(
        sweep["seconds"] == 0.1
            && sweep["facts"] == json!({ "scent.mean_life_s": 9.0 })
            && sweep["scene_hash"].is_null()
    );
    assert!(
        sweep["by_scene"][0]["scene_hash"] == first["scene_hash"]
            && sweep["by_scene"][1]["scene_hash"] != first["scene_hash"]
    );
}

#[test]
fn a_fact_that_a_change_would_override_cannot_be_varied() {
    let folder = Folder::new();
    folder.write("a.toml", SCENE);
    folder.refuses(
        "sheet sweep a.toml --vary Heat.Loss-W-m2-K=1,2",
        "set by a [[change]] at 0.25 s in a.toml",
    );
    assert_eq!(
        folder.json("sheet sweep a.toml --vary heat.loss_w_m2_k=1,2 --seconds 0.25")["runs"],
        2
    );
}

#[test]
fn probes_whose_columns_would_share_a_name_each_keep_their_own() {
    let folder = Folder::new();
    folder.write("a.toml", SCENE);
    for line in ["run a.toml --series", "sweep a.toml --out"] {
        assert!(
            complaint(&folder.run(&format!("sheet {line} a.csv")), 0)
                .contains("pan_peak_temperature_c")
        );
        let table = folder.read("a.csv");
        let [header, last] =
            [table.lines().next(), table.lines().last()].map(|row| row.unwrap().split(','));
        let cell = |name: &str| {
            header
                .clone()
                .zip(last.clone())
                .find(|cell| cell.0 == name)
                .map(|cell| cell.1.parse().unwrap())
        };
        assert_eq!(
            (
                cell("pan_peak_temperature_c"),
                cell("pan_peak[temperature_c]")
            ),
            (None, Some(20.0))
        );
        assert!(
            cell("pan[peak_temperature_c]") > Some(190.0)
                && cell("pan_temperature_c") > Some(190.0)
        );
    }
}

#[test]
fn every_json_has_the_builds_commit_and_shards_of_different_builds_are_warned_of() {
    let folder = Folder::new();
    let commit = json!(option_env!("FIELDTRIAL_COMMIT"));
    for line in [
        "race run --checkpoint a.json",
        "lander fly",
        "sheet run blank --seconds 0",
        "sheet scenes",
        "sources",
        "devices",
    ] {
        assert_eq!(folder.json(line).get("commit"), Some(&commit), "{line}");
    }
    assert_eq!(folder.read_json("a.json").get("commit"), Some(&commit));

    folder.shards("race run --device cpu", 2);
    assert_eq!(complaint(&folder.run("race merge 1.json 2.json"), 0), "");
    let mut other = folder.read_json("2.json");
    other["commit"] = "0123abc".into();
    folder.write("2.json", other);
    let merged = folder.run("race merge 1.json 2.json --json");
    assert!(
        complaint(&merged, 0).contains("different builds")
            && parsed(&merged, 0)["builds"][1]["commit"] == "0123abc"
    );
}

#[test]
fn a_control_character_in_a_plotted_name_does_not_break_the_svg() {
    let folder = Folder::new();
    folder.write("a.csv", "hare_error,a\u{1}<b>\u{1b}\u{ffff}\n1,2\n2,3\n");
    folder.json("race plot a.csv --column a\u{1}<b>\u{1b}\u{ffff} --plot a.svg");
    assert!(
        folder
            .read("a.svg")
            .contains("a\u{fffd}&lt;b&gt;\u{fffd}\u{fffd}")
    );
}
