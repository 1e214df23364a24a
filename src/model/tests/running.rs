//! Long trials, endless ones, traces, and the random numbers.

use super::{job, run, text, trials_of, try_to_run};
use crate::engine::Engine;
use crate::gpu::adapters::Adapters;
use crate::gpu::block_on;
use crate::model::CHECK;
use crate::model::compare::Comparing;
use crate::model::examples::named;
use crate::model::sweep::ModelSweep;
use crate::model::trace::Trace;
use crate::trust::Depth;

#[test]
fn the_engine_agrees_with_the_twin_of_its_probe() {
    let comparisons = block_on(CHECK.run(&Engine::test_gpu(), 9, Depth::Short)).unwrap();
    assert!(comparisons.iter().all(|it| it.passed), "{comparisons:?}");
}

#[test]
fn a_comparison_finds_the_trials_that_a_faulty_adapter_gets_wrong() {
    let mut faulty = Adapters::find().open(0).unwrap();
    faulty.wrong_constant = Some(("LN_2".into(), "0.8".into()));
    let engines = [Engine::test_gpu(), Engine::on(faulty.into())];
    let finish = "let is_rare = random_uniform() < 0.1;
        return Outcome(is_rare, select(1.0, 1e3 * random_normal(), is_rare));";
    let job = job(
        &text("return false;", "is_rare: bool, z: f32", finish),
        5000,
        "",
    );
    let mut comparing = block_on(Comparing::new(&engines, &job)).unwrap();
    assert!(block_on(comparing.finish(&mut |_| true)).unwrap());
    let found = &comparing.differences;
    assert_eq!(
        (found.trials, &found.by_outcome[..]),
        (5000, &[0, found.differing][..])
    );
    // The fault spares a logarithm of over √½, which is 29% of them.
    assert!(
        found.differing.abs_diff(354) < 4 * 18,
        "{}",
        found.differing
    );
    let trials = trials_of(&job);
    let is_rare = |&trial: &u64| trials[trial as usize].as_ref().unwrap()[0] == 1.0;
    assert!(found.first_differing.iter().all(is_rare));
}

#[test]
fn a_state_of_every_kind_of_value_outlasts_many_dispatches() {
    let model = "
        struct Part { on: vec2<bool>, turn: mat2x2f }
        struct State { step: i32, part: Part, few: array<vec3f, 2>, many: array<array<u32, 9>, 5> }
        struct Outcome { on: vec2<bool>, turned: f32, few: vec3f, last_row: array<u32, 9> }
        fn start() -> State {
            var s: State;
            s.part.turn = mat2x2f(1, 0, 0, 1);
            return s;
        }
        fn advance(s: ptr<function, State>) -> bool {
            s.part.on = vec2(!s.part.on.x, s.part.on.y | (s.step == 5));
            s.part.turn = mat2x2f(0, 1, -1, 0) * s.part.turn;
            s.few[s.step % 2] += vec3f(1, -2, 0.5);
            s.many[s.step % 5][s.step % 9] += 1u;
            s.step += 1;
            return s.step < 90001;
        }
        fn finish(s: State) -> Outcome {
            return Outcome(s.part.on, s.part.turn[0].y, s.few[1], s.many[4]);
        }";
    let job = job(model, 3, "");
    let names = Vec::from_iter(job.model.outcomes.iter().map(|field| &field.name));
    assert_eq!(
        [names[1], names[5], names[14]],
        ["on.y", "few.z", "last_row[8]"]
    );
    let expected = [
        &[1.0, 1.0, 1.0, 45_000.0, -90_000.0, 22_500.0][..],
        &[2000.0; 9],
    ]
    .concat();
    assert_eq!(trials_of(&job), vec![Some(expected); 3]);
}

#[test]
fn a_trial_that_is_still_going_at_the_last_step_is_left_out() {
    let advance = "s.count += 1u; return random_uniform() < 0.5;";
    let model = text(advance, "count: u32", "return Outcome(s.count);");
    let found = run(&ModelSweep {
        max_steps: 2,
        ..job(&model, 400_000, "")
    });
    assert!(found.unfinished.abs_diff(100_000) < 4 * 274);
    // Of those that finish, two in three do so at the first step.
    found.assert_estimates(0, 4.0 / 3.0, 0.0);
    assert_eq!(
        [found.spread(0).min, found.spread(0).max],
        [1.0, 2.0].map(Some)
    );

    let endless = run(&job(&model.replace("< 0.5", "< 2.0"), 10, ""));
    assert_eq!((endless.unfinished, endless.spread(0).mean), (10, None));
}

/// Every step goes round `turns` times, and counts them.
fn looping(steps: u32, turns: u32) -> ModelSweep {
    let advance = "for (var i = 0u; i < turns; i++) { s.count += 1u + random_u32() / 0xffffffffu; }
        s.sum += 1.0; return s.sum < steps;";
    let model = text(advance, "count: u32", "return Outcome(s.count);");
    let model = model + "override turns: u32; override steps: f32;";
    job(&model, 70, &format!("steps={steps} turns={turns}"))
}

#[test]
fn long_loops_within_steps_are_counted_in_full_or_refused() {
    for (steps, turns) in [(3, 50_000), (40, 3000), (5000, 30)] {
        let found = run(&looping(steps, turns));
        let all = Some(f64::from(steps * turns));
        assert_eq!([found.spread(0).min, found.spread(0).max], [all; 2]);
    }
    let error = try_to_run(&looping(1, 50_001), false).err().unwrap();
    assert!(error.to_string().starts_with("m.wgsl:5: "), "{error}");
}

#[test]
fn trials_that_loop_at_different_steps_are_counted_in_full() {
    // Side by side, their turns add up to more than lavapipe allows a dispatch.
    let advance = "let turns = select(0u, 40000u, s.sum == 0.0 && random_uniform() < 0.2);
        for (var i = 0u; i < turns; i++) { s.count += 1u + random_u32() / 0xffffffffu; }
        s.sum += f32(turns); return s.sum == 0.0;";
    let model = text(advance, "count: u32", "return Outcome(s.count);");
    assert_eq!(
        trials_of(&job(&model, 64, "")),
        vec![Some(vec![40_000.0]); 64]
    );
}

#[test]
fn an_endless_loop_is_an_error_wherever_it_is_and_however_rarely_it_is_met() {
    let spin = "fn spin() { if random_uniform() < 0.001 {\nwhile true { for (;false;) {} } } }\n";
    let plain = text("return false;", "count: u32", "return Outcome(s.count);");
    for place in ["return State()", "return false", "return Outcome"] {
        let model = spin.to_owned() + &plain.replace(place, &format!("spin(); {place}"));
        let error = try_to_run(&job(&model, 20_000, ""), false).err().unwrap();
        let error = error.to_string();
        assert!(
            error.starts_with("m.wgsl:2: ") && error.contains("not end"),
            "{error}"
        );
    }
}

#[test]
fn a_trace_is_the_trial_that_a_batch_runs() {
    let job = job(named("ruin").unwrap().1, 40, "goal=60 stake=30");
    let batch = trials_of(&job);
    for trial in [0, 39] {
        let mut trace = Trace::new(&Engine::test_gpu(), &job, trial).unwrap();
        assert!(block_on(trace.finish(&mut |_| true)).unwrap());
        assert_eq!(trace.outcomes, batch[trial as usize]);
        let states = Vec::from_iter(trace.states());
        assert_eq!(states[0], [30.0, 0.0]);
        assert_eq!(states.len() as f64, trace.outcomes.unwrap()[1] + 1.0);
        let is_a_bet = |[a, b]: &[Vec<f64>; 2]| (a[0] - b[0]).abs() == 1.0 && b[1] == a[1] + 1.0;
        assert!(states.array_windows().all(is_a_bet));
    }
}

#[test]
fn the_random_numbers_have_the_moments_and_the_tails_of_their_distributions() {
    let members = "u: f32, z: f32, z4: f32, product: f32, far: bool, bits: u32";
    let finish = "let z = random_normal(); return Outcome(random_uniform(), z, z * z * z * z,
        z * random_normal(), abs(z) > 3.5, random_u32());";
    let found = run(&job(&text("return false;", members, finish), 1_000_000, ""));
    for (outcome, mean) in [0.5, 0.0, 3.0, 0.0, 4.6526e-4, 2147483647.5]
        .into_iter()
        .enumerate()
    {
        found.assert_estimates(outcome, mean, 0.0);
    }
    let [uniform, normal] = [found.spread(0), found.spread(1)];
    assert!(uniform.min >= Some(0.0) && uniform.max < Some(1.0));
    assert!((uniform.sd.unwrap() - 12f64.sqrt().recip()).abs() < 6e-4);
    assert!((normal.sd.unwrap() - 1.0).abs() < 3e-3);
    assert!((normal.p95.unwrap() - 1.6449).abs() < 0.01);
}
