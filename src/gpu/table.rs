//! Tables of names that number themselves, declared once for Rust and WGSL.

/// Declares a table. Its entries are numbered in order from 0, and `NAME[n]` takes `n` numbers.
///
/// | form | each entry is | the name after `:` is |
/// |---|---|---|
/// | `typed` | of a type of its own, so that it fits nowhere else | how many numbers are taken |
/// | `numbers` | an `i32`, for what kernels count or compare | the same |
/// | `bits` | an `i32` with one bit set | all the bits |
///
/// Each table has `entries`, its names with their values, and `wgsl`, which declares it to a
/// shader.
macro_rules! shared_table {
    ($(#[$doc:meta])* typed $table:ident: $count:ident { $($entries:tt)* }) => {
        $crate::gpu::shared_index!($(#[$doc])* $table);
        $crate::gpu::shared_table!(@entries $table, $table, $count, 0, $($entries)*);
        $crate::gpu::shared_table!(@listing $table, $count, $table::alias, $($entries)*);
    };
    ($(#[$doc:meta])* numbers $table:ident: $count:ident { $($entries:tt)* }) => {
        $(#[$doc])*
        pub(crate) struct $table;
        $crate::gpu::shared_table!(@entries i32, std::convert::identity, $count, 0, $($entries)*);
        $crate::gpu::shared_table!(@listing $table, $count, std::convert::identity, $($entries)*);
    };
    ($(#[$doc:meta])* bits $table:ident: $all:ident { $($entries:tt)* }) => {
        $(#[$doc])*
        pub(crate) struct $table;
        $crate::gpu::shared_table!(@bits $all, 1, $($entries)*);
        $crate::gpu::shared_table!(@listing $table, $all, std::convert::identity, $($entries)*);
    };

    (@entries $kind:ty, $make:path, $count:ident, $next:expr,) => {
        pub(crate) const $count: i32 = $next;
    };
    (
        @entries $kind:ty, $make:path, $count:ident, $next:expr,
        $(#[$doc:meta])* $name:ident $([$width:expr])?, $($rest:tt)*
    ) => {
        $(#[$doc])*
        pub(crate) const $name: $kind = $make($next);
        $crate::gpu::shared_table!(
            @entries $kind, $make, $count, $next + [$($width,)? 1][0], $($rest)*
        );
    };

    (@bits $all:ident, $next:expr,) => {
        pub(crate) const $all: i32 = $next - 1;
    };
    (@bits $all:ident, $next:expr, $(#[$doc:meta])* $name:ident, $($rest:tt)*) => {
        $(#[$doc])*
        pub(crate) const $name: i32 = $next;
        $crate::gpu::shared_table!(@bits $all, 2 * $name, $($rest)*);
    };

    (
        @listing $table:ident, $total:ident, $prepare:path,
        $($(#[$doc:meta])* $name:ident $([$width:expr])?,)*
    ) => {
        impl $table {
            pub fn entries() -> Vec<(&'static str, i32)> {
                vec![$((stringify!($name), $name.into())),*]
            }

            pub fn wgsl(source: $crate::gpu::Source) -> $crate::gpu::Source {
                let source = $prepare(source).constant(stringify!($total), $total);
                let declare =
                    |source: $crate::gpu::Source, (name, value)| source.constant(name, value);
                Self::entries().into_iter().fold(source, declare)
            }
        }
    };
}
pub(crate) use shared_table;

/// Declares a type of index. In WGSL it is another name for `i32`; the twin's compiler checks the
/// types for both.
macro_rules! shared_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name(pub i32);

        impl $name {
            #[allow(dead_code, reason = "a shader may declare it by hand")]
            pub fn alias(source: $crate::gpu::Source) -> $crate::gpu::Source {
                source.code(concat!("alias ", stringify!($name), " = i32;"))
            }
        }

        impl From<$name> for i32 {
            #[inline(always)]
            fn from(index: $name) -> Self {
                index.0
            }
        }

        impl std::ops::Add<i32> for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, places: i32) -> Self {
                Self(self.0 + places)
            }
        }

        impl $crate::gpu::Wgsl for $name {
            fn type_name() -> String {
                stringify!($name).into()
            }
        }
    };
}
pub(crate) use shared_index;
