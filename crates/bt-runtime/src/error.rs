//! Why a tree is refused.

use core::fmt;

use crate::{MAX_DEPTH, MAX_NODES, NodeId};

/// A tree that cannot run, and the node at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeError {
    pub(crate) node: NodeId,
    pub(crate) flaw: Flaw,
}

/// What is wrong with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It lies deeper than [`MAX_DEPTH`].
    TooDeep,
    /// The tree has more than [`MAX_NODES`] nodes.
    TooLarge,
    /// A parallel node's count is zero, or more than it has children.
    ImpossibleCount,
    /// Its weight under a random selector is not a finite number above zero.
    BadWeight,
}

impl TreeError {
    /// The node at fault.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// What is wrong with it.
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
