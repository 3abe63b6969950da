//! The learned subtree, and its place under the safe one.

use bt_chromosome::{Lock, Node, Tree};
use serde::{Deserialize, Serialize};

use super::clause::Clause;
use super::vocabulary::Vocabulary;

const ROOT: &str = "reactive_selector";

/// Guarded branches, the latest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Learned(Vec<Branch>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Branch {
    /// The action runs if any one of these holds.
    clauses: Vec<Clause>,
    action: Node,
}

/// What a lesson has found.
pub(super) struct Rule {
    pub situation: Vec<bool>,
    pub clause: Clause,
    pub action: Node,
}

/// The fixed part of the tree around the learned subtree, and the nodes that GP-BT builds with.
#[derive(Debug)]
pub(super) struct Frame {
    /// The root, with the safe subtree and any fallback of the designer's.
    root: Node,
    /// The learned subtree's place among the root's children.
    place: usize,
    pub(super) vocabulary: Vocabulary,
}

impl Frame {
    /// Makes the start tree the safe subtree. A start tree that already has the grown form, such as
    /// an earlier winner, is safe only up to its last child with a lock.
    pub(super) fn new(start: &Tree, vocabulary: Vocabulary) -> Self {
        let mut root = start.root().clone();
        let is_framed = root.name() == ROOT && root.lock() != Some(Lock::Branch);
        let locked = root.children().iter().rposition(Node::has_locks).filter(|_| is_framed);
        if let Some(last) = locked {
            root.children_mut()[..=last]
                .iter_mut()
                .for_each(|child| child.set_lock(Some(Lock::Branch)));
        } else {
            root.set_lock(Some(Lock::Branch));
            root = Node::new(ROOT).with_children(Some(root).filter(|_| *start != Tree::default()));
        }
        let place = locked.map_or(root.children().len(), |last| last + 1);
        Self { root, place, vocabulary }
    }

    /// The index of the learned subtree's root.
    pub(super) fn learned_index(&self) -> usize {
        1 + self.root.children()[..self.place].iter().map(Node::size).sum::<usize>()
    }

    pub(super) fn tree(&self, learned: &Learned) -> Tree {
        let branches = learned.0.iter().map(|branch| branch.node(&self.vocabulary.conditions));
        let mut root = self.root.clone();
        root.children_mut().insert(self.place, Node::new(ROOT).with_children(branches));
        root.into()
    }
}

impl Branch {
    fn holds(&self, situation: &[bool]) -> bool {
        self.clauses.iter().any(|clause| clause.holds(situation))
    }

    fn node(&self, conditions: &[Node]) -> Node {
        let all = |clause: &Clause| Node::new("sequence").with_children(clause.nodes(conditions));
        let guards = match &self.clauses[..] {
            [only] => only.nodes(conditions),
            several => vec![Node::new("selector").with_children(several.iter().map(all))],
        };
        Node::new("reactive_sequence").with_children(guards).with_children([self.action.clone()])
    }
}

impl Learned {
    pub(super) fn actions(&self) -> impl Iterator<Item = &Node> {
        self.0.iter().map(|branch| &branch.action)
    }

    /// Returns the subtree with a new branch ahead of all others.
    pub(super) fn with_branch(&self, clause: &Clause, action: &Node) -> Self {
        let branch = Branch { clauses: vec![clause.clone()], action: action.clone() };
        Self([branch].into_iter().chain(self.0.iter().cloned()).collect())
    }

    /// Returns the ways to add a rule, the simplest one first. If a branch already has the rule's
    /// action, that branch can drop the conditions that are in the way, or get the rule's
    /// conditions as an alternative. If another branch overrules it in this situation, it must also
    /// move ahead of that branch.
    pub(super) fn with_rule(&self, Rule { situation, clause, action }: &Rule) -> Vec<Self> {
        let added = self.with_branch(clause, action);
        let Some(place) = self.actions().position(|known| known == action) else {
            return vec![added];
        };
        let ahead = self.0[..place].iter().position(|branch| branch.holds(situation));
        let merged = |clause: Clause| {
            let mut merged = self.clone();
            clause.join(&mut merged.0[place].clauses);
            merged.0[ahead.unwrap_or(place)..=place].rotate_right(1);
            merged
        };
        let widened = self.0[place].clauses.iter().map(|known| known.widened(situation));
        let widened = widened.max_by_key(Clause::len).filter(|common| common.len() > 0);
        let merges = widened.into_iter().chain([clause.clone()]).map(merged);
        merges.chain(ahead.map(|_| added)).collect()
    }

    pub(super) fn is_within(&self, conditions: usize) -> bool {
        self.0.iter().flat_map(|branch| &branch.clauses).all(|clause| clause.is_within(conditions))
    }
}
