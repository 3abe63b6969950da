//! Why a file cannot be loaded.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::blackboard::KeyError;
use crate::{NodeId, TreeError};

/// Why a game cannot bind a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindError {
    /// It has no node of that name.
    Unknown,
    /// It has, but this one is wrong in the way that the text says.
    Unfit(String),
}

impl From<KeyError> for BindError {
    fn from(error: KeyError) -> Self {
        Self::Unfit(error.to_string())
    }
}

/// Why a file cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// It is some other kind of file.
    NotATree,
    /// It has this version, which is newer than this crate.
    Newer(u32),
    /// It has been cut off or changed.
    Damaged,
    /// It holds a tree that cannot run.
    Tree(TreeError),
    /// The game has no nodes of these names.
    #[non_exhaustive]
    Unbound {
        /// The names.
        names: Vec<String>,
    },
    /// The game has refused a node whose name it knows.
    #[non_exhaustive]
    Unfit {
        /// The node.
        node: NodeId,
        /// Its name.
        name: String,
        /// The game's reason.
        cause: String,
    },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotATree => f.write_str("this is not a compiled tree file"),
            Self::Newer(version) => {
                write!(
                    f,
                    "the file has version {version}, and this program reads up to {}",
                    super::VERSION
                )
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
