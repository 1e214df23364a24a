//! An animal's state, how it moves, and the one rule of flight.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::deeds::Deed;
use super::paws::Paws;
use super::senses::{Glance, Senses};
use super::{DT_S, SPECIES, Traits, Turn, bearing, unit};
use crate::random::{FOR_SHEET, Stream, between, stream};
use crate::sheet::events::{Word, known_word};

/// All that an animal can be doing.
const DOINGS: &str = "resting walking approaching following-a-smell dodging flying fleeing feeding bracing surging \
    casting grooming-eyes grooming-antennae grooming-abdomen grooming-wings grooming-thorax pecking drinking crawling \
    hiding eating chasing pouncing proud sniffing drooling shaking bowing";

fn doing<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Word, D::Error> {
    known_word(from, DOINGS.split(' '))
}

/// Lengths are in mm, with y down, and a heading of 0 is to the right.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Animal {
    pub species: usize,
    pub size_mm: f64,
    pub at: DVec2,
    pub heading: f64,
    pub velocity: DVec2,
    /// Above the sheet, from 0 to 1.
    pub height: f64,
    /// What it is doing, and for how long it has.
    #[serde(deserialize_with = "doing")]
    pub doing: Word,
    pub for_s: f64,
    pub eaten_g: f64,
    pub drunk_g: f64,
    pub first_startled_s: Option<f64>,
    pub walked_mm: f64,
    pub paws: Paws,
    /// Where a pigeon holds its head, or what a dog is looking at; and whether that head is on its way forward.
    pub head: DVec2,
    pub(super) thrusting: bool,
    /// How far a shaking dog has rolled, and its tail has swung, in radians.
    pub roll: f64,
    pub wag: f64,
    /// What has soaked into it, by id.
    pub coat: BTreeMap<i32, u128>,

    pub(super) slot: Option<i32>,
    pub(super) asked: Option<Glance>,
    pub senses: Senses,
    pub(super) chance: Stream,
    pub(super) age_s: f64,
    /// The way that it is fleeing, and the place that it is making for.
    pub(super) away: DVec2,
    pub(super) goal: DVec2,
    /// What it is going to eat, with its tags; tags that it wants beyond its food; and places of food that it has left.
    pub meal: Option<(DVec2, i32)>,
    pub(super) also_wants: i32,
    pub(super) shunned: Vec<DVec2>,
    pub(super) last_bite_s: f64,
    /// Whether it smells something, and since when that has been so; `None` until it first does.
    pub(super) plume: Option<(bool, f64)>,
}

impl Animal {
    pub(super) fn new(species: usize, traits: &Traits, seed: u64, number: usize, heading: f64) -> Self {
        let (size_mm, chance) = (traits.figures["size_mm"].max(1.0), stream(seed, FOR_SHEET, number as u64, 2));
        Self { species, size_mm, heading, chance, doing: "resting", ..Self::default() }
    }

    pub(super) fn place(&mut self, at: DVec2) {
        (self.at, self.head, self.goal) = (at, at + self.facing() * 0.3 * self.size_mm, at);
        self.paws = Paws::under(self);
    }

    pub fn report(&self) -> Value {
        json!({
            "species": SPECIES[self.species].name, "at_mm": self.at.to_array(), "heading_deg": self.heading.to_degrees(),
            "doing": self.doing, "eaten_g": self.eaten_g, "first_startled_s": self.first_startled_s,
        })
    }

    pub(super) fn has_paws(&self) -> bool {
        SPECIES[self.species].has_paws
    }

    pub(super) fn chance(&mut self) -> f64 {
        between(&mut self.chance, 0.0, 1.0).into()
    }

    pub fn facing(&self) -> DVec2 {
        unit(self.heading)
    }

    /// A point of its body, in its own sizes: forward, and to its right.
    pub(super) fn point(&self, [forward, right]: [f64; 2]) -> DVec2 {
        self.at + self.facing().rotate(DVec2::new(forward, right)) * self.size_mm
    }

    pub(super) fn begin(&mut self, doing: &'static str) {
        if std::mem::replace(&mut self.doing, doing) != doing {
            debug_assert!(DOINGS.split(' ').any(|known| known == doing), "a save could not name {doing}");
            self.for_s = 0.0;
        }
    }

    /// Gives the angle that is still to turn.
    pub(super) fn turn_to(&mut self, way: DVec2, rad_s: f64) -> f64 {
        let off = (bearing(way) - self.heading + PI).rem_euclid(TAU) - PI;
        let turned = off.clamp(-rad_s * DT_S, rad_s * DT_S);
        self.heading = (self.heading + turned).rem_euclid(TAU);
        (off - turned).abs()
    }

    /// Takes back as much of the step from `before` as led through a wall, so that it slides along the wall or stops.
    fn keep_off_walls(&mut self, turn: &Turn, before: DVec2) {
        if turn.walls.bar(before, self.at) {
            let slides = [before.with_x(self.at.x), before.with_y(self.at.y)];
            self.at = slides.into_iter().find(|&slide| !turn.walls.bar(before, slide)).unwrap_or(before);
            (self.velocity, self.goal) = ((self.at - before) / DT_S, self.at);
        }
    }

    /// Moves with no regard for what lies there, and slides along the sheet's edge.
    fn rush(&mut self, turn: &Turn, way: DVec2, mm_s: f64) {
        // In flight it keeps its whole body on the sheet, but a refuge may lie at the very edge.
        let margin_mm = if self.doing == "flying" { 0.5 * self.size_mm } else { turn.scene.cell_mm / 2.0 };
        let margin = DVec2::splat(margin_mm).min(turn.scene.size_mm / 2.0);
        let next = (self.at + way * mm_s * DT_S).clamp(margin.min(self.at), (turn.scene.size_mm - margin).max(self.at));
        (self.velocity, self.at) = ((next - self.at) / DT_S, next);
    }

    /// Moves on foot, along `way` or as nearly as what it has seen allows. Says whether it could.
    pub(super) fn tread(&mut self, way: DVec2, mm_s: f64) -> bool {
        let ways = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5].map(|aside| unit(aside).rotate(way));
        // The way must be open from where it last looked, and it does not push on toward anything near.
        let is_open = |way: &DVec2| {
            let next = self.at + *way * mm_s * DT_S;
            self.senses.is_open(next, 0.0) && self.senses.is_open(next + *way * (0.3 * self.size_mm), 0.0)
        };
        let Some(open) = ways.into_iter().find(is_open) else { return false };
        self.velocity = open * mm_s;
        self.at += self.velocity * DT_S;
        true
    }

    /// Turns to a place, and walks once it nearly faces it. Says whether the way is open.
    pub(super) fn make_for(&mut self, turn: &Turn, place: DVec2, mm_s: f64) -> bool {
        let off = self.turn_to(place - self.at, turn.figure("turn_rad_s"));
        off > 0.8 || self.tread(self.facing(), mm_s.min(self.at.distance(place) / DT_S))
    }

    /// The one rule of flight: straight away from the alarm.
    pub(super) fn flee(&mut self, _: &mut Turn, _: f64) {
        self.begin(if SPECIES[self.species].flies { "flying" } else { "fleeing" });
    }

    pub(super) fn live(&mut self, number: usize, turn: &mut Turn) {
        let species = &SPECIES[self.species];
        (self.for_s, self.age_s, self.velocity) = (self.for_s + DT_S, self.age_s + DT_S, DVec2::ZERO);
        let (alarm, away) = turn.stimuli.alarm(number, self);
        let fright = alarm / turn.figure("nerve_times").max(1e-9);
        let is_answering = ["flying", "fleeing", "bracing", "hiding"].contains(&self.doing);
        if fright > 1.0 && !is_answering {
            (self.away, self.meal, self.roll) = (away.normalize_or(self.facing()), None, 0.0);
            self.first_startled_s.get_or_insert(turn.time_s);
            turn.deeds.push(Deed::Event("startled"));
            (species.startle)(self, turn, fright);
        }

        let (before, is_in_the_air) = (self.at, self.doing == "flying");
        if self.doing == "flying" || self.doing == "fleeing" {
            let share = self.for_s / turn.figure("flight_s");
            self.turn_to(self.away, 4.0 * turn.figure("turn_rad_s"));
            if species.flies {
                self.height = libm::sin(PI * share.min(1.0)).max(0.0).sqrt();
                self.rush(turn, self.away, turn.figure("flee_mm_s"));
                // At the sheet's edge it turns along it, toward the side with more room.
                if self.velocity.length() < 0.5 * turn.figure("flee_mm_s") {
                    self.away = self.away.perp() * self.away.perp().dot(turn.scene.size_mm / 2.0 - self.at).signum();
                }
            } else if !self.dodge(turn) {
                self.tread(self.away, turn.figure("flee_mm_s"));
            }
            if share >= 1.0 {
                self.height = 0.0;
                self.begin("resting");
            }
        } else if self.doing == "bracing" || !self.dodge(turn) {
            (species.act)(self, turn);
        }
        if !is_in_the_air {
            self.keep_off_walls(turn, before);
        }
        self.soak(turn);
        if self.has_paws() {
            self.paws = self.paws.stepped(self, turn.figure("stance_s"));
        }
        self.walked_mm += self.velocity.length() * DT_S;
    }

    /// Gets out from under whatever falls on it, and off any spot where it must not stay. Says whether it had to.
    fn dodge(&mut self, turn: &Turn) -> bool {
        let mm_s = turn.figure("dodge_mm_s");
        let on_it = turn.stimuli.falling.iter().map(|area| (area.nearest_to(self.at), area.radius_mm));
        if let Some((centre, radius_mm)) =
            on_it.into_iter().find(|(centre, radius_mm)| centre.distance(self.at) < *radius_mm)
        {
            self.goal = centre + (self.at - centre).normalize_or(self.facing()) * (radius_mm + 0.2 * self.size_mm);
        } else if self.senses.trouble {
            // With no refuge in sight it runs on, and turns about at random.
            if self.senses.refuge.is_none() && self.chance() < 2.0 * DT_S {
                self.heading = TAU * self.chance();
            }
            self.goal = self.senses.refuge.unwrap_or(self.at + self.facing() * self.size_mm);
        } else if self.doing != "dodging" {
            return false;
        }
        if self.doing != "fleeing" && self.doing != "hiding" {
            self.begin("dodging");
        }
        let way = self.goal - self.at;
        self.rush(turn, way.normalize_or_zero(), mm_s.min(way.length() / DT_S));
        if self.doing == "dodging" && self.velocity.length() < 1.0 {
            self.begin("resting");
        }
        true
    }
}
