use serde_json::{Value, json};

use super::{Folder, numbers};

#[test]
fn evolution_on_the_gpu_breeds_a_pilot_that_lands_on_unseen_worlds() {
    let folder = Folder::new();
    let result = folder.json(
        "lander evolve --device gpu --out pilot.toml --history history.csv --plot history.svg",
    );
    assert!(
        result["first_landing_generation"].is_u64() && result["generations"][99]["flights"] == 15
    );
    assert!(
        folder
            .read("history.csv")
            .starts_with("generation,best_fitness,mean_fitness,landed,flights\n0,")
    );
    let tested = folder.json("lander evaluate pilot.toml --worlds 2000 --device gpu");
    assert!(tested["landing_rate"].as_f64() > Some(0.9));
    assert_eq!(tested["settings"]["genes"], result["champion"]["genes"]);
}

#[test]
fn a_pilots_file_names_the_command_that_makes_it_again() {
    let folder = Folder::new();
    folder.json(
        "lander evolve --optimizer cmaes --weather storm --sigma 0.1 --generations 4 \
         --champion-worlds 50 --seed 8 --out first.toml",
    );
    let first = folder.read("first.toml");
    folder.json(&format!(
        "{} --out second.toml",
        first
            .split('"')
            .nth(1)
            .unwrap()
            .trim_start_matches("fieldtrial")
    ));
    assert_eq!(first, folder.read("second.toml"));
}

#[test]
fn a_resumed_run_equals_an_unbroken_one_under_both_optimizers() {
    let folder = Folder::new();
    for optimizer in ["ga", "cmaes"] {
        let line = format!(
            "lander evolve --optimizer {optimizer} --population 9 --worlds 3 --champion-worlds \
             100 --device cpu"
        );
        folder.json(&format!("{line} --generations 5 --checkpoint kept.json"));
        let resumed = folder.json("lander evolve --resume kept.json --generations 12 --device cpu");
        assert_eq!(
            numbers(resumed),
            numbers(folder.json(&format!("{line} --generations 12")))
        );
    }
    folder.refuses(
        "lander evolve --resume kept.json --population 10",
        "--population is 10, but the checkpoint has 9",
    );
    folder.refuses(
        "lander evolve --resume kept.json --generations 2",
        "already has 5",
    );
    folder.refuses(
        "race sweep --resume kept.json",
        "this is a lander evolve checkpoint",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_a_checkpoint_that_goes_on_exactly() {
    let folder = Folder::new();
    let line = "lander evolve --worlds 50 --champion-worlds 100 --device cpu";
    let done = folder.interrupt(
        &format!("{line} --generations 1e6 --checkpoint kept.json"),
        "INT",
    )["generations"]
        .as_array()
        .unwrap()
        .len();
    let resumed = folder.json(&format!(
        "lander evolve --resume kept.json --generations {} --device cpu",
        done + 3
    ));
    assert_eq!(
        numbers(resumed),
        numbers(folder.json(&format!("{line} --generations {}", done + 3)))
    );
}

#[test]
fn the_flights_that_fly_shows_are_those_that_evaluate_counts() {
    let folder = Folder::new();
    for device in ["cpu", "gpu"] {
        let flights = [0, 1].map(|world| {
            folder.json(&format!(
                "lander fly --world {world} --weather storm --device {device} --plot flight.png"
            ))
        });
        let total = folder.json(&format!(
            "lander evaluate --worlds 2 --weather storm --device {device}"
        ));
        assert_eq!(
            total["flight_steps"],
            flights
                .iter()
                .map(|flight| flight["trace"].as_array().unwrap().len() - 1)
                .sum::<usize>()
        );
        assert_eq!(
            total["mean_fitness"],
            flights
                .iter()
                .map(|flight| flight["fitness"].as_f64().unwrap())
                .sum::<f64>()
                / 2.0
        );
        assert!(
            flights[0]["outcome"] == "landed"
                && flights[0]["ground"].as_array().unwrap().len() == 61
        );
    }
}

#[test]
fn shards_of_an_evaluation_and_of_a_comparison_merge_exactly() {
    let folder = Folder::new();
    folder.write(
        "genomes.csv",
        format!(
            "Our pilots\n{}\n{}\n",
            ["0,6"; 15].join(";"),
            ["0,7"; 15].join(";")
        ),
    );
    for line in [
        "lander evaluate --genomes genomes.csv --worlds 101 --device gpu",
        "lander compare --seeds 1:4 --budget 200 --test-worlds 50",
    ] {
        let merged = folder.json(&format!(
            "lander merge {} --out merged.csv",
            folder.shards(line, 3)
        ));
        assert_eq!(
            numbers(merged),
            numbers(folder.json(&format!("{line} --out whole.csv")))
        );
        assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));
    }
    folder.json("lander merge 1.json 2.json 3.json --plot both.svg");
    assert!(
        folder.read("both.svg").contains("flights spent")
            && folder.read("whole.csv").contains("\ncmaes,195,4,")
    );
}

#[test]
fn serve_answers_each_line_on_training_worlds_and_survives_a_bad_one() {
    let folder = Folder::new();
    let evolved = folder.json(
        "lander evolve --generations 1 --population 2 --worlds 7 --device cpu --checkpoint \
         kept.json",
    );
    let best = &serde_json::from_str::<Value>(&folder.read("kept.json")).unwrap()["state"]["evolution"]
        ["history"][0]["best"];
    let request = json!({ "genomes": [best], "worlds": 7, "first_world": 0 });
    let mut serve = assert_cmd::Command::from_std(folder.command("lander serve --device cpu"));
    let output = serve
        .write_stdin(format!("{request}\n\n{{\"genomes\": [[1]]}}\n{request}\n"))
        .output()
        .unwrap();
    let replies: Vec<Value> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert_eq!(
        replies[0]["fitness"],
        json!([evolved["generations"][0]["best_fitness"]])
    );
    assert!(
        replies[1]["error"]
            .as_str()
            .unwrap()
            .starts_with("line 3: genome 1")
            && replies[2] == replies[0]
    );
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_bad_setting_exits_2_and_names_itself() {
    let folder = Folder::new();
    folder.write("newer.toml", "format = 2");
    for (flags, naming) in [
        ("evolve --population 2e6", "population"),
        ("evolve --elites 15", "elites is 15"),
        ("evolve --mutation -0.1", "mutation is -0.1"),
        ("evolve --optimizer cmaes --elites 2", "are for ga"),
        ("evolve --weather hail", "--weather"),
        (
            "evolve --generations 1e6 --out nowhere/pilot.toml",
            "nowhere",
        ),
        ("evaluate --worlds 0", "worlds is 0"),
        ("evaluate newer.toml", "format 2 is newer"),
        ("compare --budget 3", "budget is 3"),
        ("compare --seeds 9:1", "--seeds"),
    ] {
        folder.refuses(&format!("lander {flags}"), naming);
    }
}
