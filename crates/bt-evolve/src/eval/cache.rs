//! The fitness cache, which saves trials in a deterministic world.

use std::collections::{BTreeMap, HashMap, HashSet};

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use super::sheet::ScoreSheet;
use crate::stats::{Fingerprint, Profile};

/// The score of every tree that has played, in each case. `None` stands for one that is not finite.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct FitnessCache(BTreeMap<Fingerprint, Vec<Option<f64>>>);

impl FitnessCache {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn knows(&self, tree: &Tree) -> bool {
        self.0.contains_key(&Fingerprint::of(tree))
    }

    /// Returns the distinct trees that have not played yet.
    pub(crate) fn unknown(&self, trees: &[Tree]) -> Vec<Tree> {
        let mut seen = HashSet::new();
        let is_new = |tree: &&Tree| {
            let print = Fingerprint::of(tree);
            !self.0.contains_key(&print) && seen.insert(print)
        };
        trees.iter().filter(is_new).cloned().collect()
    }

    pub(crate) fn learn(&mut self, trees: &[Tree], sheet: &ScoreSheet) {
        for (tree, row) in trees.iter().zip(sheet.exact_rows()) {
            let row = row.into_iter().map(|score| score.is_finite().then_some(score));
            self.insert(tree, row.collect());
        }
    }

    pub(crate) fn insert(&mut self, tree: &Tree, scores: Vec<Option<f64>>) {
        self.0.insert(Fingerprint::of(tree), scores);
    }

    pub(crate) fn forget(&mut self, trees: &[Tree]) {
        trees.iter().for_each(|tree| drop(self.0.remove(&Fingerprint::of(tree))));
    }

    /// Returns the scores that these trees would get if they played. Only the trees in `profiles`
    /// get a profile.
    pub(crate) fn recall(
        &self,
        trees: &[Tree],
        cases: usize,
        profiles: &HashMap<&Tree, &Profile>,
    ) -> ScoreSheet {
        let mut sheet = ScoreSheet::new(trees.len(), 1, cases);
        for (index, tree) in trees.iter().enumerate() {
            sheet.profiles[index] = profiles.get(tree).copied().cloned().unwrap_or_default();
            let row = self.0.get(&Fingerprint::of(tree)).into_iter().flatten();
            for (case, score) in (0..cases).zip(row) {
                sheet.add(index, 0, case, score.unwrap_or(f64::NAN));
            }
        }
        sheet
    }
}
