//! The files of `--per-world` and `--failures`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use crate::cli::row_file::RowFile;
use crate::cli::session::Heading;
use crate::lander::batch::Listed;
use crate::lander::ending::{Cause, Ending};
use crate::lander::evaluation::EvaluationPlan;
use crate::lander::flight_set::Listing;
use crate::lander::task::Task;

/// How many failures each has caused.
pub(super) type Causes = BTreeMap<Cause, u64>;

pub(super) struct Listings<'a> {
    /// What the files need of the flights.
    pub needed: Listing,
    task: Task,
    /// Whether a last column says whose flight it is.
    names_pilots: bool,
    all: RowFile<'a>,
    failures: RowFile<'a>,
    causes: Causes,
}

impl<'a> Listings<'a> {
    pub fn create(
        job: &EvaluationPlan,
        all: &'a Option<PathBuf>,
        failures: &'a Option<PathBuf>,
    ) -> Self {
        let pilot = if job.listed { ",pilot" } else { "" };
        let header = format!("world,{}{pilot}", Ending::COLUMNS);
        Self {
            needed: match (all, failures) {
                (Some(_), _) => Listing::All,
                (None, Some(_)) => Listing::Failures,
                (None, None) => Listing::None,
            },
            task: job.series().task(),
            names_pilots: job.listed,
            all: RowFile::create(all.as_deref(), &header),
            failures: RowFile::create(failures.as_deref(), &header),
            causes: Causes::new(),
        }
    }

    pub fn add(&mut self, flights: &[Listed]) {
        let Self {
            task, names_pilots, ..
        } = *self;
        let rows = |flights: &mut dyn Iterator<Item = &Listed>| {
            let mut text = String::new();
            for Listed {
                pilot,
                world,
                ending,
            } in flights
            {
                _ = write!(text, "{world},{}", ending.row(task));
                if names_pilots {
                    _ = write!(text, ",{}", pilot + 1);
                }
                text.push('\n');
            }
            text
        };
        let cause = |flight: &Listed| flight.ending.cause(task);
        self.all.add(|| rows(&mut flights.iter()));
        self.failures
            .add(|| rows(&mut flights.iter().filter(|flight| cause(flight).is_some())));
        for cause in flights.iter().filter_map(cause) {
            *self.causes.entry(cause).or_default() += 1;
        }
    }

    pub fn has_lost_its_reader(&self) -> bool {
        self.all.has_lost_its_reader() || self.failures.has_lost_its_reader()
    }

    /// They are known only if flights are listed.
    pub fn causes(&self) -> Option<Causes> {
        (self.needed != Listing::None).then(|| self.causes.clone())
    }

    pub fn finish(self, heading: Heading, is_sound: bool) -> Heading {
        heading
            .then(|| self.all.finish(is_sound))
            .then(|| self.failures.finish(is_sound))
    }
}
