use super::Folder;

#[test]
fn a_scene_with_all_four_fields_and_ants_has_one_hash_on_gpu_and_cpu() {
    let folder = Folder::new();
    let [gpu, cpu] = ["gpu", "cpu"]
        .map(|device| folder.json(&format!("sheet run four-fields --device {device} --png {device}.png")));
    for key in ["state_hash", "probes", "ledger", "ants", "cell_steps"] {
        assert_eq!(gpu[key], cpu[key]);
    }
    assert_eq!(folder.png("gpu.png"), folder.png("cpu.png"));
    assert!(
        gpu["ledger"]["mass"]["residual"] == 0
            && gpu["ledger"]["energy"]["residual"] == 0
            && gpu["ants"]["count"] == 40
    );
    let probe = |name: &str, field: &str| gpu["probes"][name][field].as_f64().unwrap();
    assert!(
        probe("plate", "temperature_c") > 50.0
            && probe("puddle", "ph") < 7.0
            && probe("pile", "dust_g") > 0.0
            && probe("trail", "scent") > 0.5
    );
    assert_ne!(folder.json("sheet run four-fields --seed 2")["state_hash"], gpu["state_hash"]);
    // Pinned, so that a change to any rule is a deliberate one, and other platforms show that they agree.
    assert_eq!(gpu["state_hash"], "a4d31b02dd340028");
}

#[test]
fn a_series_follows_the_scent_down_and_keeps_names_as_text() {
    let folder = Folder::new();
    let scene = "format = 1\nsize_mm = [8, 8]\n[[action]]\ntool = 'scent'\nstrength = 1\npath_mm = [[4, 4]]\n[[probe]]\nname = '=1,2'\nat_mm = [4, 4]";
    folder.write("scent.toml", scene);
    let result = folder.json("sheet run scent.toml --seconds 30 --series series.csv --every 10 --device gpu");
    assert!((result["probes"]["=1,2"]["scent"].as_f64().unwrap() - 0.513).abs() < 0.001);
    assert_eq!(result["state_hash"], folder.json("sheet run scent.toml --seconds 30 --device cpu")["state_hash"]);
    let series = folder.read("series.csv");
    assert!(series.starts_with("t_s,\"'=1,2_ph\","));
    assert_eq!(
        series.lines().map(|row| row.split(',').next().unwrap()).collect::<Vec<_>>(),
        ["t_s", "0", "10", "20", "30"]
    );
}

#[test]
fn every_view_draws_its_own_picture_of_the_sheet() {
    let folder = Folder::new();
    let pictures = ["paper", "heat", "ph", "scent", "dust"].map(|view| {
        folder.json(&format!("sheet run four-fields --seconds 1 --png view.png --view {view}"));
        folder.png("view.png")
    });
    for (n, (width, height, pixels)) in pictures.iter().enumerate() {
        assert!(3 * width == 4 * height && pictures[..n].iter().all(|other| other.2 != *pixels));
    }
}

#[test]
fn scenes_and_facts_are_listed_and_a_bad_scene_is_named() {
    let folder = Folder::new();
    assert_eq!(folder.json("sheet scenes")["scenes"][1]["name"], "four-fields");
    assert!(String::from_utf8(folder.run("sheet facts").stdout).unwrap().contains("45 (life: 2820) s, seen"));
    folder.write("bad.toml", "format = 1\ncell_mm = 9");
    folder.write("huge.toml", "#".repeat(16_000_001));
    folder.refuses("sheet run bad.toml", "bad.toml: line 2: cell_mm is 9");
    folder.refuses("sheet run huge.toml", "at most 16 MB");
    folder.refuses("sheet run four-feilds", "the nearest is \"four-fields\"");
    folder.refuses("sheet run blank --seconds -1", "seconds is -1");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_reports_the_sheet_as_it_then_was() {
    let folder = Folder::new();
    let partial = folder.interrupt("sheet run four-fields --seconds 1e5 --device cpu", "INT");
    assert_eq!(
        folder.json(&format!("sheet run four-fields --seconds {}", partial["t_s"]))["state_hash"],
        partial["state_hash"]
    );
}
