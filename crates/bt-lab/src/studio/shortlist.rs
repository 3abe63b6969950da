//! Keeps the trees that have been suggested, and the designer's favourites.

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

/// Beyond this number the oldest suggestions are dropped, except for favourites. A run's folder still has its
/// best trees.
const MAX_SUGGESTIONS: usize = 40;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Shortlist {
    /// The newest comes last.
    pub suggestions: Vec<Suggestion>,
    /// The ids of suggestions, and the names of files.
    pub favourites: BTreeSet<String>,
    count: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Suggestion {
    pub id: String,
    pub name: String,
    pub tree: Tree,
}

impl Shortlist {
    pub(super) fn is_empty(&self) -> bool {
        self.suggestions.is_empty() && self.favourites.is_empty()
    }

    /// Adds a suggestion, and returns its id. A tree that is already listed keeps its id, and takes the new
    /// name.
    pub(super) fn add(&mut self, name: String, tree: Tree) -> String {
        let duplicate = self.suggestions.extract_if(.., |old| old.tree == tree).next();
        self.count = self.count.wrapping_add(1);
        let id = duplicate.map_or(format!("#{}", self.count), |duplicate| duplicate.id);
        self.suggestions.push(Suggestion { id: id.clone(), name, tree });
        let is_plain = |old: &Suggestion| !self.favourites.contains(&old.id);
        if self.suggestions.iter().filter(|old| is_plain(old)).count() > MAX_SUGGESTIONS
            && let Some(oldest) = self.suggestions.iter().position(is_plain)
        {
            self.suggestions.remove(oldest);
        }
        id
    }

    pub(super) fn keep_favourites(&mut self) {
        self.suggestions.retain(|old| self.favourites.contains(&old.id));
    }
}
