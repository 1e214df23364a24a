use serde_json::{Value, json};

use super::{Folder, numbers, parsed};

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
        "lander sweep --vary gravity=3,9 --vary wind=0,30 --worlds 50 --controller neural",
        "lander compare --seeds 1:3 --budget 64 --test-worlds 9 --controller neural --population 8",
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
        ("compare --optimizers es,ga,es", "es is listed twice"),
        ("evaluate --gravity 0", "gravity is 0"),
        ("fly --sensor-noise nan", "--sensor-noise"),
        ("evaluate --config pluto", "pluto"),
        ("evolve --hidden 8", "--controller neural"),
        ("evolve --controller neural --hidden 8,65", "hidden layer 2"),
        ("evolve --controller neural --hidden 2,2,2,2", "at most 3"),
        (
            "evolve --controller neural --optimizer cmaes --population 1e6",
            "514 genes",
        ),
        ("evolve --learning-rate 0.1", "is for es"),
        (
            "evaluate --controller neural --decide-every 2",
            "leave the flag out",
        ),
        ("sweep --vary gravty=1,2", "gravity"),
        ("sweep --vary ridge=0:2:1", "ridge is 2"),
        ("sweep --vary wind=1,2 --wind 3", "both varied and set"),
    ] {
        folder.refuses(&format!("lander {flags}"), naming);
    }
}

#[test]
fn every_failure_is_listed_and_is_the_flight_that_fly_shows() {
    let folder = Folder::new();
    for device in ["cpu", "gpu"] {
        let flags = format!("--wind 24 --gust 9 --seed 5 --device {device}");
        let result = folder.json(&format!(
            "lander evaluate --worlds 3000 --per-world all.csv --failures failed.csv {flags}"
        ));
        let [all, failed] = ["all.csv", "failed.csv"].map(|name| folder.read(name));
        assert!(all.starts_with(
            "world,outcome,cause,fitness,time_s,fuel_left_s,sink,drift,tilt,miss_m\n"
        ));
        assert!(
            all.lines()
                .filter(|line| !line.contains(",landed,,"))
                .eq(failed.lines())
        );
        let rows = Vec::from_iter(
            failed
                .lines()
                .skip(1)
                .map(|line| Vec::from_iter(line.split(','))),
        );
        assert_eq!(
            (all.lines().count(), &result["landed"]),
            (3001, &json!(3000 - rows.len()))
        );
        assert!(rows.len() > 20);
        for row in rows.iter().step_by(rows.len() / 4) {
            let flight = folder.json(&format!("lander fly --world {} {flags}", row[0]));
            assert_eq!(
                [&flight["outcome"], &flight["cause"], &flight["fitness"]],
                [
                    &json!(row[1]),
                    &json!(row[2]),
                    &json!(row[3].parse::<f64>().unwrap())
                ]
            );
        }
    }
}

#[test]
fn a_point_of_a_sweep_is_an_evaluation_with_that_setting() {
    let folder = Folder::new();
    folder.write("ours.toml", "thrust = 16\nfuel = 3\nseed = 9");
    let flags = "--config ours.toml --fuel 14 --worlds 300 --device cpu";
    let sweep = folder.json(&format!(
        "lander sweep --vary gravity=9:18:3 --plot map.svg {flags}"
    ));
    let points = sweep["points"].as_array().unwrap();
    for (point, gravity) in points.iter().zip([9, 12, 15, 18]) {
        let alone = folder.json(&format!(
            "lander evaluate --gravity {gravity} --thrust 16 --fuel 14 --seed 9 --worlds 300 --device cpu"
        ));
        assert_eq!(point["mean_fitness"], alone["mean_fitness"]);
    }
    // An engine that is weaker than gravity cannot slow a fall.
    assert!(points[0]["landed"].as_u64() > Some(290) && points[3]["landed"] == 0);
    assert!(folder.read("map.svg").contains("gravity (m/s²)"));
}

#[test]
fn a_network_is_bred_again_by_its_files_command_and_is_served_under_a_requests_settings() {
    let folder = Folder::new();
    let bred = folder.json(
        "lander evolve --controller neural --hidden 3,2 --decide-every 6 --population 9 --ridge 0.5 \
         --generations 3 --champion-worlds 20 --device cpu --out net.toml",
    );
    let file: toml::Table = folder.read("net.toml").parse().unwrap();
    let made_by = file["made_by"].as_str().unwrap().replace("fieldtrial ", "");
    folder.json(&format!("{made_by} --device cpu --out again.toml"));
    assert_eq!(folder.read("again.toml"), folder.read("net.toml"));
    assert_eq!(
        folder.json("lander evaluate net.toml --worlds 1")["settings"]["hidden"],
        json!([3, 2])
    );

    let fitness = |flags: &str, settings: Value| {
        let line = format!("lander serve --controller neural --hidden 3,2 --device cpu {flags}");
        let request = json!({ "genomes": [bred["champion"]["genes"]], "settings": settings });
        let mut serve = assert_cmd::Command::from_std(folder.command(&line));
        parsed(&serve.write_stdin(request.to_string()).output().unwrap(), 0)["fitness"].clone()
    };
    let on_mars = fitness("--gravity 3.71", json!({}));
    assert_eq!(fitness("--gravity 20", json!({ "gravity": 3.71 })), on_mars);
    assert_ne!(fitness("", json!({})), on_mars);
}

#[test]
fn a_shipped_pilot_goes_by_name_and_a_planet_brings_its_own() {
    let folder = Folder::new();
    let landed =
        |words| folder.json(&format!("lander evaluate --worlds 200 {words}"))["landed"].clone();
    assert_eq!(landed("--config moon"), 200);
    assert_eq!(landed("Moon --gravity 2 --wind 0 --time-limit 50"), 200);
    assert_eq!(landed("fair --config moon"), 0);
    folder.refuses("lander evaluate mon", "the nearest is \"moon\"");
    folder.refuses("lander evaluate --config venus", "moon, mars, flat, hard");
}

#[test]
fn another_weather_overrides_a_configs_wind_but_not_a_flags() {
    let result =
        Folder::new().json("lander fly --config mars --weather storm --gust 4 --spread 0.5");
    assert_eq!(
        [&result["settings"]["wind"], &result["settings"]["gust"]],
        [18.0, 4.0]
    );
    let own_gravity = result["gravity"].as_f64().unwrap() / 3.71;
    assert!((0.5..1.5).contains(&own_gravity) && (own_gravity - 1.0).abs() > 1e-3);
}
