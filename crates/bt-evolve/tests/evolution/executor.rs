//! The executor's policy, on scripted workers, and the driver's threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use bt_evolve::{Error, Executor, Failure, Finished, Job, Search, Trial, Workers, World};

use crate::common::{Mine, finish, load, result};

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Plays,
    Crashes,
    Hangs,
}

/// Four workers that end their newest job first. `fate` gets a trial's id and the number of the attempt.
struct Scripted {
    mine: Mine,
    fate: fn(u64, u32) -> Fate,
    jobs: BTreeMap<u64, (Trial, Fate)>,
    started: Vec<u64>,
}

impl Workers for Scripted {
    fn capacity(&self) -> usize {
        4
    }

    fn start(&mut self, job: Job, trial: &Trial) -> Result<(), Error> {
        self.jobs.insert(job.id, (trial.clone(), (self.fate)(trial.id().into(), job.attempt)));
        self.started.push(trial.id().into());
        assert!(self.jobs.len() <= self.capacity());
        Ok(())
    }

    fn wait(&mut self) -> Result<Vec<Finished>, Error> {
        let newest = self.jobs.iter().rfind(|(_, (_, fate))| *fate != Fate::Hangs);
        let Some((&job, (trial, fate))) = newest else { return Ok(Vec::new()) };
        let outcome =
            if *fate == Fate::Plays { self.mine.play(trial) } else { Err(Failure::new("cave-in")) };
        self.jobs.remove(&job);
        Ok(vec![Finished { job, outcome, can_retry: true }])
    }

    fn time_out(&mut self, job: Job, _: Duration) {
        let (_, fate) = self.jobs.get_mut(&job.id).unwrap();
        if *fate == Fate::Hangs {
            *fate = Fate::Crashes;
        }
    }

    fn abandon(&mut self, job: Job) -> bool {
        self.jobs.remove(&job.id).is_some()
    }
}

fn start() -> (Search, Mine) {
    let (experiment, mine) = load(&["world.agents=1"]);
    (Search::new(experiment).unwrap(), mine)
}

/// Whatever has happened to a search so far, it ends like one that was left alone.
fn assert_nothing_lost(mut search: Search) {
    let (mut undisturbed, mine) = start();
    finish(&mut search, &mine);
    finish(&mut undisturbed, &mine);
    assert_eq!(result(&search), result(&undisturbed));
}

/// Returns the id of each trial that was started, in order.
fn execute(executor: &Executor, fate: fn(u64, u32) -> Fate) -> (Result<(), Error>, Vec<u64>) {
    let (mut search, mine) = start();
    let mut workers = Scripted { mine, fate, jobs: BTreeMap::new(), started: Vec::new() };
    let ended = executor.run(&mut workers, &mut search, |_| ControlFlow::Continue(()));
    assert!(workers.jobs.is_empty() && search.summary().is_some() == ended.is_ok());
    assert_nothing_lost(search);
    (ended, workers.started)
}

fn patient() -> Executor {
    let mut executor = Executor::default();
    (executor.retries, executor.timeout) = (2, Some(Duration::ZERO));
    executor
}

fn attempts(started: &[u64], trial: u64) -> usize {
    started.iter().filter(|&&id| id == trial).count()
}

#[test]
fn trials_that_crash_or_hang_for_a_while_are_retried() {
    let (ended, started) = execute(&patient(), |trial, attempt| match (trial, attempt) {
        (5, 1 | 2) => Fate::Crashes,
        (9, 1) => Fate::Hangs,
        _ => Fate::Plays,
    });
    ended.unwrap();
    assert_eq!([4, 5, 9].map(|trial| attempts(&started, trial)), [1, 3, 2]);
}

#[test]
fn a_trial_that_always_fails_ends_the_run_after_its_retries() {
    let (ended, started) =
        execute(&patient(), |trial, _| if trial == 5 { Fate::Crashes } else { Fate::Plays });
    assert!(matches!(ended, Err(Error::Trial { trial, .. }) if trial.id() == 5.into()));
    assert_eq!(attempts(&started, 5), 3);
}

#[test]
fn a_slow_trial_does_not_hold_up_the_other_workers() {
    // Trial 0 is the oldest job, so these workers end it last of its generation.
    let (_, started) =
        execute(
            &patient(),
            |trial, attempt| {
                if (trial, attempt) == (0, 1) { Fate::Crashes } else { Fate::Plays }
            },
        );
    assert_eq!(started.iter().rposition(|&trial| trial == 0), Some(16));
}

#[cfg(feature = "rayon")]
mod threads {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread::current;

    use bt_evolve::{Cancellation, Description, Driver, Outcome};

    use super::*;

    /// The mine, with a function that is called before each trial.
    struct Hooked<F>(Mine, F);

    impl<F: Fn() + Sync> World for Hooked<F> {
        fn describe(&self) -> Description {
            self.0.describe()
        }

        fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
            self.1();
            self.0.play(trial)
        }
    }

    #[test]
    fn a_single_thread_is_the_callers_own() {
        let ((mut search, mine), caller) = (start(), current().id());
        let world = Hooked(mine, || assert_eq!(current().id(), caller));
        Driver::new(1).unwrap().run(&world, &mut search).unwrap();
        assert_nothing_lost(search);
    }

    #[test]
    fn a_cancelled_search_stops_within_its_generation_and_can_go_on() {
        for threads in [1, 3] {
            let ((mut search, mine), played) = (start(), AtomicUsize::new(0));
            let cancellation = Cancellation::default();
            let driver = Driver::new(threads).unwrap().with_cancellation(cancellation.clone());
            let world = Hooked(mine, || {
                if played.fetch_add(1, Ordering::Relaxed) == 20 {
                    cancellation.cancel();
                }
            });
            assert!(matches!(driver.run(&world, &mut search), Err(Error::Cancelled)));
            assert!((21..=32).contains(&played.into_inner()));
            assert_nothing_lost(search);
        }
    }

    #[test]
    fn a_watcher_can_pause_a_search_after_any_outcome() {
        let ((mut search, mine), driver) = (start(), Driver::new(3).unwrap());
        let mut pauses = 0;
        while search.summary().is_none() {
            driver.run_with(&mine, &mut search, |_| ControlFlow::Break(())).unwrap();
            pauses += 1;
        }
        assert!(pauses >= 10);
        assert_nothing_lost(search);
    }
}
