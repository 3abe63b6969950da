//! The trials of the generation that is being played.

use bt_chromosome::Tree;

use super::audit::Audit;
use super::budget::Cost;
use super::seating::Seating;
use super::setup::Setup;
use super::state::State;
use crate::{Ask, Error, Failure, Outcome, TrialId};

#[derive(Debug)]
pub(super) struct Attempt {
    /// All trees of the generation, those whose scores are remembered too.
    trees: Vec<Tree>,
    seating: Seating,
    /// It is played beside the generation, which waits for it.
    audit: Option<Audit>,
    /// An audit that only a resume calls for is not counted, so that a resume changes no result.
    counts_audit: bool,
}

/// What has come of an attempt whose trials are all in.
pub(super) enum Ending {
    /// The generation is over.
    Advanced,
    /// The world is not deterministic as it claims. The state has not changed.
    Refuted,
    /// The state has not changed.
    Failed(Error),
}

impl Attempt {
    /// `wasted` are the trials of earlier attempts at this generation, whose seeds it avoids.
    pub(super) fn new(
        setups: &[Setup],
        state: &State,
        (first_id, wasted): (u64, u64),
        is_resumed: bool,
    ) -> Self {
        let (trees, seating) = state.seat(setups, state.trials() + wasted);
        let counts_audit = Audit::is_due(state.history.len());
        let audit = if counts_audit || is_resumed {
            Audit::new(setups, state, first_id + seating.cost().trials)
        } else {
            None
        };
        Self { trees, seating: seating.starting_at(first_id), audit, counts_audit }
    }

    /// How many trials it has, whether they count or not.
    pub(super) fn trials(&self) -> u64 {
        self.seating.cost().trials + self.audit.as_ref().map_or(0, |audit| audit.cost().trials)
    }

    /// What it takes from the budget.
    pub(super) fn cost(&self) -> Cost {
        let audit = self.audit.as_ref().filter(|_| self.counts_audit);
        self.seating.cost() + audit.map(Audit::cost).unwrap_or_default()
    }

    /// `setup` is that of the side that is playing.
    pub(super) fn ask(&mut self, setup: &Setup) -> Ask {
        match (self.seating.ask(&setup.experiment), &mut self.audit) {
            (Ask::Wait, Some(audit)) => audit.ask(setup),
            (asked, _) => asked,
        }
    }

    pub(super) fn tell(
        &mut self,
        setup: &Setup,
        id: TrialId,
        outcome: Result<Outcome, Failure>,
    ) -> Result<(), Error> {
        match &mut self.audit {
            Some(audit) if !self.seating.has_trial(id) => audit.tell(setup, id, outcome),
            _ => self.seating.tell(&setup.experiment, &setup.scorer, id, outcome),
        }
    }

    /// Ends the generation, unless trials are out. `wasted` is the cost of earlier attempts.
    pub(super) fn end(&self, setups: &[Setup], state: &mut State, wasted: Cost) -> Option<Ending> {
        let played = (&self.seating, self.seating.sheet()?);
        if !self.audit.as_ref().map_or(Some(true), Audit::has_passed)? {
            return Some(Ending::Refuted);
        }
        let advanced = state.advance(setups, &self.trees, played, self.cost() + wasted);
        Some(advanced.map_or_else(Ending::Failed, |()| Ending::Advanced))
    }
}
