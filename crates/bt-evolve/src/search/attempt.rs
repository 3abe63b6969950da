//! The trials of the generation that is being played.

use bt_chromosome::Tree;
use bt_world::{Failure, Outcome, TrialId};

use super::assignment::Assignment;
use super::audit::Audit;
use super::state::State;
use crate::eval::Cost;
use crate::protocol::{Ask, AskTell, Error};

/// One attempt at a generation. Another follows if it gives no finite score, or if its audit fails.
#[derive(Debug)]
pub(super) struct Attempt {
    /// All trees of the generation, including those whose scores are cached.
    pub trees: Vec<Tree>,
    pub assignment: Assignment,
    /// The audit is played beside the generation, which waits for it.
    pub audit: Option<Audit>,
    /// Whether the audit counts toward the budget. One that is played only because of a resume does
    /// not, so that a resume changes no result.
    counts_audit: bool,
}

impl Attempt {
    /// `wasted` is the number of trials of earlier attempts at this generation, whose seeds it avoids.
    pub(super) fn new(state: &State, first_id: u64, wasted: u64, is_resumed: bool) -> Self {
        let (trees, assignment) = state.next_generation(state.cost().trials + wasted, first_id);
        let counts_audit = Audit::is_due(state.progress.history.len());
        let audit =
            if counts_audit || is_resumed { Audit::new(state, assignment.next_id()) } else { None };
        Self { trees, assignment, audit, counts_audit }
    }

    /// The first id after those of its trials.
    pub(super) fn next_id(&self) -> u64 {
        self.audit.as_ref().map_or(&self.assignment, |audit| &audit.trials).next_id()
    }

    /// What the attempt takes from the budget.
    pub(super) fn cost(&self) -> Cost {
        let audit = self.audit.as_ref().filter(|_| self.counts_audit);
        self.assignment.cost() + audit.map(|audit| audit.trials.cost()).unwrap_or_default()
    }

    pub(super) fn is_over(&self) -> bool {
        self.assignment.is_over() && self.audit.as_ref().is_none_or(|audit| audit.trials.is_over())
    }
}

impl AskTell for Attempt {
    fn ask(&mut self) -> Ask {
        match (self.assignment.ask(), &mut self.audit) {
            (Ask::Wait, Some(audit)) => audit.trials.ask(),
            (asked, _) => asked,
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        match &mut self.audit {
            Some(audit) if id >= self.assignment.next_id().into() => audit.trials.tell(id, outcome),
            _ => self.assignment.tell(id, outcome),
        }
    }
}
