//! Things worth telling of, from the grid and from the animals.

use serde::{Deserialize, Serialize};

use super::layout::{FLARE, FUMES, GridEvent, OVERFLOW, SPATTER};

/// Of the grid, and again of the animals.
pub(crate) const MAX_EVENTS: usize = 10_000;

/// Results and saves have these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum EventKind {
    #[serde(rename = "flare")]
    Flare,
    #[serde(rename = "spatter")]
    Spatter,
    #[serde(rename = "overflow")]
    Overflow,
    #[serde(rename = "fumes")]
    Fumes,
    #[serde(rename = "startled")]
    Startled,
    #[serde(rename = "feather")]
    Feather,
    #[serde(rename = "refused_food")]
    RefusedFood,
    #[serde(rename = "caught_dot")]
    CaughtDot,
    #[serde(rename = "shake")]
    Shake,
}

impl EventKind {
    pub fn of_the_grid(event: GridEvent) -> Self {
        match event {
            FLARE => Self::Flare,
            SPATTER => Self::Spatter,
            OVERFLOW => Self::Overflow,
            FUMES => Self::Fumes,
            other => unreachable!("{other:?} has no kind"),
        }
    }
}

impl std::fmt::Display for EventKind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Event {
    pub t_s: f64,
    pub kind: EventKind,
    pub at_mm: [f64; 2],
}
