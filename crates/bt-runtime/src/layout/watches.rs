//! Computes each node's watch list: the nodes to evaluate before it resumes.
//!
//! Stored separately, the lists would take space quadratic in the size of the behavior tree. But
//! they share prefixes, so they form a trie, which is split into chains by heavy path
//! decomposition. Each watch is then stored once, and a list is a few slices: usually one, and
//! never more than log₂ of the number of watches.

use alloc::{boxed::Box, vec, vec::Vec};

use super::{Layout, Node, Span};
use crate::Abort;
use crate::kind::Kind;

/// A node to evaluate on every tick: an ancestor of the running node, or an armed guard to its
/// left. A list can also contain a finished ancestor of an armed guard, which the engine skips.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Watch {
    pub node: u32,
    pub end: u32,
    pub guard: u32,
    pub negate: bool,
    /// This is `Abort::None` if the node is not a guard.
    pub abort: Abort,
}

impl Watch {
    #[inline]
    pub(crate) fn is_guard(&self) -> bool {
        self.abort != Abort::None
    }

    /// Whether this is a guard that must be evaluated while its lane rests in the node `at`.
    #[inline]
    pub(crate) fn is_asked_at(&self, at: u32) -> bool {
        if at < self.end { self.abort.own() } else { self.abort.lower() }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WatchList {
    /// The slices before the last, in [`Watches::slices`].
    pub earlier: Span,
    /// The last slice of [`Watches::all`]. It is empty only if the list is.
    pub last: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Watches {
    pub all: Box<[Watch]>,
    pub slices: Box<[Span]>,
}

/// The trie of watch lists. A list is identified by its last watch, and the empty list by `None`.
struct Lists {
    /// Each watched node, with the list that it extends.
    watches: Vec<(u32, Option<usize>)>,
    of_node: Vec<Option<usize>>,
}

pub(super) fn collect(layout: &mut Layout) {
    let mut lists = Lists { watches: Vec::new(), of_node: vec![None; layout.nodes.len()] };
    lists.visit(layout, 0, None);
    let (watches, packed) = lists.pack(layout);
    layout.watches = watches;
    for (node, list) in layout.nodes.iter_mut().zip(lists.of_node) {
        node.watches = list.map(|last| packed[last]).unwrap_or_default();
    }
}

fn is_watched(kind: Kind) -> bool {
    match kind {
        Kind::Guard { abort, .. } => abort != Abort::None,
        Kind::TimeLimit(_) | Kind::Service(_) | Kind::Decorator | Kind::Switch => true,
        _ => false,
    }
}

fn watch(index: u32, node: &Node) -> Watch {
    let (negate, abort) = match node.kind {
        Kind::Guard { negate, abort } => (negate, abort),
        _ => (false, Abort::None),
    };
    Watch { node: index, end: node.end, guard: node.guards.start, negate, abort }
}

impl Lists {
    /// Assigns watch lists to the nodes of a branch. Returns `list`, extended by the guards that
    /// the branch would leave armed if its parent were a selector.
    fn visit(&mut self, layout: &Layout, index: u32, list: Option<usize>) -> Option<usize> {
        self.of_node[index as usize] = list;
        let Node { kind, guards, .. } = *layout.node(index);
        if matches!(kind, Kind::Guard { abort: Abort::Lower, .. }) && guards.end == guards.start + 1
        {
            // This guard is not evaluated while its own branch runs, and the branch has no other
            // lower guard that must follow it in a list. So the branch's lists can leave it out.
            self.visit(layout, index + 1, list);
            return self.extend(list, index);
        }
        let inside = if is_watched(kind) {
            self.extend(list, index)
        } else {
            list.filter(|_| !kind.has_lanes())
        };
        let passes_guards_on = kind == Kind::Selector || kind.is_decorator();
        let mut armed = inside;
        for child in layout.children(index) {
            let after = self.visit(layout, child, armed);
            if passes_guards_on {
                armed = after;
            }
        }
        if armed != inside || kind.is_lower_guard() { armed } else { list }
    }

    fn extend(&mut self, list: Option<usize>, node: u32) -> Option<usize> {
        self.watches.push((node, list));
        Some(self.watches.len() - 1)
    }

    /// Finds each watch's heavy child in the trie: the child with the most descendants.
    fn heavy_children(&self) -> Vec<Option<usize>> {
        let mut weights = vec![1usize; self.watches.len()];
        let mut heavy_children = vec![None; self.watches.len()];
        for (index, &(_, before)) in self.watches.iter().enumerate().rev() {
            let Some(before) = before else { continue };
            weights[before] += weights[index];
            if heavy_children[before].is_none_or(|heavy: usize| weights[heavy] <= weights[index]) {
                heavy_children[before] = Some(index);
            }
        }
        heavy_children
    }

    /// Stores the chains, and returns the list that ends in each watch.
    fn pack(&self, layout: &Layout) -> (Watches, Vec<WatchList>) {
        let heavy_children = self.heavy_children();
        let mut packed = vec![WatchList::default(); self.watches.len()];
        let (mut all, mut slices) = (Vec::new(), Vec::new());
        for (head, &(_, before)) in self.watches.iter().enumerate() {
            if before.is_some_and(|before| heavy_children[before] == Some(head)) {
                continue;
            }
            let first_slice = slices.len() as u32;
            if let Some(WatchList { earlier, last }) = before.map(|before| packed[before]) {
                slices.extend_from_within(earlier.start as usize..earlier.end as usize);
                slices.push(last);
            }
            let earlier = Span { start: first_slice, end: slices.len() as u32 };
            let start = all.len() as u32;
            for link in core::iter::successors(Some(head), |&link| heavy_children[link]) {
                let node = self.watches[link].0;
                all.push(watch(node, layout.node(node)));
                packed[link] = WatchList { earlier, last: Span { start, end: all.len() as u32 } };
            }
        }
        (Watches { all: all.into(), slices: slices.into() }, packed)
    }
}
