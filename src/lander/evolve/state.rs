//! Whichever optimizer a run has, as a checkpoint holds it.

use serde::{Deserialize, Serialize};

use super::cmaes::Cmaes;
use super::es::Es;
use super::ga::Ga;
use super::optimizer::Optimizer;
use super::random_search::RandomSearch;
use super::separable_cmaes::SeparableCmaes;
use super::settings::{OptimizerKind, Settings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Ga(Ga),
    Cmaes(Box<Cmaes>),
    SeparableCmaes(SeparableCmaes),
    Es(Es),
    Random(RandomSearch),
}

impl State {
    pub fn new(settings: &Settings) -> Self {
        match settings.optimizer {
            OptimizerKind::Ga => Self::Ga(Ga::new(settings)),
            OptimizerKind::Cmaes if settings.controller.is_law() => {
                Self::Cmaes(Box::new(Cmaes::new(settings)))
            }
            OptimizerKind::Cmaes => Self::SeparableCmaes(SeparableCmaes::new(settings)),
            OptimizerKind::Es => Self::Es(Es::new(settings)),
            OptimizerKind::Random => Self::Random(RandomSearch::new(settings)),
        }
    }

    pub fn is_sound(&self, settings: &Settings, generations: usize) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(&Self::new(settings))
            && self.as_ref().is_sound(settings, generations)
    }

    pub fn as_ref(&self) -> &dyn Optimizer {
        match self {
            Self::Ga(optimizer) => optimizer,
            Self::Cmaes(optimizer) => &**optimizer,
            Self::SeparableCmaes(optimizer) => optimizer,
            Self::Es(optimizer) => optimizer,
            Self::Random(optimizer) => optimizer,
        }
    }

    pub fn as_mut(&mut self) -> &mut dyn Optimizer {
        match self {
            Self::Ga(optimizer) => optimizer,
            Self::Cmaes(optimizer) => &mut **optimizer,
            Self::SeparableCmaes(optimizer) => optimizer,
            Self::Es(optimizer) => optimizer,
            Self::Random(optimizer) => optimizer,
        }
    }
}
