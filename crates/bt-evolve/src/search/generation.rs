//! The figures of one generation.

use std::collections::HashSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::eval::{Cost, ScoreSheet};
use crate::strategy::Stage;

/// The statistics of one generation, which is one round of trials and one row of `generations.csv`.
///
/// Its scores come from the search's own trials, so in a game of chance `best` is too high.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Generation {
    /// The number of the generation, from 1.
    pub number: usize,
    /// The stage of the search that it belongs to.
    pub stage: Stage,
    /// The index, among the [evolving roles](crate::Experiment::evolving_roles), of the role whose
    /// trees played.
    pub role: usize,
    /// The highest score.
    pub best: f64,
    /// The mean score.
    pub mean: f64,
    /// The standard deviation of the scores.
    pub deviation: f64,
    /// The size of the tree with the highest score.
    pub best_nodes: usize,
    /// The mean number of nodes in a tree.
    pub mean_nodes: f64,
    /// The number of trees, including those whose scores were cached.
    pub trees: usize,
    /// How many different trees there are.
    pub distinct: usize,
    /// How many trees had a score that is NaN or infinite. The other figures leave out the trees
    /// that have [no mean](crate::Score::mean) because of such scores.
    pub invalid: usize,
    /// The trials of the search so far.
    pub trials: u64,
    /// The agent-steps of the search so far.
    pub agent_steps: u64,
}

impl Generation {
    /// `cost` is that of the search so far, including this generation. It returns `None` if no
    /// score is finite.
    pub(super) fn new(
        number: usize,
        (stage, role): (Stage, usize),
        trees: &[Tree],
        sheet: &ScoreSheet,
        cost: Cost,
    ) -> Option<Self> {
        let (best, moments) = sheet.best_and_moments()?;
        // Finite scores can still be so large that their sums are not, which JSON cannot store.
        let storable = |figure: Option<f64>| figure.filter(|figure| figure.is_finite());
        Some(Self {
            number,
            stage,
            role,
            best: sheet.scores()[best],
            mean: storable(moments.mean()).unwrap_or(f64::MIN),
            deviation: moments.deviation().map_or(0.0, |d| storable(Some(d)).unwrap_or(f64::MAX)),
            best_nodes: trees[best].size(),
            mean_nodes: trees.iter().map(Tree::size).sum::<usize>() as f64 / trees.len() as f64,
            trees: trees.len(),
            distinct: trees.iter().collect::<HashSet<_>>().len(),
            invalid: sheet.invalid_trees(),
            trials: cost.trials,
            agent_steps: cost.agent_steps,
        })
    }
}

/// What all these generations have cost.
pub(super) fn cost_of(history: &[Generation]) -> Cost {
    let cost = |last: &Generation| Cost { trials: last.trials, agent_steps: last.agent_steps };
    history.last().map(cost).unwrap_or_default()
}
