//! How often the nodes of one tree have run.

use bt_chromosome::{Library, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Coverage {
    entries: Vec<u64>,
    /// The plays that were counted. A game need not count any.
    plays: usize,
}

impl Coverage {
    /// Takes the counts of some plays, if the game gave one for each node.
    pub(crate) fn add(&mut self, tree: &Tree, entries: &[u64], plays: usize) {
        if entries.len() == tree.size() {
            self.entries.resize(entries.len(), 0);
            self.entries
                .iter_mut()
                .zip(entries)
                .for_each(|(all, new)| *all = all.saturating_add(*new));
            self.plays = self.plays.saturating_add(plays);
        }
    }

    pub(crate) fn merge(&mut self, tree: &Tree, other: &Self) {
        self.add(tree, &other.entries, other.plays);
    }

    /// The tree without what has never run, if at least so many plays show that there is such a thing.
    pub(crate) fn trimmed(&self, library: &Library, tree: &Tree, plays: usize) -> Option<Tree> {
        (self.plays >= plays && self.entries.contains(&0))
            .then(|| gp_ops::cut_unentered(library, tree, &self.entries))
            .filter(|trimmed| trimmed.size() < tree.size())
    }
}
