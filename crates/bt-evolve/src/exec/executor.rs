//! The loop that keeps workers busy: it asks for trials, retries failures and tells outcomes as they arrive.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, Trial};

use super::Workers;
use super::inquiry::{Inquiry, Step};
use super::jobs::{Jobs, Task};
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
    /// How often a failed trial is played again.
    pub retries: u32,
    /// Whether a tree that still fails then *forfeits* the trial: it gets no score there, and the run goes on. That takes a
    /// source whose [start tree](AskTell::start_tree) can play the same trial. Otherwise the failure ends the run.
    pub allows_forfeits: bool,
    /// The longest that a job may take. Workers need not say when a queued job begins, so its clock
    /// restarts whenever a job that was started before it ends.
    pub timeout: Option<Duration>,
    /// Once this is cancelled no more trials are started, and the run ends with [`Error::Cancelled`].
    pub cancellation: Cancellation,
}

impl Executor {
    /// Plays all the trials of `source`, and calls `watch` after each outcome, which can stop the run.
    ///
    /// If several trees shared a trial that keeps failing, it is played again with fewer, to find those at fault.
    /// However the run ends, no trial is left pending, so the same source can be run again.
    pub fn run<S: AskTell>(
        &self,
        workers: &mut dyn Workers,
        source: &mut S,
        mut watch: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut jobs = Jobs::new(workers);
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
            for (task, played) in finished {
                match self.take(task, played, &ending, &mut jobs, source) {
                    Err(error) => ending = Some(Err(first_error(ending, error))),
                    Ok(true) if ending.is_none() && watch(source).is_break() => {
                        ending = Some(Ok(()))
                    }
                    Ok(_) => {}
                }
            }
        };
        jobs.give_back_all(source);
        result
    }

    fn task(&self, trial: Trial) -> Task {
        Task { trial, attempt: 1, last_attempt: self.retries.saturating_add(1), inquiry: None }
    }

    /// Tells a result to the source, or else starts the job that follows from it. It returns whether it has told one.
    fn take(
        &self,
        task: Task,
        played: Result<Outcome, Failure>,
        ending: &Option<Result<(), Error>>,
        jobs: &mut Jobs<'_>,
        source: &mut dyn AskTell,
    ) -> Result<bool, Error> {
        let id = task.trial.id();
        // Once the run is ending, a failure matters only if it would be the one to report.
        let is_wanted = match ending {
            Some(Err(Error::Trial { trial, .. })) => {
                id < trial.id() && task.attempt == task.last_attempt
            }
            _ => ending.is_none(),
        };
        let (inquiry, step) = match (played, task.inquiry) {
            (Ok(outcome), None) => return source.tell(id, Ok(outcome)).map(|()| true),
            _ if !is_wanted => {
                source.give_back(id);
                return Ok(false);
            }
            (Err(failure), _) if failure.is_fatal() => {
                return source.tell(id, Err(failure)).map(|()| true);
            }
            (Err(_), inquiry) if task.attempt < task.last_attempt => {
                let retry = Task { attempt: task.attempt + 1, inquiry, ..task };
                return jobs.start(retry, source).map(|()| false);
            }
            (Err(failure), None) => Inquiry::begin(
                (task.trial, failure),
                Some(&*source).filter(|_| self.allows_forfeits),
            ),
            (played, Some(mut inquiry)) => {
                let step = inquiry.go_on(task.trial, played);
                (*inquiry, step)
            }
        };
        match step {
            Step::Play { trial, is_decisive } => {
                let task = Task { inquiry: Some(inquiry.into()), ..self.task(trial) };
                let last_attempt = if is_decisive { task.last_attempt } else { 1 };
                jobs.start(Task { last_attempt, ..task }, source).map(|()| false)
            }
            Step::Fail((trial, failure)) => match source.tell(id, Err(failure)) {
                Err(Error::Trial { failure, .. }) => {
                    Err(Error::Trial { trial: trial.into(), failure })
                }
                told => told.map(|()| true),
            },
            Step::Forfeit(outcome, faults) => {
                source.note_forfeit(&faults);
                source.tell(id, Ok(outcome)).map(|()| true)
            }
        }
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
        while jobs.has_room() {
            match source.ask() {
                Ask::Trial(trial) => {
                    if let Err(error) = jobs.start(self.task(trial), source) {
                        return Some(Err(error));
                    }
                }
                Ask::Done => return Some(Ok(())),
                Ask::Wait if jobs.is_empty() => {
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
