//! The scores of one generation.

use crate::moments::mean;
use crate::profile::Profile;

/// Each tree's mean score on each seed of each case. One score that is not finite makes every mean
/// that it is part of so too.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    seeds: usize,
    cases: usize,
    /// Sums and counts.
    cells: Vec<(f64, f64)>,
    /// For each tree.
    pub profiles: Vec<Profile>,
}

impl Sheet {
    pub(super) fn new(trees: usize, seeds: usize, cases: usize) -> Self {
        let cells = vec![(0.0, 0.0); trees * seeds * cases];
        Self { seeds, cases, cells, profiles: vec![Profile::default(); trees] }
    }

    pub(super) fn add(&mut self, tree: usize, seed: usize, case: usize, score: f64) {
        let place = self.place(tree, seed, case);
        let (sum, count) = &mut self.cells[place];
        (*sum, *count) = (*sum + score, *count + 1.0);
    }

    pub(super) fn seeds(&self) -> usize {
        self.seeds
    }

    /// A tree's mean over the cases on one seed of each, and how often it played a case there. `None`
    /// if it did not play.
    pub(super) fn on_seed(&self, tree: usize, seed: usize) -> Option<(f64, f64)> {
        let cells = &self.cells[self.place(tree, seed, 0)..][..self.cases];
        let plays = mean(cells.iter().map(|(_, count)| *count));
        (plays > 0.0).then(|| (mean(cells.iter().map(|(sum, count)| sum / count)), plays))
    }

    /// A tree's mean over all its plays, for each case.
    fn by_case(&self, tree: usize) -> Vec<f64> {
        let in_case = |case| {
            let cells = (0..self.seeds).map(|seed| self.cells[self.place(tree, seed, case)]);
            cells.clone().map(|(sum, _)| sum).sum::<f64>() / cells.map(|(_, n)| n).sum::<f64>()
        };
        (0..self.cases).map(in_case).collect()
    }

    /// Each tree's mean in each case.
    pub(super) fn rows(&self) -> Vec<Vec<f64>> {
        (0..self.profiles.len()).map(|tree| self.by_case(tree)).collect()
    }

    /// Each tree's mean over all.
    pub(super) fn scores(&self) -> Vec<f64> {
        self.rows().into_iter().map(mean).collect()
    }

    fn place(&self, tree: usize, seed: usize, case: usize) -> usize {
        (tree * self.seeds + seed) * self.cases + case
    }
}
