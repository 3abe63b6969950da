//! Checks a world that claims to be deterministic, by playing some trees with cached scores again.

use std::collections::HashMap;

use super::assignment::Assignment;
use super::state::State;
use crate::eval::{Request, ScoreSheet, SeedGroup};

/// How many of the best trees play again. If chance plays a part, the best are the luckiest.
pub(super) const AUDITED_TREES: usize = 2;

/// An audit follows the first generation, and then whenever the number of generations has grown by
/// this factor.
const GROWTH_BETWEEN_AUDITS: usize = 4;

#[derive(Debug)]
pub(super) struct Audit {
    pub trials: Assignment,
    cached: ScoreSheet,
}

impl Audit {
    /// Whether one is due after so many generations.
    pub(super) fn is_due(generations: usize) -> bool {
        let exponent = generations.checked_ilog(GROWTH_BETWEEN_AUDITS);
        exponent.is_some_and(|exponent| GROWTH_BETWEEN_AUDITS.pow(exponent) == generations)
    }

    /// Returns `None` unless the search relies on cached scores.
    pub(super) fn new(state: &State, first_id: u64) -> Option<Self> {
        let (cache, best) = (&state.progress.fitness_cache, state.progress.roles[0].best_trees());
        let trees =
            Vec::from_iter(best.filter(|tree| cache.knows(tree)).take(AUDITED_TREES).cloned());
        if trees.is_empty() || !state.main().is_exact() {
            return None;
        }
        let cached = cache.recall(&trees, state.main().cases(), &HashMap::new());
        let groups = vec![SeedGroup { trees: Vec::from_iter(0..trees.len()), is_unmixed: true }];
        // No generation uses seeds with such high numbers, so no tree plays the same seed twice.
        let first_seed = u64::MAX / 2 + state.cost().trials;
        Some(Self { trials: state.assign(Request { trees, groups }, first_seed, first_id), cached })
    }

    /// Whether all outcomes are in, and a tree did not get the score that the cache holds for it.
    pub(super) fn has_failed(&self) -> bool {
        self.trials.is_over() && !self.trials.sheet().agrees_with(&self.cached)
    }
}
