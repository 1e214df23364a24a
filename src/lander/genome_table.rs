//! Tables with a genome on each row.

use super::genome::{GENES, Gene, Genome};
use super::pilot::Controller;
use crate::error::{Result, bad, plain_name};
use crate::files::table::{Row, Table, holds_a_fraction, is_missing_number};

/// A table with a genome on each row, under any titles and a header. A header that names all the
/// law's genes may have them in any order, among other columns.
pub(crate) fn parse_genomes(text: &str, controller: Controller) -> Result<Vec<Genome>> {
    let genes = controller.genes();
    let most = controller.max_genomes();
    let table = Table::parse(text)?;
    let is_heading = |row: &Row| {
        let numbers: Vec<f64> = row
            .cells
            .iter()
            .filter_map(|cell| table.number(cell))
            .collect();
        let counts_columns =
            numbers.len() == genes && numbers.array_windows().all(|[a, b]| b - a == 1.0);
        // A genome that has lost its numbers is still a genome: to pass over it would renumber all
        // the pilots.
        let is_value = |cell: &str| {
            table.number(cell).is_some() || is_missing_number(cell) || holds_a_fraction(cell)
        };
        let (values, mut words): (Vec<&String>, Vec<&String>) = row
            .cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .partition(|cell| is_value(cell));
        // Nor does a title or a header say one word over and over, as a program does for what it
        // cannot compute.
        words.sort_unstable();
        let repeats_itself = words
            .chunk_by(|a, b| a == b)
            .any(|same| same.len() > genes / 2);
        counts_columns || (!words.is_empty() && !repeats_itself && values.len() <= genes / 3)
    };
    let mut rows = table.rows().peekable();
    let mut header = None;
    let mut by_name = None;
    while let Some(Ok(row)) = rows.next_if(|row| row.as_ref().is_ok_and(is_heading)) {
        let column = |gene: &Gene| {
            row.cells
                .iter()
                .position(|cell| plain_name(cell) == plain_name(gene.name))
        };
        by_name = by_name.or_else(|| GENES.iter().map(column).collect::<Option<Vec<usize>>>());
        header = Some(row.cells);
    }
    // pandas and R number the rows, in a first column that has no name.
    let has_index = |header: &Vec<String>| header.len() == genes + 1 && header[0].is_empty();
    let first_column = usize::from(header.as_ref().is_some_and(has_index));
    let read = |row: &Row| {
        let columns = by_name
            .clone()
            .unwrap_or_else(|| (first_column..row.cells.len()).collect());
        let gene = |column: usize| {
            let cell = row.cells.get(column).map_or("", String::as_str);
            table
                .number(cell)
                .ok_or_else(|| bad!("column {} is \"{cell}\", not a number", column + 1))
        };
        let genes: Result<Vec<f64>> = columns.into_iter().map(gene).collect();
        genes
            .and_then(|genes| controller.check(&genes).map(|()| genes))
            .map_err(|error| error.at(format!("line {}", row.line)))
    };
    let mut genomes = Vec::new();
    for row in rows {
        let row = row?;
        if header.as_ref() != Some(&row.cells) {
            genomes.push(read(&row)?);
        }
        if genomes.len() > most {
            return Err(bad!(
                "line {}: the number of genomes may be at most {most}",
                row.line
            ));
        }
    }
    if genomes.is_empty() {
        Err(bad!("there is no row of {genes} numbers"))
    } else {
        Ok(genomes)
    }
}
