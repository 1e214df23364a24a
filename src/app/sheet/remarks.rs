//! One short line the first time that something notable happens, with the source behind it.

use egui::{RichText, Ui};

use super::canvas::Easel;
use crate::app::widgets;
use crate::sheet::simulation::Simulation;

struct Remark {
    /// The kind of event.
    on: &'static str,
    is_danger: bool,
    line: &'static str,
    source: &'static str,
}

const fn danger(on: &'static str, line: &'static str, source: &'static str) -> Remark {
    Remark { on, is_danger: true, line, source }
}

const fn note(on: &'static str, line: &'static str, source: &'static str) -> Remark {
    Remark { on, is_danger: false, line, source }
}

/// The most pressing first.
const REMARKS: [Remark; 9] = [
    danger("fumes", "Bleach and acid give off poisonous chlorine gas. Never mix the real ones.", "estimate"),
    danger(
        "spatter",
        "Water flashes to steam under hot oil and throws it about. If a real pan burns, cover it with a lid.",
        "fire-chiefs",
    ),
    danger(
        "flare",
        "Flour or a mist of oil in the air burns in a flash. Never throw flour or water on a real pan fire.",
        "fire-chiefs",
    ),
    note(
        "refused_food",
        "The dog leaves that: chocolate, coffee, grapes and xylitol poison dogs. A real dog would eat them, so keep them away.",
        "merck",
    ),
    note("caught_dot", "The dot went out under the cat's paw, so it has caught it. A hunt needs an end.", "kogan"),
    note("shake", "A wet dog shakes off about 70% of the water.", "dickerson-seen"),
    note("feather", "Pigeons shed feathers in fright.", "birds-online"),
    note("startled", "A frightened animal goes straight away from what alarmed it.", "card"),
    note("overflow", "That spot is full: it takes nothing more once it is 48 mm deep.", "tuned"),
];

/// How long a remark that is no warning stays, while the sheet plays.
const SHOWN_S: f32 = 12.0;

#[derive(Default)]
pub(super) struct Remarks {
    said: [bool; REMARKS.len()],
    /// With the seconds for which it has been shown.
    showing: Option<(usize, f32)>,
}

impl Remarks {
    pub fn hush(&mut self) {
        self.showing = None;
    }

    /// Gives a source that the user asks to see.
    pub fn show(&mut self, ui: &Ui, easel: &Easel, simulation: &Simulation, playing: bool) -> Option<&'static str> {
        let is_due = |&n: &usize| {
            !self.said[n] && simulation.sheets[0].gathered_events().any(|event| event.kind == REMARKS[n].on)
        };
        // Only a warning cuts in, and what it displaces comes again.
        let may_speak =
            |&n: &usize| self.showing.is_none_or(|(other, _)| REMARKS[n].is_danger && !REMARKS[other].is_danger);
        if let Some(next) = (0..REMARKS.len()).filter(may_speak).find(is_due) {
            self.showing.replace((next, 0.0)).into_iter().for_each(|(displaced, _)| self.said[displaced] = false);
            self.said[next] = true;
        }
        let (number, shown_s) = self.showing.as_mut()?;
        let remark = &REMARKS[*number];
        *shown_s += ui.input(|input| input.stable_dt).min(0.1) * f32::from(playing && !remark.is_danger);
        let (mut cited, mut done) = (None, *shown_s > SHOWN_S);
        widgets::card(ui, easel.table, "remark", remark.is_danger, |ui| {
            let line = if remark.is_danger { format!("⚠ Danger: {}", remark.line) } else { remark.line.into() };
            ui.label(RichText::new(line).strong());
            ui.horizontal(|ui| {
                done |= ui.button("Got it").clicked();
                cited = ui.link("Where this comes from").clicked().then_some(remark.source);
            });
        });
        self.showing.take_if(|_| done);
        cited
    }
}

#[cfg(test)]
#[test]
fn every_remark_cites_a_source_in_the_ledger() {
    assert!(REMARKS.iter().all(|remark| crate::sheet::sources::find(remark.source).is_ok()));
}
