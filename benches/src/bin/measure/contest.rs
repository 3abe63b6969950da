//! Runs searches and scores their results in the paper's nine conditions: three maps times three
//! numbers of humans.

use std::ops::ControlFlow;

use bt_chromosome::Tree;
use bt_evolve::{Driver, Error, Experiment, Score, Search};
use rayon::prelude::*;
use survival_sim::Survival;

use crate::common::{self, mean, until_scoring};

/// The search was tuned on seeds from 100 to 999,999. These figures use others.
const FIRST_SEED: u64 = 1_000_000;

pub(crate) const PAPERS_TRIALS: u64 = 1000;

pub(crate) fn mean_score(scores: &[Score]) -> f64 {
    mean(scores.iter().map(Score::mean))
}

/// Returns the runs' mean score minus that of the best hand-made tree. `points` reads a number from
/// a score.
pub(crate) fn lead(runs: &[Score], hand_made: &[Score], points: fn(&Score) -> f64) -> f64 {
    mean(runs.iter().map(points)) - hand_made.iter().map(points).fold(f64::MIN, f64::max)
}

#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub map: &'static str,
    pub humans: u32,
    number: u64,
}

/// Runs `work` for each condition, in parallel.
pub(crate) fn for_all<T: Send>(
    work: impl Fn(Condition) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let maps = ["small", "medium", "large"].into_iter();
    let pairs = maps.flat_map(|map| [3, 6, 12].map(|humans| (map, humans)));
    let condition = |(number, (map, humans))| Condition { map, humans, number };
    let conditions = Vec::from_iter((0..).zip(pairs).map(condition));
    conditions.into_par_iter().with_max_len(1).map(&work).collect()
}

/// Runs `work` for each run number below `runs`, in parallel.
pub(crate) fn for_runs<T: Send>(
    runs: u32,
    work: impl Fn(u32) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    (0..runs).into_par_iter().with_max_len(1).map(&work).collect()
}

impl Condition {
    fn load(self, run: u32, settings: &[&str]) -> Result<(Experiment, Survival), Error> {
        let base = [
            format!("world.map={}", self.map),
            format!("world.humans={}", self.humans),
            format!("evolution.seed={}", FIRST_SEED + 100 * self.number + u64::from(run)),
        ];
        let all = base.into_iter().chain(settings.iter().map(|&setting| setting.to_owned()));
        Ok(Experiment::load(None, &Vec::from_iter(all))?)
    }

    /// Returns the winner at each of several increasing trial budgets. One search serves them all,
    /// because a search that is resumed with a larger budget ends like one that had that budget
    /// from the start.
    pub(crate) fn search<const N: usize>(
        self,
        run: u32,
        settings: &[&str],
        budgets: [u64; N],
    ) -> Result<[Tree; N], Error> {
        let (mut experiment, world) = self.load(run, settings)?;
        let (mut winners, mut checkpoint) = (budgets.map(|_| Tree::default()), None);
        for (winner, budget) in winners.iter_mut().zip(budgets) {
            let evolution = experiment.evolution_mut();
            (evolution.generations, evolution.trials) = (None, Some(budget));
            let mut search = match checkpoint {
                Some(checkpoint) => Search::resume(experiment.clone(), checkpoint)?,
                None => Search::new(experiment.clone())?,
            };
            Driver::new(1)?.run_with(&world, &mut search, until_scoring)?;
            *winner = search.top().into_iter().next().unwrap_or_default();
            checkpoint = Some(search.checkpoint());
        }
        Ok(winners)
    }

    /// Returns the search's best tree after each of several increasing numbers of trials, without
    /// the final confirmation.
    pub(crate) fn leaders<const N: usize>(
        self,
        run: u32,
        settings: &[&str],
        trials: [u64; N],
    ) -> Result<[Tree; N], Error> {
        let (mut experiment, world) = self.load(run, settings)?;
        experiment.evolution_mut().trials = Some(1_000_000);
        let mut leaders = trials.map(|_| Tree::default());
        Driver::new(1)?.run_with(&world, &mut Search::new(experiment)?, |search| {
            let played = search.history().last().map_or(0, |last| last.trials);
            let mut flow = ControlFlow::Break(());
            for (leader, _) in leaders.iter_mut().zip(trials).filter(|(_, most)| played <= *most) {
                *leader = search.top().into_iter().next().unwrap_or_default();
                flow = ControlFlow::Continue(());
            }
            flow
        })?;
        Ok(leaders)
    }

    /// Scores a tree in this condition.
    pub(crate) fn score(self, tree: Tree, settings: &[&str]) -> Result<Score, Error> {
        let (experiment, world) = self.load(0, settings)?;
        common::score(&experiment, &world, tree)
    }

    pub(crate) fn hand_made(self, settings: &[&str]) -> Result<Vec<Score>, Error> {
        let trees = survival_sim::hand_made_trees();
        trees.into_iter().map(|(_, tree)| self.score(tree, settings)).collect()
    }
}
