//! Measures Koza's *computational effort*: the number of individuals (trees) that must be evaluated
//! for a 99% chance of finding one that eats every pellet.
//!
//! This module only serves to compare the search with published results. Your own game does not
//! need it.

use std::fmt;
use std::ops::ControlFlow;

use bt_lab::evolve::chromosome::{Node, Tree};
use bt_lab::evolve::operators::Random;
use bt_lab::evolve::{Driver, Error, Evaluation, Experiment, Search};
use clap::builder::RangedU64ValueParser;
use rayon::prelude::*;
use serde::Serialize;

use crate::Meadow;

/// The accepted chance that no run succeeds.
const RISK: f64 = 0.01;

/// The fewest and the most nodes of a random tree.
const RANDOM_SIZES: (i64, i64) = (10, 30);

/// The result of many independent runs, each of which was stopped after the same number of
/// individuals.
#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// The number of runs.
    pub runs: usize,
    /// The number of individuals after which a run is stopped.
    pub cut_off: usize,
    /// For each successful run, the number of individuals that it needed.
    pub successes: Vec<usize>,
    /// The effort: the cut-off times the number of runs needed for a 99% chance. It is `None` if no
    /// run succeeded.
    pub individuals: Option<f64>,
}

/// How many runs to measure, and how long each may be. Call [`of_search`](Self::of_search) or
/// [`of_chance`](Self::of_chance) to play them.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Runs {
    /// The number of runs
    #[arg(long, value_name = "N", default_value_t = Self::default().runs, value_parser = count())]
    pub runs: usize,
    /// The number of individuals after which a run is stopped
    #[arg(long, value_name = "N", default_value_t = Self::default().cut_off, value_parser = count())]
    pub cut_off: usize,
    /// The seed of the first run. The settings were tuned on seeds below 10,000
    #[arg(long, value_name = "N", default_value_t = Self::default().first_seed)]
    pub first_seed: u32,
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=100_000)
}

impl Default for Runs {
    fn default() -> Self {
        Self { runs: 1000, cut_off: 1000, first_seed: 10_000 }
    }
}

impl Runs {
    /// Measures the effort of the experiment's search. Every tree of a generation counts, even one
    /// whose score comes from the fitness cache.
    pub fn of_search(self, experiment: &Experiment, world: &Meadow) -> Result<Effort, Error> {
        self.effort(|seed| {
            let mut experiment = experiment.clone();
            let evolution = experiment.evolution_mut();
            (evolution.seed, evolution.generations, evolution.trials) =
                (seed, Some(self.cut_off), None);
            // Each tree that has been the best so far, and the number of individuals at that point.
            let (mut leaders, mut times) = (Vec::new(), Vec::new());
            Driver::new(1)?.run_with(world, &mut Search::new(experiment.clone())?, |search| {
                let individuals: usize = search.history().iter().map(|row| row.trees).sum();
                if individuals > self.cut_off || search.scoring().is_some() {
                    return ControlFlow::Break(());
                }
                if let Some(top) = search.top().into_iter().next()
                    && leaders.last() != Some(&top)
                {
                    leaders.push(top);
                    times.push(individuals);
                }
                ControlFlow::Continue(())
            })?;
            Ok(first_to_eat_all(&experiment, world, leaders)?.map(|place| times[place]))
        })
    }

    /// Measures the effort of random search, which draws every tree independently.
    pub fn of_chance(self, experiment: &Experiment, world: &Meadow) -> Result<Effort, Error> {
        let library = experiment.description().role().library();
        let is_leaf = |node: &&Node| library.role(node).is_some_and(|role| role.is_leaf());
        let (leaves, composites): (Vec<_>, Vec<_>) = library.mapped().iter().partition(is_leaf);
        self.effort(|seed| {
            let random = &mut Random::new(seed);
            let mut tree = || {
                let size = random.between(RANDOM_SIZES.0, RANDOM_SIZES.1);
                random_branch(size, [&leaves, &composites], random).map(Tree::new)
            };
            let trees = (0..self.cut_off).filter_map(|_| tree()).collect();
            Ok(first_to_eat_all(experiment, world, trees)?.map(|place| place + 1))
        })
    }

    fn effort(
        self,
        run: impl Fn(u64) -> Result<Option<usize>, Error> + Sync,
    ) -> Result<Effort, Error> {
        let runs = (0..self.runs as u64).into_par_iter();
        let runs = runs.filter_map(|number| run(u64::from(self.first_seed) + number).transpose());
        Ok(Effort::new(self, runs.collect::<Result<_, _>>()?))
    }
}

impl Effort {
    /// Computes the effort by Koza's formula, at the single cut-off of `runs`.
    pub fn new(Runs { runs, cut_off, .. }: Runs, successes: Vec<usize>) -> Self {
        let failing = 1.0 - successes.len() as f64 / runs as f64;
        let needed = (RISK.ln() / failing.ln()).ceil().max(1.0);
        let individuals = if successes.is_empty() { None } else { Some(cut_off as f64 * needed) };
        Self { runs, cut_off, successes, individuals }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, cut_off, successes, individuals } = self;
        let wins = successes.len();
        write!(f, "{wins} of {runs} runs eat every pellet within {cut_off} individuals")?;
        individuals.map_or(Ok(()), |effort| write!(f, ", an effort of {effort}"))
    }
}

/// Plays the trees, and returns the index of the first that eats every pellet.
fn first_to_eat_all(
    experiment: &Experiment,
    world: &Meadow,
    trees: Vec<Tree>,
) -> Result<Option<usize>, Error> {
    let mut evaluation = Evaluation::new(experiment, trees)?;
    Driver::new(1)?.run(world, &mut evaluation)?;
    let all = ("food", world.trail.pellets as f64);
    Ok(evaluation.scores().iter().position(|score| score.measures().any(|measure| measure == all)))
}

/// Builds a random branch of `size` nodes. `nodes` holds the leaves and the composites to choose
/// from.
fn random_branch(size: i64, nodes: [&[&Node]; 2], random: &mut Random) -> Option<Node> {
    let mut branch = random.pick(nodes[usize::from(size > 1)])?.head();
    let mut left = size - 1;
    while left > 0 {
        let share = if random.chance(0.5) { 1 } else { random.between(1, left) };
        let share = if share == 2 { 1 } else { share };
        branch.children_mut().push(random_branch(share, nodes, random)?);
        left -= share;
    }
    Some(branch)
}
