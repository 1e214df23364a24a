//! The sheet, measured while it runs. Long scenes run on the twin; `exactness` shows that a GPU
//! gives the same bits.

mod air;
mod animals;
mod ants;
mod apparatus;
mod calorimetry;
mod catalogues;
mod chemistry;
mod coverage;
mod devices;
mod emergence;
mod exactness;
mod experiments;
mod fields;
mod fire;
mod foam;
mod foods;
mod frying;
mod heat;
mod lessons;
mod matter;
mod metals;
mod never_waiting;
mod own_materials;
mod pictures;
mod plain_rules;
mod pools;
mod saves;
mod scenes;
mod settings;
mod solutions;
mod sources;
mod walls;

use glam::DVec2;

use crate::engine::Engine;
use crate::sheet::layout::step_at;
use crate::sheet::measure::Reading;
use crate::sheet::scene::Scene;
use crate::sheet::scene::area::Area;
use crate::sheet::simulation::Simulation;

/// A scene's text, from its top keys and its actions. In each, `;` parts the keys, and an action
/// starts with its tool, its path and its radius.
fn text(top: &str, actions: &[&str]) -> String {
    let action = |action: &&str| {
        let [tool, path, radius, rest] = format!("{action};")
            .splitn(4, ';')
            .map(String::from)
            .collect::<Vec<_>>()
            .try_into()
            .unwrap();
        let tool = tool
            .split_once(' ')
            .map_or(format!("'{tool}'"), |(grams, material)| {
                format!("'add'; grams = {grams}; material = '{material}'")
            });
        format!(";[[action]];tool = {tool};path_mm = {path};radius_mm = {radius};{rest}")
    };
    format!(
        "format = 1;{top}{}",
        actions.iter().map(action).collect::<String>()
    )
    .replace(';', "\n")
}

/// No loss to the room, and no drying.
const SEALED: &str = "[facts]; heat.loss_w_m2_k = 0; heat.loss_growth_w_m2_k2 = 0; \
                      liquid.drying_g_m2_s = 0; liquid.steaming_g_m2_s = 0";

struct TestSheet(Simulation);

impl TestSheet {
    /// An action's tool may be given as "0.3 oil", to add that many grams.
    fn new(top: &str, actions: &[&str]) -> Self {
        Self::of(&Engine::twin(), Scene::parse(&text(top, actions)).unwrap())
    }

    /// A sheet of 8 × 8 mm, all of which each action covers: one well-mixed pan.
    fn pan(top: &str, actions: &[&str]) -> Self {
        let everywhere = |action: &&str| format!("{action};").replacen(';', "; [4, 4]; 9;", 1);
        let actions: Vec<String> = actions.iter().map(everywhere).collect();
        Self::new(
            &format!("size_mm = [8, 8]; cell_mm = 1; {top}"),
            &actions.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    }

    fn of(engine: &Engine, scene: Scene) -> Self {
        Self(Simulation::new(engine, scene).unwrap())
    }

    fn at(&mut self, seconds: f64) -> &mut Self {
        assert!(self.0.run_to(step_at(seconds), &mut |_| true).unwrap());
        self
    }

    fn read(&self, at_mm: impl Into<DVec2>, radius_mm: f64) -> Reading {
        self.read_area(Area::disk(at_mm.into(), radius_mm))
    }

    fn read_area(&self, area: Area) -> Reading {
        self.0
            .sheet()
            .fetch_readings(&[area])
            .unwrap()
            .wait()
            .unwrap()
            .remove(0)
    }

    /// Something of the cells, interpolated between their middles.
    fn between_cells(&self, at_mm: DVec2, of: impl Fn(Reading) -> f64) -> f64 {
        let cell_mm = self.0.scene().cell_mm;
        let from_middles = at_mm / cell_mm - 0.5;
        let corner = |corner: DVec2| {
            let cell = from_middles.floor() + corner;
            let weight = (1.0 - (from_middles - cell).abs()).element_product();
            weight * of(self.read((cell + 0.5) * cell_mm, 0.001))
        };
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(corner)
            .iter()
            .sum()
    }

    fn all(&self) -> Reading {
        self.read([0.0, 0.0], 1e5)
    }

    /// Of one component, on the whole sheet.
    fn grams(&self, name: &str) -> f64 {
        let components = &self.0.scene().catalogue.components;
        self.all().grams[components
            .iter()
            .position(|component| component.name == name)
            .unwrap()]
    }

    fn events(&self, kind: &str) -> usize {
        self.0
            .events()
            .unwrap()
            .iter()
            .filter(|event| event.kind.to_string() == kind)
            .count()
    }

    /// How far from `centre`, at an angle, `holds` stops being true.
    fn reach(&self, centre: [f64; 2], degrees: f64, holds: impl Fn(Reading) -> bool) -> f64 {
        let along = |mm: f64| DVec2::from(centre) + DVec2::from_angle(degrees.to_radians()) * mm;
        (0..2000)
            .map(|tenths| f64::from(tenths) / 10.0)
            .find(|&mm| !holds(self.read(along(mm), 0.001)))
            .unwrap()
    }
}

/// Whatever a test does, the ledger balances and nothing has wrapped.
impl Drop for TestSheet {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let census = self.0.census().unwrap();
            assert_eq!(
                (
                    census.ledger.mass.residual,
                    census.ledger.energy.residual,
                    census.ledger.gases.residual,
                    census.least
                ),
                (0, 0, 0, 0)
            );
        }
    }
}
