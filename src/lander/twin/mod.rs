//! How a processor flies: many flights in step, each in a lane of its vectors. There is no physics
//! here. `shaders/lander/flight.wgsl` has a device's way.

#[cfg(feature = "python")]
pub(crate) mod environments;
mod fleet;
mod laws;
mod networks;
mod rockets;

use std::ops::Range;

use rayon::prelude::*;

use super::crew::Crew;
use super::ending::Ending;
use super::flight_set::{FlightSet, Flown, Frame, Listing};
use super::physics::LANDED;
use super::score::Score;
use crate::math::vectorised;
use fleet::fly_fleet;
use laws::Laws;
use networks::{ManyNetworks, OneNetwork};
use rockets::LANES;

/// From so many worlds on, a network is quicker in fleets of its own, though they are not full.
const WORLDS_FOR_OWN_FLEETS: usize = 32;

vectorised! {
    fn fly_laws(set: &FlightSet, flights: Range<usize>, film: &mut [Frame]) -> Vec<Ending> {
        fly_fleet::<Laws>(set, flights, film)
    }
}

vectorised! {
    fn fly_one_network(set: &FlightSet, flights: Range<usize>, film: &mut [Frame]) -> Vec<Ending> {
        fly_fleet::<OneNetwork>(set, flights, film)
    }
}

vectorised! {
    fn fly_networks(set: &FlightSet, flights: Range<usize>, film: &mut [Frame]) -> Vec<Ending> {
        fly_fleet::<ManyNetworks>(set, flights, film)
    }
}

pub(super) fn fly_all(set: &FlightSet) -> Flown {
    let total = set.flights();
    let worlds = set.world_count();
    // No fleet has flights from two stretches.
    let (fly, stretch): (fn(&_, _, &mut _) -> _, _) = match set.crew {
        Crew::Laws(_) => (fly_laws, total),
        _ if worlds >= WORLDS_FOR_OWN_FLEETS || total == worlds => (fly_one_network, worlds),
        _ => (fly_networks, total),
    };
    let mut frames = vec![Frame::default(); total * set.frames_per_flight()];
    let mut film_left = &mut frames[..];
    let mut fleets = Vec::new();
    let mut first = 0;
    while first < total {
        let size = LANES.min(stretch - first % stretch);
        let (film, rest) = film_left.split_at_mut(size * set.frames_per_flight());
        fleets.push((first..first + size, film));
        film_left = rest;
        first += size;
    }
    let ended: Vec<Vec<Ending>> = fleets
        .into_par_iter()
        .map(|(flights, film)| fly(set, flights, film))
        .collect();

    let mut each = ended.iter().flatten();
    let mut scores = vec![Score::default(); set.crew.len()];
    for score in &mut scores {
        let its_own = each.by_ref().take(worlds);
        its_own.for_each(|ending| score.add(&ending.score()));
    }
    let all = ended.into_iter().flatten();
    let endings = match set.listing {
        Listing::None => Vec::new(),
        Listing::Failures => all.filter(|ending| ending.outcome != LANDED).collect(),
        Listing::All => all.collect(),
    };
    Flown {
        scores,
        endings,
        frames,
    }
}
