//! Materials, tools and animals, as pictures in groups.

use std::sync::Arc;

use egui::{Color32, FontId, Rect, Ui, vec2};

use super::brush::{Brush, BrushKind};
use super::{canvas, icons};
use crate::app::widgets::{self, pen::Pen, rgb};
use crate::sheet::data::materials::{Catalogue, Material};
use crate::sheet::data::rows::colour;
use crate::sheet::data::species::Species;
use crate::sheet::draw::portrait;
use crate::sheet::layout::{FAT, POWDER, SOLUTE, WATER};
use crate::sheet::scene::lesson::Lesson;

const GROUPS: [&str; 5] = ["Liquids", "Powders", "Solids", "Tools", "Animals"];

const POURING_HELP: &str = "Drag on the sheet to spread it, and stop to pour.";

/// Each one's name, picture and help.
const TOOLS: [(BrushKind, &str, &str, &str); 12] = [
    (
        BrushKind::Match,
        "match",
        "match",
        "A flame. It lights dry paper, and fat that is hot enough.",
    ),
    (
        BrushKind::Hotplate,
        "hotplate",
        "hotplate",
        "Click to put it under the sheet. Adjust changes or moves it.",
    ),
    (
        BrushKind::Lid,
        "lid",
        "lid",
        "Click to keep the air out. Adjust changes or moves it.",
    ),
    (
        BrushKind::Fan,
        "fan",
        "fan",
        "Click to blow there, or drag to aim it. Adjust changes or moves it.",
    ),
    (
        BrushKind::Foil,
        "foil",
        "foil",
        "A surface that neither soaks nor burns. Metal carries heat along.",
    ),
    (
        BrushKind::Wall,
        "wall",
        "wall",
        "Stops liquids, powders and walkers.",
    ),
    (
        BrushKind::Dish,
        "dish",
        "dish",
        "Click to put down a dish. What rises over its rim runs out.",
    ),
    (
        BrushKind::Stirrer,
        "stirrer",
        "stirrer",
        "Click to keep the liquid there mixed. Erase takes it away.",
    ),
    (BrushKind::Hammer, "hammer", "hammer", "Click for a bang."),
    (
        BrushKind::Swat,
        "swat",
        "swat",
        "Click to bring it down. It never hits anyone.",
    ),
    (
        BrushKind::Hand,
        "hand",
        "hand",
        "Drag it to stir air and water. Creep, and animals let you near.",
    ),
    (
        BrushKind::Label,
        "label",
        "label",
        "Type some words, and click to write them there. Erase takes them away.",
    ),
];
const FOR_ANIMALS: [(BrushKind, &str, &str, &str); 4] = [
    (
        BrushKind::Scout,
        "ant",
        "ant",
        "Tap to send a scout there, laying trail. With no nest, others follow it in.",
    ),
    (
        BrushKind::Nest,
        "nest",
        "nest",
        "Click to let a colony of ants out.",
    ),
    (
        BrushKind::Scent,
        "scent",
        "scent",
        "Lays a trail for ants. See it in the Scent view.",
    ),
    (
        BrushKind::Laser,
        "laser",
        "laser",
        "Hold to shine the dot. The cat will see it.",
    ),
];
/// These are always in sight.
const TO_HAND: [(BrushKind, &str, &str, &str); 6] = [
    (
        BrushKind::Wipe,
        "wipe",
        "wipe",
        "Takes away whatever lies there, and leaves the apparatus.",
    ),
    (
        BrushKind::Erase,
        "erase",
        "erase",
        "Takes away walls, foil, appliances, nests and labels, and leaves what lies there.",
    ),
    (
        BrushKind::Adjust,
        "adjust",
        "adjust",
        "Click a hotplate, fan, lid or stirrer to change it, and drag to move it.",
    ),
    (
        BrushKind::Probe,
        "probe",
        "probe",
        "Click to drop a probe. Measure, below, plots what it reads.",
    ),
    (
        BrushKind::Look,
        "look",
        "look",
        "Click an animal to see what it senses and does.",
    ),
    (
        BrushKind::Move,
        "move",
        "move",
        "Drag to move a zoomed sheet. The wheel zooms, and the right button drags with any tool.",
    ),
];

#[derive(Clone)]
struct Entry {
    kind: BrushKind,
    name: String,
    /// In `icons`; an animal draws itself.
    picture: String,
    tint: Color32,
    help: &'static str,
}

pub(super) struct Palette {
    /// Those of `GROUPS`, and then `TO_HAND`.
    groups: [Vec<Entry>; 6],
    group: usize,
    catalogue: Arc<Catalogue>,
    /// What a lesson has cut it down to, and the mysteries.
    few: Option<Vec<Entry>>,
    /// Whether the list should scroll to what is in the hand.
    must_reveal: bool,
    pub brush: Brush,
}

/// The colour of the part of a material that shows most.
fn swatch(catalogue: &Catalogue, material: &Material) -> Color32 {
    let looks = material.parts.iter().filter_map(|(part, share)| {
        let (tint, full_g_m2) = catalogue
            .components
            .iter()
            .find(|one| one.id == part.id)?
            .row
            .look
            .as_ref()?;
        Some((
            share / full_g_m2 * if part.id == WATER { 0.01 } else { 1.0 },
            colour(tint).ok()?,
        ))
    });
    looks
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Color32::WHITE, |(_, tint)| rgb(tint))
}

impl Entry {
    /// A button that is mostly picture. Says whether it was pressed.
    fn tile(&self, ui: &mut Ui, label: &str, size: egui::Vec2, chosen: bool) -> bool {
        let response = ui.add_sized(size, egui::Button::new("").selected(chosen));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Button, true, chosen, label)
        });
        let rect = response.rect;
        let painter = ui.painter();
        // A long name takes two lines, and is then cut short.
        let colour = ui.visuals().text_color();
        let points = if size.x < 70.0 { 10.0 } else { 11.0 };
        let mut job = egui::text::LayoutJob::simple(
            label.into(),
            FontId::proportional(points),
            colour,
            size.x - 2.0,
        );
        job.halign = egui::Align::Center;
        job.wrap.max_rows = 2;
        job.sections[0].format.line_height = Some(points);
        let words = painter.layout_job(job);
        let side = size.y - 10.0 - words.size().y;
        let picture = Rect::from_center_size(
            rect.center_top() + vec2(0.0, 4.0 + side / 2.0),
            vec2(side, side),
        );
        match self.kind {
            BrushKind::Animal(species) => {
                let blobs = portrait(species);
                let corners = blobs
                    .iter()
                    .flat_map(|blob| &blob.corners)
                    .map(|corner| egui::pos2(corner.x as f32, corner.y as f32));
                let bounds = Rect::from_points(&corners.collect::<Vec<_>>());
                let scale = (vec2(size.x - 8.0, side) / bounds.size()).min_elem();
                canvas::draw_blobs(
                    Pen::new(
                        painter,
                        picture.center() - bounds.center().to_vec2() * scale,
                        scale,
                    ),
                    &blobs,
                    0.6,
                );
            }
            _ => _ = icons::draw(painter, picture, &self.picture, self.tint),
        }
        painter.galley(
            rect.center_bottom() - vec2(0.0, 4.0 + words.size().y),
            words,
            colour,
        );
        if chosen {
            painter.rect_stroke(rect, 5.0, (2.0, widgets::ACCENT), egui::StrokeKind::Inside);
        }
        response.clicked()
    }
}

impl Palette {
    pub fn new(catalogue: &Arc<Catalogue>) -> Self {
        let tools = |tools: &[(BrushKind, &str, &str, &'static str)]| -> Vec<Entry> {
            let entry = |&(kind, name, picture, help): &(BrushKind, &str, &str, _)| Entry {
                kind,
                name: name.into(),
                picture: picture.into(),
                tint: Color32::WHITE,
                help,
            };
            tools.iter().map(entry).collect()
        };
        let mut groups = [
            vec![],
            vec![],
            vec![],
            tools(&TOOLS),
            vec![],
            tools(&TO_HAND),
        ];
        for (number, material) in catalogue.materials.iter().enumerate() {
            let group = match material.phase() {
                SOLUTE | FAT => 0,
                POWDER => 1,
                _ => 2,
            };
            groups[group].push(Entry {
                kind: BrushKind::Material(number),
                name: material.name.replace('-', " "),
                picture: if icons::exists(&material.name)
                    && catalogue.own.names().all(|own| own != material.name)
                {
                    material.name.clone()
                } else {
                    GROUPS[group].to_lowercase()
                },
                tint: swatch(catalogue, material),
                help: POURING_HELP,
            });
        }
        for &species in Species::ALL {
            groups[4].extend(tools(&[(
                BrushKind::Animal(species),
                species.name(),
                "",
                "Click to put one on the sheet.",
            )]));
        }
        groups[4].extend(tools(&FOR_ANIMALS));
        Self {
            groups,
            group: 0,
            catalogue: catalogue.clone(),
            few: None,
            must_reveal: false,
            brush: Brush::new(BrushKind::Material(
                catalogue.material("cabbage-juice").unwrap_or(0),
            )),
        }
    }

    /// Lists the materials of a sheet that may have others than the last. The brush keeps its own, if
    /// that is still there.
    pub fn follow(&mut self, catalogue: &Arc<Catalogue>) {
        if self.catalogue.own == catalogue.own {
            return;
        }
        let new = Self::new(catalogue);
        if let BrushKind::Material(held) = self.brush.kind {
            let kept = catalogue.material(&self.catalogue.materials[held].name);
            self.brush.kind = kept.map_or(new.brush.kind, BrushKind::Material);
        }
        self.groups = new.groups;
        self.catalogue = new.catalogue;
    }

    /// Offers only what a lesson allows, or everything again.
    pub fn restrict(&mut self, lesson: Option<&Lesson>) {
        let lesson =
            lesson.filter(|lesson| lesson.palette.is_some() || !lesson.mysteries.is_empty());
        self.few = lesson.map(|lesson| {
            let mysteries = lesson.mysteries.iter().filter_map(|mystery| {
                Some(Entry {
                    kind: BrushKind::Material(self.catalogue.material(&mystery.material).ok()?),
                    name: mystery.name.clone(),
                    picture: "mystery".into(),
                    tint: Color32::WHITE,
                    help: POURING_HELP,
                })
            });
            let mysteries = Vec::from_iter(mysteries);
            let is_offered = |entry: &&Entry| {
                lesson.offers(&entry.name)
                    && mysteries.iter().all(|mystery| mystery.kind != entry.kind)
            };
            let mut others =
                Vec::from_iter(self.groups.iter().flatten().filter(is_offered).cloned());
            others.sort_by_cached_key(|entry| lesson.place_of(&entry.name));
            [mysteries, others].concat()
        });
        if let Some(few) = &self.few
            && few.iter().all(|entry| entry.kind != self.brush.kind)
        {
            self.brush.kind = few.first().map_or(BrushKind::Move, |entry| entry.kind);
        }
    }

    /// All that it can offer, by group.
    pub fn names(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let titles = GROUPS.into_iter().chain(["Wiping, measuring and looking"]);
        titles.zip(
            self.groups
                .iter()
                .map(|group| group.iter().map(|entry| entry.name.as_str()).collect()),
        )
    }

    /// Puts a material in the hand, and shows where it is.
    pub fn take_up(&mut self, material: usize) {
        self.brush.kind = BrushKind::Material(material);
        let holds_it = |group: &Vec<Entry>| group.iter().any(|entry| entry.kind == self.brush.kind);
        self.group = self.groups.iter().position(holds_it).unwrap_or(self.group);
        self.must_reveal = true;
    }

    /// Those of a group, or with none the few.
    fn tiles(&mut self, ui: &mut Ui, group: Option<usize>, across: usize, height: f32) {
        let width = (ui.available_width() + 4.0) / across as f32 - 4.0;
        let few = self.few.as_deref().unwrap_or_default();
        for row in group
            .map_or(few, |group| &self.groups[group])
            .chunks(across)
        {
            let shown = ui.horizontal(|ui| {
                for entry in row {
                    if entry.tile(
                        ui,
                        &entry.name,
                        vec2(width, height),
                        self.brush.kind == entry.kind,
                    ) {
                        self.brush.kind = entry.kind;
                    }
                }
            });
            if row.iter().any(|entry| entry.kind == self.brush.kind)
                && std::mem::take(&mut self.must_reveal)
            {
                shown.response.scroll_to_me(None);
            }
        }
    }

    fn group_in_a_box(&mut self, ui: &mut Ui) {
        // Its height is fixed, so that nothing below jumps about with the group. It has five
        // rows, and scrolls only for many materials of one's own.
        let height = 5.0 * 54.0 - 4.0;
        let (across, each) = match self.groups[self.group].len() {
            0..=12 => (3, 62.0),
            13..=20 => (4, 50.0),
            // Part of a row shows that there are more.
            _ => (4, 55.0),
        };
        egui::ScrollArea::vertical()
            .id_salt(self.group)
            .auto_shrink(false)
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, |ui| self.tiles(ui, Some(self.group), across, each));
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            // The drawer scrolls as a whole, and has room for longer rows.
            let in_the_drawer =
                widgets::is_upright(ui).then(|| ((ui.available_width() + 4.0) / 72.0) as usize);
            if let (Some(_), Some(across)) = (&self.few, in_the_drawer) {
                return self.tiles(ui, None, across, 55.0);
            }
            if let Some(few) = &self.few {
                let (across, each) = if few.len() <= 12 {
                    (3, 62.0)
                } else {
                    (4, 55.0)
                };
                let list = egui::ScrollArea::vertical()
                    .id_salt("few")
                    .max_height(5.5 * 59.0);
                list.show(ui, |ui| self.tiles(ui, None, across, each));
                return;
            }
            let width = (ui.available_width() - 16.0) / 5.0;
            ui.horizontal(|ui| {
                // Each group is known by one of its members.
                for ((number, name), member) in GROUPS.into_iter().enumerate().zip([0, 5, 3, 0, 5])
                {
                    let entries = &self.groups[number];
                    if entries[member.min(entries.len() - 1)].tile(
                        ui,
                        name,
                        vec2(width, 48.0),
                        self.group == number,
                    ) {
                        self.group = number;
                    }
                }
            });
            ui.separator();
            match in_the_drawer {
                Some(across) => self.tiles(ui, Some(self.group), across, 50.0),
                None => self.group_in_a_box(ui),
            }
            ui.separator();
            self.tiles(ui, Some(5), TO_HAND.len(), 46.0);
        });
        let mut entries = self.few.iter().chain(&self.groups).flatten();
        if let Some(entry) = entries.find(|entry| entry.kind == self.brush.kind) {
            widgets::note(ui, &format!("{}: {}", entry.name, entry.help));
        }
        let is_liquid = matches!(self.brush.kind, BrushKind::Material(held) if self.catalogue.materials[held].is_liquid());
        self.brush.show(ui, is_liquid);
    }
}

#[cfg(test)]
#[test]
fn a_lesson_can_name_every_tool() {
    let tools = TOOLS.iter().chain(&FOR_ANIMALS).chain(&TO_HAND);
    assert!(
        tools
            .map(|tool| tool.1)
            .eq(crate::sheet::scene::lesson::PALETTE_TOOLS)
    );
}
