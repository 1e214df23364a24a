//! Shards and checkpoints that have been changed since they were written.

use serde_json::{Value, json};

use super::{Folder, numbers};

/// As `jq --sort-keys` would print it: keys in another order, and whole numbers without a point.
fn reformatted(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .iter()
            .rev()
            .map(|(key, value)| (key.clone(), reformatted(value)))
            .collect(),
        Value::Array(items) => items.iter().map(reformatted).collect(),
        Value::Number(number) => number
            .as_f64()
            .filter(|x| x.fract() == 0.0)
            .map_or(value.clone(), |x| json!(x as i64)),
        _ => value.clone(),
    }
}

/// The JSON pointer of each number.
fn numbers_in(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, value)| numbers_in(value, &format!("{pointer}/{key}")))
            .collect(),
        Value::Array(items) => (0..)
            .zip(items)
            .flat_map(|(n, value)| numbers_in(value, &format!("{pointer}/{n}")))
            .collect(),
        Value::Number(_) => vec![pointer.into()],
        _ => Vec::new(),
    }
}

#[test]
fn a_new_file_survives_reformatting_and_no_changed_number() {
    let folder = Folder::with_format_1();
    for (job, again) in [
        ("race run --trials 9", "race merge"),
        ("race sweep --vary radius=1,2 --trials 9", "race merge"),
        ("lander evaluate --worlds 9", "lander merge"),
        (
            "lander compare --seeds 1,2 --budget 15 --test-worlds 2",
            "lander merge",
        ),
        ("sheet sweep scene.toml --seconds 0.1", "sheet merge"),
        ("race run --trials 9", "race run --resume"),
        (
            "race sweep --vary radius=1,2 --trials 9",
            "race sweep --resume",
        ),
        (
            "lander evolve --generations 2 --champion-worlds 2",
            "lander evolve --resume",
        ),
        (
            "sheet sweep scene.toml --seconds 0.1",
            "sheet sweep --resume",
        ),
    ] {
        let (stored, parts) = if again.ends_with("merge") {
            (
                folder.json(&format!("{job} --device cpu --shard 1/1")),
                &["job", "totals"][..],
            )
        } else {
            folder.json(&format!("{job} --device cpu --checkpoint b.json"));
            (folder.read_json("b.json"), &["state"][..])
        };
        let again = format!("{again} a.json --device cpu");
        folder.write("a.json", format!("\u{feff}{:#}\r\n", reformatted(&stored)));
        assert_eq!(
            numbers(folder.json(&again)),
            numbers(folder.json(&format!("{job} --device cpu"))),
            "{job}"
        );
        let all: Vec<String> = parts
            .iter()
            .flat_map(|part| numbers_in(&stored[part], &format!("/{part}")))
            .collect();
        for pointer in all.iter().step_by(all.len().div_ceil(12)) {
            let mut changed = stored.clone();
            let number = changed.pointer_mut(pointer).unwrap();
            *number = number.as_u64().map_or_else(
                || json!(number.as_f64().unwrap() + 1e-9),
                |whole| json!(whole + 1),
            );
            folder.write("a.json", changed);
            folder.refuses(&again, "a.json is damaged");
        }
    }
}

#[test]
fn an_old_file_without_a_checksum_is_refused_if_it_holds_what_cannot_be() {
    let folder = Folder::with_format_1();
    let [ga, cmaes] = ["ga", "cmaes"].map(|name| format!("/state/evolution/optimizer/{name}"));
    for (name, line, pointer, value) in [
        (
            "lander-evaluate.shard",
            "lander merge",
            "/totals/0/points",
            json!(9_999_999_999u64),
        ),
        (
            "lander-evaluate.shard",
            "lander merge",
            "/totals/0/points",
            json!(7),
        ),
        (
            "lander-evaluate.shard",
            "lander merge",
            "/totals/0/steps",
            json!(99_999_999),
        ),
        (
            "lander-evaluate.shard",
            "lander merge",
            "/job/genomes/0/3",
            json!(1.5),
        ),
        (
            "race-sweep.shard",
            "race merge",
            "/totals/points/0/whole/hare/finished",
            json!(9999),
        ),
        (
            "race-sweep.shard",
            "race merge",
            "/totals/points/0/whole/hare/median_s",
            json!(-5),
        ),
        (
            "race-sweep.shard",
            "race merge",
            "/totals/points/0/whole/hare_win_rate",
            json!(0.123),
        ),
        (
            "race-sweep.shard",
            "race merge",
            "/totals/points/0/whole/wilson95/0",
            json!(0.01),
        ),
        (
            "race-sweep.shard",
            "race merge",
            "/totals/points/0/whole/ties",
            json!(1),
        ),
        (
            "race-run.checkpoint",
            "race run --resume",
            "/state/totals/points/0/open/times/0/0/0",
            json!(4_000_000),
        ),
        (
            "sheet-sweep.shard",
            "sheet merge",
            "/totals/0/probes/0/1/ph",
            json!(24.2),
        ),
        (
            "sheet-sweep.shard",
            "sheet merge",
            "/totals/0/burnt_mm2",
            json!(1e9),
        ),
        (
            "sheet-sweep.checkpoint",
            "sheet sweep --resume",
            "/state/runs/0/delivered",
            json!(-1),
        ),
        (
            "lander.checkpoint",
            "lander evolve --resume",
            &format!("{ga}/tournament"),
            json!(3_000_000_000_000u64),
        ),
        (
            "lander.checkpoint",
            "lander evolve --resume",
            &format!("{ga}/mutation"),
            json!(0.35),
        ),
        (
            "lander.checkpoint",
            "lander evolve --resume",
            "/state/evolution/history/0/best_fitness",
            json!(5.7),
        ),
        (
            "cmaes.checkpoint",
            "lander evolve --resume",
            &format!("{cmaes}/size"),
            json!(3_000_000_000u64),
        ),
        (
            "cmaes.checkpoint",
            "lander evolve --resume",
            &format!("{cmaes}/covariance/0/1"),
            json!(0.9),
        ),
    ] {
        let mut stored = folder.read_json(&format!("{name}.json"));
        *stored.pointer_mut(pointer).expect(pointer) = value;
        folder.write("a.json", stored);
        folder.refuses(&format!("{line} a.json"), "a.json is damaged");
    }
}
