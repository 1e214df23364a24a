//! A design: a table with a point of a sweep on each row, under a header of the names that `--set`
//! takes.

use serde::{Deserialize, Serialize};

use crate::error::{Result, bad};
use crate::files::table::{Row, Table, is_missing_number};
use crate::numbers::MAX_POINTS;
use crate::sheet::scene::Scene;
use crate::sheet::scene::setting::{Setting, Value, is_of_an_action};

/// Cells, in all.
const MAX_VALUES: usize = 10 * MAX_POINTS;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub names: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Design {
    pub fn settings(&self, row: usize) -> impl Iterator<Item = Setting> {
        let cells = self
            .names
            .iter()
            .cloned()
            .zip(self.rows[row].iter().cloned());
        cells.map(|(name, value)| Setting { name, value })
    }

    /// Each row is tried on `scene`, so that an error can name its line.
    pub fn parse(text: &str, scene: &Scene) -> Result<Self> {
        let is_one_name = |cell: &str| !cell.contains([',', ';', '\t', '|']);
        let is_name = |cell: &str| {
            is_one_name(cell) && (is_of_an_action(cell) || scene.proper_name(cell).is_ok())
        };
        let table = Table::with_header(text, is_name)?;
        let (skipped, header) = find_header(&table, is_name)?;
        // pandas and R number the rows, in a first column that has no name.
        let first_column = usize::from(header.cells[0].is_empty());
        let names = header.cells[first_column..]
            .iter()
            .map(|cell| scene.proper_name(cell));
        let names: Result<_> = names.collect();
        let mut design = Self {
            names: names.map_err(|error| error.at(format!("line {}", header.line)))?,
            rows: Vec::new(),
        };

        let most_rows = MAX_POINTS.min(MAX_VALUES / design.names.len());
        let rows = || {
            let is_the_header =
                |row: &Result<Row>| row.as_ref().is_ok_and(|row| row.cells == header.cells);
            table
                .rows()
                .skip(skipped)
                .filter(move |row| !is_the_header(row))
        };
        if rows().nth(most_rows).is_some() {
            return Err(bad!(
                "a design with these columns may have at most {most_rows} rows"
            ));
        }
        for row in rows() {
            let Row { line, cells } = row?;
            design
                .add_row(&table, &cells[first_column..], scene)
                .map_err(|error| error.at(format!("line {line}")))?;
        }
        match design.rows.is_empty() {
            true => Err(bad!("there is no row under the header")),
            false => Ok(design),
        }
    }

    fn add_row(&mut self, table: &Table, cells: &[String], scene: &Scene) -> Result<()> {
        if cells.len() > self.names.len() {
            return Err(bad!(
                "it has {} values, but the header has {} names",
                cells.len(),
                self.names.len()
            ));
        }
        let value = |(column, name): (usize, &String)| match cells
            .get(column)
            .map_or("", String::as_str)
        {
            cell if cell.is_empty() || is_missing_number(cell) => Err(bad!("{name} has no value")),
            cell if table.is_ambiguous(cell) => Err(bad!(
                "{name} is {cell}, whose comma may be for decimals or for thousands; write {} or {}",
                cell.replace(',', "."),
                cell.replace(',', "")
            )),
            cell => Ok(table
                .number(cell)
                .map_or(Value::Text(cell.into()), Value::Number)),
        };
        let values = self
            .names
            .iter()
            .enumerate()
            .map(value)
            .collect::<Result<_>>()?;
        self.rows.push(values);
        scene
            .with(&Vec::from_iter(self.settings(self.rows.len() - 1)))
            .map(drop)
    }
}

/// The row near the top with the most names, and how many rows lie above it. Without any name, it
/// is the last row before the numbers, so that the error can offer the nearest.
fn find_header(table: &Table, is_name: impl Fn(&str) -> bool) -> Result<(usize, Row)> {
    let mut top: Vec<Row> = table.rows().take(50).collect::<Result<_>>()?;
    if top.is_empty() {
        return Err(bad!(
            "there is no header, such as action.dose.grams,scent.mean_life_s"
        ));
    }
    let names_in = |place: &usize| {
        top[*place]
            .cells
            .iter()
            .filter(|cell| is_name(cell))
            .count()
    };
    let best = (0..top.len())
        .rev()
        .max_by_key(names_in)
        .filter(|place| names_in(place) > 0);
    let has_digits = |row: &Row| row.cells[0].starts_with(|first: char| first.is_ascii_digit());
    let place = best.unwrap_or(
        top.iter()
            .position(has_digits)
            .map_or(0, |first| first.max(1) - 1),
    );
    Ok((place, top.swap_remove(place)))
}
