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
