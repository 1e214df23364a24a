//! `race plot`.

use std::path::PathBuf;

use crate::cli::paths::Paths;
use crate::cli::session::{Ended, Session};
use crate::error::Result;
use crate::race::column::{Column, WIN_RATE};
use crate::{files, plot};

#[derive(clap::Args)]
pub(in crate::cli) struct Plot {
    /// A table from `race sweep --out`
    #[arg(value_name = "FILE.csv")]
    table: PathBuf,
    /// The column to show
    #[arg(long, value_name = "NAME", default_value = WIN_RATE)]
    column: String,
    /// Where to draw it [default: the table's name, with .png]
    #[arg(long, visible_alias = "out", value_name = "FILE.png|svg")]
    plot: Option<PathBuf>,
}

impl Plot {
    pub fn run(self, session: &Session) -> Result<Ended> {
        let path = self.plot.unwrap_or(self.table.with_extension("png"));
        Paths::default()
            .reading([&self.table])
            .plotting(&Some(path.clone()))
            .check(session)?;
        let figure =
            files::load_table(&self.table, |text| Column::parse(text, &self.column))?.figure();
        let figure = figure.map_err(|error| error.at(self.table.display()))?;
        plot::save(&figure, &path)?;
        let path = path.display().to_string();
        session
            .print(
                || serde_json::json!({ "plot": path }),
                || format!("wrote {path}"),
            )
            .map(|()| Ended::Whole)
    }
}
