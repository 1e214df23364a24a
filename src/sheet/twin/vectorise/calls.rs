//! Calls. A rule is compiled once for each pattern of uniform and varying arguments that it gets.

use syn::{Expr, ExprCall, FnArg, ItemFn, ReturnType};

use super::body::{Body, Value};
use super::{Output, Result, Sources, text_of};

/// A function with no more loops than this is inlined. A larger one is compiled once for each
/// width of vector, which keeps the program small.
const MAX_INLINED_LOOPS: usize = 8;

/// These must be done once for each lane, even if all give the same arguments.
const COUNTS_LANES: [&str; 1] = ["add_to_counter"];

#[derive(Clone)]
pub(super) struct Compiled {
    name: String,
    has_varying_result: bool,
    /// Those that it brings into its caller.
    inlined_loops: usize,
}

/// Each parameter's name and type, without spaces.
fn parameters(function: &ItemFn) -> Vec<(String, String)> {
    let typed = function.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some((text_of(&typed.pat), text_of(&typed.ty).replace(' ', ""))),
        FnArg::Receiver(_) => None,
    });
    typed.collect()
}

fn result_type(function: &ItemFn) -> Option<String> {
    match &function.sig.output {
        ReturnType::Default => None,
        ReturnType::Type(_, result) => Some(text_of(result).replace(' ', "")),
    }
}

/// A parameter that is no value, but what a rule is about: its cell or its sheet, or its ant.
struct Context {
    /// In the vector code.
    name: &'static str,
    kind: String,
}

impl Context {
    fn is_mutable(&self) -> bool {
        self.kind.starts_with("&mut")
    }

    fn borrow(&self) -> &str {
        if self.is_mutable() { "&mut " } else { "&" }
    }

    fn is_ant(&self) -> bool {
        self.name == "ant"
    }
}

/// They come before any other parameter.
fn contexts(function: &ItemFn) -> Vec<Context> {
    let context = |(_, kind): (String, String)| {
        let is_named = |types: &[&str]| types.iter().any(|name| kind.contains(name));
        let name = if is_named(&["Ant", "Troop"]) {
            "ant"
        } else if is_named(&["Cell", "SheetData", "Strip"]) && !is_named(&["PerCell"]) {
            "cell"
        } else {
            return None;
        };
        Some(Context { name, kind })
    };
    parameters(function)
        .into_iter()
        .map_while(context)
        .collect()
}

/// The first arguments of a call.
fn context_names(function: &ItemFn) -> Vec<String> {
    Vec::from_iter(contexts(function).iter().map(|context| context.name.into()))
}

/// Its parameters besides the contexts and the mask.
pub(super) fn plain_parameters(function: &ItemFn) -> Vec<(String, String)> {
    let rest = parameters(function)
        .into_iter()
        .skip(contexts(function).len());
    rest.filter(|(_, kind)| kind != "&Mask").collect()
}

fn takes_mutable_cell(function: &ItemFn) -> bool {
    contexts(function).iter().any(Context::is_mutable)
}

/// Compiles a rule for arguments of which `varying` says which vary, unless that has been done.
pub(super) fn compile(
    sources: &Sources,
    output: &mut Output,
    rule: &ItemFn,
    varying: &[bool],
) -> Result<Compiled> {
    let mut name = rule.sig.ident.to_string();
    let mut signature = Vec::new();
    for context in contexts(rule) {
        let kind = if context.is_ant() {
            "Troop"
        } else {
            sources.subject.context
        };
        signature.push(format!("{}: {}{kind}", context.name, context.borrow()));
    }
    signature.push("on: &Mask".into());
    let mut variables = Vec::new();
    for ((parameter, kind), &is_varying) in plain_parameters(rule).into_iter().zip(varying) {
        if is_varying {
            name += &format!("_by_{parameter}");
            signature.push(format!("{parameter}: &PerCell<{kind}>"));
        } else {
            signature.push(format!("{parameter}: {kind}"));
        }
        variables.push((parameter, is_varying));
    }
    if let Some(known) = output.compiled.get(&name) {
        return Ok(known.clone());
    }

    let translate = |output: &mut Output, has_varying_result| {
        let body = Body::translate(sources, output, &rule.block, &variables, has_varying_result);
        body.map_err(|why| format!("in `{}`: {why}", rule.sig.ident))
    };
    // Whether the result varies is known only once every `return` has been seen.
    let mut body = translate(output, false)?;
    if body.has_varying_result {
        body = translate(output, true)?;
    }
    let result = match result_type(rule) {
        Some(kind) if body.has_varying_result => format!(" -> PerCell<{kind}>"),
        Some(kind) => format!(" -> {kind}"),
        None => String::new(),
    };
    let head = format!("pub(super) fn {name}({}){result}", signature.join(", "));
    let code = body.code;
    let is_inlined = body.loops <= MAX_INLINED_LOOPS;
    output.code += &match is_inlined {
        true => format!("#[inline(always)]\n{head} {{\n{code}}}\n\n"),
        false => format!("vectorised! {{\n{head} {{\nalign_stack();\n{code}}}\n}}\n\n"),
    };
    let inlined_loops = if is_inlined { body.loops } else { 0 };
    let compiled = Compiled {
        name: name.clone(),
        has_varying_result: body.has_varying_result,
        inlined_loops,
    };
    output.compiled.insert(name, compiled.clone());
    Ok(compiled)
}

impl<'a> Body<'a> {
    fn original(&self, name: &str) -> Option<&'a ItemFn> {
        self.sources
            .rules
            .get(name)
            .or(self.sources.built_in.get(name))
    }

    pub fn changes_cell(&self, call: &ExprCall) -> bool {
        self.original(&text_of(&call.func))
            .is_some_and(takes_mutable_cell)
    }

    /// Whether any call within an expression is to a function of the sheet or the ant.
    pub fn calls_with_context(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Call(call) => {
                let callee = self.original(&text_of(&call.func));
                callee.is_some_and(|callee| !contexts(callee).is_empty())
                    || call.args.iter().any(|each| self.calls_with_context(each))
            }
            Expr::Binary(binary) => {
                self.calls_with_context(&binary.left) || self.calls_with_context(&binary.right)
            }
            Expr::Paren(inner) => self.calls_with_context(&inner.expr),
            Expr::Unary(unary) => self.calls_with_context(&unary.expr),
            _ => false,
        }
    }

    pub fn call(&mut self, call: &ExprCall) -> Result<Value> {
        let name = text_of(&call.func);
        let contexts = self.original(&name).map(contexts).unwrap_or_default();
        let mut arguments = Vec::new();
        for argument in call.args.iter().skip(contexts.len()) {
            arguments.push(self.expression(argument)?);
        }
        let has_varying_input = arguments.iter().any(Value::is_varying)
            || contexts
                .iter()
                .any(|context| !context.kind.contains("SheetData"));
        // Something like `div_shift` needs its vector form only for varying input.
        let is_needed = |by_hand: &&ItemFn| {
            has_varying_input
                || COUNTS_LANES.contains(&&*name)
                || plain_parameters(by_hand)
                    .iter()
                    .all(|(_, kind)| !kind.contains("PerCell"))
        };
        if let Some(by_hand) = self.sources.by_hand.get(&name).filter(is_needed) {
            return self.call_by_hand(by_hand, &arguments);
        }
        if let Some(rule) = self.sources.rules.get(&name) {
            if self.sources.subject.one_at_a_time.contains(&&*name) {
                return Ok(self.call_for_each_lane(rule, &arguments));
            }
            return self.call_rule(rule, &arguments);
        }
        let each = contexts
            .iter()
            .map(|context| context.name.to_owned())
            .chain(arguments.iter().map(Value::of_cell));
        Ok(Value::made_from(
            format!("{name}({})", each.collect::<Vec<_>>().join(", ")),
            &arguments,
        ))
    }

    /// Code for a reference to a `PerCell`, to be passed to `callee`.
    fn lent(&mut self, value: &Value, callee: &ItemFn) -> String {
        match value {
            Value::Stored { name, borrows } if !(*borrows && takes_mutable_cell(callee)) => {
                format!("&{name}")
            }
            other => format!("&{}", self.temporary(&other.owned())),
        }
    }

    fn call_by_hand(&mut self, function: &ItemFn, arguments: &[Value]) -> Result<Value> {
        let name = &function.sig.ident;
        let mut passed = context_names(function);
        if parameters(function).iter().any(|(_, kind)| kind == "&Mask") {
            passed.push(format!("&{}", self.mask));
            self.loops += 1;
        }
        for ((parameter, kind), argument) in plain_parameters(function).iter().zip(arguments) {
            passed.push(match argument {
                _ if kind.contains("PerCell") => self.lent(argument, function),
                Value::Uniform(code) => code.clone(),
                _ => {
                    return Err(format!(
                        "the `{parameter}` of `{name}` varies, but must be uniform"
                    ));
                }
            });
        }
        let result = self.temporary(&format!("by_hand::{name}({})", passed.join(", ")));
        Ok(match result_type(function) {
            Some(kind) if kind.contains("PerCell") || kind.contains("Mask") => {
                // A named lifetime is that of the cells, which outlive the strip.
                let borrows = kind.starts_with('&') && !kind.starts_with("&'a");
                Value::Stored {
                    name: result,
                    borrows,
                }
            }
            _ => Value::Uniform(result),
        })
    }

    /// Each lane of the mask calls the plain rule, on a copy of its ant if that takes one.
    fn call_for_each_lane(&mut self, rule: &ItemFn, arguments: &[Value]) -> Value {
        let (mut take, mut put_back) = ("", "");
        let mut passed = Vec::new();
        for context in contexts(rule) {
            if context.is_ant() {
                take = "let mut one = ant.get(n);";
                if context.is_mutable() {
                    put_back = "ant.put(n, &one);";
                }
                passed.push(format!("{}one", context.borrow()));
            } else {
                passed.push(context.name.into());
            }
        }
        passed.extend(arguments.iter().map(Value::of_cell));
        let call = format!("plain::{}({})", rule.sig.ident, passed.join(", "));
        let lanes = format!("for n in {}.cells()", self.mask);
        if result_type(rule).is_none() {
            return Value::Uniform(format!("{lanes} {{ {take} {call}; {put_back} }}"));
        }
        let name = self.temporary(&format!(
            "{{ let mut results = PerCell::zeros(); \
             {lanes} {{ {take} results.set(n, {call}); {put_back} }} results }}"
        ));
        Value::Stored {
            name,
            borrows: false,
        }
    }

    fn call_rule(&mut self, rule: &ItemFn, arguments: &[Value]) -> Result<Value> {
        let varying: Vec<bool> = arguments.iter().map(Value::is_varying).collect();
        let compiled = compile(self.sources, self.output, rule, &varying)?;
        let mut passed = context_names(rule);
        passed.push(format!("&{}", self.mask));
        for argument in arguments {
            passed.push(if argument.is_varying() {
                self.lent(argument, rule)
            } else {
                argument.of_cell()
            });
        }
        self.loops += compiled.inlined_loops;
        let result = self.temporary(&format!("{}({})", compiled.name, passed.join(", ")));
        Ok(match compiled.has_varying_result {
            true => Value::Stored {
                name: result,
                borrows: false,
            },
            false => Value::Uniform(result),
        })
    }
}
