//! What a model may not do, though WGSL allows it.

use naga::{Block, Module, Statement};

use super::mistakes::File;
use super::tokens::tokens;
use crate::error::Result;
use crate::numbers::grouped;

const MAX_SOURCE_BYTES: usize = 200_000;
pub(super) const MAX_SETTINGS: usize = 256;
/// Both count single values.
pub(super) const MAX_STATE: usize = 4096;
pub(super) const MAX_OUTCOMES: usize = 64;
/// A thread keeps its values on a small stack.
const MAX_VALUE_BYTES: u32 = 65_536;
/// Drivers write out every call in full, so a few dozen functions that each call the next twice would
/// never finish compiling. This counts expressions, and the words of local variables.
const MAX_INLINED: u64 = 200_000;

/// naga follows a chain of operators, or of `else if`, by recursion, and would overflow its stack.
const MAX_CHAIN: usize = 500;

/// What must hold before naga reads it.
pub(super) fn check_text(file: File) -> Result<()> {
    if file.text.len() > MAX_SOURCE_BYTES {
        return Err(file.mistake("it is too long: a model may be 200 kB"));
    }
    let mut operators = 0;
    // For each open brace, the `else`s so far in its present chain.
    let mut branches = vec![0];
    for [before, token] in tokens(file.text).array_windows() {
        let depth = token.depth.min(MAX_CHAIN);
        branches.resize(depth + 1, 0);
        match token.text {
            ";" | "," | "{" => operators = 0,
            "if" if before.text != "else" => branches[depth] = 0,
            "else" => branches[depth] += 1,
            sign => operators += usize::from("+-*/%&|^<>".contains(sign)),
        }
        if operators.max(branches.iter().sum()) > MAX_CHAIN {
            let why = "this is too long: an expression may have 500 operators, and a chain 500 \
                       `else if`s; split it";
            let span = naga::Span::new(token.start as u32, token.end() as u32);
            return Err(file.mistake_at(span, why));
        }
    }
    Ok(())
}

/// Every statement, at any depth.
fn statements(block: &Block) -> Vec<(&Statement, naga::Span)> {
    let mut found = Vec::new();
    let mut blocks = vec![block];
    while let Some(block) = blocks.pop() {
        for (statement, &span) in block.span_iter() {
            found.push((statement, span));
            match statement {
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|it| &it.body)),
                Statement::Loop {
                    body, continuing, ..
                } => blocks.extend([body, continuing]),
                _ => {}
            }
        }
    }
    found
}

fn check_functions(file: File, module: &Module) -> Result<u64> {
    // naga lists a function after all that it calls.
    let mut inlined: Vec<u64> = Vec::new();
    for (handle, function) in module.functions.iter() {
        let locals = function.local_variables.iter();
        let bytes = locals.map(|(_, local)| module.types[local.ty].inner.size(module.to_ctx()));
        let mut size = function.expressions.len() as u64 + bytes.map(u64::from).sum::<u64>() / 4;
        for (statement, span) in statements(&function.body) {
            match statement {
                Statement::Call { function, .. } => size += 1 + inlined[function.index()],
                Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) | Statement::Kill => {
                    let why = "a trial runs alone, so a model has no barriers and no `discard`";
                    return Err(file.mistake_at(span, why));
                }
                _ => {}
            }
        }
        if size > MAX_INLINED {
            let why = format!(
                "this function is too large: with each of its calls written out, it may have {} \
                 expressions and local values",
                grouped(MAX_INLINED)
            );
            return Err(file.mistake_at(module.functions.get_span(handle), why));
        }
        inlined.push(size);
    }
    Ok(inlined.into_iter().max().unwrap_or_default())
}

pub(super) fn check_declarations(file: File, module: &Module) -> Result<()> {
    if let Some((handle, _)) = module.global_variables.iter().next() {
        return Err(file.mistake_at(
            module.global_variables.get_span(handle),
            "a model has no bindings or variables of its own. Keep what changes in its state, a \
             setting in an `override`, and a table in a `const`",
        ));
    }
    match module.entry_points.first() {
        Some(entry) => Err(file.mistake(format!(
            "`{}` is an entry point, but the engine has the only one; a model has `start`, \
             `advance` and `finish`",
            entry.name
        ))),
        None => Ok(()),
    }
}

/// Gives the size of its largest function. The module must be valid.
pub(super) fn check_sizes(file: File, module: &Module) -> Result<u64> {
    for (handle, ty) in module.types.iter() {
        if ty.inner.size(module.to_ctx()) > MAX_VALUE_BYTES {
            let why = "an array or a struct is too large: one may take 64 KiB, or 16,384 numbers";
            return Err(file.mistake_at(module.types.get_span(handle), why));
        }
    }
    check_functions(file, module)
}
