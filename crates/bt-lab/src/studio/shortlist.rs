//! The trees that the designer keeps, which are those that were starred or taught, and the suggestions that are hidden.

use std::collections::BTreeSet;

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

/// The name of a tree that has been taught begins with this.
const TAUGHT: &str = "taught";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Shortlist {
    /// The newest comes last.
    #[serde(rename = "suggestions")]
    pub kept: Vec<Kept>,
    /// The ids of kept trees, and the names of files.
    pub favourites: BTreeSet<String>,
    count: u64,
    /// The names of runs and the ids of kept trees.
    #[serde(default)]
    pub hidden: BTreeSet<String>,
}

/// A copy of a tree, so that no later run changes it or its name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kept {
    pub id: String,
    pub name: String,
    pub tree: Tree,
}

impl Shortlist {
    pub(super) fn is_empty(&self) -> bool {
        self.kept.is_empty() && self.favourites.is_empty() && self.hidden.is_empty()
    }

    /// Keeps a tree, and returns its id. One that is already kept stays as it is.
    pub(super) fn keep(&mut self, name: String, tree: Tree) -> String {
        if let Some(old) = self.kept.iter().find(|old| old.tree == tree) {
            self.hidden.remove(&old.id);
            return old.id.clone();
        }
        self.count = self.count.wrapping_add(1);
        let id = format!("#{}", self.count);
        self.kept.push(Kept { id: id.clone(), name, tree });
        id
    }

    pub(super) fn keep_taught(&mut self, tree: Tree) -> String {
        let name = match self.kept.iter().filter(|old| old.name.starts_with(TAUGHT)).count() {
            0 => TAUGHT.to_owned(),
            earlier => format!("{TAUGHT} {}", earlier + 1),
        };
        self.keep(name, tree)
    }

    /// Hides some runs, and the kept trees that are neither favourites nor taught.
    pub(super) fn hide(&mut self, runs: impl Iterator<Item = String>) {
        let is_plain =
            |old: &&Kept| !self.favourites.contains(&old.id) && !old.name.starts_with(TAUGHT);
        self.hidden.extend(self.kept.iter().filter(is_plain).map(|old| old.id.clone()).chain(runs));
    }
}
