//! The compiled tree that agents share.

use alloc::sync::Arc;
use core::{fmt, hash::Hasher};

use fnv::FnvHasher;

use crate::blackboard::Access;
use crate::build::Branch;
use crate::kind::Kind;
use crate::layout::Layout;
use crate::program::Program;
use crate::{NodeId, TreeError};

/// The maximum number of nodes on a path from the root to a leaf, counting both.
pub const MAX_DEPTH: usize = 256;

/// The maximum number of nodes in a tree.
pub const MAX_NODES: usize = 100_000;

/// A compiled, immutable behavior tree, which any number of [`Agent`](crate::Agent)s can run. `N`
/// is the game's [node type](crate::Game::Node). Cloning is cheap, because clones share their data.
///
/// The [`build`](crate::build) module shows how to make one.
pub struct Tree<N>(pub(crate) Arc<Program<N>>);

impl<N> Tree<N> {
    /// Checks and compiles a tree described with the functions of [`build`](crate::build).
    pub fn new(root: Branch<N>) -> Result<Self, TreeError> {
        Self::build(root, None)
    }

    /// Compiles a tree like [`new`](Self::new), and gives it an identity for saved games, such as a
    /// name and a version. A [`Snapshot`](crate::Snapshot) then fits any tree with the same shape
    /// and `identity`, even if the game's node type has changed.
    pub fn with_identity(root: Branch<N>, identity: impl AsRef<[u8]>) -> Result<Self, TreeError> {
        let mut hash = FnvHasher::default();
        root.nodes.iter().for_each(|part| hash.write(&part.shape.to_bytes()));
        hash.write(identity.as_ref());
        Self::build(root, Some(hash.finish()))
    }

    fn build(mut root: Branch<N>, identity: Option<u64>) -> Result<Self, TreeError> {
        let mut layout = Layout::new(root.nodes.iter().map(|part| part.shape))?;
        if root.nodes.iter().any(|part| part.shape.has_access) {
            layout.accesses = root.nodes.iter_mut().map(|part| part.access.take()).collect();
        }
        let calls = root.nodes.into_iter().map(|part| part.call).collect();
        Ok(Self(Arc::new(Program { identity, ..Program::new(layout, calls) })))
    }

    /// Returns the number of nodes, including decorators.
    pub fn size(&self) -> usize {
        self.0.layout.nodes.len()
    }

    /// Returns the game's node with this id, or `None` if the id is out of range or its node does
    /// not call the game.
    pub fn node(&self, id: NodeId) -> Option<&N> {
        if id.index() < self.size() { self.0.call(id.0) } else { None }
    }

    /// Returns how the built-in node with this id uses the blackboard, if it does.
    pub fn access(&self, id: NodeId) -> Option<&Access> {
        self.0.layout.access(id.0)
    }

    /// Returns `true` if the tree has a node that calls [`Game::random`](crate::Game::random).
    pub fn needs_random(&self) -> bool {
        use Kind::*;
        let draws =
            |kind| matches!(kind, RandomSelector | RandomSequence | RandomWait(..) | Chance(_));
        self.0.layout.nodes.iter().any(|node| draws(node.kind))
    }
}

impl<N> Clone for Tree<N> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<N> fmt::Debug for Tree<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").field("size", &self.size()).finish_non_exhaustive()
    }
}
