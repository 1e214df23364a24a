//! What every command shares: the common flags, progress, and the form of a result.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Value, json};

use super::surroundings::Surroundings;
use crate::engine::{DeviceInfo, Engine};
use crate::error::{Error, Result, bad, within};
pub(super) use crate::files::document::Document;
use crate::files::table::fields;
use crate::gpu::choice::Choice;
use crate::host::COMMIT;
use crate::job::merge::{Build, Shards};
use crate::job::shard::Shard;
use crate::numbers::{grouped, parse_count};
use crate::trust::Check;
use crate::{files, plot};

#[derive(clap::Args)]
#[command(next_help_heading = "Every command")]
pub(super) struct Common {
    /// auto (a hardware GPU, else cpu), gpu, cpu (the twin: the same rules on the processor), or an adapter's number or name
    #[arg(long, global = true, default_value = "auto")]
    pub device: String,
    /// The most threads that the twin may use
    #[arg(long, global = true, value_name = "N", value_parser = parse_count)]
    threads: Option<u64>,
    /// Any 64-bit number [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = parse_count)]
    pub seed: Option<u64>,
    /// Print one JSON object, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ended {
    Whole,
    Stopped,
    /// The command ran, and its result says that something is wrong.
    Failed,
}

pub(super) struct Session {
    pub flags: Common,
    surroundings: Arc<dyn Surroundings>,
    /// Whether one of the command's files goes to standard output, so that the table must go to
    /// standard error.
    is_piping_a_file: Cell<bool>,
}

impl Session {
    pub fn new(flags: Common, surroundings: Arc<dyn Surroundings>) -> Result<Self> {
        if let Some(threads) = flags.threads {
            let pool =
                rayon::ThreadPoolBuilder::new()
                    .num_threads(within("threads", threads, 1..=1024)? as usize);
            pool.build_global()
                .map_err(|why| Error::Device(format!("cannot start {threads} threads: {why}")))?;
        }
        Ok(Self {
            flags,
            surroundings,
            is_piping_a_file: Cell::new(false),
        })
    }

    pub fn device(&self) -> Choice {
        Choice::parse(&self.flags.device)
    }

    /// The engine for a lab's job, or a shard of one, once that lab's `check` has vouched for it.
    pub fn engine_for(&self, check: &Check, shard: Option<Shard>) -> Result<Engine> {
        let choice = check.choice(self.device())?;
        let place = shard.map_or(0, Shard::place);
        check.trusted(&self.surroundings.engine(&choice, place)?)
    }

    pub fn seed(&self) -> u64 {
        self.flags.seed.unwrap_or(1)
    }

    /// Leaves standard output to the file that was named `path`.
    pub fn give_up_standard_output(&self, path: &Path) -> Result<()> {
        if self.flags.json {
            return Err(bad!(
                "{} is standard output, which --json needs for itself; leave one out",
                path.display()
            ));
        }
        self.is_piping_a_file.set(true);
        Ok(())
    }

    fn print_with(
        &self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, self.surroundings.output());
        write(&mut out)
            .and_then(|()| out.flush())
            .map_err(files::failed("-".as_ref()))
    }

    pub fn print_line(&self, text: &str) -> Result<()> {
        self.print_with(|out| writeln!(out, "{text}"))
    }

    /// Starts the clock; kernels should be compiled by now. Without a `total`, there is no time
    /// left to show.
    pub fn progress(&self, engine: &Engine, total: Option<u64>, unit: &'static str) -> Progress {
        Progress {
            bar: self.surroundings.begin(total, unit),
            began: Instant::now(),
            device: engine.info(),
            surroundings: self.surroundings.clone(),
        }
    }

    /// Prints `json` or `table`, as the flags ask.
    pub fn print<'a, J: Into<Document<'a>>>(
        &self,
        json: impl FnOnce() -> J,
        table: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.flags.json {
            self.print_with(|out| json().into().with(json!({ "commit": COMMIT })).write(out))
        } else if self.is_piping_a_file.get() {
            writeln!(io::stderr(), "{}", table()).map_err(files::failed("standard error".as_ref()))
        } else {
            self.print_line(&table())
        }
    }

    /// Prints a simulation's result, and ends the command as the work and its writes ended.
    pub fn report<'a, J: Into<Document<'a>>>(
        &self,
        heading: Heading,
        json: impl FnOnce() -> J,
        table: impl FnOnce() -> String,
    ) -> Result<Ended> {
        let Heading {
            seed,
            settings,
            devices,
            builds,
            elapsed_s,
            is_whole,
            mut failures,
        } = heading;
        let whole_json = || {
            let heading = Document::from(json!({
                "version": env!("CARGO_PKG_VERSION"),
                "commit": COMMIT,
                "seed": seed,
                "settings": settings,
                "device": devices[0],
                "elapsed_s": elapsed_s,
                "partial": !is_whole,
            }));
            let of_shards = (!builds.is_empty()).then(|| json!({ "devices": devices }));
            let of_others = builds
                .iter()
                .any(|build| !build.is_this_one())
                .then(|| json!({ "builds": builds }));
            heading
                .with(json())
                .with(of_shards.unwrap_or_default())
                .with(of_others.unwrap_or_default())
        };
        let whole_table = || {
            let warning = if is_whole {
                ""
            } else {
                "PARTIAL: stopped early. This is what was finished.\n"
            };
            let devices: Vec<String> = devices.iter().map(DeviceInfo::to_string).collect();
            format!(
                "{warning}{}\n\nseed {seed}, {elapsed_s:.2} s on {}",
                table(),
                devices.join(" and ")
            )
        };
        failures.extend(self.print(whole_json, whole_table).err());
        let last = failures.pop();
        failures.iter().for_each(complain);
        last.map_or(
            Ok(if is_whole {
                Ended::Whole
            } else {
                Ended::Stopped
            }),
            Err,
        )
    }
}

pub(super) fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints an error, unless it is that whoever was reading has gone, who wants no complaint.
pub(super) fn complain(error: &Error) {
    if !is_closed_pipe(error) {
        _ = writeln!(io::stderr(), "error: {error}");
    }
}

/// What every simulation's result begins with.
pub(super) struct Heading {
    seed: u64,
    settings: Value,
    devices: Vec<DeviceInfo>,
    /// Those that made the shards, if the result is merged.
    builds: Vec<Build>,
    pub elapsed_s: f64,
    /// Whether the work reached its end. A file that cannot be written does not change that.
    is_whole: bool,
    /// These are kept until what was finished has been printed.
    failures: Vec<Error>,
}

impl Heading {
    pub fn of_shards(shards: &Shards, seed: u64, settings: &impl Serialize) -> Self {
        Self {
            seed,
            settings: json!(settings),
            devices: shards.devices(),
            builds: shards.builds(),
            elapsed_s: shards.elapsed_s(),
            is_whole: true,
            failures: Vec::new(),
        }
    }

    /// Bad input that showed only once the work had begun.
    pub fn take_bad_input(&mut self) -> Result<()> {
        let found = self.failures.pop_if(|why| matches!(why, Error::Input(_)));
        found.map_or(Ok(()), Err)
    }

    /// Notes a failure after the work, such as a full disk, without losing the result or the other
    /// outputs.
    pub fn then(mut self, more: impl FnOnce() -> Result<()>) -> Self {
        self.failures.extend(more().err());
        self
    }
}

/// Times long work, shows its progress, and says when it should stop.
pub(super) struct Progress {
    bar: ProgressBar,
    began: Instant,
    device: DeviceInfo,
    surroundings: Arc<dyn Surroundings>,
}

impl Progress {
    /// Books work, and says whether to go on.
    pub fn go_on(&self, done: u64) -> bool {
        self.bar.inc(done);
        !self.surroundings.wants_a_stop()
    }

    pub fn say(&self, message: String) {
        self.bar.set_message(message);
    }

    /// Stops the clock. `whole` is whether the work reached its end, or why it failed.
    pub fn finish(self, seed: u64, settings: &impl Serialize, whole: Result<bool>) -> Heading {
        Heading {
            seed,
            settings: json!(settings),
            devices: vec![self.device],
            builds: Vec::new(),
            elapsed_s: self.began.elapsed().as_secs_f64(),
            is_whole: matches!(whole, Ok(true)),
            failures: whole.err().into_iter().collect(),
        }
    }
}

pub(super) fn save_plot(
    path: &Option<PathBuf>,
    figure: impl FnOnce() -> Result<plot::Figure>,
) -> Result<()> {
    path.as_ref()
        .map_or(Ok(()), |path| plot::save(&figure()?, path))
}

pub(super) fn save_table(path: &Option<PathBuf>, rows: impl Iterator<Item = Value>) -> Result<()> {
    path.as_ref()
        .map_or(Ok(()), |path| files::table::write(path, rows))
}

/// The fields of several JSON objects in one.
pub(super) fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    Value::Object(objects.into_iter().flat_map(fields).collect())
}

/// As [`whole_columns`], but a long table loses its middle.
pub(super) fn columns(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    const HEAD: usize = 21;
    let mut rest = rows.into_iter();
    let mut rows: Vec<Vec<String>> = rest.by_ref().take(HEAD).collect();
    let mut tail = VecDeque::new();
    let mut count = 0;
    for row in rest {
        tail.push_back(row);
        count += 1;
        tail.drain(
            ..tail
                .len()
                .saturating_sub(if count > 23 { 10 } else { count }),
        );
    }
    rows.extend(
        (count > tail.len())
            .then(|| vec![format!("({} more)", grouped((count - tail.len()) as u64))]),
    );
    rows.extend(tail);
    whole_columns(&rows)
}

/// Rows of cells in columns: the first to the left, the rest to the right.
pub(super) fn whole_columns(rows: &[Vec<String>]) -> String {
    let width = |n: usize| {
        rows.iter()
            .filter_map(|row| row.get(n))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cell = |(n, cell)| {
            if n == 0 {
                format!("{cell:<0$}", width(n))
            } else {
                format!("  {cell:>0$}", width(n))
            }
        };
        row.iter()
            .enumerate()
            .map(cell)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A row for [`columns`].
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;

/// A number that may not exist, for a table.
pub(super) fn decimal(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}
