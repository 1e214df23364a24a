//! Lost devices, full disks, kills, signals and closed pipes.

use super::{Folder, complaint, numbers, parsed};

#[test]
fn a_device_lost_in_a_batch_keeps_what_was_finished_and_the_twin_goes_on() {
    let folder = Folder::new();
    // With each lab's pass remembered, the submissions that are counted are the job's own.
    for line in [
        "race run",
        "lander evaluate --worlds 1",
        "sheet run four-fields --seconds 0",
    ] {
        folder.json(&format!("{line} --device gpu"));
    }
    let lose = |at: u32, line: &str| {
        let output = folder
            .command(&format!("{line} --device gpu --json"))
            .env("FIELDTRIAL_LOSE_DEVICE_AT", at.to_string())
            .output()
            .unwrap();
        assert!(complaint(&output, 1).contains("--device cpu"));
        output
    };
    let race = parsed(&lose(14, "race run --trials 1e6 --checkpoint race.json"), 1);
    assert!(race["partial"] == true && (1..1_000_000).contains(&race["trials"].as_u64().unwrap()));
    assert_eq!(
        folder.json("race run --resume race.json --device cpu")["trials"],
        1_000_000
    );

    let search = parsed(
        &lose(
            30,
            "race break-even --vary hare-error=60:100 --trials 2e4 --along hare-rate=3,3.1,3.2,3.3",
        ),
        1,
    );
    assert!(search["partial"] == true && search["boundary"].is_array());

    let choosing = parsed(
        &lose(12, "lander evolve --generations 2 --champion-worlds 1e7"),
        1,
    );
    assert!(choosing["generations"][1].is_object() && choosing["champion"].is_null());
    assert!(
        parsed(&lose(10, "lander evaluate --worlds 1e7"), 1)["flights"]
            .as_u64()
            .unwrap()
            > 0
    );
    let bred = parsed(
        &lose(
            12,
            "lander evolve --generations 20 --checkpoint lander.json",
        ),
        1,
    );
    let resumed =
        folder.json("lander evolve --resume lander.json --device cpu --champion-worlds 20");
    assert!(
        resumed["generations"][1] == bred["generations"][1]
            && resumed["generations"][19].is_object()
    );

    folder.write(
        "a.toml",
        "format = 1\nseconds = 0.05\nsize_mm = [8, 8]\nprobe = { name = 'p', at_mm = [4, 4] }",
    );
    let sweep = "sheet sweep a.toml --repeats 40";
    assert!(
        parsed(&lose(150, &format!("{sweep} --checkpoint sweep.json")), 1)["runs"]
            .as_u64()
            .unwrap()
            > 0
    );
    assert_eq!(
        numbers(folder.json("sheet sweep --resume sweep.json --device cpu")),
        numbers(folder.json(&format!("{sweep} --device cpu")))
    );
    lose(60, "sheet run a.toml --seconds 1000 --series a.csv");
    assert!(folder.read("a.csv").lines().count() > 2);
}

/// Each writes more than 1 KB to `kept`.
const WRITERS: [&str; 7] = [
    "race run --trials 500 --per-trial kept",
    "race sweep --vary hare-error=0:99:1 --trials 9 --out kept",
    "race run --trials 500 --checkpoint kept",
    "lander evolve --generations 2 --champion-worlds 9 --checkpoint kept",
    "sheet run four-fields --seconds 0.2 --save kept",
    "sheet run four-fields --seconds 0.2 --every 0.02 --series kept",
    "sheet sweep four-fields --seconds 0.1 --repeats 4 --out kept",
];

#[test]
fn a_full_disk_or_a_kill_in_the_middle_of_a_write_leaves_the_earlier_file() {
    let folder = Folder::new();
    folder.write("kept", "earlier");
    for line in WRITERS {
        // Past the limit on a file's size a write fails, as on a full disk; or, unless its signal
        // is ignored, kills.
        let full = folder.shell(&format!(
            "trap '' XFSZ; ulimit -f 1; exec fieldtrial {line} --device cpu"
        ));
        assert!(complaint(&full, 1).contains("cannot write kept"), "{line}");
        let killed = folder.shell(&format!(
            "ulimit -c 0; ulimit -f 1; exec fieldtrial {line} --device cpu"
        ));
        assert!(
            killed.status.code().is_none() && folder.read("kept") == "earlier",
            "{line}"
        );
    }
}

#[test]
fn a_path_that_cannot_be_written_is_found_before_the_work() {
    let folder = Folder::new();
    let endless = [
        "race run --trials 1e14 --plot",
        "lander evolve --generations 1e6 --out",
        "sheet run picnic --seconds 1e6 --save",
        "sheet sweep picnic --repeats 1e6 --out",
    ];
    for (line, path) in endless
        .into_iter()
        .flat_map(|line| ["/proc/a.png", "missing/a.png"].map(|path| (line, path)))
    {
        folder.refuses(&format!("{line} {path}"), &format!("cannot write {path}"));
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    for line in [
        "sources",
        "sheet facts --json",
        "race run",
        "completions bash",
        "devices",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            complaint(&folder.command(line).stdout(writer).output().unwrap(), 1),
            "",
            "{line}"
        );
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = Folder::new();
    let mut child = folder.start(
        &["--ignore-signal=HUP,INT"],
        "race run --trials 1e14 --device cpu --threads 1",
    );
    ["HUP", "INT"]
        .into_iter()
        .for_each(|signal| super::send(signal, &child));
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(child.try_wait().unwrap().is_none());
    super::send("TERM", &child);
    assert_eq!(
        parsed(&child.wait_with_output().unwrap(), 130)["partial"],
        true
    );
    // Without `nohup`, a lost terminal still ends it tidily.
    folder.interrupt("race run --trials 1e14 --device cpu --threads 1", "HUP");
}

#[test]
fn one_failed_write_spoils_neither_the_result_nor_the_other_outputs() {
    let folder = Folder::new();
    // Files may have 1 KB, which each of these outgrows; a pipe has no such limit.
    let short_of_room = |line: &str| {
        let output = folder.shell(&format!(
            "trap '' XFSZ; ulimit -f 2; exec fieldtrial {line} --device cpu --json"
        ));
        (parsed(&output, 1), complaint(&output, 1))
    };
    let (shard, said) =
        short_of_room("race run --trials 5e4 --shard 1/1 --checkpoint a.json --per-trial b.csv");
    assert!(
        shard["partial"] == false
            && said.contains("cannot write a.json")
            && said.contains("cannot write b.csv")
    );
    folder.write("shard.json", shard);
    assert_eq!(folder.json("race merge shard.json")["trials"], 50_000);

    folder.write(
        "a.toml",
        "format = 1\nseconds = 1\nsize_mm = [8, 8]\nprobe = { name = 'p', at_mm = [4, 4] }",
    );
    let (sheet, said) =
        short_of_room("sheet run four-fields --seconds 0.1 --save a.sheet --checkpoint b.sheet");
    assert!(
        sheet["partial"] == false
            && sheet["t_s"] == 0.1
            && said.matches("cannot write").count() == 2
    );
    let (_, said) = short_of_room("sheet run a.toml --series a.csv --png a.png");
    assert!(said.contains("cannot write a.png") && folder.read("a.csv").lines().count() == 3);
}
