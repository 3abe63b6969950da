//! `cargo xtask`: builds the right program in release mode, and runs it from the current folder.

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask <COMMAND>

Commands:
  experiment [ARGS]          Evolve zombies: runs `btlab evolve [ARGS]`
  experiment --paper [ARGS]  Run the paper's whole study: runs `btlab paper [ARGS]`
  measure NAME [--json]      Measure the figures that the docs quote; --help lists the names
";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    match command.to_str() {
        Some("experiment") => {
            let (paper, others): (Vec<_>, Vec<_>) = arguments.partition(|own| own == "--paper");
            let command = if paper.is_empty() { "evolve" } else { "paper" };
            run("bt-lab", "btlab", [command.into()].into_iter().chain(others))
        }
        Some("measure") => run("btlab-benches", "measure", arguments),
        Some("help" | "--help" | "-h") => {
            print!("{USAGE}");
            ExitCode::SUCCESS
        }
        _ => {
            eprint!("error: unknown command {command:?}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn run(package: &str, binary: &str, arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let cargo = env::var_os("CARGO").unwrap_or("cargo".into());
    let status = Command::new(cargo)
        .args(["run", "--release", "--package", package, "--bin", binary, "--"])
        .args(arguments)
        .status();
    match status {
        Ok(status) => status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)),
        Err(cause) => {
            eprintln!("error: cannot run cargo: {cause}");
            ExitCode::FAILURE
        }
    }
}
