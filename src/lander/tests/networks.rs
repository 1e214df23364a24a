//! Neural pilots, against what `docs/pilots.md` says of them.

use super::*;
use crate::lander::flight_set::{FlightSet, Frame};
use crate::lander::samples::{Samples, noise};

/// Throttle and gimbal, worked out from the manual's table in double precision.
fn by_the_manual(pilot: &Pilot, hidden: &[u64], frame: Frame, site: Site) -> [f64; 2] {
    let Frame { rocket, senses, .. } = frame;
    let to_pad = site.pad_x - rocket.x;
    let over_pad = rocket.y - site.pad_y;
    let inputs = [
        to_pad / 100.0,
        over_pad / 40.0,
        rocket.vx / 10.0,
        rocket.vy / 5.0,
        rocket.tilt / 0.25,
        rocket.spin / 0.5,
        rocket.fuel / 12.0,
        senses.above / 20.0,
        senses.air_push / 4.0,
        (to_pad / 4.0).tanh(),
        (over_pad / 4.0).tanh(),
        (rocket.vx / 2.0).tanh(),
    ];
    let mut values = inputs.map(f64::from).to_vec();
    let mut genes = &pilot.genes[..];
    for (depth, &units) in hidden.iter().chain(&[2]).enumerate() {
        let weights = genes.split_off(..units as usize * values.len()).unwrap();
        let biases = genes.split_off(..units as usize).unwrap();
        let unit = |(row, bias): (&[f64], &f64)| {
            let sum = bias + row.iter().zip(&values).map(|(w, x)| w * x).sum::<f64>();
            if depth < hidden.len() {
                sum.tanh()
            } else {
                sum
            }
        };
        values = weights.chunks(values.len()).zip(biases).map(unit).collect();
    }
    [
        0.5 + 0.5 * values[0].clamp(-1.0, 1.0),
        0.26 * values[1].clamp(-1.0, 1.0),
    ]
}

#[test]
fn a_network_senses_thinks_and_holds_its_controls_as_the_manual_says() {
    let series = unseen(Weather::Storm);
    for engine in Engine::with_either_kernels()
        .into_iter()
        .chain([Engine::twin()])
    {
        let mut flyer = Flyer::new(&engine);
        for pilot in [
            neural_champion(),
            random_network(&[], 1, 0),
            random_network(&[5, 64, 2], 7, 1),
        ] {
            let shape = pilot.controller.shape().unwrap();
            let flight = Flight::of(&mut flyer, series, &pilot, 4).unwrap();
            assert!(flight.frames.len() > 60);
            for (step, frame) in flight.frames[1..].iter().enumerate() {
                let decided_on = flight.frames[step - step % shape.decide_every as usize];
                let [throttle, gimbal] =
                    by_the_manual(&pilot, &shape.hidden(), decided_on, series.world(4).site);
                assert_near(frame.throttle.into(), throttle, 1e-4);
                assert_near(frame.gimbal.into(), gimbal, 1e-4);
            }
        }
    }
}

#[test]
fn the_neural_champion_outscores_the_law_and_lands_in_storms() {
    let mut flyer = Flyer::new(&Engine::twin());
    for weather in Weather::ALL {
        let [law, network] = [lawful(champion(weather)), neural_champion()].map(|pilot| {
            flyer
                .scores(unseen(weather), &(&pilot).into(), 0..100_000)
                .unwrap()[0]
        });
        assert!(network.fitness() > law.fitness(), "{network:?}");
        assert!(network.landing_rate() >= 0.999, "{network:?}");
    }
}

#[test]
fn the_strategys_noise_is_standard_normal_and_new_at_each_address() {
    let draws = |seed, generation, pair| noise(seed, generation, pair, 100_001);
    let first = draws(1, 0, 0);
    let mean =
        |of: &dyn Fn(usize) -> f32| (0..100_000).map(|n| f64::from(of(n))).sum::<f64>() / 1e5;
    assert_near(mean(&|n| first[n]), 0.0, 0.013);
    assert_near(mean(&|n| first[n].powi(2)), 1.0, 0.018);
    assert_near(mean(&|n| first[n].powi(4)), 3.0, 0.13);
    for other in [
        draws(2, 0, 0),
        draws(1, 1, 0),
        draws(1, 0, 1),
        first[1..].to_vec(),
    ] {
        assert_near(mean(&|n| first[n] * other[n]), 0.0, 0.013);
    }
}

#[test]
fn samples_are_mirrored_and_fly_where_they_are_made_as_they_do_when_uploaded() {
    let champion = neural_champion();
    let shape = champion.controller.shape().unwrap();
    let samples = Samples {
        seed: 1 << 40,
        generation: 7,
        centre: champion.genes.iter().map(|&gene| gene as f32).collect(),
        sigmas: (0..shape.genes())
            .map(|gene| 0.01 * (1 + gene % 3) as f32)
            .collect(),
        numbers: 101..140,
    };
    let [plus, minus] = [102, 103].map(|number| samples.genes_of(number));
    for ((plus, minus), centre) in plus.iter().zip(minus).zip(&champion.genes) {
        assert_near(f64::from(plus + minus) / 2.0, *centre, 1e-6);
    }
    let genes = samples
        .numbers
        .clone()
        .flat_map(|number| samples.genes_of(number));
    let crews = [
        Crew::Networks(shape, genes.collect()),
        Crew::Sampled(shape, samples),
    ];
    for mut flyer in flyers() {
        let [uploaded, made] = crews.clone().map(|crew| {
            let mut set = FlightSet::scoring(unseen(Weather::Fair), crew, 0..2);
            set.series.conditions.time_limit = 1.0;
            set.film_every = Some(60);
            crate::gpu::block_on(flyer.fly(&set)).unwrap().frames
        });
        for (uploaded, made) in uploaded.iter().zip(&made) {
            assert_near(made.rocket.vy.into(), uploaded.rocket.vy.into(), 1e-3);
        }
        assert!((made[1].rocket.vy - made[5].rocket.vy).abs() > 0.01);
    }
}
