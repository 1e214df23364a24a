//! The physics, the law and fitness.

use proptest::prelude::*;

use super::*;
use crate::gpu::WgslStruct;
use crate::lander::config::Config;
use crate::lander::ending::{Cause, Ending};
use crate::lander::episode::Episode;
use crate::lander::fitness::fitness;
use crate::lander::genome::GENES;
use crate::lander::law::Law;
use crate::lander::pilot_file::local_champion;
use crate::lander::stick::{Assist, Stick};
use crate::lander::task::Task;

fn usual_task() -> Task {
    Conditions::default().into()
}

#[test]
fn every_step_of_a_trace_obeys_the_stated_physics_and_endings() {
    let mut endings = [0; 5];
    for mut flyer in flyers() {
        for (number, genome) in
            (0..).zip(strangers(60).into_iter().chain([champion(Weather::Storm)]))
        {
            let world = unseen(Weather::Storm).world(number);
            let flight =
                Flight::of(&mut flyer, unseen(Weather::Storm), &lawful(genome), number).unwrap();
            let names = [
                "t", "x", "y", "vx", "vy", "tilt", "spin", "thrust", "fuel", "throttle", "gimbal",
                "wind",
            ];
            let rows: Vec<[f64; 12]> = flight
                .rows()
                .map(|row| names.map(|name| row[name].as_f64().unwrap()))
                .collect();
            assert_eq!(
                rows[0][3..9],
                [0.0, 0.0, 0.0, 0.0, f64::from(2f32 / 3.0), 12.0]
            );
            for (step, [before, after]) in rows.array_windows().enumerate() {
                let [
                    t,
                    x,
                    y,
                    mut vx,
                    mut vy,
                    tilt,
                    mut spin,
                    mut thrust,
                    fuel,
                    throttle,
                    gimbal,
                    wind,
                ] = *before;
                let dt = 1.0 / 60.0;
                let g = 9.81;
                assert!(
                    (0.0..=1.0).contains(&throttle)
                        && gimbal.abs() <= 0.26
                        && y > ground_at(&world, x) - 1e-3
                );
                let [from, to] =
                    [step / 60, step / 60 + 1].map(|second| f64::from(world.winds[second]));
                assert_near(wind, from + (to - from) * (step % 60) as f64 * dt, 1e-4);
                thrust += (throttle - thrust) * dt / 0.15;
                let burn = (thrust * dt).min(fuel);
                let a = 1.5 * g * burn / dt;
                vx += (a * (tilt - gimbal).sin() + 0.1 * (wind - vx)) * dt;
                vy += (a * (tilt - gimbal).cos() - g - 0.1 * vy) * dt;
                spin += (1.5 * a * gimbal.sin() - 0.5 * spin) * dt;
                let expected = [
                    t + dt,
                    x + vx * dt,
                    y + vy * dt,
                    vx,
                    vy,
                    tilt + spin * dt,
                    spin,
                    thrust,
                    fuel - burn,
                ];
                expected
                    .iter()
                    .zip(after)
                    .for_each(|(expected, found)| assert_near(*found, *expected, 2e-5));
            }
            let [t, x, y, vx, vy, tilt, ..] = rows[rows.len() - 1];
            let gentle = (x - f64::from(world.site.pad_x)).abs() <= 4.0
                && vy > -2.0
                && vx.abs() < 1.0
                && tilt.abs() < 0.2;
            let expected = match () {
                () if !(0.0..=120.0).contains(&x) || y > 80.0 => OFF_MAP,
                () if y <= ground_at(&world, x) + 1e-4 => [CRASHED, LANDED][usize::from(gentle)],
                () if t == 20.0 => TIMED_OUT,
                () => FLYING,
            };
            assert_eq!(flight.ending.outcome, expected);
            endings[expected as usize] += 1;
        }
    }
    assert!(endings[1..].iter().all(|&count| count > 0), "{endings:?}");
}

#[test]
fn under_one_per_cent_of_random_genomes_land() {
    let mut flyer = Flyer::new(&Engine::twin());
    let all = Score::sum(
        &flyer
            .scores(unseen(Weather::Fair), &crew(&strangers(40_000)), 0..5)
            .unwrap(),
    );
    assert!(
        all.landing_rate() < 0.01 && all.landed() > 0,
        "{}",
        all.landing_rate()
    );
}

#[test]
fn the_shipped_champions_land_nearly_everywhere() {
    let mut flyer = Flyer::new(&Engine::twin());
    // They fail 4 and 37 times in a million (docs/pilots.md). Each limit is four standard
    // deviations above that.
    for (weather, most_failures) in [(Weather::Fair, 12), (Weather::Storm, 61)] {
        let score = flyer
            .scores(unseen(weather), &crew(&[champion(weather)]), 0..1_000_000)
            .unwrap()[0];
        assert!(
            score.flights() - score.landed() <= most_failures && score.flights() == 1_000_000,
            "{score:?}"
        );
    }
}

#[test]
fn each_planets_own_champion_lands_there() {
    for planet in ["Moon", "Mars"] {
        let conditions: Conditions = Config::shipped(planet).unwrap().choices.into();
        let (place, pilot) = local_champion(conditions);
        let scores =
            Flyer::new(&Engine::twin()).scores(unseen(conditions), &crew(&[pilot.genes]), 0..1000);
        assert_eq!((place, scores.unwrap()[0].landed()), (planet, 1000));
    }
}

#[test]
fn each_gene_is_the_setting_of_its_name_and_changes_some_flight() {
    assert!(
        Law::fields()
            .iter()
            .take(15)
            .map(|field| field.0)
            .eq(GENES.iter().map(|gene| gene.name))
    );
    for mut flyer in flyers() {
        let mut genomes = vec![vec![0.55; 15]; 16];
        (0..15).for_each(|gene| genomes[gene][gene] = 0.3);
        let scores = flyer
            .scores(unseen(Weather::Fair), &crew(&genomes), 0..64)
            .unwrap();
        GENES
            .iter()
            .zip(&scores)
            .for_each(|(gene, score)| assert_ne!(*score, scores[15], "{}", gene.name));
    }
}

prop_compose! {
    fn any_end()(
        values in prop::array::uniform8(-1.0..1.0f32),
        size in 0..5i32,
        nearest in 0.0..150.0f32,
    ) -> (Rocket, f32) {
        let rocket: Rocket = bytemuck::cast(values.map(|value| value * 10f32.powi(size - 2)));
        let fuel = rocket.fuel.clamp(0.0, 12.0);
        (Rocket { fuel, ..rocket }, (nearest * 10f32.powi(size - 4)).powi(2))
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn every_landing_outscores_every_other_ending(
        (a, near_a) in any_end(),
        (b, near_b) in any_end(),
        other in CRASHED..=TIMED_OUT,
    ) {
        prop_assert!((1.0..=2.0).contains(&fitness(a, Site::default(), usual_task(), LANDED, near_a)));
        prop_assert!((0.0..1.0).contains(&fitness(b, Site::default(), usual_task(), other, near_b)));
    }

    #[test]
    fn hovering_scores_less_than_any_try_from_the_same_place(
        (hover, nearest) in any_end(),
        (attempt, _) in any_end(),
    ) {
        let attempt = fitness(
            Rocket {
                fuel: 1.0,
                ..attempt
            },
            Site::default(), usual_task(), CRASHED,
            nearest,
        );
        prop_assert!(fitness(hover, Site::default(), usual_task(), TIMED_OUT, nearest) < attempt);
        prop_assert!(
            fitness(
                Rocket { fuel: 0.0, ..hover },
                Site::default(), usual_task(), CRASHED,
                nearest
            ) < attempt,
            "running dry"
        );
    }
}

#[test]
fn a_failure_is_put_down_to_the_first_thing_that_went_wrong() {
    let gentle = Rocket {
        x: 100.0,
        vy: -1.0,
        fuel: 3.0,
        ..Rocket::default()
    };
    for (outcome, rocket, cause) in [
        (
            LANDED,
            Rocket {
                fuel: 0.0,
                ..gentle
            },
            None,
        ),
        (
            CRASHED,
            Rocket {
                fuel: 0.0,
                vy: -9.0,
                ..gentle
            },
            Some(Cause::OutOfFuel),
        ),
        (TIMED_OUT, gentle, Some(Cause::OutOfTime)),
        (
            OFF_MAP,
            Rocket { y: 80.1, ..gentle },
            Some(Cause::OverTheTop),
        ),
        (
            OFF_MAP,
            Rocket { x: -0.1, ..gentle },
            Some(Cause::PastTheSide),
        ),
        (
            CRASHED,
            Rocket {
                x: 95.9,
                vy: -9.0,
                ..gentle
            },
            Some(Cause::MissedThePad),
        ),
        (
            CRASHED,
            Rocket {
                vy: -2.0,
                vx: 5.0,
                ..gentle
            },
            Some(Cause::TooFast),
        ),
        (
            CRASHED,
            Rocket {
                vx: -1.0,
                tilt: 1.0,
                ..gentle
            },
            Some(Cause::Drifting),
        ),
        (
            CRASHED,
            Rocket {
                tilt: -0.2,
                ..gentle
            },
            Some(Cause::Tilted),
        ),
    ] {
        let ending = Ending {
            outcome,
            rocket,
            pad_x: 100.0,
            ..Ending::default()
        };
        assert_eq!(ending.cause(usual_task()), cause);
    }
}

#[test]
fn the_assist_straightens_a_rocket_that_would_otherwise_tumble() {
    for gravity in [9.81, 3.71, 1.62] {
        let series = unseen(Conditions {
            gravity,
            ..Conditions::default()
        });
        let assist = Assist::new(series.task());
        let tilt_at_the_end = |assist| {
            let mut episode = Episode::new(series, 0);
            for step in 0..300 {
                let right = if step < 45 { 1.0 } else { 0.0 };
                let stick = Stick { right, up: 0.3 };
                if episode.is_flying() {
                    episode.step(stick.controls(episode.now().rocket, episode.task, assist));
                }
            }
            episode.now().rocket.tilt
        };
        assert!(tilt_at_the_end(Some(&assist)).abs() < 0.02, "{gravity}");
        assert!(tilt_at_the_end(None) > 0.25, "{gravity}");
    }
}
