//! The most that a device can copy, and multiply and add. Twin of `shaders/shared/ceilings.wgsl`.

use std::hint::black_box;
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::{Access, Source, shared_consts};
use crate::math::vectorised;

shared_consts! {
    TURNS: u32 = 256;
}

/// Far more than any cache holds, and within WebGPU's default limit.
const BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Ceilings {
    /// Read and written together.
    pub copy_bytes_per_s: f64,
    pub multiply_adds_per_s: f64,
}

pub(crate) fn source() -> Source {
    Source::new("ceilings")
        .with(crate::gpu::wgsl)
        .with(constants)
        .code(include_str!("../../shaders/shared/ceilings.wgsl"))
}

vectorised! {
    /// Enough chains that do not wait for each other to fill the widest processor. Gives how many
    /// it did.
    fn multiply_add(turns: u32) -> f64 {
        let by = black_box(0.5);
        let mut chains = black_box([1f32; 96]);
        for _ in 0..turns {
            for chain in &mut chains {
                *chain = chain.mul_add(by, 1.0);
            }
        }
        black_box(chains).len() as f64 * f64::from(turns)
    }
}

/// The best rate at which `work` goes, when it is given a number of rounds that doubles until it
/// takes a while.
fn best_rate(mut work: impl FnMut(u32) -> Result<f64>) -> Result<f64> {
    let mut rounds = 1;
    let mut best = 0.0;
    let mut long_runs = 0;
    while long_runs < 3 {
        let began = Instant::now();
        let done = work(rounds)?;
        let took_s = began.elapsed().as_secs_f64();
        best = f64::max(best, done / took_s);
        if took_s < 0.04 {
            rounds *= 2
        } else {
            long_runs += 1
        }
    }
    Ok(best)
}

impl Ceilings {
    pub fn measure(engine: &Engine) -> Result<Self> {
        let Some(gpu) = &engine.gpu else {
            let given = vec![1u8; BYTES];
            let mut taken = vec![2u8; BYTES];
            let copy = |rounds| {
                for _ in 0..rounds {
                    black_box(&mut taken)
                        .par_chunks_mut(1 << 20)
                        .zip(given.par_chunks(1 << 20))
                        .for_each(|(to, from)| to.copy_from_slice(from));
                }
                Ok(2.0 * BYTES as f64 * f64::from(rounds))
            };
            let sums = |rounds: u32| {
                Ok((0..8 * rayon::current_num_threads())
                    .into_par_iter()
                    .map(|_| multiply_add(1000 * rounds))
                    .sum())
            };
            return Ok(Self {
                copy_bytes_per_s: best_rate(copy)?,
                multiply_adds_per_s: best_rate(sums)?,
            });
        };
        let given = gpu.zeroed::<u8>("given", BYTES);
        let taken = gpu.zeroed::<u8>("taken", BYTES);
        let rate = |entry, groups: u32, a_thread: f64| {
            let kernel = gpu.kernel(&source(), entry, &[Access::Read, Access::Write])?;
            let bound = kernel.bind(gpu, &[&given, &taken]);
            best_rate(|rounds| {
                gpu.compute(entry, |pass| {
                    (0..rounds).for_each(|_| kernel.dispatch(pass, &bound, groups))
                });
                gpu.transfer::<u32>(&[(&taken, 0..4)])
                    .wait()
                    .map(|_| f64::from(rounds) * f64::from(256 * groups) * a_thread)
            })
        };
        let groups = if engine.info().kind.is_hardware() {
            4096
        } else {
            64
        };
        Ok(Self {
            copy_bytes_per_s: rate("copy", (BYTES / 16 / 256) as u32, 32.0)?,
            multiply_adds_per_s: rate("multiply_add", groups, f64::from(64 * TURNS))?,
        })
    }
}
