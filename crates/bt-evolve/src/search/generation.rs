//! The figures of one generation.

use std::collections::HashSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::eval::{Cost, ScoreSheet};
use crate::strategy::{Figures, Stage};

/// The statistics of one generation, which is one round of trials and one row of `generations.csv`.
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
    /// In `explore` and `fine-tune`, the best tree's mean on seeds that it played after it was chosen, which is
    /// unbiased. In the other presets, the highest score, which in a game of chance is too high.
    pub best: f64,
    /// The mean score.
    pub mean: f64,
    /// The standard deviation of the scores.
    pub deviation: f64,
    /// The size of that tree.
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
    /// `cost` is that of the search so far, including this generation.
    pub(super) fn new(
        number: usize,
        (stage, role): (Stage, usize),
        figures: &Figures,
        cost: Cost,
    ) -> Self {
        let Figures { best, best_nodes, scores, sizes, distinct, invalid, .. } = *figures;
        // Finite scores can still be so large that their sums are not, which JSON cannot store.
        let storable = |figure: Option<f64>| figure.filter(|figure| figure.is_finite());
        Self {
            number,
            stage,
            role,
            best,
            mean: storable(scores.mean()).unwrap_or(f64::MIN),
            deviation: scores.deviation().map_or(0.0, |d| storable(Some(d)).unwrap_or(f64::MAX)),
            best_nodes,
            mean_nodes: sizes.mean().unwrap_or(0.0),
            trees: sizes.count(),
            distinct,
            invalid,
            trials: cost.trials,
            agent_steps: cost.agent_steps,
        }
    }
}

/// The figures of a generation that was played as one batch, or `None` if no score is finite.
pub(super) fn figures_of(trees: &[Tree], sheet: &ScoreSheet) -> Option<Figures> {
    let (best, scores) = sheet.best_and_moments()?;
    Some(Figures {
        best: sheet.scores()[best],
        best_nodes: trees[best].size(),
        scores,
        sizes: trees.iter().map(|tree| tree.size() as f64).collect(),
        distinct: trees.iter().collect::<HashSet<_>>().len(),
        invalid: sheet.invalid_trees(),
        exact_scores: None,
    })
}

/// What all these generations have cost.
pub(super) fn cost_of(history: &[Generation]) -> Cost {
    let cost = |last: &Generation| Cost { trials: last.trials, agent_steps: last.agent_steps };
    history.last().map(cost).unwrap_or_default()
}
