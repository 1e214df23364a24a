//! A neural pilot's network: up to three hidden layers of tanh units, and a linear last layer.
//!
//! Its genes are its parameters, layer by layer: the weights of each unit in turn, and then the
//! biases. That is the order of PyTorch's `parameters_to_vector`.

use std::ops::Range;

use super::senses::Observation;
use crate::error::{Result, bad, within};
use crate::math::{fma, tanh};

pub(crate) const INPUTS: usize = size_of::<Observation>() / 4;
pub(crate) const OUTPUTS: usize = 2;
pub(crate) const MAX_HIDDEN_LAYERS: usize = 3;
pub(crate) const MAX_UNITS: usize = 64;
/// With weights up to this, no sum can overflow.
pub(crate) const MAX_WEIGHT: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    /// The units of each hidden layer, and then zeros.
    hidden: [u8; MAX_HIDDEN_LAYERS],
    /// The controls are held for so many steps.
    pub decide_every: u32,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            hidden: [16, 16, 0],
            decide_every: 4,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layer {
    pub inputs: usize,
    pub units: usize,
    pub is_hidden: bool,
    first_gene: usize,
}

impl Layer {
    /// Where a unit's weights are among the genes.
    #[inline(always)]
    pub fn weights(self, unit: usize) -> Range<usize> {
        let first = self.first_gene + unit * self.inputs;
        first..first + self.inputs
    }

    #[inline(always)]
    pub fn biases(self) -> Range<usize> {
        let first = self.first_gene + self.units * self.inputs;
        first..first + self.units
    }
}

impl Shape {
    pub fn new(hidden: &[u64], decide_every: u64) -> Result<Self> {
        if hidden.len() > MAX_HIDDEN_LAYERS {
            return Err(bad!(
                "there are {} hidden layers, but at most {MAX_HIDDEN_LAYERS} are allowed",
                hidden.len()
            ));
        }
        let mut shape = Self {
            hidden: [0; _],
            decide_every: within("decide-every", decide_every, 1..=60)? as u32,
        };
        for (place, &units) in hidden.iter().enumerate() {
            let name = format!("the size of hidden layer {}", place + 1);
            shape.hidden[place] = within(&name, units, 1..=MAX_UNITS as u64)? as u8;
        }
        Ok(shape)
    }

    pub fn hidden(self) -> Vec<u64> {
        let sizes = self.hidden.into_iter().map(u64::from);
        sizes.filter(|&units| units > 0).collect()
    }

    /// As `--hidden` takes them.
    pub fn hidden_in_words(self) -> String {
        let sizes: Vec<String> = self.hidden().iter().map(u64::to_string).collect();
        match sizes.is_empty() {
            true => "none".into(),
            false => sizes.join(","),
        }
    }

    #[inline(always)]
    pub fn layers(self) -> impl Iterator<Item = Layer> {
        let hidden = self.hidden.into_iter().filter(|&units| units > 0);
        let sizes = hidden.map(|units| (usize::from(units), true));
        let start = (INPUTS, 0);
        sizes
            .chain([(OUTPUTS, false)])
            .scan(start, |(inputs, first_gene), (units, is_hidden)| {
                let layer = Layer {
                    inputs: *inputs,
                    units,
                    is_hidden,
                    first_gene: *first_gene,
                };
                *inputs = units;
                *first_gene = layer.biases().end;
                Some(layer)
            })
    }

    pub fn genes(self) -> usize {
        self.layers().last().map_or(0, |last| last.biases().end)
    }

    /// The inputs, and then each layer's outputs. The twin and the kernel add in this same order.
    pub fn activations(self, genes: &[f64], seen: Observation) -> Vec<Vec<f32>> {
        let mut all = vec![bytemuck::cast::<_, [f32; INPUTS]>(seen).to_vec()];
        for layer in self.layers() {
            let unit = |(unit, &bias): (usize, &f64)| {
                let terms = genes[layer.weights(unit)].iter().zip(&all[all.len() - 1]);
                let sum = terms.fold(bias as f32, |sum, (&w, &x)| fma(w as f32, x, sum));
                if layer.is_hidden { tanh(sum) } else { sum }
            };
            all.push(genes[layer.biases()].iter().enumerate().map(unit).collect());
        }
        all
    }
}
