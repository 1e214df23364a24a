//! The shapes that a shader's loops may have.
//!
//! SwiftShader spoils the values of threads that leave a loop from within its body at different
//! turns. Two shapes are safe on it: a loop that ends only by the condition in its head, and one
//! with no branch but its closing `break`.

use naga::Statement::{self, Block, Break, If, Loop, Return, Switch};

fn inner_blocks(statement: &Statement) -> Vec<&naga::Block> {
    match statement {
        Block(inner) => vec![inner],
        If { accept, reject, .. } => vec![accept, reject],
        Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Loop {
            body, continuing, ..
        } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Every statement of a block, at any depth, those of the functions that it calls included if
/// `module` is given.
fn statements<'a>(block: &'a [Statement], module: Option<&'a naga::Module>) -> Vec<&'a Statement> {
    let within = |statement: &'a Statement| {
        let blocks = match (statement, module) {
            (Statement::Call { function, .. }, Some(module)) => {
                vec![&module.functions[*function].body]
            }
            _ => inner_blocks(statement),
        };
        blocks
            .into_iter()
            .flat_map(move |block| statements(block, module))
    };
    block.iter().chain(block.iter().flat_map(within)).collect()
}

/// A `break` in an inner loop leaves only that one.
fn exits(block: &[Statement]) -> usize {
    let of_statement = |statement: &Statement| match statement {
        Break | Return { .. } => 1,
        Loop { .. } => 0,
        _ => inner_blocks(statement)
            .into_iter()
            .map(|block| exits(block))
            .sum(),
    };
    block.iter().map(of_statement).sum()
}

fn is_safe(module: &naga::Module, statement: &Statement) -> bool {
    let Loop { body, break_if, .. } = statement else {
        return true;
    };
    // naga writes `while c { … }` as `loop { if c {} else { break; } { … } }`.
    let has_head = matches!(&body[..], [.., If { accept, reject, .. }, Block(_)]
        if accept.is_empty() && matches!(reject[..], [Break]));
    let is_branch =
        |statement: &&Statement| matches!(statement, If { .. } | Switch { .. } | Loop { .. });
    let only_closes = matches!(&body[..], [.., If { .. }])
        && statements(body, Some(module))
            .into_iter()
            .filter(is_branch)
            .count()
            == 1;
    (has_head || only_closes) && exits(body) == 1 && break_if.is_none()
}

fn functions_with_unsafe_loops(text: &str) -> Vec<String> {
    let module = naga::front::wgsl::parse_str(text).unwrap();
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module
        .functions
        .iter()
        .map(|(_, function)| function)
        .chain(entries);
    let is_sound = |function: &naga::Function| {
        statements(&function.body, None)
            .iter()
            .all(|one| is_safe(&module, one))
    };
    functions
        .filter(|function| !is_sound(function))
        .filter_map(|function| function.name.clone())
        .collect()
}

#[test]
fn loops_that_are_left_from_within_are_found() {
    let examples = "
        fn by_its_head(n: i32) { for (var i = 0; i < n && n > 2; i++) { if i == 1 { continue; } } }
        fn straight(n: i32) { var i = 0; loop { i++; if i >= n { break; } } }
        fn around_a_loop(n: i32) { var i = 0; loop { straight(n); i++; if i >= n { break; } } }
        fn midway(n: i32) { var i = 0; while i < n { if i == 3 { break; } i++; } }
        fn by_return(n: i32) { while n > 0 { for (var i = 0; i < n; i++) { if i == 3 { return; } } } }";
    assert_eq!(
        functions_with_unsafe_loops(examples),
        ["around_a_loop", "midway", "by_return"]
    );
}

#[test]
fn every_loop_in_every_shader_has_a_shape_that_swiftshader_gets_right() {
    for source in super::sources() {
        assert_eq!(
            functions_with_unsafe_loops(&source.text(None)),
            [""; 0],
            "{}",
            source.name
        );
    }
}
