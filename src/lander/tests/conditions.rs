//! Each setting does what its name says. Expected values are from the equations of motion.

use proptest::prelude::*;

use super::*;
use crate::lander::conditions::CONDITIONS;
use crate::lander::flight_set::{FlightSet, Listing};

fn still_air() -> Conditions {
    Conditions {
        wind: 0.0,
        gust: 0.0,
        ..Conditions::default()
    }
}

fn mean_and_deviation(values: &[f64]) -> [f64; 2] {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    [mean, (squares / values.len() as f64).sqrt()]
}

/// Once its tank is dry, v' = −g − 0.1 v.
#[test]
fn a_rocket_falls_as_its_planet_pulls() {
    for mut flyer in flyers() {
        for gravity in [1.62, 3.71, 9.81] {
            let series = unseen(Conditions {
                gravity,
                fuel: 0.1,
                ..still_air()
            });
            let flight = Flight::of(&mut flyer, series, &steady_hand(1.0), 3).unwrap();
            let [early, late] = [15, 60].map(|step| f64::from(flight.frames[step].rocket.vy));
            let terminal = -gravity / 0.1;
            let expected = terminal + (early - terminal) * (-0.1f64 * 0.75).exp();
            assert_near(late, expected, 0.001 * gravity);
        }
    }
}

#[test]
fn a_rocket_hovers_on_gravity_over_thrust_until_its_fuel_is_burnt() {
    for mut flyer in flyers() {
        for (gravity, thrust, fuel) in [(1.62, 14.715, 1.0), (20.0, 25.0, 4.0)] {
            let series = unseen(Conditions {
                gravity,
                thrust,
                fuel,
                ..still_air()
            });
            let throttle = gravity / thrust;
            let flight = Flight::of(&mut flyer, series, &steady_hand(throttle), 0).unwrap();
            let dry = flight
                .frames
                .iter()
                .position(|frame| frame.rocket.fuel <= 0.0)
                .unwrap();
            assert_near(flight.time_s(dry), fuel / throttle, 0.02);
            let climbed = flight.frames[dry - 1].rocket.y - flight.frames[0].rocket.y;
            assert_near(climbed.into(), 0.0, 0.001);
        }
    }
}

#[test]
fn the_spread_is_even_independent_and_hidden_from_the_pilot() {
    let series = unseen(Conditions {
        spread: 0.2,
        ..still_air()
    });
    let mut climbs = Vec::new();
    for mut flyer in flyers() {
        let set = FlightSet {
            film_every: Some(30),
            ..FlightSet::scoring(series, (&steady_hand(2.0 / 3.0)).into(), 0..4000)
        };
        let frames = crate::gpu::block_on(flyer.fly(&set)).unwrap().frames;
        let films = frames.chunks(set.frames_per_flight());
        assert!(films.clone().all(|film| film[0].rocket.thrust == 2.0 / 3.0));
        climbs.push(Vec::from_iter(
            films.map(|film| f64::from(film[1].rocket.vy)),
        ));
    }
    // The difference of two even draws within ±0.2 g, for half a second under drag.
    let expected = 9.81 * 0.2 * (2.0f64 / 3.0).sqrt() * (1.0 - (-0.05f64).exp()) / 0.1;
    for climbs in climbs {
        let [mean, deviation] = mean_and_deviation(&climbs);
        assert_near(mean, 0.0, 0.05);
        assert_near(deviation, expected, 0.03);
    }
}

/// A network that passes one reading straight to its throttle shows what it sensed.
#[test]
fn each_reading_is_off_by_the_noise_times_its_usual_range() {
    let exact = unseen(still_air());
    let noisy = unseen(Conditions {
        sensor_noise: 0.05,
        ..still_air()
    });
    for mut flyer in flyers() {
        for reading in 0..9 {
            let mut pilot = steady_hand(0.5);
            pilot.genes[reading] = 0.25;
            let [truths, sensed] = [exact, noisy].map(|series| {
                let mut set = FlightSet::scoring(series, (&pilot).into(), 0..2000);
                set.series.conditions.time_limit = 1.0;
                set.film_every = Some(4);
                let frames = crate::gpu::block_on(flyer.fly(&set)).unwrap().frames;
                let films = frames.chunks(set.frames_per_flight());
                Vec::from_iter(films.map(|film| 8.0 * f64::from(film[1].throttle)))
            });
            let errors = Vec::from_iter(sensed.iter().zip(truths).map(|(a, b)| a - b));
            let [mean, deviation] = mean_and_deviation(&errors);
            assert_near(mean, 0.0, 0.005);
            assert_near(deviation, 0.05, 0.004);
        }
    }
}

#[test]
fn the_ridge_scales_the_ground_and_the_pad_is_level_and_as_wide_as_asked() {
    for number in 0..200 {
        let world = |ridge, pad_width| {
            unseen(Conditions {
                ridge,
                pad_width,
                ..still_air()
            })
            .world(number)
        };
        assert_eq!(world(0.0, 8.0).ground, [2.0; 61]);
        let top = |ridge| f64::from(world(ridge, 8.0).ground.into_iter().fold(0.0, f32::max));
        // Roughness adds up to 2 m to each.
        assert_near(top(1.5), 1.5 * top(1.0), 3.0);
        for width in [0.5, 5.0, 24.0] {
            let world = world(1.0, width);
            for side in [-0.5, -0.2, 0.5] {
                let x = f64::from(world.site.pad_x) + side * width;
                assert_eq!(ground_at(&world, x), f64::from(world.site.pad_y));
            }
        }
    }
    let narrow = unseen(Conditions {
        pad_width: 0.1,
        ..Conditions::default()
    });
    for mut flyer in flyers() {
        let set = FlightSet {
            listing: Listing::All,
            ..FlightSet::scoring(narrow, crew(&[champion(Weather::Fair)]), 0..1000)
        };
        let flown = crate::gpu::block_on(flyer.fly(&set)).unwrap();
        assert!((1..1000).contains(&flown.scores[0].landed()));
        let mut landings = flown
            .endings
            .iter()
            .filter(|ending| ending.outcome == LANDED);
        assert!(landings.all(|ending| (ending.rocket.x - ending.pad_x).abs() <= 0.05));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    /// Two thirds of the settings are at an end of their range.
    #[test]
    fn any_settings_give_whole_flights_with_finite_figures(
        places in prop::array::uniform10(-1.0..2.0f64),
    ) {
        let mut conditions = Conditions::default();
        for (condition, place) in CONDITIONS.iter().zip(places) {
            let (low, high) = condition.allowed.clone().into_inner();
            let value = (low + (high - low) * place).clamp(low, high);
            *(condition.field)(&mut conditions) = if condition.is_whole() { value.round() } else { value };
        }
        conditions.check().unwrap();
        for mut flyer in flyers() {
            for crew in [crew(&strangers(2)), (&neural_champion()).into()] {
                let set = FlightSet {
                    listing: Listing::All,
                    ..FlightSet::scoring(unseen(conditions), crew, 0..8)
                };
                let flown = crate::gpu::block_on(flyer.fly(&set)).unwrap();
                prop_assert!(flown.scores.iter().all(|score| score.is_possible(conditions.into())));
                for ending in flown.endings {
                    let figures: [f32; 8] = bytemuck::cast(ending.rocket);
                    prop_assert!(figures.iter().all(|figure| figure.is_finite()), "{ending:?}");
                }
            }
        }
    }
}
