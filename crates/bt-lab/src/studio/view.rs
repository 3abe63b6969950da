//! Describes the project for the page. `web/studio/studio.d.ts` gives the shape of these values.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bt_chromosome::{Diagnostic, Diagnostics, Diff};
use bt_evolve::{Drawing, Error};
use serde_json::{Value, json};

use super::evolution::{Evolution, Phase};
use super::known::KnownTree;
use super::{EXPERIMENT, Project, editor};

impl Project {
    pub(super) fn view(&mut self) -> Value {
        // The status is taken first, so that a run that is over by it has written all that is then read.
        let evolution = self.evolution.as_ref().map(Evolution::status);
        self.follow_disk(evolution.as_ref().is_some_and(|status| status.phase != Phase::Running));
        self.collect_specimens();
        let file = |(name, tree): (&String, Result<_, &Diagnostic>)| json!({ "name": name, "error": tree.err().map(Diagnostic::message) });
        let runs = self.runs.latest_first();
        let known = |KnownTree { id, name, kind, tree }: &KnownTree| {
            json!({
                "id": id,
                "name": name,
                "kind": kind,
                "is_favourite": self.shortlist.favourites.contains(id),
                "nodes": tree.size(),
                "digest": BuildHasherDefault::<DefaultHasher>::new().hash_one(tree.to_string()).to_string(),
                "standing": self.scores.view(tree, self.open_tree()),
            })
        };
        let [can_undo, can_redo] = self.files.history();
        json!({
            "folder": self.files.folder.root.file_name().unwrap_or_default().to_string_lossy(),
            "has_game": self.game.is_some(),
            "is_external": self.world_keys().are_external(),
            "has_command": self.game.is_some() && self.world_keys().have_command(),
            "files": Vec::from_iter(self.catalog.trees().map(file)),
            "unsaved": Vec::from_iter(self.files.unsaved()),
            "turned_off": self.turned_off,
            "forms": self.forms,
            "has_hidden": !self.shortlist.hidden.is_empty(),
            "can_undo": can_undo,
            "can_redo": can_redo,
            "revision": self.revision,
            "warning": self.warning,
            "editor": self.editor.as_ref().map(|editor| &editor.view),
            "experiment": self.setup.as_ref().map(|setup| self.experiment_view(setup.as_ref().err())),
            "settings": self.settings,
            "world_key": self.scores.world_key,
            "known": Vec::from_iter(self.known.iter().map(known)),
            "choosing": self.setup().ok().map(|setup| self.choosing.view(&setup.experiment)),
            "evolution": evolution,
            "runs": Vec::from_iter(runs.iter().map(|(name, _)| name)),
            "run": runs.iter().find(|(name, _)| Some(*name) == self.shown_run()).map(|(_, run)| &run.view),
        })
    }

    /// Only an error in the experiment file itself is shown on its line.
    fn experiment_view(&self, errors: Option<&Diagnostics>) -> Value {
        let problem = |found: &Diagnostic| match found.location() {
            Some(place) if place.file() == EXPERIMENT => editor::problem(found, &[]),
            _ => editor::problem(&Diagnostic::error(format!("{found:#}")), &[]),
        };
        json!({
            "text": *self.experiment_text(),
            "error": errors.map(|errors| format!("{errors:#}")),
            "problems": Vec::from_iter(errors.iter().flat_map(|errors| errors.iter()).map(problem)),
        })
    }

    /// Returns the open tree, and a known tree with its differences from that marked.
    pub(super) fn comparison(&self, id: &str) -> Result<Value, Error> {
        let (open, other) = (self.editor()?.linked()?, &self.find(id)?.tree);
        let diff = Diff::new(&open, other);
        Ok(json!({
            "open": Drawing::new(&self.libraries.main, &open),
            "other": Drawing::of_changes(&self.libraries.main, &open, other),
            "origins": Vec::from_iter((0..other.size()).map(|new| diff.origin(new))),
            "changes": Vec::from_iter(diff.changes()),
        }))
    }
}
