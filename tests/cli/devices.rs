use super::{Folder, parsed};

#[test]
fn an_adapter_is_chosen_by_number_or_name_and_a_wrong_one_is_named() {
    let folder = Folder::new();
    let first = &folder.json("devices")["adapters"][0];
    let word = first["name"]
        .as_str()
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .to_uppercase();
    for choice in ["gpu", "0", &word] {
        let device = &folder.json(&format!("race run --device {choice}"))["device"];
        assert_eq!(
            (&device["name"], &device["kind"]),
            (&first["name"], &first["kind"])
        );
    }
    assert_eq!(
        folder.json("race run --device cpu --threads 1")["device"]["kind"],
        "cpu"
    );
    folder.refuses("race run --device abacus", "abacus");
    folder.refuses("race run --device 77", "77");
}

#[test]
fn without_an_adapter_gpu_says_what_is_missing_and_auto_runs_on_the_twin() {
    let folder = Folder::new();
    let absent = if cfg!(target_os = "macos") {
        "dx12"
    } else {
        "metal"
    };
    for lab in [
        "race run",
        "lander evaluate --worlds 9",
        "sheet run four-fields --seconds 0.1",
    ] {
        let run = |device: &str| {
            folder
                .command(&format!("{lab} --json --device {device}"))
                .env("WGPU_BACKEND", absent)
                .output()
                .unwrap()
        };
        let refused = run("gpu");
        assert!(
            refused.status.code() == Some(1)
                && String::from_utf8_lossy(&refused.stderr).contains("no GPU adapter was found")
        );
        assert_eq!(parsed(&run("auto"), 0)["device"]["kind"], "cpu");
    }
}

#[test]
fn verify_passes() {
    let folder = Folder::new();
    let result = folder.json("verify");
    let comparisons = result["comparisons"].as_array().unwrap();
    assert!(result["passed"] == true && comparisons.len() > 30);
    for kernel in ["race for hardware", "lander for hardware"] {
        let is_tried =
            (comparisons.iter()).any(|one| one["name"].as_str().unwrap().starts_with(kernel));
        assert_eq!(is_tried, result["device"]["kind"] == "software");
    }
}

#[test]
fn verify_fails_when_a_kernel_is_given_a_wrong_constant() {
    for (part, constant) in [
        ("basics", "PHILOX_ROUNDS=9"),
        ("race", "FOR_RACE=2"),
        ("lander", "GRAVITY=9.8"),
        ("sheet", "FULL_DEPTH=11999000"),
        ("model", "FOR_MODELS=1"),
    ] {
        let result = parsed(
            &Folder::new().run(&format!(
                "verify --json --only {part} --wrong-constant {constant}"
            )),
            1,
        );
        assert!(
            result["passed"] == false && result["partial"] == false,
            "{constant}"
        );
    }
}

#[test]
fn bench_gives_each_job_a_rate_and_a_share_of_the_devices_ceiling() {
    for device in ["cpu", "gpu"] {
        let result = Folder::new().json(&format!(
            "bench --only race,lander --seconds 0.01 --device {device}"
        ));
        let race = &result["jobs"][0];
        let ceiling = result["ceilings"]["multiply_adds_per_s"].as_f64().unwrap();
        // A default race is 99 steps of the tortoise and about 130 of the hare, at 55 operations
        // each.
        let steps =
            race["share"].as_f64().unwrap() * ceiling / race["per_s"].as_f64().unwrap() / 55.0;
        assert!(
            (220.0..245.0).contains(&steps) && result["jobs"][1]["unit"] == "flight steps",
            "{steps}"
        );
    }
}

#[test]
fn the_default_jobs_run_within_webgpus_default_limits() {
    let folder = Folder::new();
    for line in [
        "race run",
        "lander evaluate --worlds 99",
        "sheet run blank --seconds 0.02",
    ] {
        let output = folder
            .command(&format!("{line} --device gpu"))
            .env("FIELDTRIAL_DEFAULT_LIMITS", "1")
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
