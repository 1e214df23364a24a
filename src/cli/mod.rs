//! The command line. It is the program's entry point, not part of the library's API.

#[cfg(feature = "app")]
mod app;
mod bench;
mod devices;
mod jobs;
mod lander;
mod link;
mod model;
mod paths;
mod race;
mod report;
mod row_file;
mod session;
mod shaders;
mod sheet;
mod signals;
mod sources;
pub(crate) mod surroundings;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::gpu::choice::Choice;
use session::{Common, Ended, Session};
use surroundings::{Surroundings, Terminal};

/// Three simulation labs on the GPU: a race, a lander and a sheet of paper; and models of your own.
/// Without a command, opens the window.
#[derive(Parser)]
#[command(name = "fieldtrial", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Open the window
    #[cfg(feature = "app")]
    App(app::App),
    /// A precise tortoise against a fast hare that aims badly
    #[command(subcommand)]
    Race(race::Command),
    /// Evolve, test and fly a rocket's autopilot
    #[command(subcommand)]
    Lander(lander::Command),
    /// Paper with heat, liquids, chemistry, powders, air, fire and animals
    #[command(subcommand)]
    Sheet(sheet::Command),
    /// Run your own model, written in WGSL
    #[command(subcommand)]
    Model(model::Command),
    /// Print a link that holds a scene, a race or a pilot, for the browser or the window to open
    Link(link::Link),
    /// What the sheet's figures rest on, and how far each is from life
    Sources(sources::Sources),
    /// List the adapters, and what `--device auto` takes
    Devices,
    /// Run every kernel beside its twin, and compare
    Verify(verify::Verify),
    /// Measure each lab's speed on this device, beside the device's own limits
    Bench(bench::Bench),
    /// Write one file for a bug report: this build, the adapters and their limits, `verify` and
    /// `bench`
    Report(report::Report),
    /// Write out every shader as WGSL, for other compilers and tools
    Shaders(shaders::Shaders),
    /// Print a script that completes these commands in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Lets every flag take a negative number, so that our own checks can say what is wrong with it.
fn with_negatives(command: clap::Command) -> clap::Command {
    let allow = |arg: clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.allow_negative_numbers(takes_values)
    };
    command.mut_args(allow).mut_subcommands(with_negatives)
}

/// The library says what went wrong. What to type next is for the command line to say.
fn with_advice(session: &Session, ended: Result<Ended>) -> Result<Ended> {
    match ended {
        Err(Error::Device(why)) if session.device() != Choice::Twin => Err(Error::Device(format!(
            "{why}\nThe twin needs no GPU: --device cpu"
        ))),
        other => other,
    }
}

fn run(cli: Cli, surroundings: Arc<dyn Surroundings>) -> Result<Ended> {
    let session = Session::new(cli.common, surroundings)?;
    // A mistyped fault would be planted nowhere, and seem to have passed the check.
    if let Some(planted) = &crate::gpu::HOOKS.wrong_constant {
        verify::wrong_constant(planted).map_err(|error| error.at("FIELDTRIAL_WRONG_CONSTANT"))?;
    }
    match cli.command {
        Some(Command::Race(command)) => with_advice(&session, command.run(&session)),
        Some(Command::Lander(command)) => with_advice(&session, command.run(&session)),
        Some(Command::Sheet(command)) => with_advice(&session, command.run(&session)),
        Some(Command::Verify(command)) => with_advice(&session, command.run(&session)),
        Some(Command::Model(command)) => command.run(&session),
        Some(Command::Link(command)) => command.run(&session),
        Some(Command::Sources(command)) => command.run(&session),
        Some(Command::Bench(command)) => with_advice(&session, command.run(&session)),
        Some(Command::Report(command)) => command.run(&session),
        Some(Command::Shaders(command)) => command.run(&session),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "fieldtrial", &mut script);
            let script = String::from_utf8_lossy(&script);
            session
                .print(
                    || serde_json::json!({ "script": script }),
                    || script.to_string(),
                )
                .map(|()| Ended::Whole)
        }
        Some(Command::Devices) => devices::run(&session),
        #[cfg(feature = "app")]
        Some(Command::App(command)) => command.run(&session),
        #[cfg(feature = "app")]
        None => app::App::default().run(&session),
        #[cfg(not(feature = "app"))]
        None => Err(Error::Input(
            "this build has no window; `fieldtrial --help` lists its commands".into(),
        )),
    }
}

fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&with_negatives(Cli::command()).try_get_matches_from(words)?)
}

/// Runs a command in this process. The first word is the program's name.
#[cfg(feature = "python")]
pub(crate) fn run_within(words: Vec<OsString>, surroundings: Arc<dyn Surroundings>) -> Result<()> {
    let cli = parse(words).map_err(|refusal| {
        // What follows is advice for a terminal.
        let text = refusal.to_string();
        let end = ["\n\nUsage:", "\n\nFor more"]
            .iter()
            .find_map(|advice| text.find(advice));
        Error::input(
            text[..end.unwrap_or(text.len())]
                .trim_start_matches("error: ")
                .into(),
        )
    })?;
    run(cli, surroundings).map(drop)
}

/// Its output goes nowhere, and long work stops at its first slice.
#[cfg(test)]
pub(crate) fn run_silently<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<()> {
    struct Silent;

    impl Surroundings for Silent {
        fn output(&self) -> Box<dyn Write> {
            Box::new(std::io::sink())
        }

        fn begin(&self, _: Option<u64>, _: &'static str) -> indicatif::ProgressBar {
            indicatif::ProgressBar::hidden()
        }

        fn wants_a_stop(&self) -> bool {
            true
        }
    }

    let cli = Cli::try_parse_from(words).expect("the test's own command");
    run(cli, Arc::new(Silent)).map(drop)
}

/// Our own warnings go to standard error. `RUST_LOG` asks for more, such as `wgpu_hal=debug`.
fn start_logging() {
    let mut logger =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("fieldtrial=warn"));
    logger.format(|out, record| match record.level() {
        log::Level::Warn if record.target().starts_with("fieldtrial") => {
            writeln!(out, "warning: {}", record.args())
        }
        level => writeln!(out, "{level} {}: {}", record.target(), record.args()),
    });
    // A program that calls this one may have a logger of its own.
    _ = logger.try_init();
}

/// Runs the program.
pub fn main() -> ExitCode {
    ExitCode::from(exit_status_of(std::env::args_os().collect()))
}

/// The first word is the program's name.
pub(crate) fn exit_status_of(words: Vec<OsString>) -> u8 {
    start_logging();
    let cli = parse(words).unwrap_or_else(|error| error.exit());
    match run(cli, Arc::new(Terminal)) {
        Ok(Ended::Whole) => 0,
        Ok(Ended::Failed) => 1,
        Ok(Ended::Stopped) => 130,
        Err(error) => {
            session::complain(&error);
            if matches!(error, Error::Input(_)) {
                2
            } else {
                1
            }
        }
    }
}
