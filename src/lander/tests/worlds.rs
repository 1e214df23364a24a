//! Ground, pad, launch and wind.

use super::*;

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
        &mut Flyer::new(&Engine::test_gpu()),
        usual,
        &lawful(vec![0.5; 15]),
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
fn worlds_that_are_drawn_side_by_side_are_those_drawn_alone() {
    let series = Series::unseen(11, crate::lander::Weather::Fair);
    let numbers = [5, 0, u64::MAX, 1 << 40, 6];
    let mut worlds = Vec::new();
    series.add_worlds(&numbers, &mut worlds);
    assert_eq!(worlds.len(), numbers.len());
    for (world, number) in worlds.iter().zip(numbers) {
        let alone = series.world(number);
        assert_eq!((world.site, world.forces), (alone.site, alone.forces));
        assert_eq!((world.ground, world.winds), (alone.ground, alone.winds));
    }
}
