//! What every job gets, shown on one whose answer is known: the sum of the first n squares.

use std::ops::Range;
use std::task::{Context, Waker};

use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpointer;
use super::shard::Shard;
use super::*;
use crate::gpu::block_on;

#[derive(Clone, Serialize, Deserialize)]
struct Squares {
    count: u64,
}

impl Job for Squares {
    /// How many, and their sum.
    type Totals = (u64, u64);
    type UnderWay = ();
    type Worker = ();

    const WORK: &str = "squares";

    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn units(&self) -> u64 {
        self.count
    }

    fn no_totals(&self, _: u64) -> Result<(u64, u64)> {
        Ok((0, 0))
    }

    fn units_in(&self, totals: &(u64, u64)) -> u64 {
        totals.0
    }

    fn add(&self, totals: &mut (u64, u64), _: Range<u64>, more: (u64, u64)) -> Result<()> {
        *totals = (totals.0 + more.0, totals.1 + more.1);
        Ok(())
    }

    fn work_left(state: &JobState<Self>) -> Result<u64> {
        Ok(state.left().count() as u64)
    }

    async fn start(_: &JobState<Self>, _: &Engine) -> Result<()> {
        Ok(())
    }

    async fn advance(state: &mut JobState<Self>, (): &mut (), watch: &mut Watch<'_>) -> Result<()> {
        let number = state.left().start + 1;
        state.totals = (state.totals.0 + 1, state.totals.1 + number * number);
        watch.go_on(1);
        Ok(())
    }
}

fn sum_of_squares(n: u64) -> u64 {
    n * (n + 1) * (2 * n + 1) / 6
}

#[test]
fn a_shard_that_is_stopped_and_run_again_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let run = |most: u64| {
        let checkpointer =
            Checkpointer::new(Some(folder.path().join("kept.json")), "squares checkpoint");
        let state = JobState::new(
            Squares { count: 100 },
            Some("2/2".parse::<Shard>().unwrap()),
        )
        .unwrap();
        let state = state.or_from_checkpoint(&checkpointer, None).unwrap();
        let mut runner = block_on(Runner::start(state, &Engine::twin(), checkpointer)).unwrap();
        let mut done = 0;
        let is_whole = block_on(runner.finish(&mut |work| {
            done += work;
            done < most
        }));
        runner.save().unwrap();
        (is_whole.unwrap(), done, runner.state.totals.1)
    };
    assert_eq!(
        run(20),
        (false, 20, sum_of_squares(70) - sum_of_squares(50))
    );
    assert_eq!(
        run(1000),
        (true, 30, sum_of_squares(100) - sum_of_squares(50))
    );
}

/// Polls a job to its end as a browser would, and gives its totals as JSON and the count of polls.
fn polled<J: Job>(job: J, engine: &Engine) -> (Value, u64) {
    let mut work = std::pin::pin!(async {
        let mut runner = Runner::of(job, engine).await?;
        runner.finish(&mut |_| true).await?;
        Ok::<_, crate::Error>(json!(runner.state.totals))
    });
    for polls in 1.. {
        if let std::task::Poll::Ready(totals) =
            work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            return (totals.unwrap(), polls);
        }
        std::thread::yield_now();
    }
    unreachable!()
}

fn assert_it_can_be_polled<J: Job>(job: J) {
    for engine in [Engine::twin(), Engine::open("gpu").unwrap()] {
        let (totals, polls) = polled(job.clone(), &engine);
        let [.., waits] = engine.gpu.as_ref().map_or([0; 3], |gpu| gpu.traffic.take());
        assert!(polls > 1 && waits == 0, "{polls} polls, {waits} waits");

        let mut runner = block_on(Runner::of(job.clone(), &engine)).unwrap();
        block_on(runner.finish(&mut |_| true)).unwrap();
        assert_eq!(totals, json!(runner.state.totals));
    }
}

#[test]
fn every_labs_jobs_give_way_and_never_wait_for_their_device() {
    use crate::lander::evolve::{EvolutionPlan, Settings};
    use crate::sheet::scene::{Scene, random::random_scene};

    let vary = vec!["hare-error=60,80".parse().unwrap()];
    assert_it_can_be_polled(crate::race::sweep::RaceSweep {
        seed: 3,
        trials: 2000,
        settings: Default::default(),
        vary,
        ..Default::default()
    });
    assert_it_can_be_polled(EvolutionPlan {
        settings: Settings::default(),
        generations: 3,
        champion_worlds: 1,
    });
    let scene = Scene {
        seconds: 1.2,
        ..random_scene(7, 2.0, 60)
    };
    assert_it_can_be_polled(crate::sheet::sweep::SheetSweep::new(
        vec![("one".into(), scene)],
        1,
        2,
        Vec::new(),
    ));
}
