//! The sheet's kernels beside their twins, to the bit.

use clap::ValueEnum;

use crate::engine::Engine;
use crate::error::Result;
use crate::sheet::draw::view::View;
use crate::sheet::scene::random::random_scene;
use crate::sheet::simulation::{SheetBatch, Simulation};
use crate::trust::{Check, Comparison, Depth, on_both};

pub(crate) const CHECK: Check = Check {
    lab: "sheet",
    twin_runs_jobs: true,
    compare: |engines, seed, depth| Box::pin(compare(engines, seed, depth)),
};

async fn compare(engines: &[Engine; 2], seed: u64, depth: Depth) -> Result<Vec<Comparison>> {
    let steps = depth.choose(72, 150);
    let [ours, theirs] = on_both(engines, async |engine| {
        let scenes = (0..2)
            .map(|n| random_scene(seed.wrapping_add(n), 0.5, steps))
            .collect();
        let mut batch = SheetBatch::new(engine, scenes).await?;
        let mut states = Vec::new();
        for until in [steps / 3, steps] {
            batch.run_to(until, &mut |_| true).await?;
            for sheet in batch.each_sheet() {
                states.push((
                    sheet.census().await?,
                    sheet.fetch_probes()?.arrived().await?,
                    sheet.events().await?,
                ));
            }
        }
        let mut simulation = Simulation::of_batch(batch);
        let mut pictures = Vec::new();
        for &view in View::value_variants() {
            pictures.extend(simulation.fetch_picture(view).arrived().await?);
        }
        Ok((states, pictures))
    })
    .await?;
    let residuals = ours.0.iter().flat_map(|(census, ..)| {
        [&census.ledger.mass, &census.ledger.energy].map(|account| account.residual as f64)
    });
    Ok(vec![
        Comparison::share(
            "sheet, every tool and material: share of states that differ",
            &ours.0,
            &theirs.0,
            PartialEq::ne,
            0.0,
        ),
        Comparison::of("sheet: the ledger's residuals", residuals, 0.0),
        Comparison::share(
            "sheet, every view: share of pixels that differ",
            &ours.1,
            &theirs.1,
            PartialEq::ne,
            0.0,
        ),
    ])
}
