//! Recordings, films, designs and the race's distributions. The Python package's tests read the same
//! files with NumPy.

use std::io::Cursor;

use super::Folder;

const DOSE: &str = "format = 1\nseconds = 0.5\nsize_mm = [24, 16]\n[[action]]\ntool = 'add'\nname = \
                    'dose'\nmaterial = 'water'\ngrams = 0.01\npath_mm = [9, 8]\n[[probe]]\nname = \
                    'all'\nat_mm = [9, 8]\nradius_mm = 30\n";

impl Folder {
    fn with_dose() -> Self {
        let folder = Self::new();
        folder.write("dose.toml", DOSE);
        folder
    }

    fn bytes(&self, name: &str) -> Cursor<Vec<u8>> {
        Cursor::new(std::fs::read(self.0.path().join(name)).unwrap())
    }

    fn array<T: npyz::Deserialize>(&self, file: &str, name: &str) -> (Vec<u64>, Vec<T>) {
        let mut archive = zip::ZipArchive::new(self.bytes(file)).unwrap();
        let array = npyz::NpyFile::new(archive.by_name(&format!("{name}.npy")).unwrap()).unwrap();
        (array.shape().to_vec(), array.into_vec().unwrap())
    }
}

#[test]
fn a_recording_has_the_times_of_the_series_and_changes_nothing() {
    let folder = Folder::with_dose();
    let result = folder.json(
        "sheet run dose.toml --record a.npz --fields water_g,ants --series a.csv --every 0.2",
    );
    assert_eq!(
        result["state_hash"],
        folder.json("sheet run dose.toml")["state_hash"]
    );
    assert_eq!(folder.array::<f64>("a.npz", "t_s").1, [0.0, 0.2, 0.4, 0.5]);
    assert_eq!(folder.read("a.csv").lines().count(), 1 + 4);
    assert_eq!(folder.array::<f32>("a.npz", "ants").0, [4, 0, 4]);
    let (shape, water) = folder.array::<f32>("a.npz", "water_g");
    assert_eq!(shape, [4, 32, 48]);
    let last: f64 = water[3 * 32 * 48..].iter().copied().map(f64::from).sum();
    assert!((last / result["probes"]["all"]["water_g"].as_f64().unwrap() - 1.0).abs() < 1e-6);
    folder.refuses(
        "sheet run dose.toml --record a.npz --fields watter",
        "\"water_g\"",
    );
    folder.refuses(
        "sheet run dose.toml --record dose.toml --fields ph",
        "would replace",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_a_whole_recording_that_ends_where_the_run_did() {
    let folder = Folder::with_dose();
    let result = folder.interrupt(
        "sheet run dose.toml --seconds 1e6 --record a.npz --fields ph",
        "INT",
    );
    let times = folder.array::<f64>("a.npz", "t_s").1;
    assert_eq!(times.last().copied(), result["t_s"].as_f64());
    assert_eq!(
        folder.array::<f32>("a.npz", "ph").1.len(),
        times.len() * 32 * 48
    );
}

#[test]
fn a_film_ends_on_the_runs_picture_and_leaves_no_frame_of_an_earlier_one() {
    let folder = Folder::with_dose();
    folder.json("sheet run dose.toml --film film/");
    folder.json("sheet run dose.toml --film film --every 0.25 --view ph --png last.png");
    assert_eq!(folder.0.path().join("film").read_dir().unwrap().count(), 3);
    assert!(folder.png("film/frame-000002.png") == folder.png("last.png"));

    folder.json("sheet run dose.toml --film film.gif --every 0.05");
    let frames = gif::Decoder::new(folder.bytes("film.gif"))
        .unwrap()
        .into_iter();
    assert!(frames.map(|frame| frame.unwrap().delay).eq([5; 11]));
    folder.refuses("sheet run dose.toml --film film.mp4", "must end in .gif");
}

#[test]
fn any_row_of_a_sweep_is_repeated_with_set() {
    let folder = Folder::with_dose();
    folder.write(
        "design.csv",
        "Doses\naction.dose.grams;room_c\n0,02;15\n0,03;30\n",
    );
    let line = "sheet sweep dose.toml --design design.csv --vary action.dose.material=milk,oil --vary \
                action.dose.path_mm=[5,5],[12,8] --set action.dose.at_s=0.1 --repeats 2";
    folder.json(&format!("{line} --out whole.csv"));
    folder.json(&format!(
        "sheet merge {} --out merged.csv",
        folder.shards(line, 3)
    ));
    assert_eq!(folder.read("whole.csv"), folder.read("merged.csv"));

    let mut table = csv::Reader::from_reader(folder.bytes("whole.csv"));
    let names = table.headers().unwrap().clone();
    let mut hashes = std::collections::HashSet::new();
    for row in table.records().map(Result::unwrap) {
        let set =
            |column: usize| format!(" --set {}={}", &names[column], row[column].replace(' ', ""));
        let settings: String = (1..5).map(set).collect();
        let line = format!(
            "sheet run dose.toml --set action.dose.at_s=0.1 --seed {}{settings}",
            &row[5]
        );
        assert_eq!(folder.json(&line)["state_hash"], row[6]);
        hashes.insert(row[6].to_owned());
    }
    assert_eq!(hashes.len(), 16);
    folder.refuses(
        "sheet sweep dose.toml --vary action.dose.grams=1,0",
        "grams is 0",
    );
    folder.refuses(
        "sheet sweep dose.toml --design design.csv --set room_c=3",
        "both varied and set",
    );
}

#[test]
fn a_save_takes_only_the_settings_that_it_was_made_with() {
    let folder = Folder::with_dose();
    let line = "sheet run dose.toml --set action.dose.grams=0.02";
    folder.json(&format!("{line} --seconds 0.2 --save a.sheet"));
    let resumed = folder.json(&format!("{line} --seconds 0.5 --resume a.sheet"));
    assert_eq!(resumed["state_hash"], folder.json(line)["state_hash"]);
    folder.refuses(
        "sheet run a.sheet --set action.dose.grams=0.03",
        "--set cannot change",
    );
}

#[test]
fn a_shipped_scene_is_printed_as_a_file_that_runs_the_same() {
    let folder = Folder::new();
    folder.write(
        "mine.toml",
        String::from_utf8(folder.run("sheet scenes Picnic").stdout).unwrap(),
    );
    let [mine, shipped] =
        ["mine.toml", "picnic"].map(|name| folder.json(&format!("sheet run {name} --seconds 0")));
    assert_eq!(
        mine["settings"]["scene_hash"],
        shipped["settings"]["scene_hash"]
    );
}

#[test]
fn the_races_distribution_merges_exactly() {
    let folder = Folder::new();
    let files = "--quantiles 0.5,0.9999 --histogram NAME.csv --survival NAME.svg";
    let whole = folder.json(&format!(
        "race run --trials 20001 {}",
        files.replace("NAME", "whole")
    ));
    let shards = folder.shards("race run --trials 20001", 3);
    let merged = folder.json(&format!(
        "race merge {shards} {}",
        files.replace("NAME", "merged")
    ));
    assert!(
        merged["hare"] == whole["hare"]
            && whole["hare"]["quantiles_s"]["0.5"] == whole["hare"]["median_s"]
    );
    for kind in ["csv", "svg"] {
        assert!(folder.read(&format!("whole.{kind}")) == folder.read(&format!("merged.{kind}")));
    }
    folder.refuses("race run --quantiles 95", "a quantile is 95");
    folder.refuses(
        "race sweep --vary radius=1,2 --histogram a.csv",
        "for a run",
    );
}

/// Far from the goal, n steps with heading errors ε gain Σ cos ε, whose mean is n·m and variance
/// n·v. By renewal theory, a way of D steps takes D/m of them, with a variance of D·v/m³.
#[test]
fn the_mean_and_sd_of_a_long_race_are_those_of_renewal_theory() {
    let result = Folder::new()
        .json("race run --trials 20000 --distance 2002 --time-limit 2000 --hare-error 40");
    let variance = 40f64.to_radians().powi(2);
    let m = (-variance / 2.0).exp();
    let v = (1.0 + (-2.0 * variance).exp()) / 2.0 - m * m;
    let [mean_s, sd_s] = ["mean_s", "sd_s"].map(|key| result["hare"][key].as_f64().unwrap());
    assert!(
        (mean_s / (1000.0 / m / 3.0) - 1.0).abs() < 0.003,
        "{mean_s}"
    );
    assert!(
        (sd_s / ((1000.0 * v / m.powi(3)).sqrt() / 3.0) - 1.0).abs() < 0.02,
        "{sd_s}"
    );

    let straight = Folder::new().json("race run --tortoise-error 0");
    assert!(straight["tortoise"]["mean_s"] == 49.0 && straight["tortoise"]["sd_s"] == 0.0);
}
