//! Plays a world's trials on threads.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::{Cast, Failure, Outcome, Trial, World};
use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};

use super::{Cancellation, Executor, Finished, Job, Workers};
use crate::protocol::{AskTell, Error};

const MAX_THREADS: usize = 1024;

/// Each thread has about this much work queued, which keeps it busy while the caller's thread saves
/// a run. A stop takes this much longer than one trial.
const QUEUED_WORK: Duration = Duration::from_millis(40);
const MAX_JOBS_PER_THREAD: f64 = 64.0;

/// Plays the trials of a search or an evaluation in a [`World`], on a pool of threads. The number of threads
/// changes no result.
///
/// ```
/// # use bt_evolve::{Driver, Error, Experiment, Search, Summary, World};
/// fn evolve(experiment: Experiment, world: &dyn World) -> Result<Option<Summary>, Error> {
///     let mut search = Search::new(experiment)?;
///     Driver::new(0)?.run(world, &mut search)?;
///     Ok(search.summary())
/// }
/// ```
#[derive(Debug)]
pub struct Driver {
    /// `None` for a single thread.
    pool: Option<ThreadPool>,
    executor: Executor,
}

impl Driver {
    /// Makes a driver with this many threads, or with one for each core if that is zero. A single thread is
    /// the caller's own, which suits many searches side by side.
    pub fn new(threads: usize) -> Result<Self, Error> {
        let refuse =
            |cause: &str| Diagnostic::error(format!("cannot start {threads} threads: {cause}"));
        let pool = match threads {
            1 => None,
            ..=MAX_THREADS => {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build();
                Some(pool.map_err(|cause| refuse(&cause.to_string()))?)
            }
            _ => return Err(refuse(&format!("the most is {MAX_THREADS}")).into()),
        };
        Ok(Self { pool, executor: Executor::default() })
    }

    /// Lets a flag stop the driver. It then finishes the trials that it has begun, and returns
    /// [`Error::Cancelled`].
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.executor.cancellation = cancellation;
        self
    }

    /// Plays all the trials of `source`. A trial that fails or panics ends the run with an error. If several
    /// trees shared that trial, it is played again with fewer, so that the error names the trees at fault.
    pub fn run(
        &self,
        world: &(impl World + ?Sized),
        source: &mut impl AskTell,
    ) -> Result<(), Error> {
        self.run_with(world, source, |_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but calls `watch` after each outcome, which can stop the run.
    pub fn run_with<S: AskTell>(
        &self,
        world: &(impl World + ?Sized),
        source: &mut S,
        mut watch: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let play = |trial: &Trial| Failure::catch(|| world.play(trial));
        self.with_threads(&play, &mut |threads| self.executor.run(threads, source, &mut watch))
    }

    fn with_threads<'a>(
        &self,
        play: &'a Play<'a>,
        run: &mut dyn FnMut(&mut dyn Workers) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut run_on = |pool: Option<(&Scope<'a>, usize)>| {
            let (sender, receiver) = mpsc::channel();
            let mut threads =
                Threads { play, pool, sender, receiver, trial_time: None, has_failed: false };
            match run(&mut threads) {
                Err(Error::Trial { trial, failure }) if threads.has_failed => {
                    Err(isolate_failure(play, *trial, failure))
                }
                other => other,
            }
        };
        match &self.pool {
            Some(pool) => {
                pool.in_place_scope(|scope| run_on(Some((scope, pool.current_num_threads()))))
            }
            None => run_on(None),
        }
    }
}

type Play<'a> = dyn Fn(&Trial) -> Result<Outcome, Failure> + Sync + 'a;

struct Threads<'a, 'scope> {
    play: &'scope Play<'scope>,
    /// The pool and its number of threads. Without it, trials are played on the caller's thread.
    pool: Option<(&'a Scope<'scope>, usize)>,
    sender: mpsc::Sender<(Finished, Duration)>,
    receiver: mpsc::Receiver<(Finished, Duration)>,
    /// A moving average of how long a trial takes.
    trial_time: Option<Duration>,
    has_failed: bool,
}

impl Workers for Threads<'_, '_> {
    fn capacity(&self) -> usize {
        let queued = self.trial_time.map_or(0.0, |time| QUEUED_WORK.div_duration_f64(time));
        let per_thread = (1.0 + queued).min(MAX_JOBS_PER_THREAD) as usize;
        self.pool.map_or(1, |(_, threads)| threads * per_thread)
    }

    fn start(&mut self, job: Job, trial: &Trial) -> Result<(), Error> {
        let (play, sender) = (self.play, self.sender.clone());
        let work = move |trial: &Trial| {
            let (began, outcome) = (Instant::now(), play(trial));
            _ = sender.send((Finished { job: job.id, outcome, can_retry: true }, began.elapsed()));
        };
        match self.pool {
            Some((scope, _)) => {
                let trial = trial.clone();
                scope.spawn(move |_| work(&trial));
            }
            None => work(trial),
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<Vec<Finished>, Error> {
        let ended = self.receiver.recv().into_iter().chain(self.receiver.try_iter());
        let record = |(finished, time): (Finished, Duration)| {
            self.trial_time = Some(self.trial_time.map_or(time, |mean| (7 * mean + time) / 8));
            self.has_failed |= finished.outcome.is_err();
            finished
        };
        Ok(ended.map(record).collect())
    }
}

/// Finds the trees at fault in a failed trial, by halving the trees of each role for as long as one
/// half still fails alone.
fn isolate_failure(play: &Play<'_>, mut trial: Trial, mut failure: Failure) -> Error {
    for role in 0..trial.casts().len() {
        while let Some(smaller) = failing_half(play, &trial, role) {
            (trial, failure) = smaller;
        }
    }
    Error::Trial { trial: Box::new(trial), failure }
}

fn failing_half(play: &Play<'_>, trial: &Trial, role: usize) -> Option<(Trial, Failure)> {
    let cast = &trial.casts()[role];
    let (first, second) = cast.trees().split_at(cast.trees().len() / 2);
    let fails = |trees: &[Tree]| {
        let agents = cast.tree_indices().iter().map(|index| &trees[index % trees.len()]);
        let smaller = trial.clone().with_cast(Cast::new(cast.role(), agents));
        play(&smaller).err().map(|failure| (smaller, failure))
    };
    if first.is_empty() { None } else { fails(first).or_else(|| fails(second)) }
}
