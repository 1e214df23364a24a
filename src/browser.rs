//! What a page does for the program. `web/browser.js` has these functions.

use wasm_bindgen::prelude::*;

/// What is written here is kept from visit to visit.
pub(crate) const KEPT_FOLDER: &str = "/kept";

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    /// The browser, its system and its graphics adapter.
    pub(crate) fn description() -> String;

    /// The page's own, without what follows its path.
    pub(crate) fn address() -> String;

    pub(crate) fn download(name: &str, bytes: &[u8]);

    /// For the next visit.
    #[wasm_bindgen(js_name = keepFile)]
    pub(crate) fn keep_file(path: &str, bytes: &[u8]);

    /// Gives the name of a file that can now be read, or nothing.
    #[wasm_bindgen(js_name = pickFile)]
    pub(crate) fn pick_file() -> js_sys::Promise;

    /// Ends once the browser has had the chance to draw, and to hear the user.
    #[wasm_bindgen(js_name = nextTask)]
    pub(crate) fn next_task() -> js_sys::Promise;

    /// In place of the last, since a canvas keeps to the first kind of graphics that it is used with.
    #[wasm_bindgen(js_name = newCanvas)]
    pub(crate) fn new_canvas() -> web_sys::HtmlCanvasElement;

    /// Nothing, if the browser has no full screen to give.
    #[wasm_bindgen(js_name = isFullScreen)]
    pub(crate) fn is_full_screen() -> Option<bool>;

    #[wasm_bindgen(js_name = setFullScreen)]
    pub(crate) fn set_full_screen(is_wanted: bool);

    /// Covers the page with why the program cannot go on.
    #[wasm_bindgen(js_name = giveUp)]
    pub(crate) fn give_up(why: &str);
}
