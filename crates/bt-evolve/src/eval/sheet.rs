//! The scores of one generation.

use crate::stats::{Moments, Profile, ScoreTotals, is_same, mean};

/// A table of one generation's scores, by tree, seed and case. [`ScoreTotals`] says what invalid
/// scores count as.
#[derive(Clone, Debug)]
pub(crate) struct ScoreSheet {
    seeds: usize,
    cases: usize,
    cells: Vec<ScoreTotals>,
    /// For each tree, all its scores.
    totals: Vec<ScoreTotals>,
    /// The scores of all trees together.
    pool: ScoreTotals,
    /// For each tree, whether any of its scores was invalid, even on a seed that does not count.
    has_invalid: Vec<bool>,
    /// How each tree has behaved.
    pub profiles: Vec<Profile>,
}

impl ScoreSheet {
    pub(crate) fn new(trees: usize, seeds: usize, cases: usize) -> Self {
        Self {
            seeds,
            cases,
            cells: vec![ScoreTotals::default(); trees * seeds * cases],
            totals: vec![ScoreTotals::default(); trees],
            pool: ScoreTotals::default(),
            has_invalid: vec![false; trees],
            profiles: vec![Profile::default(); trees],
        }
    }

    pub(crate) fn add(&mut self, tree: usize, seed: usize, case: usize, score: f64) {
        let cell_index = self.cell_index(tree, seed, case);
        self.cells[cell_index].add(score);
        self.totals[tree].add(score);
        self.pool.add(score);
        self.has_invalid[tree] |= !score.is_finite();
    }

    /// Forgets each seed on which, in some case, no tree had a finite score. That is the game's
    /// fault, and says nothing about the trees.
    pub(crate) fn drop_invalid_seeds(&mut self) {
        let trees = 0..self.totals.len();
        for seed in 0..self.seeds {
            let has_no_score = |case| {
                let cells = trees.clone().map(|tree| self.cells[self.cell_index(tree, seed, case)]);
                ScoreTotals::from_iter(cells).finite == 0
            };
            if !(0..self.cases).any(has_no_score) {
                continue;
            }
            for tree in trees.clone() {
                let (first, on_seed) =
                    (self.cell_index(tree, 0, 0), self.cell_index(tree, seed, 0));
                self.cells[on_seed..][..self.cases].fill(ScoreTotals::default());
                let left = &self.cells[first..][..self.seeds * self.cases];
                self.totals[tree] = left.iter().copied().collect();
            }
        }
    }

    pub(crate) fn seeds(&self) -> usize {
        self.seeds
    }

    /// How many trees had a score that is NaN or infinite.
    pub(crate) fn invalid_trees(&self) -> usize {
        self.has_invalid.iter().filter(|&&has_invalid| has_invalid).count()
    }

    /// Returns a tree's mean over the cases on one seed, and its mean number of plays in each case.
    /// It is `None` if the tree did not play that seed.
    pub(crate) fn on_seed(&self, tree: usize, seed: usize) -> Option<(f64, f64)> {
        let cells = &self.cells[self.cell_index(tree, seed, 0)..][..self.cases];
        let plays = mean(cells.iter().map(|cell| cell.count() as f64));
        let stand_in = self.stand_in(tree);
        (plays > 0.0).then(|| (mean(cells.iter().map(|cell| cell.mean(stand_in))), plays))
    }

    /// A tree's mean over all its plays, for each case.
    fn by_case(&self, tree: usize, stand_in: f64) -> Vec<f64> {
        let in_case = |case| {
            let cells = (0..self.seeds).map(|seed| self.cells[self.cell_index(tree, seed, case)]);
            ScoreTotals::from_iter(cells).mean(stand_in)
        };
        (0..self.cases).map(in_case).collect()
    }

    /// Each tree's mean in each case.
    pub(crate) fn rows(&self) -> Vec<Vec<f64>> {
        (0..self.totals.len()).map(|tree| self.by_case(tree, self.stand_in(tree))).collect()
    }

    /// Like [`rows`](Self::rows), but with NaN wherever a score was invalid, so that no row depends
    /// on the other trees.
    pub(crate) fn exact_rows(&self) -> Vec<Vec<f64>> {
        (0..self.totals.len()).map(|tree| self.by_case(tree, f64::NAN)).collect()
    }

    /// Each tree's mean over all cases.
    pub(crate) fn scores(&self) -> Vec<f64> {
        self.rows().into_iter().map(mean).collect()
    }

    /// The index of the tree with the highest score, and the moments of all finite scores. It is `None` if no
    /// score is finite.
    pub(crate) fn best_and_moments(&self) -> Option<(usize, Moments)> {
        let scores = self.scores();
        let best = *gp_ops::elites(&scores, 1).first()?;
        Some((best, scores.into_iter().filter(|score| score.is_finite()).collect()))
    }

    /// Whether every tree has the same mean in every case in both tables.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let (rows, other) = (self.exact_rows().concat(), other.exact_rows().concat());
        rows.into_iter().zip(other).all(|(one, other)| is_same(one, other))
    }

    /// What a rare invalid score counts as in this generation.
    pub(crate) fn rare_invalid(&self) -> f64 {
        self.pool.stand_in()
    }

    fn stand_in(&self, tree: usize) -> f64 {
        if self.totals[tree].is_sound() { self.rare_invalid() } else { f64::NAN }
    }

    fn cell_index(&self, tree: usize, seed: usize, case: usize) -> usize {
        (tree * self.seeds + seed) * self.cases + case
    }
}
