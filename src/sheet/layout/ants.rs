//! An ant's state.

use crate::gpu::{Source, shared_consts, shared_struct, shared_table};

shared_struct! {
    /// Places are in subcells. `shaders/view/sheet/ants.wgsl` reads the first twelve words, and
    /// `store_ant` in `memory.wgsl` lists the fields that change.
    struct Ant {
        x: i32,
        y: i32,
        /// 0 is right, and a quarter turn is down.
        heading: i32,
        /// Its number on its sheet, which addresses its random numbers.
        number: i32,
        sheet: i32,
        /// The step at which it leaves the nest.
        leaves: i32,
        on_trail: i32,
        /// Steps walked, which move its legs.
        paces: i32,
        task: i32,
        /// The mass of its crumb.
        load: i32,
        /// 1 if its last crumb was sweet.
        rich: i32,
        /// Steps left to pause.
        pause: i32,
        home_x: i32,
        home_y: i32,
        /// Where a scout is sent.
        goal_x: i32,
        goal_y: i32,
        /// Crumbs brought home, and their mass as 2²⁴ × high + low.
        delivered: i32,
        eaten_low: i32,
        eaten_high: i32,
        /// After it has turned back: the paces for which it may yet skirt an edge, laying nothing.
        skirting: i32,
        /// While it follows an edge: the paces for which it will yet grope for it. Negative if the
        /// edge is on its left.
        edge: i32,
        /// How far it was from where it is going when it met that edge.
        met_edge_at: i32,
        /// Where it last looked back along its route, how many landmarks that has, and those. See
        /// `ant_routes.rs`.
        looked_back: i32,
        landmarks: i32,
        route: [i32; 8],
    }
}

shared_table! {
    /// What an ant is about. From `CARRYING` on it knows where it is going. Saves know these by
    /// their order.
    numbers AntTasks: ANT_TASKS {
        SEARCHING,
        /// Going out again, to food that it has found before.
        RETURNING,
        CARRYING,
        SCOUTING,
        /// Waiting a step to hear whether it gets a crumb.
        CLAIMING,
    }
}

shared_table! {
    /// What hinders an ant, from the least to the worst.
    numbers Hindrances: HINDRANCES {
        OPEN_PAPER,
        SHUNNED,
        WALLED,
        OFF_THE_SHEET,
    }
}

shared_consts! {
    /// Enough to turn right round the end of a wall.
    GROPING_PACES: i32 = 32;
    MAX_LANDMARKS: i32 = 8;
    LOOKING_BACK_STEPS: i32 = 16;
}

pub(super) fn wgsl_of_ants(source: Source) -> Source {
    source
        .structure::<Ant>()
        .with(constants)
        .with(AntTasks::wgsl)
        .with(Hindrances::wgsl)
}
