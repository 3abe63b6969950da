//! The loop that keeps workers busy: it asks for trials, retries failures and tells outcomes as they arrive.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bt_files::Diagnostic;
use bt_world::Trial;

use super::{Finished, Job, Workers};
use crate::protocol::{Ask, AskTell, Error};

/// A flag that stops an [`Executor`] from another thread or a signal handler. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Asks every executor that holds this flag to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Plays the trials of a search on any [`Workers`]. A worker gets its next trial as soon as it is
/// free, and neither the number of workers nor their timing changes a result.
///
/// To play a [`World`](crate::World) on threads, use a `Driver`, which is an executor with its own
/// workers.
///
/// ```
/// # use std::{ops::ControlFlow, time::Duration};
/// # use bt_evolve::{Error, Executor, Search, Workers};
/// fn evolve_on(cluster: &mut dyn Workers, search: &mut Search) -> Result<(), Error> {
///     let mut executor = Executor::default();
///     executor.retries = 2;
///     executor.timeout = Some(Duration::from_secs(60));
///     executor.run(cluster, search, |_| ControlFlow::Continue(()))
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Executor {
    /// How often a failed trial is played again before its failure ends the run.
    pub retries: u32,
    /// The longest that a job may take. Workers need not say when a queued job begins, so its clock
    /// restarts whenever a job that was started before it ends.
    pub timeout: Option<Duration>,
    /// Once this is cancelled no more trials are started, and the run ends with [`Error::Cancelled`].
    pub cancellation: Cancellation,
}

impl Executor {
    /// Plays all the trials of `source`, and calls `watch` after each outcome, which can stop the run.
    ///
    /// However the run ends, no trial is left pending, so the same source can be run again.
    pub fn run<S: AskTell>(
        &self,
        workers: &mut dyn Workers,
        source: &mut S,
        mut watch: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut jobs = Jobs { workers, pending: BTreeMap::new(), next_id: 0 };
        let mut ending = None;
        let result = loop {
            if ending.is_none() {
                ending = self.start_trials(&mut jobs, source);
            }
            if let Some(ending) = ending.take_if(|_| jobs.abandon_all(source)) {
                break ending;
            }
            let finished = match jobs.wait(self.timeout) {
                Ok(finished) => finished,
                Err(error) => break Err(error),
            };
            if ending.is_none() && self.cancellation.is_cancelled() {
                ending = Some(Err(Error::Cancelled));
            }
            let is_cancelled = matches!(ending, Some(Err(Error::Cancelled)));
            for (Pending { job, trial, .. }, Finished { outcome, can_retry, .. }) in finished {
                let has_retries = can_retry && job.attempt <= self.retries;
                let told = match outcome {
                    Err(_) if has_retries && ending.is_none() => {
                        jobs.start(trial, job.attempt + 1, source)
                    }
                    // Neither failure is final. Ctrl-C reaches a game's processes too.
                    Err(_) if has_retries || is_cancelled => {
                        source.give_back(trial.id());
                        continue;
                    }
                    outcome => source.tell(trial.id(), outcome),
                };
                match told {
                    Err(error) => ending = Some(Err(first_error(ending, error))),
                    Ok(()) if ending.is_none() && watch(source).is_break() => ending = Some(Ok(())),
                    Ok(()) => {}
                }
            }
        };
        for Pending { job, trial, .. } in jobs.pending.into_values() {
            jobs.workers.abandon(job);
            source.give_back(trial.id());
        }
        result
    }

    /// Fills the workers' queue. It returns how the run ends, if it is to end now.
    fn start_trials(
        &self,
        jobs: &mut Jobs<'_>,
        source: &mut dyn AskTell,
    ) -> Option<Result<(), Error>> {
        if self.cancellation.is_cancelled() {
            return Some(Err(Error::Cancelled));
        }
        while jobs.pending.len() < jobs.workers.capacity().max(1) {
            match source.ask() {
                Ask::Trial(trial) => {
                    if let Err(error) = jobs.start(trial, 1, source) {
                        return Some(Err(error));
                    }
                }
                Ask::Done => return Some(Ok(())),
                Ask::Wait if jobs.pending.is_empty() => {
                    let message = "the search is waiting for trials that were asked for elsewhere";
                    return Some(Err(Diagnostic::error(message).into()));
                }
                Ask::Wait => break,
            }
        }
        None
    }
}

/// Of several failed trials, the one with the lowest id is reported, so that timing does not choose it.
fn first_error(ending: Option<Result<(), Error>>, new: Error) -> Error {
    let Some(Err(old)) = ending else { return new };
    match (&old, &new) {
        (Error::Trial { trial: old, .. }, Error::Trial { trial, .. }) if trial.id() < old.id() => {
            new
        }
        _ => old,
    }
}

/// The jobs that the workers are playing or have queued.
struct Jobs<'a> {
    workers: &'a mut dyn Workers,
    pending: BTreeMap<u64, Pending>,
    next_id: u64,
}

struct Pending {
    job: Job,
    trial: Trial,
    /// The latest time at which the job can have begun.
    since: Instant,
}

impl Jobs<'_> {
    fn start(&mut self, trial: Trial, attempt: u32, source: &mut dyn AskTell) -> Result<(), Error> {
        let job = Job { id: self.next_id, attempt };
        self.next_id += 1;
        self.workers.start(job, &trial).inspect_err(|_| source.give_back(trial.id()))?;
        self.pending.insert(job.id, Pending { job, trial, since: Instant::now() });
        Ok(())
    }

    /// Waits for jobs to end, and times out those that have taken too long.
    fn wait(&mut self, timeout: Option<Duration>) -> Result<Vec<(Pending, Finished)>, Error> {
        let finished = self.workers.wait()?.into_iter();
        let finished =
            Vec::from_iter(finished.filter_map(|end| Some((self.pending.remove(&end.job)?, end))));
        if let Some(limit) = timeout {
            let (now, first_to_end) =
                (Instant::now(), finished.iter().map(|(_, end)| end.job).min());
            for pending in self.pending.values_mut() {
                if first_to_end.is_some_and(|first| first < pending.job.id) {
                    pending.since = now;
                } else if now - pending.since > limit {
                    self.workers.time_out(pending.job, limit);
                }
            }
        }
        Ok(finished)
    }

    /// Gives back the trials that the workers can drop, and returns whether none is left to wait for.
    fn abandon_all(&mut self, source: &mut dyn AskTell) -> bool {
        let dropped = self.pending.extract_if(.., |_, pending| self.workers.abandon(pending.job));
        dropped.for_each(|(_, pending)| source.give_back(pending.trial.id()));
        self.pending.is_empty()
    }
}
