//! The flags that `evolve` and `compare` share.

use super::flags::{ConditionFlags, ControllerFlags};
use crate::cli::session::Session;
use crate::error::{Result, bad};
use crate::lander::evolve::{OptimizerKind, Settings};
use crate::numbers::{parse_count, parse_number};

#[derive(clap::Args)]
pub(super) struct Breeding {
    #[command(flatten)]
    controller: ControllerFlags,
    /// Pilots in a generation [default: 15, or 256 networks]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    population: Option<u64>,
    /// New worlds that each generation flies [default: 1, or 4 for networks]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    worlds: Option<u64>,
    /// ga: the furthest that a mutation moves a gene [default: 0.25, or 0.1 for networks]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    mutation: Option<f64>,
    /// ga: how many of the best carry over [default: 4]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    elites: Option<u64>,
    /// ga: how many pilots compete to be a parent [default: 3]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    tournament: Option<u64>,
    /// cmaes, es: the spread of the samples, which cmaes then adapts [default: 0.25 for cmaes, 0.1
    /// for es, and 0.05 for networks]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    sigma: Option<f64>,
    /// es: about the furthest that a generation moves a gene [default: 0.02, or 0.01 for networks]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    learning_rate: Option<f64>,
    /// Added to a landing's fitness when pilots are ranked, to put safety before style [default: 0]
    #[arg(long, value_name = "X", value_parser = parse_number)]
    landing_bonus: Option<f64>,
    #[command(flatten)]
    pub conditions: ConditionFlags,
}

impl Breeding {
    /// What the flags leave out is as in `saved`, or else as is usual for the controller and the
    /// optimizer.
    pub fn settings(
        &self,
        session: &Session,
        saved: Option<Settings>,
        optimizer: Option<OptimizerKind>,
    ) -> Result<Settings> {
        let controller = self.controller.over(saved.unwrap_or_default().controller)?;
        let usual_optimizer = saved.map_or(OptimizerKind::usual_for(controller), |saved| {
            saved.optimizer
        });
        let optimizer = optimizer.unwrap_or(usual_optimizer);
        let base = saved.unwrap_or(Settings::usual(controller, optimizer));
        let (seed, conditions) = self.conditions.over(session, base.seed, base.conditions)?;
        let count = |flag: Option<u64>, base: usize| {
            flag.map_or(base, |count| count.try_into().unwrap_or(usize::MAX))
        };
        let population = count(self.population, base.population);
        Ok(Settings {
            seed,
            conditions,
            controller,
            optimizer,
            population,
            worlds: self.worlds.unwrap_or(base.worlds),
            mutation: self.mutation.unwrap_or(base.mutation),
            elites: count(self.elites, base.elites.min(population.saturating_sub(1))),
            tournament: count(self.tournament, base.tournament.min(population)),
            sigma: self.sigma.unwrap_or(base.sigma),
            learning_rate: self.learning_rate.unwrap_or(base.learning_rate),
            landing_bonus: self.landing_bonus.unwrap_or(base.landing_bonus),
        })
    }

    /// Refuses a flag that all of these optimizers would ignore.
    pub fn check_flags_suit(&self, optimizers: &[OptimizerKind]) -> Result<()> {
        let of_ga = self.mutation.is_some() || self.elites.is_some() || self.tournament.is_some();
        for (is_given, setting, advice) in [
            (
                of_ga,
                "mutation",
                "--mutation, --elites and --tournament are for ga",
            ),
            (self.sigma.is_some(), "sigma", "--sigma is for cmaes and es"),
            (
                self.learning_rate.is_some(),
                "learning-rate",
                "--learning-rate is for es",
            ),
        ] {
            let reads_it = |optimizer: &OptimizerKind| optimizer.own_settings().contains(&setting);
            if is_given && !optimizers.iter().any(reads_it) {
                let names: Vec<&str> = optimizers.iter().map(|one| one.name()).collect();
                return Err(bad!("{advice}, and not for {}", names.join(" or ")));
            }
        }
        Ok(())
    }
}
