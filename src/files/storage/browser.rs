//! Files in a browser, which shows a page no disk. Those that the user has picked or dropped are held
//! in memory by name, and what is written is a download. One folder is kept from visit to visit.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::browser::{self, KEPT_FOLDER};

thread_local! {
    static FILES: RefCell<HashMap<PathBuf, Rc<[u8]>>> = RefCell::default();
}

/// Makes a file readable for the rest of this visit.
#[wasm_bindgen(js_name = holdFile)]
pub fn hold_file(path: &str, bytes: &[u8]) {
    FILES.with_borrow_mut(|files| files.insert(path.into(), bytes.into()));
}

pub(crate) fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let bytes = FILES
        .with_borrow(|files| files.get(path).cloned())
        .ok_or_else(|| {
            io::Error::other(
                "a page sees only the files that it is given, so drop that one here first",
            )
        })?;
    let size = bytes.len() as u64;
    Ok((Cursor::new(bytes), size))
}

pub(crate) fn is_file(path: &Path) -> bool {
    FILES.with_borrow(|files| files.contains_key(path))
}

pub(crate) use is_file as can_be_read;

pub(crate) fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// A file that is being written. Its clones write to the same bytes.
#[derive(Clone)]
pub(crate) struct Draft {
    path: PathBuf,
    bytes: Rc<RefCell<Vec<u8>>>,
}

impl Draft {
    pub fn begin(path: &Path) -> io::Result<(Box<dyn Write>, Option<Self>)> {
        let draft = Self {
            path: path.into(),
            bytes: Rc::default(),
        };
        Ok((Box::new(draft.clone()), Some(draft)))
    }

    pub fn put_in_place(self) -> io::Result<()> {
        let (path, bytes) = (self.path.to_string_lossy(), self.bytes.take());
        if self.path.starts_with(KEPT_FOLDER) {
            hold_file(&path, &bytes);
            browser::keep_file(&path, &bytes);
        } else {
            browser::download(&path, &bytes);
        }
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
