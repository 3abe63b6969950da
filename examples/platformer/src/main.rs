//! btlab's commands for the platformer, and two of its own.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Parser, value_parser};
use platformer::compare::{Comparison, Contender, Plan};
use platformer::{Platformer, Scenario};

const COMPARE: &str =
    "Compare GP-BT with plain GP, explore, a state machine and running and jumping";
const LEVEL: &str = "Print a generated level as a level file";

#[derive(Parser)]
#[command(about = COMPARE)]
struct Compare {
    /// A new or empty folder for the tables, the plot and every run's figures
    #[arg(long, value_name = "DIR", default_value = "comparison")]
    out: PathBuf,
    #[command(flatten)]
    plan: Plan,
    /// Only this contender. It can be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<Contender>,
    /// Print every run's figures as one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Parser)]
#[command(about = LEVEL)]
struct Print {
    /// From 1 to 5
    #[arg(value_parser = value_parser!(u8).range(1..=5))]
    scenario: u8,
    /// Each number gives another level
    #[arg(default_value_t = 1)]
    number: u32,
}

fn compare(Compare { out, plan, only, json }: Compare) -> Result<String, Box<dyn Error>> {
    let unusable = |cause| format!("cannot use `{}`: {cause}", out.display());
    if fs::create_dir_all(&out).and_then(|()| out.read_dir()).map_err(unusable)?.next().is_some() {
        return Err(format!("`{}` is not empty\nhelp: give another --out", out.display()).into());
    }
    let contenders = Contender::ALL.into_iter().filter(|own| only.is_empty() || only.contains(own));
    let announce = |next: &str| drop(writeln!(io::stderr(), "{next}"));
    let comparison = Comparison::new(plan, &Vec::from_iter(contenders), announce)?;
    let (tables, runs) = (comparison.to_string(), serde_json::to_string(&comparison)? + "\n");
    for (name, text) in
        [("tables.md", &tables), ("runs.json", &runs), ("reward.svg", &comparison.figure()?)]
    {
        fs::write(out.join(name), text).map_err(unusable)?;
    }
    Ok(if json {
        runs
    } else {
        format!("{tables}The plot is {}.\n", out.join("reward.svg").display())
    })
}

fn print(Print { scenario, number }: Print) -> Result<String, Box<dyn Error>> {
    Ok(Scenario::new(scenario).ok_or("there is no such scenario")?.level(number.into()).to_string())
}

fn main() -> std::process::ExitCode {
    bt_lab::Lab::<Platformer>::new()
        .with_file_flag("level", "Play this level file in the place of generated levels")
        .with_command("compare", COMPARE, |words| compare(Compare::parse_from(words)))
        .with_command("level", LEVEL, |words| print(Print::parse_from(words)))
        .main()
}
