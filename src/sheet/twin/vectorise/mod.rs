//! Turns the plain rules into vector code, when the program is built. `build.rs` runs it.
//!
//! A compiler cannot vectorise a rule, because each cell takes its own way through the branches.
//! So this does what a GPU does. It steps a strip of 64 cells together, and keeps a *mask* of the
//! cells for which the present branch is taken. Every cell computes, but only those in the mask
//! store, book or wake anything, and a branch that no cell takes is skipped.
//!
//! A value is *uniform* if it is the same for the whole strip, as a component's id or a constant
//! is, and *varying* if not. Uniform code stays as it is. Varying code becomes short loops without
//! branches, which the compiler does vectorise. So
//!
//! ```text
//! if spare > 0 {
//!     store(cell, PLANE, spare / 2);
//! }
//! ```
//!
//! becomes
//!
//! ```text
//! let on_1 = narrowed!(on, |n| spare.at(n) > 0);
//! if on_1.any() {
//!     by_hand::store(cell, &on_1, PLANE, &per_cell!(|n| spare.at(n) / 2));
//! }
//! ```
//!
//! Ants go the same way, 64 to a *troop*. `subjects.rs` lists, for cells and for ants, where the
//! rules are entered, and which functions are written by hand or left as they are.
//!
//! # Limits
//!
//! The build stops with the function's name if a vectorised rule breaks one of these. Senses,
//! surveys and painting run as they are written, and are free of them.
//!
//! - A varying `if` may end in `return` only at the top level of its function, and in `continue`
//!   only at the top level of its loop.
//! - A call that takes `&mut Cell` or `&mut Ant` is a whole statement, or the whole right-hand side
//!   of one.
//! - Planes, ids, divisors and the ends of a range are uniform. To use an id that varies, loop over
//!   `components` and compare. For a divisor that varies, call `divided`.
//! - An ant's parameter is named `ant`, and comes before any but `sheet`.

mod body;
mod calls;
mod expressions;
mod statements;
pub mod subjects;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use calls::Compiled;
use subjects::Subject;
use syn::{Item, ItemFn};

/// The parameters of an entry point that differ from one air cell to the next.
const AIR_COORDINATES: [&str; 3] = ["across", "pair", "down"];

/// Why a rule cannot be vectorised.
type Result<T> = std::result::Result<T, String>;

/// Functions by name.
type Functions = HashMap<String, ItemFn>;

struct Sources {
    subject: &'static Subject,
    rules: Functions,
    /// Those of `memory.rs` and `arithmetic.rs`, which are called as they are.
    built_in: Functions,
    by_hand: Functions,
    /// The fields of a strip that have a value for each cell.
    varying_fields: HashSet<String>,
}

/// The code so far, and what is known of each function in it.
#[derive(Default)]
struct Output {
    code: String,
    compiled: HashMap<String, Compiled>,
}

fn items_of(path: &Path) -> Result<Vec<Item>> {
    let text = std::fs::read_to_string(path).map_err(|why| format!("{}: {why}", path.display()))?;
    let file = syn::parse_file(&text).map_err(|why| format!("{}: {why}", path.display()))?;
    Ok(file.items)
}

fn functions_of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Functions> {
    let mut functions = Functions::new();
    for path in paths {
        for item in items_of(path.as_ref())? {
            if let Item::Fn(function) = item {
                functions.insert(function.sig.ident.to_string(), function);
            }
        }
    }
    Ok(functions)
}

fn text_of(syntax: &impl quote::ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

impl Sources {
    fn read(sheet: &Path, subject: &'static Subject) -> Result<Self> {
        let built_in = ["rules/memory.rs", "layout/arithmetic.rs"].map(|name| sheet.join(name));
        let by_hand = subject
            .by_hand
            .iter()
            .map(|name| sheet.join(format!("twin/{name}.rs")));
        let entries = sheet
            .join("rules")
            .read_dir()
            .map_err(|why| why.to_string())?;
        let is_rule_file = |path: &std::path::PathBuf| {
            path.extension().is_some_and(|ending| ending == "rs") && !built_in.contains(path)
        };
        let rules = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(is_rule_file);

        let is_offered =
            |(_, function): &(String, ItemFn)| !matches!(function.vis, syn::Visibility::Inherited);
        let mut varying_fields = HashSet::new();
        for item in items_of(&sheet.join("twin/strip.rs"))? {
            if let Item::Struct(strip) = item {
                let varying = strip
                    .fields
                    .iter()
                    .filter(|field| text_of(&field.ty).starts_with("PerCell"));
                varying_fields.extend(varying.map(|field| text_of(&field.ident)));
            }
        }
        Ok(Self {
            subject,
            rules: functions_of(rules)?,
            built_in: functions_of(&built_in)?,
            by_hand: functions_of(by_hand)?
                .into_iter()
                .filter(is_offered)
                .collect(),
            varying_fields,
        })
    }
}

/// What `twin/vector.rs` or `vector_ants.rs` includes. `sheet` is the folder of the sheet's sources.
pub fn vector_rules(sheet: &Path, subject: &'static Subject) -> Result<String> {
    let sources = Sources::read(sheet, subject)?;
    let mut output = Output::default();
    for &name in subject.entry_points {
        let rule = sources
            .rules
            .get(name)
            .ok_or_else(|| format!("there is no rule `{name}`"))?;
        let parameters = calls::plain_parameters(rule).into_iter();
        let varying = Vec::from_iter(parameters.map(|(name, _)| AIR_COORDINATES.contains(&&*name)));
        calls::compile(&sources, &mut output, rule, &varying)?;
    }
    Ok(output.code)
}
