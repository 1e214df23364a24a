//! A device is not believed until it has agreed with the twin.

use super::{Folder, numbers, parsed};

/// A job of each lab, and a fault that spoils only that lab.
const PLANTED: [(&str, &str); 3] = [
    ("race run", "FOR_RACE=2"),
    ("lander evaluate --worlds 500", "GRAVITY=9.8"),
    ("sheet run four-fields --seconds 0.1", "FULL_DEPTH=11999000"),
];

fn said(output: &std::process::Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn passes(folder: &Folder) -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(folder.0.path().join("cache/fieldtrial/passes"));
    entries
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn after_a_mismatch_a_named_device_fails_and_auto_takes_the_twin_and_says_why() {
    let folder = Folder::new();
    for (line, fault) in PLANTED {
        let run = |device: &str| {
            let mut command = folder.command(&format!("{line} --json --device {device}"));
            command
                .env("FIELDTRIAL_WRONG_CONSTANT", fault)
                .env("FIELDTRIAL_AS_HARDWARE", "1")
                .output()
                .unwrap()
        };
        let named = run("gpu");
        let auto = run("auto");
        assert!(
            named.status.code() == Some(1) && named.stdout.is_empty(),
            "{line}"
        );
        for output in [&named, &auto] {
            assert!(
                said(output).contains("gives other results than the twin"),
                "{}",
                said(output)
            );
        }
        assert_eq!(
            numbers(parsed(&auto, 0)),
            numbers(folder.json(&format!("{line} --device cpu")))
        );
    }
    assert!(passes(&folder).is_empty());
    let mistyped = folder
        .command("race run")
        .env("FIELDTRIAL_WRONG_CONSTANT", "GRAVTY=9")
        .output()
        .unwrap();
    assert!(
        mistyped.status.code() == Some(2) && said(&mistyped).contains("the nearest is \"GRAVITY\"")
    );
}

#[test]
fn every_command_that_simulates_is_checked_first() {
    let folder = Folder::new();
    let race = [
        "race sweep --vary hare-error=1,2",
        "race trace",
        "race break-even --vary hare-error=60:100",
    ];
    let lander = [
        "lander evolve",
        "lander fly",
        "lander compare",
        "lander serve",
    ];
    for (lines, (_, fault)) in [&race[..], &lander, &["sheet sweep four-fields"]]
        .into_iter()
        .zip(PLANTED)
    {
        for line in lines {
            let output = folder
                .command(&format!("{line} --device 0"))
                .env("FIELDTRIAL_WRONG_CONSTANT", fault)
                .output();
            let output = output.unwrap();
            assert!(
                output.status.code() == Some(1) && said(&output).contains("than the twin"),
                "{line}"
            );
        }
    }
}

#[test]
fn a_pass_is_remembered_for_one_lab_on_one_driver_with_one_set_of_kernels() {
    let folder = Folder::new();
    let compares = |line: &str, variables: &[(&str, &str)]| {
        let mut command = folder.command(&format!("{line} --device gpu"));
        let output = command
            .env("RUST_LOG", "fieldtrial=info")
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", said(&output));
        said(&output).contains("with its twin")
    };
    assert!(compares("race run", &[]) && !compares("race run --seed 2", &[]));
    let [pass] = &passes(&folder)[..] else {
        panic!("one pass")
    };
    let remembered = std::fs::read_to_string(pass).unwrap();
    assert!(
        ["\"format\":1", "\"sources\"", "\"driver\""]
            .iter()
            .all(|key| remembered.contains(key)),
        "{remembered}"
    );

    assert!(compares("lander fly", &[]));
    assert!(compares("race run", &[("WGPU_BACKEND", "gl")]));
    assert!(compares(
        "race run",
        &[("FIELDTRIAL_WRONG_CONSTANT", "GRAVITY=9.8")]
    ));
    std::fs::write(
        pass,
        remembered.replace("\"sources\":\"", "\"sources\":\"other"),
    )
    .unwrap();
    assert!(compares("race run", &[]) && !compares("race run", &[]));
    // Where nothing can be kept, every run compares, and still works.
    assert!((0..2).all(|_| compares("race run", &[("XDG_CACHE_HOME", "/proc/none")])));
}

#[test]
fn the_paths_for_hardware_give_the_twins_results() {
    let folder = Folder::new();
    let on_both = |line: &str| {
        let output = folder
            .command(&format!("{line} --json"))
            .env("FIELDTRIAL_AS_HARDWARE", "1")
            .output()
            .unwrap();
        let ours = parsed(&output, 0);
        let twin = folder.json(&format!("{line} --device cpu"));
        assert!(ours["device"]["kind"] != "cpu", "{}", said(&output));
        [ours, twin]
    };
    let [ours, twin] =
        on_both("race run --trials 1e6").map(|result| result["hare_wins"].as_f64().unwrap());
    assert!((ours - twin).abs() < 100.0, "{ours}, {twin}");
    assert!(
        on_both("lander evaluate --worlds 2e4")[0]["landing_rate"]
            .as_f64()
            .unwrap()
            > 0.999
    );
    let [ours, twin] = on_both("sheet run four-fields --seconds 1");
    assert_eq!(
        (&ours["state_hash"], &ours["probes"]),
        (&twin["state_hash"], &twin["probes"])
    );
}

#[test]
fn a_device_that_fails_during_the_check_is_not_used() {
    let folder = Folder::new();
    let mut command = folder.command("race run --json");
    command
        .env("FIELDTRIAL_AS_HARDWARE", "1")
        .env("FIELDTRIAL_LOSE_DEVICE_AT", "5");
    let output = command.output().unwrap();
    assert!(
        parsed(&output, 0)["device"]["kind"] == "cpu"
            && said(&output).contains("could not be checked")
    );
}

/// RADV lists the card that this variable names, and cannot open it.
#[test]
fn an_adapter_that_cannot_be_opened_is_passed_over_unless_it_is_named() {
    let folder = Folder::new();
    let run = |line: &str| {
        folder
            .command(&format!("{line} --json"))
            .env("RADV_FORCE_FAMILY", "navi21")
            .output()
            .unwrap()
    };
    for device in ["auto", "gpu"] {
        let output = run(&format!("race run --device {device}"));
        assert!(
            !parsed(&output, 0)["device"]["name"]
                .as_str()
                .unwrap()
                .contains("NAVI21"),
            "{device}"
        );
    }
    let report = parsed(&run("report --device cpu --seconds 0.01"), 1);
    assert!(
        report["errors"][0].as_str().unwrap().contains("NAVI21"),
        "{}",
        report["errors"]
    );
    let named = run("race run --device navi21");
    assert!(
        named.status.code() == Some(1) && said(&named).contains("cannot open"),
        "{}",
        said(&named)
    );
}
