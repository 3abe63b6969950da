//! The ant's command line: all of btlab's commands, plus the flag `--trail` and the command
//! `effort`.
//!
//! A game that needs no extras can use `bt_lab::main::<Meadow>()` as its whole `main`.

use std::error::Error;
use std::path::PathBuf;

use ant::Meadow;
use ant::effort::Runs;
use clap::Parser;

const EFFORT: &str = "Measure Koza's effort of the search and of random trees";
const TRAIL: &str = "A trail file to use instead of the built-in trail";

#[derive(Parser)]
#[command(about = EFFORT)]
struct Measure {
    /// The experiment file, its folder, or `built-in` [default: the experiment of the current
    /// folder or the project that contains it, or else the built-in one]
    experiment: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = TRAIL)]
    trail: Option<String>,
    #[command(flatten)]
    runs: Runs,
    /// Change one setting, such as evolution.patience=5. It can be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the result as one JSON value
    #[arg(long)]
    json: bool,
}

/// Runs the command `effort`, and returns the text to print.
fn measure(arguments: Measure) -> Result<String, Box<dyn Error>> {
    let Measure { experiment, trail, runs, set, json } = arguments;
    let trail = trail.map(|path| format!("world.trail={}", serde_json::Value::from(path)));
    let settings = Vec::from_iter(trail.into_iter().chain(set));
    let (experiment, world) = bt_lab::load_experiment::<Meadow>(experiment.as_deref(), &settings)?;
    let search = runs.of_search(&experiment, &world)?;
    let random = runs.of_chance(&experiment, &world)?;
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
