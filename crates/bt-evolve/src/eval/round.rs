//! A batch of trials whose outcomes arrive in any order and are passed on in the order of their ids.

use std::collections::{BTreeMap, BTreeSet};

use bt_world::{Failure, Outcome, TrialId};

use crate::protocol::Error;

/// A trial is identified by its index in the round, and is built only when it is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Round {
    first_id: u64,
    len: usize,
    asked: usize,
    passed_on: usize,
    pending: BTreeSet<usize>,
    failed: BTreeSet<usize>,
    early: BTreeMap<usize, Outcome>,
}

impl Round {
    pub(crate) fn new(first_id: u64, len: usize) -> Self {
        let (pending, failed, early) = Default::default();
        Self { first_id, len, asked: 0, passed_on: 0, pending, failed, early }
    }

    /// Gives its trials other ids. No trial may have been asked for yet.
    pub(crate) fn start_at(&mut self, first_id: u64) {
        self.first_id = first_id;
    }

    /// Changes the number of trials, which must not fall below the number that have been asked for.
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

    /// How many different trials have been asked for.
    pub(crate) fn asked(&self) -> usize {
        self.asked
    }

    pub(crate) fn is_over(&self) -> bool {
        self.passed_on == self.len
    }

    pub(crate) fn ask(&mut self) -> Option<usize> {
        let index = self.failed.pop_first().or((self.asked < self.len).then_some(self.asked))?;
        self.asked = self.asked.max(index + 1);
        self.pending.insert(index);
        Some(index)
    }

    /// Returns the index of a pending trial, which is then no longer pending.
    pub(crate) fn take(&mut self, id: TrialId) -> Result<usize, Error> {
        let index = u64::from(id).checked_sub(self.first_id);
        let index = index.and_then(|index| usize::try_from(index).ok());
        index.filter(|index| self.pending.remove(index)).ok_or(Error::UnknownTrial(id))
    }

    /// Keeps the outcome of a trial that was [taken](Self::take). A failed trial will be asked for again.
    pub(crate) fn store(
        &mut self,
        index: usize,
        told: Result<Outcome, Failure>,
    ) -> Result<(), Failure> {
        let outcome = told.inspect_err(|_| _ = self.failed.insert(index))?;
        self.early.insert(index, outcome);
        Ok(())
    }

    /// Removes and returns the next outcome in the order of the ids, if it has arrived.
    pub(crate) fn pass_on(&mut self) -> Option<(usize, Outcome)> {
        let next = self.early.remove_entry(&self.passed_on)?;
        self.passed_on += 1;
        Some(next)
    }
}
