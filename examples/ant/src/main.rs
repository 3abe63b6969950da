//! btlab's commands for the ant, and one of its own.

use std::error::Error;
use std::path::PathBuf;

use ant::Meadow;
use ant::effort::Runs;
use clap::Parser;

const EFFORT: &str = "Measure Koza's effort of the search, beside that of random trees";
const TRAIL: &str = "The trail to eat, in the place of the built-in one";

#[derive(Parser)]
#[command(about = EFFORT)]
struct Measure {
    /// The experiment file or its folder, or `built-in` [default: that of the current folder or the project
    /// round it, or else the built-in one]
    experiment: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = TRAIL)]
    trail: Option<String>,
    #[command(flatten)]
    runs: Runs,
    /// Change one setting, such as evolution.population=100. It can be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the result as one JSON value
    #[arg(long)]
    json: bool,
}

fn measure(
    Measure { experiment, trail, runs, set, json }: Measure,
) -> Result<String, Box<dyn Error>> {
    let trail = trail.map(|path| format!("world.trail={}", serde_json::Value::from(path)));
    let settings = Vec::from_iter(trail.into_iter().chain(set));
    let (experiment, world) = bt_lab::load_experiment::<Meadow>(experiment.as_deref(), &settings)?;
    let (search, random) =
        (runs.of_search(&experiment, &world)?, runs.of_chance(&experiment, &world)?);
    Ok(if json {
        format!("{:#}\n", serde_json::json!({ "search": search, "random": random }))
    } else {
        format!("The search:    {search}\nRandom trees:  {random}\n")
    })
}

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<Meadow>::new()
        .with_file_flag("trail", TRAIL)
        .with_command("effort", EFFORT, |words| measure(Measure::parse_from(words)))
        .main()
}
