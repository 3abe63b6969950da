//! The size limits of a tree file. Each format counts before it builds anything, so that a refusal is quick.

use crate::{Diagnostic, MAX_NODES, Node};

const MAX_TREES: usize = 1000;

/// The most arguments and properties in a file, and in a linked tree, where subtrees can multiply them.
const MAX_VALUES: usize = 10 * MAX_NODES;

const MAX_COMMENTS: usize = 10 * MAX_NODES;

/// Applies the extra limits of one kind of KDL file. It is called with the name and depth of each node.
pub(crate) type Admit<'a> = &'a mut dyn FnMut(&str, usize) -> Result<(), Diagnostic>;

/// A lower bound on what a file holds, from the part of it that has been counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub trees: usize,
    pub nodes: usize,
    pub values: usize,
    pub comments: usize,
}

impl Size {
    /// Counts a node without its children.
    pub(crate) fn add_head(&mut self, node: &Node) {
        self.nodes += 1;
        self.values += node.arguments().len() + node.properties().count();
    }

    /// Fails if a limit is exceeded. `subject` begins the message, as in "the file has".
    #[inline]
    pub(crate) fn check(&self, subject: impl std::fmt::Display) -> Result<(), Diagnostic> {
        for (count, most, what) in [
            (self.trees, MAX_TREES, "trees"),
            (self.nodes, MAX_NODES, "nodes"),
            (self.values, MAX_VALUES, "values"),
            (self.comments, MAX_COMMENTS, "comments"),
        ] {
            if count > most {
                return Err(Diagnostic::error(format!("{subject} more than {most} {what}")));
            }
        }
        Ok(())
    }
}
