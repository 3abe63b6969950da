//! The flat form of a tree, with everything that can be computed before the first tick.
//!
//! Nodes are stored in one array, in depth-first order. The engine uses these terms:
//!
//! - A *lane* is a part of the tree in which at most one path is active, so one node index describes
//!   its position. The root starts a lane, and so does each child of a parallel or reactive node.
//! - A lane *rests* in the node that it will resume on the next tick.
//! - A *watch* is a node that is evaluated before a lane resumes, such as a guard that can abort.
//! - A *lower guard* is a guard that aborts branches of lower priority. It is *spent* if its
//!   condition was true when last evaluated, and it cannot fire until the condition has been false.
//! - A *word* is a `u64` of an agent's state, which holds a deadline, a counter or a lane's position.

mod jumps;
mod slots;
mod step;
mod watches;

use alloc::{boxed::Box, vec::Vec};

pub(crate) use step::{Move, Step};
pub(crate) use watches::{Watch, WatchList, Watches};

use crate::blackboard::Access;
use crate::kind::{Kind, Shape};
use crate::{Count, Flaw, MAX_DEPTH, MAX_NODES, NodeId, TreeError};

/// The parent of the root. It fits the index field of a [`Step`].
pub(crate) const NO_NODE: u32 = Step::MAX_INDEX;

/// A range of indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub(crate) fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..self.end as usize]
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The first step that does work when this node is entered.
    pub entry: Step,
    /// The first step that does work when this node's first child is entered.
    pub inward: Step,
    /// The first step that does work after this node fails (index 0) or succeeds (index 1).
    pub onward: [Step; 2],
    /// The watches to evaluate on each tick while a lane rests here.
    pub watches: WatchList,
    /// The agent's memory slot for this node, if it is an action or a game's decorator.
    pub memory: u32,
    /// The first of this node's words in the agent's state.
    pub word: u32,
    /// The numbers of the lower guards in this branch. If this node is one, it comes first.
    pub guards: Span,
    pub parent: u32,
    /// The nearest ancestor that may have something to do when it is aborted.
    pub next_to_abort: u32,
    /// The index after the last node of this branch.
    pub end: u32,
    pub children: u32,
    pub weight: f32,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub nodes: Box<[Node]>,
    pub watches: Watches,
    /// The number of words that an agent needs.
    pub words: u32,
    /// The number of memory slots that an agent needs.
    pub memories: u32,
    /// How each node uses the blackboard. It is empty if none does.
    pub accesses: Box<[Option<Box<Access>>]>,
}

impl Layout {
    /// Checks and lays out a tree, given its nodes in depth-first order.
    pub(crate) fn new(shapes: impl Iterator<Item = Shape>) -> Result<Self, TreeError> {
        let nodes = link(shapes)?.into();
        let (watches, accesses) = Default::default();
        let mut layout = Self { nodes, watches, words: 0, memories: 0, accesses };
        slots::assign(&mut layout);
        jumps::thread(&mut layout);
        watches::collect(&mut layout);
        Ok(layout)
    }

    #[inline]
    pub(crate) fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    pub(crate) fn access(&self, index: u32) -> Option<&Access> {
        self.accesses.get(index as usize)?.as_deref()
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = Shape> {
        (0..).zip(&self.nodes).map(|(index, &Node { kind, children, weight, .. })| Shape {
            kind,
            children,
            weight,
            has_access: self.access(index).is_some(),
        })
    }

    pub(crate) fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let end = self.node(parent).end;
        let within = move |child: u32| (child < end).then_some(child);
        core::iter::successors(within(parent + 1), move |&child| within(self.node(child).end))
    }

    /// Lists the path from `top` down to `bottom`, excluding `bottom`.
    pub(crate) fn way(&self, top: u32, bottom: u32) -> impl Iterator<Item = u32> {
        let down = move |&node: &u32| self.children(node).find(|&c| bottom < self.node(c).end);
        core::iter::successors(Some(top), down).take_while(move |&node| node != bottom)
    }
}

/// Checks each node, and finds its parent and the extent of its branch.
fn link(shapes: impl Iterator<Item = Shape>) -> Result<Vec<Node>, TreeError> {
    let mut nodes: Vec<Node> = Vec::new();
    // The unfinished nodes from the root down, each with the number of its children still to come.
    let mut open: Vec<(u32, u32)> = Vec::new();
    let mut guards = 0;
    for (index, shape) in (0..).zip(shapes) {
        if let Some(flaw) = flaw(shape, nodes.len(), open.len()) {
            return Err(TreeError { node: NodeId(index), flaw });
        }
        let parent = open.last_mut().map_or(NO_NODE, |(parent, awaited)| {
            *awaited -= 1;
            *parent
        });
        let next_to_abort = match nodes.get(parent as usize) {
            Some(
                above @ Node { kind: Kind::Sequence | Kind::Selector | Kind::Guard { .. }, .. },
            ) => above.next_to_abort,
            _ => parent,
        };
        nodes.push(Node {
            kind: shape.kind,
            entry: Step::IDLE,
            inward: Step::IDLE,
            onward: [Step::IDLE; 2],
            watches: WatchList::default(),
            memory: 0,
            word: 0,
            guards: Span { start: guards, end: guards },
            parent,
            next_to_abort,
            end: 0,
            children: shape.children,
            weight: shape.weight,
        });
        guards += u32::from(shape.kind.is_lower_guard());
        open.push((index, shape.children));
        while let Some((done, _)) = open.pop_if(|(_, awaited)| *awaited == 0) {
            nodes[done as usize].end = index + 1;
            nodes[done as usize].guards.end = guards;
        }
    }
    Ok(nodes)
}

fn flaw(shape: Shape, nodes_before: usize, ancestors: usize) -> Option<Flaw> {
    let impossible = |count| matches!(count, Count::Of(n) if n == 0 || n > shape.children.max(1));
    match shape.kind {
        _ if nodes_before >= MAX_NODES => Some(Flaw::TooLarge),
        _ if ancestors >= MAX_DEPTH => Some(Flaw::TooDeep),
        _ if !(shape.weight.is_finite() && shape.weight > 0.0) => Some(Flaw::BadWeight),
        Kind::Parallel { successes, failures }
            if impossible(successes)
                || impossible(failures)
                || successes.among(shape.children) > shape.children =>
        {
            Some(Flaw::ImpossibleCount)
        }
        _ => None,
    }
}
