//! Tables of numbers, read as spreadsheets save them and written as plain CSV.

use std::path::Path;

use serde_json::{Map, Value};

use super::{NewFile, failed};
use crate::error::{Result, bad};

/// A row that is not empty, without the empty cells at its end.
pub(crate) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

pub(crate) struct Table {
    pub rows: Vec<Row>,
    decimal_comma: bool,
}

impl Table {
    /// The separator is whichever finds the most numbers near the top.
    pub fn parse(text: &str) -> Result<Self> {
        let numbers = |&separator: &u8| {
            let top = Self::new(rows(text, separator).map_while(Result::ok).take(200).collect());
            top.rows.iter().map(|row| top.numbers_in(row)).sum::<usize>()
        };
        let separator = [b' ', b'|', b'\t', b';', b','].into_iter().max_by_key(numbers).unwrap_or(b',');
        Ok(Self::new(rows(text, separator).collect::<Result<_>>()?))
    }

    fn new(mut rows: Vec<Row>) -> Self {
        let margin = rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min();
        rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin.unwrap_or(0))));
        // A cell such as 0,5 shows the decimal mark; 1,000 alone shows nothing.
        let marks = |mark: char| {
            let shows = |cell: &&String| cell.contains(mark) && !is_grouped(cell, mark) && read(cell, mark).is_some();
            rows.iter().flat_map(|row| &row.cells).filter(shows).count()
        };
        Self { decimal_comma: marks(',') > marks('.'), rows }
    }

    pub fn number(&self, cell: &str) -> Option<f64> {
        read(cell, if self.decimal_comma { ',' } else { '.' })
    }

    pub fn numbers_in(&self, row: &Row) -> usize {
        row.cells.iter().filter(|cell| self.number(cell).is_some()).count()
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    let (mut counted_to, mut line) = (0, 1);
    let row = move |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|why| bad!("{why}"))?;
        // A record's position lies before any blank lines that the reader passed over.
        let before = record.position().map_or(counted_to, |position| position.byte() as usize);
        let start = before + text.bytes().skip(before).take_while(|byte| b"\r\n".contains(byte)).count();
        line += text.as_bytes()[counted_to..start].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted_to = start;
        let kept = record.iter().filter(|cell| separator != b' ' || !cell.is_empty());
        let mut cells: Vec<String> = kept.map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Ok(Row { line, cells })
    };
    let records = reader.from_reader(text.as_bytes()).into_records();
    records.map(row).filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// Whether `mark` groups the digits of `text` by three, as in 12,345.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches('-').split(mark);
    let first = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    first && groups.all(|group| group.len() == 3)
}

fn read(cell: &str, decimal: char) -> Option<f64> {
    if let Some(percent) = cell.strip_suffix('%') {
        return read(percent.trim_end(), decimal).map(|value| value / 100.0);
    }
    let cell = cell.replace('−', "-");
    let whole = cell.split(decimal).next()?;
    let marks = [if decimal == ',' { '.' } else { ',' }, ' ', '\u{a0}', '\u{202f}', '\''];
    let grouping = marks.into_iter().find(|&mark| whole.contains(mark) && is_grouped(whole, mark));
    let plain = grouping.map_or(cell.clone(), |mark| cell.replace(mark, "")).replace(decimal, ".");
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// An object in flat columns: `hare.median_s` becomes `hare_median_s`, and an interval's ends `…_low` and `…_high`.
pub(crate) fn flat(object: Value) -> Map<String, Value> {
    let mut row = Map::new();
    for (key, value) in fields(object) {
        match value {
            Value::Array(ends) => row.extend(["low", "high"].iter().map(|end| format!("{key}_{end}")).zip(ends)),
            Value::Object(inner) => row.extend(inner.into_iter().map(|(name, value)| (format!("{key}_{name}"), value))),
            plain => _ = row.insert(key, plain),
        }
    }
    row
}

/// Writes objects that all have the same keys, in flat columns; `null` is an empty cell.
pub(crate) fn write(path: &Path, rows: impl IntoIterator<Item = Value>) -> Result<()> {
    let mut file = NewFile::create(path)?;
    let mut rows = rows.into_iter().map(flat).peekable();
    let mut header = rows.peek().map(|row| row.keys().map(|key| cell(&key.as_str().into())).collect::<Vec<_>>());
    while rows.peek().is_some() {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in
            header.take().into_iter().chain(rows.by_ref().take(4096).map(|row| row.values().map(cell).collect()))
        {
            writer.write_record(cells).map_err(failed(path))?;
        }
        file.write(&writer.into_inner().map_err(|why| failed(path)(why.into_error()))?)?;
    }
    file.finish()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run such text as a formula.
        Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// The fields of a JSON object.
pub(crate) fn fields(object: Value) -> Map<String, Value> {
    if let Value::Object(fields) = object { fields } else { Map::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_row(text: &str) -> (u64, Vec<Option<f64>>) {
        let table = Table::parse(text).unwrap();
        let row = table.rows.last().unwrap();
        (row.line, row.cells.iter().map(|cell| table.number(cell)).collect())
    }

    #[test]
    fn every_common_way_of_saving_gives_the_same_numbers() {
        let saved = [
            "0.5,1000,-2",
            "a;b;c\r\n0,5;1.000;-2;;\r\n;;\r\n",
            "My table, 2026\n\n0.5\t1,000\t−2",
            "\"0,5\",\"1000\",\"-2\"",
            "5e-1  1e3  -2",
            ",50%, 1000, -2",
        ];
        for text in saved {
            assert_eq!(last_row(text).1, [Some(0.5), Some(1000.0), Some(-2.0)], "{text}");
        }
    }

    #[test]
    fn lines_are_counted_as_an_editor_counts_them() {
        assert_eq!(last_row("1,2\n\n\n3,4\n").0, 4);
        assert_eq!(last_row("1,2\r\n\r\n3,4\r\n").0, 3);
    }

    #[test]
    fn text_that_looks_like_a_formula_stays_text() {
        assert_eq!(cell(&"=1+1".into()), "'=1+1");
        assert_eq!(cell(&(-1.5).into()), "-1.5");
    }
}
