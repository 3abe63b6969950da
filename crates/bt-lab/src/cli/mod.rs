//! The commands that run in the terminal, one module for each.

mod addon;
mod check;
#[cfg(feature = "studio")]
mod choices;
mod compile;
mod completions;
mod convert;
mod diff;
mod doctor;
mod eval;
mod evolve;
mod flags;
mod fmt;
mod home;
mod learn;
mod new;
#[cfg(feature = "survival")]
mod paper;
mod program;
mod report;
mod script;
mod simplify;
mod stats;
mod sweep;
mod trace;

use bt_evolve::Error;
pub(crate) use program::Additions;
pub use program::Invocation;

use crate::project::Game;
use crate::support::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create a project: write an experiment and its trees, and optionally a small game, into a folder
    New(new::New),

    /// Play a few trials, and say whether the game is fit to be evolved and how long that will take
    Doctor(doctor::Doctor),
    /// Evolve a tree, and compare it with the start tree and the reference trees
    Evolve(evolve::Evolve),
    /// Score trees on the same fresh seeds, with every agent running the tree
    Eval(eval::Eval),
    /// Rebuild the report.html of a run folder
    Report(report::Report),
    /// Evolve with every combination of some settings, and compare the winners
    Sweep(sweep::Sweep),
    /// Turn demonstrations into a small tree of guards
    Learn(learn::Learn),
    /// Print the fitness function that follows from the choices that were made in the studio
    #[cfg(feature = "studio")]
    Choices(choices::Choices),
    /// Check trees and experiments without running them, and warn of likely mistakes
    Check(check::Check),
    /// Format tree files, keeping their comments
    Fmt(fmt::Fmt),
    /// Remove the nodes that change nothing, never run, or make no measurable difference
    Simplify(simplify::Simplify),
    /// Show what changed between two trees
    Diff(diff::Diff),
    /// Run a tree with scripted conditions and actions, and print each call
    Trace(trace::Trace),
    /// Convert a tree file between KDL, JSON and BehaviorTree.CPP XML, or draw it as DOT or Mermaid
    Convert(convert::Convert),
    /// Compile a tree into a file that a game can load with bt-runtime alone
    Compile(compile::Compile),
    /// Repeat the study of the EvolvingBehavior paper on the survival game, and compare our search with it
    #[cfg(feature = "survival")]
    Paper(paper::Paper),
    /// Compare algorithms with rank tests, from a table of their scores in several conditions
    Stats(stats::Stats),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, game: Game, parser: clap::Command) -> Result<Output, Error> {
        match self {
            Self::New(command) => command.run(game),

            Self::Doctor(command) => Ok(command.run(game)),
            Self::Evolve(command) => command.run(game),
            Self::Eval(command) => command.run(game),
            Self::Report(command) => command.run(),
            Self::Sweep(command) => command.run(game),
            Self::Learn(command) => command.run(),
            #[cfg(feature = "studio")]
            Self::Choices(command) => command.run(),
            Self::Check(command) => command.run(game),
            Self::Fmt(command) => Ok(command.run()),
            Self::Simplify(command) => command.run(game),
            Self::Diff(command) => command.run(),
            #[cfg(feature = "survival")]
            Self::Paper(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Completions(command) => Ok(command.run(parser)),
            Self::Trace(command) => command.run(),
            Self::Convert(command) => command.run(game),
            Self::Compile(command) => command.run(game),
        }
    }
}
