//! btlab's commands for the platformer, and two of its own.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;

use bt_lab::ResultFolder;
use clap::{Parser, ValueEnum, value_parser};
use platformer::compare::{Comparison, Contender, Plan};
use platformer::{Platformer, Scenario};

const COMPARE: &str =
    "Compare GP-BT with plain GP, explore, a state machine and running and jumping";
const LEVEL: &str = "Print a generated level as a level file";

#[derive(Parser)]
#[command(about = COMPARE)]
struct Compare {
    /// The experiment that the contenders start from, or `built-in` [default: the experiment of the
    /// current folder or the project that contains it, or else the built-in one]
    experiment: Option<PathBuf>,
    /// A new or empty folder for the tables, the plot and every run's figures [default: the first
    /// unused of comparison, comparison-2 and so on]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    plan: Plan,
    /// Run only this contender. The flag can be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<Contender>,
    /// Print every run's figures as one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Parser)]
#[command(about = LEVEL)]
struct Print {
    /// The difficulty, from 1 to 5
    #[arg(value_parser = value_parser!(u8).range(1..=5))]
    scenario: u8,
    /// The seed of the level
    #[arg(default_value_t = 1)]
    number: u32,
}

fn compare(arguments: Compare) -> Result<String, Box<dyn Error>> {
    let Compare { experiment, out, plan, only, json } = arguments;
    let files = bt_lab::load_experiment::<Platformer>(experiment.as_deref(), &[])?.0.to_starter();
    let folder = ResultFolder::take(out.as_deref(), "comparison")?;
    let mut contenders = Contender::value_variants().to_vec();
    contenders.retain(|contender| only.is_empty() || only.contains(contender));
    let announce = |next: &str| drop(writeln!(io::stderr(), "{next}"));
    let comparison = Comparison::new(&files, plan, &contenders, announce)?;
    let (tables, runs) = (comparison.to_string(), serde_json::to_string(&comparison)? + "\n");
    let figure = comparison.figure()?;
    folder.write([("tables.md", &*tables), ("runs.json", &runs), ("reward.svg", &figure)])?;
    Ok(if json {
        runs
    } else {
        format!("{tables}The plot is {}.\n", folder.path().join("reward.svg").display())
    })
}

fn print(Print { scenario, number }: Print) -> Result<String, Box<dyn Error>> {
    Ok(Scenario::new(scenario).ok_or("there is no such scenario")?.level(number.into()).to_string())
}

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<Platformer>::new()
        .with_file_flag("level", "Play this level file instead of generated levels")
        .with_command("compare", COMPARE, |words| compare(Compare::parse_from(words)))
        .with_command("level", LEVEL, |words| print(Print::parse_from(words)))
        .main()
}
