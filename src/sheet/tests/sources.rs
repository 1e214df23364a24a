//! The list of sources against the code.

use std::path::Path;

use crate::sheet::data::materials::Catalogue;
use crate::sheet::data::sources::{self, Standing, Use};
use crate::sheet::experiments::{contest, ladder};

/// The names of all the tests under a folder.
fn tests_under(folder: &Path) -> Vec<String> {
    let of_path = |path: std::path::PathBuf| match path.extension() {
        None if path.is_dir() => tests_under(&path),
        Some(ending) if ending == "rs" => {
            let text = std::fs::read_to_string(&path).unwrap();
            text.split("#[test]")
                .skip(1)
                .filter_map(|rest| Some(rest.split_once("fn ")?.1.split('(').next()?.into()))
                .collect()
        }
        _ => Vec::new(),
    };
    std::fs::read_dir(folder)
        .unwrap()
        .flat_map(|entry| of_path(entry.unwrap().path()))
        .collect()
}

#[test]
fn every_constant_and_test_that_a_source_claims_exists() {
    let catalogue = Catalogue::shipped();
    let tests = tests_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    for source in sources::all() {
        assert!(
            std::ptr::eq(sources::find(&source.name).unwrap(), source),
            "{} is listed twice",
            source.name
        );
        source
            .tests
            .iter()
            .for_each(|test| assert!(tests.contains(test), "{}: no test {test}", source.name));
        source.shaped.iter().for_each(|name| {
            assert!(
                catalogue.facts.find(name).is_some(),
                "{}: no constant {name}",
                source.name
            )
        });
    }
    let cited = ladder::RUNGS
        .iter()
        .filter_map(|rung| Some(rung.published?.0));
    assert!(
        cited
            .chain([contest::DOUBLE_BRIDGE.source, contest::RICH_AND_POOR.source])
            .all(|name| sources::find(name).is_ok())
    );
}

#[test]
fn what_a_source_is_said_to_be_used_for_is_what_rests_on_it() {
    let catalogue = Catalogue::shipped();
    for source in sources::all() {
        let name = &source.name;
        let is = |how| source.uses.contains(&how);
        assert!(
            is(Use::Applied) || source.constants(&catalogue).is_empty(),
            "{name} gives constants"
        );
        assert!(
            !is(Use::Applied)
                || source.constants(&catalogue).len() + source.materials(&catalogue).len() > 0,
            "{name} gives nothing"
        );
        assert!(
            !is(Use::Reproduced) || !source.tests.is_empty(),
            "{name} has no test"
        );
        assert!(
            !is(Use::NotUsed) || source.resting(&catalogue).is_empty(),
            "{name} is used"
        );
    }
}

#[test]
fn a_constant_says_how_far_play_is_from_life_and_only_life_has_its_sources_standing() {
    let facts = &Catalogue::shipped().facts.all;
    let far = [
        "scent.mean_life_s",
        "snail.walk_mm_s",
        "yolk.turns_c",
        "water.boils_c",
    ]
    .map(|name| facts[name].beside_life());
    assert_eq!(
        far.each_ref().map(Option::as_deref),
        [
            Some("1/62.7 of life"),
            Some("3.6 times life"),
            Some("+14 K"),
            None
        ]
    );
    assert_eq!(
        facts["scent.mean_life_s"].standings(),
        [Standing::Tuned, Standing::Seen]
    );
}
