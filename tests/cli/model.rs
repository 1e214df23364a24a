//! `fieldtrial model`.

use serde_json::json;

use super::{Folder, complaint, numbers, parsed};

const DICE: &str = "
override sides: u32 = 6;
override trials: f32 = 1.0;
struct State { throws: u32, last: u32 }
struct Outcome { trial: u32, at_once: bool, far: f32 }
fn start() -> State { return State(); }
fn advance(s: ptr<function, State>) -> bool {
    (*s).last = random_u32() % sides;
    (*s).throws += 1u;
    return (*s).last != 0u;
}
fn finish(s: State) -> Outcome {
    return Outcome(s.throws, s.throws == 1u, 1e6 + trials * random_normal());
}";

fn with_dice() -> Folder {
    let folder = Folder::new();
    folder.write("dice.wgsl", DICE);
    folder
}

#[test]
fn a_run_gives_the_contracts_fields_and_files_that_agree_with_them() {
    let folder = with_dice();
    let result = folder.json(
        "model run dice.wgsl --trials 3000 --set Sides=4 --max-steps 9 --per-trial each.csv \
         --histogram bins.csv --out row.csv --plot all.png",
    );
    assert_eq!(result["settings"], json!({ "sides": 4, "trials": 1.0 }));
    let keys = |name: &str| Vec::from_iter(result["outcomes"][name].as_object().unwrap().keys());
    assert_eq!(keys("at_once"), ["count", "rate", "wilson95"]);
    let of_a_number = "mean mean95 sd min max p05 median p95 not_finite";
    assert_eq!(keys("far"), Vec::from_iter(of_a_number.split(' ')));

    let each = folder.read("each.csv");
    assert!(each.starts_with("trial,outcome_trial,at_once,far,finished\n0,"));
    assert_eq!(each.lines().count(), 3001);
    assert_eq!(result["unfinished"], each.matches(",,,,false").count());
    let at_once = each.matches(",1,true,").count();
    assert_eq!(result["outcomes"]["at_once"]["count"], at_once);
    assert!(
        folder
            .read("bins.csv")
            .contains(&format!("trial,1,1,{at_once}\n"))
    );
    let row = folder.read("row.csv");
    assert!(row.starts_with("sides,setting_trials,seed,trials,unfinished,trial_mean,"));
    assert!(folder.png("all.png").0 >= 1000);

    let trace = folder.json("model trace dice.wgsl --trial 2999 --set sides=4 --out steps.csv");
    let throws = &trace["outcome"]["trial"];
    assert!(each.contains(&format!("\n2999,{throws},")) && trace["steps"] == *throws);
    assert!(
        folder
            .read("steps.csv")
            .starts_with("step,throws,last\n0,0,0\n1,1,")
    );
}

#[test]
fn shards_equal_one_run_and_a_sweeps_point_equals_a_run_and_compiles_nothing() {
    let folder = with_dice();
    let run = "model run dice.wgsl --trials 700001 --seed 5 --set sides=3";
    let sweep = "model sweep dice.wgsl --trials 5000 --vary sides=2:5:1 --vary trials=1,2";
    for job in [run, sweep] {
        let files = folder.shards(job, 3);
        let merged = folder.json(&format!("model merge {files} --plot merged.svg"));
        assert_eq!(numbers(merged), numbers(folder.json(job)));
    }
    // On hardware the steps go one at a time, and the device adds up.
    let mut as_hardware = folder.command(&format!("{run} --json"));
    as_hardware.env("FIELDTRIAL_AS_HARDWARE", "1");
    let as_hardware = parsed(&as_hardware.output().unwrap(), 0);
    assert_eq!(numbers(as_hardware), numbers(folder.json(run)));

    let mut logged = folder.command(&format!("{sweep} --json"));
    let output = logged.env("RUST_LOG", "fieldtrial=debug").output().unwrap();
    assert_eq!(
        complaint(&output, 0)
            .matches("compiled model_trials")
            .count(),
        1
    );
    let point = &parsed(&output, 0)["points"][5];
    let alone = folder.json("model run dice.wgsl --trials 5000 --set sides=4 --set trials=2");
    assert_eq!(point["far_sd"], alone["outcomes"]["far"]["sd"]);
    assert_eq!(
        point["at_once_count"],
        alone["outcomes"]["at_once"]["count"]
    );

    folder.write("dice.wgsl", DICE.replace("1e6", "2e6"));
    folder.write("3.json", folder.json(&format!("{sweep} --shard 3/3")));
    folder.refuses("model merge 1.json 2.json 3.json", "another job");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_was_stopped_goes_on_to_the_same_result_without_its_file() {
    let folder = with_dice();
    let job = "model run dice.wgsl --trials 4e6 --set sides=100";
    let whole = folder.json(job);
    let stopped = folder.interrupt(&format!("{job} --checkpoint c.json"), "INT");
    assert!((1..4_000_000).contains(&stopped["trials"].as_u64().unwrap()));
    folder.refuses(
        "model run --resume c.json --set sides=5",
        "--set sides is 5",
    );
    folder.refuses(
        "model run ruin --resume c.json",
        "not the checkpoint's model",
    );
    let endless = "model run dice.wgsl --set sides=4e9 --max-steps 4e9";
    assert_eq!(folder.interrupt(endless, "TERM")["trials"], 0);
    folder.write("dice.wgsl", "");
    assert_eq!(
        numbers(folder.json("model run --resume c.json")),
        numbers(whole)
    );
}

#[test]
fn what_the_first_release_of_models_stored_still_opens() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/models-1");
    let folder = Folder::new();
    for name in ["run.json", "sweep-1.json", "sweep-2.json"] {
        folder.write(
            name,
            std::fs::read_to_string(format!("{stored}/{name}")).unwrap(),
        );
    }
    let fresh = folder.json("model run ruin --trials 300");
    assert_eq!(
        folder.json("model run --resume run.json")["outcomes"],
        fresh["outcomes"]
    );
    let fresh = folder.json("model sweep ruin --trials 100 --vary goal=15,20,25");
    assert_eq!(
        folder.json("model merge sweep-1.json sweep-2.json")["points"],
        fresh["points"]
    );
}

#[test]
fn bad_input_is_refused_by_name() {
    let folder = with_dice();
    folder.write("spin.wgsl", DICE.replace("(*s).throws += 1u;", "loop { }"));
    for (line, naming) in [
        ("run", "needs a model"),
        ("run riun", "\"ruin\""),
        ("run gone.wgsl", "cannot read gone.wgsl"),
        ("run spin.wgsl", "spin.wgsl:9: "),
        ("trace spin.wgsl", "spin.wgsl:9: "),
        ("run dice.wgsl --set sids=3", "\"sides\""),
        ("run dice.wgsl --set sides=2.5", "no fractions"),
        ("run dice.wgsl --max-steps 0", "max-steps is 0"),
        ("run dice.wgsl --device cpu", "software adapter"),
        ("run dice.wgsl --out dice.wgsl", "would replace the input"),
        (
            "sweep dice.wgsl --vary sides=2,3 --set sides=4",
            "set and varied",
        ),
        (
            "sweep dice.wgsl --vary sides=2,3 --plot p.png --column farr",
            "\"far\"",
        ),
    ] {
        folder.refuses(&format!("model {line}"), naming);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_it_says_what_to_install_and_a_faulty_one_is_not_believed() {
    let folder = Folder::new();
    let mut without = folder.command("model run ruin");
    without.env("WGPU_BACKEND", "metal");
    let said = complaint(&without.output().unwrap(), 1);
    assert!(said.contains("apt install mesa-vulkan-drivers") && !said.contains("--device cpu"));
    for fault in ["PHILOX_ROUNDS=9", "FLOAT_GAP_BITS=9"] {
        let mut faulty = folder.command("model run ruin");
        faulty.env("FIELDTRIAL_WRONG_CONSTANT", fault);
        assert!(complaint(&faulty.output().unwrap(), 1).contains("other results"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn two_adapters_are_compared_trial_by_trial() {
    let folder = with_dice();
    let result = folder.json("model verify dice.wgsl --trials 3000 --tolerance 0");
    assert_eq!(
        [&result["passed"], &result["trials"]],
        [&json!(true), &json!(3000)]
    );
    let mut alone = folder.command("model verify dice.wgsl");
    alone
        .env("WGPU_BACKEND", "vulkan")
        .env("CUDA_VISIBLE_DEVICES", "");
    assert!(complaint(&alone.output().unwrap(), 1).contains("needs two adapters"));
}

#[test]
fn a_sweep_says_what_it_leaves_out() {
    let folder = Folder::new();
    folder.write(
        "odd.wgsl",
        DICE.replace("random_normal()", "sqrt(random_normal())"),
    );
    let output = folder.run("model sweep odd.wgsl --vary sides=2,3 --max-steps 2 --plot p.svg");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.contains("still going after 2 steps") && table.contains("Left out of far: "));
    let plot = folder.read("p.svg");
    assert!(plot.contains("unfinished trials") && plot.contains("mean of far, where finite"));
}

#[test]
fn a_printed_example_is_the_example() {
    let folder = Folder::new();
    assert_eq!(
        folder.json("model examples")["examples"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    let text = String::from_utf8(folder.run("model examples Birthday").stdout).unwrap();
    folder.write(
        "mine.wgsl",
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
    let [mine, shipped] =
        ["mine.wgsl", "birthday"].map(|it| folder.json(&format!("model run {it}")));
    assert_eq!(numbers(mine), numbers(shipped));
}
