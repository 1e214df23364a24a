//! Seeded fuzzing of the parsers that we wrote: whatever they are given, they answer or refuse, and
//! never panic. `FIELDTRIAL_FUZZ_S=300 cargo test fuzz` keeps each at it for that long.

use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::engine::Engine;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::sheet::save::Save;
use crate::sheet::scene::Scene;
use crate::sheet::simulation::Simulation;
use crate::{lander, numbers, race};

type Random = rand_xoshiro::Xoshiro128PlusPlus;

const ODD: &str = "0|-1|-0|1e308|1e-320|nan|inf|1e15|4294967296|18446744073709551616|2147483647|\
                   0.5|1,5|_|e|E+|.|,|:|;|/|=|[|]|[[|]]|{|}|\"|'|\\|#|\n|\r|\t| \
                   |\u{feff}|\u{a0}|−|é|💥|%|true|[]|[1, 2]|\"ant\"|until_s = \
                   1|[[change]]|[[probe]]";

/// So many cases, or as many as fit in the time that the variable asks for.
fn cases(count: u64, mut case: impl FnMut(&mut Random)) {
    let began = Instant::now();
    let seconds = std::env::var("FIELDTRIAL_FUZZ_S").map_or(0, |text| text.parse().unwrap());
    let numbers = (0..).take_while(|&number| number < count || began.elapsed().as_secs() < seconds);
    println!(
        "{} cases",
        numbers
            .map(|number| case(&mut generator(stream(1, FOR_CHECKS, number, 9))))
            .count()
    );
}

/// A few stretches of a text replaced, by odd things or by other stretches of it. A number tends to
/// go whole.
fn mutated(random: &mut Random, seeds: &[&str]) -> String {
    let mut text: Vec<char> = seeds.choose(random).unwrap().chars().collect();
    let odd: Vec<&str> = ODD.split('|').collect();
    for _ in 0..random.random_range(1..4) {
        let [start, from] = [(); 2].map(|()| random.random_range(0..=text.len()));
        let digits = text[start..]
            .iter()
            .take_while(|one| one.is_ascii_digit() || **one == '.')
            .count();
        let end = text.len().min(
            start
                + if digits > 0 {
                    digits
                } else {
                    random.random_range(0..3)
                },
        );
        let new: Vec<char> = match random.random_range(0..4) {
            0 => text[from..]
                .iter()
                .copied()
                .take(random.random_range(0..60))
                .collect(),
            _ => odd.choose(random).unwrap().chars().collect(),
        };
        text.splice(start..end, new);
    }
    text.into_iter().collect()
}

#[test]
fn counts_ranges_and_shards() {
    cases(20_000, |random| {
        let text = mutated(
            random,
            &[
                "1,000,000",
                "1.5e9",
                "0:120:5",
                "-0.3:0.1:0.1",
                "1,2,4",
                "3/8",
                "hare-error=0:9:1",
                "ant.rich_share=0,1",
                "gravity=1:12:1",
            ],
        );
        _ = (
            numbers::parse_count(&text),
            text.parse::<crate::job::shard::Shard>(),
        );
        _ = (
            text.parse::<race::sweep::Axis>(),
            text.parse::<crate::sheet::sweep::Axis>(),
            text.parse::<lander::sweep::Axis>(),
        );
        let values = numbers::parse_values(&text).unwrap_or(vec![0.0]);
        assert!(
            (1..=numbers::MAX_POINTS + 1).contains(&values.len())
                && values.iter().all(|value| value.is_finite()),
            "{text}"
        );
    });
}

/// Whatever naga accepts alone, it must accept when it has been rewritten and joined to the engine.
#[test]
fn models() {
    let examples = crate::model::examples::EXAMPLES.map(|(_, text)| text);
    cases(1500, |random| {
        let text = mutated(random, &examples);
        if let Err(error) = crate::model::Model::parse("m", &text) {
            assert!(!error.to_string().contains("_own"), "{error}\n{text}");
        }
    });
}

#[test]
fn configs_pilots_and_tables() {
    let row = "0.5;0,25;1;0;0.1;0.2;0.3;0.4;0.5;0.6;0.7;0.8;0.9;0.1;0.2\r\n";
    let table = format!("Pilots\n\n{row}{}", row.replace(',', "."));
    let config = "time_limit = 60\ntrials = 1e6\nshorten = true\n[hare]\nerror = 70";
    let network = "format = 1\ndecide_every = 2\n[[layer]]\n\
        weights = [[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -2.5]]\nbiases = [0.5]\n\
        [[layer]]\nweights = [[0.25], [1e-3]]\nbiases = [0, 0]";
    cases(5000, |random| {
        let text = mutated(
            random,
            &[
                include_str!("../assets/pilots/fair.toml"),
                network,
                include_str!("../assets/configs/hard.toml"),
                &table,
                config,
            ],
        );
        _ = (
            lander::pilot_file::parse_pilot(&text),
            lander::genome_table::parse_genomes(&text, Default::default()),
            lander::config::Config::parse(&text),
        );
        _ = text.parse::<race::times::Quantiles>();
        let settings =
            race::settings::Choices::parse(&text).map(|choices| choices.apply(Default::default()));
        if let Some(settings) = settings
            .ok()
            .filter(|settings| settings.check().is_ok() && settings.time_limit < 1e3)
        {
            assert_eq!(
                race::run(&Engine::twin(), &settings, 1, 2).unwrap().trials,
                2,
                "{text}"
            );
        }
    });
}

#[test]
fn designs_and_settings() {
    let colony = crate::sheet::scene::shipped::named("ant-colony").unwrap();
    let design = "Doses\naction.food.grams;action.nest.path_mm;pace\n0,5;[9, 9];life\n";
    cases(1000, |random| {
        _ = crate::sheet::sweep::design::Design::parse(&mutated(random, &[design]), &colony);
        let setting = mutated(random, &["action.nest.path_mm=[[1, 2], [3, 4]]"]);
        _ = setting.parse().and_then(|setting| colony.with(&[setting]));
    });
}

const SCENE: &str = include_str!("../tests/data/format-1/scene.toml");

const KITCHEN: &str = "format = 1\nsize_mm = [8, 8]\ncell_mm = 1\naction = [\n\
    { tool = 'add', material = 'brew', ml = 0.2, path_mm = [4, 4] },\n\
    { tool = 'add', material = 'nitre', grams = 0.1, path_mm = [4, 4] },\n\
    { tool = 'foil', of = 'copper', path_mm = [4, 4] },\n\
    { tool = 'hotplate', watts = 30, path_mm = [4, 4] },\n\
    { tool = 'stir', path_mm = [4, 4] },\n\
    { tool = 'erase', at_s = 0.1, path_mm = [4, 4] },\n]\n\
    [acid.sour]\npka = [2.9, 4.3]\nweight_g_mol = 150\n\
    [salt.sourate]\nacid = 'sour'\ncharge = 2\nweight_g_mol = 190\n\
    [component.nitre]\nlike = 'salt'\nsolubility_times = 0.3\nheat_of_solution_j_g = 345\n\
    [material.brew]\nrest = 'water'\nwith = { sour = 20, sourate = 9, milk = 30 }\ncolour = '#aa2244'\n";

const LESSON: &str = "format = 1\nsize_mm = [8, 8]\naction = [\n\
    { tool = 'label', text = 'Here', path_mm = [4, 4] },\n\
    { tool = 'scout', followers = 2, path_mm = [4, 4] },\n\
    { tool = 'erase', path_mm = [4, 4] },\n]\n\
    [lesson]\ntitle = 'T'\npaused = true\npalette = ['oil', 'fan']\nmysteries.A = 'salt'\n\
    [graph]\nx = 'added_g'\nx_zero = 0.5\nrecord = [{ probe = 'p', ph = 3 }]\n\
    [graph.pasted]\nx = 't_s'\ny = 'ph'\ncolumn = [{ name = 'n', points = [[1, 2]] }]\n";

#[test]
fn pasted_measurements() {
    cases(2000, |random| {
        let text = mutated(
            random,
            &[
                "Ours\nname;mL;pH\nAda;0,5;2,25\nBo;10;n/a\n",
                "1\t2\t3\n4\t\t6",
            ],
        );
        let columns = crate::files::points::parse(&text).unwrap_or_default();
        let mut numbers = columns
            .iter()
            .flat_map(|column| column.points.as_flattened());
        assert!(numbers.all(|number| number.abs() <= 1e12), "{text}");
    });
}

#[test]
fn links() {
    let scene = crate::opening::Opening::Sheet(Some(Scene::parse(LESSON).unwrap().into()));
    let link = format!("#{}", crate::link::fragment_of(&scene).unwrap());
    cases(2000, |random| {
        _ = crate::link::open(&mutated(random, &[&link, "#scene=picnic", "#v1.eNo.race"]));
    });
}

#[test]
fn scenes() {
    cases(2000, |random| {
        let text = mutated(random, &[SCENE, SCENE, SCENE, KITCHEN, LESSON]);
        let Ok(scene) = Scene::parse(&text) else {
            return;
        };
        assert_eq!(
            Scene::parse(&scene.to_toml())
                .map(|again| again.to_toml())
                .ok(),
            Some(scene.to_toml()),
            "{text}"
        );
        if scene.cells().iter().product::<i32>() < 5000 && scene.population().ants < 1000 {
            let mut simulation = Simulation::new(&Engine::twin(), scene).unwrap();
            simulation.run_to(8, &mut |_| true).unwrap();
            let ledger = simulation.census().unwrap().ledger;
            assert_eq!(
                (ledger.mass.residual, ledger.energy.residual),
                (0, 0),
                "{text}"
            );
        }
    });
}

/// Replaces or removes one part of a JSON value.
fn spoil(random: &mut Random, value: &mut Value) {
    let odd = json!([
        null,
        0,
        -1,
        1,
        7,
        0.5,
        1e300,
        2147483647,
        -2147483648,
        u64::MAX,
        "",
        "x",
        [],
        {},
        [0],
        true
    ]);
    let deeper = random.random_bool(0.93);
    match value {
        Value::Object(fields) if deeper && !fields.is_empty() => {
            let key = fields
                .keys()
                .nth(random.random_range(0..fields.len()))
                .unwrap()
                .clone();
            if random.random_bool(0.05) {
                _ = fields.remove(&key)
            } else {
                spoil(random, &mut fields[&key])
            }
        }
        Value::Array(items) if deeper && !items.is_empty() => {
            let place = random.random_range(0..items.len());
            if random.random_bool(0.1) {
                _ = items.remove(place)
            } else {
                spoil(random, &mut items[place])
            }
        }
        Value::String(text) if deeper => *text = mutated(random, &[text]),
        _ => *value = odd.as_array().unwrap().choose(random).unwrap().clone(),
    }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/tests/data/format-1/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// With a sound checksum, which no damage by chance has. One that opens must be readable, and go
/// on.
#[test]
fn saves() {
    let whole: Value =
        serde_json::from_reader(flate2::read::GzDecoder::new(&fixture("save.sheet")[..])).unwrap();
    cases(500, |random| {
        let mut value = whole.clone();
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        let part = if random.random_bool(0.9) {
            &mut value["sheet"]
        } else {
            &mut value
        };
        spoil(random, part);
        std::io::Write::write_all(&mut packed, value.to_string().as_bytes()).unwrap();
        let Ok(save) = Save::parse(&packed.finish().unwrap()) else {
            return;
        };
        if let Ok(mut simulation) = Simulation::restore(&Engine::twin(), &save.sheet) {
            // Far enough for the animals to sense twice, and for events to be gathered.
            for steps in [0, 70] {
                simulation
                    .run_to(simulation.now() + steps, &mut |_| true)
                    .unwrap();
                simulation
                    .census()
                    .and(simulation.probes())
                    .and(simulation.events())
                    .unwrap();
            }
            simulation
                .image(crate::sheet::draw::view::View::Paper, Some(160))
                .unwrap();
        }
    });
}

#[test]
fn checkpoints_and_shards() {
    let commands = [
        ("race-run.checkpoint", "race run --resume"),
        ("race-sweep.checkpoint", "race sweep --resume"),
        (
            "lander.checkpoint",
            "lander evolve --champion-worlds 2 --generations 4 --resume",
        ),
        (
            "cmaes.checkpoint",
            "lander evolve --champion-worlds 2 --generations 4 --resume",
        ),
        ("sheet-sweep.checkpoint", "sheet sweep --resume"),
        ("race-run.shard", "race merge"),
        ("race-sweep.shard", "race merge"),
        ("lander-evaluate.shard", "lander merge"),
        ("lander-compare.shard", "lander merge"),
        ("sheet-sweep.shard", "sheet merge"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let files = commands.map(|(name, _)| fixture(&format!("{name}.json")));
    let path = folder.path().join("spoilt.json");
    cases(600, |random| {
        let number = random.random_range(0..commands.len());
        let mut value: Value = serde_json::from_slice(&files[number]).unwrap();
        let parts: Vec<&str> = ["state", "job", "totals", "shard"]
            .into_iter()
            .filter(|part| !value[part].is_null())
            .collect();
        let part = &mut value[parts.choose(random).unwrap()];
        spoil(random, part);
        std::fs::write(&path, value.to_string()).unwrap();
        let line = format!("fieldtrial --device cpu {}", commands[number].1);
        let ended = crate::cli::run_silently(line.split(' ').chain(path.to_str()));
        assert!(
            matches!(ended, Ok(()) | Err(crate::Error::Input(_))),
            "{value}"
        );
    });
}
