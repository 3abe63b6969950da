//! How many trials a confirmation needs.

use std::sync::Arc;

use crate::search::audit::AUDITED_TREES;
use crate::strategy::{Ending, Setup, TOP_TREES};

/// Under noise it gets this many times the square root of the search's trials: 80 of 400, and 237 of 3,500.
/// A map has far more trees to tell apart, and gets twice that.
const TIMES_ROOT: f64 = 4.0;

/// The seeds on which the start trees and one other must play for a large lead to show, and a modest one.
const FEWEST_SEEDS: u64 = 4;
const ENOUGH_SEEDS: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(in crate::search) enum Demand {
    /// There is no confirmation, or there is no chance, so that every tree plays once.
    Fixed(u64),
    Noisy {
        /// The trials for one seed of the start trees and one other, in all roles.
        per_seed: u64,
        /// The multiple of the square root.
        times_root: f64,
    },
}

impl Demand {
    pub(in crate::search) fn new(setups: &[Arc<Setup>]) -> Self {
        let (main, roles) = (&setups[0], setups.len() as u64);
        let per_tree = super::trials_per_seed(setups);
        let starts: u64 = setups.iter().map(|setup| setup.starts.len() as u64).sum();
        let is_map = main.grid.is_map();
        if main.kind.ending == Ending::Unconfirmed {
            Self::Fixed(0)
        } else if main.is_deterministic() {
            // Only the best tree is pruned.
            let known = if main.kind.ending == Ending::PrunedAndConfirmed { 1 } else { TOP_TREES };
            let rivals = roles * known as u64 + if is_map { starts } else { 0 };
            Self::Fixed(per_tree * (starts + rivals + known.min(AUDITED_TREES) as u64))
        } else {
            let times_root = if is_map { 2.0 * TIMES_ROOT } else { TIMES_ROOT };
            let times_root = times_root * ((per_tree * starts) as f64).sqrt();
            Self::Noisy { per_seed: per_tree * (starts + roles), times_root }
        }
    }

    /// The trials that are kept back from a budget of so many: at most half, and seldom over a quarter.
    pub(in crate::search) fn within(self, budget: u64) -> u64 {
        match self {
            Self::Fixed(trials) => trials.min(budget / 2),
            Self::Noisy { per_seed, times_root } => {
                let usual = (times_root * (budget as f64).sqrt()) as u64;
                usual.min(budget / 4).max((FEWEST_SEEDS * per_seed).min(budget / 2))
            }
        }
    }

    /// The trials that befit a search which has played so many.
    pub(in crate::search) fn after(self, played: u64) -> u64 {
        match self {
            Self::Fixed(trials) => trials,
            Self::Noisy { per_seed, .. } => self.within(played).max(ENOUGH_SEEDS * per_seed),
        }
    }
}
