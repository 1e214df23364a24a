//! The flags that say which model to run, and with what settings.

use std::path::PathBuf;

use crate::cli::session::Session;
use crate::error::{Result, bad};
use crate::model::Model;
use crate::model::sweep::{Axis, ModelSweep};
use crate::numbers::parse_count;

#[derive(clap::Args)]
pub(super) struct ModelFlags {
    /// The model's file, or an example's name
    #[arg(value_name = "FILE.wgsl")]
    pub file: Option<PathBuf>,
    /// Give one of its overrides a value, as goal=30; repeat it for more
    #[arg(long, value_name = "SETTING=VALUE")]
    set: Vec<String>,
    /// A trial that is still going after so many steps is unfinished [default: 1,000,000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_steps: Option<u64>,
}

impl ModelFlags {
    /// The job that they ask for. What they leave out is as in `saved`, if there is one.
    pub fn job(
        &self,
        session: &Session,
        saved: Option<&ModelSweep>,
        trials: Option<u64>,
        vary: &[String],
    ) -> Result<ModelSweep> {
        let model = self.file.as_deref().map(Model::open).transpose()?;
        let mut job = match (model, saved) {
            (Some(model), Some(saved)) if model != saved.model => {
                return Err(bad!(
                    "{} is not the checkpoint's model; leave it out, or start afresh",
                    model.name
                ));
            }
            (model, Some(saved)) => ModelSweep {
                model: model.unwrap_or(saved.model.clone()),
                ..saved.clone()
            },
            (Some(model), None) => ModelSweep::of(model),
            (None, None) => {
                return Err(bad!(
                    "it needs a model: a .wgsl file, or a name from `fieldtrial model examples`"
                ));
            }
        };
        job.seed = session.flags.seed.unwrap_or(job.seed);
        job.trials = trials.unwrap_or(job.trials);
        job.max_steps = self.max_steps.unwrap_or(job.max_steps);
        let settings = &job.model.settings;
        let axis = |text: &String| {
            let (setting, values) = settings.split(text)?;
            Ok(Axis {
                setting: setting.name.clone(),
                values: setting.parse_several(values)?,
            })
        };
        if !vary.is_empty() {
            job.vary = vary.iter().map(axis).collect::<Result<_>>()?;
        }
        for axis in &job.vary {
            job.settings.remove(&axis.setting);
        }
        let mut named = Vec::from_iter(job.vary.iter().map(|axis| &axis.setting));
        for text in &self.set {
            let (setting, value) = settings.split(text)?;
            if named.contains(&&setting.name) {
                let name = &setting.name;
                return Err(bad!(
                    "{name} is set twice, or set and varied; leave one out"
                ));
            }
            named.push(&setting.name);
            job.settings
                .insert(setting.name.clone(), setting.parse(value)?);
        }
        job.check().map(|()| job)
    }
}
