//! A value for each cell of a strip, or each ant of a troop, stored so that a loop over them compiles
//! to vector instructions. For a browser the commonest loops are not inlined, to keep the page small.

use std::marker::PhantomData;

use crate::sheet::layout::TILE_SIDE;
use crate::sheet::rules::Stream;
use crate::sheet::rules::memory::Site;

pub(super) const ROW: usize = TILE_SIDE as usize;
pub(super) const ROWS: usize = 4;
/// A strip is four rows of a tile, as a workgroup of 64 threads is on a device.
pub(super) const LANES: usize = ROW * ROWS;

/// What fits one word of a vector.
pub(super) trait Word: Copy + 'static {
    fn to_word(self) -> i32;
    fn from_word(word: i32) -> Self;
}

impl Word for i32 {
    #[inline(always)]
    fn to_word(self) -> i32 {
        self
    }

    #[inline(always)]
    fn from_word(word: i32) -> Self {
        word
    }
}

/// True is all ones, as vectors have it.
impl Word for bool {
    #[inline(always)]
    fn to_word(self) -> i32 {
        -i32::from(self)
    }

    #[inline(always)]
    fn from_word(word: i32) -> Self {
        word < 0
    }
}

/// For types of `shared_index!`, each of which wraps one word.
macro_rules! indices_are_words {
    ($($index:ty),+) => {$(
        impl Word for $index {
            #[inline(always)]
            fn to_word(self) -> i32 {
                self.0
            }

            #[inline(always)]
            fn from_word(word: i32) -> Self {
                Self(word)
            }
        }
    )+};
}
indices_are_words!(Site, Stream);

#[inline(always)]
pub(super) fn wrapping_add<T: Word>(a: T, b: i32) -> T {
    T::from_word(a.to_word().wrapping_add(b))
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Words(pub [i32; LANES]);

#[derive(Clone, Copy, bytemuck::TransparentWrapper)]
#[repr(transparent)]
#[transparent(Words)]
pub(super) struct PerCell<T>(pub Words, pub PhantomData<T>);

/// The cells for which code runs. At least one always does.
pub(super) type Mask = PerCell<bool>;

pub(super) const ALL_CELLS: Mask = PerCell(Words([-1; LANES]), PhantomData);

/// A function that keeps all its values in registers gets no aligned stack, and each vector that it
/// then spills lies across two cache lines. This makes the compiler align it.
#[inline(always)]
pub(super) fn align_stack() {
    std::hint::black_box(&mut std::mem::MaybeUninit::<Words>::uninit());
}

/// A value for each cell `n`.
macro_rules! per_cell {
    (|$n:ident| $value:expr) => {{
        let mut values = PerCell::zeros();
        for $n in 0..LANES {
            values.set($n, $value);
        }
        values
    }};
}

/// The cells of a mask for which something is true.
macro_rules! narrowed {
    ($mask:expr, |$n:ident| $truth:expr) => {{
        let words: PerCell<i32> = per_cell!(|$n| $mask.word($n) & Word::to_word($truth));
        PerCell::<bool>(words.0, std::marker::PhantomData)
    }};
}
pub(super) use {narrowed, per_cell};

impl<T: Word> PerCell<T> {
    #[inline(always)]
    pub fn zeros() -> Self {
        Self(Words([0; LANES]), PhantomData)
    }

    #[inline(always)]
    pub fn all(value: T) -> Self {
        Self(Words([value.to_word(); LANES]), PhantomData)
    }

    /// Of words that start on a cache line.
    #[inline(always)]
    pub fn view(words: &[i32]) -> &Self {
        bytemuck::TransparentWrapper::wrap_ref(bytemuck::from_bytes(bytemuck::cast_slice(
            &words[..LANES],
        )))
    }

    #[inline(always)]
    pub fn view_mut(words: &mut [i32]) -> &mut Self {
        let bytes = bytemuck::cast_slice_mut(&mut words[..LANES]);
        bytemuck::TransparentWrapper::wrap_mut(bytemuck::from_bytes_mut(bytes))
    }

    #[inline(always)]
    pub fn copied(&self) -> Self {
        *self
    }

    #[inline(always)]
    pub fn word(&self, n: usize) -> i32 {
        self.0.0[n]
    }

    #[inline(always)]
    pub fn at(&self, n: usize) -> T {
        T::from_word(self.word(n))
    }

    #[inline(always)]
    pub fn set(&mut self, n: usize, value: T) {
        self.0.0[n] = value.to_word();
    }

    /// Takes `new` for the cells that are `on`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn assign(&mut self, on: &Mask, new: &Self) {
        // A choice that the compiler can see through becomes a masked store, which AMD's processors
        // do slowly.
        let on = std::hint::black_box(on);
        let blended: PerCell<i32> =
            per_cell!(|n| self.word(n) ^ ((self.word(n) ^ new.word(n)) & on.word(n)));
        self.0 = blended.0;
    }

    /// Whether any cell has anything but 0, or false.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn any(&self) -> bool {
        // Unlike `union`, this becomes one test of a whole vector.
        let mut is_any = false;
        for column in 0..ROW {
            let mut bits = 0;
            for row in 0..ROWS {
                bits |= self.word(row * ROW + column);
            }
            is_any |= bits != 0;
        }
        is_any
    }

    /// The bits that are set for any cell.
    #[inline(always)]
    pub fn union(&self) -> i32 {
        let mut bits = 0;
        for word in &self.0.0 {
            bits |= word;
        }
        bits
    }
}

impl PerCell<i32> {
    /// The value of all the cells that are `on`, if they have the same.
    #[inline(always)]
    pub fn common_to(&self, on: &Mask) -> Option<i32> {
        let bits = per_cell!(|n| self.at(n) & on.word(n)).union();
        let others: PerCell<i32> = per_cell!(|n| (self.at(n) ^ bits) & on.word(n));
        (!others.any()).then_some(bits)
    }
}

impl Mask {
    /// Its cells, for what must be done one at a time.
    #[inline(always)]
    pub fn cells(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = 0u64;
        for n in 0..LANES {
            bits |= u64::from(self.at(n)) << n;
        }
        std::iter::from_fn(move || {
            let cell = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            cell
        })
    }
}
