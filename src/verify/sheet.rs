//! The sheet's kernels, to the bit.

use clap::ValueEnum;

use super::{Comparison, on_both};
use crate::engine::Engine;
use crate::error::Result;
use crate::sheet::picture::View;
use crate::sheet::simulation::Simulation;
use crate::sheet::trial::jumble;

pub(super) fn compare(engines: &[Engine; 2], seed: u64) -> Result<Vec<Comparison>> {
    const STEPS: i32 = 150;
    let [ours, theirs] = on_both(engines, |engine| {
        let mut simulation =
            Simulation::of_many(engine, (0..2).map(|n| jumble(seed.wrapping_add(n), 0.5, STEPS)).collect(), false)?;
        let mut states = Vec::new();
        for until in [STEPS / 3, STEPS] {
            simulation.run_to(until, &mut |_| true)?;
            for sheet in 0..2 {
                states.push((simulation.census(sheet)?, simulation.probes(sheet)?, simulation.events(sheet)?));
            }
        }
        let pictures: Vec<Vec<i32>> =
            View::value_variants().iter().map(|&view| simulation.picture(view)).collect::<Result<_>>()?;
        Ok((states, pictures.concat()))
    })?;
    let residuals = ours
        .0
        .iter()
        .flat_map(|(census, ..)| [&census.ledger.mass, &census.ledger.energy].map(|account| account.residual as f64));
    Ok(vec![
        Comparison::share(
            "sheet, every tool and material: share of states that differ",
            &ours.0,
            &theirs.0,
            PartialEq::ne,
            0.0,
        ),
        Comparison::of("sheet: the ledger's residuals", residuals, 0.0),
        Comparison::share("sheet, every view: share of pixels that differ", &ours.1, &theirs.1, PartialEq::ne, 0.0),
    ])
}
