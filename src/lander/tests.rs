//! The lander against its specification.

use proptest::prelude::*;
use rand::RngExt;

use super::batch::Flyer;
use super::evolve::{Evolution, OptimizerKind, Settings};
use super::fitness::fitness;
use super::flight::Flight;
use super::flight_set::FlightSet;
use super::genome::{GENES, Genome, champion, parse_genomes, parse_pilot, pilot, pilot_text};
use super::gpu::FlightKernel;
use super::physics::*;
use super::pilot::Pilot;
use super::score::Score;
use super::world::{Series, Site, Use, Weather, World};
use crate::engine::Engine;
use crate::gpu::WgslStruct;
use crate::gpu::block_on;
use crate::random::{FOR_CHECKS, generator, stream};
use crate::stats::median95;
use crate::testing::assert_near;

fn unseen(weather: Weather) -> Series {
    Series {
        seed: 2026,
        weather,
        purpose: Use::Evaluation,
    }
}

fn strangers(count: usize) -> Vec<Genome> {
    let mut random = generator(stream(1, FOR_CHECKS, 0, 0));
    (0..count).map(|_| random.random()).collect()
}

fn flyers() -> [Flyer; 2] {
    Engine::both().map(|engine| Flyer::new(&engine).unwrap())
}

fn ground_at(world: &World, x: f64) -> f64 {
    let point = ((x / 2.0) as usize).min(59);
    let [left, right] = [point, point + 1].map(|point| f64::from(world.ground[point]));
    left + (right - left) * (x / 2.0 - point as f64)
}

#[test]
fn worlds_fill_the_stated_ranges_and_half_are_mirrored() {
    for (weather, strongest) in [(Weather::Fair, 9.0), (Weather::Storm, 27.0)] {
        let mut mirrored = 0;
        let mut seen = Vec::new();
        for world in (0..20_000).map(|number| unseen(weather).world(number)) {
            let Site {
                pad_x,
                pad_y,
                launch_x,
                launch_y,
            } = world.site;
            let from_start = |x: f32| if pad_x < 60.0 { 120.0 - x } else { x };
            mirrored += i32::from(pad_x < 60.0);
            let pad = pad_x as usize / 2;
            assert!(
                pad_x % 2.0 == 0.0
                    && world.ground[pad - 2..=pad + 2] == [pad_y; 5]
                    && world.ground[pad + 3] != pad_y
            );
            let top = world.ground.into_iter().fold(0.0, f32::max);
            // The ridge's top may fall between two points, 1 m from each, on a flank as steep as
            // 45 in 16.
            assert!(
                (27.0..=47.0).contains(&top) && world.ground.iter().all(|&height| height >= 2.0)
            );
            assert!(f64::from(launch_y) >= ground_at(&world, launch_x.into()) + 4.999);
            assert!((top - 10.0..=top + 5.0).contains(&launch_y));
            seen.push(
                [
                    from_start(pad_x),
                    pad_y,
                    from_start(launch_x),
                    world.winds[7],
                ]
                .map(f64::from),
            );
        }
        assert_near(f64::from(mirrored), 10_000.0, 300.0);
        for (n, range) in [
            [90.0, 108.0],
            [4.0, 20.0],
            [10.0, 25.0],
            [-strongest, strongest],
        ]
        .into_iter()
        .enumerate()
        {
            let [least, most] = crate::plot::extent(seen.iter().map(|values| values[n]));
            let slack = 0.02 * (range[1] - range[0]);
            assert!(
                (range[0]..range[0] + slack).contains(&least)
                    && (range[1] - slack..=range[1]).contains(&most),
                "{least} to {most}"
            );
        }
    }
}

#[test]
fn every_step_of_a_trace_obeys_the_stated_physics_and_endings() {
    let mut endings = [0; 5];
    for flyer in flyers() {
        for (number, genome) in
            (0..).zip(strangers(60).into_iter().chain([champion(Weather::Storm)]))
        {
            let world = unseen(Weather::Storm).world(number);
            let flight = Flight::of(&flyer, unseen(Weather::Storm), &genome, number).unwrap();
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
            assert_eq!(flight.outcome(), expected);
            endings[expected as usize] += 1;
        }
    }
    assert!(endings[1..].iter().all(|&count| count > 0), "{endings:?}");
}

#[test]
fn under_one_per_cent_of_random_genomes_land() {
    let mut flyer = Flyer::new(&Engine::twin()).unwrap();
    let all = Score::sum(
        &flyer
            .scores(unseen(Weather::Fair), &strangers(40_000), 0..5)
            .unwrap(),
    );
    assert!(
        all.landing_rate() < 0.01 && all.landed() > 0,
        "{}",
        all.landing_rate()
    );
}

#[test]
fn with_the_defaults_the_first_landing_comes_early_and_landings_go_on_rising() {
    let mut flyer = Flyer::new(&Engine::twin()).unwrap();
    let mut firsts = Vec::new();
    let mut landed = [0; 4];
    for seed in 1..=30 {
        let mut evolution = Evolution::new(Settings {
            seed,
            ..Settings::default()
        })
        .unwrap();
        for generation in 0..40 {
            let (_, scores) = block_on(evolution.step(&mut flyer, &mut |_| true))
                .unwrap()
                .unwrap();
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
fn the_shipped_champions_land_nearly_everywhere() {
    let mut flyer = Flyer::new(&Engine::twin()).unwrap();
    // They fail 4 and 37 times in a million (docs/lander.md). Each limit is four standard
    // deviations above that.
    for (weather, most_failures) in [(Weather::Fair, 12), (Weather::Storm, 61)] {
        let score = flyer
            .scores(unseen(weather), &[champion(weather)], 0..1_000_000)
            .unwrap()[0];
        assert!(
            score.flights() - score.landed() <= most_failures && score.flights() == 1_000_000,
            "{score:?}"
        );
    }
}

#[test]
fn each_gene_is_the_setting_of_its_name_and_changes_some_flight() {
    assert!(
        Pilot::fields()
            .iter()
            .take(15)
            .map(|field| field.0)
            .eq(GENES.iter().map(|gene| gene.name))
    );
    for mut flyer in flyers() {
        let mut genomes = vec![[0.55; 15]; 16];
        (0..15).for_each(|gene| genomes[gene][gene] = 0.3);
        let scores = flyer
            .scores(unseen(Weather::Fair), &genomes, 0..64)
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
        let fuel = rocket.fuel.clamp(0.0, TANK_S);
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
        prop_assert!((1.0..=2.0).contains(&fitness(a, Site::default(), LANDED, near_a)));
        prop_assert!((0.0..1.0).contains(&fitness(b, Site::default(), other, near_b)));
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
            Site::default(),
            CRASHED,
            nearest,
        );
        prop_assert!(fitness(hover, Site::default(), TIMED_OUT, nearest) < attempt);
        prop_assert!(
            fitness(
                Rocket { fuel: 0.0, ..hover },
                Site::default(),
                CRASHED,
                nearest
            ) < attempt,
            "running dry"
        );
    }
}

#[test]
fn a_flight_is_the_same_alone_in_a_crowd_in_parts_and_on_film() {
    let series = unseen(Weather::Storm);
    let mut genomes = strangers(300);
    genomes[150] = champion(Weather::Storm);
    for mut flyer in flyers() {
        let together = flyer.scores(series, &genomes, 5..8).unwrap();
        let films = [5, 6, 7].map(|world| Flight::film(&flyer, series, &genomes, world).unwrap());
        for place in [0, 127, 128, 150, 299] {
            let alone =
                [5, 6, 7].map(|world| Flight::of(&flyer, series, &genomes[place], world).unwrap());
            assert_eq!(
                Score::sum(alone.iter().map(|flight| &flight.score)),
                together[place]
            );
            assert_eq!(alone[1].frames.last(), films[1][place].frames.last());
            assert_eq!(alone[1].frames[20], films[1][place].frames[10]);
        }
        assert!((0..300).all(
            |place| Score::sum(films.iter().map(|film| &film[place].score)) == together[place]
        ));
    }
}

/// Whichever of the two this machine's adapter is given, another's is given the other.
#[test]
fn one_flight_to_a_thread_and_two_both_fly_as_the_twin_does() {
    let gpu = Engine::open("gpu").unwrap().gpu.unwrap();
    // Neighbours whose flights differ in length, and an odd one at the end.
    let mut genomes = strangers(129);
    genomes
        .iter_mut()
        .step_by(3)
        .for_each(|genome| *genome = champion(Weather::Fair));
    let scoring = FlightSet::scoring(
        unseen(Weather::Fair),
        genomes.iter().map(pilot).collect(),
        0..1,
    );
    let flight_set = FlightSet {
        film_every: Some(6),
        ..scoring
    };
    let twin = super::twin::fly_all(&flight_set);
    let room = flight_set.frames_per_flight();
    for paired in [false, true] {
        let flown =
            crate::gpu::block_on(FlightKernel::new(&gpu, paired).unwrap().start(&flight_set))
                .unwrap();
        for (n, (ours, theirs)) in flown.scores.iter().zip(&twin.scores).enumerate() {
            assert_eq!(ours.outcomes, theirs.outcomes, "flight {n}");
            let film = &flown.frames[n * room..][..room];
            let (flight, rest) = film.split_at(ours.steps.div_ceil(6) as usize + 1);
            assert!(
                flight.iter().all(|frame| frame.ground >= 2.0)
                    && rest.iter().all(|frame| frame.ground == 0.0)
            );
            // A stranger may tumble, which magnifies rounding.
            for (ours, theirs) in flight
                .iter()
                .zip(&twin.frames[n * room..])
                .filter(|_| n % 3 == 0)
            {
                assert_near(f64::from(ours.rocket.x), f64::from(theirs.rocket.x), 0.01);
            }
        }
    }
}

#[test]
fn worlds_differ_by_use_and_past_32_bits() {
    let usual = unseen(Weather::Fair);
    let others = [
        Series {
            purpose: Use::Training,
            ..usual
        }
        .world(0),
        Series {
            purpose: Use::Choosing,
            ..usual
        }
        .world(0),
        Series {
            seed: usual.seed + (1 << 32),
            ..usual
        }
        .world(0),
        usual.world(1 << 32),
    ];
    assert!(
        others
            .iter()
            .all(|other| other.ground != usual.world(0).ground)
    );
    let flight = Flight::of(
        &Flyer::new(&Engine::test_gpu()).unwrap(),
        usual,
        &[0.5; 15],
        1 << 32,
    )
    .unwrap();
    assert_near(
        flight.frames[0].rocket.x.into(),
        others[3].site.launch_x.into(),
        1e-4,
    );
}

#[test]
fn elites_carry_over_and_are_scored_afresh_on_the_new_world() {
    let mut flyer = Flyer::new(&Engine::twin()).unwrap();
    let settings = Settings::default();
    let mut evolution = Evolution::new(settings).unwrap();
    let [(parents, old), (children, new)] = [(); 2].map(|()| {
        block_on(evolution.step(&mut flyer, &mut |_| true))
            .unwrap()
            .unwrap()
    });
    let mut ranked: Vec<usize> = (0..15).collect();
    ranked.sort_by_key(|&place| std::cmp::Reverse(old[place].points));
    for (elite, &place) in ranked[..4].iter().enumerate() {
        assert!(children[elite] == parents[place] && new[elite] != old[place]);
    }
    assert_eq!(
        flyer
            .scores(settings.series(Use::Training), &children, 1..2)
            .unwrap(),
        new
    );
}

#[test]
fn a_run_stopped_inside_a_generation_and_resumed_equals_an_unbroken_one() {
    for (engine, optimizer) in Engine::both().into_iter().flat_map(|engine| {
        [
            (engine.clone(), OptimizerKind::Ga),
            (engine, OptimizerKind::Cmaes),
        ]
    }) {
        let mut flyer = Flyer::new(&engine).unwrap();
        let mut unbroken = Evolution::new(Settings {
            optimizer,
            worlds: 40,
            ..Settings::default()
        })
        .unwrap();
        let mut broken = unbroken.clone();
        for _ in 0..6 {
            block_on(unbroken.step(&mut flyer, &mut |_| true)).unwrap();
            assert!(
                block_on(broken.step(&mut Flyer::new(&engine).unwrap(), &mut |_| false))
                    .unwrap()
                    .is_none()
            );
            broken = serde_json::from_str(&serde_json::to_string(&broken).unwrap()).unwrap();
            block_on(broken.step(&mut flyer, &mut |_| true)).unwrap();
        }
        assert_eq!(broken, unbroken);
    }
}

#[test]
fn a_pilot_survives_its_file_and_a_bad_one_names_its_line() {
    let genome = strangers(1)[0];
    let text = pilot_text(&genome, "a \"quoted\"\ncommand");
    assert_eq!(parse_pilot(&text).unwrap(), genome);
    assert_eq!(
        parse_pilot(&text.replace("genes", "Genes")).unwrap(),
        genome
    );
    for (text, message) in [
        (
            "format = 1\ngenes = [0.5]",
            "line 2: a genome has 15 genes, not 1",
        ),
        ("genes = []", "`format = 1` is missing"),
    ] {
        assert!(parse_pilot(text).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn genomes_are_read_as_spreadsheets_save_them() {
    let genomes = strangers(3);
    let rows = |separator: &str| {
        genomes
            .iter()
            .map(|genome| genome.map(|gene| gene.to_string()).join(separator) + "\n")
            .collect::<String>()
    };
    let numbered: String = rows(",")
        .lines()
        .enumerate()
        .map(|(n, row)| format!("pilot {n},{row}\n"))
        .collect();
    let saved = [
        rows(","),
        format!(
            "Class 7b; 2026\r\n\r\n{};;;\r\n",
            rows(";").replace('.', ",").replace('\n', "\r\n\r\n")
        ),
        format!(
            "0\t1\t2\t3\t4\t5\t6\t7\t8\t9\t10\t11\t12\t13\t14\n{}",
            rows("\t")
        ),
        format!(
            "name,{}\n{numbered}",
            GENES
                .map(|gene| gene.name.to_uppercase().replace('_', " "))
                .join(",")
        ),
    ];
    for text in saved {
        assert_eq!(parse_genomes(&text).unwrap(), genomes, "{text}");
    }
    for (text, message) in [
        (rows(",").replacen("0.", "O.", 1), "line 1: column 1"),
        (rows(",") + "0.5,0.5", "line 4: a genome has 15"),
        (rows(",").replacen("0.", "1.", 1), "line 1: gene 1"),
    ] {
        let error = parse_genomes(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let wrapped: Vec<String> = genomes[0]
        .iter()
        .map(|gene| format!("np.float64({gene})"))
        .collect();
    for first in [
        ["Err:502"; 15].join(","),
        ["\\N"; 15].join(","),
        wrapped.join(","),
    ] {
        let error = parse_genomes(&format!("{first}\n{}", rows(",")))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("line 1: column 1"), "{error}");
    }
    // A first genome that has lost its numbers is no title.
    let header = format!("name,{}", GENES.map(|gene| gene.name).join(","));
    for lost in [
        "nan", "NaN", "-nan", "NA", "N/A", "inf", "-Inf", "#N/A", "#DIV/0!", "null", "None", "?",
        "-",
    ] {
        let all = [lost; 15].join(",");
        let firsts = [
            all.clone(),
            all.replacen(lost, "0.5", 1),
            lost.into(),
            format!("0.5,,,{lost}"),
        ];
        for text in firsts
            .map(|first| format!("Class 7b\n{first}\n{}", rows(",")))
            .into_iter()
            .chain([format!("{header}\nada,{all}\n{numbered}")])
        {
            let error = parse_genomes(&text).unwrap_err().to_string();
            assert!(error.starts_with("line 2: column"), "{text}: {error}");
        }
    }
}

/// One flight as the rules tell it, with no lanes and nothing held over.
fn flown_plainly(pilot: Pilot, world: &super::world::World) -> (u32, u32, u32) {
    use super::pilot::*;
    use super::world::terrain;
    let site = world.site;
    let mut rocket = launch(site);
    let mut air_push = 0.0;
    let mut nearest_squared = 1e9f32;
    for step in 0..MAX_STEPS {
        let [_, highest] = terrain(world.stretch_at(rocket.x), rocket.x);
        let senses = Senses {
            above: rocket.y - highest,
            air_push,
        };
        let lacking = lacking_climb(pilot, rocket, wanted_height(pilot, rocket, site, senses));
        let lean = wanted_lean(
            pilot,
            rocket,
            site,
            wanted_push(pilot, rocket, site, senses),
            lacking,
        );
        let Controls { throttle, gimbal } = steer(pilot, rocket, lean, lacking);

        let second = (step / STEPS_PER_SECOND) as usize;
        let wind = wind_at(
            world.winds[second],
            world.winds[second + 1],
            step % STEPS_PER_SECOND,
        );
        let before = rocket;
        rocket = fly(before, throttle, leverage(before, gimbal), wind);
        air_push = feel(before, rocket, gimbal, air_push);
        nearest_squared = nearest_squared.min(miss_squared(rocket, site));

        let [ground, _] = terrain(world.stretch_at(rocket.x), rocket.x);
        let outcome = ending(rocket, site, ground, step + 1);
        if outcome != FLYING {
            return (
                outcome,
                step + 1,
                super::fitness::points(fitness(rocket, site, outcome, nearest_squared)),
            );
        }
    }
    unreachable!("the clock ends every flight")
}

#[test]
fn the_twins_lanes_give_the_bits_of_one_plain_flight_after_another() {
    let mut genomes = strangers(150);
    genomes
        .iter_mut()
        .step_by(3)
        .for_each(|genome| *genome = champion(Weather::Storm));
    let series = unseen(Weather::Storm);
    let scoring = FlightSet::scoring(series, genomes.iter().map(pilot).collect(), 0..3);
    let set = FlightSet {
        score_each_flight: true,
        ..scoring
    };
    for (flight, score) in super::twin::fly_all(&set).scores.iter().enumerate() {
        let (outcome, steps, points) =
            flown_plainly(set.pilots[flight / 3], &series.world(flight as u64 % 3));
        assert_eq!(
            (
                score.outcomes[outcome as usize - 1],
                score.steps,
                score.points
            ),
            (1, steps.into(), points.into())
        );
    }
}
