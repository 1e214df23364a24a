//! The table and the picture of a whole job, fresh or merged.

use std::path::PathBuf;

use crate::cli::paths::Paths;

#[derive(clap::Args)]
pub(super) struct Outputs {
    /// Write the result as a table
    #[arg(long, value_name = "FILE.csv")]
    pub out: Option<PathBuf>,
    /// Draw a sweep or a comparison
    #[arg(long, value_name = "FILE.png|svg")]
    pub plot: Option<PathBuf>,
}

impl Outputs {
    pub fn paths(&self) -> Paths<'_> {
        Paths::default().writing(&self.out).plotting(&self.plot)
    }

    /// `unit` is what the job has finished none of.
    pub fn warn_unwritten(&self, unit: &str) {
        for path in self.out.iter().chain(&self.plot) {
            log::warn!(
                "no {unit} was finished, so {} was not written",
                path.display()
            );
        }
    }
}
