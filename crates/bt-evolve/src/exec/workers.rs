//! What an executor needs from whatever plays its trials.

use std::time::Duration;

use bt_world::{Failure, Outcome, Trial};

use crate::protocol::Error;

/// One attempt to play a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// A number that no other job of this run has. It rises in the order in which jobs are started.
    pub id: u64,
    /// The number of the attempt, from 1.
    pub attempt: u32,
}

/// A job that has ended.
#[derive(Debug)]
pub struct Finished {
    /// The job's [id](Job::id).
    pub job: u64,
    /// What the game measured, or why it could not play. If the workers are gone for good, the failure is
    /// [fatal](Failure::fatal).
    pub outcome: Result<Outcome, Failure>,
}

/// Threads, processes or a cluster that play trials for an [`Executor`](crate::Executor). The executor decides
/// what is played, retried and given up, and workers only carry that out.
pub trait Workers {
    /// How many jobs should be running or queued now.
    fn capacity(&self) -> usize;

    /// Starts or queues a job, without waiting for it.
    fn start(&mut self, job: Job, trial: &Trial) -> Result<(), Error>;

    /// Waits until a job has ended, and returns all that have. Workers that can [time out](Self::time_out)
    /// must return several times a second, if need be with nothing. An error ends the run at once.
    fn wait(&mut self) -> Result<Vec<Finished>, Error>;

    /// Ends a job that has taken longer than `limit`, so that the next [`wait`](Self::wait) reports it as
    /// failed. The default lets it run on.
    fn time_out(&mut self, _job: Job, _limit: Duration) {}

    /// Drops a job because the run is stopping. If this returns `false`, as the default does, the executor
    /// waits for the job.
    fn abandon(&mut self, _job: Job) -> bool {
        false
    }
}
