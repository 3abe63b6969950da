//! Searches and fresh scores in the paper's nine conditions, on all cores.

use std::ops::ControlFlow;

use bt_chromosome::Tree;
use bt_evolve::{Driver, Error, Evaluation, Experiment, Score, Search};
use rayon::prelude::*;
use survival_sim::Survival;

/// The search was tuned on seeds from 100 to 999,999. These figures use others.
const FIRST_SEED: u64 = 1_000_000;

pub(crate) const PAPERS_TRIALS: u64 = 1000;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn mean_score(scores: &[Score]) -> f64 {
    mean(scores.iter().map(Score::mean))
}

/// The runs' mean less the best hand-made tree, by some way of counting points.
pub(crate) fn lead(runs: &[Score], hand_made: &[Score], points: fn(&Score) -> f64) -> f64 {
    mean(runs.iter().map(points)) - hand_made.iter().map(points).fold(f64::MIN, f64::max)
}

#[derive(Clone, Copy)]
pub(crate) struct Condition {
    pub map: &'static str,
    pub humans: u32,
    number: u64,
}

/// Does some work for each condition.
pub(crate) fn for_all<T: Send>(
    work: impl Fn(Condition) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let pairs = ["small", "medium", "large"]
        .into_iter()
        .flat_map(|map| [3, 6, 12].map(|humans| (map, humans)));
    let conditions = Vec::from_iter((0..).zip(pairs).map(|(number, (map, humans))| Condition {
        map,
        humans,
        number,
    }));
    conditions.into_par_iter().with_max_len(1).map(&work).collect()
}

/// Does some work for each of so many runs.
pub(crate) fn for_runs<T: Send>(
    runs: u32,
    work: impl Fn(u32) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    (0..runs).into_par_iter().with_max_len(1).map(&work).collect()
}

impl Condition {
    fn load(self, run: u32, settings: &[&str]) -> Result<(Experiment, Survival), Error> {
        let own = [
            format!("world.map={}", self.map),
            format!("world.humans={}", self.humans),
            format!("evolution.seed={}", FIRST_SEED + 100 * self.number + u64::from(run)),
        ];
        let all = own.into_iter().chain(settings.iter().map(|&setting| setting.to_owned()));
        Ok(Experiment::load(None, &Vec::from_iter(all))?)
    }

    /// The winner at each of some rising budgets of trials. A search that is resumed with a larger budget
    /// ends as one that had it from the start.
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
            Driver::new(1)?.run_with(&world, &mut search, |search| match search.scoring() {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            })?;
            *winner = search.top().into_iter().next().unwrap_or_default();
            checkpoint = Some(search.checkpoint());
        }
        Ok(winners)
    }

    /// The search's own leader after each of some rising numbers of trials, without a confirmation.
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

    /// On the same fresh seeds for every tree.
    pub(crate) fn score(self, tree: Tree, settings: &[&str]) -> Result<Score, Error> {
        let (experiment, world) = self.load(0, settings)?;
        let mut evaluation = Evaluation::new(&experiment, vec![tree])?;
        Driver::new(1)?.run(&world, &mut evaluation)?;
        Ok(evaluation.scores()[0].clone())
    }

    pub(crate) fn hand_made(self, settings: &[&str]) -> Result<Vec<Score>, Error> {
        survival_sim::hand_made_trees()
            .into_iter()
            .map(|(_, tree)| self.score(tree, settings))
            .collect()
    }
}
