//! The flags that the lander's commands share: the conditions, the controller, and the pilot.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use crate::cli::session::Session;
use crate::error::{Result, bad};
use crate::files;
use crate::lander::conditions::{CONDITIONS, Choices, Condition, Conditions, Weather};
use crate::lander::config::Config;
use crate::lander::network::Shape;
use crate::lander::pilot::{Controller, ControllerKind, Pilot};
use crate::lander::pilot_file::{champion, open_pilot, shipped_pilot};
use crate::numbers::{parse_count, parse_number};

/// Made from the conditions' one table.
pub(super) struct ConditionFlags {
    pub config: Option<PathBuf>,
    pub typed: Choices,
}

impl ConditionFlags {
    /// A seed and conditions, with the config's choices over them, and the flags' over those.
    pub fn over(
        &self,
        session: &Session,
        seed: u64,
        base: Conditions,
    ) -> Result<(u64, Conditions)> {
        let config = self
            .config
            .as_deref()
            .map(Config::open)
            .transpose()?
            .unwrap_or_default();
        let seed = session.flags.seed.or(config.seed).unwrap_or(seed);
        let conditions = config.choices.and(&self.typed).over(base);
        let Conditions {
            thrust, gravity, ..
        } = conditions;
        if thrust <= gravity {
            log::warn!(
                "a thrust of {thrust} m/s² cannot lift the rocket against a gravity of {gravity}"
            );
        }
        Ok((seed, conditions))
    }

    pub fn chosen(&self, session: &Session) -> Result<(u64, Conditions)> {
        self.over(session, session.seed(), Conditions::default())
    }
}

impl clap::FromArgMatches for ConditionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let value =
            |condition: &'static Condition| Some((condition, *matches.get_one(condition.name)?));
        Ok(Self {
            config: matches.get_one("config").cloned(),
            typed: Choices {
                weather: matches.get_one("weather").copied(),
                values: CONDITIONS.iter().filter_map(value).collect(),
            },
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl clap::Args for ConditionFlags {
    fn augment_args(command: Command) -> Command {
        let flag = |condition: &'static Condition| {
            let [fair, storm] = Weather::ALL.map(|weather| condition.get(weather.into()));
            let mut usual = format!("{fair} {}", condition.unit).trim_end().to_owned();
            if storm != fair {
                usual += &format!(", or {storm} in a storm");
            }
            Arg::new(condition.name)
                .long(condition.name)
                .value_name("X")
                .allow_hyphen_values(true)
                .help(format!("{} [default: {usual}]", condition.help))
                .value_parser(|text: &str| {
                    parse_number(text).and_then(|value| condition.check(value))
                })
        };
        let weather = Arg::new("weather")
            .long("weather")
            .value_name("WEATHER")
            .ignore_case(true)
            .value_parser(clap::value_parser!(Weather))
            .help("[default: fair]");
        let config = Arg::new("config")
            .long("config")
            .value_name("FILE.toml|NAME")
            .value_parser(clap::value_parser!(PathBuf))
            .help("Settings from a file, or moon, mars, flat or hard; flags override them");
        let flags = [weather]
            .into_iter()
            .chain(CONDITIONS.iter().map(flag))
            .chain([config]);
        command.args(flags.map(|arg| arg.help_heading("Settings")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

#[derive(Clone)]
struct Sizes(Vec<u64>);

fn parse_sizes(text: &str) -> Result<Sizes> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Sizes(Vec::new()));
    }
    let sizes = text.split([',', 'x', '×']).map(parse_count);
    sizes.collect::<Result<_>>().map(Sizes)
}

#[derive(clap::Args)]
pub(super) struct ControllerFlags {
    /// [default: law]
    #[arg(long, ignore_case = true)]
    controller: Option<ControllerKind>,
    /// neural: the units of up to three hidden layers, each 64 at most, or none [default: 16,16]
    #[arg(long, value_name = "N,N", value_parser = parse_sizes)]
    hidden: Option<Sizes>,
    /// neural: how many steps it holds its controls for, up to 60 [default: 4]
    #[arg(long, value_name = "STEPS", value_parser = parse_count)]
    decide_every: Option<u64>,
}

impl ControllerFlags {
    /// What they leave out is as in `base`.
    pub fn over(&self, base: Controller) -> Result<Controller> {
        if self.controller.unwrap_or(base.kind()) == ControllerKind::Law {
            return match self.hidden.is_some() || self.decide_every.is_some() {
                true => Err(bad!(
                    "--hidden and --decide-every are for --controller neural"
                )),
                false => Ok(Controller::Law),
            };
        }
        let usual = base.shape().unwrap_or_default();
        let hidden = self
            .hidden
            .clone()
            .map_or(usual.hidden(), |Sizes(sizes)| sizes);
        let decide_every = self.decide_every.unwrap_or(usual.decide_every.into());
        Shape::new(&hidden, decide_every).map(Controller::Neural)
    }
}

#[derive(clap::Args)]
pub(super) struct PilotFlags {
    /// A pilot's file, or fair, storm, neural, moon or mars [default: the shipped champion for the
    /// controller, and for the weather or the planet that --config names]
    #[arg(value_name = "PILOT.toml")]
    pub pilot: Option<PathBuf>,
    #[command(flatten)]
    pub controller: ControllerFlags,
}

impl PilotFlags {
    pub fn are_given(&self) -> bool {
        let ControllerFlags {
            controller,
            hidden,
            decide_every,
        } = &self.controller;
        self.pilot.is_some() || controller.is_some() || hidden.is_some() || decide_every.is_some()
    }

    /// A pilot says for itself what its controller is, and a flag may only agree.
    pub fn load(&self, conditions: &ConditionFlags, weather: Weather) -> Result<Pilot> {
        let (pilot, name) = match &self.pilot {
            Some(path) => (open_pilot(path)?, path.display().to_string()),
            None => {
                let kind = self.controller.controller.unwrap_or_default();
                let planet = conditions
                    .config
                    .as_ref()
                    .filter(|name| files::may_be_a_name(name));
                let its_own = planet.and_then(|name| shipped_pilot(&name.to_string_lossy()).ok());
                let pilot = its_own.filter(|pilot| pilot.controller.kind() == kind);
                (
                    pilot.unwrap_or(champion(kind, weather)),
                    "the shipped champion".into(),
                )
            }
        };
        let asked = self.controller.over(pilot.controller)?;
        let [its, asked] = [pilot.controller, asked].map(|one| serde_json::json!(one));
        match files::first_difference(&its, &asked) {
            Some((flag, its, asked)) => Err(bad!(
                "--{flag} is {asked}, but {name} has {its}; leave the flag out"
            )),
            None => Ok(pilot),
        }
    }
}
