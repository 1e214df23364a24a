//! A card for every generation: its ground and its best path.

use std::collections::HashMap;

use egui::{Rect, Ui, vec2};

use super::run::Run;
use super::scenery::profile;
use super::show::{Bill, Show};
use crate::app::widgets::pen::Pen;
use crate::app::widgets::{ACCENT, rgb, themed};
use crate::error::Result;
use crate::lander::batch::Flyer;
use crate::lander::flight::Flight;
use crate::lander::world::{Use, WIDTH_M, World};
use crate::plot::{GREEN, ORANGE};

const CARD: egui::Vec2 = vec2(112.0, 84.0);
const PITCH: f32 = CARD.x + 6.0;

/// A card is flown when it first scrolls into sight.
#[derive(Default)]
pub(super) struct Strip(HashMap<usize, (World, Vec<[f32; 2]>)>);

impl Strip {
    /// Gives the generation whose card was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        flyer: &mut Flyer,
        run: &Run,
        shown: &Show,
    ) -> Result<Option<usize>> {
        let history = run.seen();
        let settings = run.evolution.settings;
        let half = settings.conditions.pad_width as f32 / 2.0;
        if history.is_empty() {
            ui.centered_and_justified(|ui| {
                ui.weak("Each generation leaves a card here. Click one to watch it again.")
            });
            return Ok(None);
        }
        ui.style_mut().always_scroll_the_only_direction = true;
        let cards = egui::ScrollArea::horizontal()
            .stick_to_right(true)
            .auto_shrink(false)
            .show_viewport(ui, |ui, view| {
                let (all, _) = ui.allocate_exact_size(
                    vec2(PITCH * history.len() as f32, CARD.y),
                    egui::Sense::hover(),
                );
                let visible = (view.min.x / PITCH) as usize
                    ..history.len().min((view.max.x / PITCH) as usize + 1);
                let mut clicked = None;
                self.0
                    .retain(|generation, _| generation.abs_diff(visible.start) < 200);
                for generation in visible {
                    let past = &history[generation];
                    let series = settings.series(Use::Training);
                    let world = settings.worlds_of(generation).start;
                    if let std::collections::hash_map::Entry::Vacant(card) =
                        self.0.entry(generation)
                    {
                        let frames =
                            Flight::of(flyer, series, &run.winner(generation), world)?.frames;
                        card.insert((
                            series.world(world),
                            frames
                                .iter()
                                .rev()
                                .step_by(12)
                                .map(|frame| [frame.rocket.x, frame.rocket.y])
                                .collect(),
                        ));
                    }
                    let rect =
                        Rect::from_min_size(all.min + vec2(PITCH * generation as f32, 0.0), CARD);
                    let response = ui
                        .interact(rect, ui.id().with(generation), egui::Sense::click())
                        .on_hover_cursor(egui::CursorIcon::PointingHand);
                    response.widget_info(|| {
                        egui::WidgetInfo::labeled(
                            egui::WidgetType::Button,
                            true,
                            format!("Replay generation {generation}"),
                        )
                    });
                    clicked = clicked.or(response.clicked().then_some(generation));

                    let painter = ui.painter().with_clip_rect(rect);
                    let (world, path) = &self.0[&generation];
                    painter.rect_filled(rect, 5.0, themed(ui, 0xdceaf6, 0x262e40));
                    let pen = Pen::new(&painter, rect.left_bottom(), CARD.x / WIDTH_M);
                    let land = themed(ui, 0x8a9678, 0x4a5658);
                    pen.ribbon(profile(world).map(|[x, y]| [([x, y], land), ([x, 0.0], land)]));
                    pen.line(profile(world), 1.0, land);
                    pen.line(
                        [-half, half].map(|side| [world.site.pad_x + side, world.site.pad_y]),
                        2.5,
                        ui.visuals().text_color(),
                    );
                    pen.line(
                        path.iter().copied(),
                        1.8,
                        rgb(if past.landed > 0 { GREEN } else { ORANGE }),
                    );
                    let caption = format!("{generation}:  {} landed", past.landed);
                    painter.text(
                        rect.min + vec2(6.0, 4.0),
                        egui::Align2::LEFT_TOP,
                        caption,
                        egui::FontId::proportional(12.0),
                        ui.visuals().text_color(),
                    );
                    if response.hovered()
                        || response.has_focus()
                        || shown.bill == Bill::Replay(generation)
                    {
                        painter.rect_stroke(rect, 5.0, (2.0, ACCENT), egui::StrokeKind::Inside);
                    }
                }
                Ok(clicked)
            });
        cards.inner
    }
}
