//! A generation whose trials are planned while it is being played.

use std::fmt::Debug;

use bt_world::{Cast, Outcome};

use super::{Setup, Strategy};
use crate::stats::Moments;

/// It works on a copy of its strategy, so that the original can still be saved.
pub(crate) trait Stream: Debug + Send + Sync {
    /// The most trials that it will plan.
    fn trials(&self) -> u64;

    /// Plans a trial. It returns `None` if it needs an outcome first, or is over because none is pending.
    fn next(&mut self, setup: &Setup) -> Option<Play>;

    /// Takes the outcome of the oldest pending trial.
    fn take(&mut self, setup: &Setup, outcome: &Outcome);

    /// Returns the strategy for the next generation, and this one's figures unless no score was finite.
    fn finish(self: Box<Self>, setup: &Setup) -> (Box<dyn Strategy>, Option<Figures>);
}

/// One trial of a stream.
pub(crate) struct Play {
    /// The number of its seed.
    pub seed: u64,
    /// The index of its case among those that the search plays.
    pub case: usize,
    pub cast: Cast,
}

/// What a generation has found.
pub(crate) struct Figures {
    /// The best tree's score and size.
    pub best: f64,
    pub best_nodes: usize,
    /// The finite scores, and the sizes of all trees.
    pub scores: Moments,
    pub sizes: Moments,
    /// How many trees were different, and how many had a score that is not finite.
    pub distinct: usize,
    pub invalid: usize,
    /// In a deterministic world, the best tree's score in each case.
    pub exact_scores: Option<Vec<Option<f64>>>,
}
