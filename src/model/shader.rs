//! The shader that runs a model: its own text, what joins that to the engine, and the engine.

use super::fields::{Scalar, Shape};
use super::rewrite::Rewriter;
use super::settings::Setting;
use crate::gpu::{Source, shared_consts, shared_struct};

shared_consts! {
    MODEL_THREADS: u32 = 64;
    /// How often the loops within one call of a model's function may go round in all. Lavapipe ends
    /// every loop of a thread after 65,535 turns, and carrying a large state takes some of those.
    MAX_TURNS: u32 = 50_000;
    // What a thread's trial needs next.
    NEEDS_START: u32 = 0;
    NEEDS_STEP: u32 = 1;
    NEEDS_FINISH: u32 = 2;
    /// The words that a thread carries before the state: its place, what it needs, its steps and its
    /// random stream.
    CARRIED_HEAD: u32 = 7;
    /// A status counts turns in these units, so that their sum fits a word.
    TURNS_PER_UNIT: u32 = 16;
}

shared_struct! {
    /// What one dispatch does.
    struct Round {
        seed_low: u32,
        seed_high: u32,
        /// Whether the threads go on from what they carried out of the round before.
        goes_on: u32,
        /// A thread begins no call after so many calls and turns of loops.
        turns: u32,
        max_steps: u32,
        /// The records are a plane for each word, with so many trials in each.
        plane: u32,
        /// 2, which no compiler can know.
        two: u32,
    }
}

shared_struct! {
    /// Consecutive trials with the same settings, for one workgroup.
    struct Share {
        first_trial: [u32; 2],
        trials: u32,
        settings_at: u32,
        records_at: u32,
    }
}

shared_struct! {
    /// What the threads of a round add up.
    struct Status {
        /// Threads whose loops all ran in full, and those where the driver cut one short.
        sound: u32,
        cut_short: u32,
        /// Threads that have trials left.
        busy: u32,
        turn_units: u32,
        /// The complement of the first record whose trial ran out of turns, or 0. The record holds
        /// the line.
        runaway: u32,
    }
}

/// A larger model gains nothing from laps, and takes longer to compile.
const MAX_STATE_IN_LAPS: usize = 8;
const MAX_SIZE_IN_LAPS: u64 = 400;

/// Longer arrays are copied by a loop. Shorter ones are written out, so that they can stay in
/// registers.
const MAX_WRITTEN_OUT: u32 = 16;

/// A statement for each single value within `path`.
fn for_each_value(
    rewriter: &Rewriter,
    shape: &Shape,
    path: &str,
    statement: &dyn Fn(&str, Scalar) -> String,
) -> String {
    let within = |shape, path: String| for_each_value(rewriter, shape, &path, statement);
    match shape {
        &Shape::Single(scalar) => format!("    {}\n", statement(path, scalar)),
        Shape::Named(members) => members
            .iter()
            .map(|(name, shape)| within(shape, format!("{path}.{}", rewriter.name(name))))
            .collect(),
        &Shape::Numbered(count, ref element) if shape.fields().len() as u32 <= MAX_WRITTEN_OUT => {
            (0..count)
                .map(|index| within(element, format!("{path}[{index}]")))
                .collect()
        }
        Shape::Numbered(count, element) => {
            let index = format!("index{}", path.matches('[').count());
            let body = within(element, format!("{path}[{index}]"));
            format!("    for (var {index} = 0u; {index} < {count}u; {index}++) {{\n{body}    }}\n")
        }
    }
}

fn as_word(value: &str, scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool | Scalar::Unsigned => format!("u32({value})"),
        Scalar::Signed | Scalar::Float => format!("bitcast<u32>({value})"),
    }
}

fn from_word(word: &str, scalar: Scalar) -> String {
    let kind = scalar.wgsl_name();
    match scalar {
        Scalar::Bool | Scalar::Unsigned => format!("{kind}({word})"),
        Scalar::Signed | Scalar::Float => format!("bitcast<{kind}>({word})"),
    }
}

/// Each override becomes a variable, so that one shader serves every point of a sweep.
fn settings_as_variables(rewriter: &Rewriter, settings: &[Setting]) -> String {
    let mut declarations = String::new();
    let mut reads = String::new();
    for (place, setting) in settings.iter().enumerate() {
        let name = rewriter.name(&setting.name);
        let value = from_word(&format!("settings[first + {place}u]"), setting.scalar);
        declarations += &format!("var<private> {name}: {};\n", setting.scalar.wgsl_name());
        reads += &format!("    {name} = {value};\n");
    }
    format!("{declarations}\nfn read_settings(first: u32) {{\n{reads}}}\n")
}

/// A model's shaders, which give the same results.
pub(crate) struct Shaders {
    pub stepwise: Source,
    /// For a software driver, if the model suits it.
    pub in_laps: Option<Source>,
}

/// `size` counts the expressions of its largest function, with each call written out.
pub(super) fn shaders(
    text: &str,
    settings: &[Setting],
    (state_name, state): (&str, &Shape),
    outcome: &Shape,
    size: u64,
) -> Shaders {
    let rewriter = Rewriter::new(text);
    let [state_name, start, advance, finish] =
        [state_name, "start", "advance", "finish"].map(|name| rewriter.name(name));
    let carry_out = for_each_value(&rewriter, state, "(*state)", &|value, scalar| {
        format!("carry_out({});", as_word(value, scalar))
    });
    let carry_in = for_each_value(&rewriter, state, "(*state)", &|value, scalar| {
        format!("{value} = {};", from_word("carry_in()", scalar))
    });
    let record = for_each_value(&rewriter, outcome, "outcome", &|value, scalar| {
        format!("record({});", as_word(value, scalar))
    });
    let joint = format!(
        "fn no_state() -> {state_name} {{ return {state_name}(); }}
fn start() -> {state_name} {{ return {start}(); }}
fn advance(state: ptr<function, {state_name}>) -> bool {{ return {advance}(state); }}
fn record_outcome(state: {state_name}) {{\n    var outcome = {finish}(state);\n{record}}}
fn carry_state_out(state: ptr<function, {state_name}>) {{\n{carry_out}}}
fn carry_state_in(state: ptr<function, {state_name}>) {{\n{carry_in}}}"
    );
    let common = Source::of_a_user("model", rewriter.text())
        .with(crate::random::wgsl)
        .with(constants)
        .constant("CARRIED_WORDS", CARRIED_HEAD + state.fields().len() as u32)
        .structure::<Round>()
        .structure::<Share>()
        .word_places::<Status>()
        .code(&settings_as_variables(&rewriter, settings))
        .code(&joint)
        .code(include_str!("../../shaders/model/trials.wgsl"));
    let with = |walk: &str| {
        common
            .clone()
            .code(&walk.replace("MODELS_STATE", &state_name))
    };
    let is_small = state.fields().len() <= MAX_STATE_IN_LAPS && size <= MAX_SIZE_IN_LAPS;
    Shaders {
        stepwise: with(include_str!("../../shaders/model/steps.wgsl")),
        in_laps: (is_small && !rewriter.has_loops())
            .then(|| with(include_str!("../../shaders/model/laps.wgsl"))),
    }
}
