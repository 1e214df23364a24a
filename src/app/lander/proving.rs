//! One pilot set aside: to save, to load, to watch, and to test on many new worlds.

use std::sync::mpsc;

use egui::Ui;

use super::show::Show;
use crate::app::background::Background;
use crate::app::services::Services;
use crate::app::widgets;
use crate::error::Result;
use crate::files;
use crate::gpu::block_on;
use crate::lander::batch::{Flyer, MAX_FLIGHTS};
use crate::lander::evolve::{DEFAULT_CHAMPION_WORLDS, Evolution};
use crate::lander::genome::{self, Genome};
use crate::lander::score::Score;
use crate::lander::world::{Series, Use};
use crate::numbers::{grouped, percent_with_interval};

/// What a pilot is called, and its genes.
type Named = (String, Genome);

pub(super) struct PilotTests {
    pilot: Option<Named>,
    /// Pilots that have been loaded or chosen.
    arrivals: (mpsc::Sender<Named>, mpsc::Receiver<Named>),
    choosing: Option<Background<()>>,
    worlds: u64,
    test: Option<(Series, Background<Score>)>,
}

impl PilotTests {
    pub fn new(pilot: Option<Named>) -> Self {
        Self {
            pilot,
            arrivals: mpsc::channel(),
            choosing: None,
            worlds: 100_000,
            test: None,
        }
    }

    pub fn receive(&self, pilot: Named) {
        _ = self.arrivals.0.send(pilot);
    }

    pub fn is_busy(&self) -> bool {
        self.choosing.as_ref().is_some_and(Background::is_running)
            || self.test.as_ref().is_some_and(|(_, job)| job.is_running())
    }

    pub fn wait(&mut self) -> Result<()> {
        self.choosing = None;
        self.test.as_mut().map_or(Ok(()), |(_, job)| job.finish())
    }

    pub fn poll(&mut self) -> Result<()> {
        let ended = self
            .choosing
            .as_mut()
            .map_or(Ok(()), Background::poll)
            .and(self.test.as_mut().map_or(Ok(()), |(_, job)| job.poll()));
        if let Some(pilot) = self.arrivals.1.try_iter().last() {
            self.pilot = Some(pilot);
            self.test = None;
        }
        ended
    }

    fn choices(
        &mut self,
        ui: &mut Ui,
        services: &mut Services,
        evolution: &Evolution,
        shown: Option<&Show>,
    ) {
        let arrive = self.arrivals.0.clone();
        let weather = evolution.settings.weather;
        if ui
            .button("This run's best")
            .on_hover_text("Chosen on 10,000 fresh worlds, not by one lucky flight")
            .clicked()
        {
            let engine = services.background.clone();
            let evolution = evolution.clone();
            let arrive = arrive.clone();
            self.choosing = Some(Background::start((), move |shared| {
                let champion = crate::gpu::block_on(evolution.champion(
                    &mut Flyer::new(&engine)?,
                    DEFAULT_CHAMPION_WORLDS,
                    &mut |_| shared.go_on(),
                ))?;
                if shared.go_on() {
                    _ = arrive.send((
                        format!("The best of {} generations", evolution.history.len()),
                        champion.genes,
                    ));
                }
                Ok(())
            }));
        }
        if let (true, Some(show)) = (ui.button("The leader").clicked(), shown) {
            _ = arrive.send(("A leader".into(), show.genomes[show.leader()]));
        }
        if ui.button("Our champion").clicked() {
            _ = arrive.send((
                format!("Our {} champion", weather.name()),
                genome::champion(weather),
            ));
        }
        if ui.button("Load…").clicked() {
            services.ask_to_open("Load a pilot", move |path| {
                let name = path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
                files::load(path, genome::parse_pilot).map(|genes| _ = arrive.send((name, genes)))
            });
        }
    }

    /// Gives a pilot to watch.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        services: &mut Services,
        evolution: &Evolution,
        shown: Option<&Show>,
    ) -> Option<Genome> {
        widgets::section(ui, "Take a pilot aside");
        ui.horizontal_wrapped(|ui| self.choices(ui, services, evolution, shown));
        if self.choosing.as_ref().is_some_and(Background::is_running) {
            ui.weak("Choosing…");
        }
        let (name, genes) = self.pilot.clone()?;
        ui.separator();
        ui.label(&name);
        let watch = ui.horizontal(|ui| {
            let watch = ui.button("Watch it fly").clicked();
            if ui.button("Save pilot…").clicked() {
                let text = genome::pilot_text(&genes, &format!("the window: {name}"));
                services.ask_to_save("Save the pilot", "pilot.toml", move |path| {
                    files::write(path, &text)
                });
            }
            watch
        });
        ui.horizontal(|ui| {
            match &self.test {
                Some((_, job)) if job.is_running() => {
                    _ = ui.button("Stop").clicked().then(|| job.stop())
                }
                _ => {
                    _ = ui.button("Test").clicked().then(|| {
                        self.start_test(services, evolution.settings.series(Use::Evaluation), genes)
                    })
                }
            }
            widgets::count_field(ui, "on", &mut self.worlds, 1..=MAX_FLIGHTS, 76.0);
            ui.label("worlds");
        });
        if let Some((series, score)) = self
            .test
            .as_ref()
            .map(|(series, job)| (series, *job.lock()))
        {
            let share = percent_with_interval(
                score.landing_rate(),
                crate::stats::wilson95(score.landed(), score.flights()),
            );
            ui.label(format!(
                "Landed in {} of {} new {} worlds: {share}",
                grouped(score.landed()),
                grouped(score.flights()),
                series.weather.name()
            ));
        }
        watch.inner.then_some(genes)
    }

    fn start_test(&mut self, services: &Services, series: Series, genes: Genome) {
        let engine = services.background.clone();
        let worlds = self.worlds;
        let job = Background::start(Score::default(), move |shared| {
            let mut flyer = Flyer::new(&engine)?;
            let mut done = 0;
            while done < worlds {
                let some = done..worlds.min(done + 2000 + done / 20);
                let Some(scores) =
                    block_on(
                        flyer
                            .scores_unless(series, &[genes], some.clone(), &mut |_| shared.go_on()),
                    )?
                else {
                    break;
                };
                shared.lock().add(&scores[0]);
                done = if shared.go_on() { some.end } else { worlds };
            }
            Ok(())
        });
        self.test = Some((series, job));
    }
}
