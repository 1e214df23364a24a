//! The largest inputs, in 2 GB of memory. The quadratic ones among them would take hours.

use std::io::Write;

use super::{Folder, complaint};

impl Folder {
    fn capped(&self, line: &str) -> std::process::Output {
        self.shell(&format!(
            "ulimit -v 2000000; exec fieldtrial --device cpu --threads 2 {line}"
        ))
    }

    #[track_caller]
    fn runs_capped(&self, line: &str) {
        complaint(&self.capped(line), 0);
    }

    fn count_in(&self, name: &str, text: &str) -> usize {
        self.read(name).matches(text).count()
    }
}

#[test]
fn each_limit_is_refused_within_2_gb_and_ten_times_the_usual_work_runs() {
    let folder = Folder::new();
    let capped = |line: &str| folder.capped(line);
    let action = |keys: &str| format!("action = {{ path_mm = [1, 1], {keys} }}");
    let scenes = [
        ("size_mm = [2049, 2049]".into(), "4096 × 4096"),
        (
            "size_mm = [2048, 2048]".into(),
            "more than this machine's memory can hold",
        ),
        ("cell_mm = 0.09".into(), "from 0.1 to 4"),
        ("cell_mm = 4.1".into(), "from 0.1 to 4"),
        (action("tool = 'nest', count = 4000001"), "4000000"),
        (
            action("tool = 'animal', species = 'fly', count = 1001"),
            "1000",
        ),
        ("#".repeat(16_000_000), "16 MB"),
    ];
    for (text, naming) in scenes {
        folder.write("a.toml", format!("format = 1\n{text}"));
        assert!(
            complaint(&capped("sheet run a.toml"), 2).contains(naming),
            "{naming}"
        );
    }
    for (line, naming) in [
        ("race run --trials 1000000000000001", "trials"),
        ("race run --time-limit 400000", "steps"),
        (
            "race sweep --vary hare-error=0:100:0.1 --vary hare-rate=1:2:0.001",
            "points",
        ),
        ("lander evolve --population 1000001", "population"),
        ("sheet sweep blank --repeats 1000001", "repeats"),
    ] {
        assert!(complaint(&capped(line), 2).contains(naming), "{line}");
    }
    folder.write(
        "a.toml",
        format!(
            "format = 1\nseconds = 0.1\nsize_mm = [980, 727]\ncell_mm = 1\n{}",
            action("tool = 'nest', count = 1e5")
        ),
    );
    for line in [
        "race run --trials 5000",
        "lander evaluate --worlds 1e5",
        "lander evolve --population 150 --champion-worlds 99",
        "sheet run a.toml",
    ] {
        complaint(&capped(line), 0);
    }
}

#[test]
fn a_sweep_of_a_million_points_is_printed_and_its_table_drawn() {
    let folder = Folder::new();
    let grid =
        "--vary hare-error=0:99.9:0.1 --vary hare-rate=1:1.999:0.001 --trials 1 --time-limit 0.1";
    folder.runs_capped(&format!("race sweep {grid} --out a.csv --json > a.json"));
    assert_eq!(folder.count_in("a.json", "hare_wins"), 1_000_000);
    folder.runs_capped("race plot a.csv");
}

#[test]
fn a_million_genomes_are_flown_as_a_shard_and_merged() {
    let folder = Folder::new();
    folder.write(
        "a.csv",
        format!("{}1\n", "0.1234567890123,".repeat(14)).repeat(1_000_000),
    );
    folder.runs_capped("lander evaluate --genomes a.csv --worlds 1 --shard 1/1 --json > a.json");
    folder.runs_capped("lander merge a.json --json > b.json");
    assert_eq!(folder.count_in("b.json", "mean_fitness"), 1_000_001);
}

#[test]
fn the_longest_path_and_the_most_actions_are_read_and_begun() {
    let folder = Folder::new();
    let points = |count: usize| {
        (0..count)
            .map(|n| format!("[{},{}],", n % 7, n / 7 % 9))
            .collect::<String>()
    };
    let winding: String = (0..200_000)
        .map(|n| format!("[{:.3},{}],", f64::from(n) / 700.0, 100 + n % 2))
        .collect();
    let scouts = (0..80_000).map(|n| {
        format!(
            "{{tool='{},path_mm=[{},{}]}},",
            ["scout'", "nest',count=1"][n % 2],
            n % 300,
            n / 400
        )
    });
    for actions in [
        format!("{{tool='wall',path_mm=[{}]}}", points(2_660_000)),
        format!("{{tool='nest',count=2e5,path_mm=[{winding}]}}"),
        scouts.collect(),
        "{tool='lid',path_mm=[1,1],at_s=9},".repeat(450_000),
    ] {
        folder.write(
            "a.toml",
            format!("format = 1\nseconds = 0.05\naction = [{actions}]"),
        );
        folder.runs_capped("sheet run a.toml");
    }
}

#[test]
fn a_save_that_unpacks_to_too_much_is_refused_and_no_error_quotes_much() {
    let folder = Folder::new();
    let start = r#"{"format":1,"kind":"sheet save","#;
    for (first, filling, megabytes, naming) in [
        (r#""sheet":{"tiles":["#, "0,", 600, "500 MB"),
        (r#""sheet":{"scene":""#, "a", 200, "100 MB"),
        (
            r#""series":{"rows":[{"probes":["#,
            r#"["",{}],"#,
            30,
            "1,000,000 readings",
        ),
        (r#""sheet":{"step":""#, "a", 20, "not a whole sheet save"),
    ] {
        let file = std::fs::File::create(folder.0.path().join("a.sheet")).unwrap();
        let mut packed = flate2::write::GzEncoder::new(file, flate2::Compression::new(2));
        let megabyte = filling.repeat(1_000_000 / filling.len());
        write!(packed, "{start}{first}").unwrap();
        (0..megabytes).for_each(|_| packed.write_all(megabyte.as_bytes()).unwrap());
        packed
            .write_all(b"\"}}")
            .and_then(|()| packed.finish())
            .unwrap();
        let said = complaint(&folder.capped("sheet run a.sheet"), 2);
        assert!(said.contains(naming) && said.len() < 1000, "{said}");
    }
    let long = "é".repeat(400_000);
    for (text, line) in [
        (format!("format = 1\n'{long}' = 1"), "sheet run a"),
        (
            format!("format = 1\naction = {{ tool = '{long}' }}"),
            "sheet run a",
        ),
        (
            format!(r#"{{"format": 1, "kind": "{long}"}}"#),
            "race merge a",
        ),
        (format!(r#"{{"format": "{long}"}}"#), "race run --resume a"),
        (
            format!("{}{long}", "0.5,".repeat(14)),
            "lander evaluate --genomes a",
        ),
    ] {
        folder.write("a", text);
        assert!(
            complaint(&folder.capped(line), 2).chars().count() < 1000,
            "{line}"
        );
    }
}
