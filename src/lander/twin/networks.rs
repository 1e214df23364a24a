//! Networks, over a fleet's lanes.

use std::ops::Range;

use super::fleet::{Instruments, Pilots};
use super::rockets::{LANES, PerLane};
use crate::lander::flight_set::FlightSet;
use crate::lander::network::{INPUTS, Layer, MAX_UNITS};
use crate::lander::physics::Controls;
use crate::lander::senses::{act, observe};
use crate::math::{fma, tanh};

/// One number for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([f32; LANES]);

/// How a fleet keeps one gene.
pub(super) trait Gene: Copy {
    const ZERO: Self;
    /// How many lanes have a value of their own.
    const OWNERS: usize;

    fn of_lane(&self, lane: usize) -> f32;

    fn set_lane(&mut self, lane: usize, value: f32);
}

/// All lanes share it, so the weights stay in the nearest cache.
impl Gene for f32 {
    const ZERO: Self = 0.0;
    const OWNERS: usize = 1;

    #[inline(always)]
    fn of_lane(&self, _: usize) -> f32 {
        *self
    }

    #[inline(always)]
    fn set_lane(&mut self, _: usize, value: f32) {
        *self = value;
    }
}

/// Each lane has its own.
impl Gene for Row {
    const ZERO: Self = Self([0.0; _]);
    const OWNERS: usize = LANES;

    #[inline(always)]
    fn of_lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, value: f32) {
        self.0[lane] = value;
    }
}

pub(super) type OneNetwork = Networks<f32>;
pub(super) type ManyNetworks = Networks<Row>;

pub(super) struct Networks<G> {
    layers: Vec<Layer>,
    decide_every: u32,
    genes: Vec<G>,
    /// A layer's inputs and its outputs.
    activations: [[Row; MAX_UNITS]; 2],
}

/// Adds the terms of some inputs, from `first` on, to the sums of some units.
#[inline(always)]
#[allow(
    clippy::needless_range_loop,
    reason = "only loops of a known length are unrolled"
)]
fn add_terms<G: Gene, const UNITS: usize, const TERMS: usize>(
    lanes: Range<usize>,
    rows: [&[G]; UNITS],
    first: usize,
    inputs: &[Row; TERMS],
    sums: &mut [Row; UNITS],
) {
    let mut weights = rows;
    for unit in 0..UNITS {
        weights[unit] = &rows[unit][first..][..TERMS];
    }
    for lane in lanes {
        for unit in 0..UNITS {
            let mut sum = sums[unit].0[lane];
            for term in 0..TERMS {
                sum = fma(weights[unit][term].of_lane(lane), inputs[term].0[lane], sum);
            }
            sums[unit].0[lane] = sum;
        }
    }
}

/// Four terms of two units at a time fill AVX2's registers, and keep its multipliers busy.
#[inline(always)]
fn add_all_terms<G: Gene, const UNITS: usize>(
    lanes: Range<usize>,
    rows: [&[G]; UNITS],
    inputs: &[Row],
    sums: &mut [Row; UNITS],
) {
    let (fours, rest) = inputs.as_chunks::<4>();
    for (place, four) in fours.iter().enumerate() {
        add_terms(lanes.clone(), rows, 4 * place, four, sums);
    }
    for (place, one) in rest.as_chunks::<1>().0.iter().enumerate() {
        add_terms(lanes.clone(), rows, 4 * fours.len() + place, one, sums);
    }
}

#[inline(always)]
fn run_layer<G: Gene>(
    lanes: Range<usize>,
    layer: Layer,
    genes: &[G],
    inputs: &[Row],
    sums: &mut [Row],
) {
    for (sum, bias) in sums.iter_mut().zip(&genes[layer.biases()]) {
        for lane in lanes.clone() {
            sum.0[lane] = bias.of_lane(lane);
        }
    }
    let row = |unit| &genes[layer.weights(unit)];
    let (pairs, odd) = sums.as_chunks_mut::<2>();
    for (place, pair) in pairs.iter_mut().enumerate() {
        add_all_terms(
            lanes.clone(),
            [row(2 * place), row(2 * place + 1)],
            inputs,
            pair,
        );
    }
    if let [last] = odd.as_chunks_mut::<1>().0 {
        add_all_terms(lanes.clone(), [row(layer.units - 1)], inputs, last);
    }
    if layer.is_hidden {
        for sum in sums {
            for lane in lanes.clone() {
                sum.0[lane] = tanh(sum.0[lane]);
            }
        }
    }
}

impl<G: Gene> Pilots for Networks<G> {
    #[inline(always)]
    fn new(set: &FlightSet, flights: Range<usize>) -> Self {
        let shape = set.crew.controller().shape().unwrap_or_default();
        let mut genes = vec![G::ZERO; shape.genes()];
        let mut weights = Vec::new();
        for (lane, flight) in flights.take(G::OWNERS).enumerate() {
            if lane == 0 || flight % set.world_count() == 0 {
                weights = set.crew.weights_of(set.pilot_of(flight));
            }
            for (gene, &weight) in genes.iter_mut().zip(&weights) {
                gene.set_lane(lane, weight);
            }
        }
        Self {
            layers: shape.layers().collect(),
            decide_every: shape.decide_every,
            genes,
            activations: [[Row::ZERO; _]; _],
        }
    }

    #[inline(always)]
    fn decide_every(&self) -> u32 {
        self.decide_every
    }

    #[inline(always)]
    fn decide(&mut self, instruments: Instruments, controls: &mut PerLane![Controls]) {
        let Instruments {
            lanes,
            task,
            sites,
            readings,
        } = instruments;
        let [inputs, outputs] = &mut self.activations;
        let (mut inputs, mut outputs) = (inputs, outputs);
        for n in lanes.clone() {
            let seen: [f32; INPUTS] = bytemuck::cast(observe(readings.get(n), sites.get(n), task));
            for place in 0..INPUTS {
                inputs[place].0[n] = seen[place];
            }
        }
        for &layer in &self.layers {
            let sums = &mut outputs[..layer.units];
            run_layer(
                lanes.clone(),
                layer,
                &self.genes,
                &inputs[..layer.inputs],
                sums,
            );
            std::mem::swap(&mut inputs, &mut outputs);
        }
        for n in lanes {
            controls.set(n, act(inputs[0].0[n], inputs[1].0[n]));
        }
    }

    #[inline(always)]
    fn follow(&mut self, from: usize, to: usize) {
        if G::OWNERS > 1 {
            for gene in &mut self.genes {
                gene.set_lane(to, gene.of_lane(from));
            }
        }
    }
}
