use serde_json::json;

use super::{Folder, numbers};

#[test]
fn ten_million_trials_on_the_gpu_give_the_hare_its_exact_share() {
    let result = Folder::new().json("race run --trials 1e7 --device gpu");
    assert!((result["hare_win_rate"].as_f64().unwrap() - 0.7034).abs() < 0.001);
    assert!(result["trials"] == 10_000_000 && result["seed"] == 1 && result["partial"] == false);
    assert!(
        result["wilson95"][0].as_f64() < result["hare_win_rate"].as_f64()
            && result["elapsed_s"].as_f64() > Some(0.0)
    );
}

#[test]
fn flags_override_a_config_and_take_negative_values_and_grouped_counts() {
    let folder = Folder::new();
    folder.write(
        "race.toml",
        "\u{feff}seed = '18446744073709551615'\r\nshorten = true\r\n[hare]\r\nerror = 60\r\nbias \
         = 5\r\n",
    );
    let from_file = folder.json("race run --config race.toml --hare-bias -1e1 --trials 1,000");
    let from_flags = folder.json(
        "race run --seed 18446744073709551615 --shorten --hare-error 60 --hare-bias=-10 --trials \
         1_000",
    );
    assert_eq!(from_file["settings"]["hare_bias"], -10.0);
    assert_eq!(numbers(from_file), numbers(from_flags));
}

#[test]
fn a_bad_setting_exits_2_and_names_itself() {
    let folder = Folder::new();
    for (flags, naming) in [
        ("run --radius 0", "radius is 0"),
        ("run --hare-rate nan", "--hare-rate"),
        ("run --trials -5", "--trials"),
        ("run --trials 2e15", "trials is 2000000000000000"),
        (
            "run --tortoise-rate 1e4",
            "time-limit 120 × tortoise-rate 10000",
        ),
        (
            "run --trials 1e14 --plot nowhere/race.png",
            "nowhere/race.png",
        ),
        ("run --plot race.jpg", ".png or .svg"),
        ("run --config absent.toml", "absent.toml"),
        ("run --shard 0/4", "K from 1 to N"),
        ("sweep --vary hare-error=0:120", "a step"),
        (
            "sweep --vary hare-eror=1,2",
            "the nearest is \"hare-error\"",
        ),
        (
            "sweep --vary hare-error=1,2 --hare-error 3",
            "both varied and set",
        ),
        (
            "sweep --vary hare-error=0:100:0.01 --vary radius=1:2:0.001",
            "number of points",
        ),
        (
            "break-even --vary hare-error=0:20 --trials 100",
            "no crossing",
        ),
    ] {
        folder.refuses(&format!("race {flags}"), naming);
    }
}

#[test]
fn a_trial_has_the_same_result_in_a_shards_rows_and_in_its_trace() {
    let folder = Folder::new();
    for device in ["cpu", "gpu"] {
        folder.json(&format!(
            "race run --trials 300 --shard 2/3 --per-trial rows.csv --time-limit 49.2 --device \
             {device}"
        ));
        let rows = folder.read("rows.csv");
        assert!(
            rows.starts_with("trial,tortoise_s,hare_s,outcome\n100,")
                && rows.lines().count() == 101
                && rows.contains(",,")
        );
        for (trial, row) in (100..104).zip(rows.lines().skip(1)) {
            let trace = folder.json(&format!(
                "race trace --trial {trial} --time-limit 49.2 --device {device}"
            ));
            let traced = format!(
                "{trial},{},{},{}",
                trace["tortoise"]["time_s"], trace["hare"]["time_s"], trace["outcome"]
            );
            assert_eq!(traced.replace("null", "").replace('"', ""), row);
            assert_eq!(trace["hare"]["path"][0], json!([0.0, 0.0]));
        }
    }
}

#[test]
fn merged_shards_equal_one_run_in_every_number() {
    let folder = Folder::new();
    for device in ["cpu", "gpu"] {
        for job in [
            "run --trials 100003",
            "run --trials 2",
            "sweep --vary radius=0.2:0.3:0.025 --trials 1001",
        ] {
            let line = format!("race {job} --hare-bias 7 --device {device}");
            let merged = folder.json(&format!(
                "race merge {} --out merged.csv",
                folder.shards(&line, 3)
            ));
            assert_eq!(
                numbers(merged),
                numbers(folder.json(&format!("{line} --out whole.csv")))
            );
            assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));
        }
    }
    let radii: Vec<String> = folder
        .read("whole.csv")
        .lines()
        .map(|row| row.split(',').nth(1).unwrap().into())
        .collect();
    assert_eq!(radii, ["radius", "0.2", "0.225", "0.25", "0.275", "0.3"]);
}

#[test]
fn a_missing_doubled_partial_damaged_or_foreign_shard_is_refused_and_mixed_devices_are_listed() {
    let folder = Folder::new();
    folder.shards("race run --device cpu", 3);
    folder.write(
        "foreign.json",
        folder.json("race run --shard 3/3 --hare-error 81"),
    );
    folder.write(
        "partial.json",
        folder
            .read("3.json")
            .replace("\"partial\":false", "\"partial\":true"),
    );
    folder.write(
        "edited.json",
        folder
            .read("3.json")
            .replace("\"outcomes\":[", "\"outcomes\":[1"),
    );
    folder.write("cut.json", &folder.read("3.json")[..200]);
    folder.write(
        "newer.json",
        folder
            .read("3.json")
            .replace("\"format\":1", "\"format\":2"),
    );
    for (third, naming) in [
        ("", "missing 1 of 3 shards: 3/3"),
        ("2.json 3.json", "2/3 is given twice"),
        ("foreign.json", "hare-error is 81"),
        ("partial.json", "is partial"),
        ("edited.json", "edited.json is damaged"),
        ("cut.json", "not a whole shard"),
        ("newer.json", "format 2 is newer"),
    ] {
        folder.refuses(&format!("race merge 1.json 2.json {third}"), naming);
    }
    folder.refuses(
        "lander merge 1.json 2.json 3.json",
        "this is a race run shard",
    );
    folder.write("3.json", folder.json("race run --shard 3/3 --device gpu"));
    assert_eq!(
        folder.json("race merge 1.json 2.json 3.json")["devices"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_and_sigterm_print_exactly_the_trials_that_were_finished() {
    let folder = Folder::new();
    for (signal, device) in [("INT", "cpu"), ("TERM", "gpu")] {
        let partial =
            folder.interrupt(&format!("race run --trials 1e12 --device {device}"), signal);
        let again = folder.json(&format!(
            "race run --trials {} --device {device}",
            partial["trials"]
        ));
        assert_eq!(
            (&partial["hare_wins"], &partial["hare"]),
            (&again["hare_wins"], &again["hare"])
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_sweep_resumes_to_the_unbroken_result() {
    let folder = Folder::new();
    let line =
        "race sweep --vary hare-error=60:100:2 --trials 3e5 --seed 9 --device cpu --threads 1";
    folder.interrupt(&format!("{line} --checkpoint kept.json"), "TERM");
    folder.refuses(
        "race sweep --resume kept.json --trials 5",
        "--trials is 5, but the checkpoint has 300000",
    );
    folder.refuses("race sweep --resume kept.json --radius 3", "--radius");
    assert_eq!(
        numbers(folder.json("race sweep --resume kept.json --seed 9 --device cpu")),
        numbers(folder.json(line))
    );
}

#[test]
fn plots_have_labelled_axes_and_a_table_draws_again_the_same() {
    let folder = Folder::new();
    folder.json(
        "race sweep --vary hare-error=0:120:20 --vary hare-rate=1,2,4 --trials 50 --out map.csv \
         --plot map.svg",
    );
    folder.json("race plot map.csv --plot again.svg");
    assert_eq!(folder.read("map.svg"), folder.read("again.svg"));
    folder.json("race plot map.csv --column hare_median_s --plot median.svg");
    let boundary = folder.json(
        "race break-even --vary hare-error=20:120 --along hare-rate=0.5,2,3 --trials 2000 --plot \
         boundary.svg",
    );
    assert!(
        boundary["boundary"][0]["value"].is_null()
            && boundary["boundary"][1]["value"].as_f64()
                < boundary["boundary"][2]["value"].as_f64()
    );
    for (name, labels) in [
        ("map.svg", ["hare error (°)", "hare wins 50%"]),
        ("median.svg", ["hare median (s)", "hare rate"]),
        ("boundary.svg", ["hare rate", "95%"]),
    ] {
        assert!(
            labels.iter().all(|label| folder.read(name).contains(label)),
            "{name}"
        );
    }
    for line in [
        "run",
        "run --time-limit 1",
        "run --distance 1",
        "trace",
        "trace --distance 1",
        "sweep --vary radius=1",
        "sweep --vary radius=1,2",
    ] {
        folder.json(&format!("race {line} --device cpu --plot any.png"));
        assert!(
            folder.png("any.png").2.iter().any(|&channel| channel < 100),
            "{line}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_slurm_example_runs_as_plain_processes() {
    let folder = Folder::new();
    for task in ["1", "2"] {
        let mut script = std::process::Command::new("bash");
        script
            .arg(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/examples/slurm_array.sh"
            ))
            .args(["race", "run", "--trials", "999"])
            .current_dir(&folder.0);
        script.envs([
            ("SLURM_ARRAY_TASK_ID", task),
            ("SHARDS", "2"),
            ("FIELDTRIAL", env!("CARGO_BIN_EXE_fieldtrial")),
        ]);
        assert!(script.status().unwrap().success());
    }
    assert_eq!(
        numbers(folder.json("race merge shards/1.json shards/2.json")),
        numbers(folder.json("race run --trials 999"))
    );
}
