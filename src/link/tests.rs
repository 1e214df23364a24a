use proptest::prelude::*;

use super::*;
use crate::brief::Brief;
use crate::lander::conditions::{Conditions, Weather};
use crate::lander::pilot::ControllerKind;
use crate::lander::pilot_file::champion;
use crate::race::Settings;
use crate::race::settings::Choices;
use crate::sheet::scene::random::random_scene;

fn there_and_back(opening: &Opening) -> Opening {
    open(&join("https://example.org/", &fragment_of(opening).unwrap()).unwrap()).unwrap()
}

fn scene_in(opening: Opening) -> Scene {
    match opening {
        Opening::Sheet(Some(mut start)) => start.scene().clone(),
        _ => panic!("it is not a sheet"),
    }
}

#[track_caller]
fn refuses(link: &str, naming: &str) {
    let why = open(link).err().expect("it was opened").to_string();
    assert!(why.contains(naming), "{}: {why}", abridged(link, 60));
}

#[test]
fn every_shipped_scene_and_some_random_ones_come_back_whole() {
    let shipped = shipped::SCENES
        .iter()
        .map(|(_, text)| Scene::parse(text).unwrap());
    for scene in shipped
        .chain((0..5).map(|seed| Scene::parse(&random_scene(seed, 0.5, 60).to_toml()).unwrap()))
    {
        let back = scene_in(there_and_back(&Opening::Sheet(Some(scene.clone().into()))));
        assert_eq!(back.to_toml(), scene.to_toml());
    }
}

#[test]
fn a_pilot_comes_back_with_its_worlds_and_every_gene() {
    let conditions = Conditions {
        gravity: 1.62,
        thrust: 3.0,
        ..Weather::Storm.into()
    };
    for kind in [ControllerKind::Law, ControllerKind::Neural] {
        let pilot = champion(kind, Weather::Storm);
        let Opening::Lander(back) = there_and_back(&Opening::Lander(LanderOpening {
            pilot: Some(("ours".into(), pilot.clone())),
            conditions: Some(conditions),
            seed: Some(u64::MAX),
            ..Default::default()
        })) else {
            panic!("it is not a lander");
        };
        assert!(back.pilot.unwrap().1 == pilot);
        assert_eq!(
            (back.conditions, back.seed),
            (Some(conditions), Some(u64::MAX))
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_race_comes_back_to_the_bit_and_its_lesson_stays_text(
        hare_error in 0.0..180.0,
        shorten: bool,
        seed: u64,
        title in "[a-z<>&'\"\\\\\\[\\]=#é💥\u{c}\n\t]{0,40}",
    ) {
        let settings = Settings { hare_error, shorten, ..Settings::default() };
        let brief = Brief { instructions: format!("{title}\nseed = 3\n{title}"), title };
        let choices = Choices { seed: Some(seed), brief: brief.clone(), ..Choices::of(&settings) };
        let Opening::Race(back) = there_and_back(&Opening::Race(choices)) else {
            panic!("it is not a race");
        };
        prop_assert_eq!(back.apply(Settings::default()), settings);
        prop_assert_eq!((back.seed, back.brief), (Some(seed), brief));
    }
}

#[test]
fn a_link_that_is_cut_anywhere_or_has_one_letter_changed_says_so() {
    let link = format!(
        "#{}",
        pack("format = 1\nsize_mm = [40, 30]\nabout = 'a b c'\n", "scene")
    );
    assert!(open(&link).is_ok());
    let data = "#v1.".len()..link.len() - ".scene".len();
    for end in "#v1".len()..link.len() {
        refuses(&link[..end], "cut short");
    }
    for place in data.clone() {
        refuses(&format!("{}.scene", &link[..place]), "cut short");
        let mut changed = link.clone();
        changed.replace_range(
            place..=place,
            if &link[place..=place] == "w" {
                "A"
            } else {
                "w"
            },
        );
        refuses(&changed, "changed on its way");
    }
}

#[test]
fn a_link_opens_as_mail_and_browsers_hand_it_on() {
    let fragment = pack("format = 1\nabout = 'sent'", "scene");
    let (head, tail) = fragment.split_at(12);
    for link in [
        format!("https://example.org/lab/?device=gpu#{fragment}"),
        format!("#{head}\r\n {tail}\n"),
        format!("#{head}%20{tail}"),
        format!("#{fragment}."),
    ] {
        assert_eq!(scene_in(open(&link).unwrap()).about, "sent", "{link}");
    }
    for link in ["#scene=ash-ring", "#Scene=Ash%20Ring", "#scene=ash_ring"] {
        assert_eq!(
            scene_in(open(link).unwrap()).about,
            shipped::named("ash-ring").unwrap().about
        );
    }
    assert_eq!(open("#scene=lesson-lander").unwrap().tab(), 1);
    assert_eq!(open("#Sheet").unwrap().tab(), 2);
}

#[test]
fn a_link_is_held_to_a_scenes_limits_and_reads_no_file() {
    let link = |text: &str| format!("#{}", pack(text, "scene"));
    refuses(&link("format = 1\nsize_mm = [1e9, 10]"), "size_mm");
    refuses(&link(&" ".repeat(16_000_001)), "the limit is 16 MB");
    refuses(
        &link("format = 1\nmaterials = 'Cargo.toml'"),
        "only a scene in a file",
    );
    refuses(
        &format!("#v1.{}.scene", "A".repeat(MAX_LETTERS)),
        "1,000,000 letters",
    );
    refuses(
        &format!("#{}", pack("hare_rate = 1e6", "race")),
        "hare-rate",
    );
    refuses("#scene=assets/scenes/picnic.toml", "unknown scene");
    refuses("#v2.abc.scene", "newer than this fieldtrial");
    refuses("#chapter-3", "not a link that fieldtrial makes");
    refuses("https://example.org/", "no #");
}

#[test]
fn a_base_is_a_web_address_and_loses_any_link_of_its_own() {
    assert_eq!(
        join(" HTTPS://a.example/x/#old ", "new").unwrap(),
        "HTTPS://a.example/x/#new"
    );
    for base in ["a.example", "javascript://x", "https://", "https://a b"] {
        assert!(join(base, "new").is_err(), "{base}");
    }
}

/// Those in `tests/data/links-1/` were made from the files of format 1. Never change one.
#[test]
fn links_of_format_1_open_as_the_files_that_they_were_made_from() {
    for name in ["scene", "race", "pilot"] {
        let link = std::fs::read_to_string(format!("tests/data/links-1/{name}.txt")).unwrap();
        let file = Opening::of(format!("tests/data/format-1/{name}.toml").as_ref()).unwrap();
        let [opened, file] = [open(&link).unwrap(), file].map(|it| text_of(&it).unwrap());
        assert_eq!(opened, file, "{name}");
    }
}
