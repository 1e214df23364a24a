//! The shipped scenes, as pictures to choose from. `scripts/gallery` draws them.

use egui::{Align2, Color32, FontId, Rect, TextureHandle, Ui, vec2};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use super::autosave::Autosave;
use crate::app::widgets;
use crate::error::{Result, bad};
use crate::sheet::save::Start;
use crate::sheet::scene::Scene;
use crate::sheet::scene::shipped::{PICTURES, SCENES};

struct Card {
    title: String,
    scene: Scene,
    picture: TextureHandle,
}

#[derive(Default)]
pub(super) struct Gallery {
    cards: Vec<Card>,
}

impl Card {
    fn load(ui: &Ui, (name, text): (&str, &str), jpeg: &[u8]) -> Result<Self> {
        let unreadable = |why| bad!("the picture of {name} cannot be read: {why}");
        let mut decoder = JpegDecoder::new(ZCursor::new(jpeg));
        let pixels = decoder.decode().map_err(unreadable)?;
        let size = decoder.dimensions().unwrap_or_default();
        let image = egui::ColorImage::from_rgb(size.into(), &pixels);
        let title = name[..1].to_uppercase() + &name[1..].replace('-', " ");
        Ok(Self {
            title,
            scene: Scene::parse(text)?,
            picture: ui.ctx().load_texture(name, image, Default::default()),
        })
    }

    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let response = ui.add_sized([width, 0.62 * width + 74.0], egui::Button::new(""));
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &self.title));
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let inside = response.rect.shrink(8.0);
        let painter = ui.painter();
        let visuals = ui.visuals();
        let table = Rect::from_min_size(inside.min, vec2(inside.width(), 0.62 * width - 10.0));
        let size = self.picture.size_vec2()
            * ((table.size() - vec2(10.0, 10.0)) / self.picture.size_vec2()).min_elem();
        painter.rect_filled(table, 4.0, widgets::themed(ui, 0xcdb896, 0x2a2420));
        let whole = Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
        painter.image(
            self.picture.id(),
            Rect::from_center_size(table.center(), size),
            whole,
            Color32::WHITE,
        );
        let title = painter.text(
            table.left_bottom() + vec2(0.0, 4.0),
            Align2::LEFT_TOP,
            &self.title,
            FontId::proportional(16.0),
            visuals.text_color(),
        );
        let about = painter.layout(
            self.scene.about.clone(),
            FontId::proportional(12.0),
            visuals.weak_text_color(),
            inside.width(),
        );
        painter.galley(title.left_bottom() + vec2(0.0, 1.0), about, Color32::WHITE);
        response.clicked()
    }
}

impl Gallery {
    /// Gives what has been chosen.
    pub fn show(&mut self, ui: &mut Ui, autosave: &Autosave) -> Result<Option<Start>> {
        if self.cards.is_empty() {
            self.cards = SCENES
                .iter()
                .zip(PICTURES)
                .map(|(&scene, jpeg)| Card::load(ui, scene, jpeg))
                .collect::<Result<_>>()?;
        }
        widgets::page(ui, "gallery", |ui| {
            let earlier = autosave.earlier().filter(|_| {
                ui.button("Go on with the sheet from your last visit")
                    .clicked()
            });
            let mut chosen = earlier.map(|path| Start::open(path)).transpose()?;
            ui.spacing_mut().item_spacing = vec2(10.0, 10.0);
            let across = ((ui.available_width() / 240.0) as usize).max(1);
            let width = (ui.available_width() + 10.0) / across as f32 - 10.0;
            for row in self.cards.chunks(across) {
                ui.horizontal(|ui| {
                    row.iter()
                        .filter(|card| card.show(ui, width))
                        .for_each(|card| chosen = Some(card.scene.clone().into()))
                });
            }
            Ok(chosen)
        })
    }
}
