//! The trees that have been suggested, and the designer's favourites.

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

/// Past this the oldest go, but for favourites. A run's folder still has its best.
const MAX_SUGGESTIONS: usize = 40;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Shortlist {
    /// The newest last.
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

    /// Returns its id. A tree that is there already keeps that, and takes the new name.
    pub(super) fn add(&mut self, name: String, tree: Tree) -> String {
        let twin = self.suggestions.extract_if(.., |own| own.tree == tree).next();
        self.count = self.count.wrapping_add(1);
        let id = twin.map_or(format!("#{}", self.count), |twin| twin.id);
        self.suggestions.push(Suggestion { id: id.clone(), name, tree });
        let plain = |own: &Suggestion| !self.favourites.contains(&own.id);
        if self.suggestions.iter().filter(|own| plain(own)).count() > MAX_SUGGESTIONS
            && let Some(oldest) = self.suggestions.iter().position(plain)
        {
            self.suggestions.remove(oldest);
        }
        id
    }

    pub(super) fn keep_favourites(&mut self) {
        self.suggestions.retain(|own| self.favourites.contains(&own.id));
    }
}
