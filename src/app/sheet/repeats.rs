//! Repeat: what was played, on many seeds, and how much its outcome is a matter of luck.

use egui::Ui;
use serde_json::Value;

use super::stage::Stage;
use crate::app::background::Background;
use crate::app::services::Services;
use crate::app::widgets::{self, charts};
use crate::error::Result;
use crate::numbers::rounded;
use crate::plot::{BLUE, Chart, ORANGE, extent};
use crate::sheet::scene::quantity::Quantity;
use crate::sheet::scene::{Action, Change, Probe, Scene, Tool};
use crate::sheet::sweep::repeats::{Figure, Outcome, next_outcomes};
use crate::stats::Spread;

const MAX_SEEDS: u64 = 10_000;
const ARMS: [&str; 2] = ["This run", "The kept run"];
const BARS: usize = 12;

/// By seed.
type Outcomes = Vec<Outcome>;

pub(super) struct Repeats {
    seeds: u64,
    figure: Figure,
    /// The sheet as it was played, and then any kept run; and the outcomes of each so far.
    job: Option<(Vec<Scene>, Background<Vec<Outcomes>>)>,
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            seeds: 100,
            figure: Figure::Burnt,
            job: None,
        }
    }
}

/// With as many decimals as the interval earns.
fn with_interval(
    Spread {
        mean,
        interval95: [low, high],
        ..
    }: &Spread,
) -> String {
    let decimals = (1.0 - (high - low).log10()).ceil().clamp(0.0, 9.0) as usize;
    format!("{mean:.decimals$} (95% interval {low:.decimals$} to {high:.decimals$})")
}

/// All of a scene that the window can change, but for its luck.
fn play_of(scene: &Scene) -> (&[Action], &[Change], &[Probe], [f64; 2]) {
    (
        &scene.actions,
        &scene.changes,
        &scene.probes,
        [scene.room_c, scene.cell_mm],
    )
}

fn account(values: &[f64], runs: usize) -> String {
    let [least, most] = extent(values.iter().copied());
    let lacking = match runs - values.len() {
        0 => String::new(),
        count => format!(" {count} runs had no such reading."),
    };
    let found = match Spread::of(values) {
        None => "too few values yet.".into(),
        Some(_) if least == most => format!("{} on every seed.", rounded(least, 4)),
        Some(spread) => format!(
            "mean {}. From {} to {}; standard deviation {}.",
            with_interval(&spread),
            rounded(least, 4),
            rounded(most, 4),
            rounded(spread.deviation, 2)
        ),
    };
    found + &lacking
}

fn histograms(label: String, arms: &[Vec<f64>]) -> Chart {
    let [least, most] = extent(arms.iter().flatten().copied());
    // Whole numbers get bars that hold equally many of them.
    let are_whole = arms.iter().flatten().all(|value| value.fract() == 0.0);
    let (start, width) = match are_whole || least == most {
        true => (least - 0.5, ((most - least + 1.0) / BARS as f64).ceil()),
        false => (least, (most - least) / BARS as f64),
    };
    let bar_of = |value: f64| (((value - start) / width) as usize).min(BARS - 1);
    let mut chart = Chart::new(label, "runs").including(&[0.0]);
    chart.counts = true;
    for (values, colour) in arms.iter().zip([ORANGE, BLUE]) {
        let mut counts = vec![0.0; bar_of(most) + 1];
        values
            .iter()
            .for_each(|&value| counts[bar_of(value)] += 1.0);
        let corner = |k: usize| [start + k.div_ceil(2) as f64 * width, 0.0, counts[k / 2]];
        chart = chart.band("", colour, (0..2 * counts.len()).map(corner));
    }
    chart
}

impl Repeats {
    pub fn has_begun(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|(_, job)| job.is_running())
    }

    pub fn poll(&mut self) -> Result<()> {
        self.job.as_mut().map_or(Ok(()), |(_, job)| job.poll())
    }

    /// The outcomes so far are kept.
    pub fn finish(&mut self) -> Result<()> {
        self.job.as_mut().map_or(Ok(()), |(_, job)| job.finish())
    }

    /// Both arms last as long, and have the same seeds.
    fn start(&mut self, services: &Services, played: Scene, kept: Option<&Scene>) {
        let kept = kept.map(|kept| Scene {
            seconds: played.seconds,
            seed: played.seed,
            ..kept.clone()
        });
        let arms = Vec::from_iter([played].into_iter().chain(kept));
        let population = arms[0].population();
        let has_fire = arms[0]
            .actions
            .iter()
            .any(|action| action.tool == Tool::Match);
        self.figure = match arms[0].probes.first() {
            _ if self.job.is_some() => self.figure.clone(),
            _ if has_fire => Figure::Burnt,
            _ if population.ants > 0 => Figure::Crumbs,
            _ if population.larger_animals > 0 => Figure::Eaten,
            Some(probe) if arms[0].notes.lesson.shows(arms[0].notes.graph.axes[1]) => {
                Figure::Probe(probe.name.clone(), arms[0].notes.graph.axes[1])
            }
            _ => Figure::Burnt,
        };
        let (engine, seeds, scenes) = (
            services.background.clone(),
            self.seeds as usize,
            arms.clone(),
        );
        let job = Background::start(vec![Vec::new(); arms.len()], move |shared| async move {
            while shared.go_on() {
                let counts = Vec::from_iter(shared.lock().iter().map(Vec::len).enumerate());
                let Some((arm, done)) = counts
                    .into_iter()
                    .filter(|&(_, done)| done < seeds)
                    .min_by_key(|&(_, done)| done)
                else {
                    break;
                };
                // A few at first, for an early answer.
                let most = (seeds - done).min(done + 2);
                let more =
                    next_outcomes(&engine, &scenes[arm], done, most, &|| shared.go_on()).await?;
                shared.lock()[arm].extend(more);
            }
            Ok(())
        });
        self.job = Some((arms, job));
    }

    fn results(&mut self, ui: &mut Ui, services: &mut Services) {
        let Some((scenes, job)) = &self.job else {
            return;
        };
        let outcomes = job.lock();
        let scene = &scenes[0];
        let runs = outcomes.iter().map(Vec::len).min().unwrap_or(0);
        let so_far = if job.is_running() {
            format!(" of {}", self.seeds)
        } else {
            String::new()
        };
        ui.label(format!(
            "{runs}{so_far} seeds, each to {:.1} s",
            scene.seconds
        ));
        let quantity = scene.notes.graph.axes[1];
        let is_read = quantity != Quantity::Time && scene.notes.lesson.shows(quantity);
        let of_probes = scene
            .probes
            .iter()
            .filter(|_| is_read)
            .map(|probe| Figure::Probe(probe.name.clone(), quantity));
        widgets::choose(
            ui,
            "Count",
            &mut self.figure,
            Figure::OF_THE_SHEET.into_iter().chain(of_probes),
            Figure::label,
        );

        let by_seed = |outcomes: &Outcomes| {
            Vec::from_iter(
                outcomes[..runs]
                    .iter()
                    .map(|outcome| self.figure.of(outcome)),
            )
        };
        let by_seed = Vec::from_iter(outcomes.iter().map(by_seed));
        let arms = Vec::from_iter(
            by_seed
                .iter()
                .map(|values| Vec::from_iter(values.iter().flatten().copied())),
        );
        for ((name, values), colour) in ARMS.into_iter().zip(&arms).zip([ORANGE, BLUE]) {
            ui.colored_label(
                widgets::rgb(colour).lerp_to_gamma(ui.visuals().text_color(), 0.3),
                format!("{name}: {}", account(values, runs)),
            );
        }
        if let [ours, kept] = &by_seed[..] {
            let differences = Vec::from_iter(
                ours.iter()
                    .zip(kept)
                    .filter_map(|(&ours, &kept)| Some(ours? - kept?)),
            );
            if let Some(spread) = Spread::of(&differences) {
                let verdict = match spread.interval95 {
                    _ if spread.deviation < 1e-9 * spread.mean.abs() || spread.deviation == 0.0 => {
                        format!("{} on every seed.", rounded(spread.mean, 4))
                    }
                    [low, high] if low > 0.0 || high < 0.0 => {
                        with_interval(&spread) + ", which is more than luck."
                    }
                    _ => with_interval(&spread) + ", which may be only luck.",
                };
                ui.label(format!("This less the kept: {verdict}"));
            }
        }
        charts::chart(ui, &histograms(self.figure.label(), &arms), 130.0, &[]);
        if ui
            .add_enabled(runs > 0, egui::Button::new("Save a row for each seed…"))
            .clicked()
        {
            let key = self.figure.key();
            let mut header = vec!["seed".into(), key.clone(), format!("kept_{key}")];
            header.truncate(1 + by_seed.len());
            let first_seed = scene.seed;
            services.ask_to_save("Save the repeats, as CSV", "repeats.csv", move |path| {
                let row = |run: usize| {
                    let cells = by_seed
                        .iter()
                        .map(|values| values[run].map(|value| rounded(value, 5)).into());
                    [Value::from(first_seed.wrapping_add(run as u64))]
                        .into_iter()
                        .chain(cells)
                        .collect()
                };
                crate::files::table::write_rows(path, &header, (0..runs).map(row))
            });
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        services: &mut Services,
        stage: &mut Stage,
        kept: Option<&Scene>,
    ) {
        widgets::section(ui, "Was it luck?");
        ui.horizontal(|ui| {
            if let Some((_, job)) = self.job.as_ref().filter(|(_, job)| job.is_running()) {
                ui.button("Stop repeating").clicked().then(|| job.stop());
                ui.spinner();
                return;
            }
            // It comes first, so that a click on the button finds what was just typed.
            widgets::count_field(ui, "Seeds", &mut self.seeds, 5..=MAX_SEEDS, 48.0);
            if ui
                .add_enabled(stage.simulation.now() > 1, egui::Button::new("Repeat"))
                .clicked()
            {
                stage.pause();
                self.start(services, stage.simulation.played(), kept);
            }
        });
        if self.job.is_none() {
            widgets::note(
                ui,
                "Fire and animals go differently each time. This plays all that you did again, up to now, with other luck.",
            );
        }
        let present = [stage.simulation.scene()].into_iter().chain(kept);
        if self
            .job
            .as_ref()
            .is_some_and(|(scenes, _)| !scenes.iter().map(play_of).eq(present.map(play_of)))
        {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "Something has changed since these were repeated:",
            );
        }
        self.results(ui, services);
    }
}
