//! Runs `shaders/model/tally.wgsl`, and reads its tables.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::error::Result;
use crate::gpu::{Access, Gpu, Source, Transfer, shared_consts, shared_struct};
use crate::model::fields::{Field, Scalar};
use crate::model::tally::{Tally, Total};
use crate::model::values::{self, BINS, Binned, Values};

shared_consts! {
    TALLY_THREADS: u32 = 64;
    /// Enough for every bin of both signs over 32 octaves.
    SLOTS: u32 = 1 << 15;
    MAX_ATTEMPTS: u32 = 32;
    HEADER_WORDS: u32 = size_of::<Header>() as u32 / 4;
    SLOT_WORDS: u32 = size_of::<Slot>() as u32 / 4;
    /// Of 32 digits, those that an f32 lacks.
    FLOAT_GAP_BITS: u32 = 8;
    BOOL: u32 = Scalar::Bool as u32;
    SIGNED: u32 = Scalar::Signed as u32;
    UNSIGNED: u32 = Scalar::Unsigned as u32;
    FLOAT: u32 = Scalar::Float as u32;
}

/// So many squares of 22 digits fit a slot's two words.
pub(in crate::model) const MAX_TRIALS_IN_A_TABLE: u64 = 1 << 20;
const RECORDS_PER_GROUP: usize = 64 * TALLY_THREADS as usize;

shared_struct! {
    /// The records that one workgroup adds to a table.
    struct Stretch {
        records_at: u32,
        count: u32,
        scalar: u32,
        table: u32,
    }
}

shared_struct! {
    /// A table begins with this. A bool's has nothing more.
    struct Header {
        zeros: u32,
        /// Bools that are true, or numbers that are not finite.
        others: u32,
        /// Ranks, of the numbers in its slots.
        lowest_complement: u32,
        highest: u32,
    }
}

shared_struct! {
    struct Slot {
        /// 0 while it is free.
        key: u32,
        count: u32,
        rests: [u32; 2],
        squares: [u32; 2],
    }
}

pub(in crate::model) fn source() -> Source {
    Source::new("model totals")
        .with(crate::random::wgsl)
        .with(values::constants)
        .with(constants)
        .structure::<Stretch>()
        .word_places::<Header>()
        .word_places::<Slot>()
        .code(include_str!("../../../shaders/model/tally.wgsl"))
}

fn table_words(scalar: Scalar) -> usize {
    let slots = if scalar == Scalar::Bool { 0 } else { SLOTS };
    (HEADER_WORDS + slots * SLOT_WORDS) as usize
}

/// Of a record's planes.
fn scalars(fields: &[Field]) -> impl Iterator<Item = Scalar> {
    let outcomes = fields.iter().map(|field| field.scalar);
    [Scalar::Bool].into_iter().chain(outcomes)
}

/// The words that come back for each piece.
pub(super) fn words(fields: &[Field]) -> usize {
    scalars(fields).map(table_words).sum()
}

/// Starts to add up each piece's records. The pieces fill a plane.
pub(super) fn start(
    gpu: &Arc<Gpu>,
    fields: &[Field],
    records: &wgpu::Buffer,
    pieces: &[Range<usize>],
) -> Result<Transfer<Vec<u32>>> {
    static SOURCE: LazyLock<Source> = LazyLock::new(source);
    let plane = pieces.last().map_or(0, |last| last.end);
    let mut stretches = Vec::new();
    let mut table = 0;
    for piece in pieces {
        for (word, scalar) in scalars(fields).enumerate() {
            let stretch = |first: usize| Stretch {
                records_at: (word * plane + first) as u32,
                count: RECORDS_PER_GROUP.min(piece.end - first) as u32,
                scalar: scalar as u32,
                table: table as u32,
            };
            stretches.extend(piece.clone().step_by(RECORDS_PER_GROUP).map(stretch));
            table += table_words(scalar);
        }
    }
    let tables = gpu.zeroed::<u32>("tables", table);
    let bindings = [Access::Read, Access::Read, Access::Write];
    gpu.kernel(&SOURCE, "model_tally", &bindings)?.run(
        gpu,
        &[&gpu.upload("stretches", &stretches), records, &tables],
        stretches.len() as u32,
    );
    Ok(gpu.fetch(&tables))
}

/// Undoes the shader's `rank`.
fn value_of_rank(rank: u32, scalar: Scalar) -> f64 {
    const SIGN: u32 = 1 << 31;
    scalar.value(match scalar {
        Scalar::Float if rank < SIGN => !rank,
        Scalar::Float | Scalar::Signed => rank ^ SIGN,
        Scalar::Bool | Scalar::Unsigned => rank,
    })
}

/// Nothing, if it does not hold every trial.
fn read_table(table: &[u32], scalar: Scalar, trials: u64) -> Option<Total> {
    let (header, slots) = table.split_at(HEADER_WORDS as usize);
    let header: &Header = bytemuck::from_bytes(bytemuck::cast_slice(header));
    let [zeros, others] = [header.zeros, header.others].map(u64::from);
    if scalar == Scalar::Bool {
        return (zeros + others == trials).then_some(Total::Count(others));
    }
    let mut values = Values::default();
    (values.zeros, values.not_finite) = (zeros, others);
    if zeros + others < trials {
        let ranks = [!header.lowest_complement, header.highest];
        values.widen(ranks.map(|rank| value_of_rank(rank, scalar)));
    }
    let gap = u32::from(scalar == Scalar::Float) * FLOAT_GAP_BITS;
    let long = |[low, high]: [u32; 2]| u128::from(low) | u128::from(high) << 32;
    let slots: &[Slot] = bytemuck::cast_slice(slots);
    for slot in slots.iter().filter(|slot| slot.key != 0) {
        let signed_bin = slot.key - 1;
        values.add_binned(Binned {
            is_negative: signed_bin % 2 == 1,
            octave: signed_bin / 2 / BINS,
            bin: signed_bin / 2 % BINS,
            count: slot.count.into(),
            rests: long(slot.rests) << gap,
            squares: long(slot.squares) << (2 * gap),
        });
    }
    values.are_possible(trials).then_some(Total::Values(values))
}

/// One piece's tally, from its tables; nothing if one was too full.
pub(super) fn read(fields: &[Field], mut tables: &[u32], trials: u64) -> Option<Tally> {
    let mut totals = scalars(fields)
        .map(|scalar| read_table(tables.split_off(..table_words(scalar))?, scalar, trials));
    let unfinished = totals.next()??.count()?;
    let outcomes = totals.collect::<Option<_>>()?;
    Some(Tally::of_planes(trials, unfinished, outcomes))
}
