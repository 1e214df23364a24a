//! The race's settings as flags, made from their one table.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use crate::cli::session::Session;
use crate::error::{Result, bad};
use crate::files;
use crate::numbers::{parse_number, parse_switch};
use crate::race::Settings;
use crate::race::settings::{Choices, SETTINGS, Setting};
use crate::race::sweep::RaceSweep;

pub(in crate::cli) struct SettingFlags {
    pub config: Option<PathBuf>,
    typed: Choices,
}

impl SettingFlags {
    /// `job` with the config file's choices, and the flags' over those. A varied setting cannot
    /// also be set.
    pub fn over(
        &self,
        job: RaceSweep,
        session: &Session,
        trials: Option<u64>,
        varied: &[&Setting],
    ) -> Result<RaceSweep> {
        if let Some((setting, _)) = self
            .typed
            .values
            .iter()
            .find(|(setting, _)| varied.contains(setting))
        {
            return Err(bad!(
                "{0} is both varied and set by --{0}; leave one out",
                setting.name
            ));
        }
        let file = self
            .config
            .as_ref()
            .map_or(Ok(Choices::default()), |path| {
                files::load(path, Choices::parse)
            })?;
        Ok(RaceSweep {
            seed: session.flags.seed.or(file.seed).unwrap_or(job.seed),
            trials: trials.or(file.trials).unwrap_or(job.trials),
            settings: self.typed.apply(file.apply(job.settings)),
            ..job
        })
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = SETTINGS
            .iter()
            .filter_map(|setting| Some((setting, *matches.get_one(setting.name)?)))
            .collect();
        Ok(Self {
            config: matches.get_one("config").cloned(),
            typed: Choices {
                values,
                ..Choices::default()
            },
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let flag = |setting: &'static Setting| {
            let arg = Arg::new(setting.name).long(setting.name);
            if setting.is_switch() {
                let switch = arg
                    .num_args(0..=1)
                    .default_missing_value("true")
                    .value_name("true|false");
                return switch
                    .help(setting.help)
                    .value_parser(|text: &str| parse_switch(text).map(f64::from));
            }
            let usual = format!("{} {}", setting.get(&Settings::default()), setting.unit)
                .replace(" °", "°");
            arg.value_name("X")
                .allow_hyphen_values(true)
                .help(format!("{} [default: {}]", setting.help, usual.trim_end()))
                .value_parser(|text: &str| {
                    parse_number(text).and_then(|value| setting.check(value))
                })
        };
        let config = Arg::new("config")
            .long("config")
            .value_name("FILE.toml")
            .value_parser(clap::value_parser!(PathBuf));
        let flags = SETTINGS
            .iter()
            .map(flag)
            .chain([config.help("Settings from a file; flags override them")]);
        command.args(flags.map(|arg| arg.help_heading("Settings")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
