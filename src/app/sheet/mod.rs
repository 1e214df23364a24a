//! The sheet's tab: a sandbox, a gallery of scenes, experiments, and the list of sources.

mod appliances;
mod autosave;
mod brush;
mod canvas;
mod experiments;
mod facts;
mod finger;
mod gallery;
mod graph;
mod history;
mod icons;
mod inspector;
mod live;
mod mixer;
mod palette;
mod pasting;
mod preparing;
mod probes;
mod records;
mod remarks;
mod repeats;
mod sandbox;
mod sources;
mod stage;
mod state_hash;
mod variation;
mod what_if;

use egui::Ui;

use super::Opening;
use super::services::Services;
use crate::error::Result;
use crate::sheet::save::Start;
use crate::sheet::scene::Scene;
use crate::sheet::scene::shipped::{self, SCENES};
use stage::Stage;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Sandbox,
    Gallery,
    Experiments,
    Sources,
}

pub(super) struct SheetLab {
    page: Page,
    seed: Option<u64>,
    sandbox: sandbox::Sandbox,
    gallery: gallery::Gallery,
    /// Set up when first shown.
    experiments: Option<experiments::Experiments>,
    sources: sources::SourcesPage,
}

impl SheetLab {
    pub fn new(services: &Services, start: Option<Start>, seed: Option<u64>) -> Result<Self> {
        let start = start.map_or_else(|| shipped::named(SCENES[0].0).map(Start::from), Ok)?;
        Ok(Self {
            page: Page::Sandbox,
            seed,
            sandbox: sandbox::Sandbox::new(services, &start.seeded(seed))?,
            gallery: gallery::Gallery::default(),
            experiments: None,
            sources: sources::SourcesPage::default(),
        })
    }

    /// The sheet that is in sight.
    fn stage(&self) -> Option<&Stage> {
        match self.page {
            Page::Sandbox => Some(&self.sandbox.stage),
            Page::Experiments => self
                .experiments
                .as_ref()
                .map(|experiments| &experiments.stage),
            _ => None,
        }
    }
}

impl super::Lab for SheetLab {
    fn speed(&self) -> f64 {
        self.stage().map_or(0.0, |stage| stage.playback.rate())
    }

    fn play(&mut self, services: &mut Services, seconds: f64) -> Result<f64> {
        match (self.page, &mut self.experiments) {
            (Page::Sandbox, _) => self.sandbox.play(services, seconds),
            (Page::Experiments, Some(experiments)) => experiments.stage.play(services, seconds),
            _ => Ok(0.0),
        }
    }

    fn pages(&mut self, ui: &mut Ui) {
        let pages = [
            Page::Sandbox,
            Page::Gallery,
            Page::Experiments,
            Page::Sources,
        ];
        for (page, name) in pages
            .into_iter()
            .zip(["Sandbox", "Gallery", "Experiments", "Sources"])
        {
            if ui.selectable_value(&mut self.page, page, name).clicked() {
                self.sources.only = None;
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Result<()> {
        let cited = match self.page {
            Page::Sandbox => self.sandbox.show(ui, services)?,
            Page::Gallery => {
                if let Some(start) = self.gallery.show(ui, &self.sandbox.autosave)? {
                    self.receive(services, Opening::Sheet(Some(start)))?;
                }
                None
            }
            Page::Experiments => match &mut self.experiments {
                Some(experiments) => experiments.show(ui, services)?,
                empty => empty
                    .insert(experiments::Experiments::new(
                        services,
                        self.seed.unwrap_or(1),
                    )?)
                    .show(ui, services)?,
            },
            Page::Sources => {
                self.sources.show(ui);
                None
            }
        };
        if cited.is_some() {
            self.page = Page::Sources;
            self.sources = sources::SourcesPage::at(cited);
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        let counting = self.page == Page::Experiments
            && self.experiments.as_ref().is_some_and(|one| one.is_busy());
        let comparing = self.page == Page::Sandbox && self.sandbox.is_busy();
        counting
            || comparing
            || self
                .stage()
                .is_some_and(|stage| stage.is_busy() || stage.awaits_its_device())
    }

    fn pause(&mut self) {
        self.sandbox.stage.pause();
        self.experiments
            .iter_mut()
            .for_each(|experiments| experiments.stage.pause());
    }

    fn receive(&mut self, services: &mut Services, opening: Opening) -> Result<()> {
        if let Opening::Sheet(Some(start)) = opening {
            self.sandbox.open(services, &start.seeded(self.seed))?;
            self.page = Page::Sandbox;
        }
        Ok(())
    }

    fn keep(&mut self, closing: bool) -> Result<Option<std::time::Duration>> {
        self.sandbox.autosave.tend(&mut self.sandbox.stage, closing)
    }

    fn to_share(&self) -> Vec<(&'static str, Opening)> {
        let scenes = match (self.page, &self.experiments) {
            (Page::Experiments, Some(experiments)) => {
                vec![(
                    "This experiment's sheet",
                    experiments.stage.simulation.played(),
                )]
            }
            _ => self.sandbox.to_share(),
        };
        let as_opening = |(what, scene): (_, Scene)| (what, Opening::Sheet(Some(scene.into())));
        scenes.into_iter().map(as_opening).collect()
    }

    fn move_to(&mut self, services: &Services) -> Result<()> {
        // Its pictures were on the device that drew.
        self.gallery = Default::default();
        self.experiments
            .iter_mut()
            .try_for_each(|experiments| experiments.move_to(services))?;
        self.sandbox.move_to(services)
    }
}
