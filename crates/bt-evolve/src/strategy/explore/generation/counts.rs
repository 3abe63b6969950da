//! What goes into a generation's row of figures.

use std::collections::HashSet;

use bt_chromosome::Tree;

use crate::stats::{Fingerprint, Moments, ScoreTotals};
use crate::strategy::explore::Explorer;
use crate::strategy::{Figures, Setup};

#[derive(Debug, Default)]
pub(super) struct Counts {
    /// The finite score of each tree in each trial, and all scores.
    scores: Moments,
    pub totals: ScoreTotals,
    sizes: Moments,
    distinct: HashSet<Fingerprint>,
    invalid: HashSet<Fingerprint>,
}

impl Counts {
    /// Counts a child that is to play, or that has been scored without playing.
    pub(super) fn add_tree(&mut self, tree: &Tree) {
        self.sizes.add(tree.size() as f64);
        self.distinct.insert(Fingerprint::of(tree));
    }

    pub(super) fn add_score(&mut self, tree: &Tree, score: Option<f64>) {
        self.totals.add(score.unwrap_or(f64::NAN));
        match score {
            Some(score) => self.scores.add(score),
            None => _ = self.invalid.insert(Fingerprint::of(tree)),
        }
    }

    /// It is `None` if trials were played and no score was finite. A deterministic search that has a score already
    /// can go on from there.
    pub(super) fn into_figures(mut self, setup: &Setup, explorer: &Explorer) -> Option<Figures> {
        let leader = explorer.leader();
        let (tree, scores) = explorer.best_with_scores();
        self.add_tree(tree);
        let in_case = |case| {
            let seed = explorer.window.seeds.iter().find(|seed| seed.case == case)?;
            Some(leader.samples.get(&seed.number)?.score)
        };
        let has_scores = self.scores.count() > 0;
        let best = scores.mean().unwrap_or(self.totals.stand_in());
        (best.is_finite() && (has_scores || setup.is_exact())).then(|| Figures {
            best,
            best_nodes: tree.size(),
            scores: if has_scores { self.scores } else { scores },
            sizes: self.sizes,
            distinct: self.distinct.len(),
            invalid: self.invalid.len(),
            exact_scores: (0..setup.cases())
                .map(in_case)
                .collect::<Option<_>>()
                .filter(|_| setup.is_exact() && leader.tree == *tree),
        })
    }
}
