//! WGSL text: constants and structs generated from Rust, then shader files, plainly joined.

use std::fmt::Write;

/// A Rust type with a WGSL counterpart of the same layout.
pub(crate) trait Wgsl {
    fn type_name() -> String;
}

/// A value that can be written as a WGSL constant.
pub(crate) trait Literal: Wgsl {
    fn literal(&self) -> String;
}

macro_rules! scalar {
    ($($rust:ty),*) => {$(
        impl Wgsl for $rust {
            fn type_name() -> String {
                stringify!($rust).into()
            }
        }
        impl Literal for $rust {
            fn literal(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}
scalar!(u32, i32, f32);

impl<T: Wgsl, const N: usize> Wgsl for [T; N] {
    fn type_name() -> String {
        format!("array<{}, {N}>", T::type_name())
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn literal(&self) -> String {
        format!(
            "{}({})",
            Self::type_name(),
            self.each_ref().map(T::literal).join(", ")
        )
    }
}

/// A struct declared with [`shared_struct`].
pub(crate) trait WgslStruct: Wgsl + Sized {
    /// Each field's name, WGSL type and offset in Rust.
    fn fields() -> Vec<(&'static str, String, usize)>;
}

/// Declares a struct once, for Rust and for WGSL.
macro_rules! shared_struct {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name { $($(#[$doc])* pub $field: $kind,)* }

        impl $crate::gpu::Wgsl for $name {
            fn type_name() -> String {
                stringify!($name).into()
            }
        }

        impl $crate::gpu::WgslStruct for $name {
            fn fields() -> Vec<(&'static str, String, usize)> {
                vec![$((
                    stringify!($field),
                    <$kind as $crate::gpu::Wgsl>::type_name(),
                    std::mem::offset_of!($name, $field),
                )),*]
            }
        }
    };
}
pub(crate) use shared_struct;

/// Declares constants once, and a function `constants` that adds them all to a [`Source`].
macro_rules! shared_consts {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: $kind = $value;)*

        pub(crate) fn constants(source: $crate::gpu::Source) -> $crate::gpu::Source {
            source$(.constant(stringify!($name), $name))*
        }
    };
}
pub(crate) use shared_consts;

/// A struct's name, size and field offsets in Rust.
pub(crate) type Layout = (String, usize, Vec<usize>);

/// One shader module.
#[derive(Clone)]
pub(crate) struct Source {
    pub name: &'static str,
    /// Tells apart the modules of one name whose text is made for a job.
    pub variant: String,
    pub layouts: Vec<Layout>,
    /// Text that is not ours. It comes first, where WGSL wants its directives.
    users: Option<String>,
    /// Name, type and value.
    constants: Vec<(String, String, String)>,
    code: String,
}

impl Source {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            variant: String::new(),
            layouts: Vec::new(),
            users: None,
            constants: Vec::new(),
            code: String::new(),
        }
    }

    pub fn of_a_user(name: &'static str, text: String) -> Self {
        Self {
            users: Some(text),
            ..Self::new(name)
        }
    }

    pub fn is_ours(&self) -> bool {
        self.users.is_none()
    }

    pub fn variant(self, variant: String) -> Self {
        Self { variant, ..self }
    }

    pub fn constant<T: Literal>(mut self, name: &str, value: T) -> Self {
        self.constants
            .push((name.into(), T::type_name(), value.literal()));
        self
    }

    pub fn structure<T: WgslStruct>(mut self) -> Self {
        let fields = T::fields();
        let members: String = fields
            .iter()
            .map(|(name, kind, _)| format!("    {name}: {kind},\n"))
            .collect();
        self.layouts.push((
            T::type_name(),
            size_of::<T>(),
            fields.iter().map(|field| field.2).collect(),
        ));
        self.code(&format!("struct {} {{\n{members}}}", T::type_name()))
    }

    /// Names the place of each of a struct's fields in an array of words: `Clock`'s `now` is at
    /// `CLOCK_NOW`.
    pub fn word_places<T: WgslStruct>(self) -> Self {
        T::fields()
            .into_iter()
            .fold(self, |source, (field, _, offset)| {
                source.constant(
                    &format!("{}_{field}", T::type_name()).to_uppercase(),
                    offset as i32 / 4,
                )
            })
    }

    pub fn code(mut self, text: &str) -> Self {
        self.code += text;
        self.code.push('\n');
        self
    }

    /// Adds what a module of the program contributes.
    pub fn with(self, part: fn(Self) -> Self) -> Self {
        part(self)
    }

    pub fn constant_names(&self) -> impl Iterator<Item = &str> {
        self.constants.iter().map(|(name, ..)| name.as_str())
    }

    /// The whole module, with one constant replaced if asked.
    pub fn text(&self, wrong: Option<&(String, String)>) -> String {
        let mut text = self.users.clone().unwrap_or_default();
        for (name, kind, value) in &self.constants {
            let value = wrong
                .filter(|wrong| wrong.0 == *name)
                .map_or(value, |wrong| &wrong.1);
            _ = writeln!(text, "const {name}: {kind} = {value};");
        }
        text + &self.code
    }
}
