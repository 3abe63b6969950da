//! The jobs that the workers are playing or have queued.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bt_world::{Failure, Outcome, Trial};

use super::inquiry::Inquiry;
use super::{Job, Workers};
use crate::protocol::{AskTell, Error};

pub(super) struct Jobs<'a> {
    workers: &'a mut dyn Workers,
    pending: BTreeMap<u64, Pending>,
    next_id: u64,
}

/// A trial to play. That of an inquiry has the id of the trial that has failed.
pub(super) struct Task {
    pub trial: Trial,
    /// The number of the attempt, from 1, and of the last one that it may have.
    pub attempt: u32,
    pub last_attempt: u32,
    pub inquiry: Option<Box<Inquiry>>,
}

struct Pending {
    job: Job,
    task: Task,
    /// The latest time at which the job can have begun.
    since: Instant,
}

/// A task with its result.
type Ended = (Task, Result<Outcome, Failure>);

impl<'a> Jobs<'a> {
    pub(super) fn new(workers: &'a mut dyn Workers) -> Self {
        Self { workers, pending: BTreeMap::new(), next_id: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        self.pending.len() < self.workers.capacity().max(1)
    }

    pub(super) fn start(&mut self, task: Task, source: &mut dyn AskTell) -> Result<(), Error> {
        let job = Job { id: self.next_id, attempt: task.attempt };
        self.next_id += 1;
        self.workers.start(job, &task.trial).inspect_err(|_| source.give_back(task.trial.id()))?;
        self.pending.insert(job.id, Pending { job, task, since: Instant::now() });
        Ok(())
    }

    /// Waits for jobs to end, and times out those that have taken too long.
    pub(super) fn wait(&mut self, timeout: Option<Duration>) -> Result<Vec<Ended>, Error> {
        let finished = self.workers.wait()?.into_iter();
        let finished =
            finished.filter_map(|end| Some((self.pending.remove(&end.job)?, end.outcome)));
        let finished = Vec::from_iter(finished);
        if let Some(limit) = timeout {
            let (now, first_to_end) =
                (Instant::now(), finished.iter().map(|(ended, _)| ended.job.id).min());
            for pending in self.pending.values_mut() {
                if first_to_end.is_some_and(|first| first < pending.job.id) {
                    pending.since = now;
                } else if now - pending.since > limit {
                    self.workers.time_out(pending.job, limit);
                }
            }
        }
        Ok(finished.into_iter().map(|(ended, outcome)| (ended.task, outcome)).collect())
    }

    /// Gives back the trials that the workers can drop, and returns whether none is left to wait for.
    pub(super) fn abandon_all(&mut self, source: &mut dyn AskTell) -> bool {
        let dropped = self.pending.extract_if(.., |_, pending| self.workers.abandon(pending.job));
        dropped.for_each(|(_, pending)| source.give_back(pending.task.trial.id()));
        self.pending.is_empty()
    }

    /// Gives back all trials, whether the workers can drop them or not.
    pub(super) fn give_back_all(self, source: &mut dyn AskTell) {
        for Pending { job, task, .. } in self.pending.into_values() {
            self.workers.abandon(job);
            source.give_back(task.trial.id());
        }
    }
}
