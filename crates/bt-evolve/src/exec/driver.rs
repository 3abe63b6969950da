//! Plays a world's trials on threads.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, Trial, World};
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

    /// How many trials it plays at once.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Plays all the trials of `source`. Unless the world has [retries](World::retries), a trial that fails or
    /// panics ends the run with an error that names the tree at fault.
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
        let (retries, allows_forfeits) = (world.retries().unwrap_or(0), world.retries().is_some());
        let executor = Executor { retries, allows_forfeits, ..self.executor.clone() };
        self.with_threads(&play, &mut |threads| executor.run(threads, source, &mut watch))
    }

    fn with_threads<'a>(
        &self,
        play: &'a Play<'a>,
        run: &mut dyn FnMut(&mut dyn Workers) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut run_on = |pool: Option<(&Scope<'a>, usize)>| {
            let (sender, receiver) = mpsc::channel();
            run(&mut Threads { play, pool, sender, receiver, trial_time: None })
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
            _ = sender.send((Finished { job: job.id, outcome }, began.elapsed()));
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
            finished
        };
        Ok(ended.map(record).collect())
    }
}
