//! Why a file cannot be loaded.

use alloc::{string::String, vec::Vec};
use core::fmt;

use crate::TreeError;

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
    /// The game could not bind the nodes of these names.
    Unbound(Vec<String>),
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
            Self::Unbound(names) => write!(f, "the game has no node for `{}`", names.join("`, `")),
        }
    }
}

impl core::error::Error for LoadError {}
