//! Rewrites that make a tree smaller and keep its behavior exactly.

use crate::library::{Builtin, WEIGHT};
use crate::outlook::Branch;
use crate::{Library, Lock, Node, NodeRole, Tree};

impl Library {
    /// A tree that makes the same calls to the game and gives the same status on every tick, with
    /// no more nodes. Only conditions, which are pure, may be asked less often.
    ///
    /// It drops branches that can never run or do nothing, merges nested composites of one kind,
    /// and removes composites and decorators that change nothing. It keeps every [`Lock`]. A tree
    /// that is not valid comes back as it is.
    pub fn simplify(&self, tree: &Tree) -> Tree {
        let mut tree = tree.clone();
        while let Some(root) = Branch::of(self, &tree).and_then(|root| root.pass(false)) {
            tree = root.into();
        }
        tree
    }
}

impl Branch<'_> {
    /// Rewrites the highest nodes that allow it. Those under them wait for the next pass, since two
    /// rewrites that are each sound need not be so together.
    fn pass(&self, is_weighted: bool) -> Option<Node> {
        if self.call.node().lock() == Some(Lock::Branch) {
            return None;
        }
        let weight = |node: &Node| node.property(WEIGHT.name()).cloned();
        let keeps_odds = |new: &Node| !is_weighted || weight(new) == weight(self.call.node());
        if let Some(new) = self.rewrite().filter(keeps_odds) {
            return Some(new);
        }
        let is_random = self.call.builtin == Some(Builtin::RandomSelector);
        let passed: Vec<_> = self.children.iter().map(|child| child.pass(is_random)).collect();
        passed.iter().any(Option::is_some).then(|| {
            let children = passed.into_iter().zip(&self.children);
            self.over(children.map(|(new, old)| new.unwrap_or_else(|| old.copy())))
        })
    }

    /// A smaller branch that does the same.
    fn rewrite(&self) -> Option<Node> {
        if self.call.node().has_locks() {
            return self.tidy_chain(self.moves_on()?);
        }
        if let Some(result) = self.constant().filter(|_| !self.children.is_empty()) {
            return Some(Node::new(if result { "succeed" } else { "fail" }));
        }
        match &self.children[..] {
            [child] if self.passes_through(child) => Some(child.copy()),
            [child] if self.call.role().wraps() => self.merge_decorators(child),
            _ => self.tidy_chain(self.moves_on()?),
        }
    }

    fn copy(&self) -> Node {
        self.call.node().clone()
    }

    /// This node, with its comments, over other children.
    fn over(&self, children: impl IntoIterator<Item = Node>) -> Node {
        let mut node = self.call.node().head().with_children(children);
        node.set_comments(self.call.node().comments().clone());
        node
    }

    /// Whether it ends within the tick, and leaves no trace but its result.
    fn is_inert(&self) -> bool {
        use Builtin::{Cooldown, Interrupt, RandomSelector, Service, Switch, UtilitySelector};
        let is_quiet = match self.call.builtin {
            None => self.call.role() == NodeRole::Condition,
            Some(Cooldown | Interrupt | RandomSelector | Service | Switch | UtilitySelector) => {
                false
            }
            Some(_) => true,
        };
        is_quiet
            && !self.may.run
            && !self.can_cut_in()
            && self.children[..self.reachable].iter().all(Self::is_inert)
    }

    /// The result of a branch that does nothing but give it.
    fn constant(&self) -> Option<bool> {
        (self.may.succeed != self.may.fail && self.is_inert()).then_some(self.may.succeed)
    }

    /// Whether this node adds nothing to its only child.
    fn passes_through(&self, child: &Self) -> bool {
        // Any composite but a selector keeps the guards under it from being armed.
        let shields = self.is_armed && child.offers_abort;
        let (may, is_single) = (child.may, self.call.integer("count") == Ok(1));
        let Some(builtin) = self.call.builtin.filter(|_| self.reachable == 1) else { return false };
        match builtin {
            Builtin::Selector => true,
            Builtin::Sequence
            | Builtin::ReactiveSequence
            | Builtin::ReactiveSelector
            | Builtin::Parallel => !shields,
            Builtin::Invert => !may.succeed && !may.fail,
            Builtin::ForceSuccess => !may.fail,
            Builtin::ForceFailure | Builtin::UntilFailure => !may.succeed,
            Builtin::Repeat => is_single || !may.succeed,
            Builtin::Retry => is_single || !may.fail,
            Builtin::Cooldown | Builtin::Delay => self.is_zero("seconds"),
            Builtin::TimeLimit => !may.run && self.lasts_a_microsecond(),
            // After firing, the inner one is asked again, and the abort may have changed its answer.
            Builtin::Guard => !shields && self.call.node().same_head(child.call.node()),
            _ => false,
        }
    }

    /// A shorter time is rounded to zero when the tree is compiled.
    fn lasts_a_microsecond(&self) -> bool {
        self.call.float("seconds").is_ok_and(|seconds| seconds >= 1e-6)
    }

    fn merge_decorators(&self, child: &Self) -> Option<Node> {
        use Builtin::{ForceFailure, ForceSuccess, Invert, TimeLimit};
        let inner = || child.children.iter().map(Self::copy);
        match (self.call.builtin?, child.call.builtin?) {
            (Invert, Invert) => inner().next(),
            (Invert, ForceSuccess) => Some(Node::new("force_failure").with_children(inner())),
            (Invert, ForceFailure) => Some(Node::new("force_success").with_children(inner())),
            (ForceSuccess | ForceFailure, Invert | ForceSuccess | ForceFailure) => {
                Some(self.over(inner()))
            }
            (TimeLimit, TimeLimit) => {
                let is_tighter =
                    self.call.float("seconds").ok() <= child.call.float("seconds").ok();
                Some(if is_tighter { self.over(inner()) } else { child.copy() })
            }
            _ => None,
        }
    }

    /// Drops the children of a sequence or selector that are never reached or merely pass control
    /// on, and takes in those of its own kind. Up to the last that holds a lock, all stay.
    fn tidy_chain(&self, moves_on: bool) -> Option<Node> {
        let is_idle = |child: &Self| child.constant() == Some(moves_on);
        let is_alike = |child: &Self| child.call.builtin == self.call.builtin;
        let locked = self.children.iter().rposition(|child| child.call.node().has_locks());
        let (fixed, free) = self.children.split_at(locked.map_or(0, |last| last + 1));
        let live = &free[..self.reachable.saturating_sub(fixed.len())];
        if live.len() == free.len() && !live.iter().any(|c| is_idle(c) || is_alike(c)) {
            return None;
        }
        let kept = live.iter().filter(|child| !is_idle(child)).flat_map(|child| {
            if is_alike(child) { &child.children[..] } else { std::slice::from_ref(child) }
        });
        Some(self.over(fixed.iter().chain(kept).map(Self::copy)))
    }
}
