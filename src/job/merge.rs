//! Reading shards, and checking that they make exactly one whole job.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::shard::Shard;
use crate::engine::DeviceInfo;
use crate::error::{Result, bad, within};
use crate::files::checksum::{self, Checksum};
use crate::files::{Label, damaged};
use crate::host::COMMIT;

/// What may be in a file that was given as a shard. The job and the totals stay text until they are
/// needed.
#[derive(Deserialize)]
struct Stored {
    format: Option<i64>,
    kind: Option<String>,
    shard: Option<Value>,
    checksum: Option<String>,
    rules: Option<u32>,
    job: Option<Box<RawValue>>,
    totals: Option<Box<RawValue>>,
    partial: Option<bool>,
    device: Option<Value>,
    elapsed_s: Option<f64>,
    version: Option<String>,
    commit: Option<String>,
}

/// The build that made a shard.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Build {
    version: Option<String>,
    commit: Option<String>,
}

impl Build {
    pub fn is_this_one(&self) -> bool {
        (self.version.as_deref(), self.commit.as_deref())
            == (Some(env!("CARGO_PKG_VERSION")), COMMIT)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [version, commit] =
            [&self.version, &self.commit].map(|text| text.as_deref().unwrap_or("unknown"));
        write!(
            f,
            "version {:.40}, commit {:.60}",
            version.escape_debug().to_string(),
            commit.escape_debug().to_string()
        )
    }
}

/// One shard's file, without its job, which all of them share.
struct Part {
    path: PathBuf,
    kind: String,
    shard: Shard,
    rules: u32,
    of_job: Checksum,
    totals: Box<RawValue>,
    device: DeviceInfo,
    elapsed_s: f64,
    build: Build,
}

impl Part {
    /// With the text of its job.
    fn load(path: &Path, kinds: &[&str]) -> Result<(Self, Box<RawValue>)> {
        const WHAT: &str = "shard";
        let Stored {
            format,
            kind,
            shard,
            checksum,
            rules,
            job,
            totals,
            partial,
            device,
            elapsed_s,
            version,
            commit,
        } = crate::files::load_json(path, WHAT)?;
        let kind = Label { format, kind }
            .check(WHAT, kinds)
            .map_err(|error| error.at(path.display()))?;
        let read = || {
            fn need<T>(name: &str, field: Option<T>) -> Result<T> {
                field.ok_or_else(|| bad!("it has no {name}"))
            }
            let shard: Shard =
                serde_json::from_value(need("shard", shard)?).map_err(|why| bad!("{why}"))?;
            let job = need("job", job)?;
            let totals = need("totals", totals)?;
            let of_job = checksum::of_json(&job)?;
            shard
                .checksum(rules, of_job, checksum::of_json(&totals)?)
                .check(checksum.as_deref())?;
            let part = Self {
                path: path.into(),
                kind,
                shard,
                rules: rules.unwrap_or(1),
                of_job,
                totals,
                device: serde_json::from_value(need("device", device)?)
                    .map_err(|why| bad!("{why}"))?,
                elapsed_s: within("its elapsed_s", need("elapsed_s", elapsed_s)?, 0.0..=1e12)?,
                build: Build { version, commit },
            };
            Ok((part, job, need("partial", partial)?))
        };
        match read().map_err(damaged(path))? {
            (part, job, false) => Ok((part, job)),
            (Self { shard, .. }, ..) => Err(bad!(
                "{} is partial: shard {shard} was stopped early; finish it or run it again",
                path.display()
            )),
        }
    }

    /// Refuses it unless it belongs with `first`. Each comes with the text of its job.
    fn check_belongs(&self, job: &RawValue, first: &Self, first_job: &RawValue) -> Result<()> {
        let path = self.path.display();
        let first_path = first.path.display();
        if self.rules != first.rules {
            return Err(bad!(
                "{path} was made under version {} of the rules, but {first_path} under version \
                 {}; their rows do not fit one table, so run the older shards again",
                self.rules,
                first.rules
            ));
        }
        if (&self.kind, self.shard.count, self.of_job)
            == (&first.kind, first.shard.count, first.of_job)
        {
            return Ok(());
        }
        let identity = |part: &Self, job: &RawValue| {
            // The values of a job with a million pilots would not fit in memory.
            let job: Option<Value> = (job.get().len() < 1 << 22)
                .then(|| serde_json::from_str(job.get()).ok())
                .flatten();
            json!({ "kind": part.kind, "number of shards": part.shard.count, "job": job })
        };
        let also = match self.build == first.build {
            true => "",
            false => ". They come from different builds, which may describe one job differently",
        };
        Err(
            match crate::files::first_difference(&identity(self, job), &identity(first, first_job))
            {
                Some((key, theirs, ours)) => {
                    bad!(
                        "{path} is a shard of another job: its {key} is {theirs}, but {ours} in \
                         {first_path}{also}"
                    )
                }
                None => bad!("{path} is a shard of another job than {first_path}{also}"),
            },
        )
    }
}

/// All the shards of one job, in order.
pub(crate) struct Shards {
    job: Box<RawValue>,
    parts: Vec<Part>,
}

impl Shards {
    /// Reads `paths`, and refuses a missing, doubled, partial, damaged or foreign shard.
    pub fn load(paths: &[PathBuf], kinds: &[&str]) -> Result<Self> {
        let (first, job) = Part::load(
            paths
                .first()
                .ok_or_else(|| bad!("there are no shards to merge"))?,
            kinds,
        )?;
        let count = first.shard.count;
        let mut parts = vec![first];
        for path in &paths[1..] {
            let (part, its_job) = Part::load(path, kinds)?;
            part.check_belongs(&its_job, &parts[0], &job)?;
            parts.push(part);
        }
        parts.sort_by_key(|part| part.shard.index);
        if let Some([a, b]) = parts.array_windows().find(|[a, b]| a.shard == b.shard) {
            return Err(bad!(
                "shard {} is given twice: {} and {}",
                a.shard,
                a.path.display(),
                b.path.display()
            ));
        }
        if (parts.len() as u64) < count {
            let is_missing = |k: &u64| {
                parts
                    .binary_search_by_key(k, |part| part.shard.index)
                    .is_err()
            };
            let named: Vec<String> = (1..=count)
                .filter(is_missing)
                .take(20)
                .map(|k| format!("{k}/{count}"))
                .collect();
            return Err(bad!(
                "missing {} of {count} shards: {}",
                count - parts.len() as u64,
                named.join(", ")
            ));
        }
        if let Some(other) = parts.iter().find(|part| part.build != parts[0].build) {
            let [first, other] =
                [&parts[0], other].map(|part| format!("{} ({})", part.path.display(), part.build));
            log::warn!(
                "the shards come from different builds, which may give different results: \
                 {first} and {other}"
            );
        }
        Ok(Self { job, parts })
    }

    pub fn kind(&self) -> &str {
        &self.parts[0].kind
    }

    /// The version of the rules under which all of them were made.
    pub(super) fn rules(&self) -> u32 {
        self.parts[0].rules
    }

    pub(super) fn first_path(&self) -> &Path {
        &self.parts[0].path
    }

    pub(super) fn job<J: DeserializeOwned>(&self) -> Result<J> {
        super::checkpoint::parse(self.job.get()).map_err(damaged(self.first_path()))
    }

    /// Hands each shard's totals to `add`, in order, with the units that they must cover out of
    /// `total`.
    pub(super) fn each<T: DeserializeOwned>(
        &self,
        total: u64,
        mut add: impl FnMut(Range<u64>, T) -> Result<()>,
    ) -> Result<()> {
        self.parts.iter().try_for_each(|part| {
            let totals = serde_json::from_str(part.totals.get()).map_err(|why| bad!("{why}"));
            totals
                .and_then(|totals| add(part.shard.range(total), totals))
                .map_err(damaged(&part.path))
        })
    }

    /// Every device that took part, once.
    pub fn devices(&self) -> Vec<DeviceInfo> {
        distinct(self.parts.iter().map(|part| &part.device))
    }

    pub fn builds(&self) -> Vec<Build> {
        distinct(self.parts.iter().map(|part| &part.build))
    }

    pub fn elapsed_s(&self) -> f64 {
        self.parts.iter().map(|part| part.elapsed_s).sum()
    }
}

fn distinct<'a, T: Clone + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(item) {
            seen.push(item.clone());
        }
    }
    seen
}
