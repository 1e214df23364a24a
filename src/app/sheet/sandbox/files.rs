//! The sandbox's File menu.

use egui::{Key, Modifiers, Ui};

use super::Sandbox;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::{Result, bad};
use crate::sheet::save::Start;
use crate::sheet::scene::Scene;

#[derive(Clone, Copy)]
enum Item {
    Open,
    Save,
    Export,
    Picture,
}

const ITEMS: [(Item, &str, Key); 4] = [
    (Item::Open, "Open…", Key::O),
    (Item::Save, "Save…", Key::S),
    (Item::Export, "Export as a scene…", Key::E),
    (Item::Picture, "Save picture…", Key::P),
];

pub(super) fn save_scene(
    services: &mut Services,
    title: &'static str,
    name: &str,
    scene: &Scene,
) -> Result<()> {
    let text = scene.to_toml();
    if text.len() as u64 > crate::files::MAX_TOML_MB * 1_000_000 {
        return Err(bad!(
            "this play is too long for a scene, which may be 16 MB; a save holds it all"
        ));
    }
    services.ask_to_save(title, name, move |path| crate::files::write(path, &text));
    Ok(())
}

/// By the menu, or by its keys.
fn chosen(ui: &mut Ui) -> Option<Item> {
    let mut chosen = None;
    ui.menu_button("File", |ui| {
        for (item, name, key) in ITEMS {
            let keys = ui
                .ctx()
                .format_shortcut(&egui::KeyboardShortcut::new(Modifiers::COMMAND, key));
            let response = ui.add(egui::Button::new(name).shortcut_text(keys));
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
            chosen = chosen.or(response.clicked().then_some(item));
        }
    });
    let by_keys = ITEMS
        .into_iter()
        .find(|&(_, _, key)| widgets::shortcut(ui, Modifiers::COMMAND, key));
    chosen.or(by_keys.map(|(item, ..)| item))
}

impl Sandbox {
    pub(super) fn file_menu(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let Some(item) = chosen(ui) else {
            return Ok(());
        };
        self.stage.come_to_rest()?;
        match item {
            Item::Open => {
                let arrive = self.arrivals.0.clone();
                services.ask_to_open("Open a save or a scene", move |path| {
                    Start::open(path).map(|start| _ = arrive.send(start))
                });
                Ok(())
            }
            Item::Save => {
                let save = self.stage.save()?;
                self.once_it_arrives(services, save, |_, services, save| {
                    let write = move |path: &_| save.write(path);
                    services.ask_to_save("Save this sheet", "my-sheet.sheet", write);
                    Ok(())
                })
            }
            Item::Export => {
                let title = "Export all that was played, as a scene";
                save_scene(
                    services,
                    title,
                    "my-scene.toml",
                    &self.stage.simulation.played(),
                )
            }
            Item::Picture => {
                let view = self.stage.canvas.view;
                let image = self
                    .stage
                    .simulation
                    .read(move |sheet| sheet.image(view, None))?;
                self.once_it_arrives(services, image, |_, services, image| {
                    let write = move |path: &_| image.save(path);
                    services.ask_to_save("Save a picture of the sheet", "sheet.png", write);
                    Ok(())
                })
            }
        }
    }
}
