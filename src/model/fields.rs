//! The single values of which a model's state and outcome are made. Each fills one word.

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    Signed,
    Unsigned,
    Float,
}

impl Scalar {
    pub(super) fn of(scalar: naga::Scalar) -> Self {
        match scalar.kind {
            ScalarKind::Bool => Self::Bool,
            ScalarKind::Sint | ScalarKind::AbstractInt => Self::Signed,
            ScalarKind::Uint => Self::Unsigned,
            ScalarKind::Float | ScalarKind::AbstractFloat => Self::Float,
        }
    }

    pub fn wgsl_name(self) -> &'static str {
        ["bool", "i32", "u32", "f32"][self as usize]
    }

    /// Exactly.
    pub fn value(self, word: u32) -> f64 {
        match self {
            Self::Bool | Self::Unsigned => word.into(),
            Self::Signed => word.cast_signed().into(),
            Self::Float => f32::from_bits(word).into(),
        }
    }

    pub fn word(self, value: f64) -> u32 {
        match self {
            Self::Bool | Self::Unsigned => value as u32,
            Self::Signed => (value as i32).cast_unsigned(),
            Self::Float => (value as f32).to_bits(),
        }
    }

    /// What is not finite is `null`.
    pub fn json(self, value: f64) -> Value {
        match self {
            Self::Bool => (value != 0.0).into(),
            Self::Signed | Self::Unsigned => (value as i64).into(),
            Self::Float => value.into(),
        }
    }

    pub fn text(self, value: f64) -> String {
        match self {
            Self::Float => format!("{value:?}"),
            _ => self.json(value).to_string(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// As WGSL reaches it, such as `bets`, `place.x` or `counts[2]`.
    pub name: String,
    pub scalar: Scalar,
}

/// How a value is put together.
#[derive(Clone)]
pub(super) enum Shape {
    Single(Scalar),
    /// A struct's members, or a vector's.
    Named(Vec<(String, Shape)>),
    /// An array's elements, or a matrix's columns.
    Numbered(u32, Box<Shape>),
}

impl Shape {
    fn of_vector(size: naga::VectorSize, scalar: naga::Scalar) -> Self {
        let part = |name: &&str| (name.to_string(), Self::Single(Scalar::of(scalar)));
        Self::Named(
            ["x", "y", "z", "w"][..size as usize]
                .iter()
                .map(part)
                .collect(),
        )
    }

    /// Nothing, for a type that is not plain data.
    pub fn of(module: &Module, ty: Handle<Type>) -> Option<Self> {
        Some(match module.types[ty].inner {
            TypeInner::Scalar(scalar) => Self::Single(Scalar::of(scalar)),
            TypeInner::Vector { size, scalar } => Self::of_vector(size, scalar),
            TypeInner::Matrix {
                columns,
                rows,
                scalar,
            } => Self::Numbered(columns as u32, Self::of_vector(rows, scalar).into()),
            TypeInner::Array {
                base,
                size: ArraySize::Constant(count),
                ..
            } => Self::Numbered(count.get(), Self::of(module, base)?.into()),
            TypeInner::Struct { ref members, .. } => {
                let member = |member: &naga::StructMember| {
                    Some((member.name.clone()?, Self::of(module, member.ty)?))
                };
                Self::Named(members.iter().map(member).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// In the order of their words.
    pub fn fields(&self) -> Vec<Field> {
        self.fields_under("")
    }

    fn fields_under(&self, path: &str) -> Vec<Field> {
        match self {
            &Self::Single(scalar) => vec![Field {
                name: path.trim_start_matches('.').into(),
                scalar,
            }],
            Self::Named(members) => members
                .iter()
                .flat_map(|(name, shape)| shape.fields_under(&format!("{path}.{name}")))
                .collect(),
            Self::Numbered(count, shape) => (0..*count)
                .flat_map(|index| shape.fields_under(&format!("{path}[{index}]")))
                .collect(),
        }
    }
}

/// Headings for a table's columns. A name of the model's that one of `ours` has already gets a prefix.
pub(crate) fn headings(names: &[&str], prefix: &str, ours: &[&str]) -> Vec<String> {
    let heading = |&name: &&str| {
        let mut heading = name.to_owned();
        while ours.contains(&&*heading) || (heading != name && names.contains(&&*heading)) {
            heading.insert_str(0, prefix);
        }
        heading
    };
    names.iter().map(heading).collect()
}
