//! A batch that sharpens as it runs.

use egui::Ui;

use crate::app::background::Background;
use crate::app::services::Services;
use crate::app::widgets::{self, charts};
use crate::error::Result;
use crate::numbers::{grouped, percent_with_interval, rounded};
use crate::plot::ORANGE;
use crate::race::settings::{MAX_TRIALS, USUAL_TRIALS};
use crate::race::tally::{Finishers, Tally};
use crate::race::{Settings, figures, sweep};

const EARLY_TRIALS: u64 = 20_000;

#[derive(Clone, Default)]
struct SoFar {
    tally: Tally,
    /// Trials and the hare's wins, at ever wider spacing.
    history: Vec<(u64, u64)>,
}

pub(super) struct BatchView {
    pub trials: u64,
    /// Nothing is run, and nothing told, until it is asked for.
    has_begun: bool,
    /// The hare's wins in 100, if the user has guessed; and of which race.
    guess: Option<(u32, Settings)>,
    /// The settings, seed and trials that the job is for.
    job: Option<((Settings, u64, u64), Background<SoFar>)>,
}

fn start(services: &Services, job: sweep::RaceSweep, from: SoFar) -> Background<SoFar> {
    let engine = services.background.clone();
    let mut done = from.tally.trials();
    Background::start(from, move |shared| async move {
        while done < job.trials && shared.go_on() {
            // The first trials go a few at a time, so that the running plot has their points too.
            let until = match done {
                ..EARLY_TRIALS => (done + 1 + done / 8).min(job.trials),
                _ => job.trials,
            };
            let mut batch = job.batch(&engine, done..until);
            while shared.go_on()
                && let Some(slice) = batch.next_slice().await?
            {
                let SoFar { tally, history } = &mut *shared.lock();
                slice.iter().for_each(|scored| tally.add(&scored.tally));
                if history
                    .last()
                    .is_none_or(|&(trials, _)| tally.trials() > trials + trials / 10)
                {
                    history.push((tally.trials(), tally.outcomes[0]));
                }
            }
            done = until;
        }
        Ok(())
    })
}

/// Its wins, and its time; which is only that of its finishers, so those that never finish are told.
fn account(name: &str, wins: u64, times: &Finishers) -> String {
    let median = times
        .median_s
        .map_or(String::new(), |time_s| format!("median {time_s:.2} s"));
    let share = 100.0 * times.unfinished as f64 / (times.finished + times.unfinished) as f64;
    let rest = match (times.unfinished, times.finished) {
        (0, 0) => "no races yet".into(),
        (0, _) => format!("always finished, {median}"),
        (_, 0) => "never finished".into(),
        (unfinished, _) => format!(
            "{} unfinished ({}%), the rest {median}",
            grouped(unfinished),
            rounded(share, 3)
        ),
    };
    format!("{name} {} won, {rest}", grouped(wins))
}

impl BatchView {
    pub fn new(trials: Option<u64>) -> Self {
        Self {
            trials: trials.unwrap_or(USUAL_TRIALS),
            has_begun: false,
            guess: None,
            job: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|(_, job)| job.is_running())
    }

    pub fn finish(&mut self) -> Result<()> {
        self.job.as_mut().map_or(Ok(()), |(_, job)| job.finish())
    }

    pub fn poll(&mut self) -> Result<()> {
        self.job.as_mut().map_or(Ok(()), |(_, job)| job.poll())
    }

    pub fn begin(&mut self) {
        self.has_begun = true;
    }

    fn ask_first(&mut self, ui: &mut Ui, settings: Settings) {
        let [tortoise, hare] = settings.racers().map(|racer| {
            format!(
                "runs at {} a second, and aims about {}° off",
                rounded(racer.step * racer.rate, 3),
                rounded(racer.error, 3)
            )
        });
        ui.heading("Who wins more often?");
        ui.label(format!("The hare {hare}. The tortoise {tortoise}."));
        ui.add_space(8.0);
        ui.horizontal_wrapped(|ui| {
            ui.label("Your guess: of 100 races, the hare wins");
            if widgets::is_phone(ui) {
                ui.end_row();
            }
            ui.spacing_mut().slider_width = 240.0;
            let mut wins = self.guess.map_or(50, |(wins, _)| wins);
            let slider = widgets::slider(ui, "Your guess", egui::Slider::new(&mut wins, 0..=100));
            if slider.changed() || slider.drag_started() || self.guess.is_some() {
                self.guess = Some((wins, settings));
            }
        });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            widgets::count_field(ui, "Trials", &mut self.trials, 1..=MAX_TRIALS, 110.0);
            self.has_begun = ui
                .add(egui::Button::new("Run them").selected(true))
                .clicked();
        });
        widgets::note(
            ui,
            "A trial is one race. Press Play, above, to watch one first.",
        );
    }

    pub fn show(&mut self, ui: &mut Ui, services: &mut Services, settings: Settings, seed: u64) {
        if !self.has_begun {
            return self.ask_first(ui, settings);
        }
        let wanted = (settings, seed, self.trials);
        let whole = sweep::RaceSweep {
            seed,
            trials: self.trials,
            settings,
            ..Default::default()
        };
        if let Some((old, job)) = self.job.take_if(|(old, _)| *old != wanted) {
            // More trials of the same race go on from those that are done.
            let kept = Some(job.lock().clone()).filter(|done| {
                (old.0, old.1) == (settings, seed) && done.tally.trials() <= self.trials
            });
            self.job = Some((
                wanted,
                start(services, whole.clone(), kept.unwrap_or_default()),
            ));
        }
        let (_, job) = self
            .job
            .get_or_insert_with(|| (wanted, start(services, whole.clone(), SoFar::default())));
        let so_far = job.lock().clone();
        let summary = so_far.tally.summary(&settings);
        let done = so_far.tally.trials();

        ui.horizontal_wrapped(|ui| {
            widgets::count_field(ui, "Trials", &mut self.trials, 1..=MAX_TRIALS, 110.0);
            if job.is_running() {
                if ui.button("Stop").clicked() {
                    job.stop();
                }
            } else if done < whole.trials {
                if ui.button("Go on").clicked() {
                    *job = start(services, whole.clone(), so_far.clone());
                }
            } else if ui.button("Ten times as many").clicked() {
                self.trials = (10 * self.trials).min(MAX_TRIALS);
                ui.ctx().request_repaint();
            }
            services.command_button(
                ui,
                "Copy command",
                &format!(
                    "fieldtrial race run --trials {} --seed {seed}{}",
                    done.max(1),
                    settings.flags()
                ),
            );
            if ui.button("Save table…").clicked() {
                let row = serde_json::Value::Object(whole.row(0, &summary));
                services.ask_to_save("Save the batch as CSV", "race.csv", move |path| {
                    crate::files::table::write(path, [row.clone()])
                });
            }
            if ui.button("Save picture…").clicked() {
                let figure = figures::histograms(&settings, &so_far.tally);
                services.ask_to_save(
                    "Save the times, as PNG or SVG",
                    "race-times.png",
                    move |path| crate::plot::save(&figure, path),
                );
            }
        });
        let share = summary.hare_win_rate.map_or("…".into(), |share| {
            percent_with_interval(share, summary.wilson95)
        });
        ui.horizontal_wrapped(|ui| {
            ui.heading(format!("The hare wins {share} of {} trials", grouped(done)));
            if let Some((wins, _)) = self.guess.filter(|(_, of)| *of == settings) {
                ui.colored_label(widgets::ACCENT, format!("You guessed {wins}%"));
            }
        });
        ui.weak(format!(
            "{}   ·   {}   ·   Ties {}   ·   Neither finished {}",
            account("Hare", summary.hare_wins, &summary.hare),
            account("Tortoise", summary.tortoise_wins, &summary.tortoise),
            grouped(summary.ties),
            grouped(summary.undecided),
        ));

        let points = so_far
            .history
            .iter()
            .copied()
            .chain([(done, summary.hare_wins)])
            .filter(|&(trials, _)| trials > 0);
        let shown = [
            charts::narrowing("hare's wins (%)", ORANGE, points),
            figures::histogram(&settings, &so_far.tally, 1),
            figures::histogram(&settings, &so_far.tally, 0),
        ];
        let (count, height) = match widgets::is_phone(ui) {
            true => (1, 150.0),
            false => (3, ui.available_height()),
        };
        ui.columns(count, |columns| {
            let all = shown.iter().zip([&[0.0, 1.0][..], &[], &[]]);
            for (number, (chart, across)) in all.enumerate() {
                charts::chart(&mut columns[number % count], chart, height, across);
            }
        });
    }
}
