//! What a model may say, and what it is told when it says something else.

use super::{Model, job, text, trials_of};

fn counting(advance: &str) -> String {
    text(advance, "count: u32", "return Outcome(s.count);")
}

#[track_caller]
fn assert_refused(text: &str, beginning: &str, naming: &str) {
    let error = Model::parse("m.wgsl", text).err().unwrap().to_string();
    assert!(
        error.starts_with(beginning) && error.contains(naming),
        "{error}"
    );
}

#[test]
fn a_mistake_is_placed_by_the_users_own_line_and_column() {
    for (advance, place, naming) in [
        ("  return cuont > 0;", "m.wgsl:5:10: ", "cuont"),
        ("let a = 1\nreturn true;", "m.wgsl:6:1: ", "expected `;`"),
        (
            "/* é */ s.cuont = 1u; return true;",
            "m.wgsl:5:11: ",
            "cuont",
        ),
        ("s.count = s.sum; return true;", "m.wgsl:5:", "type"),
        (
            "return random_uniform(1.0) > 0.5;",
            "m.wgsl:5:8: ",
            "argument",
        ),
        ("return draw(s) > 0;", "m.wgsl:5:8: ", "draw"),
        ("return ln(2.0) > 0;", "m.wgsl:5:8: ", "ln"),
        (
            "workgroupBarrier(); return false;",
            "m.wgsl:5:1: ",
            "barriers",
        ),
        ("return dpdx(s.sum) > 0.0;", "m.wgsl: ", "stage"),
    ] {
        assert_refused(&counting(advance), place, naming);
        assert_refused(&counting(advance).replace('\n', "\r\n"), place, naming);
    }
    let open = counting("return random_uniform() < 0.5;") + "fn more() {\n";
    assert_refused(&open, "m.wgsl:9:1: ", "expected");
}

#[test]
fn a_habit_from_python_or_c_is_answered_with_what_to_write() {
    for (advance, advice) in [
        ("return s.sum > 0.0 ? true : false;", "select(b, a, c)"),
        ("return true and false;", "&&"),
        ("# a comment", "//"),
        ("float a = 1.0; return true;", "`var` or `let`"),
        ("return s.sum ** 2 > 1.0;", "pow(x, y)"),
        ("return s.sum ^ 2 > 1.0;", "pow(x, y)"),
        ("return s.sum * s.count > 1.0;", "f32(x)"),
        ("s.count += 0.5; return true;", "f32(x)"),
        ("let a: f64 = 1.0; return true;", "f32, i32 and u32"),
        ("s.count += 1u;", "end with a `return`"),
        ("return random() < 0.5;", "the nearest is `random_"),
        ("let total = 1; return totl > 0;", "the nearest is `total`"),
    ] {
        assert_refused(&counting(advance), "m.wgsl:", advice);
    }
}

#[test]
fn a_function_that_is_missing_or_misshapen_is_named() {
    let whole = counting("return false;");
    for name in ["start", "advance", "finish"] {
        let without = whole.replace(name, "other");
        assert_refused(&without, "m.wgsl: ", &format!("`{name}` is missing"));
    }
    let by_value = whole.replace("ptr<function, State>", "State");
    assert_refused(&by_value, "m.wgsl:4:1: ", "ptr<function, State>");
    let bare = whole.replace("-> Outcome { return Outcome", "-> u32 { return u32");
    assert_refused(&bare, "m.wgsl:7:1: ", "structs");
}

#[test]
fn a_model_gets_no_bindings_variables_or_entry_points() {
    for (declaration, naming) in [
        (
            "@group(0) @binding(4) var<storage, read_write> loot: array<u32>;",
            "bindings",
        ),
        ("var<workgroup> pooled: u32;", "bindings"),
        ("var<private> spare: f32;", "in its state"),
        ("@compute @workgroup_size(1) fn main() {}", "entry point"),
    ] {
        assert_refused(
            &(counting("return false;") + declaration),
            "m.wgsl:",
            naming,
        );
    }
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let whole = counting("return false;");
    let with_state = |members| whole.replacen("sum: f32", members, 1);
    assert_refused(&with_state("a: array<u32, 4096>"), "m.wgsl: ", "to 4096");
    assert_refused(&with_state("a: array<u32, 400000000>"), "m.wgsl:", "large");
    let many = text("return false;", "a: array<f32, 65>", "return Outcome();");
    assert_refused(&many, "m.wgsl: ", "to 64");
    assert_refused(&(" ".repeat(200_000) + &whole), "m.wgsl: ", "200 kB");
    let sum = format!("s.count = s.count{}; return false;", " + 1u".repeat(501));
    assert_refused(&counting(&sum), "m.wgsl:5:", "500 operators");
    let chain = format!("if s.count > 0u {{}}{}", " else if true {}".repeat(5000));
    assert_refused(&counting(&chain), "m.wgsl:5:", "`else if`");
    let doubling = (1..60).map(|n| format!("fn g{n}() {{ g{0}(); g{0}(); }}\n", n - 1));
    let doubling = format!("{whole}fn g0() {{}}\n{}", String::from_iter(doubling));
    assert_refused(&doubling, "m.wgsl:", "too large");
}

#[test]
fn no_name_of_a_model_clashes_with_the_engines_or_with_wgsls() {
    let model = "
        diagnostic(off, derivative_uniformity);
        const MAX_TURNS = 3;
        const x = 2u;
        const f = 1.f;
        alias vec4u = i32;
        @id(7) override max: u32 = 5; override settings = 10u;
        struct Round { @size(16) min: vec4u, place: vec2u, cursor: bool }
        struct Share { trial: u32, min: i32, draw: u32, own: f32 }
        fn size() {}
        fn min(a: i32) -> i32 { return a + 1; }
        fn select() -> u32 { return 7u; }
        fn random_normal() -> f32 { return 0.25 * f; }
        fn start() -> Round { return Round(0, vec2u(x, settings), true); }
        fn advance(state: ptr<function, Round>) -> bool {
            let may_turn = MAX_TURNS;
            let select_own0 = may_turn;
            for (var turn = 0; turn < select_own0; turn++) { state.min = min(state.min); }
            state.place.x += 1u;
            return state.place.x < max;
        }
        fn finish(state: Round) -> Share {
            return Share(state.place.x + state.place.y, state.min, select(), random_normal());
        }";
    let found = trials_of(&job(model, 1, "max=6"));
    assert_eq!(found, [Some(vec![16.0, 12.0, 7.0, 0.25])]);
}

#[test]
fn every_form_of_loop_means_what_it_did() {
    let helper = "fn first_over(n: u32) -> u32 {
        var i = 0u; loop { if i * i > n { return i; } i++; } return 0u; }\n";
    let advance = "
        var i = 0u; // while { loop
        while /* { /* for */ */ i < 3u || i == 3u { i++; s.count += 1u; }
        for (;;) { i++; if i > 6u { break; } s.count += 10u; }
        for (var j = 0u; j < 4u; j++) { if j == 1u { continue; } s.count += 100u; }
        loop { s.count += 1000u; continuing { i++; break if i > 8u; } }
        s.count += 10000u * first_over(20u);
        return false;";
    let found = trials_of(&job(&(counting(advance) + helper), 1, ""));
    assert_eq!(found, [Some(vec![52_324.0])]);
}

#[test]
fn settings_have_their_types_and_may_follow_from_each_other() {
    let settings = "const BASE = 3; override a = BASE; override b: f32 = f32(a) * 0.5;
        override on: bool = a > 4; override unused: u32 = 4000000000; override needed: i32;\n";
    let finish = "return Outcome(b, on, needed);";
    let model = settings.to_owned() + &text("return false;", "b: f32, on: bool, n: i32", finish);
    for (given, found) in [
        ("needed=-2", [1.5, 0.0, -2.0]),
        ("needed=0 a=5", [2.5, 1.0, 0.0]),
        ("needed=0 a=5 B=-1 on=no", [-1.0, 0.0, 0.0]),
    ] {
        assert_eq!(trials_of(&job(&model, 1, given)), [Some(found.into())]);
    }
    let mut job = job(&model, 1, "needed=1");
    for (name, value) in [("a", "1.5"), ("unused", "-1"), ("b", "1e39"), ("on", "2")] {
        let error = job.model.settings.named(name).unwrap().parse(value);
        assert!(error.unwrap_err().to_string().starts_with(name));
    }
    job.settings.remove("needed");
    assert!(
        job.check()
            .unwrap_err()
            .to_string()
            .contains("needed has no value")
    );
}

#[test]
fn an_index_past_an_array_and_a_division_by_zero_stay_harmless() {
    let advance = "var a = array(1u, 2u); a[1000000u + s.count] = 9u;
        s.count = a[0] + 6u / s.count; return false;";
    let found = trials_of(&job(&counting(advance), 200, ""));
    // WGSL lets such a write go anywhere within the array, and makes x / 0 give x.
    assert!(
        found
            .iter()
            .all(|it| [7.0, 15.0].contains(&it.as_ref().unwrap()[0]))
    );
}
