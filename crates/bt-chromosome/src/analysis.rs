//! Status analysis: works out which statuses each branch of a tree may return, whatever the game does.

use crate::{Call, Flow, Library, Node, Order, Tree};

/// A set of statuses. It may hold one that a branch never returns, but lacks none that it does.
#[derive(Clone, Copy)]
pub(crate) struct Statuses {
    pub succeed: bool,
    pub fail: bool,
    pub run: bool,
}

impl Statuses {
    pub(crate) const ANY: Self = Self { succeed: true, fail: true, run: true };
    pub(crate) const NONE: Self = Self { succeed: false, fail: false, run: false };
    pub(crate) const SUCCESS: Self = Self { succeed: true, ..Self::NONE };

    pub(crate) fn inverted(self) -> Self {
        Self { succeed: self.fail, fail: self.succeed, ..self }
    }

    pub(crate) fn ends(self) -> bool {
        self.succeed || self.fail
    }

    fn ends_with(self, success: bool) -> bool {
        if success { self.succeed } else { self.fail }
    }
}

/// What is known about one node and the branch under it.
pub(crate) struct Analysis<'a> {
    pub call: Call<'a>,
    pub children: Vec<Analysis<'a>>,
    /// How many of the children, from the first, can ever be entered.
    pub reachable: usize,
    pub may: Statuses,
    /// Whether a guard in this place could abort a lower branch of a selector above.
    is_armed: bool,
    /// Whether it is a guard that aborts lower branches, or has such a guard below it with only selectors and
    /// decorators in between.
    has_lower_guard: bool,
}

impl<'a> Analysis<'a> {
    /// Returns `None` if the tree is not valid.
    pub(crate) fn of(library: &'a Library, tree: &'a Tree) -> Option<Self> {
        library.validate(tree).ok()?;
        Self::new(library, tree.root(), false)
    }

    fn new(library: &'a Library, node: &'a Node, is_armed: bool) -> Option<Self> {
        let call = library.resolve(node).ok()?;
        let is_selector = call.rules().flow == Flow::Selector(Order::Fixed);
        let passes_aborts = is_selector || call.role().wraps();
        let mut children = Vec::with_capacity(node.children().len());
        for (count, child) in (1..).zip(node.children()) {
            let has_lower = is_selector && count < node.children().len();
            children.push(Self::new(library, child, has_lower || passes_aborts && is_armed)?);
        }
        let has_lower_guard = call.abort().lower()
            || passes_aborts && children.iter().any(|child| child.has_lower_guard);
        let mut branch =
            Self { call, children, reachable: 0, may: Statuses::ANY, is_armed, has_lower_guard };
        branch.reachable = branch.count_reachable();
        let any = |has: fn(Statuses) -> bool| branch.live().iter().any(|child| has(child.may));
        let (succeed, fail) = (any(|may| may.succeed), any(|may| may.fail));
        let of_children = Statuses { succeed, fail, run: any(|may| may.run) };
        branch.may = (call.rules().statuses)(&branch, of_children);
        Some(branch)
    }

    pub(crate) fn node(&self) -> &'a Node {
        self.call.node()
    }

    pub(crate) fn flow(&self) -> Flow {
        self.call.rules().flow
    }

    /// The children that can ever be entered.
    pub(crate) fn live(&self) -> &[Self] {
        &self.children[..self.reachable]
    }

    /// Whether a guard in this branch can fire while another branch runs, and so enter it in the middle.
    pub(crate) fn can_cut_in(&self) -> bool {
        self.is_armed && self.has_lower_guard
    }

    /// Whether the child has a guard that would be armed if the child stood in this node's place.
    pub(crate) fn disarms(&self, child: &Self) -> bool {
        self.is_armed && child.has_lower_guard
    }

    /// Whether control can pass through all children, if it moves on after a success or else a failure.
    pub(crate) fn all_may_end(&self, success: bool) -> bool {
        self.children[self.last_entry()..].iter().all(|child| child.may.ends_with(success))
    }

    /// The last child at which control can enter this node.
    fn last_entry(&self) -> usize {
        let entry = self.children.iter().rposition(|child| child.has_lower_guard);
        entry.filter(|_| self.can_cut_in()).unwrap_or(0)
    }

    fn count_reachable(&self) -> usize {
        let is_zero = |param| self.call.float(param) == Ok(0.0);
        match self.flow().continues_on_success() {
            Some(success) => (self.last_entry()..self.children.len())
                .find(|&place| !self.children[place].may.ends_with(success))
                .map_or(self.children.len(), |last| last + 1),
            None if self.call.rules().skips_child_at_zero.is_some_and(is_zero) => 0,
            None => self.children.len(),
        }
    }
}
