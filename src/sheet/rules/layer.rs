//! How a layer declares its constants and its streams of random numbers, for Rust and WGSL alike.

crate::gpu::shared_index!(
    /// One process's random numbers. With the seed, the step and the cell, it addresses each of
    /// them.
    Stream
);

/// Heads a layer's file.
///
/// `params` are each sheet's constants, with the way from its facts to each. A rule in `heat.rs`
/// reads them as `params.heat.NAME`. Rates are shares of `UNITY` for each step, and "× 2ⁿ" marks
/// other fixed points.
///
/// `streams` are numbered by hand, since a change of number changes results. `NAME[n]` takes `n`
/// numbers. A test finds any that overlap.
macro_rules! layer {
    (
        params $name:ident($units:ident) { $($(#[$doc:meta])* $field:ident = $value:expr;)+ }
        streams { $($(#[$stream_doc:meta])* $stream:ident $([$width:expr])? = $number:expr;)* }
    ) => {
        $crate::gpu::shared_struct! {
            struct $name { $($(#[$doc])* $field: i32,)+ }
        }
        pub(super) type LayerParams = $name;

        pub(super) fn params($units: &Units) -> $crate::error::Result<$name> {
            Ok($name { $($field: $value,)+ })
        }

        $($(#[$stream_doc])* pub(crate) const $stream: Stream = Stream($number);)*

        #[allow(unused_imports, reason = "only some are for strips")]
        pub(crate) mod stream_names {
            pub(crate) use super::{$($stream),*};
        }

        pub(super) fn streams() -> Vec<(&'static str, std::ops::Range<i32>)> {
            vec![$((stringify!($stream), $number..$number + [$($width,)? 1][0])),*]
        }
    };
}
pub(super) use layer;

/// Gathers the layers that have constants or streams.
macro_rules! layers {
    ($($layer:ident),*) => {
        $crate::gpu::shared_struct! {
            /// One sheet's constants.
            struct Params {
                seed: i32,
                probes: i32,
                $($layer: $layer::LayerParams,)*
            }
        }

        impl Params {
            fn new(
                units: &$crate::sheet::data::units::Units,
                seed: i32,
                probes: i32,
            ) -> $crate::error::Result<Self> {
                Ok(Self { seed, probes, $($layer: $layer::params(units)?,)* })
            }
        }

        /// Every layer's streams, for the vector rules.
        #[allow(unused_imports, reason = "some layers have none")]
        pub(crate) mod every_stream {
            $(pub(crate) use super::$layer::stream_names::*;)*
        }

        /// Each stream's name, and the numbers that it takes.
        pub(crate) fn streams() -> Vec<(&'static str, std::ops::Range<i32>)> {
            [$($layer::streams()),*].concat()
        }

        /// Declares `Params` and the streams to a shader.
        pub(crate) fn declare(mut source: $crate::gpu::Source) -> $crate::gpu::Source {
            for (name, numbers) in streams() {
                source = source.constant(name, numbers.start);
            }
            Stream::alias(source)$(.structure::<$layer::LayerParams>())*.structure::<Params>()
        }
    };
}
pub(super) use layers;
