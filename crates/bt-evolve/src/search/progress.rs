//! What a search knows whatever its strategy is. This is the neutral part of a checkpoint, which every later
//! version must be able to read.

use std::collections::HashMap;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::Generation;
use super::target::TargetTest;
use crate::eval::FitnessCache;

/// How many of a tree's latest scores are kept.
const MAX_SAMPLES: usize = 32;

const MAX_MILESTONES: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Progress {
    pub history: Vec<Generation>,
    /// The generation in which the main role's best tree took the lead.
    pub best_generation: usize,
    /// One for each role that evolves, the main one first.
    pub roles: Vec<RoleProgress>,
    /// The index of the role whose era it is, and the trials that had been played when that began.
    pub era: (usize, u64),
    /// Whether the world is treated as a game of chance, because it says so or has been found to be one.
    pub is_noisy: bool,
    pub fitness_cache: FitnessCache,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_test: Option<TargetTest>,
    /// The trials that trees have forfeited.
    #[serde(default)]
    pub failed_trials: u64,
    /// Where a generation's best score is only its luckiest: the best tree so far after some evenly spread generations.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub milestones: Vec<(usize, Tree)>,
}

impl Progress {
    /// Notes the best tree after the last generation. The distance between milestones doubles whenever there are too many.
    pub(super) fn note_milestone(&mut self) {
        let number = self.history.len();
        let stride = number.div_ceil(MAX_MILESTONES).next_power_of_two();
        self.milestones
            .extend(self.roles[0].best_trees().next().map(|best| (number, best.clone())));
        self.milestones.retain(|(generation, _)| *generation == 1 || generation % stride == 0);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RoleProgress {
    /// The best tree so far, and then other good ones. It is empty until the role has played a generation.
    pub best: Vec<SampledTree>,
    /// The hall of fame: the start tree, and the best tree at the end of each era.
    #[serde(rename = "hall")]
    pub hall_of_fame: Vec<Tree>,
    /// The tree that was best when a strategy's state was last set aside. It stays a candidate for the winner.
    pub inherited: Option<Tree>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SampledTree {
    pub tree: Tree,
    /// Its finite score in each generation that it has played while it was among the best, the latest last.
    pub samples: Vec<f64>,
}

impl RoleProgress {
    pub(super) fn best_trees(&self) -> impl Iterator<Item = &Tree> + Clone {
        self.best.iter().map(|best| &best.tree)
    }

    /// Replaces the best trees with a strategy's ranking between two generations. It does nothing
    /// unless both the role and the strategy have played a generation.
    pub(super) fn rank_as(&mut self, trees: Vec<&Tree>) {
        if !self.best.is_empty() && !trees.is_empty() {
            self.set_best(trees, &HashMap::new());
        }
    }

    /// Replaces the best trees. Each keeps its samples, and gains its score if it is among `scores`.
    pub(super) fn set_best(&mut self, trees: Vec<&Tree>, scores: &HashMap<&Tree, f64>) {
        let old = self.best.drain(..).map(|old| (old.tree, old.samples));
        let mut known = HashMap::<_, _>::from_iter(old);
        for tree in trees {
            let mut samples = known.remove(tree).unwrap_or_default();
            samples.extend(scores.get(tree).filter(|score| score.is_finite()));
            samples.drain(..samples.len().saturating_sub(MAX_SAMPLES));
            self.best.push(SampledTree { tree: tree.clone(), samples });
        }
    }
}
