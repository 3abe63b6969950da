//! Read-only views of a tree and an agent, for debuggers and overlays.

use alloc::vec::Vec;
use core::fmt;

use crate::kind::Kind;
use crate::layout::{NO_NODE, Step};
use crate::{Agent, NodeId, NodeRole, Tree};

/// A read-only view of one node of a compiled tree. Get one from [`Tree::node`] or [`Tree::nodes`].
pub struct NodeView<'a, N> {
    tree: &'a Tree<N>,
    index: u32,
}

impl<N> Tree<N> {
    /// Returns the node with this id, or `None` if the id is out of range.
    pub fn node(&self, id: NodeId) -> Option<NodeView<'_, N>> {
        (id.index() < self.size()).then_some(NodeView { tree: self, index: id.0 })
    }

    /// Lists every node in depth-first order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeView<'_, N>> {
        (0..self.size() as u32).map(|index| NodeView { tree: self, index })
    }
}

impl<'a, N> NodeView<'a, N> {
    /// Returns the id by which observers and [`Agent::active_nodes`] refer to this node.
    pub fn id(&self) -> NodeId {
        NodeId(self.index)
    }

    /// Returns the node's parent, or `None` for the root.
    pub fn parent(&self) -> Option<NodeId> {
        Some(self.tree.0.layout.node(self.index).parent).filter(|&p| p != NO_NODE).map(NodeId)
    }

    /// Returns the game's node and its role, or `None` if this node does not call the game.
    pub fn call(&self) -> Option<(&'a N, NodeRole)> {
        self.tree.0.call(self.index).zip(self.tree.0.layout.node(self.index).kind.role())
    }

    /// Returns the name of the function in [`build`](crate::build) that creates this kind of node.
    pub fn kind(&self) -> &'static str {
        match self.tree.0.layout.node(self.index).kind {
            Kind::Condition => "condition",
            Kind::Action => "action",
            Kind::Guard { negate: false, .. } => "guard",
            Kind::Guard { negate: true, .. } => "guard_not",
            Kind::Constant(true) => "succeed",
            Kind::Constant(false) => "fail",
            Kind::Interrupt => "interrupt",
            Kind::Wait(_) => "wait",
            Kind::Sequence => "sequence",
            Kind::Selector => "selector",
            Kind::ReactiveSequence => "reactive_sequence",
            Kind::ReactiveSelector => "reactive_selector",
            Kind::Parallel { .. } => "parallel",
            Kind::RandomSelector => "random_selector",
            Kind::UtilitySelector => "utility_selector",
            Kind::Switch => "switch",
            Kind::Invert => "invert",
            Kind::Force(true) => "force_success",
            Kind::Force(false) => "force_failure",
            Kind::Repeat(_) => "repeat",
            Kind::Retry(_) => "retry",
            Kind::UntilFailure => "until_failure",
            Kind::Cooldown(_) => "cooldown",
            Kind::TimeLimit(_) => "time_limit",
            Kind::Delay(_) => "delay",
            Kind::Service(_) => "service",
            Kind::Decorator => "decorator",
        }
    }
}

impl<N: fmt::Debug> fmt::Debug for NodeView<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())?;
        self.call().map_or(Ok(()), |(call, _)| write!(f, " {call:?}"))
    }
}

impl<N, M: Default> Agent<N, M> {
    /// Lists the nodes that are running after the last tick, in depth-first order.
    pub fn active_nodes(&self) -> Vec<NodeId> {
        let mut active = Vec::new();
        self.list_lane(0, self.state.root, &mut active);
        active
    }

    fn list_lane(&self, root: u32, stop: Step, active: &mut Vec<NodeId>) {
        let (Some(at), layout) = (stop.active(), &self.tree.0.layout) else { return };
        active.extend(layout.way(root, at).chain([at]).map(NodeId));
        let node = layout.node(at);
        for (word, child) in
            (node.word..).zip(layout.children(at)).filter(|_| node.kind.has_lanes())
        {
            self.list_lane(child, Step(self.state.read_word(word) as u32), active);
        }
    }
}
