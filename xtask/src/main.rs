//! `cargo xtask`: builds the right program, and runs it.

mod fuzz;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask <COMMAND>

Commands:
  experiment [ARGS]              Evolve zombies: runs `btlab evolve [ARGS]`
  experiment --paper [ARGS]      Run the paper's whole study: runs `btlab paper [ARGS]`
  measure NAME [--json]          Measure the figures that the docs quote; --help lists the names
  fuzz [TARGET…] [--seconds N]   Fuzz some targets or all, each for N seconds [default: 60]. It needs cargo-fuzz
  fuzz [TARGET…] --replay        Only build them and run their seeds, without cargo-fuzz
  dist [--target TRIPLE]…        Build what a user without Rust downloads, into target/dist
  godot [--into DIR]             Build the Godot addon as a zip, or put it into a project
  release-check                  Run the slow checks that only a release needs, such as packaging. It needs bash
";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    let result = match command.to_str() {
        Some("experiment") => {
            let (paper, others): (Vec<_>, Vec<_>) = arguments.partition(|word| word == "--paper");
            let command = if paper.is_empty() { "evolve" } else { "paper" };
            run("bt-lab", "btlab", [command.into()].into_iter().chain(others))
        }
        Some("measure") => run("btlab-benches", "measure", arguments),
        Some("dist" | "godot") => {
            run("btlab-dist", "pack", [command.clone()].into_iter().chain(arguments))
        }
        Some("fuzz") => fuzz::run(arguments.map(|word| word.to_string_lossy().into_owned())),
        Some("release-check") => {
            let script = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(".ci/release");
            finish(Command::new("bash").arg(script))
        }
        Some("help" | "--help" | "-h") => {
            print!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        _ => Err(format!("unknown command {command:?}\n\n{USAGE}")),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).unwrap_or(ExitCode::from(2))
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn finish(command: &mut Command) -> Result<ExitCode, String> {
    let status = command.status();
    let status = status
        .map_err(|cause| format!("cannot run {}: {cause}", command.get_program().display()))?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// In release mode, and from the current folder.
fn run(
    package: &str,
    binary: &str,
    arguments: impl Iterator<Item = OsString>,
) -> Result<ExitCode, String> {
    finish(
        cargo()
            .args(["run", "--release", "--package", package, "--bin", binary, "--"])
            .args(arguments),
    )
}
