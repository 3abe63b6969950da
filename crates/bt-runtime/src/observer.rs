//! Watching a tree run.

use crate::Exit;

/// A node's place in its tree: the count of nodes before it, depth first, from 0 at the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id of the node at an index.
    pub fn new(index: u32) -> Self {
        Self(index)
    }

    /// The id as an index into the tree's nodes, listed depth first.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A change in whether a node is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transition {
    /// Control came to the node.
    Entered,
    /// The node ended. Its children have all ended before.
    Exited(Exit),
}

/// Is told each time that a node of any kind is entered or ends; see [`Game::observer`].
///
/// [`Game::observer`]: crate::Game::observer
pub trait Observer {
    /// Takes note of one transition.
    fn observe(&mut self, node: NodeId, transition: Transition);
}

impl<F: FnMut(NodeId, Transition)> Observer for F {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self(node, transition);
    }
}
