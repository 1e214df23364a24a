//! A pilot's test on many new worlds, with a list of its failures.

use std::collections::BTreeMap;

use egui::Ui;

use crate::app::background::Background;
use crate::app::widgets;
use crate::engine::Engine;
use crate::lander::batch::{Flyer, Listed};
use crate::lander::crew::Crew;
use crate::lander::ending::Cause;
use crate::lander::flight_set::Listing;
use crate::lander::pilot::Pilot;
use crate::lander::world::Series;
use crate::numbers::{grouped, percent_with_interval};
use crate::stats::{share, wilson95};

/// Of each cause, so that a common one cannot crowd out a rare one.
const MOST_LISTED: usize = 10_000;

#[derive(Default)]
pub(super) struct Findings {
    flights: u64,
    /// How many flights each has ended, and their first worlds.
    failures: BTreeMap<Cause, (u64, Vec<u64>)>,
}

pub(super) struct Trial {
    pub job: Background<Findings>,
    series: Series,
}

impl Trial {
    pub fn start(engine: &Engine, series: Series, pilot: &Pilot, worlds: u64) -> Self {
        let engine = engine.clone();
        let crew = Crew::from(pilot);
        let job = Background::start(Findings::default(), move |shared| async move {
            let listener = &mut |flights, failures: &[Listed]| {
                let mut findings = shared.lock();
                findings.flights += flights;
                for failure in failures {
                    let Some(cause) = failure.ending.cause(series.task()) else {
                        continue;
                    };
                    let (count, worlds) = findings.failures.entry(cause).or_default();
                    *count += 1;
                    if worlds.len() < MOST_LISTED {
                        worlds.push(failure.world);
                    }
                }
                shared.go_on()
            };
            let flights = (series, &crew, 0..worlds);
            let totals = &mut [Default::default()];
            Flyer::new(&engine)
                .add_scores(flights, Listing::Failures, totals, listener)
                .await
                .map(drop)
        });
        Self { job, series }
    }

    /// Gives the world of a failure that was clicked.
    pub fn show(&self, ui: &mut Ui, open_world: u64) -> Option<u64> {
        let Findings { flights, failures } = &*self.job.lock();
        let landed = flights - failures.values().map(|(count, _)| count).sum::<u64>();
        let rate = share(landed, *flights).unwrap_or(0.0);
        ui.label(format!(
            "Landed in {} of {} new {} worlds: {}",
            grouped(landed),
            grouped(*flights),
            self.series.conditions.weather.name(),
            percent_with_interval(rate, wilson95(landed, *flights))
        ));
        if !failures.is_empty() {
            widgets::section(ui, "Failures");
        }
        let mut clicked = None;
        for (cause, (count, worlds)) in failures {
            let title = format!("{}: {}", cause.in_words(), grouped(*count));
            let header = egui::CollapsingHeader::new(title).id_salt(cause.name());
            header.default_open(true).show(ui, |ui| {
                let list = egui::ScrollArea::vertical()
                    .max_height(92.0)
                    .auto_shrink([false, true]);
                list.show_rows(
                    ui,
                    ui.spacing().interact_size.y,
                    worlds.len(),
                    |ui, rows| {
                        for &world in &worlds[rows] {
                            if ui
                                .selectable_label(world == open_world, format!("World {world}"))
                                .clicked()
                            {
                                clicked = Some(world);
                            }
                        }
                    },
                );
                if *count > worlds.len() as u64 {
                    widgets::note(
                        ui,
                        &format!("These are the first {}.", grouped(worlds.len() as u64)),
                    );
                }
            });
        }
        clicked
    }
}
