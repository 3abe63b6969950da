//! Plays a world's trials on several threads.

use std::ops::ControlFlow;

use bt_chromosome::Diagnostic;
use rayon::prelude::*;

use crate::{Ask, AskTell, Error, Failure, Outcome, Trial, World};

/// Enough that threads seldom wait for each other, and few enough that progress shows.
const TRIALS_FOR_EACH_THREAD: usize = 32;

const MAX_THREADS: usize = 1024;

/// A pool of threads that asks, plays and tells. The number of threads changes no result.
#[derive(Debug)]
pub struct Driver {
    /// `None` for a single thread.
    pool: Option<rayon::ThreadPool>,
}

impl Driver {
    /// A driver with this many threads, or with one for each core if that is zero.
    ///
    /// A single thread is the caller's own. Use that for many searches in parallel: a rayon job that waits
    /// for another pool takes on further jobs meanwhile, all on one stack.
    pub fn new(threads: usize) -> Result<Self, Error> {
        let refuse =
            |cause: &str| Diagnostic::error(format!("cannot start {threads} threads: {cause}"));
        if threads > MAX_THREADS {
            return Err(refuse(&format!("the most is {MAX_THREADS}")).into());
        }
        let pool =
            (threads != 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        Ok(Self { pool: pool.transpose().map_err(|cause| refuse(&cause.to_string()))? })
    }

    /// Plays all of `source`'s trials. A trial that fails or panics ends it with an error. If several trees
    /// shared that trial, it is played again with fewer, and the error has the fewest with which it failed.
    pub fn run(
        &self,
        world: &(impl World + ?Sized),
        source: &mut impl AskTell,
    ) -> Result<(), Error> {
        self.run_with(world, source, |_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but calls `watch` after each batch of trials, which can stop it.
    pub fn run_with<S: AskTell>(
        &self,
        world: &(impl World + ?Sized),
        source: &mut S,
        mut watch: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let threads = self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
        let most = TRIALS_FOR_EACH_THREAD * threads;
        loop {
            let ask = || if let Ask::Trial(trial) = source.ask() { Some(trial) } else { None };
            let trials: Vec<Trial> = std::iter::from_fn(ask).take(most).collect();
            let outcomes: Vec<_> = match (&self.pool, trials.len()) {
                (_, 0) if source.ask() == Ask::Done => return Ok(()),
                (_, 0) => {
                    let waits =
                        "the driver cannot go on until the trials that are out have been told";
                    return Err(Diagnostic::error(waits).into());
                }
                (Some(pool), 2..) => pool.install(|| {
                    trials.par_iter().with_max_len(1).map(|trial| play(world, trial)).collect()
                }),
                _ => Vec::from_iter(trials.iter().map(|trial| play(world, trial))),
            };
            let unplayable = outcomes.iter().position(Result::is_err).map(|at| trials[at].id());
            // All are told even after an error, so that none is left out for good.
            let told = trials
                .iter()
                .zip(outcomes)
                .map(|(trial, outcome)| source.tell(trial.id(), outcome));
            match told.collect::<Vec<_>>().into_iter().collect() {
                Err(Error::Trial { trial, failure }) if Some(trial.id()) == unplayable => {
                    return Err(narrow(world, *trial, failure));
                }
                other => other?,
            }
            if watch(source).is_break() {
                return Ok(());
            }
        }
    }
}

fn play(world: &(impl World + ?Sized), trial: &Trial) -> Result<Outcome, Failure> {
    Failure::catch(|| world.play(trial))
}

/// Halves the trees of each role for as long as one half fails alone.
fn narrow(world: &(impl World + ?Sized), mut trial: Trial, mut failure: Failure) -> Error {
    for role in 0..trial.casts.len() {
        let failing = |trial: &Trial| {
            trial.casts[role].halves()?.into_iter().find_map(|half| {
                let mut smaller = trial.clone();
                smaller.casts[role] = half;
                play(world, &smaller).err().map(|failure| (smaller, failure))
            })
        };
        while let Some(smaller) = failing(&trial) {
            (trial, failure) = smaller;
        }
    }
    Error::Trial { trial: Box::new(trial), failure }
}
