//! Each lab as a library: `cargo run --release --example labs`.

use fieldtrial::lander::{self, Weather};
use fieldtrial::sheet::Sheet;
use fieldtrial::{Engine, Error, race};

const PAN: &str = r#"
format = 1
size_mm = [30, 30]
action = [
    { tool = "add", material = "water", grams = 0.05, path_mm = [15, 15], radius_mm = 5 },
    { tool = "hotplate", celsius = 180, path_mm = [15, 15], radius_mm = 10 },
]
probe = { name = "pan", at_mm = [15, 15] }
"#;

fn main() -> Result<(), Error> {
    let engine = Engine::open("auto")?;

    let mut settings = race::Settings::default();
    settings.hare_error = 85.0;
    let races = race::run(&engine, &settings, 1, 100_000)?;
    println!("the hare won {} of {} races", races.hare_wins, races.trials);

    let flights = lander::evaluate(
        &engine,
        &lander::champion(Weather::Fair),
        Weather::Storm,
        1,
        10_000,
    )?;
    println!(
        "the fair-weather pilot landed in {:.1}% of storms",
        100.0 * flights.landing_rate
    );

    let mut sheet = Sheet::from_scene(&engine, PAN)?;
    for seconds in [1.0, 10.0, 40.0] {
        sheet.run_to(seconds)?;
        let pan = sheet.probe("pan")?;
        println!(
            "after {seconds} s the pan is at {:.0} °C, with {:.2} mg of water",
            pan.temperature_c,
            1e3 * pan.water_g
        );
    }
    Ok(())
}
