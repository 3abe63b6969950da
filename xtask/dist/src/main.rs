//! `cargo xtask dist` and `cargo xtask godot`

mod bundle;
mod downloads;
mod godot;
mod notices;
mod platform;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Cli {
    /// Builds what a user without Rust downloads, into target/dist. The wheel needs Python
    Dist {
        /// Build for this target too, such as x86_64-pc-windows-gnu
        #[arg(long = "target", value_name = "TRIPLE")]
        targets: Vec<String>,
    },
    /// Builds the Godot addon for this machine, with the `btlab` command in it
    Godot {
        /// Put the addon into this Godot project [default: write btlab-godot.zip, to unpack into a project]
        #[arg(long, value_name = "DIR")]
        into: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let written = match Cli::parse() {
        Cli::Dist { targets } => downloads::run(targets),
        Cli::Godot { into } => godot::run(into),
    };
    match written {
        Ok(written) => println!("wrote {}", written.display()),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
