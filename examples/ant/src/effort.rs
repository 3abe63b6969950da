//! Koza's effort: how many individuals it takes for a 99% chance of a tree that eats every pellet.

use std::fmt;
use std::ops::ControlFlow;

use bt_lab::evolve::chromosome::{Node, Tree};
use bt_lab::evolve::operators::Random;
use bt_lab::evolve::{Driver, Error, Evaluation, Experiment, Search};
use clap::builder::RangedU64ValueParser;
use rayon::prelude::*;
use serde::Serialize;

use crate::Meadow;

const RISK: f64 = 0.01;

/// The fewest and the most nodes of a random tree.
const RANDOM_SIZES: (i64, i64) = (10, 30);

/// What some runs have shown, each of which was given up at the same number of individuals.
#[derive(Clone, Debug, Serialize)]
pub struct Effort {
    /// The number of runs.
    pub runs: usize,
    /// The individuals at which a run is given up.
    pub cut_off: usize,
    /// For each run that has eaten every pellet, the individuals that it took.
    pub successes: Vec<usize>,
    /// The effort: the cut-off, times the runs that it takes for a 99% chance. `None` without a success.
    pub individuals: Option<f64>,
}

/// The runs of a measurement.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Runs {
    /// How many runs there are
    #[arg(long, value_name = "N", default_value_t = Self::default().runs, value_parser = count())]
    pub runs: usize,
    /// The individuals at which a run is given up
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
    /// Of the experiment's search. Every tree of a generation counts, also one whose score is remembered.
    pub fn of_search(self, experiment: &Experiment, world: &Meadow) -> Result<Effort, Error> {
        self.effort(|seed| {
            let mut experiment = experiment.clone();
            let evolution = experiment.evolution_mut();
            (evolution.seed, evolution.generations, evolution.trials) =
                (seed, Some(self.cut_off), None);
            // Each tree that has been the best, and the individuals up to then.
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

    /// Of a control that draws every tree afresh.
    pub fn of_chance(self, experiment: &Experiment, world: &Meadow) -> Result<Effort, Error> {
        let offered = experiment.description().role().library();
        let is_leaf = |node: &&Node| offered.role(node).is_some_and(|role| role.is_leaf());
        let (leaves, composites): (Vec<_>, Vec<_>) = offered.mapped().iter().partition(is_leaf);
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
    /// By Koza's formula, at the one cut-off.
    pub fn new(Runs { runs, cut_off, .. }: Runs, successes: Vec<usize>) -> Self {
        let failing = 1.0 - successes.len() as f64 / runs as f64;
        let needed = (RISK.ln() / failing.ln()).ceil().max(1.0);
        let individuals = (!successes.is_empty()).then_some(cut_off as f64 * needed);
        Self { runs, cut_off, successes, individuals }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, cut_off, successes, individuals } = self;
        write!(f, "{} of {runs} runs eat all within {cut_off} individuals", successes.len())?;
        individuals.map_or(Ok(()), |effort| write!(f, ", an effort of {effort}"))
    }
}

fn first_to_eat_all(
    experiment: &Experiment,
    world: &Meadow,
    trees: Vec<Tree>,
) -> Result<Option<usize>, Error> {
    let mut evaluation = Evaluation::new(experiment, trees)?;
    Driver::new(1)?.run(world, &mut evaluation)?;
    let all = ("food", world.trail.pellets as f64);
    Ok(evaluation.scores().iter().position(|score| score.measures().any(|own| own == all)))
}

/// A branch of so many nodes, whose composites share out the rest at random.
fn random_branch(size: i64, nodes: [&[&Node]; 2], random: &mut Random) -> Option<Node> {
    let mut branch = random.pick(nodes[usize::from(size > 1)])?.head();
    let mut left = size - 1;
    while left > 0 {
        let own = if random.chance(0.5) { 1 } else { random.between(1, left) };
        let own = if own == 2 { 1 } else { own };
        branch.children_mut().push(random_branch(own, nodes, random)?);
        left -= own;
    }
    Some(branch)
}
