//! NumPy's `.npz`, for arrays that all grow by a frame at a time.
//!
//! The archive holds one array after another, each with its length in front. So frames wait, packed,
//! in nameless files beside it, and memory does not grow with their number.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use npyz::{AutoSerialize, WriterBuilder};
use zip::write::SimpleFileOptions;

use super::output::Destination;
use super::{NewFile, failed};
use crate::error::Result;

struct Growing {
    name: String,
    kind: npyz::DType,
    /// The first is the number of frames.
    shape: Vec<u64>,
    waiting: DeflateEncoder<BufWriter<File>>,
}

pub(crate) struct Npz<'a> {
    path: &'a Path,
    arrays: Vec<Growing>,
}

impl<'a> Npz<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            arrays: Vec::new(),
        }
    }

    /// Adds a frame to an array, all of whose frames have this shape.
    pub fn add<T: AutoSerialize + bytemuck::Pod>(
        &mut self,
        name: &str,
        shape: &[usize],
        values: &[T],
    ) -> Result<()> {
        let place = self.arrays.iter().position(|array| array.name == name);
        let place = place.unwrap_or(self.arrays.len());
        if place == self.arrays.len() {
            let file = self.nameless_file().map_err(failed(self.path))?;
            self.arrays.push(Growing {
                name: name.into(),
                kind: T::default_dtype(),
                shape: [0].iter().chain(shape).map(|&side| side as u64).collect(),
                waiting: DeflateEncoder::new(BufWriter::new(file), Compression::fast()),
            });
        }
        let array = &mut self.arrays[place];
        array.shape[0] += 1;
        array
            .waiting
            .write_all(bytemuck::cast_slice(values))
            .map_err(failed(self.path))
    }

    /// On the archive's own disk, since the temporary folder may be in memory.
    fn nameless_file(&self) -> io::Result<File> {
        match Destination::of(self.path)? {
            Destination::File(place) => tempfile::tempfile_in(place.parent().unwrap_or(&place)),
            _ => tempfile::tempfile(),
        }
    }

    pub fn finish(self) -> Result<()> {
        let mut file = NewFile::create(self.path)?;
        file.add(|out| {
            let mut archive = zip::ZipWriter::new_stream(out);
            let options = SimpleFileOptions::default()
                .compression_level(Some(1))
                .large_file(true);
            for array in self.arrays {
                archive.start_file(format!("{}.npy", array.name), options)?;
                npyz::WriteOptions::new_header_only()
                    .dtype(array.kind)
                    .shape(&array.shape)
                    .writer(&mut archive)
                    .write_header_only()?;
                let mut frames = array.waiting.finish()?.into_inner()?;
                frames.rewind()?;
                io::copy(&mut DeflateDecoder::new(frames), &mut archive)?;
            }
            archive.finish()?;
            Ok(())
        })?;
        file.finish()
    }
}
