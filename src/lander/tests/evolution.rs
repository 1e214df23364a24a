//! Evolution, from its first generation to its champion.

use super::*;
use crate::lander::config::Config;
use crate::lander::evolve::optimizer::Origin;
use crate::stats::median95;

/// How the optimizer's favourite does on 2,000 unseen worlds.
fn bred(settings: Settings, generations: usize) -> Score {
    let mut flyer = Flyer::new(&Engine::twin());
    let mut evolution = Evolution::new(settings).unwrap();
    for _ in 0..generations {
        next_generation(&mut evolution, &mut flyer);
    }
    let favourite = Crew::of(settings.controller, &[evolution.favourite()]);
    flyer
        .scores(unseen(settings.conditions), &favourite, 0..2000)
        .unwrap()[0]
}

#[test]
fn with_the_defaults_the_first_landing_comes_early_and_landings_go_on_rising() {
    let mut flyer = Flyer::new(&Engine::twin());
    let mut firsts = Vec::new();
    let mut landed = [0; 4];
    for seed in 1..=30 {
        let mut evolution = Evolution::new(Settings {
            seed,
            ..Settings::default()
        })
        .unwrap();
        for generation in 0..40 {
            let Brood { scores, .. } = next_generation(&mut evolution, &mut flyer);
            landed[generation / 10] += Score::sum(&scores).landed();
        }
        firsts.push(
            evolution
                .first_landing()
                .map_or(f64::INFINITY, |generation| generation as f64),
        );
    }
    assert!(
        (2.0..=12.0).contains(&median95(firsts.clone()).0),
        "{firsts:?}"
    );
    assert!(landed.is_sorted_by(|a, b| a < b), "{landed:?}");
}

#[test]
fn elites_carry_over_and_are_scored_afresh_on_the_new_world() {
    let mut flyer = Flyer::new(&Engine::twin());
    let settings = Settings::default();
    let mut evolution = Evolution::new(settings).unwrap();
    let [(parents, old), (children, new)] = [(); 2].map(|()| {
        let brood = next_generation(&mut evolution, &mut flyer);
        (
            Vec::from_iter((0..15).map(|place| brood.genome(place))),
            brood.scores,
        )
    });
    let mut ranked: Vec<usize> = (0..15).collect();
    ranked.sort_by_key(|&place| std::cmp::Reverse(old[place].points));
    for (elite, &place) in ranked[..4].iter().enumerate() {
        assert!(children[elite] == parents[place] && new[elite] != old[place]);
    }
    assert_eq!(
        flyer
            .scores(settings.series(Use::Training), &crew(&children), 1..2)
            .unwrap(),
        new
    );
}

#[test]
fn a_run_stopped_inside_a_generation_and_resumed_equals_an_unbroken_one() {
    let network = Controller::Neural(Shape::new(&[3], 4).unwrap());
    for engine in Engine::both() {
        for (controller, optimizer) in [Controller::Law, network]
            .into_iter()
            .flat_map(|controller| OptimizerKind::ALL.map(|optimizer| (controller, optimizer)))
        {
            let mut flyer = Flyer::new(&engine);
            let settings = Settings {
                population: 15,
                worlds: 40,
                ..Settings::usual(controller, optimizer)
            };
            let mut unbroken = Evolution::new(settings).unwrap();
            let mut broken = unbroken.clone();
            for _ in 0..6 {
                next_generation(&mut unbroken, &mut flyer);
                let stopped = block_on(broken.step(&mut Flyer::new(&engine), &mut |_| false));
                assert!(stopped.unwrap().is_none());
                broken = serde_json::from_str(&serde_json::to_string(&broken).unwrap()).unwrap();
                broken.check().unwrap();
                next_generation(&mut broken, &mut flyer);
            }
            assert_eq!(broken, unbroken);
        }
    }
}

#[test]
fn a_child_has_most_of_its_genes_from_the_parents_that_it_names() {
    let mut flyer = Flyer::new(&Engine::twin());
    let settings = Settings {
        population: 400,
        ..Settings::default()
    };
    let mut evolution = Evolution::new(settings).unwrap();
    let [elders, brood] = [(); 2].map(|()| next_generation(&mut evolution, &mut flyer));
    let elder_genomes = Vec::from_iter((0..400).map(|place| elders.genome(place)));
    assert!(
        elders
            .origins
            .iter()
            .all(|&origin| origin == Origin::Chance)
    );
    let mut mutated = 0;
    for place in 4..400 {
        let parents = brood.parents(place);
        assert!(parents.len() == 2 && parents.iter().all(|one| elder_genomes.contains(one)));
        for (gene, own) in brood.genome(place).into_iter().enumerate() {
            mutated += u32::from(parents.iter().all(|parent| parent[gene] != own));
        }
    }
    assert_near(f64::from(mutated) / 396.0, 3.0, 0.3);
}

#[test]
fn evolution_lands_on_the_moon_on_mars_and_on_flat_ground() {
    for name in ["moon", "mars", "flat"] {
        let conditions = Config::shipped(name).unwrap().choices.into();
        let rate = |seed| {
            bred(
                Settings {
                    seed,
                    conditions,
                    ..Settings::default()
                },
                100,
            )
            .landing_rate()
        };
        let rates = Vec::from_iter((1..=5).map(rate));
        assert!(median95(rates.clone()).0 > 0.99, "{name}: {rates:?}");
    }
}

/// With nothing to keep its samples apart, the median here is 98%.
#[test]
fn cma_es_does_not_slip_once_it_lands() {
    let usual = Settings::usual(Controller::Law, OptimizerKind::Cmaes);
    let rates =
        Vec::from_iter((1..=15).map(|seed| bred(Settings { seed, ..usual }, 500).landing_rate()));
    assert!(median95(rates.clone()).0 >= 0.999, "{rates:?}");
}

#[test]
fn with_the_defaults_a_network_learns_to_land() {
    let settings = Settings::usual(Controller::Neural(Shape::default()), OptimizerKind::Es);
    let score = bred(
        Settings {
            seed: 11,
            ..settings
        },
        600,
    );
    assert!(score.landing_rate() >= 0.99, "{score:?}");
}
