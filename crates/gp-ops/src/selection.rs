//! Selects parents by their scores.
//!
//! Higher scores are better, and they may be negative. A NaN or infinite score means that something
//! went wrong, and ranks below all others.

use std::cmp::Ordering;

use crate::Random;

fn compare(one: f64, other: f64) -> Ordering {
    let rank = |score: f64| score.is_finite().then_some(score);
    rank(one).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal)
}

/// Tournament selection: draws `size` scores with replacement, and returns the index of the
/// highest. A score that is not finite loses to any finite score. Returns `None` if `scores` is
/// empty or `size` is zero.
pub fn tournament(scores: &[f64], size: usize, random: &mut Random) -> Option<usize> {
    (0..size)
        .filter_map(|_| random.index(scores.len()))
        .max_by(|&a, &b| compare(scores[a], scores[b]))
}

/// Returns the indices of the `count` highest finite scores, best first. Ties go to the lower
/// index.
pub fn elites(scores: &[f64], count: usize) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..scores.len()).filter(|&i| scores[i].is_finite()).collect();
    ranked.sort_by(|&a, &b| compare(scores[b], scores[a]));
    ranked.truncate(count);
    ranked
}

/// Epsilon-lexicase selection (La Cava, Spector and Danai, 2016). It selects trees that are very
/// good on some test cases, even if their mean score is poor.
///
/// ```
/// use gp_ops::{Lexicase, Random};
///
/// // Two specialists, and a tree that is weak on both cases.
/// let lexicase = Lexicase::new(&[[9.0, 0.0], [0.0, 9.0], [1.0, 1.0]]);
/// assert_ne!(lexicase.pick(&mut Random::new(1)), Some(2));
/// ```
#[derive(Clone, Debug)]
pub struct Lexicase {
    /// For each case, every tree's score and the epsilon within which scores count as tied.
    cases: Vec<(Vec<f64>, f64)>,
    /// The trees whose scores are all finite.
    eligible: Vec<usize>,
}

impl Lexicase {
    /// Prepares selection from a table with one row for each tree and one column for each case.
    pub fn new(scores: &[impl AsRef<[f64]>]) -> Self {
        let count = scores.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
        let score =
            |tree: usize, case: usize| *scores[tree].as_ref().get(case).unwrap_or(&f64::NAN);
        let is_eligible = |&tree: &usize| (0..count).all(|case| score(tree, case).is_finite());
        let eligible = Vec::from_iter((0..scores.len()).filter(is_eligible));
        let case = |case| {
            let column = Vec::from_iter((0..scores.len()).map(|tree| score(tree, case)));
            let middle = median(eligible.iter().map(|&tree| column[tree]));
            let epsilon = median(eligible.iter().map(|&tree| (column[tree] - middle).abs()));
            (column, epsilon)
        };
        Self { cases: (0..count).map(case).collect(), eligible }
    }

    /// Selects one tree and returns its index, or `None` if no tree has a finite score in every
    /// case.
    ///
    /// The cases are visited in random order. Each keeps only the remaining trees that are within
    /// epsilon of the best, where epsilon is the case's median absolute deviation.
    pub fn pick(&self, random: &mut Random) -> Option<usize> {
        let (mut cases, mut left) = (Vec::from_iter(&self.cases), self.eligible.clone());
        random.shuffle(&mut cases);
        for (scores, epsilon) in cases {
            let best = left.iter().map(|&tree| scores[tree]).fold(f64::MIN, f64::max);
            left.retain(|&tree| scores[tree] >= best - epsilon);
        }
        random.pick(&left).copied()
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
