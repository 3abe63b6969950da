//! Learns a small, readable tree of guards from a case base.

mod decision;
mod grow;
mod prune;

use bt_chromosome::{Comments, Diagnostic, Library, Node, NodeRole, Signature, Tree};

use crate::{CaseBase, Error, Threshold};
use decision::Decision;
pub use prune::RuleLimits;

/// Cross-validation holds out a fifth of the rows at a time. It takes them in runs of consecutive rows, since a
/// row is much like the one before it.
const FOLDS: usize = 5;
const RUNS: usize = 50;

/// A small decision tree that approximates a [`CaseBase`], and that can be written out as a behavior tree. The
/// [crate's page](crate) has an example.
///
/// The tree is grown by Gini impurity. Of all the ways to [prune](RuleLimits) it, the one that classifies the
/// most cases correctly is kept. The attributes' weights are ignored.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The attributes and actions, without any cases.
    terms: CaseBase,
    root: Decision,
}

impl Rules {
    /// Grows and prunes a tree. It needs at least one case.
    pub fn learn(cases: &CaseBase, limits: RuleLimits) -> Result<Self, Error> {
        let root = grow::decide(cases.iter().collect(), cases.actions().len(), limits);
        Ok(Self { terms: cases.without_cases(), root: root.ok_or(Error::NoCases)? })
    }

    /// The cross-validated accuracy: the share of cases that rules learned without them get right. Every case is
    /// held out once, together with those recorded just before and after it. It needs at least two cases.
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

    /// The share of these cases that the rules get right. Attributes and actions are matched by name, and an action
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

    /// The action that the tree takes in a situation.
    pub fn choose(&self, situation: &[f64]) -> Result<usize, Error> {
        Error::check(situation, self.terms.attributes().len())?;
        Ok(self.root.choose(situation))
    }

    /// Writes the rules as a tree of selectors, guards with `abort=both`, and action leaves. A comment on each
    /// leaf says how many of the cases that reach it have its action. If a leaf fails, the next branch runs,
    /// which is not so under a query node.
    pub fn tree(&self) -> Tree {
        Tree::new(self.branch(&self.root, &self.declare().1))
    }

    /// The node library with which such trees can be checked and evolved.
    pub fn library(&self) -> Library {
        self.declare().0
    }

    /// For each action, the name of its leaf in the [tree](Self::tree). It is the action's name, with `do_` in
    /// front if another node, such as `wait`, already has that name.
    pub fn leaf_names(&self) -> Vec<String> {
        self.declare().1
    }

    fn declare(&self) -> (Library, Vec<String>) {
        const SOUND: &str = "a case base has sound names and ranges";
        let (mut library, mut names) = (Library::new(), self.terms.actions().to_vec());
        library.add_mapped(Node::new("selector")).expect(SOUND);
        Threshold::offer(self.terms.attributes(), &mut library).expect(SOUND);
        for (index, name) in names.iter_mut().enumerate() {
            let is_anothers =
                |name: &str| self.terms.action(name).is_ok_and(|other| other != index);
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
        let mut comments = Comments::default();
        comments.beside.push(format!("// {} of {} cases", decision.right, decision.cases));
        let leaf = Node::new(&names[decision.action]).with_comments(comments);
        if guards.is_empty() {
            return leaf;
        }
        Node::new("selector").with_children(guards).with_children([leaf])
    }
}
