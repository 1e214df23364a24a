//! A sheet in a file that goes on exactly: JSON under gzip, whose checksum tells a cut or damaged
//! one.

use std::io::{BufRead, BufReader, BufWriter};
use std::path::Path;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};

use super::Snapshot;
use crate::error::{Result, bad, within};
use crate::files::{self, FORMAT, Label};
use crate::host::COMMIT;
use crate::sheet::measure::series::Series;
use crate::sheet::rules::{RULES_VERSION, first_rules};
use crate::sheet::scene::Scene;
use crate::sheet::simulation::Simulation;

const KIND: &str = "sheet save";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Save {
    format: u32,
    kind: String,
    /// Of the build that wrote it.
    commit: Option<String>,
    #[serde(default = "first_rules")]
    pub rules: u32,
    pub sheet: Snapshot,
    pub series: Option<Series>,
}

impl Save {
    pub fn of(simulation: &mut Simulation, series: Option<&Series>) -> Result<Self> {
        Ok(Self::new(simulation.snapshot()?, series.cloned()))
    }

    fn new(sheet: Snapshot, series: Option<Series>) -> Self {
        Self {
            format: FORMAT,
            kind: KIND.into(),
            commit: COMMIT.map(String::from),
            rules: RULES_VERSION,
            sheet,
            series,
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let readings = self
            .series
            .iter()
            .flat_map(|series| &series.rows)
            .map(|row| row.probes.len());
        self.sheet.bytes() + 256 * readings.sum::<usize>()
    }

    /// This save with all that has been played since, if `later` is the same play.
    pub fn going_on_as(&self, later: &Scene) -> Option<Self> {
        Some(Self::new(
            self.sheet.going_on_as(later)?,
            self.series.clone(),
        ))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut packed = BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast()));
        serde_json::to_writer(&mut packed, self).map_err(files::failed(path))?;
        let packed = packed
            .into_inner()
            .map_err(|why| why.into_error())
            .and_then(GzEncoder::finish);
        files::write(path, packed.map_err(files::failed(path))?)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        Self::parse(&bytes).map_err(|error| error.at(path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        check_unpacked_size(bytes)?;
        // Unpacked again and again, so that a large save's text is never all in memory.
        let text = || BufReader::new(GzDecoder::new(bytes));
        let damaged = |why| bad!("this is not a whole sheet save: {why}");
        serde_json::from_reader::<_, Label>(text())
            .map_err(damaged)?
            .check("sheet save", &[KIND])?;
        let save: Self = serde_json::from_reader(text()).map_err(damaged)?;
        save.series.iter().try_for_each(|series| {
            within("its series' every_s", series.every_s, 0.016..=1e6).map(drop)
        })?;
        Ok(save)
    }
}

/// Refuses a small file that would fill the memory when unpacked. Each limit is above what any
/// sheet can come to.
fn check_unpacked_size(packed: &[u8]) -> Result<()> {
    // The longest series is 400 MB of text that packs very well. A large sheet's cells pack far
    // less well than 250 to 1.
    let most_bytes = (packed.len() as u64 * 250).max(500_000_000);
    // The scene, whose 16 MB grow when all its defaults are written out.
    const MAX_TEXT_BYTES: u64 = 100_000_000;
    // The longest series has a million rows and a million readings.
    const MAX_OBJECTS: u64 = 2_100_000;

    let mut unpacked = BufReader::with_capacity(1 << 16, GzDecoder::new(packed));
    let mut bytes = 0;
    let mut objects = 0;
    let mut text_start = None;
    let mut is_escaped = false;
    // Damage is for the parser to report.
    while let Ok(piece @ [_, ..]) = unpacked.fill_buf() {
        for (at, &byte) in (bytes..).zip(piece) {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => text_start = text_start.is_none().then_some(at),
                b'{' => objects += u64::from(text_start.is_none()),
                _ => {}
            }
        }
        let length = piece.len();
        bytes += length as u64;
        unpacked.consume(length);
        if bytes > most_bytes {
            return Err(bad!(
                "it unpacks to too much: a save's limit is 500 MB, or 250 times its size if that \
                 is more"
            ));
        }
        if text_start.is_some_and(|start| bytes - start > MAX_TEXT_BYTES) {
            return Err(bad!(
                "it unpacks to too much: the limit for one text in a save is 100 MB"
            ));
        }
        if objects > MAX_OBJECTS {
            return Err(bad!(
                "it unpacks to too much: the limit for a save's series is 1,000,000 readings"
            ));
        }
    }
    Ok(())
}
