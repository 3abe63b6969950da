//! Looks for an action tree that helps in one situation: greedily, and then by genetic programming.

use std::collections::HashMap;

use bt_chromosome::{Node, Tree};
use bt_world::Failure;
use gp_ops::Random;

use super::vocabulary::Vocabulary;
use crate::strategy::Setup;
use crate::strategy::mutation::{Mutation, attempts};

/// The first generation has this many trees, each a control node over this many actions.
const FIRST_TREES: usize = 4;
const FIRST_LEAVES: usize = 2;

/// The number of generations after the first. If they find nothing, the moment is probably the
/// wrong one.
const GENERATIONS: usize = 2;

/// How an action tree did.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Merit {
    pub helps: bool,
    pub reward: f64,
}

/// Plays an action tree in the situation.
pub(super) type Rehearse<'a> = dyn FnMut(&Node) -> Result<Merit, Failure> + 'a;

/// The action trees that have been tried in one situation.
pub(super) struct Tried<'a> {
    setup: &'a Setup,
    merits: HashMap<Tree, Merit>,
    /// The best action tree so far. On a tie it is the first that was tried.
    pub best: Option<(Merit, Node)>,
}

impl<'a> Tried<'a> {
    pub(super) fn new(setup: &'a Setup) -> Self {
        Self { setup, merits: HashMap::new(), best: None }
    }

    pub(super) fn helps(&self) -> bool {
        self.best.as_ref().is_some_and(|(merit, _)| merit.helps)
    }

    pub(super) fn try_each<'n>(
        &mut self,
        mut actions: impl Iterator<Item = &'n Node>,
        rehearse: &mut Rehearse<'_>,
    ) -> Result<(), Failure> {
        actions.try_for_each(|action| self.rate(&action.clone().into(), rehearse).map(drop))
    }

    /// Breeds action trees until one helps, or for a few generations.
    pub(super) fn breed(
        &mut self,
        vocabulary: &Vocabulary,
        rehearse: &mut Rehearse<'_>,
        random: &mut Random,
    ) -> Result<(), Failure> {
        let (setup, first) = (self.setup, std::iter::from_fn(|| random_tree(vocabulary, random)));
        let mut trees = Vec::from_iter(first.take(FIRST_TREES));
        let mutation = Mutation::through(setup, &vocabulary.gate);
        for generation in 0..=GENERATIONS {
            let mut rewards = Vec::new();
            for tree in &trees {
                rewards.push(self.rate(tree, rehearse)?);
                if self.helps() {
                    return Ok(());
                }
            }
            let mut child = || {
                let mut pick =
                    || gp_ops::tournament(&rewards, setup.evolution().tournament, random);
                let (parent, mate) = (pick()?, pick()?);
                mutation.child(&trees[parent], &trees[mate], random)
            };
            let places = if generation < GENERATIONS { setup.experiment.population() } else { 0 };
            trees = (0..places).filter_map(|_| attempts(&mut child)).collect();
        }
        Ok(())
    }

    /// Returns a tree's reward. Trees that simplify to the same tree are played only once.
    fn rate(&mut self, tree: &Tree, rehearse: &mut Rehearse<'_>) -> Result<f64, Failure> {
        let library = self.setup.gate.library();
        let tree = library.simplify(tree);
        if let Some(merit) = self.merits.get(&tree) {
            return Ok(merit.reward);
        }
        // A control node may need more children than it was given.
        if library.validate(&tree).is_err() {
            return Ok(f64::NAN);
        }
        let merit = rehearse(tree.root())?;
        if merit.reward.is_finite() && self.best.as_ref().is_none_or(|(best, _)| merit > *best) {
            self.best = Some((merit, tree.root().clone()));
        }
        self.merits.insert(tree, merit);
        Ok(merit.reward)
    }
}

fn random_tree(vocabulary: &Vocabulary, random: &mut Random) -> Option<Tree> {
    let control = random.pick(&vocabulary.controls)?.clone();
    let leaves = std::iter::from_fn(|| random.pick(&vocabulary.actions).cloned());
    Some(control.with_children(leaves.take(FIRST_LEAVES)).into())
}
