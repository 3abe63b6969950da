//! How large a tree may grow.

use bt_chromosome::{Diagnostic, Tree};

/// The most nodes in a tree, and the most on one way from its root to a leaf. Decorators count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    nodes: usize,
    depth: usize,
}

impl Limits {
    /// Limits on size and depth.
    pub fn new(nodes: usize, depth: usize) -> Self {
        Self { nodes, depth }
    }

    /// The most nodes.
    pub fn nodes(self) -> usize {
        self.nodes
    }

    /// The greatest depth.
    pub fn depth(self) -> usize {
        self.depth
    }

    /// Fails if a tree is past a limit.
    pub fn check(self, tree: &Tree) -> Result<(), Diagnostic> {
        let message = match tree.walk().find(|v| v.index >= self.nodes || v.depth >= self.depth) {
            None => return Ok(()),
            Some(visit) if visit.index >= self.nodes => {
                format!("the tree has more than the limit of {} nodes", self.nodes)
            }
            Some(_) => format!("the tree is deeper than the limit of {} nodes", self.depth),
        };
        Err(tree.root().error(message))
    }
}
