//! How many trials a confirmation needs.

use crate::search::audit::AUDITED_TREES;
use crate::search::state::State;
use crate::strategy::{Ending, TOP_TREES};

/// In a game of chance, a confirmation gets this many times the square root of the search's trials:
/// 80 of 400, and 237 of 3,500. MAP-Elites has far more trees to tell apart, and gets twice that.
const TIMES_ROOT: f64 = 4.0;

/// The same where there are limits or objectives. It takes more seeds to place a mean than to see a lead.
const TIMES_ROOT_FOR_MEANS: f64 = 10.0;

/// The same where the search's best tree is plainly better than the start tree.
const TIMES_ROOT_IF_FAR_AHEAD: f64 = 1.2;

/// The seeds that the start trees and one challenger must play for a large lead to show, and for a
/// modest lead.
const FEWEST_SEEDS: u64 = 4;
const ENOUGH_SEEDS: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(in crate::search) enum Demand {
    /// There is no confirmation, or the world is deterministic and every tree plays once.
    Fixed(u64),
    Noisy {
        /// The trials that one seed takes for the start trees and one challenger, in all roles.
        per_seed: u64,
        /// The multiple of the square root.
        times_root: f64,
    },
}

impl Demand {
    pub(in crate::search) fn new(State { setups, progress, strategies }: &State) -> Self {
        let (main, roles) = (&setups[0], setups.len() as u64);
        let per_tree = super::trials_per_seed(setups);
        let starts: u64 = setups.iter().map(|setup| setup.starts.len() as u64).sum();
        let is_map = main.grid.is_map();
        if main.kind.ending == Ending::Unconfirmed {
            Self::Fixed(0)
        } else if main.is_deterministic() {
            // Only the best tree is pruned.
            let known = if main.kind.ending == Ending::PrunedAndConfirmed { 1 } else { TOP_TREES };
            let inherited = progress.roles.iter().flat_map(|role| &role.inherited).count() as u64;
            let rivals = roles * known as u64 + inherited + if is_map { starts } else { 0 };
            Self::Fixed(per_tree * (starts + rivals + known.min(AUDITED_TREES) as u64))
        } else {
            let times_root = if is_map { 2.0 * TIMES_ROOT } else { TIMES_ROOT };
            let is_plain = roles == 1 && starts == 1 && strategies[0].is_far_ahead();
            let times_root = if is_plain { TIMES_ROOT_IF_FAR_AHEAD } else { times_root };
            let has_criteria = setups.iter().any(|setup| !setup.criteria.is_empty());
            let times_root = if has_criteria { TIMES_ROOT_FOR_MEANS } else { times_root };
            let times_root = times_root * ((per_tree * starts) as f64).sqrt();
            Self::Noisy { per_seed: per_tree * (starts + roles), times_root }
        }
    }

    /// The lowest that this demand can have been. It rises when the best tree no longer seems far ahead.
    pub(in crate::search) fn least(self) -> Self {
        match self {
            Self::Fixed(_) => self,
            Self::Noisy { per_seed, .. } => {
                Self::Noisy { per_seed, times_root: TIMES_ROOT_IF_FAR_AHEAD }
            }
        }
    }

    /// Returns the trials to reserve from a budget. That is at most half of it, and seldom over a
    /// quarter.
    pub(in crate::search) fn within(self, budget: u64) -> u64 {
        match self {
            Self::Fixed(trials) => trials.min(budget / 2),
            Self::Noisy { per_seed, times_root } => {
                let usual = (times_root * (budget as f64).sqrt()) as u64;
                usual.min(budget / 4).max((FEWEST_SEEDS * per_seed).min(budget / 2))
            }
        }
    }

    /// Returns the trials that a confirmation should get after a search that has played this many.
    pub(in crate::search) fn after(self, played: u64) -> u64 {
        match self {
            Self::Fixed(trials) => trials,
            Self::Noisy { per_seed, .. } => self.within(played).max(ENOUGH_SEEDS * per_seed),
        }
    }
}
