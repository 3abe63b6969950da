//! The best tree that is known of each size.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

/// How many smaller trees are offered beside the winner.
const SMALLER_TREES: usize = 4;

/// By size, a tree and a score that it very likely reaches.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Front(BTreeMap<usize, (Tree, f64)>);

impl Front {
    /// Keeps a tree that beats all that are no larger, and drops the larger ones that it beats.
    pub(super) fn offer(&mut self, tree: &Tree, score: f64) {
        let size = tree.size();
        if score.is_finite() && self.0.range(..=size).all(|(_, (_, known))| score > *known) {
            self.0.retain(|&other, (_, known)| other < size || *known > score);
            self.0.insert(size, (tree.clone(), score));
        }
    }

    /// A few trees below a size, evenly spread and smallest first.
    pub(super) fn below(&self, size: usize) -> Vec<&Tree> {
        let all = Vec::from_iter(self.0.range(..size).map(|(_, (tree, _))| tree));
        let count = all.len().min(SMALLER_TREES);
        (1..=count).map(|rank| all[rank * all.len() / count - 1]).collect()
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.0.values().map(|(tree, _)| tree)
    }
}
