//! A flight is the same however it is computed.

use super::*;
use crate::gpu::packing::waves::turns_spent;
use crate::lander::ending::Ending;
use crate::lander::episode::Episode;
use crate::lander::flight_set::{FlightSet, Listing};
use crate::lander::senses::{Reading, act, observe};
use crate::lander::{genome, law, twin};

#[test]
fn a_flight_is_the_same_alone_in_a_crowd_in_parts_and_on_film() {
    let series = unseen(Weather::Storm);
    let mut genomes = strangers(300);
    genomes[150] = champion(Weather::Storm);
    for mut flyer in flyers() {
        let together = flyer.scores(series, &crew(&genomes), 5..8).unwrap();
        let films = [5, 6, 7].map(|world| {
            crate::gpu::block_on(Flight::film(&mut flyer, series, &crew(&genomes), world)).unwrap()
        });
        for place in [0, 127, 128, 150, 299] {
            let alone = [5, 6, 7].map(|world| {
                Flight::of(&mut flyer, series, &lawful(genomes[place].clone()), world).unwrap()
            });
            assert_eq!(
                Score::sum(&alone.each_ref().map(|flight| flight.ending.score())),
                together[place]
            );
            assert_eq!(alone[1].frames.last(), films[1][place].frames.last());
            assert_eq!(alone[1].frames[20], films[1][place].frames[10]);
        }
        assert!((0..300).all(|place| Score::sum(
            &films.each_ref().map(|film| film[place].ending.score())
        ) == together[place]));
    }
}

/// Whichever of the two this machine's adapter is given, another's is given the other.
#[test]
fn one_flight_to_a_thread_and_two_both_fly_as_the_twin_does() {
    // Neighbours whose flights differ in length, and an odd one at the end.
    let mut genomes = strangers(129);
    genomes
        .iter_mut()
        .step_by(3)
        .for_each(|genome| *genome = champion(Weather::Fair));
    let scoring = FlightSet::scoring(unseen(Weather::Fair), crew(&genomes), 0..1);
    let flight_set = FlightSet {
        film_every: Some(6),
        ..scoring
    };
    let twin = twin::fly_all(&flight_set);
    let room = flight_set.frames_per_flight();
    for engine in Engine::with_either_kernels() {
        let flown = block_on(Flyer::new(&engine).fly(&flight_set)).unwrap();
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

/// Alone, a flight never changes threads. The noise and the seven-step decisions are there because
/// they too must be handed over.
#[test]
fn a_packed_flight_has_the_bits_of_one_that_flies_alone() {
    let [_, packed] = Engine::with_either_kernels();
    let mut flyer = Flyer::new(&packed);
    let noisy = unseen(Conditions {
        sensor_noise: 0.01,
        ..Weather::Storm.into()
    });
    let networks = Vec::from_iter((0..3).map(|number| random_network(&[3], 7, number)));
    let genomes = Vec::from_iter(networks.iter().map(|pilot| pilot.genes.clone()));
    let mut laws = strangers(3);
    laws[1] = champion(Weather::Storm);
    for crew in [crew(&laws), Crew::of(networks[0].controller, &genomes)] {
        let mut endings = |worlds| {
            let set = FlightSet {
                listing: Listing::All,
                ..FlightSet::scoring(noisy, crew.clone(), worlds)
            };
            let flown = block_on(flyer.fly(&set)).unwrap();
            let nameless = |ending| Ending {
                flight: 0,
                ..ending
            };
            Vec::from_iter(flown.endings.into_iter().map(nameless))
        };
        let together = endings(0..100);
        for world in (0..100).step_by(9) {
            let expected = [0, 100, 200].map(|first| together[first + world as usize]);
            assert_eq!(endings(world..world + 1), expected, "world {world}");
        }
    }
}

#[test]
fn a_slice_has_no_more_worlds_than_fit_a_buffer() {
    let mut gpu = crate::gpu::adapters::Adapters::find().open(0).unwrap();
    // A world of 20 s is 149 words.
    gpu.max_buffer_bytes = 100 * 149 * 4;
    let mut cramped = Engine::on(gpu.into());
    cramped.takes_kernels_for_hardware = true;
    let (series, crew) = (unseen(Weather::Fair), crew(&[champion(Weather::Fair)]));
    let mut slices = Vec::new();
    let go_on = &mut |flights| {
        slices.push(flights);
        true
    };
    let in_slices = block_on(Flyer::new(&cramped).scores_unless(series, &crew, 0..250, go_on));
    assert_eq!(slices, [100, 100, 50]);
    let [_, roomy] = Engine::with_either_kernels();
    let at_once = Flyer::new(&roomy).scores(series, &crew, 0..250);
    assert_eq!(in_slices.unwrap(), Some(at_once.unwrap()));
}

/// `docs/gpus.md` quotes this.
#[test]
fn packing_keeps_nine_lanes_in_ten_busy() {
    let set = FlightSet {
        listing: Listing::All,
        ..FlightSet::scoring(
            unseen(Weather::Fair),
            crew(&[champion(Weather::Fair)]),
            0..8192,
        )
    };
    let steps = Vec::from_iter(
        twin::fly_all(&set)
            .endings
            .iter()
            .map(|ending| ending.steps),
    );
    let busy = f64::from(steps.iter().sum::<u32>());
    for width in [32, 64] {
        let [unpacked, packed] =
            [u32::MAX, 60].map(|lap| busy / f64::from(turns_spent(&steps, width, |_| lap)));
        println!("lander, waves of {width}: {unpacked:.3} busy unpacked, {packed:.3} packed");
        assert!(packed >= 0.9);
    }
}

fn decide(pilot: &Pilot, episode: &Episode) -> Controls {
    let (rocket, senses) = (episode.now().rocket, episode.now().senses);
    let (site, task) = (episode.world.site, episode.task);
    if let Some(shape) = pilot.controller.shape() {
        let seen = observe(Reading { rocket, senses }, site, task);
        let action = shape.activations(&pilot.genes, seen).pop().unwrap();
        return act(action[0], action[1]);
    }
    let own = law::adapted(genome::law(&pilot.genes), task);
    let lacking = law::lacking_climb(own, rocket, law::wanted_height(own, rocket, site, senses));
    let push = law::wanted_push(own, rocket, site, senses);
    let lean = law::wanted_lean(own, rocket, site, task, push, lacking);
    law::steer(own, rocket, task, lean, lacking)
}

/// One flight as the rules tell it, with no lanes and nothing held over.
fn flown_plainly(pilot: &Pilot, series: Series, world: u64) -> Ending {
    let every = pilot
        .controller
        .shape()
        .map_or(1, |shape| shape.decide_every);
    let mut episode = Episode::new(series, world);
    let mut controls = Controls::default();
    while episode.is_flying() {
        if episode.flight.ending.steps.is_multiple_of(every) {
            controls = decide(pilot, &episode);
        }
        episode.step(controls);
    }
    episode.flight.ending
}

#[test]
fn the_twins_lanes_give_the_bits_of_one_plain_flight_after_another() {
    let mut laws: Vec<Pilot> = strangers(150).into_iter().map(lawful).collect();
    laws.iter_mut()
        .step_by(3)
        .for_each(|pilot| pilot.genes = champion(Weather::Storm));
    let networks = |hidden: &[u64], every| {
        Vec::from_iter((0..50).map(|number| random_network(hidden, every, number)))
    };
    let mars = Conditions {
        gravity: 3.71,
        spread: 0.2,
        time_limit: 31.0,
        ..Conditions::default()
    };
    for (pilots, conditions, worlds) in [
        (laws.clone(), Weather::Storm.into(), 3),
        (laws, mars, 2),
        (networks(&[7, 5, 3], 7), mars, 3),
        (networks(&[], 1), Weather::Storm.into(), 33),
        (vec![neural_champion()], Weather::Storm.into(), 150),
    ] {
        let series = unseen(conditions);
        let genomes = Vec::from_iter(pilots.iter().map(|pilot| pilot.genes.clone()));
        let set = FlightSet {
            listing: Listing::All,
            ..FlightSet::scoring(series, Crew::of(pilots[0].controller, &genomes), 0..worlds)
        };
        let endings = twin::fly_all(&set).endings;
        assert_eq!(endings.len(), set.flights());
        for (flight, ending) in endings.into_iter().enumerate() {
            let plain = flown_plainly(&pilots[set.pilot_of(flight)], series, set.world_of(flight));
            assert_eq!(
                Ending {
                    flight: 0,
                    ..ending
                },
                plain
            );
        }
    }
}
