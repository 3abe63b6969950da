//! A batch of trials whose outcomes arrive in any order and are passed on in the order of their ids.

use std::collections::{BTreeMap, BTreeSet};

use bt_world::{Failure, Outcome, Trial, TrialId};

use crate::protocol::Error;

/// Trials are named by their index in the round, and made only when they are needed.
#[derive(Clone, Debug)]
pub(crate) struct Round {
    first_id: u64,
    len: usize,
    asked: usize,
    passed_on: usize,
    out: BTreeSet<usize>,
    failed: BTreeSet<usize>,
    early: BTreeMap<usize, Outcome>,
}

impl Round {
    pub(crate) fn new(first_id: u64, len: usize) -> Self {
        let (out, failed, early) = Default::default();
        Self { first_id, len, asked: 0, passed_on: 0, out, failed, early }
    }

    /// Gives its trials other ids. None must have been asked for.
    pub(crate) fn start_at(&mut self, first_id: u64) {
        self.first_id = first_id;
    }

    /// Changes how many trials it has, to no fewer than have been asked for.
    pub(crate) fn resize(&mut self, len: usize) {
        self.len = len;
    }

    pub(crate) fn id(&self, index: usize) -> TrialId {
        TrialId::from(self.first_id + index as u64)
    }

    /// How many trials have been passed on, and how many there are.
    pub(crate) fn progress(&self) -> (usize, usize) {
        (self.passed_on, self.len)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.passed_on == self.len
    }

    pub(crate) fn ask(&mut self) -> Option<usize> {
        let index = self.failed.pop_first().or((self.asked < self.len).then_some(self.asked))?;
        self.asked = self.asked.max(index + 1);
        self.out.insert(index);
        Some(index)
    }

    /// Takes a trial back, or returns its index and the reason why it has to be asked for again.
    pub(crate) fn tell(
        &mut self,
        id: TrialId,
        outcome: Result<Outcome, Failure>,
        check: impl FnOnce(usize, &Outcome) -> Result<(), Failure>,
    ) -> Result<(), Refusal> {
        let index = u64::from(id).checked_sub(self.first_id);
        let index = index.and_then(|index| usize::try_from(index).ok());
        let index = index.filter(|index| self.out.remove(index)).ok_or(Refusal::Unknown(id))?;
        match outcome.and_then(|outcome| check(index, &outcome).map(|()| outcome)) {
            Ok(outcome) => {
                self.early.insert(index, outcome);
                Ok(())
            }
            Err(failure) => {
                self.failed.insert(index);
                Err(Refusal::Failed(index, failure))
            }
        }
    }

    /// The next outcome in order, if it has arrived.
    pub(crate) fn pass_on(&mut self) -> Option<(usize, Outcome)> {
        let next = self.early.remove_entry(&self.passed_on)?;
        self.passed_on += 1;
        Some(next)
    }
}

pub(crate) enum Refusal {
    Unknown(TrialId),
    Failed(usize, Failure),
}

impl Refusal {
    pub(crate) fn into_error(self, trial: impl FnOnce(usize) -> Trial) -> Error {
        match self {
            Self::Unknown(id) => Error::UnknownTrial(id),
            Self::Failed(index, failure) => Error::Trial { trial: Box::new(trial(index)), failure },
        }
    }
}
