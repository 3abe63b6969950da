//! Rewrites that make a tree smaller and keep its behavior exactly.

use crate::analysis::Analysis;
use crate::builtin::WEIGHT;
use crate::{Library, Lock, Node, Tree};

impl Library {
    /// Returns an equivalent tree with no more nodes. It makes the same calls to the game and returns the
    /// same status on every tick, except that conditions, which are pure, may be evaluated less often.
    ///
    /// It drops branches that can never run or do nothing, merges nested composites of one kind,
    /// and removes composites and decorators that change nothing. It keeps every [`Lock`]. A tree
    /// that is not valid is returned unchanged.
    pub fn simplify(&self, tree: &Tree) -> Tree {
        let mut tree = tree.clone();
        while let Some(root) = Analysis::of(self, &tree).and_then(|root| root.pass(false)) {
            tree = root.into();
        }
        tree
    }
}

impl Analysis<'_> {
    /// Rewrites the highest nodes that allow it, if any do. The nodes below them wait for the next pass,
    /// since two rewrites that are each correct need not be correct together.
    fn pass(&self, is_weighted: bool) -> Option<Node> {
        if self.node().lock() == Some(Lock::Branch) {
            return None;
        }
        let weight = |node: &Node| node.property(WEIGHT.name()).cloned();
        let keeps_odds = |new: &Node| !is_weighted || weight(new) == weight(self.node());
        if let Some(new) = self.rewrite().filter(keeps_odds) {
            return Some(new);
        }
        let passed =
            Vec::from_iter(self.children.iter().map(|child| child.pass(self.flow().is_weighted())));
        if passed.iter().all(Option::is_none) {
            return None;
        }
        let children = passed.into_iter().zip(self.node().children());
        Some(self.with_children(children.map(|(new, old)| new.unwrap_or_else(|| old.clone()))))
    }

    /// Finds a smaller branch that does the same.
    fn rewrite(&self) -> Option<Node> {
        if self.node().has_locks() {
            return self.flatten();
        }
        if let Some(success) = self.constant().filter(|_| !self.children.is_empty()) {
            return Some(Node::new(if success { "succeed" } else { "fail" }));
        }
        let rules = self.call.rules();
        match &self.children[..] {
            [child] if self.reachable == 1 && (rules.is_redundant)(self, child) => {
                Some(child.node().clone())
            }
            [child] if self.call.role().wraps() => (rules.merge)(self, child),
            _ => self.flatten(),
        }
    }

    /// Copies of the node's children.
    pub(crate) fn child_nodes(&self) -> impl Iterator<Item = Node> {
        self.node().children().iter().cloned()
    }

    /// A copy of the node and its comments, with other children.
    pub(crate) fn with_children(&self, children: impl IntoIterator<Item = Node>) -> Node {
        self.node().head().with_children(children).with_comments(self.node().comments().clone())
    }

    /// Whether the branch ends within the tick, and has no effect except its result.
    fn is_inert(&self) -> bool {
        (self.call.rules().is_pure || self.call.is_condition())
            && !self.may.run
            && !self.can_cut_in()
            && self.live().iter().all(Self::is_inert)
    }

    /// If the branch does nothing except return one fixed result, whether that is success.
    fn constant(&self) -> Option<bool> {
        (self.may.succeed != self.may.fail && self.is_inert()).then_some(self.may.succeed)
    }

    /// In a sequence or a selector, drops the children that are never reached or only pass control on, and
    /// inlines those of its own kind. All children up to the last one with a lock stay.
    fn flatten(&self) -> Option<Node> {
        let continues_on = self.flow().continues_on_success()?;
        let is_idle = |child: &Self| child.constant() == Some(continues_on);
        let is_alike = |child: &Self| child.node().name() == self.node().name();
        let locked = self.children.iter().rposition(|child| child.node().has_locks());
        let (fixed, free) = self.children.split_at(locked.map_or(0, |last| last + 1));
        let live = &free[..self.reachable.saturating_sub(fixed.len())];
        if live.len() == free.len() && !live.iter().any(|child| is_idle(child) || is_alike(child)) {
            return None;
        }
        let kept = live.iter().filter(|child| !is_idle(child)).flat_map(|child| {
            if is_alike(child) { &child.children[..] } else { std::slice::from_ref(child) }
        });
        Some(self.with_children(fixed.iter().chain(kept).map(|child| child.node().clone())))
    }
}
