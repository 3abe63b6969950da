//! How much a file may hold. Each format counts that before it builds anything, so that a refusal is quick.

use crate::{Diagnostic, MAX_NODES, Node};

const MAX_TREES: usize = 1000;

/// The most arguments and properties in a file, and in a linked tree, where subtrees can multiply them.
pub(crate) const MAX_VALUES: usize = 10 * MAX_NODES;

const MAX_COMMENTS: usize = 10 * MAX_NODES;

/// Counts for one kind of file. It gets the name and depth of each KDL node.
pub(crate) type Admit<'a> = &'a mut dyn FnMut(&str, usize) -> Result<(), Diagnostic>;

/// What a file, or the part of it that has been looked at, holds at least.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub trees: usize,
    pub nodes: usize,
    pub values: usize,
    pub comments: usize,
}

impl Census {
    pub(crate) fn add(&mut self, node: &Node) {
        self.nodes += 1;
        self.values += node.arguments().len() + node.properties().count();
        node.children().iter().for_each(|child| self.add(child));
    }

    /// `subject` begins the message, as in "the file has".
    #[inline]
    pub(crate) fn check(&self, subject: &str) -> Result<(), Diagnostic> {
        let counts = [
            (self.trees, MAX_TREES, "trees"),
            (self.nodes, MAX_NODES, "nodes"),
            (self.values, MAX_VALUES, "values"),
            (self.comments, MAX_COMMENTS, "comments"),
        ];
        match counts.into_iter().find(|(count, most, _)| count > most) {
            Some((_, most, what)) => {
                Err(Diagnostic::error(format!("{subject} more than {most} {what}")))
            }
            None => Ok(()),
        }
    }
}
