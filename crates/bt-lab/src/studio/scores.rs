//! Scores the known trees in the background. It keeps their outcomes, so another fitness function costs no trial.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_evolve::fitness::TREE_SIZE;
use bt_evolve::{AskTell, Driver, Error, Evaluation, Outcome, Trial};
use serde_json::{Value, json};

use super::lock;
use super::setup::{Played, Setup, trials};

/// An edit waits about so long for the trials of another tree.
const BATCH_TIME: Duration = Duration::from_millis(80);
/// How many trees that are no longer wanted keep their outcomes, for the sake of undo.
const MAX_SPARE: usize = 16;

pub(super) struct Scores(Arc<(Mutex<Board>, Condvar)>);

#[derive(Default)]
struct Board {
    setup: Option<Arc<Setup>>,
    /// The most urgent first, then those that were wanted last.
    trees: Vec<Tree>,
    wanted: usize,
    records: HashMap<Tree, Record>,
}

struct Record {
    outcomes: Vec<Outcome>,
    /// It has been told those outcomes. An error is a message.
    evaluation: Result<Evaluation, String>,
}

impl Scores {
    pub(super) fn new() -> Result<Self, Error> {
        let (shared, driver) = (Arc::<(Mutex<Board>, Condvar)>::default(), Driver::new(0)?);
        let own = shared.clone();
        std::thread::spawn(move || work(&own.0, &own.1, &driver));
        Ok(Self(shared))
    }

    /// Says what to score, the most urgent first.
    pub(super) fn want(&self, setup: Option<&Arc<Setup>>, wanted: Vec<Tree>) {
        let board = &mut *lock(&self.0.0);
        let Some(setup) = setup else { return board.wanted = 0 };
        let old = board.setup.replace(setup.clone());
        if old.as_ref().is_none_or(|old| old.world_key != setup.world_key) {
            board.records.clear();
        }
        let spare = board.trees.drain(..).filter(|tree| !wanted.contains(tree)).take(MAX_SPARE);
        let spare = Vec::from_iter(spare);
        (board.wanted, board.trees) = (wanted.len(), [wanted, spare].concat());
        board.records.retain(|tree, _| board.trees.contains(tree));
        let is_new = old.is_none_or(|old| !Arc::ptr_eq(&old, setup));
        for tree in &board.trees {
            if is_new || !board.records.contains_key(tree) {
                let outcomes = board.records.remove(tree).into_iter().flat_map(|old| old.outcomes);
                let evaluation = setup.evaluation(tree).map_err(|error| format!("{error:#}"));
                let mut record = Record { outcomes: Vec::new(), evaluation };
                outcomes.for_each(|outcome| record.add(Ok(outcome)));
                board.records.insert(tree.clone(), record);
            }
        }
        self.0.1.notify_one();
    }

    /// A tree's score so far, with how many of its trials are behind that.
    pub(super) fn view(&self, tree: &Tree) -> Value {
        match lock(&self.0.0).records.get(tree).map(|record| &record.evaluation) {
            Some(Ok(evaluation)) => {
                let (done, all) = evaluation.trials_done();
                let mut view = json!({ "done": done, "all": all });
                if let Some(score) = evaluation.scores().first().filter(|_| done > 0) {
                    view["score"] = json!(score);
                    view["score"]["measures"][TREE_SIZE] = tree.size().into();
                }
                view
            }
            Some(Err(error)) => json!({ "done": 0, "all": 0, "error": error }),
            None => json!({ "done": 0, "all": 0 }),
        }
    }
}

impl Record {
    fn add(&mut self, outcome: Played) {
        let Ok(evaluation) = &mut self.evaluation else { return };
        let Some(trial) = trials(evaluation).next() else { return };
        match evaluation.tell(trial.id(), outcome.clone()) {
            Ok(()) => self.outcomes.extend(outcome),
            Err(error) => self.evaluation = Err(format!("{error:#}")),
        }
    }
}

struct Job {
    setup: Arc<Setup>,
    tree: Tree,
    done: usize,
    trials: Vec<Trial>,
}

impl Board {
    fn job(&self, size: usize) -> Option<Job> {
        self.trees[..self.wanted].iter().find_map(|tree| {
            let evaluation = self.records.get(tree)?.evaluation.as_ref().ok()?;
            let (done, _) = Some(evaluation.trials_done()).filter(|(done, all)| done < all)?;
            let trials = trials(&mut evaluation.clone()).take(size).collect();
            Some(Job { setup: self.setup.clone()?, tree: tree.clone(), done, trials })
        })
    }
}

fn work(board: &Mutex<Board>, wanted: &Condvar, driver: &Driver) {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut size = threads;
    loop {
        let guard = wanted.wait_while(lock(board), |board| board.job(0).is_none());
        let job = guard.unwrap_or_else(PoisonError::into_inner).job(size);
        let Some(Job { setup, tree, done, trials }) = job else { continue };
        let began = Instant::now();
        let outcomes = setup.play(driver, trials).expect("an errand refuses no outcome");
        size = if began.elapsed() < BATCH_TIME { size + threads } else { threads.max(size / 2) };
        size = size.min(32 * threads);

        let board = &mut *lock(board);
        if board.setup.as_ref().is_some_and(|now| now.world_key == setup.world_key)
            && let Some(record) =
                board.records.get_mut(&tree).filter(|own| own.outcomes.len() == done)
        {
            outcomes.into_iter().for_each(|outcome| record.add(outcome));
        }
    }
}
