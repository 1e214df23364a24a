//! What `--device` means among some adapters.

use wgpu::AdapterInfo;

use super::kind::{DeviceKind, runs_as_hardware};
use crate::error::{Error, Result, bad};

/// A value of `--device`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    /// Hardware, or else the twin, which outruns a software driver in every lab
    /// (docs/performance.md).
    Auto,
    Twin,
    /// `gpu`: the best adapter, a software one included.
    Best,
    /// An adapter's number or a part of its name, in lower case.
    Named(String),
}

/// An adapter, as far as choosing needs to know it.
pub(crate) struct Listed {
    pub info: AdapterInfo,
    /// Its place in `CUDA_VISIBLE_DEVICES`, 0 if that has no say, or `None` if that hides it.
    pub rank: Option<usize>,
}

impl Listed {
    /// Sorts better adapters first. OpenGL is the last way to reach any of them.
    pub(super) fn merit(info: &AdapterInfo) -> (DeviceKind, bool) {
        (DeviceKind::of(info), info.backend == wgpu::Backend::Gl)
    }

    /// Whether `auto` may compute on it.
    pub fn suits_auto(&self) -> bool {
        self.rank.is_some() && runs_as_hardware(&self.info)
    }
}

impl Choice {
    pub fn parse(text: &str) -> Self {
        match text.trim().to_lowercase().as_str() {
            "auto" => Self::Auto,
            "cpu" => Self::Twin,
            "gpu" => Self::Best,
            other => Self::Named(other.into()),
        }
    }

    /// The adapters to try, in order; none means the twin. `shard` counts from 0.
    pub(super) fn candidates(&self, adapters: &[Listed], shard: u64) -> Result<Vec<usize>> {
        let mut visible: Vec<usize> = (0..adapters.len())
            .filter(|&number| adapters[number].rank.is_some())
            .collect();
        visible
            .sort_by_key(|&number| (Listed::merit(&adapters[number].info), adapters[number].rank));
        let mut candidates = match self {
            Self::Twin => Vec::new(),
            Self::Auto => visible
                .into_iter()
                .filter(|&number| adapters[number].suits_auto())
                .collect(),
            Self::Best if adapters.is_empty() => return Err(none_found()),
            Self::Best if visible.is_empty() => return Err(all_hidden("gpu")),
            Self::Best => visible,
            Self::Named(name) => named(name, adapters, visible)?,
        };
        // Shards take turns among cards of one model and driver, which give the same numbers.
        let model = |&number: &usize| (&adapters[number].info.name, adapters[number].info.backend);
        let alike: Vec<usize> = (0..candidates.len())
            .filter(|&place| model(&candidates[place]) == model(&candidates[0]))
            .collect();
        if let Some(turn) = shard.checked_rem(alike.len() as u64) {
            candidates.swap(0, alike[turn as usize]);
        }
        Ok(candidates)
    }
}

fn named(name: &str, adapters: &[Listed], visible: Vec<usize>) -> Result<Vec<usize>> {
    let number = name.parse::<usize>().ok();
    if let Some(number) = number.filter(|&number| number < adapters.len()) {
        return Ok(vec![number]);
    }
    // A model number such as 4090 is part of a name; a small number is only ever a place in the
    // list.
    let is_a_name = !name.is_empty() && number.is_none_or(|number| number >= 100);
    let matches = |adapter: &Listed| is_a_name && adapter.info.name.to_lowercase().contains(name);
    if !adapters.iter().any(matches) {
        let describe = |(number, Listed { info, .. }): (usize, &Listed)| {
            format!(", {number} ({}, {})", info.name, info.backend)
        };
        let listed: String = adapters.iter().enumerate().map(describe).collect();
        return Err(bad!(
            "the device is \"{name}\", which is no adapter here; choose from auto, gpu, cpu{listed}"
        ));
    }
    let found: Vec<usize> = visible
        .into_iter()
        .filter(|&number| matches(&adapters[number]))
        .collect();
    if found.is_empty() {
        Err(all_hidden(name))
    } else {
        Ok(found)
    }
}

fn all_hidden(choice: &str) -> Error {
    Error::Device(format!(
        "CUDA_VISIBLE_DEVICES hides every adapter that \"{choice}\" could mean.\nChange that \
         variable, or choose an adapter by its number, which overrides it."
    ))
}

pub(crate) fn none_found() -> Error {
    let only = std::env::var("WGPU_BACKEND")
        .map_or(String::new(), |name| format!(" with WGPU_BACKEND={name}"));
    Error::Device(format!(
        "no GPU adapter was found{only}: a Vulkan, Metal, DirectX 12 or OpenGL driver with \
         compute shaders is missing.\nInstall your GPU's driver, or a software one (Debian and \
         Ubuntu: apt install mesa-vulkan-drivers libvulkan1)."
    ))
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Gl, Vulkan};
    use wgpu::DeviceType::{Cpu, DiscreteGpu, Other};

    use super::*;

    /// Three cards of one model, one of them again through OpenGL, and a software driver.
    fn node(ranks: [Option<usize>; 4]) -> Vec<Listed> {
        let card = ("NVIDIA H100", DiscreteGpu, Vulkan);
        let adapters = [
            card,
            card,
            card,
            ("NVIDIA H100/PCIe", Other, Gl),
            ("llvmpipe", Cpu, Vulkan),
        ];
        let listed = |((name, kind, backend), rank): ((&str, _, _), _)| Listed {
            info: AdapterInfo {
                name: name.into(),
                ..AdapterInfo::new(kind, backend)
            },
            rank,
        };
        adapters
            .into_iter()
            .zip(ranks.into_iter().chain([Some(0)]))
            .map(listed)
            .collect()
    }

    fn firsts(choice: &str, adapters: &[Listed]) -> Vec<usize> {
        (0..4)
            .map(|shard| Choice::parse(choice).candidates(adapters, shard).unwrap()[0])
            .collect()
    }

    #[test]
    fn shards_take_turns_among_cards_of_one_model() {
        let adapters = node([Some(0); 4]);
        for choice in ["auto", " GPU", "h100", "100"] {
            assert_eq!(firsts(choice, &adapters), [0, 1, 2, 0], "{choice}");
        }
        assert_eq!(firsts("1", &adapters), [1; 4]);
        assert_eq!(Choice::Auto.candidates(&adapters, 0).unwrap(), [0, 1, 2, 3]);
    }

    #[test]
    fn only_visible_cards_are_taken_unless_one_is_given_by_its_number() {
        assert_eq!(firsts("auto", &node([None, Some(0), None, None])), [1; 4]);
        assert_eq!(
            firsts("nvidia", &node([Some(1), None, Some(0), None])),
            [2, 0, 2, 0]
        );
        let hidden = node([None; 4]);
        assert!(Choice::Auto.candidates(&hidden, 0).unwrap().is_empty());
        assert_eq!((firsts("gpu", &hidden)[0], firsts("2", &hidden)[0]), (4, 2));
        let refusal = Choice::parse("nvidia").candidates(&hidden, 0).unwrap_err();
        assert!(refusal.to_string().contains("CUDA_VISIBLE_DEVICES hides"));
    }
}
