#![doc = include_str!("../README.md")]

mod commands;
mod destination;
mod files;
mod folders;
mod interrupt;
mod jobs;
mod lab;
mod output;
mod page;
mod paths;
mod plot;
mod progress;
mod project;
mod script;
mod stats;
#[cfg(feature = "studio")]
mod studio;
#[cfg(feature = "survival")]
mod study;
mod summary;
mod sweep;
mod table;
mod trees;

use std::process::ExitCode;

pub use bt_evolve as evolve;
use bt_evolve::Loadable;
pub use bt_imitate as imitate;
pub use folders::ResultFolder;
pub use lab::{Invocation, Lab};
pub use project::load_experiment;

/// Reads the command line and carries it out for the world `W`.
pub fn main<W: Loadable>() -> ExitCode {
    Lab::<W>::new().main()
}
