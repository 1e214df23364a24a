//! A pilot is a controller, the written law or a network, with the genes that tune it.

use serde::{Deserialize, Serialize};

use super::genome::{GENES, Genome};
use super::network::{INPUTS, MAX_WEIGHT, OUTPUTS, Shape};
use crate::error::{Error, Result, bad, within};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ControllerKind {
    /// The written control law, with its 15 settings
    #[default]
    Law,
    /// A neural network
    Neural,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(crate) enum Controller {
    #[default]
    Law,
    Neural(Shape),
}

/// A controller as JSON has it, among other fields.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(default)]
    controller: ControllerKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decide_every: Option<u64>,
}

impl From<Controller> for Stored {
    fn from(controller: Controller) -> Self {
        Self {
            controller: controller.kind(),
            hidden: controller.shape().map(Shape::hidden),
            decide_every: controller.shape().map(|shape| shape.decide_every.into()),
        }
    }
}

impl TryFrom<Stored> for Controller {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        match (stored.controller, stored.hidden, stored.decide_every) {
            (ControllerKind::Law, ..) => Ok(Self::Law),
            (_, Some(hidden), Some(every)) => Shape::new(&hidden, every).map(Self::Neural),
            _ => Err(bad!("a neural controller needs hidden and decide_every")),
        }
    }
}

impl Controller {
    pub fn kind(self) -> ControllerKind {
        match self {
            Self::Law => ControllerKind::Law,
            Self::Neural(_) => ControllerKind::Neural,
        }
    }

    pub fn is_law(&self) -> bool {
        *self == Self::Law
    }

    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Law => None,
            Self::Neural(shape) => Some(shape),
        }
    }

    pub fn genes(self) -> usize {
        self.shape().map_or(GENES.len(), Shape::genes)
    }

    /// The most genomes that may be held at once: a million, and no more than 160 MB of them.
    pub fn max_genomes(self) -> usize {
        MAX_PILOTS.min(20_000_000 / self.genes())
    }

    pub fn check(self, genes: &[f64]) -> Result<()> {
        let (whose, allowed) = match self.shape() {
            None => (String::new(), 0.0..=1.0),
            Some(shape) => (
                format!(" of a network with hidden {}", shape.hidden_in_words()),
                -MAX_WEIGHT..=MAX_WEIGHT,
            ),
        };
        if genes.len() != self.genes() {
            let wanted = self.genes();
            let hint = match self.is_law() && genes.len() > INPUTS * OUTPUTS {
                true => "; a network needs the controller \"neural\"",
                false => "",
            };
            return Err(bad!(
                "a genome{whose} has {wanted} genes, not {}{hint}",
                genes.len()
            ));
        }
        let Some(place) = genes.iter().position(|gene| !allowed.contains(gene)) else {
            return Ok(());
        };
        let name = match self {
            Self::Law => format!("gene {} ({})", place + 1, GENES[place].name),
            Self::Neural(_) => format!("gene {}", place + 1),
        };
        within(&name, genes[place], allowed).map(drop)
    }

    /// The flags that ask for it.
    pub fn flags(self) -> String {
        let Some(shape) = self.shape() else {
            return String::new();
        };
        let mut flags = " --controller neural".to_owned();
        if shape.hidden() != Shape::default().hidden() {
            flags += &format!(" --hidden {}", shape.hidden_in_words());
        }
        if shape.decide_every != Shape::default().decide_every {
            flags += &format!(" --decide-every {}", shape.decide_every);
        }
        flags
    }
}

pub(crate) const MAX_PILOTS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pilot {
    #[serde(flatten)]
    pub controller: Controller,
    pub genes: Genome,
}

impl Pilot {
    /// A network flies in single precision, so that is all that is kept of its weights.
    pub fn new(controller: Controller, mut genes: Genome) -> Self {
        if !controller.is_law() {
            genes
                .iter_mut()
                .for_each(|gene| *gene = f64::from(*gene as f32));
        }
        Self { controller, genes }
    }
}
