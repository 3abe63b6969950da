//! Checks a world that claims to be deterministic, by playing remembered trees again.

use super::budget::Cost;
use super::seating::{Deal, Lineup, Seating};
use super::setup::Setup;
use super::sheet::Sheet;
use super::state::State;
use crate::{Ask, Error, Failure, Outcome, TrialId};

/// How many of the best trees play again. If chance plays a part, the best are the luckiest.
pub(super) const AUDITED_TREES: usize = 2;

/// An audit follows the first generation, and then whenever there are this many times as many.
const GROWTH_BETWEEN_AUDITS: usize = 4;

#[derive(Debug)]
pub(super) struct Audit {
    seating: Seating,
    remembered: Sheet,
}

impl Audit {
    /// Whether one is due after so many generations.
    pub(super) fn is_due(generations: usize) -> bool {
        let exponent = generations.checked_ilog(GROWTH_BETWEEN_AUDITS);
        exponent.is_some_and(|exponent| GROWTH_BETWEEN_AUDITS.pow(exponent) == generations)
    }

    /// `None` unless the search goes by remembered scores.
    pub(super) fn new(setups: &[Setup], state: &State, first_id: u64) -> Option<Self> {
        let setup = Some(&setups[0]).filter(|setup| setup.is_exact())?;
        let best = state.sides[0].strategy.top(setup).into_iter();
        let known = best.filter(|tree| state.memory.knows(tree)).take(AUDITED_TREES);
        let trees = Some(Vec::from_iter(known.cloned())).filter(|trees| !trees.is_empty())?;
        let deal = Deal { trees: Vec::from_iter(0..trees.len()), is_unmixed: true };
        // No generation has a seed of such a number, so no tree plays the same seed twice.
        let first_seed = u64::MAX / 2 + state.trials();
        let seating = state.deal(setups, Lineup { trees, deals: vec![deal] }, first_seed);
        let cases = setup.experiment.description().open_cases().count();
        let remembered = state.memory.recall(seating.trees(), cases, &seating);
        Some(Self { seating: seating.starting_at(first_id), remembered })
    }

    pub(super) fn ask(&mut self, setup: &Setup) -> Ask {
        self.seating.ask(&setup.experiment)
    }

    pub(super) fn tell(
        &mut self,
        setup: &Setup,
        id: TrialId,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Error> {
        self.seating.tell(&setup.experiment, &setup.scorer, id, outcome)
    }

    pub(super) fn cost(&self) -> Cost {
        self.seating.cost()
    }

    /// Once all trials are in: whether every tree got the score that it is remembered with.
    pub(super) fn has_passed(&self) -> Option<bool> {
        self.seating.sheet().map(|played| played.agrees_with(&self.remembered))
    }
}
