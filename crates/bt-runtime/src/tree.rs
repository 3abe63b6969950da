//! The compiled tree that agents share.

use alloc::sync::Arc;
use core::fmt;

use crate::TreeError;
use crate::build::Branch;
use crate::fnv::Fnv;
use crate::layout::Layout;
use crate::program::Program;

/// The most nodes on the way from the root to a leaf, both counted.
pub const MAX_DEPTH: usize = 256;

/// The most nodes in a tree.
pub const MAX_NODES: usize = 100_000;

/// An immutable, compiled tree over the game's node type `N`. A clone shares the same data.
pub struct Tree<N>(pub(crate) Arc<Program<N>>);

impl<N> Tree<N> {
    /// Checks and compiles a tree described with the functions of [`build`](crate::build).
    pub fn new(root: Branch<N>) -> Result<Self, TreeError> {
        Self::build(root, None)
    }

    /// Like [`new`](Self::new), for a tree whose agents go into saved games. A
    /// [`Snapshot`](crate::Snapshot) fits any tree with the same shape and `identity`, such as a name
    /// and a version, however the game's node type has changed meanwhile.
    pub fn with_identity(root: Branch<N>, identity: impl AsRef<[u8]>) -> Result<Self, TreeError> {
        let mut hash = Fnv::new();
        root.nodes.iter().for_each(|(shape, _)| _ = hash.add(&shape.to_bytes()));
        Self::build(root, Some(hash.add(identity.as_ref()).0))
    }

    fn build(root: Branch<N>, identity: Option<u64>) -> Result<Self, TreeError> {
        let layout = Layout::new(root.nodes.iter().map(|(shape, _)| *shape))?;
        let calls = root.nodes.into_iter().map(|(_, call)| call).collect();
        Ok(Self(Arc::new(Program { identity, ..Program::new(layout, calls) })))
    }

    /// The number of nodes, decorators included.
    pub fn size(&self) -> usize {
        self.0.layout.nodes.len()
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
