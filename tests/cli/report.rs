//! `report`, and `shaders`.

use serde_json::Value;

use super::{Folder, parsed};

#[test]
fn a_report_holds_the_build_the_adapters_and_what_verify_and_bench_found() {
    let folder = Folder::new();
    let mut command = folder.command("report --seconds 0.01 --json");
    let printed = parsed(
        &command
            .env("FIELDTRIAL_WRONG_CONSTANT", "FOR_RACE=2")
            .output()
            .unwrap(),
        1,
    );
    let report: Value = serde_json::from_str(&folder.read("fieldtrial-report.json")).unwrap();
    assert!(report == printed && report["format"] == 1 && report["unfinished"].is_null());

    if std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(".git")
        .exists()
    {
        let commit = report["build"]["commit"]
            .as_str()
            .unwrap()
            .trim_end_matches("-modified");
        assert!(
            commit.len() == 40 && commit.chars().all(|digit| digit.is_ascii_hexdigit()),
            "{commit}"
        );
    }
    // WebGPU promises 128 MiB.
    assert!(
        report["adapters"][0]["limits"]["max_storage_buffer_binding_size"]
            .as_u64()
            .unwrap()
            >= 128 << 20
    );
    assert_eq!(
        report["environment"]["FIELDTRIAL_WRONG_CONSTANT"],
        "FOR_RACE=2"
    );

    let comparisons = report["verify"]["comparisons"].as_array().unwrap();
    let failed: Vec<_> = comparisons
        .iter()
        .filter(|one| one["passed"] == false)
        .collect();
    assert!(report["verify"]["passed"] == false && comparisons.len() > 30 && !failed.is_empty());
    assert!(
        failed
            .iter()
            .all(|one| one["name"].as_str().unwrap().starts_with("race")),
        "{failed:?}"
    );
    assert!(
        report["bench"]["jobs"].as_array().unwrap().len() == 7
            && report["bench"]["jobs"][0]["per_s"].is_f64()
    );
}

#[test]
fn without_an_adapter_a_report_says_so_and_times_the_twin() {
    let folder = Folder::new();
    let absent = if cfg!(target_os = "macos") {
        "dx12"
    } else {
        "metal"
    };
    let output = folder
        .command("report --seconds 0.01 --out r.json --json")
        .env("WGPU_BACKEND", absent)
        .output();
    let report = parsed(&output.unwrap(), 1);
    assert!(
        report["errors"][0]
            .as_str()
            .unwrap()
            .contains("no GPU adapter was found")
    );
    assert!(report["device"]["kind"] == "cpu" && report["verify"]["passed"].is_null());
    assert!(
        report["bench"]["jobs"][5].is_object() && folder.read("r.json").contains("no GPU adapter")
    );
    folder.refuses("report --out missing/r.json", "cannot write missing");
}

#[test]
fn every_shader_is_written_out_whole() {
    let folder = Folder::new();
    let files = folder.json("shaders out/wgsl")["files"]
        .as_array()
        .unwrap()
        .clone();
    assert!(files.len() >= 9);
    for file in files {
        assert!(
            !naga::front::wgsl::parse_str(&folder.read(file.as_str().unwrap()))
                .unwrap()
                .entry_points
                .is_empty()
        );
    }
}
