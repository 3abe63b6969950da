//! The executor's policy, on scripted workers, and the driver's threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use bt_evolve::{
    Cancellation, Error, Executor, Failure, Finished, Job, Scoreboard, Search, Trial, Workers,
    World,
};

use crate::common::{Mine, finish, load, result, tree};

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Plays,
    Crashes,
    Hangs,
    /// Ctrl-C cancels the run, and kills the job too.
    IsInterrupted,
}

/// Four workers that end their newest job first, or all jobs at once if `in_batches` is set. `fate`
/// gets a trial's id and the number of the attempt.
struct Scripted {
    fate: fn(u64, u32) -> Fate,
    in_batches: bool,
    cancellation: Cancellation,
    jobs: BTreeMap<u64, (Trial, Fate)>,
    started: Vec<u64>,
}

fn workers(fate: fn(u64, u32) -> Fate) -> Scripted {
    let (in_batches, cancellation, jobs, started) = Default::default();
    Scripted { fate, in_batches, cancellation, jobs, started }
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
        let mut finished = Vec::new();
        while (finished.is_empty() || self.in_batches)
            && let Some((&job, _)) = self.jobs.iter().rfind(|(_, (_, fate))| *fate != Fate::Hangs)
        {
            let (trial, fate) = self.jobs.remove(&job).unwrap();
            if fate == Fate::IsInterrupted {
                self.cancellation.cancel();
            }
            let played = Some(Mine::default().play(&trial)).filter(|_| fate == Fate::Plays);
            let outcome = played.unwrap_or(Err(Failure::new("cave-in")));
            finished.push(Finished { job, outcome });
        }
        Ok(finished)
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

/// Runs a search with `retries` and no patience for a job that hangs. It returns how the run ended,
/// and the id of each trial that was started, in order.
fn execute(retries: u32, mut workers: Scripted) -> (Result<(), Error>, Vec<u64>) {
    let (mut search, mut executor) = (start().0, Executor::default());
    (executor.retries, executor.timeout) = (retries, Some(Duration::ZERO));
    executor.cancellation = workers.cancellation.clone();
    let ended = executor.run(&mut workers, &mut search, |_| ControlFlow::Continue(()));
    assert!(workers.jobs.is_empty() && search.summary().is_some() == ended.is_ok());
    assert_nothing_lost(search);
    (ended, workers.started)
}

fn attempts(started: &[u64], trial: u64) -> usize {
    started.iter().filter(|&&id| id == trial).count()
}

#[test]
fn trials_that_crash_or_hang_for_a_while_are_retried() {
    let fate = |trial, attempt| match (trial, attempt) {
        (5, 1 | 2) => Fate::Crashes,
        (9, 1) => Fate::Hangs,
        _ => Fate::Plays,
    };
    let (ended, started) = execute(2, workers(fate));
    ended.unwrap();
    assert_eq!([4, 5, 9].map(|trial| attempts(&started, trial)), [1, 3, 2]);
}

#[test]
fn a_trial_that_always_fails_ends_the_run_after_its_retries() {
    let fate = |trial, _| if trial == 5 { Fate::Crashes } else { Fate::Plays };
    let (ended, started) = execute(2, workers(fate));
    assert!(matches!(ended, Err(Error::Trial { trial, .. }) if trial.id() == 5.into()));
    assert_eq!(attempts(&started, 5), 3);
}

#[test]
fn a_failure_with_retries_left_is_not_blamed_for_the_end_of_the_run() {
    // Trial 0 is timed out, so its first failure arrives together with the last one of trial 1.
    let fate = |trial, _| *[Fate::Hangs, Fate::Crashes].get(trial as usize).unwrap_or(&Fate::Plays);
    let (ended, _) = execute(1, Scripted { in_batches: true, ..workers(fate) });
    assert!(matches!(ended, Err(Error::Trial { trial, .. }) if trial.id() == 1.into()));
}

#[test]
fn a_job_that_dies_of_the_cancellation_is_no_failure() {
    let fate = |trial, _| if trial == 5 { Fate::IsInterrupted } else { Fate::Plays };
    assert!(matches!(execute(0, workers(fate)).0, Err(Error::Cancelled)));
}

#[test]
fn a_scoreboard_goes_on_after_its_jobs_were_abandoned() {
    let (experiment, mine) = load(&[]);
    let (mut board, mut workers) = (Scoreboard::new(experiment), workers(|_, _| Fate::Plays));
    board.set_trees([tree("dig")]);
    Executor::default().run(&mut workers, &mut board, |_| ControlFlow::Break(())).unwrap();
    assert_eq!(finish(&mut board, &mine).len(), 4);
}

#[test]
fn a_slow_trial_does_not_hold_up_the_other_workers() {
    // Trial 0 is the oldest job, so these workers end it after all 8 trials of its generation.
    let fate =
        |trial, attempt| if (trial, attempt) == (0, 1) { Fate::Crashes } else { Fate::Plays };
    let (_, started) = execute(2, workers(fate));
    assert_eq!(started.iter().rposition(|&trial| trial == 0), Some(8));
}

#[cfg(feature = "rayon")]
mod threads {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread::current;

    use bt_evolve::{Driver, Run};

    use super::*;
    use crate::common::{PAPER, assert_mentions, cast, count, world};
    use crate::run_folder::{results, run};

    /// The mine, with a function that is called before each trial.
    fn hooked(mine: Mine, hook: impl Fn(&Trial) + Sync) -> impl World {
        world(mine.describe(), move |trial| {
            hook(trial);
            mine.play(trial)
        })
    }

    #[test]
    fn a_single_thread_is_the_callers_own() {
        let ((mut search, mine), caller) = (start(), current().id());
        let world = hooked(mine, |_| assert_eq!(current().id(), caller));
        Driver::new(1).unwrap().run(&world, &mut search).unwrap();
        assert_nothing_lost(search);
    }

    #[test]
    fn a_cancelled_search_stops_within_its_generation_and_can_go_on() {
        for threads in [1, 3] {
            let ((mut search, mine), played) = (start(), AtomicUsize::new(0));
            let cancellation = Cancellation::default();
            let driver = Driver::new(threads).unwrap().with_cancellation(cancellation.clone());
            let world = hooked(mine, |_| {
                if played.fetch_add(1, Ordering::Relaxed) == 20 {
                    cancellation.cancel();
                }
            });
            assert!(matches!(driver.run(&world, &mut search), Err(Error::Cancelled)));
            assert!((21..=32).contains(&played.load(Ordering::Relaxed)));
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

    #[test]
    fn a_world_that_panics_ends_the_run_with_its_checkpoint_intact() {
        let [stopped, whole] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let ((experiment, mine), driver) = (load(&[PAPER]), Driver::new(2).unwrap());
        let collapsing = hooked(mine.clone(), |trial| assert!(trial.id() != 9.into(), "cave-in"));
        let ended = driver.run(&collapsing, &mut Run::start(&stopped, experiment.clone()).unwrap());
        assert_mentions(ended.unwrap_err(), &["panicked: cave-in"]);

        let mut resumed = Run::resume(&stopped, experiment).unwrap();
        assert_eq!(resumed.search().history().len(), 4);
        driver.run(&mine, &mut resumed).unwrap();
        run(whole.path(), &[PAPER]);
        assert_eq!(results(stopped.path()), results(whole.path()));
    }

    #[test]
    fn a_panic_in_a_shared_trial_names_the_seed_and_the_one_tree_at_fault() {
        let (experiment, mine) = load(&[]);
        let touchy = hooked(mine, |trial| {
            assert!(cast(trial).trees().iter().all(|tree| count(tree, "dig") < 2), "too deep");
        });
        let ended = Driver::new(2).unwrap().run(&touchy, &mut Search::new(experiment).unwrap());
        let Err(error @ Error::Trial { trial, .. }) = &ended else { panic!("{ended:?}") };
        let [tree] = cast(trial).trees() else { panic!("{error}") };
        assert!(count(tree, "dig") >= 2);
        let seed = format!("seed {}", trial.seed());
        assert_mentions(error, &[&seed, &format!("`miner` was:\n{tree}")]);
    }
}
