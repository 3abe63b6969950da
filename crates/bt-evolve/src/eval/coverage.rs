//! How often the nodes of one tree have run.

use bt_chromosome::{Library, Tree};

#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    /// Empty if the game counts none.
    entries: Vec<u64>,
}

impl Coverage {
    /// Takes the counts of a trial, if the game gave one for each node.
    pub(crate) fn add(&mut self, nodes: usize, entries: &[u64]) {
        if entries.len() == nodes {
            self.entries.resize(entries.len(), 0);
            for (all, new) in self.entries.iter_mut().zip(entries) {
                *all = all.saturating_add(*new);
            }
        }
    }

    pub(crate) fn entries(&self) -> &[u64] {
        &self.entries
    }

    /// The tree without what has never run, if there is such a thing.
    pub(crate) fn trimmed(&self, library: &Library, tree: &Tree) -> Option<Tree> {
        (self.entries.contains(&0))
            .then(|| gp_ops::cut_unentered(library, tree, &self.entries))
            .filter(|trimmed| trimmed.size() < tree.size())
    }
}
