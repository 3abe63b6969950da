//! Makes the children of the incumbent.

use std::cmp::Reverse;

use bt_chromosome::{NodeRole, Template, Tree};
use gp_ops::BranchMutator::{Decide, Delete, Grow, Hoist, Insert, Reorder};
use gp_ops::Part::{Action, Decorator, Service};
use gp_ops::RuleMutator::{
    AddCondition, CopyBranch, ExtendAction, InsertException, InsertRule, ReplaceLeaf,
};
use gp_ops::{Crossover, KeyMutator, PointMutator, Random, RuleMutator, Variation};
use serde::{Deserialize, Serialize};

use super::screening::is_crowd;
use crate::experiment::{Experiment, Problem, Technique};
use crate::strategy::Setup;
use crate::strategy::mutation::{self, names};

/// The weight of the mutators that add a rule grows by this much for each different rule, up to the most.
const WEIGHT_OF_RULE: f64 = 0.35;
const MAX_WEIGHT_OF_RULES: f64 = 12.0;

const MAX_DEEPEST_CUTS: usize = 30;

/// The sizes of a change to a number, as factors on `evolution.perturbation`.
const STEP_SIZES: [f64; 3] = [1.0, 0.3, 0.1];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Child {
    pub tree: Tree,
    pub origin: Origin,
    /// The number of the incumbent that it was made from.
    pub parent: u64,
}

/// Where a child comes from says how likely it is to be better, and so how much it must prove.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    Mutated,
    /// Only values have changed.
    Tuned,
    /// Its change has done well on a former incumbent.
    Rebased,
    /// It was the incumbent, and has lost on only a part of the window.
    Former,
    /// It is another start tree.
    Start,
    /// It has won the screening.
    Screened,
    /// It has lasted in the screening, and behaves differently from the incumbent.
    Distinct,
}

#[derive(Debug)]
pub(super) struct Breeder {
    mutators: Variation,
    tuners: Variation,
    /// The mutators that add no node.
    reshapers: Variation,
    crossovers: Variation,
    users: Variation,
    /// The trees to cross the incumbent with.
    mates: Vec<Tree>,
}

impl Breeder {
    /// `gate` is the primitive set, which may know observed values.
    pub(super) fn new(setup: &Setup, gate: &Variation) -> Self {
        let evolution = setup.evolution();
        let weight = |technique, weight| if evolution.uses(technique) { weight } else { 0.0 };
        let branch = |times| weight(Technique::BranchMutators, times);
        let rule = |times| weight(Technique::RuleMutators, times);
        let perturbers = || {
            let of_size = |size| {
                [Action, Decorator, Service]
                    .map(|part| PointMutator::perturb(part, evolution.deviation(size)))
            };
            STEP_SIZES.into_iter().flat_map(of_size)
        };
        // A rule at the root is the likeliest gain. A crowd can afford to try each rule in many places.
        let (at_root, anywhere) = if is_crowd(setup) { (0.25, 0.75) } else { (1.0, 0.08) };
        let rules = (different_rules(gate) as f64 * WEIGHT_OF_RULE).min(MAX_WEIGHT_OF_RULES);
        let mutators = gate
            .clone()
            .with(InsertRule, rule(rules * at_root))
            .with(InsertException, rule(rules * anywhere))
            .with(AddCondition, rule(1.5))
            .with(ReplaceLeaf, rule(1.0))
            .with(CopyBranch, rule(1.0))
            .with(ExtendAction, rule(0.8))
            .with(Delete, branch(3.0))
            .with(Reorder, branch(3.0))
            .with(Insert, branch(0.5))
            .with(Hoist, branch(0.3))
            .with(Grow, branch(0.3))
            .with(Decide, branch(0.5))
            .with_each(
                KeyMutator::all().filter(|_| !gate.library().keys().is_empty()),
                weight(Technique::KeyMutators, 5.0),
            )
            .with_each(perturbers(), 0.5)
            .with_each(PointMutator::all(evolution.deviation(1.0)), 0.15);
        let tuners = gate.clone().with_each(perturbers(), 1.0);
        let crossovers = gate.clone().with_each([Crossover::Guarded, Crossover::Inserting], 1.0);
        let reshapers = gate
            .clone()
            .with(Reorder, branch(3.0))
            .with(ReplaceLeaf, rule(2.0))
            .with(Hoist, branch(0.3));
        let [mutators, tuners, reshapers, crossovers, users] =
            [mutators, tuners, reshapers, crossovers, setup.with_users_operators(gate.clone())]
                .map(|all| setup.steered(all));
        let mates =
            if setup.starts.len() > 1 { setup.tidy_starts(&setup.starts) } else { Vec::new() };
        Self { mutators, tuners, reshapers, crossovers, users, mates }
    }

    /// Makes a child, unless this attempt fails.
    pub(super) fn child(
        &self,
        setup: &Setup,
        parent: &Tree,
        random: &mut Random,
    ) -> Option<(Tree, Origin)> {
        let evolution = setup.evolution();
        let (mate, tunes) = (random.pick(&self.mates), random.chance(evolution.tuning_share));
        let crosses = mate.is_some() && !tunes && random.chance(evolution.crossover_rate);
        let (mate, mutators) =
            (mate.unwrap_or(parent), if tunes { &self.tuners } else { &self.mutators });
        let first = if crosses { &self.crossovers } else { mutators };
        let child = mutation::vary(setup, [first, mutators], [parent, mate], random)?;
        Some((
            self.finish(setup, parent, child, random)?,
            if tunes { Origin::Tuned } else { Origin::Mutated },
        ))
    }

    /// Makes a child that is no larger than its parent, unless this attempt fails.
    pub(super) fn lean_child(
        &self,
        setup: &Setup,
        parent: &Tree,
        random: &mut Random,
    ) -> Option<Tree> {
        let child = self.reshapers.vary_once(parent, parent, random)?;
        self.finish(setup, parent, child, random).filter(|child| child.size() <= parent.size())
    }

    /// Tidies a mutated tree, lets the user's operators change it, and returns it if it is a valid new tree.
    fn finish(
        &self,
        setup: &Setup,
        parent: &Tree,
        mut child: Tree,
        random: &mut Random,
    ) -> Option<Tree> {
        let (evolution, mate) = (setup.evolution(), random.pick(&self.mates).unwrap_or(parent));
        if evolution.uses(Technique::KeyMutators) {
            let tidied = gp_ops::without_new_unread_writers(setup.gate.library(), parent, &child);
            child = tidied.and_then(|tidied| setup.gate.admit(parent, tidied)).unwrap_or(child);
        }
        if mutation::has_new_loose_ends(setup, parent, &child, random) {
            return None;
        }
        setup.admit(self.users.vary(&child, mate, random)).filter(|child| child != parent)
    }
}

/// Roughly how many rules of one condition and one action there are. A threshold counts as several conditions.
fn different_rules(gate: &Variation) -> usize {
    let count = |role| {
        let has_role = |offer: &Template| {
            gate.library().resolve(offer.node()).is_ok_and(|call| call.signature().role() == role)
        };
        gate.offers().filter(has_role).map(|offer| 1 + 2 * offer.varied().len()).sum::<usize>()
    };
    count(NodeRole::Condition).saturating_mul(count(NodeRole::Action))
}

/// The children that lack the node at an index, or its whole branch.
pub(super) fn cuts(setup: &Setup, parent: &Tree, index: usize) -> Vec<Tree> {
    let cuts = gp_ops::cuts(setup.gate.library(), parent, index);
    cuts.into_iter().filter_map(|cut| setup.admit(cut)).collect()
}

/// The children that lack one of the largest branches, or its top node. The smallest comes first.
pub(super) fn deepest_cuts(setup: &Setup, parent: &Tree) -> Vec<Tree> {
    let mut branches = Vec::from_iter(parent.walk().map(|visit| (visit.node.size(), visit.index)));
    branches.sort_by_key(|&(size, _)| Reverse(size));
    let largest = branches.into_iter().take(MAX_DEEPEST_CUTS);
    let mut all = Vec::from_iter(largest.flat_map(|(_, index)| cuts(setup, parent, index)));
    all.sort_by_key(Tree::size);
    all.truncate(MAX_DEEPEST_CUTS);
    all
}

pub(super) fn check_mutators(experiment: &Experiment) -> Result<(), Problem> {
    mutation::check_operator_weights(
        experiment,
        [mutation::shared_operators(), names(RuleMutator::all())].concat(),
    )
}
