//! The larger animals. Each has a mind on the host, which reads the layers a few steps late so that nothing waits for
//! the device, and acts through the same stamps as the tools. Their maths uses `libm`, to be the same everywhere.
//! See `docs/animals.md`.

mod body;
mod cat;
mod deeds;
mod dog;
mod fly;
mod habits;
pub(crate) mod look;
mod paws;
mod pigeon;
mod senses;
mod snail;
mod sparrow;
mod stimulus;
mod walls;

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::events::{Event, MOST_EVENTS};
use super::planes::Grid;
use super::rules::{Tables, tag_bits};
use super::scene::{Scene, Tool, seconds_at};
use super::stamps::{Acting, Stamp};
use crate::error::{Result, bad};
pub(crate) use body::Animal;
use deeds::Deed;
use look::Sketch;
use stimulus::Stimuli;
use walls::Walls;

/// Animals ask the layers this often, and hear the reply when they next ask.
pub(super) const SENSE_STEPS: i32 = 4;
const DT_S: f64 = 1.0 / super::planes::STEPS_A_SECOND as f64;

pub(crate) struct Species {
    pub name: &'static str,
    flies: bool,
    has_paws: bool,
    /// A step of its own life, when nothing is driving it off.
    act: fn(&mut Animal, &mut Turn),
    /// Its answer to an alarm of so many times its nerve.
    startle: fn(&mut Animal, &mut Turn, f64),
    draw: fn(&Animal, &mut Sketch),
}

pub(crate) const SPECIES: [Species; 6] = [fly::FLY, pigeon::PIGEON, sparrow::SPARROW, snail::SNAIL, cat::CAT, dog::DOG];

/// A species' figures and tags, from the data files.
#[derive(Clone)]
struct Traits {
    figures: BTreeMap<String, f64>,
    eats: i32,
    refuses: i32,
    avoids: i32,
    wades: bool,
}

/// What an animal has to hand in one step.
struct Turn<'a> {
    step: i32,
    time_s: f64,
    scene: &'a Scene,
    traits: &'a Traits,
    stimuli: &'a Stimuli,
    walls: &'a Walls,
    deeds: Vec<Deed>,
}

impl Turn<'_> {
    fn figure(&self, name: &str) -> f64 {
        *self.traits.figures.get(name).unwrap_or_else(|| panic!("facts.toml lacks an animal's {name}"))
    }

    /// True once in each round of the senses; bites and the like keep that beat.
    fn is_beat(&self) -> bool {
        self.step % SENSE_STEPS == 0
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Feather {
    from_mm: DVec2,
    drift_mm: DVec2,
    shed_s: f64,
}

/// All the larger animals of one sheet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Wildlife {
    pub animals: Vec<Animal>,
    pub events: Vec<Event>,
    feathers: Vec<Feather>,
    stimuli: Stimuli,
    #[serde(skip)]
    traits: Vec<Traits>,
    #[serde(skip)]
    walls: Walls,
    time_s: f64,
}

impl Wildlife {
    /// Takes each species' figures from the scene's facts as they now are.
    pub(super) fn tune(&mut self, scene: &Scene) -> Result<()> {
        let traits = |species: &Species| {
            let (_, diet) = scene
                .pantry
                .diets
                .iter()
                .find(|(name, _)| name == species.name)
                .ok_or_else(|| bad!("no diet for the {}", species.name))?;
            let under = |table: &'static str| {
                scene.facts.all.keys().filter_map(move |name| {
                    Some((name.strip_prefix(table)?.strip_prefix('.')?.to_owned(), scene.facts.get(name)))
                })
            };
            let [eats, refuses, avoids] = [tag_bits(&diet.eats)?, tag_bits(&diet.refuses)?, tag_bits(&diet.avoids)?];
            Ok(Traits {
                figures: under("animal").chain(under(species.name)).collect(),
                eats,
                refuses,
                avoids,
                wades: diet.wades,
            })
        };
        self.traits = SPECIES.iter().map(traits).collect::<Result<_>>()?;
        Ok(())
    }

    /// Takes the walls from the scene, as they stand after `now` steps.
    pub(super) fn recall_walls(&mut self, scene: &Scene, grid: &Grid, now: i32) {
        self.walls = Walls::default();
        for wall in scene.actions.iter().filter(|action| action.tool == Tool::Wall && action.steps.start < now) {
            self.walls.build(&wall.area.cover(grid, scene.cell_mm), wall.steps.start, grid, scene.cell_mm);
        }
    }

    /// Whether what was read from a file could have been lived, with `replies` words on their way.
    pub(super) fn is_possible(&self, scene: &Scene, replies: usize) -> bool {
        let is_component = |id: &i32| scene.pantry.components.iter().any(|one| one.id == *id);
        let fits = |(number, animal): (i32, &Animal)| {
            animal.species < SPECIES.len()
                && animal.slot.is_none_or(|slot| slot == number && (slot * super::planes::SLOT_WORDS) < replies as i32)
                && animal.paws.is_possible()
                && animal.coat.keys().all(is_component)
        };
        self.animals.len() as u64 <= scene.census_of_actions()[1]
            && replies == (self.slots_taken() * super::planes::SLOT_WORDS) as usize
            && (0..).zip(&self.animals).all(fits)
    }

    /// The alarm that an animal feels, as a share of what would startle it.
    pub fn fright(&self, number: usize) -> f64 {
        let animal = &self.animals[number];
        self.stimuli.alarm(number, animal).0 / self.traits[animal.species].figures["nerve_times"].max(1e-9)
    }

    pub(super) fn slots_taken(&self) -> i32 {
        self.animals.iter().filter(|animal| animal.slot.is_some()).count() as i32
    }

    /// Gives the animals the slots from `first` on, and says which they had.
    pub(super) fn move_slots(&mut self, first: i32) -> Vec<i32> {
        let slots = self.animals.iter_mut().filter_map(|animal| animal.slot.as_mut());
        (first..).zip(slots).map(|(new, slot)| std::mem::replace(slot, new)).collect()
    }

    /// Hands out `replies`, and adds every animal's next request. A newcomer takes the next of the `slots`.
    pub(super) fn exchange(
        &mut self,
        scene: &Scene,
        grid: &Grid,
        (sheet, now): (i32, i32),
        replies: &[i32],
        slots: &mut i32,
        requests: &mut Vec<i32>,
    ) {
        for animal in &mut self.animals {
            animal.hear(scene, &self.walls, replies);
            let slot = *animal.slot.get_or_insert_with(|| std::mem::replace(slots, *slots + 1));
            requests.push(sheet);
            requests.extend(animal.ask(scene, grid, &self.traits[animal.species], now));
            requests.push(slot);
        }
    }

    /// One step of every mind, under the actions that are under way. Gives what the animals do to the sheet.
    pub(super) fn step<'a>(
        &mut self,
        scene: &Scene,
        tables: &Tables,
        grid: &Grid,
        (sheet, step): (i32, i32),
        acting: impl Iterator<Item = &'a Acting> + Clone,
    ) -> Vec<Stamp> {
        self.time_s = seconds_at(step);
        self.stimuli.begin_step(scene, step, acting.clone().map(|acting| &acting.action), &self.animals);
        for wall in acting.clone().filter(|acting| acting.action.tool == Tool::Wall) {
            self.walls.build(&wall.cover, step, grid, scene.cell_mm);
        }
        let (mut stamps, mut deeds) = (Vec::new(), Vec::new());
        for (number, animal) in self.animals.iter_mut().enumerate() {
            let mut turn = Turn {
                step,
                time_s: self.time_s,
                scene,
                traits: &self.traits[animal.species],
                stimuli: &self.stimuli,
                walls: &self.walls,
                deeds: Vec::new(),
            };
            animal.live(number, &mut turn);
            deeds.extend(turn.deeds.into_iter().map(|deed| (number, deed)));
        }
        for (number, deed) in deeds {
            let Animal { at, slot, .. } = self.animals[number];
            match deed {
                Deed::Event(kind) if self.events.len() < MOST_EVENTS => {
                    self.events.push(Event { t_s: self.time_s, kind, at_mm: at.into() })
                }
                Deed::Event(_) => {}
                Deed::Feather(drift_mm) => self.feathers.push(Feather { from_mm: at, drift_mm, shed_s: self.time_s }),
                Deed::Noise { reach_mm } => self.stimuli.noise(at, reach_mm, Some(number), self.time_s),
                Deed::Touch(area, touch) => stamps.extend(touch.stamp(area, slot, scene, tables, grid, (sheet, step))),
            }
        }
        self.feathers.drain(..self.feathers.len().saturating_sub(200));

        for acting in acting.filter(|acting| acting.action.steps.start == step) {
            let Tool::Animal { species, count, heading_deg } = acting.action.tool else { continue };
            let cells: Vec<_> = acting.cover.cells(grid).collect();
            for _ in 0..count {
                let mut animal = Animal::new(
                    species,
                    &self.traits[species],
                    scene.seed,
                    self.animals.len(),
                    heading_deg.to_radians(),
                );
                let anywhere =
                    (cells[(animal.chance() * cells.len() as f64) as usize].as_dvec2() + 0.5) * scene.cell_mm;
                animal.place(if count == 1 { acting.action.area.nearest_on(scene.size_mm).0 } else { anywhere });
                self.animals.push(animal);
            }
        }
        stamps
    }

    /// For the state's hash. A slot is only an address, so it is left out.
    pub(super) fn state_words(&self) -> Vec<i32> {
        let text = |animal: &Animal| format!("{:?}", Animal { slot: None, ..animal.clone() });
        self.animals.iter().map(text).collect::<String>().bytes().map(i32::from).collect()
    }
}

fn unit(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

fn bearing(way: DVec2) -> f64 {
    libm::atan2(way.y, way.x)
}

/// A wave of so many cycles a second.
fn wave(time_s: f64, per_s: f64) -> f64 {
    libm::sin(std::f64::consts::TAU * per_s * time_s)
}
