//! The errors of loading a compiled tree file.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::VERSION;
use crate::blackboard::KeyError;
use crate::{NodeId, TreeError};

/// Returned by the game's `bind` function when it cannot convert a node to its own type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindError {
    /// The game has no node with this name.
    Unknown,
    /// The game knows the name, but the node's values are wrong. The text says how.
    Unfit(String),
}

impl From<KeyError> for BindError {
    fn from(error: KeyError) -> Self {
        Self::Unfit(error.to_string())
    }
}

/// Why a compiled tree file cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are not a compiled tree file.
    NotATree,
    /// The file has this format version, which is newer than this crate can read.
    Newer(u32),
    /// The file is truncated or corrupted.
    Damaged,
    /// The file is intact, but its tree cannot be compiled.
    Tree(TreeError),
    /// The tree uses nodes that the game does not have.
    #[non_exhaustive]
    Unbound {
        /// The names of all the missing nodes, sorted.
        names: Vec<String>,
    },
    /// The game knows a node's name, but rejected its values.
    #[non_exhaustive]
    Unfit {
        /// The rejected node.
        node: NodeId,
        /// The name of the rejected node.
        name: String,
        /// The reason that the game gave.
        cause: String,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotATree => f.write_str("this is not a compiled tree file"),
            Self::Newer(version) => {
                write!(f, "the file has version {version}, and this program reads up to {VERSION}")
            }
            Self::Damaged => f.write_str("the compiled tree file is damaged"),
            Self::Tree(error) => error.fmt(f),
            Self::Unbound { names } => {
                write!(f, "the game has no node for `{}`", names.join("`, `"))
            }
            Self::Unfit { node, name, cause } => {
                write!(f, "in `{name}`, node {}: {cause}", node.index())
            }
        }
    }
}

impl core::error::Error for LoadError {}
