//! The commands, one module for each.

mod check;
mod compile;
mod completions;
mod convert;
mod diff;
mod eval;
mod evolve;
mod fmt;
mod learn;
mod new;
#[cfg(feature = "survival")]
mod paper;
mod report;
mod simplify;
mod stats;
#[cfg(feature = "studio")]
mod studio;
mod sweep;
mod trace;

use std::path::PathBuf;
use std::process::ExitCode;

use bt_evolve::{Driver, Error, Experiment, Loadable};
use clap::{Args, Subcommand, value_parser};

use crate::project::Choice;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write an experiment and its trees into a folder, to edit
    New(new::New),
    /// Edit, evolve, watch and play trees in a browser
    #[cfg(feature = "studio")]
    Studio(studio::Studio),
    /// Evolve a tree, and compare it with the start tree and the reference trees
    Evolve(evolve::Evolve),
    /// Score trees on the same fresh seeds, with every agent running the tree
    Eval(eval::Eval),
    /// Make a run folder's report.html again
    Report(report::Report),
    /// Evolve with every combination of some settings, and compare the winners
    Sweep(sweep::Sweep),
    /// Turn demonstrations into a small tree of guards
    Learn(learn::Learn),
    /// Check trees and experiments without running them, and warn of traps
    Check(check::Check),
    /// Lay out tree files in the standard way, keeping their comments
    Fmt(fmt::Fmt),
    /// Remove from a tree what changes nothing, never runs, or makes no measurable difference
    Simplify(simplify::Simplify),
    /// Show what changed between two trees
    Diff(diff::Diff),
    /// Run a tree against scripted leaves, and print each call
    Trace(trace::Trace),
    /// Convert a tree file among KDL, JSON and BehaviorTree.CPP XML, or draw it as DOT or Mermaid
    Convert(convert::Convert),
    /// Write a tree as a file that bt-runtime can load alone
    Compile(compile::Compile),
    /// Run the whole study of the EvolvingBehavior paper on the survival game, with our search beside it
    #[cfg(feature = "survival")]
    Paper(paper::Paper),
    /// Rank tests on a table of conditions by algorithms
    Stats(stats::Stats),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run<W: Loadable>(
        self,
        cli: clap::Command,
        as_json: bool,
    ) -> Result<ExitCode, Error> {
        let output = match self {
            Self::New(command) => command.run::<W>(),
            #[cfg(feature = "studio")]
            Self::Studio(command) => command.run::<W>(as_json),
            Self::Evolve(command) => command.run::<W>(),
            Self::Eval(command) => command.run::<W>(),
            Self::Report(command) => command.run(),
            Self::Sweep(command) => command.run::<W>(),
            Self::Learn(command) => command.run(),
            Self::Check(command) => command.run::<W>(),
            Self::Fmt(command) => Ok(command.run()),
            Self::Simplify(command) => command.run::<W>(),
            Self::Diff(command) => command.run(),
            #[cfg(feature = "survival")]
            Self::Paper(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Completions(command) => Ok(command.run(cli)),
            Self::Trace(command) => command.run(),
            Self::Convert(command) => command.run::<W>(),
            Self::Compile(command) => command.run::<W>(),
        };
        output?.print(as_json)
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
    fn load<W: Loadable>(&self, choice: &Choice) -> Result<(Experiment, W), Error> {
        let (mut experiment, world) = choice.load(&self.set)?;
        if let Some(seed) = self.seed {
            experiment.evolution_mut().seed = seed;
        }
        Ok((experiment, world))
    }

    fn driver(&self) -> Result<Driver, Error> {
        Driver::new(self.threads.map_or(0, usize::from))
    }

    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

/// The flags of the commands that score given trees.
#[derive(Args)]
struct Scoring {
    /// The experiment or run folder that gives the world and the fitness, or `built-in` [default: that of
    /// the run folder or project that holds the trees, or else the current folder]
    #[arg(long, value_name = "FILE")]
    experiment: Option<PathBuf>,
    /// How many trials each tree plays [default: evolution.final_trials, which is 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    trials: Option<u32>,
    /// The role that runs the trees, if not the main one. All others run their start trees
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
}

impl Scoring {
    fn load<W: Loadable>(&self, choice: &Choice, play: &Play) -> Result<(Experiment, W), Error> {
        let (mut experiment, world) = play.load(choice)?;
        if let Some(trials) = self.trials {
            experiment.evolution_mut().final_trials = trials as usize;
        }
        if let Some(role) = &self.role {
            experiment = experiment.for_role(role)?;
        }
        Ok((experiment, world))
    }
}
