//! `fieldtrial verify`.

use std::sync::Arc;

use clap::ValueEnum;
use serde_json::json;

use super::session::{Ended, Session, row, whole_columns};
use crate::engine::Engine;
use crate::error::{Result, bad, find_name};
use crate::gpu::adapters::{Adapters, first_that_works};
use crate::gpu::choice::Choice;
use crate::numbers::parse_number;
use crate::plot::tick;
use crate::verify::{Part, sources};

#[derive(clap::Args)]
pub(super) struct Verify {
    /// Check only this part
    #[arg(long, ignore_case = true)]
    only: Option<Part>,
    /// Give the kernels a wrong constant, as GRAVITY=9.7, to see the check fail
    #[arg(long, value_name = "NAME=VALUE")]
    wrong_constant: Option<String>,
}

pub(super) fn wrong_constant(text: &str) -> Result<(String, String)> {
    let (name, value) = text
        .split_once('=')
        .ok_or_else(|| bad!("it needs NAME=VALUE"))?;
    let sources = sources();
    let names: Vec<&str> = sources
        .iter()
        .flat_map(|source| source.constant_names())
        .collect();
    Ok((
        names[find_name("constant", name, &names)?].into(),
        parse_number(value)?.to_string(),
    ))
}

impl Verify {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let wrong = self
            .wrong_constant
            .as_deref()
            .map(wrong_constant)
            .transpose()
            .map_err(|error| error.at("--wrong-constant"))?;
        let choice = match session.device() {
            Choice::Auto => Choice::Best,
            Choice::Twin => {
                return Err(bad!(
                    "--device is cpu, but verify compares the twin with an adapter; use gpu, or \
                     an adapter's number or name"
                ));
            }
            other => other,
        };
        let adapters = Adapters::find();
        let mut gpu = first_that_works(&adapters.candidates(&choice, 0)?, |number| {
            adapters.open(number)
        })?;
        gpu.wrong_constant = wrong.or(gpu.wrong_constant);
        let engine = Engine::on(Arc::new(gpu));

        let parts = self
            .only
            .as_ref()
            .map_or(Part::value_variants(), std::slice::from_ref);
        let progress = session.progress(&engine, Some(parts.len() as u64), "parts");
        let mut comparisons = Vec::new();
        let mut work = || {
            for (n, part) in parts.iter().enumerate() {
                if !progress.go_on(u64::from(n > 0)) {
                    return Ok(false);
                }
                comparisons.extend(part.compare(&engine, session.seed())?);
            }
            Ok(true)
        };
        let whole = work();
        let failed = comparisons
            .iter()
            .filter(|comparison| !comparison.passed)
            .count();
        let passed = failed == 0 && matches!(whole, Ok(true));
        let heading = progress.finish(
            session.seed(),
            &json!({ "wrong_constant": self.wrong_constant }),
            whole,
        );
        let table = || {
            let lines = comparisons.iter().map(|one| {
                row![
                    one.name,
                    tick(crate::numbers::rounded(one.worst, 2)),
                    tick(one.tolerance),
                    if one.passed { "ok" } else { "FAILED" }
                ]
            });
            let rows = whole_columns(
                &[row!["", "worst", "tolerance"]]
                    .into_iter()
                    .chain(lines)
                    .collect::<Vec<_>>(),
            );
            format!(
                "{rows}\n\n{} comparisons agree, {failed} do not",
                comparisons.len() - failed
            )
        };
        let ended = session.report(
            heading,
            || json!({ "passed": passed, "comparisons": comparisons }),
            table,
        )?;
        Ok(if failed > 0 { Ended::Failed } else { ended })
    }
}
