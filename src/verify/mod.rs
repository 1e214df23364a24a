//! Every kernel beside its twin.

mod basics;
#[cfg(test)]
mod imports;
#[cfg(test)]
mod loops;
#[cfg(test)]
pub(crate) mod mirror;

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Source;
use crate::trust::{Comparison, Depth};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    Basics,
    Race,
    Lander,
    Sheet,
    Model,
}

impl Part {
    pub fn compare(self, device: &Engine, seed: u64) -> Result<Vec<Comparison>> {
        let check = match self {
            Self::Basics => &basics::CHECK,
            Self::Race => &crate::race::CHECK,
            Self::Lander => &crate::lander::CHECK,
            Self::Sheet => &crate::sheet::CHECK,
            Self::Model => &crate::model::CHECK,
        };
        crate::gpu::block_on(check.run(device, seed, Depth::Full))
    }
}

/// Every shader module: those that compute, and those that draw.
pub(crate) fn sources() -> Vec<Source> {
    let labs = [
        crate::race::gpu::source_for_hardware,
        crate::race::gpu::source_for_software,
        crate::race::cloud::source,
        crate::bench::ceilings::source,
    ];
    let sheets = (1..=crate::sheet::gpu::MAX_BANKS).map(crate::sheet::gpu::shaders::source);
    let sources = [basics::source()]
        .into_iter()
        .chain(labs.map(|source| source()))
        .chain(crate::lander::gpu::sources())
        .chain(sheets)
        .chain(crate::model::sources());
    #[cfg(feature = "app")]
    let sources = sources.chain(crate::app::sources());
    sources.collect()
}

#[cfg(test)]
mod tests {
    use naga::back::{hlsl, msl, spv};

    use super::*;

    #[test]
    fn every_shader_is_valid_translates_for_every_backend_and_lays_structs_out_as_rust_does() {
        for source in sources() {
            let text = source.text(None);
            let module = naga::front::wgsl::parse_str(&text)
                .unwrap_or_else(|why| panic!("{}", why.emit_to_string(&text)));
            let mut validator = naga::valid::Validator::new(
                naga::valid::ValidationFlags::all(),
                naga::valid::Capabilities::empty(),
            );
            let info = validator
                .validate(&module)
                .unwrap_or_else(|why| panic!("{}", why.emit_to_string(&text)));

            assert!(
                !spv::write_vec(&module, &info, &Default::default(), None)
                    .unwrap()
                    .is_empty()
            );
            let metal = msl::Options {
                lang_version: (2, 1),
                ..Default::default()
            };
            let (_, translated) =
                msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
            assert!(
                translated.entry_point_names.iter().all(Result::is_ok),
                "{}",
                source.name
            );
            let mut written = String::new();
            let options = Default::default();
            let pipeline = Default::default();
            let translated = hlsl::Writer::new(&mut written, &options, &pipeline)
                .write(&module, &info, None)
                .unwrap();
            assert!(
                translated.entry_point_names.iter().all(Result::is_ok),
                "{}",
                source.name
            );

            for (name, size, offsets) in &source.layouts {
                let (_, found) = module
                    .types
                    .iter()
                    .find(|(_, found)| found.name.as_ref() == Some(name))
                    .unwrap();
                let naga::TypeInner::Struct { members, span } = &found.inner else {
                    panic!("{name} is no struct")
                };
                assert_eq!(*span as usize, *size, "{name}");
                assert_eq!(
                    &members
                        .iter()
                        .map(|member| member.offset as usize)
                        .collect::<Vec<_>>(),
                    offsets,
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_lost_device_is_an_error_and_never_a_result() {
        let engine = Engine::open("gpu").unwrap();
        let run = || crate::race::run(&engine, &Default::default(), 1, 1000);
        assert!(run().is_ok());
        engine.gpu.as_ref().unwrap().device.destroy();
        assert!(matches!(run(), Err(crate::Error::Device(why)) if !why.contains("--")));
    }
}
