//! What the page is told of the project. `web/studio/studio.d.ts` has its shape.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bt_evolve::{Drawing, Error};
use serde_json::{Value, json};

use super::evolution::Evolution;
use super::project::KnownTree;
use super::{EXPERIMENT, Project};

impl Project {
    pub(super) fn view(&mut self) -> Value {
        self.collect();
        let known = |KnownTree { id, name, kind, tree }: &KnownTree| {
            let mut view = json!({
                "id": id,
                "name": name,
                "kind": kind,
                "is_favourite": self.shortlist.favourites.contains(id),
                "nodes": tree.size(),
                "digest": BuildHasherDefault::<DefaultHasher>::new().hash_one(tree.to_string()).to_string(),
            });
            view["standing"] = self.scores.view(tree);
            view
        };
        let [can_undo, can_redo] = self.buffers.history();
        json!({
            "folder": self.buffers.folder.root.file_name().unwrap_or_default().to_string_lossy(),
            "has_game": self.game.is_some(),
            "files": self.tree_files,
            "unsaved": Vec::from_iter(self.buffers.changed().map(|(name, _)| name)),
            "can_undo": can_undo,
            "can_redo": can_redo,
            "revision": self.revision,
            "warning": self.warning,
            "editor": self.editor.as_ref().map(|editor| &editor.view),
            "experiment": self.setup.as_ref().map(|setup| {
                json!({ "text": self.buffers.text(EXPERIMENT).unwrap_or_default(), "error": setup.as_ref().err() })
            }),
            "settings": self.settings,
            "known": Vec::from_iter(self.known.iter().map(known)),
            "evolution": self.evolution.as_ref().map(Evolution::view),
        })
    }

    /// The open tree and a known one, each marked with how it differs from the other.
    pub(super) fn comparison(&self, id: &str) -> Result<Value, Error> {
        let (own, other, library) =
            (self.editor()?.linked()?, &self.find(id)?.tree, &self.libraries.main);
        let diff = bt_chromosome::Diff::new(&own, other);
        Ok(json!({
            "own": Drawing::new(library, &own),
            "other": Drawing::of_changes(library, &own, other),
            "changes": Vec::from_iter(diff.changes()),
        }))
    }
}
