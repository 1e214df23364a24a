//! The rules for a troop, as `vectorise/` has written them.

#![allow(
    unused_parens,
    unused_mut,
    unused_variables,
    path_statements,
    unused_must_use,
    reason = "generated"
)]
#![allow(clippy::all, reason = "generated")]

use std::cmp::{max, min};

use super::per_cell::*;
use super::troop::{Troop, field};
use crate::math::{select, vectorised};
use crate::sheet::layout::arithmetic::*;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::*;
use crate::sheet::rules::{Stream, every_stream::*};

mod by_hand {
    pub(super) use super::super::{arithmetic::*, scattered::*, troop_access::*};
}

mod plain {
    pub(super) use crate::sheet::rules::{ant_paths::*, ant_routes::*, ants::*};
}

include!(concat!(env!("OUT_DIR"), "/troop_rules.rs"));
