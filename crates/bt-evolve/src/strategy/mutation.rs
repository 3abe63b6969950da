//! Makes a new tree from an old one, for MAP-Elites, GP-BT and the trees that a designer chooses from.

use bt_chromosome::{NodeRole, Template, Tree};
use bt_files::Diagnostic;
use gp_ops::BranchMutator::{Decide, Delete, Grow, Hoist, Insert, Reorder};
use gp_ops::Part::Action;
use gp_ops::{BranchMutator, Crossover, KeyMutator, Operator, PointMutator, Random, Variation};

use super::setup::Setup;
use crate::experiment::{Experiment, MAX_WEIGHT, Problem, Technique};

/// How often a child is made again because it is not new.
const ATTEMPTS: usize = 10;

const MAX_FURTHER_MUTATIONS: usize = 10;

/// The share of children that is kept although they have new loose ends, such as a key that is read
/// but never written. A game may use keys outside its trees.
const LOOSE_SHARE: f64 = 0.1;

/// The weight of the mutator that adds a condition together with an action. Neither half is of any
/// use alone, so no other mutator finds such a decision.
const DECISIONS: f64 = 16.0;

pub(crate) struct Mutation<'a> {
    pub setup: &'a Setup,
    /// The different start trees.
    pub starts: Vec<Tree>,
    mutators: Variation,
    crossovers: Variation,
    users: Variation,
}

impl<'a> Mutation<'a> {
    pub(crate) fn new(setup: &'a Setup) -> Self {
        Self::through(setup, &setup.gate)
    }

    /// Like [`new`](Self::new), but with another primitive set than the experiment's.
    pub(super) fn through(setup: &'a Setup, gate: &Variation) -> Self {
        let evolution = setup.evolution();
        let weight = |technique, weight| if evolution.uses(technique) { weight } else { 0.0 };
        let branch = |times| weight(Technique::BranchMutators, times);
        let is_condition =
            |template: Template| gate.library().role(template.node()) == Some(NodeRole::Condition);
        let has_conditions = gate.offers().any(is_condition);
        let gate = || gate.clone();
        // Changes that add no node, or add a whole behavior, are the likeliest gains.
        let mutators = gate()
            .with_each(PointMutator::all(evolution.deviation(1.0)), 1.0)
            .with(PointMutator::replace(Action), 3.0)
            .with_each([Insert, Hoist, Delete], branch(2.0))
            .with(Grow, branch(1.0))
            .with(Reorder, branch(8.0))
            .with_each(KeyMutator::all(), weight(Technique::KeyMutators, 5.0))
            .with_each(has_conditions.then_some(Decide), branch(DECISIONS));
        let crossovers = gate().with_each([Crossover::Guarded, Crossover::Inserting], 1.0);
        let [mutators, crossovers, users] =
            [mutators, crossovers, setup.with_users_operators(gate())]
                .map(|variation| setup.steered(variation));
        Self { setup, starts: setup.tidy_starts(&setup.starts), mutators, crossovers, users }
    }

    /// Sets the trees that a first population descends from.
    pub(super) fn starting_from(self, starts: &[Tree]) -> Self {
        Self { starts: self.setup.tidy_starts(starts), ..self }
    }

    /// A start tree after a few rounds of variation, with another as its mate.
    pub(super) fn descendant(&self, random: &mut Random) -> Option<Tree> {
        let [start, mate] = match &self.starts[..] {
            [only] => [only; 2],
            several => [random.pick(several)?, random.pick(several)?],
        };
        let count = 1 + random.index(self.setup.evolution().first_rounds)?;
        (0..count).try_fold(start.clone(), |tree, _| self.child(&tree, mate, random))
    }

    /// Makes a child by crossover or by a mutator, and may then apply more mutators.
    pub(crate) fn child(&self, parent: &Tree, mate: &Tree, random: &mut Random) -> Option<Tree> {
        let crosses = random.chance(self.setup.evolution().crossover_rate);
        let first = if crosses { &self.crossovers } else { &self.mutators };
        let child = vary(self.setup, [first, &self.mutators], [parent, mate], random)?;
        if has_new_loose_ends(self.setup, parent, &child, random) {
            return None;
        }
        self.setup.admit(self.users.vary(&child, mate, random))
    }
}

/// Applies one operator of `first`, and then mutators of `further` for as long as `mutation_rate` has it.
pub(super) fn vary(
    setup: &Setup,
    [first, further]: [&Variation; 2],
    [parent, mate]: [&Tree; 2],
    random: &mut Random,
) -> Option<Tree> {
    let mut child = first.vary_once(parent, mate, random)?;
    for _ in 0..MAX_FURTHER_MUTATIONS {
        if !random.chance(setup.evolution().mutation_rate) {
            break;
        }
        child = further.vary_once(&child, mate, random).unwrap_or(child);
    }
    Some(child)
}

/// Whether a child is to be discarded because it has more loose ends than its parent.
pub(super) fn has_new_loose_ends(
    setup: &Setup,
    parent: &Tree,
    child: &Tree,
    random: &mut Random,
) -> bool {
    let ends = |tree| gp_ops::loose_ends(setup.gate.library(), tree);
    let loose = if setup.evolution().uses(Technique::KeyMutators) { ends(child) } else { 0 };
    loose > 0 && loose > ends(parent) && !random.chance(LOOSE_SHARE)
}

/// The first of several attempts that gives a tree.
pub(crate) fn attempts(make: impl FnMut() -> Option<Tree>) -> Option<Tree> {
    std::iter::repeat_with(make).take(ATTEMPTS).flatten().next()
}

/// Checks `evolution.mutators` for a strategy that uses [`Mutation`].
pub(super) fn check_mutators(experiment: &Experiment) -> Result<(), Problem> {
    check_operator_weights(experiment, shared_operators())
}

/// The names of the operators that all our own strategies have, apart from the point mutators.
pub(super) fn shared_operators() -> Vec<String> {
    let crossovers = [Crossover::Guarded, Crossover::Inserting].into_iter();
    [names(BranchMutator::all()), names(KeyMutator::all()), names(crossovers)].concat()
}

/// Checks `evolution.mutators` for a strategy that has these operators, the point mutators and the user's.
pub(super) fn check_operator_weights(
    experiment: &Experiment,
    operators: Vec<String>,
) -> Result<(), Problem> {
    let evolution = experiment.evolution();
    let users = experiment.operators().map(|(operator, _)| operator.name()).collect();
    let known = [names(PointMutator::all(evolution.deviation(1.0))), operators, users].concat();
    for (name, weight) in &evolution.mutators {
        let key = ["evolution", "mutators", name];
        if !known.contains(name) {
            let error = Diagnostic::error(format!("this preset has no mutator `{name}`"))
                .suggest(name, known.iter().map(String::as_str));
            return Err(Problem::of(&key, error));
        }
        if !(0.0..=MAX_WEIGHT).contains(weight) {
            let problem = format!("must be from 0 to {MAX_WEIGHT}, not {weight}");
            return Err(Problem::new(&key, &problem));
        }
    }
    Ok(())
}

pub(super) fn names<O: Operator>(operators: impl Iterator<Item = O>) -> Vec<String> {
    operators.map(|operator| operator.name()).collect()
}
