//! The sheet on its table: drawing it, zooming and panning, and what the pointer or the keys do on
//! it.

use egui::{Align2, Color32, Key, Painter, PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};
use glam::DVec2;

use super::finger::Finger;
use super::live::Live;
use crate::app::screen::SheetPicture;
use crate::app::services::Services;
use crate::app::widgets::{self, charts, hex, pen::Pen};
use crate::error::Result;
use crate::plot::Legend;
use crate::sheet::draw::shading::SheetView;
use crate::sheet::draw::view::{Scale, View};
use crate::sheet::draw::{Blob, fixtures};
use crate::sheet::measure::Reading;
use crate::sheet::scene::area::Area;
use crate::sheet::scene::quantity::Quantity;
use crate::sheet::scene::{Action, Tool};
use crate::sheet::simulation::Simulation;

const MAX_ZOOM: f32 = 24.0;

/// What the pointer, or the keyboard's cursor, did on the sheet in one frame.
#[derive(Default)]
pub(super) struct Gesture {
    /// Where it went while it was down; empty if it was not.
    pub path_mm: Vec<DVec2>,
    pub began: bool,
    pub ended: bool,
    pub hover_mm: Option<DVec2>,
}

/// From the sheet to the screen.
pub(super) struct CanvasState {
    pub painter: Painter,
    pub table: Rect,
    paper: Rect,
    /// Points for each mm.
    pub scale: f32,
}

impl CanvasState {
    pub fn at(&self, mm: DVec2) -> Pos2 {
        self.paper.min + vec2(mm.x as f32, mm.y as f32) * self.scale
    }

    /// The nearest place on the sheet, to a hundredth of a mm.
    fn mm(&self, point: Pos2) -> DVec2 {
        let mm = (self.paper.clamp(point) - self.paper.min) / self.scale;
        (DVec2::new(mm.x.into(), mm.y.into()) * 100.0).floor() / 100.0
    }

    /// A rim that shows on any colour.
    pub fn outline(&self, area: &Area, colour: Color32) {
        let pieces = fixtures::rim(area, area.radius_mm);
        for stroke in [(3.5, Color32::from_white_alpha(170)), (1.5, colour)] {
            for piece in &pieces {
                let points = piece.iter().map(|&mm| self.at(mm.into())).collect();
                self.painter.line(points, egui::Stroke::from(stroke));
            }
        }
    }

    pub fn tag(&self, at_mm: DVec2, text: &str, colour: Color32) {
        let words = self.painter.layout_no_wrap(
            text.into(),
            egui::FontId::proportional(12.5),
            Color32::WHITE,
        );
        let tag = Rect::from_center_size(self.at(at_mm), words.size());
        self.painter
            .rect_filled(tag.expand2(vec2(5.0, 1.0)), 5.0, colour);
        self.painter.galley(tag.min, words, Color32::WHITE);
    }

    /// Words on the sheet, on a line so many mm high.
    pub fn write(&self, text: &str, middle_mm: DVec2, high_mm: f64) {
        // Glyphs are drawn at a few sizes only, or zooming would fill the fonts' texture.
        let doublings = (8.0 * (high_mm as f32 * self.scale).log2()).round() / 8.0;
        let font = egui::FontId::proportional((0.8 * doublings.exp2()).clamp(4.0, 160.0));
        let words = self
            .painter
            .layout_no_wrap(text.into(), font, hex(0x14181e));
        let rect = Rect::from_center_size(self.at(middle_mm), words.size());
        let plate = rect.expand2(vec2(0.25 * rect.height(), 0.0));
        self.painter
            .rect_filled(plate, 0.15 * rect.height(), Color32::from_white_alpha(165));
        self.painter.galley(rect.min, words, Color32::BLACK);
    }

    fn blobs(&self, blobs: &[Blob]) {
        draw_blobs(
            Pen::new(&self.painter, self.paper.min, self.scale),
            blobs,
            1.0,
        );
    }

    pub fn switched_off(&self, appliance: &Action) {
        self.blobs(&fixtures::appliance(appliance, None));
        self.label(appliance, false);
    }

    /// What an appliance is set to, beside it.
    fn label(&self, Action { tool, area, .. }: &Action, is_on: bool) {
        let (label, colour) = match tool {
            Tool::Hotplate { celsius } => (format!("{celsius:.0} °C"), hex(0xc84820)),
            Tool::Heater { watts } => (
                format!("{} W", crate::numbers::rounded(*watts, 3)),
                hex(0xc84820),
            ),
            Tool::Lid if !is_on => ("lid".into(), hex(0x506880)),
            Tool::Stir { .. } if !is_on => ("stirrer".into(), hex(0x188078)),
            Tool::Fan { wind_mm_s } => (format!("{:.0} mm/s", wind_mm_s.length()), hex(0x2880c8)),
            _ => return,
        };
        let (label, colour) = match is_on {
            true => (label, colour),
            false => (format!("{label}, off"), hex(0x787878)),
        };
        // A dish often has a lid and a stirrer too, so each kind has its own side.
        let side = match tool {
            Tool::Lid => DVec2::NEG_Y,
            Tool::Stir { .. } => DVec2::X,
            _ => DVec2::Y,
        };
        let clear_of_the_rim_mm = area.radius_mm + f64::from(10.0 / self.scale);
        self.tag(area.path_mm[0] + side * clear_of_the_rim_mm, &label, colour);
    }
}

pub(super) fn draw_blobs(pen: Pen, blobs: &[Blob], outline: f32) {
    for blob in blobs {
        let corners = blob
            .corners
            .iter()
            .map(|corner| [corner.x as f32, -corner.y as f32]);
        let colour = hex(blob.colour).gamma_multiply(blob.cover);
        if let Some(width) = blob.line_mm {
            pen.line(corners, width as f32, colour);
            continue;
        }
        let pen = if blob.outlined {
            pen.outlined((outline, hex(0x241f1c)))
        } else {
            pen
        };
        pen.shape(corners, colour);
    }
}

fn size_mm(simulation: &Simulation) -> Vec2 {
    let grid = simulation.grid();
    vec2(grid.width as f32, grid.height as f32) * simulation.scene().cell_mm as f32
}

#[derive(Default)]
pub(super) struct Canvas {
    pub view: View,
    /// Whether dragging moves the sheet, and does nothing to it.
    pub drags_the_view: bool,
    /// Doublings beyond the size that fits, and how far the sheet is moved from the middle.
    zoom: f32,
    moved_mm: Vec2,
    /// Where the keys act, once they have been used.
    cursor_mm: Option<DVec2>,
    /// Where it is held down, and whether by the keys.
    held: Option<(DVec2, bool)>,
    finger: Finger,
    /// With the step and the view that it shows.
    picture: Option<((i32, View), SheetPicture)>,
    scale: Scale,
    /// The part of the sheet that is in sight, if it has the keys.
    focus: Option<Rect>,
    /// What lies under the pointer, and where that was.
    hovered: Live<(DVec2, Reading), DVec2>,
}

impl Canvas {
    /// For when the simulation is another one.
    pub fn forget(&mut self, zoom_too: bool) {
        (self.picture, self.held, self.hovered) = Default::default();
        if zoom_too {
            (self.zoom, self.moved_mm, self.cursor_mm) = Default::default();
        }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub fn zoom_buttons(&mut self, ui: &mut Ui) {
        for (glyph, label, keys, zoom) in [
            ("➖", "Zoom out", &[Key::Minus][..], self.zoom - 0.5),
            ("➕", "Zoom in", &[Key::Plus, Key::Equals], self.zoom + 0.5),
            ("Fit", "Fit", &[Key::Num0], 0.0),
        ] {
            let clicked = widgets::glyph_button(ui, glyph, label)
                .on_hover_text(format!("{label} (key {})", keys[0].symbol_or_name()))
                .clicked();
            if clicked
                || keys
                    .iter()
                    .any(|&key| widgets::shortcut(ui, egui::Modifiers::NONE, key))
            {
                self.zoom = zoom.clamp(0.0, MAX_ZOOM.log2());
            }
        }
    }

    fn canvas_state(&mut self, ui: &Ui, table: Rect, size_mm: Vec2) -> CanvasState {
        // The captions have the foot of the table.
        let room = Rect::from_min_max(table.min + vec2(12.0, 10.0), table.max - vec2(12.0, 46.0));
        let scale = (room.size() / size_mm).min_elem().max(1e-3) * self.zoom.exp2();
        let room_mm = (size_mm - room.size() / scale).max(Vec2::ZERO) / 2.0;
        self.moved_mm = self.moved_mm.clamp(-room_mm, room_mm);
        let paper = Rect::from_center_size(room.center() + self.moved_mm * scale, size_mm * scale);
        CanvasState {
            painter: ui.painter().with_clip_rect(table),
            table,
            paper,
            scale,
        }
    }

    /// The wheel zooms about the pointer, and any button but the first drags the sheet. Two fingers do
    /// both.
    fn steer(&mut self, ui: &Ui, response: &Response, canvas_state: &CanvasState) {
        let pinch = ui.input(|input| input.multi_touch());
        let pinch = pinch.filter(|pinch| canvas_state.table.contains(pinch.start_pos));
        if let Some(pinch) = pinch {
            self.moved_mm += pinch.translation_delta / canvas_state.scale;
        } else if response.dragged()
            && (self.drags_the_view || !response.dragged_by(PointerButton::Primary))
        {
            self.moved_mm += response.drag_delta() / canvas_state.scale;
        }
        if let Some(pointer) = pinch.map(|pinch| pinch.center_pos).or(response.hover_pos()) {
            let more =
                ui.input(|input| input.zoom_delta().log2() + input.smooth_scroll_delta.y / 200.0);
            let zoom = (self.zoom + more).clamp(0.0, MAX_ZOOM.log2());
            self.moved_mm += ((pointer - canvas_state.paper.center()) / canvas_state.scale
                + self.moved_mm)
                * ((self.zoom - zoom).exp2() - 1.0);
            self.zoom = zoom;
        }
    }

    /// Reads events one by one, so that no part of a stroke is lost in a slow frame.
    fn gesture(&mut self, ui: &Ui, response: &Response, canvas_state: &CanvasState) -> Gesture {
        let mut gesture = Gesture {
            path_mm: self.held.iter().map(|&(at, _)| at).collect(),
            ..Gesture::default()
        };
        let on_top = |point: Pos2| {
            ui.ctx()
                .layer_id_at(point)
                .is_none_or(|layer| layer == ui.layer_id())
        };
        let reachable = canvas_state.paper.intersect(canvas_state.table);
        let middle = canvas_state.mm(reachable.center());
        for event in self.finger.events(ui) {
            let by_keys = self.held.map(|(_, by_keys)| by_keys);
            let cursor = self.cursor_mm.unwrap_or(middle);
            let (at, down) = match event {
                egui::Event::PointerMoved(point) => {
                    self.cursor_mm.take_if(|_| by_keys.is_none());
                    (
                        canvas_state.mm(point),
                        (by_keys == Some(false)).then_some(false),
                    )
                }
                egui::Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    ..
                } => {
                    let lands =
                        pressed && reachable.contains(pos) && on_top(pos) && !self.drags_the_view;
                    gesture.ended |= !pressed && by_keys == Some(false);
                    (
                        canvas_state.mm(pos),
                        (lands || gesture.ended).then_some(false),
                    )
                }
                egui::Event::Key {
                    key: Key::Enter,
                    pressed,
                    repeat: false,
                    ..
                } if response.has_focus() => {
                    gesture.ended |= !pressed && by_keys == Some(true);
                    (
                        *self.cursor_mm.insert(cursor),
                        (pressed || gesture.ended).then_some(true),
                    )
                }
                egui::Event::Key {
                    key,
                    pressed: true,
                    modifiers,
                    ..
                } if response.has_focus() => {
                    let ways = [
                        (Key::ArrowLeft, Vec2::LEFT),
                        (Key::ArrowRight, Vec2::RIGHT),
                        (Key::ArrowUp, Vec2::UP),
                        (Key::ArrowDown, Vec2::DOWN),
                    ];
                    let Some((_, way)) = ways.into_iter().find(|(arrow, _)| *arrow == key) else {
                        continue;
                    };
                    let next =
                        canvas_state.at(cursor) + way * if modifiers.shift { 2.0 } else { 14.0 };
                    self.moved_mm +=
                        (canvas_state.table.shrink(24.0).clamp(next) - next) / canvas_state.scale;
                    (
                        *self.cursor_mm.insert(canvas_state.mm(next)),
                        (by_keys == Some(true)).then_some(true),
                    )
                }
                _ => continue,
            };
            let Some(by_keys) = down else { continue };
            gesture.began |= self.held.replace((at, by_keys)).is_none();
            gesture.path_mm.push(at);
            if gesture.ended {
                break;
            }
        }
        // A release may go unheard, if the window or the sheet loses the focus first.
        let is_down = |&(_, by_keys): &(DVec2, bool)| match by_keys {
            true => response.has_focus() && ui.input(|input| input.key_down(Key::Enter)),
            false => ui.input(|input| input.pointer.primary_down()),
        };
        gesture.ended |= self.held.as_ref().is_some_and(|held| !is_down(held));
        self.held.take_if(|_| gesture.ended);
        gesture.path_mm.dedup();
        let pointer = response
            .hover_pos()
            .or(self
                .finger
                .reading_at(ui)
                .filter(|&point| on_top(point) && reachable.contains(point)))
            .filter(|&point| canvas_state.paper.contains(point))
            .map(|point| canvas_state.mm(point));
        let cursor = self
            .cursor_mm
            .or(pointer.is_none().then_some(middle))
            .filter(|_| response.has_focus());
        Gesture {
            hover_mm: cursor.or(pointer),
            ..gesture
        }
    }

    /// Takes the space that is left, and looks at its sheet as another canvas does.
    pub fn follow(&mut self, leader: &Self, ui: &Ui, simulation: &Simulation) -> CanvasState {
        (self.view, self.zoom, self.moved_mm) = (leader.view, leader.zoom, leader.moved_mm);
        self.canvas_state(ui, ui.available_rect_before_wrap(), size_mm(simulation))
    }

    /// Takes the space that is left, and hears what is done there. `draw` follows, once that has
    /// had its effect.
    pub fn listen(&mut self, ui: &mut Ui, simulation: &Simulation) -> (CanvasState, Gesture) {
        let table = ui.available_rect_before_wrap();
        let size_mm = size_mm(simulation);
        let canvas_state = self.canvas_state(ui, table, size_mm);
        let response = ui.interact(
            canvas_state.paper.intersect(table),
            widgets::picture_id(),
            egui::Sense::click_and_drag(),
        );
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The sheet"));
        if response.has_focus() {
            let arrows = egui::EventFilter {
                horizontal_arrows: true,
                vertical_arrows: true,
                ..Default::default()
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        }
        self.steer(ui, &response, &canvas_state);
        let gesture = self.gesture(ui, &response, &canvas_state);
        let canvas_state = self.canvas_state(ui, table, size_mm);
        self.focus = response.has_focus().then_some(response.rect);
        (canvas_state, gesture)
    }

    pub fn draw(
        &mut self,
        services: &Services,
        canvas_state: &CanvasState,
        simulation: &mut Simulation,
    ) -> Result<()> {
        let CanvasState {
            painter,
            table,
            paper,
            scale,
        } = canvas_state;
        let shown = (simulation.now(), self.view);
        if let Some(screen) = &services.screen {
            let mut picture = match self.picture.take() {
                Some((drawn, picture)) if drawn == shown => picture,
                old => screen.load_sheet(old.map(|(_, picture)| picture), simulation, self.view)?,
            };
            if picture.take_in_scale()? {
                painter.ctx().request_repaint();
            }
            let view = SheetView {
                left_mm: (table.left() - paper.left()) / scale,
                top_mm: (table.top() - paper.top()) / scale,
                wide_mm: table.width() / scale,
                high_mm: table.height() / scale,
                dusk: f32::from(painter.ctx().theme() == egui::Theme::Dark),
                ..simulation.sheet_view(&picture.scale, 1.0 / (scale * painter.pixels_per_point()))
            };
            screen.draw_sheet(painter, *table, &mut picture, view);
            canvas_state.blobs(&simulation.fixtures(self.view));
            screen.draw_ants(painter, *table, &picture, view);
            screen.draw_veil(painter, *table, &picture);
            self.scale = picture.scale;
            self.picture = Some((shown, picture));
        } else if self.scale.view != self.view {
            self.scale = simulation.scale(self.view)?;
        }
        canvas_state.blobs(&simulation.wildlife().blobs());
        simulation
            .appliances()
            .for_each(|action| canvas_state.label(action, true));
        for (text, middle_mm, high_mm) in simulation.labels() {
            canvas_state.write(text, middle_mm, high_mm);
        }
        if let Some(rect) = self.focus {
            painter.rect_stroke(rect, 0.0, (3.0, widgets::ACCENT), egui::StrokeKind::Outside);
        }
        Ok(())
    }

    /// The view's legend, and what lies under the pointer.
    pub fn captions(
        &mut self,
        ui: &mut Ui,
        canvas_state: &CanvasState,
        simulation: &Simulation,
        hover_mm: Option<DVec2>,
    ) -> Result<()> {
        let mut free = canvas_state.table.shrink2(vec2(8.0, 4.0));
        let legend = self.scale.legend();
        if let Some(Legend {
            unit,
            colours,
            marks,
        }) = legend
        {
            let colours =
                Vec::from_iter(colours.iter().map(|&[r, g, b]| Color32::from_rgb(r, g, b)));
            let rect = Align2::RIGHT_BOTTOM.anchor_size(free.right_bottom(), vec2(290.0, 38.0));
            canvas_state
                .painter
                .rect_filled(rect, 7.0, ui.visuals().panel_fill);
            let inside = egui::UiBuilder::new()
                .max_rect(rect.shrink(5.0))
                .layout(egui::Layout::left_to_right(egui::Align::Center));
            let ui = &mut ui.new_child(inside);
            charts::legend(ui, &colours, &marks);
            ui.label(unit);
            free.max.y -= if free.width() < 700.0 { 42.0 } else { 0.0 };
        }
        let Some(at) = hover_mm else {
            self.hovered = Live::default();
            return Ok(());
        };
        let fetch = || {
            Ok(simulation
                .sheet()
                .fetch_readings(&[Area::disk(at, 0.5)])?
                .map(move |mut one| (at, one.remove(0))))
        };
        if let Some((at, reading)) = self.hovered.refresh(ui.ctx(), simulation, at, fetch)? {
            let readings = [
                (
                    Quantity::Temperature,
                    format!("{:.0} °C", reading.temperature_c),
                ),
                (
                    Quantity::Ph,
                    reading.ph.map_or("dry".into(), |ph| format!("pH {ph:.1}")),
                ),
                (Quantity::Depth, format!("{:.2} mm deep", reading.depth_mm)),
                (Quantity::Scent, format!("scent {:.2}", reading.scent)),
            ];
            let lesson = &simulation.scene().notes.lesson;
            let shown = readings
                .into_iter()
                .filter(|(quantity, _)| lesson.shows(*quantity));
            let line = String::from_iter(shown.map(|(_, words)| words + " · "));
            widgets::plate(
                ui,
                canvas_state.table,
                Align2::LEFT_BOTTOM,
                free.left_bottom(),
                &format!("{line}at {:.0}, {:.0} mm", at.x, at.y),
                None,
            );
        }
        Ok(())
    }
}
