#![doc = include_str!("../README.md")]

mod commands;
mod files;
mod interrupt;
mod jobs;
mod lab;
mod output;
mod page;
mod plot;
mod progress;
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
pub use lab::{Invocation, Lab};

/// Reads the command line and carries it out for the world `W`.
pub fn main<W: Loadable>() -> ExitCode {
    Lab::<W>::new().main()
}
