//! The commands, one module for each.

mod check;
mod compile;
mod convert;
mod eval;
mod evolve;
mod fmt;
mod new;
mod trace;

use std::path::Path;

use bt_evolve::{Driver, Error, Experiment, Loadable};
use clap::{Args, Subcommand, value_parser};

use crate::output::Report;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write an experiment and its trees into a folder, to edit
    New(new::New),
    /// Evolve a tree, and compare it with the start tree and the reference trees
    Evolve(evolve::Evolve),
    /// Score trees on the same fresh seeds, with every agent running the tree
    Eval(eval::Eval),
    /// Check trees and experiments without running them, and warn of traps
    Check(check::Check),
    /// Lay out tree files in the standard way, keeping their comments
    Fmt(fmt::Fmt),
    /// Run a tree against scripted leaves, and print each call
    Trace(trace::Trace),
    /// Convert a tree file among KDL, JSON and BehaviorTree.CPP XML, or draw it as DOT or Mermaid
    Convert(convert::Convert),
    /// Write a tree as a file that bt-runtime can load alone
    Compile(compile::Compile),
}

impl Command {
    pub(crate) fn run<W: Loadable>(self) -> Result<Report, Error> {
        match self {
            Self::New(command) => command.run::<W>(),
            Self::Evolve(command) => command.run::<W>(),
            Self::Eval(command) => command.run::<W>(),
            Self::Check(command) => command.run::<W>(),
            Self::Fmt(command) => Ok(command.run()),
            Self::Trace(command) => command.run(),
            Self::Convert(command) => command.run::<W>(),
            Self::Compile(command) => command.run::<W>(),
        }
    }
}

/// The flags of every command that plays trials.
#[derive(Args)]
struct Play {
    /// The seed of all chance [default: the experiment's, which is 1 unless it says otherwise]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// How many threads play trials. It changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Override a key of the experiment, such as world.map=small. It can be repeated
    #[arg(long, value_name = "TABLE.KEY=VALUE")]
    set: Vec<String>,
}

impl Play {
    fn load<W: Loadable>(&self, file: Option<&Path>) -> Result<(Experiment, W), Error> {
        let (mut experiment, world) = Experiment::load(file, &self.set)?;
        if let Some(seed) = self.seed {
            experiment.evolution_mut().seed = seed;
        }
        Ok((experiment, world))
    }

    fn driver(&self) -> Result<Driver, Error> {
        Driver::new(self.threads.map_or(0, usize::from))
    }
}
