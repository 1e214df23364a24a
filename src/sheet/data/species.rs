//! The larger animals that a scene can place.

/// Each has a table of its name in `facts.toml`, and a diet in `materials.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Species {
    #[default]
    Fly,
    Pigeon,
    Sparrow,
    Snail,
    Cat,
    Dog,
}

impl Species {
    pub const ALL: &[Self] = &[
        Self::Fly,
        Self::Pigeon,
        Self::Sparrow,
        Self::Snail,
        Self::Cat,
        Self::Dog,
    ];

    /// As files have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fly => "fly",
            Self::Pigeon => "pigeon",
            Self::Sparrow => "sparrow",
            Self::Snail => "snail",
            Self::Cat => "cat",
            Self::Dog => "dog",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|species| species.name() == name)
    }
}
