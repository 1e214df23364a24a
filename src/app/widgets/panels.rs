//! The panels around a lab's picture. On a wide screen they stand beside it. On an upright one they
//! share a drawer under it, as many at a time as fit.

use egui::{Rect, Ui, UiBuilder, vec2};

use super::panel_frame;

/// In points: the width below which panels go under the picture, and the least that one gets there.
const UPRIGHT_BELOW: f32 = 900.0;
const COLUMN_WIDTH: f32 = 360.0;
/// The drawer's share of the window's height, unless bars have taken so much that the picture would get less.
const DRAWER_SHARE: f32 = 0.33;

/// In the drawer, panels stand in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(in crate::app) enum Edge {
    Left,
    /// On a phone, its drawer starts folded.
    LeftIfThereIsRoom,
    Right,
}

pub(in crate::app) fn is_upright(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < UPRIGHT_BELOW
}

/// Whether there is room for only one panel at a time.
pub(in crate::app) fn is_phone(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < 2.0 * COLUMN_WIDTH
}

/// egui knows a control by how many came before it. Those in here keep the focus when a panel before
/// them comes or goes, as a lesson's instructions do with the first letter of its title.
pub(super) fn steady<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let id = ui.id().with("steady");
    ui.scope_builder(egui::UiBuilder::new().id(id), contents)
        .inner
}

type Page = (Edge, &'static str);

/// It is laid out when a frame's first panel is shown, so it goes by the panels of the frame before.
#[derive(Clone, Default)]
struct Drawer {
    pass: u64,
    /// Those of the frame before, in order; and those of this frame so far.
    pages: Vec<Page>,
    asked: Vec<Page>,
    chosen: usize,
    is_folded: bool,
    /// Where each page is, if it is in sight.
    places: Vec<(Page, Rect)>,
}

impl Drawer {
    /// A panel that is new comes to the front.
    fn follow_the_last_frame(&mut self, ui: &Ui) {
        let mut pages = std::mem::take(&mut self.asked);
        pages.sort();
        if let Some(new) = pages.iter().position(|page| !self.pages.contains(page)) {
            self.chosen = new;
            self.is_folded = pages[new].0 == Edge::LeftIfThereIsRoom && is_phone(ui);
        }
        self.chosen = self.chosen.min(pages.len().saturating_sub(1));
        self.pages = pages;
    }

    fn tabs(&mut self, ui: &mut Ui, shows_all: bool) {
        for (number, (_, title)) in self.pages.iter().enumerate() {
            let is_shown = !self.is_folded && (shows_all || number == self.chosen);
            let tab = ui.selectable_label(is_shown, *title);
            let name = format!("{title} panel");
            tab.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
            if tab.clicked() {
                (self.chosen, self.is_folded) = (number, is_shown);
            }
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let (glyph, label) = match self.is_folded {
                true => ("⏶", "Show the panels"),
                false => ("⏷", "Hide the panels"),
            };
            self.is_folded ^= super::glyph_button(ui, glyph, label).clicked();
        });
    }

    fn lay_out(&mut self, ui: &mut Ui) {
        self.follow_the_last_frame(ui);
        let shows_all = self.pages.len() as f32 * COLUMN_WIDTH <= ui.available_width();
        let body_height = match self.is_folded {
            true => 0.0,
            false => (DRAWER_SHARE * ui.ctx().content_rect().height())
                .min(0.42 * ui.available_height())
                .round(),
        };
        let tabs_height = ui.spacing().interact_size.y + 16.0;
        let panel = egui::Panel::bottom("drawer")
            .resizable(false)
            .exact_size(tabs_height + body_height)
            .frame(panel_frame(ui));
        let shown = match shows_all {
            _ if self.is_folded => Vec::new(),
            true => self.pages.clone(),
            false => vec![self.pages[self.chosen]],
        };
        let whole = panel.show(ui, |ui| {
            ui.horizontal(|ui| self.tabs(ui, shows_all));
            ui.take_available_space();
        });
        let body = whole.response.rect;
        let size = vec2(body.width() / shown.len() as f32, body_height);
        let place = |(column, page)| {
            let corner = body.min + vec2(column as f32 * size.x, tabs_height);
            (
                page,
                Rect::from_min_size(corner, size).shrink2(vec2(12.0, 0.0)),
            )
        };
        self.places = shown.into_iter().enumerate().map(place).collect();
    }
}

/// One that is out of sight still runs, since a panel may look after work of its own.
fn in_the_drawer<R>(ui: &mut Ui, page: Page, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let id = egui::Id::new("the drawer");
    let mut drawer: Drawer = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let pass = ui.ctx().cumulative_pass_nr() + 1;
    if std::mem::replace(&mut drawer.pass, pass) != pass {
        drawer.lay_out(ui);
    }
    drawer.asked.push(page);
    if !drawer.pages.contains(&page) {
        ui.ctx().request_repaint();
    }
    let found = drawer.places.iter().find(|(shown, _)| *shown == page);
    let builder = UiBuilder::new().id(id.with(page.1));
    let (place, builder) = match found {
        Some(&(_, place)) => (place, builder),
        None => (
            Rect::from_min_size([-1e4, 0.0].into(), vec2(COLUMN_WIDTH, 300.0)),
            builder.invisible(),
        ),
    };
    ui.data_mut(|data| data.insert_temp(id, drawer));
    let ui = &mut ui.new_child(builder.max_rect(place));
    ui.set_clip_rect(place.expand2(vec2(4.0, 0.0)));
    // With no pointer to hover, a bar that is always there is the only sign of more.
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    let scroll = egui::ScrollArea::both().auto_shrink(false);
    steady(ui, |ui| scroll.show(ui, contents).inner)
}

/// A panel of fixed width that scrolls if the window is short.
pub(in crate::app) fn side_panel<R>(
    ui: &mut Ui,
    (edge, title): Page,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    if is_upright(ui) {
        return in_the_drawer(ui, (edge, title), contents);
    }
    let panel = match edge {
        Edge::Left | Edge::LeftIfThereIsRoom => egui::Panel::left(title),
        Edge::Right => egui::Panel::right(title),
    };
    let panel = panel
        .resizable(false)
        .exact_size(width)
        .frame(panel_frame(ui));
    panel
        .show(ui, |ui| {
            let scroll = egui::ScrollArea::vertical().auto_shrink(false);
            steady(ui, |ui| scroll.show(ui, contents).inner)
        })
        .inner
}

/// A panel of fixed height under the picture. A phone has room for it only in the drawer.
pub(in crate::app) fn lower_panel<R>(
    ui: &mut Ui,
    page: Page,
    height: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    if is_phone(ui) {
        return in_the_drawer(ui, page, contents);
    }
    let panel = egui::Panel::bottom(page.1)
        .resizable(false)
        .exact_size(height)
        .frame(panel_frame(ui));
    panel.show(ui, contents).inner
}
