//! How a cell gives food to ants. They ask in one step, and hear in the next.

use super::matter::{add, lose_energy, sensible_heat, temperature_now};
use super::prelude::*;
use super::signals::{read_inbox, write_inbox};

pub(super) fn crumb_claim(cell: &Cell) -> i32 {
    if cell.grid.ants == 0 {
        return 0;
    }
    return read_inbox(cell, INBOX_CLAIM);
}

/// Of several foods, the last.
fn food_on_top(cell: &Cell) -> Id {
    let mut food = NONE;
    for phase in POWDER..SHEET {
        for id in components(held(cell, phase), phase) {
            let component = properties(cell, id);
            let is_food = has(component.tags, IS_FOOD) && amount(cell, id) >= NOTICEABLE_MASS;
            food = select(food, id, is_food);
        }
    }
    return food;
}

/// A crumb stays in the ledger while it is carried, but its heat leaves.
fn hand_over_crumb(cell: &mut Cell, id: Id, claim: i32) {
    let params = cell.params;
    let food = properties(cell, id);
    let mass = min(amount(cell, id), params.ants.crumb_mass);
    lose_energy(cell, sensible_heat(cell, id, mass, temperature_now(cell)));
    add(cell, id, -mass);
    write_inbox(cell, INBOX_WINNER, claim);
    let is_sweet = has(food.tags, IS_SWEET);
    write_inbox(cell, INBOX_CRUMB, 2 * mass + i32::from(is_sweet));
}

/// A cell gives one crumb a step, to the highest number that has asked, so the order of asking
/// means nothing.
pub(super) fn grant_crumb(cell: &mut Cell) {
    let claim = crumb_claim(cell);
    if claim == 0 {
        return;
    }
    write_inbox(cell, INBOX_CLAIM, 0);
    let food = food_on_top(cell);
    for phase in POWDER..SHEET {
        for id in components(held(cell, phase), phase) {
            if id == food {
                hand_over_crumb(cell, id, claim);
            }
        }
    }
}
