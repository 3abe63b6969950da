//! Breeds trees that behave as differently as possible, by novelty search (Lehman and Stanley, 2011).

use std::collections::HashSet;

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, TrialId};
use fitness_choices::Behavior;
use fitness_events::Fitness;
use gp_ops::Random;

use super::Specimen;
use crate::eval::{Evaluation, Plan};
use crate::experiment::{Evolution, Experiment, Preset};
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::{Purpose, Seeds, mean, pareto, random_stream};
use crate::strategy::{Mutation, Setup, attempts};

/// The most trees that it returns, and the most children of one round.
const TREES: usize = 46;
const CHILDREN: usize = 24;

/// A child gets enough seeds for this many plays in each case. A tree that is returned gets at least this many times as many.
const PLAYS: usize = 3;
const FINAL_TIMES: usize = 4;

/// A child may have this many nodes more than the largest tree that the breeding began with.
const GROWTH: usize = 12;

/// A tree must be this far from all others, as a share of the measures' ranges.
const LEAST_DISTANCE: f64 = 0.02;

/// Breeds varied trees to [ask about](crate::Choices), by [ask and tell](AskTell). It ignores the fitness function, and keeps
/// the trees whose measures are farthest apart. Locks and the primitive set hold as in a search.
#[derive(Debug)]
pub struct Breeding {
    setup: Setup,
    random: Random,
    /// The trees that are kept, each with its means.
    pool: Vec<(Tree, Vec<f64>)>,
    tried: HashSet<Tree>,
    max_nodes: usize,
    /// The seeds for a child, and the number and the seeds of the trees at the end.
    seeds: usize,
    finalists: (usize, usize),
    round: Evaluation,
    is_final: bool,
    /// The trials before this round, and the most that there can be.
    played: usize,
    budget: usize,
}

impl Breeding {
    /// Starts from the experiment's start trees and references and from `others`, and plays at most `trials` trials. It fails if
    /// the experiment is invalid, or if the trials are too few to measure two trees.
    pub fn new(experiment: &Experiment, others: &[Tree], trials: usize) -> Result<Self, Error> {
        let (mut own, given) = (experiment.clone(), experiment.evolution());
        own.set_fitness(Fitness::new());
        let (seed, max_nodes, max_depth) = (given.seed, given.max_nodes, given.max_depth);
        *own.evolution_mut() =
            Evolution { seed, max_nodes, max_depth, ..Evolution::new(Preset::Explore) };
        let setup = Setup::new(own)?;
        let seeds = if setup.is_deterministic() {
            1
        } else {
            PLAYS.div_ceil(setup.experiment.description().role().agents())
        };
        let final_seeds = if setup.is_deterministic() { 1 } else { FINAL_TIMES * seeds };
        let count = (trials / 2 / (final_seeds * setup.cases())).min(TREES);
        if count < 2 {
            let least = 4 * final_seeds * setup.cases();
            return Err(Diagnostic::error(format!(
                "breeding trees to choose from takes at least {least} trials"
            ))
            .into());
        }
        let references = experiment.references().map(|(_, tree)| tree);
        let mut first = setup.starts.clone();
        first.extend(references.chain(others).filter(|tree| setup.are_valid([*tree])).cloned());
        let mut tried = HashSet::new();
        first.retain(|tree| tried.insert(tree.clone()));
        first.truncate(count);
        // Each set of trees to start from gives other children.
        let random = random_stream(seed, Purpose::Breeding, others.len() as u64);
        Ok(Self {
            max_nodes: first.iter().map(Tree::size).max().unwrap_or(0) + GROWTH,
            round: setup.evaluation(first, probing(&setup, seeds)),
            setup,
            random,
            pool: Vec::new(),
            tried,
            seeds,
            finalists: (count, final_seeds),
            is_final: false,
            played: 0,
            budget: trials,
        })
    }

    /// How many trials have been counted, and the most that there can be.
    pub fn trials_done(&self) -> (usize, usize) {
        (self.played + self.round.trials_done().0, self.budget)
    }

    /// The trees with their measures. It is empty until there is nothing left to ask.
    pub fn specimens(&self) -> Vec<Specimen> {
        if !(self.is_final && self.round.is_over()) {
            return Vec::new();
        }
        let measured = self.measured();
        let units = units(&measured);
        let measures = self.setup.experiment.description().role().measures();
        let specimen = |(tree, means): &(Tree, Vec<f64>)| {
            let trials = self.round.records_of(tree);
            let oddness = |records: &Vec<Vec<f64>>| {
                let own = Vec::from_iter(
                    (0..means.len()).map(|at| mean(records.iter().map(|record| record[at]))),
                );
                (100.0 * pareto::distance(&own, means, &units)).round() as f32 / 100.0
            };
            Specimen {
                tree: tree.clone(),
                behavior: Behavior::new(measures, trials.iter().flatten().map(Vec::as_slice)),
                oddness: trials.iter().map(oddness).collect(),
            }
        };
        most_varied(measured, TREES).iter().map(specimen).collect()
    }

    /// The trees of this round with their means, except for those that have a measure that is not finite.
    fn measured(&self) -> Vec<(Tree, Vec<f64>)> {
        let scores = self.round.scores().iter();
        let all = scores.map(|score| {
            (score.tree().clone(), Vec::from_iter(score.measures().map(|(_, mean)| mean)))
        });
        let all = Vec::from_iter(all);
        // A measure that no tree has is the game's fault, and is left out of every distance.
        let is_lost = |at: usize| all.iter().all(|(_, means)| !means[at].is_finite());
        let mended = |(tree, means): &(Tree, Vec<f64>)| {
            let means = Vec::from_iter(
                (0..means.len()).map(|at| if is_lost(at) { 0.0 } else { means[at] }),
            );
            means.iter().all(|mean| mean.is_finite()).then(|| (tree.clone(), means))
        };
        all.iter().filter_map(mended).collect()
    }

    fn next_round(&mut self) {
        self.played = self.trials_done().0;
        let (count, final_seeds) = self.finalists;
        self.pool = most_varied([self.pool.clone(), self.measured()].concat(), count);
        let left = self.budget.saturating_sub(self.played) / self.setup.cases();
        let children =
            self.children((left.saturating_sub(count * final_seeds) / self.seeds).min(CHILDREN));
        self.is_final = children.is_empty();
        let round = match self.is_final {
            false => self.setup.evaluation(children, probing(&self.setup, self.seeds)),
            true => {
                let trees = self.pool.iter().map(|(tree, _)| tree.clone()).collect();
                self.setup.evaluation(trees, super::plan(&self.setup.experiment, final_seeds))
            }
        };
        self.round = round.starting_at(self.played as u64);
    }

    /// The most unusual trees are first in the pool, and have the most children.
    fn children(&mut self, count: usize) -> Vec<Tree> {
        let (mutation, random) = (Mutation::new(&self.setup), &mut self.random);
        let mut child = || {
            let first = random.index(self.pool.len())?.min(random.index(self.pool.len())?);
            let (parent, mate) = (&self.pool[first].0, &random.pick(&self.pool)?.0);
            let child =
                self.setup.starts[0].pass_locks_to(mutation.child(parent, mate, random)?)?;
            Some(child)
                .filter(|child| child.size() <= self.max_nodes && self.tried.insert(child.clone()))
        };
        (0..count).filter_map(|_| attempts(&mut child)).collect()
    }
}

/// All rounds play the same seeds, so that trees that behave alike have the same means.
fn probing(setup: &Setup, seeds: usize) -> Plan {
    Plan { set: Seeds::Searching, ..Plan::training(&setup.experiment, seeds) }
}

/// The range of each measure.
fn units(trees: &[(Tree, Vec<f64>)]) -> Vec<f64> {
    let unit =
        |at: usize| pareto::range(trees.iter().map(|(_, means)| means[at])).max(f64::MIN_POSITIVE);
    (0..trees.first().map_or(0, |(_, means)| means.len())).map(unit).collect()
}

/// Keeps the first tree, and then always the one that is farthest from all that are kept. A smaller tree counts as a little
/// farther, so that it takes the place of one that behaves like it.
fn most_varied(mut rest: Vec<(Tree, Vec<f64>)>, count: usize) -> Vec<(Tree, Vec<f64>)> {
    let (units, mut kept) = (units(&rest), Vec::from_iter(rest.drain(..rest.len().min(1))));
    while kept.len() < count {
        let gap = |(_, means): &(Tree, Vec<f64>)| {
            kept.iter()
                .map(|(_, other)| pareto::distance(means, other, &units))
                .fold(f64::MAX, f64::min)
        };
        rest.retain(|tree| gap(tree) >= LEAST_DISTANCE);
        let merit = |index: usize| gap(&rest[index]) / (100 + rest[index].0.size()) as f64;
        let Some(best) = (0..rest.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else {
            break;
        };
        kept.push(rest.remove(best));
    }
    kept
}

impl AskTell for Breeding {
    fn ask(&mut self) -> Ask {
        self.round.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        self.round.tell(id, outcome)?;
        if self.round.is_over() && !self.is_final {
            self.next_round();
        }
        Ok(())
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        self.setup.experiment.start_of(role).cloned()
    }
}
