//! The twins of `shaders/sheet/`: a file for a file, and a function for a function. What a shader keeps in its
//! bindings and in `here`, a twin gets as its first argument, `k`. Ants, scent, air, senses and paint
//! go one thread at a time, and the rest a [`Strip`] of 64 cells at a time.

mod air;
mod ants;
mod arithmetic;
mod around;
mod cell;
mod chemistry;
mod dust;
mod fire;
mod frying;
mod heat;
mod liquid;
mod matter;
mod paint;
mod place;
mod scent;
mod senses;
mod stamp;
mod step;
mod strip;
mod survey;
mod words;

pub(crate) use arithmetic::{hash, portion, ratio, scale, shifted};
pub(super) use cell::{Ctx, Numbered};
pub(super) use {
    air::blow, ants::walk, around::*, chemistry::acidity, fire::watch_flames, heat::*, matter::held, paint::*,
    place::*, scent::fade, senses::sense, stamp::stamp, step::*, strip::*, survey::survey, words::Words,
};

/// What every layer uses.
mod prelude {
    pub(super) use std::cmp::{max, min};

    pub(super) use super::{arithmetic::*, around::*, cell::*, matter::*, place::*, strip::*};
    pub(super) use crate::math::{select, vectorised};
    pub(super) use crate::sheet::planes::*;
}
