//! A case base as a small tree of guards.

mod decision;
mod grow;
mod prune;

use bt_chromosome::{Comments, Diagnostic, Library, Node, NodeRole, Signature, Tree};

use crate::{CaseBase, Error, Threshold};
use decision::Decision;
pub use prune::RuleLimits;

/// Rows are held out a fifth at a time, in runs, since a row is much like the one before it.
const FOLDS: usize = 5;
const RUNS: usize = 50;

/// A few thresholds that say what a [`CaseBase`] says, as nearly as their number allows.
///
/// A decision tree is grown by Gini impurity. Of all the ways to [prune](RuleLimits) it, the one that sets
/// the most cases right is kept. Weights play no part.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Without cases.
    terms: CaseBase,
    root: Decision,
}

impl Rules {
    /// It needs at least one case.
    pub fn learn(cases: &CaseBase, limits: RuleLimits) -> Result<Self, Error> {
        let root = grow::decide(cases.iter().collect(), cases.actions().len(), limits);
        Ok(Self { terms: cases.without_cases(), root: root.ok_or(Error::NoCases)? })
    }

    /// The share of cases that are set right by rules that were learned without them. Every case is held out
    /// once, together with those recorded just before and after it. It takes at least two.
    pub fn held_out_agreement(cases: &CaseBase, limits: RuleLimits) -> Option<f64> {
        let run = cases.len().div_ceil(RUNS);
        let part = |fold: usize, is_held_out: bool| {
            let is_in = move |(row, _): &(usize, _)| (row / run % FOLDS == fold) == is_held_out;
            cases.iter().enumerate().filter(is_in).map(|(_, case)| case)
        };
        let right = |fold| {
            let root = grow::decide(part(fold, false).collect(), cases.actions().len(), limits)?;
            Some(root.agreeing(part(fold, true)))
        };
        Some((0..FOLDS).map(right).sum::<Option<usize>>()? as f64 / cases.len() as f64)
    }

    /// The share of some cases that it sets right. Attributes and actions are matched by name, and an action
    /// that was never taught is a miss.
    pub fn agreement(&self, cases: &CaseBase) -> Result<f64, Diagnostic> {
        let mut tested = self.terms.clone();
        cases.actions().iter().try_for_each(|name| tested.add_action(name).map(drop))?;
        tested.append(cases)?;
        if tested.is_empty() {
            return Err(Diagnostic::error("there are no cases to test on"));
        }
        Ok(self.root.agreeing(tested.iter()) as f64 / tested.len() as f64)
    }

    /// The action that the tree takes.
    pub fn choose(&self, situation: &[f64]) -> Result<usize, Error> {
        Error::check(situation, self.terms.attributes().len())?;
        Ok(self.root.choose(situation))
    }

    /// Selectors, guards that abort both ways, and a leaf for each action. A comment on a leaf says how many
    /// of the cases that lead there have its action. Unlike under a query node, a leaf that fails gives way
    /// to the next branch.
    pub fn tree(&self) -> Tree {
        Tree::new(self.branch(&self.root, &self.declare().1))
    }

    /// The nodes of such trees, with which they can be checked and evolved.
    pub fn library(&self) -> Library {
        self.declare().0
    }

    /// For each action, the name of its leaf. That is the action's own, with `do_` in front if another kind
    /// of node has it, as `wait` does.
    #[doc(hidden)]
    pub fn leaf_names(&self) -> Vec<String> {
        self.declare().1
    }

    fn declare(&self) -> (Library, Vec<String>) {
        const SOUND: &str = "a case base has sound names and ranges";
        let (mut library, mut names) = (Library::new(), self.terms.actions().to_vec());
        library.add_mapped(Node::new("selector")).expect(SOUND);
        Threshold::offer(self.terms.attributes(), &mut library).expect(SOUND);
        for (index, name) in names.iter_mut().enumerate() {
            let is_anothers = |name: &str| self.terms.action(name).is_ok_and(|own| own != index);
            while is_anothers(name)
                || library.declare(Signature::new(NodeRole::Action, name)).is_err()
            {
                name.insert_str(0, "do_");
            }
            library.add_mapped(Node::new(name)).expect(SOUND);
        }
        (library, names)
    }

    fn branch(&self, mut decision: &Decision, names: &[String]) -> Node {
        let mut guards = Vec::new();
        while let Some((threshold, guarded, rest)) = decision.layout() {
            let guard = threshold.to_guard(self.terms.attributes());
            guards.push(guard.with_children([self.branch(guarded, names)]));
            decision = rest;
        }
        let (mut leaf, mut comments) = (Node::new(&names[decision.action]), Comments::default());
        comments.beside.push(format!("// {} of {} cases", decision.right, decision.cases));
        leaf.set_comments(comments);
        if guards.is_empty() {
            return leaf;
        }
        Node::new("selector").with_children(guards).with_children([leaf])
    }
}
