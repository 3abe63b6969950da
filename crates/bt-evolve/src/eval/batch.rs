//! Several evaluations that are played as one.

use bt_world::{Failure, Outcome, TrialId};

use super::{Cost, Evaluation};
use crate::protocol::{Ask, AskTell, Error};

/// The trials of all its evaluations have consecutive ids, and can all be pending at once.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// Each evaluation, with the id of its first trial.
    parts: Vec<(u64, Evaluation)>,
    next_id: u64,
    /// The index of the first evaluation that may have a trial left to ask for.
    open: usize,
    /// How many trials have been counted, and how many there are.
    progress: (usize, usize),
}

impl Batch {
    pub(crate) fn new(first_id: u64) -> Self {
        Self { parts: Vec::new(), next_id: first_id, open: 0, progress: (0, 0) }
    }

    /// Adds an evaluation, and returns its index in the batch.
    pub(crate) fn add(&mut self, evaluation: Evaluation) -> usize {
        let (_, trials) = evaluation.trials_done();
        self.parts.push((self.next_id, evaluation.starting_at(self.next_id)));
        self.next_id += trials as u64;
        self.progress.1 += trials;
        self.parts.len() - 1
    }

    pub(crate) fn first_id_of(&self, index: usize) -> u64 {
        self.parts[index].0
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &Evaluation> {
        self.parts.iter().map(|(_, part)| part)
    }

    pub(crate) fn next_id(&self) -> u64 {
        self.next_id
    }

    pub(crate) fn progress(&self) -> (usize, usize) {
        self.progress
    }

    pub(crate) fn is_over(&self) -> bool {
        self.progress.0 == self.progress.1
    }

    /// The cost of the trials that have been counted.
    pub(crate) fn cost(&self) -> Cost {
        self.parts().fold(Cost::default(), |all, part| all + part.cost())
    }
}

impl std::ops::Index<usize> for Batch {
    type Output = Evaluation;

    fn index(&self, index: usize) -> &Evaluation {
        &self.parts[index].1
    }
}

impl AskTell for Batch {
    fn ask(&mut self) -> Ask {
        while let Some((_, part)) = self.parts.get_mut(self.open) {
            match part.ask() {
                Ask::Trial(trial) => return Ask::Trial(trial),
                Ask::Wait | Ask::Done => self.open += 1,
            }
        }
        if self.is_over() { Ask::Done } else { Ask::Wait }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let begun = self.parts.partition_point(|(first, _)| *first <= id.into());
        let index = begun.checked_sub(1).ok_or(Error::UnknownTrial(id))?;
        let (_, part) = &mut self.parts[index];
        let (before, _) = part.trials_done();
        // A trial that has failed is asked for again.
        part.tell(id, outcome).inspect_err(|_| self.open = self.open.min(index))?;
        self.progress.0 += part.trials_done().0 - before;
        Ok(())
    }
}
