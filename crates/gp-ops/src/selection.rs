//! Picking trees by their scores.
//!
//! Only the order of the scores counts, so they may be any real numbers. A score that is NaN or
//! infinite says that something went wrong, and ranks below all others.

use std::cmp::Ordering;

use crate::Random;

fn compare(one: f64, other: f64) -> Ordering {
    let rank = |score: f64| score.is_finite().then_some(score);
    rank(one).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal)
}

/// Draws `size` scores, with replacement, and returns the index of the highest; a score that is not
/// finite loses to any that is. `None` if there are no scores or `size` is zero.
pub fn tournament(scores: &[f64], size: usize, random: &mut Random) -> Option<usize> {
    (0..size)
        .filter_map(|_| random.index(scores.len()))
        .max_by(|&a, &b| compare(scores[a], scores[b]))
}

/// The indices of the `count` highest finite scores, best first, and the earlier first among equals.
pub fn elites(scores: &[f64], count: usize) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..scores.len()).filter(|&i| scores[i].is_finite()).collect();
    ranked.sort_by(|&a, &b| compare(scores[b], scores[a]));
    ranked.truncate(count);
    ranked
}

/// Epsilon-lexicase selection (La Cava, Spector and Danai, 2016), which keeps trees that are good at
/// a few cases even if their mean is poor.
#[derive(Clone, Debug)]
pub struct Lexicase {
    /// For each case, every tree's score and how far below the best still counts as a tie.
    cases: Vec<(Vec<f64>, f64)>,
    /// The trees whose scores are all finite.
    sound: Vec<usize>,
}

impl Lexicase {
    /// Takes a row for each tree, with its score in each case.
    pub fn new(scores: &[impl AsRef<[f64]>]) -> Self {
        let count = scores.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
        let score =
            |tree: usize, case: usize| *scores[tree].as_ref().get(case).unwrap_or(&f64::NAN);
        let is_sound = |&tree: &usize| (0..count).all(|case| score(tree, case).is_finite());
        let sound = Vec::from_iter((0..scores.len()).filter(is_sound));
        let case = |case| {
            let column = Vec::from_iter((0..scores.len()).map(|tree| score(tree, case)));
            let middle = median(sound.iter().map(|&tree| column[tree]));
            let tie = median(sound.iter().map(|&tree| (column[tree] - middle).abs()));
            (column, tie)
        };
        Self { cases: (0..count).map(case).collect(), sound }
    }

    /// Goes through the cases in random order, each time keeping the trees that tie with the best of
    /// those left, and returns the index of one that lasts. A tie is within the case's median
    /// absolute deviation. `None` if no tree has finite scores throughout.
    pub fn pick(&self, random: &mut Random) -> Option<usize> {
        let (mut cases, mut left) = (Vec::from_iter(&self.cases), self.sound.clone());
        random.shuffle(&mut cases);
        for (scores, tie) in cases {
            let best = left.iter().map(|&tree| scores[tree]).fold(f64::MIN, f64::max);
            left.retain(|&tree| scores[tree] >= best - tie);
        }
        random.pick(&left).copied()
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
