//! The tools and materials, and the action that a stroke of each makes.

use egui::{Color32, Painter, Pos2, Ui, vec2};
use glam::DVec2;

use crate::app::widgets::{self, hex, rgb};
use crate::sheet::animals::SPECIES;
use crate::sheet::area::Area;
use crate::sheet::materials::{Material, Pantry, colour};
use crate::sheet::planes::{FAT, POWDER, SOLUTE};
use crate::sheet::scene::{Action, CELSIUS, Scene, Tool, seconds_at, step_at};

/// Name, swatch and what it does.
const TOOLS: [(&str, u32, &str); 14] = [
    ("match", 0xff8a1c, "A flame. It lights dry paper, and fat that is hot enough."),
    ("hotplate", 0xc84820, "Click to put it under the sheet. Wipe it to take it away."),
    ("lid", 0x506880, "Click to keep the air out. Wipe it to take it away."),
    ("fan", 0x2880c8, "Click to blow there. Wipe it to take it away."),
    ("foil", 0xc8ccd4, "A surface that neither soaks nor burns."),
    ("wall", 0x786c60, "Stops liquids, powders and ants."),
    ("scent", 0x20a090, "Lays a trail for ants. See it in the Scent view."),
    ("nest", 0x40281a, "Click to let 40 ants out."),
    ("scout", 0x80502c, "Click to send an ant there, laying trail."),
    ("hand", 0xe8b890, "Drag it about. Creep, and animals let you near."),
    ("laser", 0xff2020, "Hold to shine the dot. The cat will see it."),
    ("hammer", 0x585c64, "Click for a bang."),
    ("swat", 0x88b848, "Click to bring it down. It never hits anyone."),
    ("wipe", 0xffffff, "Takes away whatever lies there."),
];

#[derive(Clone, Copy, PartialEq)]
enum Chosen {
    Tool(usize),
    Material(usize),
    Animal(usize),
}

pub(super) struct Palette {
    pantry: std::sync::Arc<Pantry>,
    chosen: Chosen,
    pub radius_mm: f64,
    /// What a stroke leaves, and a fifth of what holding still pours in a second.
    layer_mm: f64,
    celsius: f64,
    wind_mm_s: f64,
    wind_deg: f64,
}

/// The colour of the part of a material that shows most.
fn swatch(pantry: &Pantry, material: &Material) -> Color32 {
    let looks = material.parts.iter().filter_map(|(part, share)| {
        let (tint, full_g_m2) = pantry.components.iter().find(|one| one.id == part.id)?.row.look.as_ref()?;
        Some((share / full_g_m2 * if part.id == 0 { 0.01 } else { 1.0 }, colour(tint).ok()?))
    });
    looks.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Color32::WHITE, |(_, tint)| rgb(tint))
}

impl Palette {
    pub fn new(scene: &Scene) -> Self {
        let juice = scene.pantry.materials.iter().position(|material| material.name == "cabbage-juice").unwrap_or(0);
        Self {
            pantry: scene.pantry.clone(),
            chosen: Chosen::Material(juice),
            radius_mm: 4.0,
            layer_mm: 0.4,
            celsius: 150.0,
            wind_mm_s: 500.0,
            wind_deg: 0.0,
        }
    }

    fn tool_name(&self) -> &'static str {
        match self.chosen {
            Chosen::Tool(number) => TOOLS[number].0,
            Chosen::Material(_) => "add",
            Chosen::Animal(_) => "animal",
        }
    }

    pub fn is_wiping(&self) -> bool {
        self.tool_name() == "wipe"
    }

    fn buttons(&mut self, ui: &mut Ui, title: &str, entries: Vec<(Chosen, String, Color32)>) {
        widgets::section(ui, title);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
            for (choice, name, colour) in entries {
                let button = egui::Button::new(format!("     {name}"))
                    .selected(self.chosen == choice)
                    .wrap_mode(egui::TextWrapMode::Extend);
                let response = ui.add(button);
                response.widget_info(|| {
                    egui::WidgetInfo::selected(egui::WidgetType::Button, true, self.chosen == choice, &name)
                });
                ui.painter().circle(
                    response.rect.left_center() + vec2(13.0, 0.0),
                    6.5,
                    colour,
                    (1.0, Color32::from_gray(110)),
                );
                if response.clicked() {
                    self.chosen = choice;
                }
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let pantry = self.pantry.clone();
        let group = |material: &Material| match material.parts[0].0.id / 32 {
            SOLUTE | FAT => "Liquids",
            POWDER => "Powders",
            _ => "Solids",
        };
        for title in ["Liquids", "Powders", "Solids"] {
            let members = pantry.materials.iter().enumerate().filter(|(_, material)| group(material) == title);
            let entries = members.map(|(number, material)| {
                (Chosen::Material(number), material.name.replace('-', " "), swatch(&pantry, material))
            });
            self.buttons(ui, title, entries.collect());
        }
        self.buttons(
            ui,
            "Tools",
            TOOLS
                .iter()
                .enumerate()
                .map(|(number, &(name, swatch, _))| (Chosen::Tool(number), name.into(), hex(swatch)))
                .collect(),
        );

        let coats = [0x2c5860, 0x929cb0, 0xa87040, 0xc4843c, 0xeca050, 0x98602c];
        let animals = SPECIES
            .iter()
            .zip(coats)
            .enumerate()
            .map(|(number, (species, coat))| (Chosen::Animal(number), species.name.into(), hex(coat)));
        self.buttons(ui, "Animals", animals.collect());

        ui.separator();
        let help = if let Chosen::Tool(number) = self.chosen {
            TOOLS[number].2
        } else if let Chosen::Animal(_) = self.chosen {
            "Click to put one on the sheet."
        } else {
            "Drag on the sheet to spread it. Hold still to pour."
        };
        widgets::note(ui, help);
        let name = self.tool_name();
        let mut slider = |value: &mut f64, range, label: &str, unit: &str, logarithmic| {
            ui.add(egui::Slider::new(value, range).logarithmic(logarithmic).max_decimals(2).text(label).suffix(unit));
        };
        slider(&mut self.radius_mm, 0.5..=40.0, "size", " mm", true);
        match name {
            "add" => slider(&mut self.layer_mm, 0.02..=4.0, "amount", " mm", true),
            "hotplate" => slider(&mut self.celsius, CELSIUS, "heat", " °C", false),
            "fan" => {
                slider(&mut self.wind_mm_s, 0.0..=1000.0, "wind", " mm/s", false);
                slider(&mut self.wind_deg, 0.0..=360.0, "toward", "°", false);
            }
            _ => {}
        }
    }

    /// `before` is where the pointer was, and the step then, if it was already down.
    pub fn action(&self, before: Option<(DVec2, i32)>, at_mm: DVec2, now: i32) -> Option<Action> {
        let (from, then) = before.unwrap_or((at_mm, now));
        if before == Some((at_mm, now)) {
            return None;
        }
        let placed = |tool: Tool, lasts: i32| before.is_none().then_some((tool, lasts));
        let (tool, lasts) = match (self.chosen, self.tool_name()) {
            (Chosen::Material(material), _) => {
                let disks = f64::from(before.is_none()) + 5.0 * seconds_at(now - then) * f64::from(from == at_mm);
                let area_mm2 =
                    self.radius_mm * (2.0 * from.distance(at_mm) + disks * std::f64::consts::PI * self.radius_mm);
                (Tool::Add { material, grams: area_mm2 * self.layer_mm / 1000.0, celsius: None }, 1)
            }
            (Chosen::Animal(species), _) => {
                placed(Tool::Animal { species, count: 1, heading_deg: f64::from(now * 47 % 360) }, 1)?
            }
            (_, "scout") => placed(Tool::Scout, 1)?,
            (_, "hammer") => placed(Tool::Hammer, 1)?,
            (_, "swat") => placed(Tool::Swat, step_at(self.pantry.facts.get("alarm.swat_s")))?,
            // These last a little past the next frame, so that they do not blink.
            (_, "hand") => (Tool::Hand, (now - then).max(1) + 1),
            (_, "laser") => (Tool::Laser, now - then + 6),
            (_, "match") => (Tool::Match, (now - then).max(1)),
            (_, "hotplate") => placed(Tool::Hotplate { celsius: self.celsius }, i32::MAX)?,
            (_, "lid") => placed(Tool::Lid, i32::MAX)?,
            (_, "fan") => placed(
                Tool::Fan { wind_mm_s: DVec2::from_angle(self.wind_deg.to_radians()) * self.wind_mm_s },
                i32::MAX,
            )?,
            (_, "nest") => placed(Tool::Nest { count: 40 }, 1)?,
            (_, "foil") => (Tool::Foil, 1),
            (_, "wall") => (Tool::Wall, 1),
            (_, "scent") => (Tool::Scent { strength: 1.0 }, 1),
            _ => (Tool::Wipe, 1),
        };
        let path_mm = if from == at_mm || tool == Tool::Laser { vec![at_mm] } else { vec![from, at_mm] };
        Some(Action { tool, area: Area { path_mm, radius_mm: self.radius_mm }, steps: now..now.saturating_add(lasts) })
    }
}

/// The outline of a hotplate, a lid or a fan that is at work.
pub(super) fn draw_appliance(painter: &Painter, tool: &Tool, path: &[Pos2], radius: f32, label: &str, colour: Color32) {
    let (first, last) = (path[0], path[path.len() - 1]);
    let along = (last - first).angle() + std::f32::consts::FRAC_PI_2;
    let rim = |centre: Pos2, half: u8| {
        (0..=24u8).map(move |k| {
            centre + egui::Vec2::angled(along + f32::from(24 * half + k) * std::f32::consts::PI / 24.0) * radius
        })
    };
    let outline: Vec<Pos2> = rim(first, 0).chain(rim(last, 1)).chain(rim(first, 0).take(1)).collect();
    if *tool == Tool::Lid {
        painter.add(egui::Shape::convex_polygon(outline.clone(), colour.gamma_multiply(0.2), egui::Stroke::NONE));
    }
    if let Tool::Fan { wind_mm_s } = tool {
        let way = vec2(wind_mm_s.x as f32, wind_mm_s.y as f32).normalized() * radius.min(40.0);
        painter.arrow(first - way / 2.0, way, (2.0, colour));
    }
    painter.extend(egui::Shape::dashed_line(&outline, (1.5, colour), 6.0, 5.0));
    let words = painter.layout_no_wrap(label.into(), egui::FontId::proportional(12.5), Color32::WHITE);
    let tag = egui::Rect::from_center_size(first + vec2(0.0, radius), words.size());
    painter.rect_filled(tag.expand2(vec2(5.0, 1.0)), 5.0, colour);
    painter.galley(tag.min, words, Color32::WHITE);
}
