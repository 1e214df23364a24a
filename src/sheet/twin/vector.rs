//! The rules for a strip, as `vectorise/` has written them.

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

use super::crossings::WAYS;
use super::neighbours::Side as Site;
use super::per_cell::*;
use super::strip::Strip;
use crate::math::{select, vectorised};
use crate::sheet::layout::arithmetic::*;
use crate::sheet::layout::*;
use crate::sheet::rules::memory::*;
use crate::sheet::rules::{Stream, every_stream::*};

mod by_hand {
    pub(super) use super::super::{
        access::*, arithmetic::*, counters::*, crossings::*, scattered::*, shortcuts::*,
    };
}

include!(concat!(env!("OUT_DIR"), "/strip_rules.rs"));
