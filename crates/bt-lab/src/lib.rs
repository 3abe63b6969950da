#![doc = include_str!("../README.md")]

mod commands;
mod files;
mod jobs;
mod output;
mod page;
mod plot;
mod progress;
mod script;
mod stats;
#[cfg(feature = "survival")]
mod study;
mod summary;
mod sweep;
mod table;
mod trees;

use std::process::ExitCode;

pub use bt_evolve as evolve;
use bt_evolve::Loadable;
use clap::Parser;

/// Evolves behavior trees for game characters.
#[derive(Parser)]
#[command(name = "btlab", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    json: bool,
}

/// Reads the command line and carries it out for the world `W`.
pub fn main<W: Loadable>() -> ExitCode {
    let cli = Cli::parse();
    match cli.command.run::<W>().and_then(|output| output.print(cli.json)) {
        Ok(code) => code,
        Err(error) => {
            output::note(&error);
            ExitCode::FAILURE
        }
    }
}
