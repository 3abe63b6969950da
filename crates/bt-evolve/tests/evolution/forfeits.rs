//! Trees that keep breaking a game whose trials can be played again.
#![cfg(feature = "rayon")]

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use bt_evolve::chromosome::Tree;
use bt_evolve::{
    Ask, AskTell, Description, Driver, Error, Failure, Outcome, Preset, Pruning, Run, Search,
    Trial, TrialId, World,
};

use crate::coevolution::{castle, siege};
use crate::common::{PAPER, assert_mentions, cast, count, load, result, tree};

/// A world that caves in whenever the function says so.
struct Unsafe<W, F>(W, F);

impl<W: World, F: Fn(&Trial) -> bool + Sync> World for Unsafe<W, F> {
    fn describe(&self) -> Description {
        self.0.describe()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        if self.1(trial) { Err(Failure::new("cave-in")) } else { self.0.play(trial) }
    }

    fn retries(&self) -> Option<u32> {
        Some(3)
    }
}

fn digs_too_deep(tree: &Tree) -> bool {
    count(tree, "dig") > 2
}

fn has_deep_digger(trial: &Trial) -> bool {
    cast(trial).trees().iter().any(digs_too_deep)
}

/// A search that checks each outcome that it is told.
struct Checked {
    search: Search,
    asked: Vec<Trial>,
    faults: Vec<Trial>,
}

impl AskTell for Checked {
    fn ask(&mut self) -> Ask {
        let asked = self.search.ask();
        if let Ask::Trial(trial) = &asked {
            self.asked.push(trial.clone());
        }
        asked
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let trial = self.asked.iter().rfind(|trial| trial.id() == id).unwrap();
        let lacks_score =
            outcome.as_ref().unwrap().records("miner").map(|record| record[0].is_nan());
        assert!(lacks_score.eq(cast(trial).agents().map(digs_too_deep)));
        self.search.tell(id, outcome)
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        self.search.start_tree(role)
    }

    fn note_forfeit(&mut self, faults: &[(Trial, Failure)]) {
        self.faults.extend(faults.iter().map(|(trial, _)| trial.clone()));
        self.search.note_forfeit(faults);
    }
}

#[test]
fn in_a_shared_trial_only_the_trees_at_fault_lose_their_scores() {
    for settings in [&[][..], &[PAPER]] {
        let (experiment, mine) = load(settings);
        let mut checked = Checked {
            search: Search::new(experiment).unwrap(),
            asked: Vec::new(),
            faults: Vec::new(),
        };
        Driver::new(2).unwrap().run(&Unsafe(mine, has_deep_digger), &mut checked).unwrap();
        let failed = Vec::from_iter(checked.asked.iter().filter(|trial| has_deep_digger(trial)));
        assert!(failed.iter().any(|trial| cast(trial).trees().len() > 2));
        assert!(
            checked
                .faults
                .iter()
                .all(|trial| cast(trial).trees().len() == 1 && has_deep_digger(trial))
        );
        let summary = checked.search.summary().unwrap();
        assert_eq!(
            (summary.failed_trials(), count(summary.best().tree(), "dig")),
            (failed.len() as u64, 2)
        );
        assert_mentions(String::from_iter(summary.warnings()), &["rank last"]);
    }
}

#[test]
fn neither_the_threads_nor_failures_by_chance_change_a_verdict() {
    let evolve = |threads, is_unlucky: &(dyn Fn(&Trial) -> bool + Sync)| {
        let (experiment, mine) = load(&[]);
        let (mut search, world) = (
            Search::new(experiment).unwrap(),
            Unsafe(mine, |trial: &Trial| has_deep_digger(trial) || is_unlucky(trial)),
        );
        Driver::new(threads).unwrap().run(&world, &mut search).unwrap();
        (result(&search), search.failed_trials())
    };
    // Every trial that an inquiry makes up fails the first time, too.
    let seen = Mutex::new(std::collections::HashSet::new());
    let is_new = |trial: &Trial| seen.lock().unwrap().insert(serde_json::to_string(trial).unwrap());
    assert_eq!(evolve(1, &|_| false), evolve(3, &is_new));
}

#[test]
fn trees_that_fail_only_together_all_forfeit() {
    let ((experiment, mine), shared) = (load(&[PAPER]), |trial: &Trial| trial.id() == 4.into());
    let whole = Mutex::new(None);
    let is_the_same = |trial: &Trial| {
        shared(trial) && *whole.lock().unwrap().get_or_insert(trial.clone()) == *trial
    };
    let mut search = Search::new(experiment).unwrap();
    Driver::new(1).unwrap().run(&Unsafe(mine, is_the_same), &mut search).unwrap();
    assert_eq!(search.failed_trials(), 1);
}

#[test]
fn a_game_that_breaks_down_ends_the_run_and_no_tree_is_blamed() {
    let ((experiment, mine), played) = (load(&[]), AtomicUsize::new(0));
    let (mut search, world) = (
        Search::new(experiment).unwrap(),
        Unsafe(mine, |_: &Trial| played.fetch_add(1, Ordering::Relaxed) > 30),
    );
    let ended = Driver::new(1).unwrap().run(&world, &mut search);
    let Err(Error::Trial { trial, .. }) = &ended else { panic!("{ended:?}") };
    assert_eq!((cast(trial).trees(), search.failed_trials()), (&[tree("nap")][..], 0));
}

#[test]
fn pruning_keeps_a_node_without_which_the_game_fails() {
    let (experiment, mine) = load(&["world.noise=0"]);
    let world = Unsafe(mine, |trial: &Trial| count(&cast(trial).trees()[0], "sing") == 0);
    let mut pruning = Pruning::new(experiment, tree("sequence { dig; nap; sing }")).unwrap();
    Driver::new(1).unwrap().run(&world, &mut pruning).unwrap();
    assert_eq!(*pruning.scores().unwrap()[1].tree(), tree("sequence { dig; sing }"));
}

#[test]
fn an_opponent_that_breaks_the_game_is_blamed_and_not_the_tree_that_meets_it() {
    // A high wall falls only while the raiders are being scored, so it can become a champion.
    let has_high_wall =
        |trial: &Trial| trial.casts()[1].trees().iter().any(|tree| count(tree, "wall") > 1);
    let folder = tempfile::tempdir().unwrap();
    let mut run = Run::start(folder.path(), siege(Preset::Explore)).unwrap();
    Driver::new(1).unwrap().run(&Unsafe(castle(), has_high_wall), &mut run).unwrap();
    let reports = std::fs::read_dir(folder.path().join("failed")).unwrap();
    for report in reports.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()) {
        assert!(report.contains("`builder` ran this tree") && count(&tree(&report), "wall") > 1);
    }
    assert!(run.search().champions("raider").iter().skip(1).all(|tree| count(tree, "ladder") > 1));
}
