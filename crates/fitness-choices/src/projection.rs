//! Finds a few terms that score the behaviors much as all samples of the posterior do together.

use crate::behavior::mean;
use crate::features::Feature;

const MAX_TERMS: usize = 5;

/// A further term must explain this share of the variance of the scores.
const LEAST_GAIN: f64 = 0.01;

/// The sweeps of coordinate descent that fit the weights.
const SWEEPS: usize = 100;

/// A feature that may be chosen, with the share of the samples that have a term on its measure of the same kind.
pub(crate) struct Candidate<'a> {
    pub feature: &'a Feature,
    pub belief: f64,
}

/// Chooses features one at a time (forward selection), at most one for each measure, and returns their indices with their
/// weights. `scores` must be standardized. Where two measures explain much the same, the one that the posterior believes in wins.
pub(crate) fn project(candidates: &[Candidate<'_>], scores: &[f64]) -> Vec<(usize, f64)> {
    let (mut chosen, mut weights, mut unexplained) = (Vec::<usize>::new(), Vec::new(), 1.0);
    while chosen.len() < MAX_TERMS {
        let measure = |index: usize| candidates[index].feature.term.measure();
        let free = (0..candidates.len())
            .filter(|&new| chosen.iter().all(|&old| measure(old) != measure(new)));
        let attempts = free.map(|new| {
            let features = chosen.iter().chain([&new]).map(|&index| candidates[index].feature);
            (new, fit(&Vec::from_iter(features), scores))
        });
        let merit = |(new, (_, left)): &(usize, (_, f64))| {
            (unexplained - left) * candidates[*new].belief.sqrt()
        };
        let best = attempts.filter(|(_, (_, left))| unexplained - left >= LEAST_GAIN);
        let Some((new, fitted)) = best.max_by(|a, b| merit(a).total_cmp(&merit(b))) else { break };
        chosen.push(new);
        (weights, unexplained) = fitted;
    }
    chosen
        .into_iter()
        .zip(weights)
        .filter(|(_, weight)| weight * weight >= LEAST_GAIN / 4.0)
        .collect()
}

/// Returns the weights of least squares, with none below zero for a band, and the variance that they leave unexplained.
fn fit(features: &[&Feature], scores: &[f64]) -> (Vec<f64>, f64) {
    let (mut weights, mut left) = (vec![0.0; features.len()], scores.to_vec());
    for _ in 0..SWEEPS {
        for (feature, weight) in features.iter().zip(&mut weights) {
            let best =
                *weight + mean(feature.values.iter().zip(&left).map(|(value, left)| value * left));
            let step = if feature.is_band() { best.max(0.0) } else { best } - *weight;
            left.iter_mut().zip(&feature.values).for_each(|(left, value)| *left -= step * value);
            *weight += step;
        }
    }
    (weights, mean(left.iter().map(|left| left * left)))
}
