//! The error for a tree that cannot be compiled.

use core::fmt;

use crate::{MAX_DEPTH, MAX_NODES, NodeId};

/// Says why a tree cannot be compiled, and at which node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeError {
    pub(crate) node: NodeId,
    pub(crate) flaw: Flaw,
}

/// What is wrong with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The node is deeper than [`MAX_DEPTH`].
    TooDeep,
    /// The tree has more than [`MAX_NODES`] nodes.
    TooLarge,
    /// A parallel node's threshold is zero, or greater than its number of children.
    ImpossibleCount,
    /// The node's weight in a random selector is not a finite number above zero.
    BadWeight,
}

impl TreeError {
    /// Returns the node that caused the error.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Returns what is wrong with that node.
    pub fn flaw(&self) -> Flaw {
        self.flaw
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooDeep => write!(f, "the tree is more than {MAX_DEPTH} nodes deep"),
            Self::TooLarge => write!(f, "the tree has more than {MAX_NODES} nodes"),
            Self::ImpossibleCount => {
                f.write_str("a parallel's counts must lie between 1 and its number of children")
            }
            Self::BadWeight => f.write_str("a weight must be a finite number above zero"),
        }
    }
}

impl fmt::Display for TreeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}: {}", self.node.0, self.flaw)
    }
}

impl core::error::Error for TreeError {}
