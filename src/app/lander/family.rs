//! Where a pilot's genes came from, and the picture of that.

use egui::{Color32, Rect, Sense, Ui, vec2};

use super::look::{Look, TRAITS};
use super::rocket;
use crate::app::widgets::pen::Pen;
use crate::app::widgets::{self, rgb, themed};
use crate::lander::evolve::Brood;
use crate::lander::evolve::optimizer::Origin;
use crate::lander::genome::{GENES, Genome};
use crate::lander::pilot::Controller;
use crate::plot::{BLUE, GREY, ORANGE, PURPLE};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    First,
    Second,
    Both,
    Mutation,
}

impl Source {
    const ALL: [Self; 4] = [Self::First, Self::Second, Self::Both, Self::Mutation];

    fn colour(self) -> Color32 {
        rgb([BLUE, ORANGE, GREY, PURPLE][self as usize])
    }

    fn in_words(self) -> &'static str {
        [
            "from the first",
            "from the second",
            "alike in both",
            "mutated",
        ][self as usize]
    }
}

#[derive(Clone)]
struct Family {
    origin: Origin,
    parents: Vec<Look>,
    /// Of each gene, if there are two parents.
    sources: Vec<Source>,
}

/// A pilot on screen.
#[derive(Clone)]
pub(super) struct Member {
    pub genes: Genome,
    pub look: Look,
    family: Option<Family>,
}

impl Member {
    /// One whose parents are not known.
    pub fn stranger(controller: Controller, genes: Genome) -> Self {
        Self {
            look: Look::of(controller, &genes),
            genes,
            family: None,
        }
    }

    pub fn of_brood(controller: Controller, brood: &Brood, place: usize) -> Self {
        let genes = brood.genome(place);
        let parents = brood.parents(place);
        let source = |((own, first), second)| match (own == first, own == second) {
            (true, true) => Source::Both,
            (true, false) => Source::First,
            (false, true) => Source::Second,
            (false, false) => Source::Mutation,
        };
        let sources = match &parents[..] {
            [first, second] => genes.iter().zip(first).zip(second).map(source).collect(),
            _ => Vec::new(),
        };
        let family = Family {
            origin: brood.origins[place],
            parents: parents
                .iter()
                .map(|genes| Look::of(controller, genes))
                .collect(),
            sources,
        };
        Self {
            family: Some(family),
            ..Self::stranger(controller, genes)
        }
    }
}

pub(super) fn show(ui: &mut Ui, controller: Controller, member: &Member) {
    let Some(family) = &member.family else {
        return widgets::note(ui, "Its parents are not known.");
    };
    let rank = |rank: u32| format!("number {}", rank + 1);
    let (story, captions) = match family.origin {
        Origin::Chance => (
            "It has no parents: its genes were drawn by chance.".into(),
            vec![],
        ),
        Origin::Kept(place) => (
            format!(
                "It was {} of the last generation, and is kept as it was.",
                rank(place)
            ),
            vec!["before"],
        ),
        Origin::Child([first, second]) => (
            format!(
                "Its parents were {} and {} of the last generation.",
                rank(first),
                rank(second)
            ),
            vec!["first", "second"],
        ),
        Origin::NearCentre => (
            "Its one parent is the method's best guess so far, with every gene nudged by chance."
                .into(),
            vec!["best guess"],
        ),
    };
    ui.label(story);
    let parents = family.parents.iter().copied().zip(captions);
    portraits(
        ui,
        &Vec::from_iter(parents.chain([(member.look, "this one")])),
    );
    if !family.sources.is_empty() {
        gene_strip(ui, controller, &family.sources);
    }
    let pairs = TRAITS.map(|(feature, gene)| format!("{feature}: {}", gene.replace('_', " ")));
    match controller {
        Controller::Law => widgets::note(ui, &format!("Looks follow genes. {}.", pairs.join("; "))),
        Controller::Neural(_) => widgets::note(ui, "Its looks follow seven of its weights."),
    }
}

/// The parents, and then their child.
fn portraits(ui: &mut Ui, rockets: &[(Look, &str)]) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 122.0), Sense::hover());
    let painter = ui.painter();
    painter.rect_filled(rect, 6.0, themed(ui, 0xdceaf6, 0x262e40));
    let ink = ui.visuals().text_color();
    let write = |at, text: &str, size| {
        painter.text(
            at,
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(size),
            ink,
        )
    };
    let pitch = rect.width() / rockets.len() as f32;
    for (place, &(look, caption)) in rockets.iter().enumerate() {
        let feet = rect.left_bottom() + vec2(pitch * (place as f32 + 0.5), -24.0);
        rocket::portrait(Pen::new(painter, feet, 14.5), look);
        write(feet + vec2(0.0, 12.0), caption, 12.0);
        let gap = feet + vec2(-pitch / 2.0, -46.0);
        match place {
            0 => {}
            _ if place + 1 < rockets.len() => _ = write(gap, "+", 20.0),
            _ => painter.arrow(gap - vec2(9.0, 0.0), vec2(18.0, 0.0), (1.5, ink)),
        }
    }
}

/// A cell for each gene, in the colour of its source.
fn gene_strip(ui: &mut Ui, controller: Controller, sources: &[Source]) {
    let (rect, strip) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let pitch = rect.width() / sources.len() as f32;
    let gap = if controller.is_law() { 2.0 } else { 0.0 };
    for (place, source) in sources.iter().enumerate() {
        let corner = rect.min + vec2(pitch * place as f32, 0.0);
        let cell = Rect::from_min_size(corner, vec2(pitch - gap, rect.height()));
        ui.painter().rect_filled(cell, gap, source.colour());
    }
    if let Some(pointer) = strip.hover_pos().filter(|_| controller.is_law()) {
        let place = (((pointer.x - rect.left()) / pitch) as usize).min(GENES.len() - 1);
        let name = GENES[place].name.replace('_', " ");
        strip.on_hover_text_at_pointer(format!("{name}: {}", sources[place].in_words()));
    }
    egui::Grid::new("sources")
        .min_row_height(14.0)
        .show(ui, |ui| {
            for two in Source::ALL.chunks(2) {
                for &source in two {
                    let count = sources.iter().filter(|&&one| one == source).count();
                    ui.horizontal(|ui| {
                        let (key, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
                        ui.painter().rect_filled(key, 2.0, source.colour());
                        ui.small(format!("{count} {}", source.in_words()));
                    });
                }
                ui.end_row();
            }
        });
}
