//! The search strategies. Each is a folder that implements [`Strategy`] and declares a [`Kind`].

mod explore;
mod gp_bt;
mod map_elites;
mod mutation;
mod paper;
mod parents;
mod setup;
mod stage;
mod stream;

use std::fmt::Debug;

use bt_chromosome::Tree;
use bt_files::{Diagnostic, Source};
use gp_ops::Random;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::eval::{Request, ScoreSheet};
use crate::experiment::{Experiment, Preset, Problem};
use crate::protocol::Error;
use crate::stats::Excess;
pub(crate) use mutation::{Mutation, attempts};
pub(crate) use setup::{InvalidScore, Setup, no_scores};
pub use stage::Stage;
pub(crate) use stream::{Figures, Play, Stream};

/// How many good trees a search returns, including the winner.
pub(crate) const TOP_TREES: usize = 5;

/// The strategy behind a preset.
pub(crate) fn kind_of(preset: Preset) -> &'static Kind {
    match preset {
        Preset::Explore | Preset::FineTune | Preset::Pareto => &explore::KIND,
        Preset::MapElites => &map_elites::KIND,
        Preset::GpBt => &gp_bt::KIND,
        Preset::Paper | Preset::Random => &paper::KIND,
    }
}

/// A strategy names the trees of each generation and takes their scores. It never learns the budget, so a
/// longer run goes the same way as a shorter one, and then goes on.
pub(crate) trait Strategy: Debug + Send + Sync {
    /// The trials of the next generation. `wasted` counts those of earlier attempts at it that gave no finite score.
    fn work(&self, setup: &Setup, random: Random, wasted: u64) -> Work;

    /// The stage of the search that the next generation belongs to.
    fn stage(&self) -> Stage;

    /// Takes the scores of a [batch](Work::Batch). After an error nothing has changed.
    fn advance(&mut self, _: &Setup, _: &ScoreSheet, _: &mut Random) -> Result<(), Error> {
        Ok(())
    }

    /// The best tree so far, and then other good ones. After a generation there is at least one.
    fn best(&self, setup: &Setup) -> Vec<&Tree>;

    /// Forgets old scores, which cannot be compared with new ones because the opponents have
    /// changed or the world has turned out not to be deterministic.
    fn forget_scores(&mut self, setup: &Setup);

    /// Its private state, for a checkpoint.
    fn save(&self) -> Box<RawValue>;

    /// What it has found, for the end of the search.
    fn findings(&self, setup: &Setup) -> Findings<'_> {
        Findings { candidates: self.best(setup), ..Findings::default() }
    }

    /// The agent-steps that it has played outside any trial to make its request.
    fn steps_outside_trials(&self) -> u64 {
        0
    }

    /// Makes it do without traces, whose probes may change a game's scores. Returns whether it was using them.
    fn stop_tracing(&mut self) -> bool {
        false
    }

    /// Whether its best tree is so far ahead of the start tree that a short confirmation will do.
    fn is_far_ahead(&self) -> bool {
        false
    }

    /// Whether there is nothing left to find.
    fn is_finished(&self) -> bool {
        false
    }
}

/// The trials of one generation.
pub(crate) enum Work {
    /// These trees are to be scored, and the strategy then [advances](Strategy::advance).
    Batch(Request),
    /// The trials depend on each other's outcomes. The stream ends with the strategy's next state.
    Stream(Box<dyn Stream>),
}

#[derive(Debug, Default)]
pub(crate) struct Findings<'a> {
    /// The trees that could be the winner, the most promising one first.
    pub candidates: Vec<&'a Tree>,
    /// Many trees that may be good, from which a report picks alternatives.
    pub notable: Vec<&'a Tree>,
    /// A few trees that are smaller than the best, and the best that are known for their sizes.
    pub smaller: Vec<&'a Tree>,
    /// The filled cells of its map, if it keeps one.
    pub cells: Vec<(&'a [usize], &'a Tree)>,
    /// The candidates for the Pareto front of the objectives.
    pub front: Vec<&'a Tree>,
    /// For each tree whose means it knows, the excess over each limit. The best tree comes first.
    pub excesses: Vec<Vec<Excess>>,
}

/// All that a search must know about a strategy before it has one.
#[derive(Debug)]
pub(crate) struct Kind {
    /// The name and the version of its private state in a checkpoint. Raise the version whenever that state
    /// changes. An older state is then set aside, and the strategy starts again from the run's best trees.
    pub state: (&'static str, u32),
    /// Checks the settings that only this strategy gives a meaning.
    pub check: fn(&Experiment) -> Result<(), Problem>,
    /// Starts it from some trees.
    pub start: fn(&Setup, &[Tree], &mut Random) -> Started,
    /// Reads what it has [saved](Strategy::save).
    pub restore: fn(&Setup, &Source) -> Started,
    pub sizing: Sizing,
    pub ending: Ending,
}

type Started = Result<Box<dyn Strategy>, Error>;

/// The size at which a strategy's trees are scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sizing {
    Actual,
    /// The best size that a simplified tree could be padded to. The trees are padded when the
    /// search returns them.
    Padded,
    /// The size of the start tree, so that size does not count.
    Ignored,
}

/// How the winner is chosen after the last generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    /// The best tree wins as it is.
    Unconfirmed,
    /// The candidates must beat the start trees in a confirmation.
    Confirmed,
    /// The best tree is pruned, and must then beat the start trees in a confirmation.
    PrunedAndConfirmed,
}

/// Checks everything about an experiment that can be checked without starting its search.
pub(crate) fn check_for_search(experiment: &Experiment) -> Result<(), Problem> {
    experiment.check()?;
    (kind_of(experiment.evolution().preset()).check)(experiment)
}

fn to_json(state: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(state).expect("a strategy's state is plain data")
}

/// Reads a stored state. `trees_if_usable` gives all of its trees, or `None` if it does not fit the setup.
fn from_json<S: DeserializeOwned>(
    setup: &Setup,
    source: &Source,
    trees_if_usable: impl Fn(&S) -> Option<Vec<&Tree>>,
) -> Result<S, Error> {
    let state = source.parse_json().map_err(|error| damaged_checkpoint(error.message()))?;
    if trees_if_usable(&state).is_some_and(|trees| setup.are_valid(trees)) {
        Ok(state)
    } else {
        Err(damaged_checkpoint("the strategy's state does not fit the experiment"))
    }
}

pub(crate) fn damaged_checkpoint(cause: &str) -> Error {
    Diagnostic::error(format!("the checkpoint is damaged: {cause}")).into()
}

/// The first [`TOP_TREES`] different trees.
fn top_trees<'a>(ranked: impl Iterator<Item = &'a Tree>) -> Vec<&'a Tree> {
    let mut top = Vec::new();
    for tree in ranked {
        if top.len() < TOP_TREES && !top.contains(&tree) {
            top.push(tree);
        }
    }
    top
}
