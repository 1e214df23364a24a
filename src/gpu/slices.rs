//! Long work as a stream of short slices, sized by measuring: no watchdog fires, and Ctrl-C is
//! heard soon.

use std::collections::VecDeque;
use std::pin::Pin;
use std::time::Duration;

use web_time::Instant;

use super::waiting::give_way;
use crate::error::Result;

/// A dispatch may outlast its target so as to fill the device, but is never planned to last longer
/// than this. The quickest watchdog allows 0.6 s.
const LONGEST_TARGET: Duration = Duration::from_millis(200);

/// What a slice turned out to cost.
pub(crate) struct Effort {
    /// In the caller's unit. Of a slice that took several dispatches, the work of one.
    pub work: f64,
    /// How long the longest of several dispatches took. It is that which a watchdog times.
    pub longest_dispatch: Option<Duration>,
    /// Whether it was one workgroup, so that its time is that of its slowest thread, and no slice
    /// could be quicker.
    pub is_one_group: bool,
}

impl Effort {
    pub fn of(work: f64) -> Self {
        Self {
            work,
            longest_dispatch: None,
            is_one_group: false,
        }
    }
}

/// A slice that has been started.
pub(crate) type Pending<T> = Pin<Box<dyn Future<Output = Result<(T, Effort)>> + Send>>;

/// The slices under way, oldest first.
pub(crate) struct Slices<T> {
    target: Duration,
    /// How much work should take `target`, in the caller's unit.
    budget: f64,
    least: f64,
    /// The work and the seconds of the last few slices, the later counting more.
    lately: [f64; 2],
    /// The times of the last three slices of one workgroup.
    latencies: [Duration; 3],
    in_flight: usize,
    queue: VecDeque<Pending<T>>,
    /// When work on the next result began. The twin may do a slice's work as it starts it.
    began: Option<Instant>,
}

impl<T> Slices<T> {
    /// `least` is an amount of work that the slowest device does well within `target`.
    pub fn new(target: Duration, in_flight: usize, least: f64) -> Self {
        let latencies = Default::default();
        Self {
            target,
            budget: least,
            least,
            lately: [0.0; 2],
            latencies,
            in_flight,
            queue: VecDeque::new(),
            began: None,
        }
    }

    /// About how much work another slice should have, if there is room for one.
    pub fn room(&mut self) -> Option<f64> {
        self.began.get_or_insert_with(Instant::now);
        (self.queue.len() < self.in_flight).then_some(self.budget)
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn push(&mut self, slice: Pending<T>) {
        self.queue.push_back(slice);
    }

    /// Drops the slices that are under way, and keeps what it has learnt of the device.
    pub fn abandon(&mut self) {
        self.queue.clear();
        self.began = None;
    }

    /// The next result in order. `start` begins a slice of about the work it is given, while any is
    /// left.
    pub async fn next(
        &mut self,
        mut start: impl FnMut(f64) -> Option<Pending<T>>,
    ) -> Result<Option<T>> {
        while let Some(slice) = self.room().and_then(&mut start) {
            self.push(slice);
        }
        self.take().await
    }

    /// The result of the oldest slice. It stays in its place for as long as the device is awaited.
    pub async fn take(&mut self) -> Result<Option<T>> {
        let began = *self.began.get_or_insert_with(Instant::now);
        let ended = match self.queue.front_mut() {
            Some(pending) => Some(pending.await),
            None => None,
        };
        self.queue.pop_front();
        self.began = None;
        let Some((result, effort)) = ended.transpose()? else {
            return Ok(None);
        };
        let took = effort.longest_dispatch.unwrap_or_else(|| began.elapsed());
        log::trace!(
            "a slice of {:.0} units of work took {took:.2?}",
            effort.work
        );
        if effort.is_one_group {
            self.latencies = [self.latencies[1], self.latencies[2], took];
        }
        self.learn(effort.work, took);
        give_way().await;
        Ok(Some(result))
    }

    /// A dispatch lasts as long as its slowest thread, however few there are. If that is over the
    /// target, cutting slices smaller gains no time and idles the device, so the aim becomes twice
    /// a lone workgroup's time. The median ignores one stall, such as a kernel's compilation.
    fn reachable_target(&self) -> Duration {
        let mut latencies = self.latencies;
        latencies.sort();
        self.target.max(LONGEST_TARGET.min(2 * latencies[1]))
    }

    /// One wait may take in the next slice too, and leave that looking free, so the rate is taken
    /// over several. A slice may also have run while the caller was busy, so growth is gradual.
    fn learn(&mut self, work: f64, took: Duration) {
        let [works, seconds] = self.lately;
        self.lately = [0.6 * works + work, 0.6 * seconds + took.as_secs_f64()];
        let fits =
            self.lately[0] * self.reachable_target().as_secs_f64() / self.lately[1].max(1e-6);
        self.budget = fits.min((4.0 * work).max(self.budget)).max(self.least);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_settles_on_what_fits_the_target_and_follows_a_slowdown() {
        let mut slices = Slices::<()>::new(Duration::from_millis(50), 1, 10.0);
        for per_second in [1e6, 1e4] {
            for _ in 0..30 {
                slices.learn(
                    slices.budget,
                    Duration::from_secs_f64(slices.budget / per_second),
                );
            }
            assert!(
                (slices.budget / (0.05 * per_second) - 1.0).abs() < 1e-3,
                "{}",
                slices.budget
            );
        }
    }

    /// The workgroups and the time of each slice on a model device, which runs `width` workgroups
    /// side by side.
    fn slices_on(
        width: f64,
        target_ms: u64,
        group_ms: impl Fn(usize) -> f64,
    ) -> Vec<(f64, Duration)> {
        let mut slices = Slices::new(Duration::from_millis(target_ms), 3, 0.1);
        let mut started = 0;
        let mut start = |budget: f64| -> Option<Pending<_>> {
            let groups = budget.ceil();
            let took = Duration::from_secs_f64(group_ms(started) / 1e3 * (groups / width).max(1.0));
            let effort = Effort {
                work: groups,
                longest_dispatch: Some(took),
                is_one_group: groups == 1.0,
            };
            started += 1;
            Some(Box::pin(async move { Ok(((groups, took), effort)) }))
        };
        (0..400)
            .map(|_| {
                crate::gpu::block_on(slices.next(&mut start))
                    .unwrap()
                    .unwrap()
            })
            .collect()
    }

    #[test]
    fn slices_fill_a_device_whose_slowest_thread_outlasts_the_target() {
        for (width, target_ms, group_ms) in [(4000.0, 6, 17.0), (4000.0, 50, 80.0), (24.0, 6, 60.0)]
        {
            let slices = slices_on(width, target_ms, |_| group_ms);
            assert!(
                slices[200..].iter().all(|&(groups, _)| groups >= width),
                "{slices:?}"
            );
            assert!(
                slices
                    .iter()
                    .all(|(_, took)| took.as_secs_f64() < 2.2 * group_ms / 1e3),
                "{slices:?}"
            );
        }
    }

    #[test]
    fn slices_fill_the_device_again_after_its_threads_have_become_slow() {
        let slices = slices_on(100.0, 6, |number| if number < 50 { 2.0 } else { 20.0 });
        assert!(
            slices[300..].iter().all(|&(groups, _)| groups >= 100.0),
            "{slices:?}"
        );
    }

    #[test]
    fn one_stall_does_not_lengthen_the_slices() {
        let slices = slices_on(100.0, 6, |number| if number == 0 { 3000.0 } else { 0.5 });
        assert!(
            slices[1..].iter().all(|(_, took)| took.as_millis() <= 6),
            "{slices:?}"
        );
    }

    #[test]
    fn slices_stay_short_on_a_driver_whose_wait_takes_in_the_next_slice_too() {
        let mut slices = Slices::<()>::new(Duration::from_millis(50), 2, 10.0);
        let mut pair = [10.0; 2];
        for _ in 0..100 {
            slices.learn(pair[0], Duration::from_secs_f64((pair[0] + pair[1]) / 1e6));
            let next = slices.budget;
            slices.learn(pair[1], Duration::ZERO);
            pair = [next, slices.budget];
            assert!(slices.budget < 0.15 * 1e6, "{pair:?}");
        }
        assert!(pair[0] + pair[1] > 0.05 * 1e6);
    }
}
