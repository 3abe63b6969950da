//! How the quality of a search's winner grows with its budget.

use std::collections::HashMap;
use std::sync::Mutex;

use bt_evolve::chromosome::Tree;
use bt_evolve::{Ask, AskTell, Error, Evaluation, Search};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Task;

/// The budgets, in trials, at which a search's winner is scored.
pub const BUDGETS: [u64; 11] = [100, 175, 250, 350, 500, 700, 1000, 1400, 2000, 2800, 3500];

/// The trials behind the score of a winner. No search plays their seeds.
const TEST_TRIALS: usize = 100;

/// Scores trees as their share of the way from a task's empty tree to its hand-made one.
pub struct Scale {
    make_task: fn() -> Task,
    empty: f64,
    hand_made: f64,
    known: Mutex<HashMap<Tree, f64>>,
}

impl Scale {
    /// Scores the empty tree and the hand-made one.
    pub fn new(make_task: fn() -> Task) -> Result<Self, Error> {
        let empty = test_score(make_task(), &Tree::default())?;
        let hand_made = test_score(make_task(), &make_task().hand_made)?;
        Ok(Self { make_task, empty, hand_made, known: Mutex::default() })
    }

    /// Returns 0 for a tree that is as good as the empty one, and 1 for one as good as the hand-made one.
    pub fn share(&self, tree: &Tree) -> Result<f64, Error> {
        let known = || self.known.lock().expect("no thread panics with the lock");
        if let Some(&share) = known().get(tree) {
            return Ok(share);
        }
        let share =
            (test_score((self.make_task)(), tree)? - self.empty) / (self.hand_made - self.empty);
        known().insert(tree.clone(), share);
        Ok(share)
    }
}

fn test_score(mut task: Task, tree: &Tree) -> Result<f64, Error> {
    task.experiment.evolution_mut().final_trials = TEST_TRIALS;
    let mut evaluation = Evaluation::new(&task.experiment, vec![tree.clone()])?;
    while let Ask::Trial(trial) = evaluation.ask() {
        evaluation.tell(trial.id(), task.world.play(&trial))?;
    }
    Ok(evaluation.scores()[0].mean())
}

/// The winners of all runs at one budget.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    /// The budget. Every trial up to the choice of the winner counts toward it.
    pub trials: u64,
    /// The winners' mean share of the way to the hand-made tree.
    pub share: f64,
    /// The size of each winner.
    #[serde(skip)]
    pub sizes: Vec<usize>,
}

/// A point for each of the [`BUDGETS`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Curve(pub Vec<Point>);

impl Curve {
    /// Calls `search` for each seed, in parallel. It returns its winner at each of the [`BUDGETS`].
    pub fn new(
        scale: &Scale,
        seeds: std::ops::Range<u64>,
        search: impl Fn(Task, u64) -> Result<Vec<Tree>, Error> + Sync,
    ) -> Result<Self, Error> {
        let run = |seed| -> Result<Vec<_>, Error> {
            let winners = search((scale.make_task)(), seed)?;
            winners.iter().map(|tree| Ok((scale.share(tree)?, tree.size()))).collect()
        };
        let runs = Vec::from_iter(seeds).into_par_iter().with_max_len(1).map(run);
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        let point = |(index, trials): (usize, u64)| Point {
            trials,
            share: runs.iter().map(|run| run[index].0).sum::<f64>() / runs.len() as f64,
            sizes: runs.iter().map(|run| run[index].1).collect(),
        };
        Ok(Self(BUDGETS.into_iter().enumerate().map(point).collect()))
    }

    /// The curve of the default search.
    pub fn of_default_search(scale: &Scale, seeds: std::ops::Range<u64>) -> Result<Self, Error> {
        Self::new(scale, seeds, |task, seed| task.winners(seed, &BUDGETS))
    }

    /// The point at one of the [`BUDGETS`].
    pub fn at(&self, trials: u64) -> &Point {
        self.0.iter().find(|point| point.trials == trials).expect("it is one of the budgets")
    }

    /// The trials at which the curve first reaches a share, interpolated on a logarithmic scale. A curve that
    /// starts above the share counts as reaching it at the least budget, and one that never does at the greatest.
    pub fn trials_to_reach(&self, share: f64) -> f64 {
        match self.0.iter().position(|point| point.share >= share) {
            None => BUDGETS[BUDGETS.len() - 1] as f64,
            Some(0) => BUDGETS[0] as f64,
            Some(index) => {
                let (below, above) = (&self.0[index - 1], &self.0[index]);
                let part = (share - below.share) / (above.share - below.share);
                below.trials as f64 * (above.trials as f64 / below.trials as f64).powf(part)
            }
        }
    }
}

impl Task {
    /// Returns the search's winner at each of some rising budgets. One search serves them all, because a search
    /// that is resumed with a larger budget ends like one that had that budget from the start.
    pub fn winners(mut self, seed: u64, budgets: &[u64]) -> Result<Vec<Tree>, Error> {
        let (mut winners, mut checkpoint) = (Vec::new(), None);
        for &budget in budgets {
            let evolution = self.experiment.evolution_mut();
            (evolution.seed, evolution.trials) = (seed, Some(budget));
            let mut search = match checkpoint {
                Some(checkpoint) => Search::resume(self.experiment.clone(), checkpoint)?,
                None => Search::new(self.experiment.clone())?,
            };
            while search.scoring().is_none()
                && let Ask::Trial(trial) = search.ask()
            {
                search.tell(trial.id(), self.world.play(&trial))?;
            }
            winners.push(search.top().into_iter().next().unwrap_or_default());
            checkpoint = Some(search.checkpoint());
        }
        Ok(winners)
    }
}
