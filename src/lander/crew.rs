//! Pilots of one controller, made ready to fly.

use std::ops::Range;

use rayon::prelude::*;

use super::genome::{self, Genome};
use super::law::Law;
use super::network::Shape;
use super::pilot::{Controller, Pilot};
use super::samples::Samples;

#[derive(Clone)]
pub(crate) enum Crew {
    Laws(Vec<Law>),
    /// With the genes of one pilot after another.
    Networks(Shape, Vec<f32>),
    /// Networks that are made where they fly.
    Sampled(Shape, Samples),
}

impl From<&Pilot> for Crew {
    fn from(pilot: &Pilot) -> Self {
        Self::of(pilot.controller, std::slice::from_ref(&pilot.genes))
    }
}

impl Crew {
    pub fn of(controller: Controller, genomes: &[Genome]) -> Self {
        match controller {
            Controller::Law => {
                let each = genomes.par_iter().with_min_len(1024);
                Self::Laws(each.map(|genes| genome::law(genes)).collect())
            }
            Controller::Neural(shape) => {
                let genes = genomes.iter().flatten();
                Self::Networks(shape, genes.map(|&gene| gene as f32).collect())
            }
        }
    }

    pub fn controller(&self) -> Controller {
        match self {
            Self::Laws(_) => Controller::Law,
            Self::Networks(shape, _) | Self::Sampled(shape, _) => Controller::Neural(*shape),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Laws(laws) => laws.len(),
            Self::Networks(shape, genes) => genes.len() / shape.genes(),
            Self::Sampled(_, samples) => samples.numbers.len(),
        }
    }

    pub fn part(&self, Range { start, end }: Range<usize>) -> Self {
        match self {
            Self::Laws(laws) => Self::Laws(laws[start..end].to_vec()),
            Self::Networks(shape, genes) => {
                let each = shape.genes();
                Self::Networks(*shape, genes[start * each..end * each].to_vec())
            }
            Self::Sampled(shape, samples) => {
                let first = samples.numbers.start;
                let some = Samples {
                    numbers: first + start..first + end,
                    ..samples.clone()
                };
                Self::Sampled(*shape, some)
            }
        }
    }

    /// One network's genes. The law has none.
    pub fn weights_of(&self, pilot: usize) -> Vec<f32> {
        match self {
            Self::Laws(_) => Vec::new(),
            Self::Networks(shape, genes) => {
                genes[pilot * shape.genes()..][..shape.genes()].to_vec()
            }
            Self::Sampled(_, samples) => samples.genes_of(samples.numbers.start + pilot),
        }
    }
}
