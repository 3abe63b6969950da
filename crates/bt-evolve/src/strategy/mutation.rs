//! Makes a new tree from an old one, for every strategy but the paper's.

use bt_chromosome::{Diff, NodeRole, Template, Tree};
use bt_files::Diagnostic;
use gp_ops::BranchMutator::{Decide, Delete, Grow, Hoist, Insert, Reorder};
use gp_ops::Part::{Action, Decorator, Service};
use gp_ops::{BranchMutator, Crossover, KeyMutator, Operator, PointMutator, Random, Variation};

use super::setup::Setup;
use crate::experiment::{Experiment, MAX_WEIGHT, Problem, Technique};

/// How often a child is made again because it is not new.
const ATTEMPTS: usize = 10;

/// The share of children that is kept although they have new loose ends, such as a key that is read
/// but never written. A game may use keys outside its trees.
const LOOSE_SHARE: f64 = 0.1;

/// The weight of the mutator that adds a condition together with an action. Neither half is of any
/// use alone, so no other mutator finds such a decision.
const DECISIONS: f64 = 16.0;

pub(super) struct Mutation<'a> {
    pub setup: &'a Setup,
    /// The different start trees.
    pub starts: Vec<Tree>,
    mutators: Variation,
    crossovers: Variation,
    tuners: Variation,
    users: Variation,
}

impl<'a> Mutation<'a> {
    pub(super) fn new(setup: &'a Setup) -> Self {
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
            .with_each(PointMutator::all(evolution.deviation()), 1.0)
            .with(PointMutator::replace(Action), 3.0)
            .with_each([Insert, Hoist, Delete], branch(2.0))
            .with(Grow, branch(1.0))
            .with(Reorder, branch(8.0))
            .with_each(KeyMutator::all(), weight(Technique::KeyMutators, 5.0))
            .with_each(has_conditions.then_some(Decide), branch(DECISIONS));
        let perturb = |part| PointMutator::perturb(part, evolution.deviation());
        let crossovers = gate().with_each([Crossover::Guarded, Crossover::Inserting], 1.0);
        let tuners = gate().with_each([Action, Decorator, Service].map(perturb), 1.0);
        let [mutators, crossovers, tuners, users] =
            [mutators, crossovers, tuners, setup.with_users_operators(gate())]
                .map(|variation| setup.steered(variation));
        let mutation = Self { setup, starts: Vec::new(), mutators, crossovers, tuners, users };
        mutation.starting_from(&setup.starts)
    }

    /// Sets the trees that a first population descends from.
    pub(super) fn starting_from(mut self, starts: &[Tree]) -> Self {
        self.starts.clear();
        for start in starts.iter().cloned() {
            let start = self.tidy(if self.setup.stays_close() { start } else { start.bare() });
            if !self.starts.contains(&start) {
                self.starts.push(start);
            }
        }
        self
    }

    /// A start tree after a few rounds of variation, with another as its mate.
    pub(super) fn descendant(&self, random: &mut Random) -> Option<Tree> {
        let [start, mate] = match &self.starts[..] {
            [only] => [only; 2],
            several => [random.pick(several)?, random.pick(several)?],
        };
        let count = 1 + random.index(self.setup.evolution().first_rounds)?;
        (0..count).try_fold(start.clone(), |tree, _| self.child(&tree, mate, 1.0, random))
    }

    /// Makes a child by crossover or by a mutator, and may then apply more mutators. `more` scales
    /// the chance of that.
    pub(super) fn child(
        &self,
        parent: &Tree,
        mate: &Tree,
        more: f64,
        random: &mut Random,
    ) -> Option<Tree> {
        let evolution = self.setup.evolution();
        let crosses = random.chance(evolution.crossover_rate);
        let first = if crosses { &self.crossovers } else { &self.mutators };
        let mut child = first.vary_once(parent, mate, random)?;
        for _ in 0..ATTEMPTS {
            if !random.chance(more * evolution.mutation_rate) {
                break;
            }
            child = self.mutators.vary_once(&child, mate, random).unwrap_or(child);
        }
        let ends = |tree| gp_ops::loose_ends(self.setup.gate.library(), tree);
        let loose = if evolution.uses(Technique::KeyMutators) { ends(&child) } else { 0 };
        if loose > 0 && loose > ends(parent) && !random.chance(LOOSE_SHARE) {
            return None;
        }
        self.admit(self.users.vary(&child, mate, random))
    }

    /// A child with one value changed.
    pub(super) fn tuned(&self, parent: &Tree, random: &mut Random) -> Option<Tree> {
        self.admit(self.tuners.vary_once(parent, parent, random)?)
    }

    /// The children that lack the node at an index, or its whole branch.
    pub(super) fn cuts(&self, parent: &Tree, index: usize) -> impl Iterator<Item = Tree> {
        let cuts = gp_ops::cuts(self.setup.gate.library(), parent, index);
        cuts.into_iter().filter_map(|cut| self.admit(cut))
    }

    fn tidy(&self, tree: Tree) -> Tree {
        let simplifies = self.setup.evolution().uses(Technique::Simplifying);
        if simplifies { self.setup.gate.library().simplify(&tree) } else { tree }
    }

    /// Simplifies a tree if the settings ask for that, and returns `None` if it is too far from
    /// every start tree.
    fn admit(&self, tree: Tree) -> Option<Tree> {
        let tree = self.tidy(tree);
        let changes = |start| Diff::new(start, &tree).changes().count();
        let is_near = |most| self.setup.starts.iter().any(|start| changes(start) <= most);
        self.setup.evolution().max_changes.is_none_or(is_near).then_some(tree)
    }
}

/// The first of several attempts that gives a tree.
pub(super) fn attempts(make: impl FnMut() -> Option<Tree>) -> Option<Tree> {
    std::iter::repeat_with(make).take(ATTEMPTS).flatten().next()
}

/// Checks `evolution.mutators` for a strategy that uses [`Mutation`].
pub(super) fn check_mutators(experiment: &Experiment) -> Result<(), Problem> {
    let crossovers = [Crossover::Guarded, Crossover::Inserting].into_iter();
    let operators = [names(BranchMutator::all()), names(KeyMutator::all()), names(crossovers)];
    check_operator_weights(experiment, operators.concat())
}

/// Checks `evolution.mutators` for a strategy that has these operators, the point mutators and the user's.
pub(super) fn check_operator_weights(
    experiment: &Experiment,
    operators: Vec<String>,
) -> Result<(), Problem> {
    let evolution = experiment.evolution();
    let users = experiment.operators().map(|(operator, _)| operator.name()).collect();
    let known = [names(PointMutator::all(evolution.deviation())), operators, users].concat();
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

fn names<O: Operator>(operators: impl Iterator<Item = O>) -> Vec<String> {
    operators.map(|operator| operator.name()).collect()
}
