//! Randomness, polynomials and fixed-point arithmetic. Twin of `shaders/shared/basics.wgsl`.

use crate::engine::Engine;
use crate::error::{Result, bad};
use crate::gpu::{Access, Source, shared_struct};
use crate::math::sin_cos;
use crate::random::{FOR_CHECKS, PHILOX_ANSWERS, between, draw, normal_pair, philox, stream};
use crate::sheet::layout::arithmetic::{div_shift, hash, mul_shift, share_of, shift};
use crate::trust::{Check, Comparison, Depth};

pub(super) const CHECK: Check = Check {
    lab: "basics",
    twin_runs_jobs: true,
    compare: |engines, seed, depth| Box::pin(compare(engines, seed, depth)),
};

shared_struct! {
    struct Answer {
        start: [u32; 4],
        drawn: [u32; 2],
        floats: [f32; 4],
        wholes: [i32; 5],
    }
}

pub(super) fn source() -> Source {
    Source::new("basics")
        .with(crate::sheet::gpu::shaders::arithmetic)
        .structure::<Answer>()
        .code(include_str!("../../shaders/shared/basics.wgsl"))
}

fn answer(q: [u32; 6]) -> Answer {
    let start = philox([q[0], q[1], q[2], q[3]], [q[4], q[5]]);
    let state = &mut start.clone();
    let drawn = [draw(state), draw(state)];
    let normals = normal_pair(state);
    let turn = sin_cos(between(state, -4.0, 4.0));

    let a = (start[0] as i32 >> (1 + (start[2] & 15))) | 1;
    let b = (start[1] >> (2 + ((start[2] >> 4) & 15))) as i32 + 1;
    let bits = 1 + (start[3] >> 28) as i32 * 2;
    let chance = hash(a, b, bits, 7);
    let wholes = [
        mul_shift(a, b, bits),
        share_of(a, b, chance),
        div_shift(a, b, bits),
        shift(a, bits - 16),
        chance,
    ];
    Answer {
        start,
        drawn,
        floats: [normals[0], normals[1], turn[0], turn[1]],
        wholes,
    }
}

async fn compare([device, _]: &[Engine; 2], seed: u64, _: Depth) -> Result<Vec<Comparison>> {
    let gpu = device
        .gpu
        .as_ref()
        .ok_or_else(|| bad!("verify needs an adapter"))?;
    let known = PHILOX_ANSWERS.map(|([a, b, c, d], [e, f], _)| [a, b, c, d, e, f]);
    let mut state = stream(seed, FOR_CHECKS, 0, 0);
    let random = std::iter::repeat_with(|| std::array::from_fn(|_| draw(&mut state)));
    let questions: Vec<[u32; 6]> = known.into_iter().chain(random).take(64 * 1024).collect();
    let answers = gpu.zeroed::<Answer>("answers", questions.len());
    gpu.kernel(&source(), "answer", &[Access::Read, Access::Write])?
        .run(gpu, &[&gpu.upload("questions", &questions), &answers], 1024);
    let ours: Vec<Answer> = gpu.fetch(&answers).arrived().await?;
    let theirs: Vec<Answer> = questions.into_iter().map(answer).collect();

    let errors = |range: std::ops::Range<usize>| {
        ours.iter()
            .zip(&theirs)
            .flat_map(move |(a, b)| range.clone().map(|n| f64::from(a.floats[n] - b.floats[n])))
    };
    let starts: Vec<[u32; 4]> = ours[..3].iter().map(|answer| answer.start).collect();
    Ok(vec![
        Comparison::share(
            "random: Philox's known answers that are missed",
            &starts,
            &PHILOX_ANSWERS.map(|known| known.2),
            PartialEq::ne,
            0.0,
        ),
        Comparison::share(
            "random: share of streams that differ",
            &ours,
            &theirs,
            |a, b| (a.start, a.drawn) != (b.start, b.drawn),
            0.0,
        ),
        // Some tens of roundings of an f32, on values up to 6.6 and 1.
        Comparison::of("random: normal draws", errors(0..2), 2e-5),
        Comparison::of("maths: sine and cosine", errors(2..4), 1e-5),
        Comparison::share(
            "maths: share of fixed-point results that differ",
            &ours,
            &theirs,
            |a, b| a.wholes != b.wholes,
            0.0,
        ),
    ])
}
