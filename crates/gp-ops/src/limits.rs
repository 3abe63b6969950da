//! How large a tree may grow.

use bt_chromosome::{Diagnostic, Tree};

/// Size limits for evolved trees: the number of nodes, and the number of nodes on a path from the
/// root to a leaf. Decorators count as nodes.
///
/// ```
/// use gp_ops::chromosome::{Node, Tree};
///
/// let tree = Tree::new(Node::new("invert").with_children([Node::new("fail")]));
/// assert!(gp_ops::Limits::new(10, 2).check(&tree).is_ok());
/// assert!(gp_ops::Limits::new(10, 1).check(&tree).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    nodes: usize,
    depth: usize,
}

impl Limits {
    /// Creates limits with a maximum number of nodes and a maximum depth.
    pub fn new(nodes: usize, depth: usize) -> Self {
        Self { nodes, depth }
    }

    /// Returns the maximum number of nodes.
    pub fn nodes(self) -> usize {
        self.nodes
    }

    /// Returns the maximum depth.
    pub fn depth(self) -> usize {
        self.depth
    }

    /// Returns an error if the tree is too large or too deep.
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
