//! The twins, under criterion: `cargo bench`.

use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput};
use fieldtrial::lander::{self, Weather};
use fieldtrial::sheet::Sheet;
use fieldtrial::{Engine, Error, race};

fn main() -> Result<(), Error> {
    let twin = Engine::open("cpu")?;
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("twin");
    group.warm_up_time(Duration::from_secs(1));

    group.throughput(Throughput::Elements(500_000));
    group.bench_function("race trials", |bench| {
        bench.iter(|| race::run(&twin, &race::Settings::default(), 1, 500_000))
    });

    let fly = || {
        lander::evaluate(
            &twin,
            &lander::champion(Weather::Fair),
            Weather::Fair,
            1,
            50_000,
        )
    };
    group.throughput(Throughput::Elements(fly()?.flight_steps));
    group.bench_function("lander steps", |bench| bench.iter(fly));

    group.throughput(Throughput::Elements(6));
    for name in ["heat", "all", "ants", "small"] {
        let laid_out = || {
            let mut sheet = Sheet::open(&twin, format!("benches/scenes/{name}.toml"))?;
            sheet.run_to(0.1).map(|()| sheet)
        };
        laid_out()?;
        let six_steps = |sheet: &mut Result<Sheet, Error>| {
            sheet.iter_mut().try_for_each(|sheet| sheet.run_to(0.2))
        };
        group.bench_function(format!("sheet steps, {name}"), |bench| {
            bench.iter_batched_ref(laid_out, six_steps, BatchSize::PerIteration)
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
