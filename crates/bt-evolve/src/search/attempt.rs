//! The trials that are being played between two checkpoints.

use bt_chromosome::Tree;
use bt_world::{Failure, Outcome, TrialId};

use super::assignment::Assignment;
use super::audit::Audit;
use super::pipeline::Pipeline;
use super::state::State;
use crate::eval::Cost;
use crate::protocol::{Ask, AskTell, Error};

/// One attempt at a generation. Another follows if it gives no finite score, or if its audit fails.
#[derive(Debug)]
pub(super) struct Attempt {
    pub trials: Trials,
    /// The audit is played beside the generation, which waits for it.
    pub audit: Option<Audit>,
    /// Whether the audit counts toward the budget. One that is played only because of a resume does
    /// not, so that a resume changes no result.
    counts_audit: bool,
}

#[derive(Debug)]
pub(super) enum Trials {
    /// A generation that is planned as a whole, with all its trees, including those whose scores are cached.
    Batch(Vec<Tree>, Assignment),
    Stream(Pipeline),
    /// No generation, but a test of the best tree against the target.
    Target(Assignment),
}

impl Trials {
    fn source(&mut self) -> &mut dyn AskTell {
        match self {
            Self::Batch(_, assignment) | Self::Target(assignment) => assignment,
            Self::Stream(pipeline) => pipeline,
        }
    }

    fn next_id(&self) -> u64 {
        match self {
            Self::Batch(_, assignment) | Self::Target(assignment) => assignment.next_id(),
            Self::Stream(pipeline) => pipeline.next_id(),
        }
    }
}

impl Attempt {
    /// `wasted` is the number of trials of earlier attempts at this generation, whose seeds it avoids.
    pub(super) fn new(state: &State, first_id: u64, wasted: u64, is_resumed: bool) -> Self {
        let target = state.target_batch(first_id).map(Trials::Target);
        let trials = target.unwrap_or_else(|| state.next_generation(wasted, first_id));
        let counts_audit = Audit::is_due(state.progress.history.len());
        let audit =
            if counts_audit || is_resumed { Audit::new(state, trials.next_id()) } else { None };
        Self { trials, audit, counts_audit }
    }

    /// Plans its first trials. That is put off until the budget is known to allow them.
    pub(super) fn begin(&mut self) {
        if let Trials::Stream(pipeline) = &mut self.trials {
            pipeline.fill();
        }
    }

    /// The first id after those of its trials.
    pub(super) fn next_id(&self) -> u64 {
        self.audit.as_ref().map_or(self.trials.next_id(), |audit| audit.trials.next_id())
    }

    /// The most trials that the attempt can take from the budget.
    pub(super) fn most_trials(&self) -> u64 {
        match &self.trials {
            Trials::Stream(pipeline) => pipeline.most_trials() + self.audit_cost().trials,
            _ => self.cost().trials,
        }
    }

    /// What it has taken from the budget, once it is over.
    pub(super) fn cost(&self) -> Cost {
        self.audit_cost()
            + match &self.trials {
                Trials::Batch(_, assignment) | Trials::Target(assignment) => assignment.cost(),
                Trials::Stream(pipeline) => pipeline.cost(),
            }
    }

    fn audit_cost(&self) -> Cost {
        let audit = self.audit.as_ref().filter(|_| self.counts_audit);
        audit.map(|audit| audit.trials.cost()).unwrap_or_default()
    }

    pub(super) fn is_over(&self) -> bool {
        let is_over = match &self.trials {
            Trials::Batch(_, assignment) | Trials::Target(assignment) => assignment.is_over(),
            Trials::Stream(pipeline) => pipeline.is_over(),
        };
        is_over && self.audit.as_ref().is_none_or(|audit| audit.trials.is_over())
    }
}

impl AskTell for Attempt {
    fn ask(&mut self) -> Ask {
        match (self.trials.source().ask(), &mut self.audit) {
            (Ask::Wait, Some(audit)) => audit.trials.ask(),
            (asked, _) => asked,
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        match &mut self.audit {
            Some(audit) if id >= self.trials.next_id().into() => audit.trials.tell(id, outcome),
            _ => self.trials.source().tell(id, outcome),
        }
    }
}
