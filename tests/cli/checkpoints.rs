//! A checkpoint's progress is never wiped, and never mixed with another job's.

use serde_json::json;

use super::{Folder, complaint, numbers, parsed};

/// Each with a flag that makes another job of it.
const JOBS: [(&str, &str); 5] = [
    ("race run --trials 6e6", "--hare-error 70"),
    (
        "race sweep --vary hare-error=60:100:2 --trials 3e5",
        "--shard 1/9",
    ),
    (
        "lander evolve --generations 400 --worlds 40 --champion-worlds 20",
        "--population 4",
    ),
    ("sheet run four-fields --seconds 30", "--seed 2"),
    (
        "sheet sweep trail-loop --repeats 40 --seconds 20",
        "--vary ant.speed_mm_s=9",
    ),
];

#[test]
fn the_same_command_goes_on_from_its_checkpoint_and_another_keeps_it() {
    for (job, other) in JOBS {
        let folder = Folder::new();
        let job = format!("{job} --device cpu --threads 1");
        let bytes = |name: &str| std::fs::read(folder.0.path().join(name)).unwrap();
        folder.interrupt(&format!("{job} --checkpoint a.ck"), "TERM");
        let unfinished = bytes("a.ck");
        let again = folder.run(&format!("{job} --checkpoint a.ck --json"));
        assert!(complaint(&again, 0).contains("going on from a.ck"), "{job}");
        assert_eq!(numbers(parsed(&again, 0)), numbers(folder.json(&job)));

        std::fs::write(folder.0.path().join("a.ck"), &unfinished).unwrap();
        let said = complaint(&folder.run(&format!("{job} {other} --checkpoint a.ck")), 0);
        assert!(
            said.contains("kept as a.old-1.ck") && said.contains("another job"),
            "{job}: {said}"
        );
        assert!(
            bytes("a.old-1.ck") == unfinished && bytes("a.ck") != unfinished,
            "{job}"
        );
    }
}

#[test]
fn going_on_runs_no_trial_twice_and_takes_the_further_of_two_checkpoints() {
    let folder = Folder::new();
    let job = "race run --trials 1e14 --device cpu --threads 1";
    let done = |result: serde_json::Value| result["trials"].as_u64().unwrap();
    folder.interrupt(&format!("{job} --checkpoint first.json"), "TERM");
    let child = folder.start(&[], &format!("{job} --checkpoint later.json"));
    std::thread::sleep(std::time::Duration::from_secs(3));
    super::send("TERM", &child);
    let later = done(parsed(&child.wait_with_output().unwrap(), 130));
    assert!(done(folder.interrupt(&format!("{job} --checkpoint later.json"), "TERM")) > later);
    assert!(
        done(folder.interrupt(
            &format!("{job} --resume first.json --checkpoint later.json"),
            "TERM"
        )) > later
    );

    folder.write("notes.txt", "not a checkpoint");
    folder.write("notes.old-1.txt", "taken");
    folder.json("race run --checkpoint notes.txt");
    assert_eq!(
        [
            folder.read("notes.old-1.txt"),
            folder.read("notes.old-2.txt")
        ],
        ["taken", "not a checkpoint"]
    );
}

#[test]
fn a_sweep_that_is_killed_in_its_first_batch_goes_on_from_where_its_sheets_were() {
    let folder = Folder::new();
    let mut child = folder.start(
        &[],
        "sheet sweep trail-loop --repeats 3 --seconds 1e6 --device cpu --threads 1 --checkpoint \
         a.json",
    );
    while !folder.0.path().join("a.json").exists() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let steps = || {
        let state = &folder.read_json("a.json")["state"];
        assert_eq!(state["runs"], json!([]));
        state["under_way"]
            .as_array()
            .unwrap()
            .iter()
            .map(|sheet| sheet["step"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    let killed = steps();
    folder.interrupt(
        "sheet sweep --resume a.json --checkpoint a.json --device cpu",
        "TERM",
    );
    assert!(
        killed.len() == 3 && killed[0] > 0 && steps()[0] >= killed[0],
        "{killed:?}"
    );
}

#[test]
fn rows_from_older_rules_are_kept_and_run_again_and_never_merged_with_new_ones() {
    let folder = Folder::with_format_1();
    let name = "sheet-sweep.checkpoint.json";
    let earlier = folder.read("sheet-sweep.checkpoint.json");
    let old_hash = folder.read_json(name)["state"]["runs"][0]["state_hash"]
        .as_str()
        .unwrap()
        .to_owned();
    for (flags, kept) in [
        ("", name),
        (
            &format!("--checkpoint {name}")[..],
            "sheet-sweep.checkpoint.old-1.json",
        ),
    ] {
        let said = complaint(
            &folder.run(&format!("sheet sweep --resume {name} {flags} --out a.csv")),
            0,
        );
        assert!(
            said.contains("version 1 of the rules")
                && said.contains("run again")
                && folder.read(kept) == earlier
        );
        assert!(
            folder.read("a.csv").lines().count() == 3 && !folder.read("a.csv").contains(&old_hash)
        );
    }

    assert_eq!(
        folder.json("sheet merge sheet-sweep.shard.json")["rules"],
        1
    );
    folder.shards("sheet sweep scene.toml --repeats 2 --seconds 0.1", 2);
    for shard in ["1", "2"] {
        let mut old = folder.read_json(&format!("{shard}.json"));
        old.as_object_mut()
            .unwrap()
            .retain(|key, _| !["rules", "checksum", "commit"].contains(&key.as_str()));
        folder.write(&format!("old-{shard}.json"), old);
    }
    assert_eq!(folder.json("sheet merge old-1.json old-2.json")["rules"], 1);
    folder.refuses(
        "sheet merge 1.json old-2.json",
        "old-2.json was made under version 1 of the rules",
    );
}
