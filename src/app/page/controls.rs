//! What is on the canvas, by name and place, for tests that drive the page as a user does. A canvas
//! shows a browser nothing but pixels. `?controls` in the address turns it on.

use std::cell::RefCell;

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static LATEST: RefCell<Value> = RefCell::default();
}

struct Lister;

impl egui::Plugin for Lister {
    fn debug_name(&self) -> &'static str {
        "controls"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        let Some(tree) = output.platform_output.accesskit_update.take() else {
            return;
        };
        let zoom = f64::from(context.zoom_factor());
        let controls = tree.nodes.iter().filter_map(|(_, node)| {
            let place = node.bounds()?;
            Some(json!({
                "name": node.label().or(node.value())?,
                "enabled": !node.is_disabled(),
                "box": ([place.x0, place.y0, place.x1, place.y1].map(|points| points * zoom)),
            }))
        });
        LATEST.set(json!({
            "frame": context.cumulative_frame_nr(),
            "controls": Vec::from_iter(controls),
        }));
    }
}

pub(super) fn list_those_of(context: &egui::Context) {
    context.enable_accesskit();
    context.add_plugin(Lister);
}

/// As JSON, with boxes in CSS pixels.
#[wasm_bindgen]
pub fn controls() -> String {
    LATEST.with_borrow(Value::to_string)
}
