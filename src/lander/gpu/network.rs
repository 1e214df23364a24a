//! A network as WGSL, and its weights as a device keeps them.
//!
//! The sums are written out in full for each shape. Loops over arrays would keep the activations in
//! memory, where every driver is slow, and a software driver would run out of loop turns.

use std::fmt::Write;

use crate::gpu::{Access, Gpu, WgslStruct};
use crate::lander::network::Shape;
use crate::lander::senses::Observation;

/// Where a thread finds its pilot's genes, which go four to a `vec4f`. `docs/performance.md` has
/// the measurements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// One pilot's, in a uniform that all threads read together.
    Shared,
    /// The first four of every pilot, then the next four, so that neighbouring threads read
    /// neighbouring words.
    Interleaved,
    /// As that, but each thread reads its own once, at take-off. A software driver reads a buffer
    /// one lane at a time, and its own variables a vector at a time.
    Held,
}

impl Layout {
    pub fn for_pilots(pilots: usize, is_for_hardware: bool) -> Self {
        match pilots {
            _ if !is_for_hardware => Self::Held,
            1 => Self::Shared,
            _ => Self::Interleaved,
        }
    }

    pub(super) fn access(self) -> Access {
        match self {
            Self::Shared => Access::Uniform,
            _ => Access::Read,
        }
    }
}

pub(super) fn quads(shape: Shape) -> usize {
    shape.genes().div_ceil(4)
}

/// Uploads the genes of one pilot after another, interleaved.
pub(super) fn upload(gpu: &Gpu, shape: Shape, genes: &[f32]) -> wgpu::Buffer {
    let pilots = genes.len() / shape.genes();
    let mut interleaved = vec![[0.0; 4]; pilots * quads(shape)];
    for (pilot, genes) in genes.chunks(shape.genes()).enumerate() {
        for (quad, four) in genes.chunks(4).enumerate() {
            interleaved[quad * pilots + pilot][..four.len()].copy_from_slice(four);
        }
    }
    gpu.upload("weights", &interleaved)
}

/// The binding, `take_weights` and `think`.
pub(super) fn wgsl(shape: Shape, layout: Layout) -> String {
    let quads = quads(shape);
    let mut text = "@group(0) @binding(5) ".to_owned();
    text += &match layout {
        Layout::Shared => format!("var<uniform> weights: array<vec4f, {quads}>;\n"),
        _ => "var<storage, read> weights: array<vec4f>;\n".into(),
    };
    let fetch = |quad: usize| match layout {
        Layout::Shared => format!("weights[{quad}]"),
        _ => format!("weights[{quad}u * work.pilots + own]"),
    };
    let mut taking = String::new();
    let mut thinking = String::new();
    for quad in 0..quads {
        if layout == Layout::Held {
            _ = writeln!(text, "var<private> w{quad}: vec4f;");
            _ = writeln!(taking, "    w{quad} = {};", fetch(quad));
        }
    }

    // Each quad is fetched just before its first use, so that few are live at once.
    let mut is_at_hand = vec![layout == Layout::Held; quads];
    let mut gene = |place: usize, code: &mut String| {
        let quad = place / 4;
        if !std::mem::replace(&mut is_at_hand[quad], true) {
            _ = writeln!(code, "    let w{quad} = {};", fetch(quad));
        }
        format!("w{quad}[{}]", place % 4)
    };
    let fields = Observation::fields();
    let mut inputs: Vec<String> = fields
        .iter()
        .map(|field| format!("seen.{}", field.0))
        .collect();
    for (depth, layer) in shape.layers().enumerate() {
        let outputs: Vec<String> = (0..layer.units)
            .map(|unit| format!("unit_{depth}_{unit}"))
            .collect();
        for (unit, (output, bias)) in outputs.iter().zip(layer.biases()).enumerate() {
            let mut sum = gene(bias, &mut thinking);
            for (weight, input) in layer.weights(unit).zip(&inputs) {
                let factor = gene(weight, &mut thinking);
                _ = writeln!(
                    thinking,
                    "    let sum{weight} = fma({factor}, {input}, {sum});"
                );
                sum = format!("sum{weight}");
            }
            let activation = if layer.is_hidden { "tanh" } else { "" };
            _ = writeln!(thinking, "    let {output} = {activation}({sum});");
        }
        inputs = outputs;
    }
    format!(
        "{text}var<private> own: u32;\n\n\
         fn take_weights(pilot: u32) {{\n    own = pilot;\n{taking}}}\n\n\
         fn think(seen: Observation) -> vec2f {{\n{thinking}    return vec2f({});\n}}",
        inputs.join(", ")
    )
}
