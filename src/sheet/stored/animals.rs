//! The larger animals and the events, as a save has them.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::error::{Result, bad};
use crate::sheet::animals::*;
use crate::sheet::data::species::Species;
use crate::sheet::event::{Event, EventKind};
use crate::sheet::layout::{Id, RAYS};

/// The stored form of a working type.
pub(crate) trait Stores: Sized {
    type Working;

    fn of(working: &Self::Working) -> Self;

    fn restore(&self) -> Result<Self::Working>;
}

macro_rules! stored_as_they_are {
    ($($kind:ty),*) => {$(
        impl Stores for $kind {
            type Working = Self;

            fn of(working: &Self) -> Self {
                working.to_owned()
            }

            fn restore(&self) -> Result<Self> {
                Ok(self.to_owned())
            }
        }
    )*};
}
stored_as_they_are!(bool, i32, usize, f64, DVec2, EventKind, BTreeMap<Id, u128>);
stored_as_they_are!([u32; 4], [f64; 2], [f64; RAYS as usize], [DVec2; 4]);

impl<S: Stores> Stores for Vec<S> {
    type Working = Vec<S::Working>;

    fn of(working: &Self::Working) -> Self {
        working.iter().map(S::of).collect()
    }

    fn restore(&self) -> Result<Self::Working> {
        self.iter().map(S::restore).collect()
    }
}

impl<S: Stores> Stores for Option<S> {
    type Working = Option<S::Working>;

    fn of(working: &Self::Working) -> Self {
        working.as_ref().map(S::of)
    }

    fn restore(&self) -> Result<Self::Working> {
        self.as_ref().map(S::restore).transpose()
    }
}

impl<A: Stores, B: Stores> Stores for (A, B) {
    type Working = (A::Working, B::Working);

    fn of((a, b): &Self::Working) -> Self {
        (A::of(a), B::of(b))
    }

    fn restore(&self) -> Result<Self::Working> {
        Ok((self.0.restore()?, self.1.restore()?))
    }
}

/// Declares a stored struct. Each line is `STORED_NAME: STORED_TYPE = WORKING_FIELD`. The working
/// fields after `;` are not stored, and start as their defaults.
macro_rules! stored_struct {
    ($stored:ident of $working:ident {
        $($name:ident: $kind:ty = $field:ident,)*
        $(; $($unstored:ident),*)?
    }) => {
        #[derive(Clone, Serialize, Deserialize)]
        pub(crate) struct $stored { $(pub $name: $kind,)* }

        impl Stores for $stored {
            type Working = $working;

            fn of(working: &$working) -> Self {
                Self { $($name: Stores::of(&working.$field),)* }
            }

            fn restore(&self) -> Result<$working> {
                Ok($working {
                    $($field: self.$name.restore()?,)*
                    $($($unstored: Default::default(),)*)?
                })
            }
        }
    };
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum StoredSpecies {
    Name(String),
    /// Its place in `NUMBERED_SPECIES`, as the first saves have it.
    Number(usize),
}

const NUMBERED_SPECIES: [&str; 6] = ["fly", "pigeon", "sparrow", "snail", "cat", "dog"];

impl Stores for StoredSpecies {
    type Working = Species;

    fn of(species: &Species) -> Self {
        Self::Name(species.name().into())
    }

    fn restore(&self) -> Result<Species> {
        let name = match self {
            Self::Name(name) => name,
            Self::Number(number) => NUMBERED_SPECIES
                .get(*number)
                .copied()
                .unwrap_or("unnamed species"),
        };
        Species::named(name)
            .ok_or_else(|| bad!("it holds an animal that this fieldtrial does not know: {name}"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredActivity(String);

impl Stores for StoredActivity {
    type Working = Activity;

    fn of(activity: &Activity) -> Self {
        Self(activity.name().into())
    }

    fn restore(&self) -> Result<Activity> {
        Activity::named(&self.0).ok_or_else(|| {
            bad!(
                "an animal is \"{}\", which this fieldtrial does not know",
                self.0
            )
        })
    }
}

stored_struct!(StoredEvent of Event {
    t_s: f64 = t_s,
    kind: EventKind = kind,
    at_mm: [f64; 2] = at_mm,
});

stored_struct!(StoredPaws of Paws {
    at: [DVec2; 4] = at,
    swinging: Option<(usize, f64)> = swinging,
    last_pair: usize = last_pair,
});

stored_struct!(StoredGlance of Glance {
    from: DVec2 = from,
    time_s: f64 = time_s,
    angle: f64 = angle,
});

stored_struct!(StoredSenses of Senses {
    glance: StoredGlance = glance,
    clear_mm: [f64; RAYS as usize] = clear_mm,
    trouble: bool = trouble,
    refuge: Option<DVec2> = refuge,
    in_pool: bool = in_pool,
    smell: f64 = smell,
    wind_mm_s: DVec2 = wind_mm_s,
    smellward: DVec2 = smellward,
    things: Vec<(DVec2, i32)> = things,
});

stored_struct!(StoredAnimal of Animal {
    species: StoredSpecies = species,
    size_mm: f64 = size_mm,
    at: DVec2 = at,
    heading: f64 = heading,
    velocity: DVec2 = velocity,
    height: f64 = height,
    doing: StoredActivity = activity,
    for_s: f64 = for_s,
    eaten_g: f64 = eaten_g,
    drunk_g: f64 = drunk_g,
    first_startled_s: Option<f64> = first_startled_s,
    walked_mm: f64 = walked_mm,
    paws: StoredPaws = paws,
    head: DVec2 = head,
    thrusting: bool = thrusting,
    roll: f64 = roll,
    wag: f64 = wag,
    coat: BTreeMap<Id, u128> = coat,
    slot: Option<i32> = slot,
    asked: Option<StoredGlance> = asked,
    senses: StoredSenses = senses,
    chance: [u32; 4] = random,
    age_s: f64 = age_s,
    away: DVec2 = away,
    goal: DVec2 = goal,
    meal: Option<(DVec2, i32)> = meal,
    also_wants: i32 = also_wants,
    shunned: Vec<DVec2> = shunned,
    last_bite_s: f64 = last_bite_s,
    plume: Option<(bool, f64)> = plume,
});

stored_struct!(StoredFeather of Feather {
    from_mm: DVec2 = from_mm,
    drift_mm: DVec2 = drift_mm,
    shed_s: f64 = shed_s,
});

stored_struct!(StoredStimulus of Stimulus {
    at: DVec2 = at,
    reach_mm: f64 = reach_mm,
    by: Option<usize> = by,
    size_mm: f64 = size_mm,
});

stored_struct!(StoredStimuli of Stimuli {
    noises: Vec<(StoredStimulus, f64)> = noises,
    motions: Vec<StoredStimulus> = motions,
    hand: Option<DVec2> = hand,
    dot: Option<DVec2> = dot,
    ; falling
});

stored_struct!(StoredWildlife of Wildlife {
    animals: Vec<StoredAnimal> = animals,
    events: Vec<StoredEvent> = events,
    feathers: Vec<StoredFeather> = feathers,
    stimuli: StoredStimuli = stimuli,
    time_s: f64 = time_s,
    ; traits, walls
});
