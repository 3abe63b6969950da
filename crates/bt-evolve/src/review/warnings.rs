//! Finds fitness terms that cannot be doing what their designer meant.

use fitness_events::{Fitness, TREE_SIZE, Term};
use serde::{Deserialize, Serialize};

use crate::eval::Score;
use crate::stats::Moments;

/// A term drowns out the rest if its points vary this many times as much as those of all other
/// terms together.
const DROWNING: f64 = 5.0;

/// A spread below this share of the mean is rounding.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Warning {
    NeverFires,
    NeverVaries,
    Drowns,
}

/// Returns a warning, or none, for each term, based on every agent that ran these trees. Only
/// differences in points steer a search, so their spread counts and their size does not.
pub(super) fn find(fitness: &Fitness, scores: &[&Score]) -> Vec<Option<Warning>> {
    let pooled =
        |term| scores.iter().fold(Moments::default(), |all, score| all.with(score.spreads[term]));
    let pooled = Vec::from_iter((0..fitness.terms().len()).map(pooled));
    let spread = |points: &Moments| {
        let least = ROUNDING * points.mean().unwrap_or(0.0).abs();
        points.deviation().filter(|spread| *spread > least).unwrap_or(0.0)
    };
    let total: f64 = pooled.iter().map(spread).sum();
    let warning = |points: &Moments| match (points.mean()?, spread(points)) {
        (0.0, 0.0) => Some(Warning::NeverFires),
        (_, 0.0) => (points.count() > 1).then_some(Warning::NeverVaries),
        (_, deviation) => (total > deviation && deviation > DROWNING * (total - deviation))
            .then_some(Warning::Drowns),
    };
    let has_one_size = scores.windows(2).all(|pair| pair[0].tree().size() == pair[1].tree().size());
    let is_fair = |term: &Term, warning: &Warning| {
        let is_goal_met = term.band().is_some() && *warning == Warning::NeverFires;
        let gives_points = term.is_on() && !term.is_limit();
        gives_points && !is_goal_met && !(has_one_size && term.measure() == TREE_SIZE)
    };
    let terms = fitness.terms().zip(&pooled);
    terms.map(|((_, term), points)| warning(points).filter(|found| is_fair(term, found))).collect()
}
