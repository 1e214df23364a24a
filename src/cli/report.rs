//! `fieldtrial report`: one file with all that a bug report needs.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::session::{Ended, Session, joined};
use crate::bench::ceilings::Ceilings;
use crate::bench::{Benchmark, Speed};
use crate::cli::paths::Paths;
use crate::engine::{DeviceInfo, Engine};
use crate::error::{Result, within};
use crate::files::output::Destination;
use crate::files::{self, FORMAT};
use crate::gpu::adapters::Adapters;
use crate::gpu::choice::Choice;
use crate::host;
use crate::numbers::parse_number;
use crate::trust::Comparison;
use crate::verify::Part;

#[derive(clap::Args)]
pub(super) struct Report {
    /// Where to write it
    #[arg(
        long,
        value_name = "FILE.json",
        default_value = "fieldtrial-report.json"
    )]
    out: PathBuf,
    /// How long to time each of `bench`'s jobs for
    #[arg(long, default_value = "1", value_parser = parse_number)]
    seconds: f64,
}

/// The variables that change which adapter is used, or how. No other is read, since the file is
/// meant to be shared.
const VARIABLES: [&str; 11] = [
    "CUDA_VISIBLE_DEVICES",
    "FIELDTRIAL_AS_HARDWARE",
    "FIELDTRIAL_DEFAULT_LIMITS",
    "FIELDTRIAL_LOSE_DEVICE_AT",
    "FIELDTRIAL_WRONG_CONSTANT",
    "NVIDIA_DRIVER_CAPABILITIES",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "WGPU_BACKEND",
    "WGPU_DX12_COMPILER",
    "XDG_SESSION_TYPE",
];

#[derive(Serialize)]
struct Contents {
    format: u32,
    kind: &'static str,
    /// The stage that was under way when the file was last written. A driver that crashes the
    /// program leaves it set.
    unfinished: Option<String>,
    /// What went wrong, each with its stage.
    errors: Vec<String>,
    /// Whether the user stopped it.
    partial: bool,
    commit: Option<&'static str>,
    build: Value,
    machine: Value,
    environment: Map<String, Value>,
    adapters: Vec<Value>,
    warning: Option<String>,
    /// What `verify` and `bench` ran on.
    device: Option<DeviceInfo>,
    seed: u64,
    verify: Verified,
    bench: Timed,
}

#[derive(Default, Serialize)]
struct Verified {
    /// `None` until every part has been compared.
    passed: Option<bool>,
    comparisons: Vec<Comparison>,
}

#[derive(Default, Serialize)]
struct Timed {
    ceilings: Option<Ceilings>,
    jobs: Vec<Speed>,
}

/// The limits that our kernels and pictures come near.
fn limits_of(adapter: &wgpu::Adapter) -> Value {
    macro_rules! named {
        ($limits:expr, $($name:ident),*) => { json!({ $(stringify!($name): $limits.$name),* }) };
    }
    let limits = adapter.limits();
    named!(
        limits,
        max_buffer_size,
        max_storage_buffer_binding_size,
        max_uniform_buffer_binding_size,
        max_storage_buffers_per_shader_stage,
        max_compute_workgroup_storage_size,
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x,
        max_compute_workgroups_per_dimension,
        max_texture_dimension_2d
    )
}

fn describe(adapters: &Adapters, number: usize) -> Value {
    let listed = &adapters.listed[number];
    let wgpu::AdapterInfo {
        vendor,
        device,
        subgroup_min_size,
        subgroup_max_size,
        ..
    } = listed.info;
    let more = json!({
        "vendor_id": format!("{vendor:#06x}"),
        "device_id": format!("{device:#06x}"),
        "subgroup_sizes": [subgroup_min_size, subgroup_max_size],
        "limits": limits_of(&adapters.list[number]),
    });
    joined([super::devices::describe(number, listed), more])
}

impl Contents {
    fn new(seed: u64) -> Self {
        let value_of = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?.into()));
        Self {
            format: FORMAT,
            kind: "report",
            unfinished: None,
            errors: Vec::new(),
            partial: false,
            commit: host::COMMIT,
            build: host::build(),
            machine: json!({
                "system": host::operating_system(), "processor": host::processor(),
                "threads": rayon::current_num_threads(), "memory_bytes": host::memory_bytes(),
            }),
            environment: VARIABLES.into_iter().filter_map(value_of).collect(),
            adapters: Vec::new(),
            warning: None,
            device: None,
            seed,
            verify: Verified::default(),
            bench: Timed::default(),
        }
    }

    fn summary(&self) -> String {
        let failed = self
            .verify
            .comparisons
            .iter()
            .filter(|comparison| !comparison.passed)
            .count();
        let mut lines: Vec<String> = self
            .device
            .iter()
            .map(|device| format!("device: {device}"))
            .collect();
        lines.push(match self.verify.comparisons.len() {
            0 => "verify: nothing was compared".into(),
            all => format!(
                "verify: {} comparisons agree, {failed} do not",
                all - failed
            ),
        });
        lines.push(format!("bench: {} jobs were timed", self.bench.jobs.len()));
        lines.extend(
            self.errors
                .iter()
                .map(|error| format!("failed in {}", error.lines().next().unwrap_or_default())),
        );
        lines.extend(self.partial.then(|| "PARTIAL: stopped early".into()));
        lines.join("\n")
    }
}

fn name_of(value: impl Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

impl Report {
    fn write(&self, contents: &Contents) -> Result<()> {
        files::write(&self.out, format!("{:#}\n", json!(contents)))
    }

    /// Runs a stage, after writing the file to say so. Its failure is noted, and does not end the
    /// report.
    fn stage<T>(
        &self,
        contents: &mut Contents,
        name: String,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        contents.unfinished = Some(name.clone());
        // A pipe would get every draft, one after another.
        if matches!(Destination::of(&self.out), Ok(Destination::File(_))) {
            self.write(contents)?;
        }
        Ok(work()
            .inspect_err(|error| contents.errors.push(format!("{name}: {error}")))
            .ok())
    }

    /// Says whether it got to the end.
    fn gather(&self, session: &Session, contents: &mut Contents) -> Result<bool> {
        let Some(adapters) = &self.stage(contents, "listing the adapters".into(), || {
            Ok(Adapters::find())
        })?
        else {
            return Ok(true);
        };
        contents.adapters = (0..adapters.list.len())
            .map(|number| describe(adapters, number))
            .collect();
        contents.warning = adapters.warning.clone();
        // Other commands pass over an adapter that cannot be opened, which may be the very thing to
        // report.
        for number in
            (0..adapters.list.len()).filter(|&number| adapters.listed[number].rank.is_some())
        {
            self.stage(contents, format!("opening adapter {number}"), || {
                adapters.open(number)
            })?;
        }

        let choice = Some(session.device())
            .filter(|choice| *choice != Choice::Auto)
            .unwrap_or(Choice::Best);
        let open = || Engine::among(adapters, &choice, 0);
        let mut engine = self
            .stage(contents, "opening the device".into(), open)?
            .unwrap_or_else(Engine::twin);
        contents.device = Some(engine.info());
        let parts = if engine.gpu.is_some() {
            Part::value_variants()
        } else {
            &[]
        };
        let progress = session.progress(
            &engine,
            Some((parts.len() + Benchmark::usual().count()) as u64),
            "stages",
        );
        // After one error a device refuses all work, which would hide how the other stages fare.
        let mut sound_engine = || {
            if engine.gpu.as_ref().is_some_and(|gpu| gpu.check().is_err()) {
                engine = open()?;
            }
            Ok(engine.clone())
        };

        let seed = session.seed();
        let span = Duration::from_secs_f64(self.seconds);
        let errors_before = contents.errors.len();
        for &part in parts {
            let compare = || part.compare(&sound_engine()?, seed);
            let comparisons = self.stage(contents, format!("verify {}", name_of(part)), compare)?;
            contents
                .verify
                .comparisons
                .extend(comparisons.into_iter().flatten());
            if !progress.go_on(1) {
                return Ok(false);
            }
        }
        let agrees = contents
            .verify
            .comparisons
            .iter()
            .all(|comparison| comparison.passed);
        contents.verify.passed =
            (!parts.is_empty()).then_some(agrees && contents.errors.len() == errors_before);

        contents.bench.ceilings = self.stage(contents, "bench ceilings".into(), || {
            Ceilings::measure(&sound_engine()?)
        })?;
        // Without them a job still has a rate, and its share is written as null.
        let unknown = Ceilings {
            copy_bytes_per_s: f64::NAN,
            multiply_adds_per_s: f64::NAN,
        };
        let ceilings = contents.bench.ceilings.unwrap_or(unknown);
        for job in Benchmark::usual() {
            let measure = || {
                job.measure(&sound_engine()?, ceilings, seed, span, &|| {
                    progress.go_on(0)
                })
            };
            let speed = self.stage(contents, format!("bench {}", name_of(job)), measure)?;
            if !progress.go_on(1) {
                return Ok(false);
            }
            contents.bench.jobs.extend(speed);
        }
        Ok(true)
    }

    pub fn run(self, session: &Session) -> Result<Ended> {
        within("seconds", self.seconds, 0.001..=3600.0)?;
        Paths::default().writing([&self.out]).check(session)?;
        let mut contents = Contents::new(session.seed());
        let is_whole = self.gather(session, &mut contents)?;
        contents.unfinished = None;
        contents.partial = !is_whole;
        let written = self.write(&contents);
        let advice = format!(
            "\n\nWrote {}. Attach it to your bug report.",
            self.out.display()
        );
        session.print(
            || json!(contents),
            || contents.summary() + if written.is_ok() { &advice } else { "" },
        )?;
        written?;
        Ok(match is_whole {
            false => Ended::Stopped,
            true if contents.verify.passed == Some(false) || !contents.errors.is_empty() => {
                Ended::Failed
            }
            true => Ended::Whole,
        })
    }
}
