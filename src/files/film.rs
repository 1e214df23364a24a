//! Pictures in a row: an animated GIF, or a folder of numbered PNGs.

use std::path::{Path, PathBuf};

use super::{NewFile, failed, output, write_png};
use crate::error::{Result, bad};

/// Whether the name asks for a folder, or an error if it asks for neither kind. Standard output gets
/// a GIF.
pub(crate) fn is_folder(path: &Path) -> Result<bool> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Ok(true);
    }
    let is_gif = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("gif"));
    match is_gif || output::is_dash(path) {
        true => Ok(false),
        false => Err(bad!(
            "the film's name is {}, but must end in .gif, or in / for a folder of pictures",
            path.display()
        )),
    }
}

pub(crate) struct Film<'a> {
    path: &'a Path,
    pub is_folder: bool,
    /// In hundredths of a second.
    delay: u16,
    frames: usize,
    /// From its first frame on, which gives its size.
    gif: Option<gif::Encoder<NewFile<'a>>>,
}

impl<'a> Film<'a> {
    /// A GIF plays in real time if it can do so at 10 to 50 frames a second. Browsers show none
    /// faster.
    pub fn create(path: &'a Path, every_s: f64) -> Result<Self> {
        let film = Self {
            path,
            is_folder: is_folder(path)?,
            delay: (100.0 * every_s).round().clamp(2.0, 10.0) as u16,
            frames: 0,
            gif: None,
        };
        if film.is_folder {
            std::fs::create_dir_all(path)
                .map_err(|why| bad!("cannot write {}: {why}", path.display()))?;
            output::check_writable(&film.frame_path(0))?;
        }
        Ok(film)
    }

    fn frame_path(&self, number: usize) -> PathBuf {
        self.path.join(format!("frame-{number:06}.png"))
    }

    pub fn add(&mut self, size: [u32; 2], rgb: &[u8]) -> Result<()> {
        self.frames += 1;
        if self.is_folder {
            return write_png(&self.frame_path(self.frames - 1), size, rgb);
        }
        let [width, height] = size.map(|side| side as u16);
        let encoder = match &mut self.gif {
            Some(encoder) => encoder,
            None => {
                let file = NewFile::create(self.path)?;
                let mut encoder =
                    gif::Encoder::new(file, width, height, &[]).map_err(failed(self.path))?;
                encoder
                    .set_repeat(gif::Repeat::Infinite)
                    .map_err(failed(self.path))?;
                self.gif.insert(encoder)
            }
        };
        // The palette is learnt from one pixel in so many, as its authors advise.
        let mut frame = gif::Frame::from_rgb_speed(width, height, rgb, 10);
        frame.delay = self.delay;
        encoder.write_frame(&frame).map_err(failed(self.path))
    }

    pub fn finish(self) -> Result<()> {
        if let Some(encoder) = self.gif {
            return encoder.into_inner().map_err(failed(self.path))?.finish();
        }
        // The rest of a longer film that this one has replaced would be played as its end.
        let later = (self.frames..).map(|number| self.frame_path(number));
        (later.take_while(|path| path.is_file()))
            .try_for_each(|path| std::fs::remove_file(&path).map_err(failed(&path)))
    }
}
