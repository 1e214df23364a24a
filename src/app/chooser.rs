//! The system's own chooser of files, or the browser's.

use std::path::PathBuf;
use std::pin::Pin;

/// It runs beside the window. A blocking one would start an event loop inside winit's, which macOS
/// can answer by ending the program.
pub(super) type Choosing = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

#[derive(Default)]
pub(super) struct Chooser {
    /// It knows the window to stay in front of.
    #[cfg(not(target_family = "wasm"))]
    pub dialog: rfd::AsyncFileDialog,
}

#[cfg(not(target_family = "wasm"))]
impl Chooser {
    pub fn choose(&self, title: &str, name: &str, saving: bool) -> Choosing {
        let dialog = self.dialog.clone().set_title(title).set_file_name(name);
        Box::pin(async move {
            let file = match saving {
                true => dialog.save_file().await,
                false => dialog.pick_file().await,
            };
            file.map(|file| file.path().into())
        })
    }
}

#[cfg(target_family = "wasm")]
impl Chooser {
    /// Only a file to open is chosen here. A download goes where the browser puts it.
    pub fn choose(&self, _: &str, _: &str, _: bool) -> Choosing {
        let picked = wasm_bindgen_futures::JsFuture::from(crate::browser::pick_file());
        Box::pin(async { picked.await.ok()?.as_string().map(PathBuf::from) })
    }
}
