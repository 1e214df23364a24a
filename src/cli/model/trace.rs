//! `model trace`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::ModelFlags;
use crate::cli::paths::Paths;
use crate::cli::row_file::RowFile;
use crate::cli::session::{Document, Ended, Session, columns, row};
use crate::error::{Result, within};
use crate::gpu::block_on;
use crate::job::grid::MAX_TRIALS;
use crate::model::fields::{Field, Scalar, headings};
use crate::model::trace;
use crate::numbers::{counted, parse_count};

/// The state's values that the table shows.
const MAX_COLUMNS: usize = 10;

#[derive(clap::Args)]
pub(in crate::cli) struct Trace {
    #[command(flatten)]
    model: ModelFlags,
    /// Which trial, counting from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = parse_count)]
    trial: u64,
    /// Write a row for the start and for every step
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
}

fn by_name(fields: &[Field], values: &[f64]) -> Value {
    let named = fields.iter().zip(values);
    Value::from_iter(named.map(|(field, &value)| (&field.name, field.scalar.json(value))))
}

/// With no more digits than tell one f32 from the next.
fn briefly((field, &value): (&Field, &f64)) -> String {
    match field.scalar {
        Scalar::Float => format!("{:?}", value as f32),
        scalar => scalar.text(value),
    }
}

impl Trace {
    pub fn run(self, session: &Session) -> Result<Ended> {
        within("trial", self.trial, 0..=MAX_TRIALS - 1)?;
        let job = self.model.job(session, None, None, &[])?;
        let paths = Paths::default().reading(&self.model.file);
        paths.writing(&self.out).check(session)?;
        let engine = session.engine_for(&crate::model::CHECK, None)?;
        let mut trace = trace::Trace::new(&engine, &job, self.trial)?;
        let progress = session.progress(&engine, None, "steps");
        let is_whole = block_on(trace.finish(&mut |steps| progress.go_on(steps)))?;
        let heading = progress.finish(job.seed, &job.settings_json(), Ok(is_whole));
        let heading = heading.then(|| self.write(&job.model.state, &trace));

        let steps = trace.states().len().saturating_sub(1);
        let outcomes = trace.outcomes.as_ref();
        let json = || {
            let fields = json!({
                "trial": self.trial,
                "steps": steps,
                "finished": outcomes.is_some(),
                "outcome": outcomes.map(|values| by_name(&job.model.outcomes, values)),
            });
            let states = trace.states().map(|it| by_name(&job.model.state, &it));
            Document::from(fields).with_list("states", states)
        };
        let table = || {
            let shown = || job.model.state.iter().take(MAX_COLUMNS);
            let header = row!["step"]
                .into_iter()
                .chain(shown().map(|it| it.name.clone()));
            let lines = trace.states().enumerate().map(|(step, state)| {
                let cells = shown().zip(&state).map(briefly);
                row![step].into_iter().chain(cells).collect()
            });
            let ending = outcomes.map_or("it is still going".into(), |values| {
                let named = job.model.outcomes.iter().zip(values);
                Vec::from_iter(named.map(|it| format!("{} {}", it.0.name, briefly(it)))).join(", ")
            });
            format!(
                "Trial {}, after {}: {ending}\n\n{}\n\n--out and --json give every step and \
                 every value.",
                self.trial,
                counted(steps as u64, "step"),
                columns([header.collect()].into_iter().chain(lines))
            )
        };
        session.report(heading, json, table)
    }

    fn write(&self, fields: &[Field], trace: &trace::Trace) -> Result<()> {
        let names = Vec::from_iter(fields.iter().map(|field| field.name.as_str()));
        let header = format!("step,{}", headings(&names, "state_", &["step"]).join(","));
        let mut rows = RowFile::create(self.out.as_deref(), &header);
        for (step, state) in trace.states().enumerate() {
            rows.add(|| {
                let cells = fields.iter().zip(state).map(|(it, x)| it.scalar.text(x));
                format!("{step},{}\n", Vec::from_iter(cells).join(","))
            });
        }
        rows.finish(true)
    }
}
