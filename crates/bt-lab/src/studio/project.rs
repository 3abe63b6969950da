//! Holds the state of the studio, and recomputes what is derived from it.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use bt_chromosome::{Diagnostics, Document, Node, Tree};
use bt_evolve::{Choices, Error};
use serde_json::Value;
use toml_edit::DocumentMut;

use super::buffers::Buffers;
use super::choosing::Choosing;
use super::draft::Draft;
use super::editor::{self, Editor};
use super::evolution::Evolution;
use super::folder::Folder;
use super::host::Host;
use super::lesson::Lesson;
use super::live_game::LiveGame;
use super::scores::Scores;
use super::setup::Setup;
use super::shortlist::{Shortlist, Suggestion};
use super::{EXPERIMENT, settings};
use crate::project::trees::Libraries;
use crate::project::{Game, WorldKeys};
use crate::support::error;

/// The most files that are scored besides the open one.
const MAX_SCORED_FILES: usize = 20;

pub(super) struct Project {
    /// `None` when the studio is only an editor, for another game's trees.
    pub(super) game: Option<Game>,
    pub(super) host: Host,
    pub(super) libraries: Libraries,
    pub(super) buffers: Buffers,
    pub(super) shortlist: Shortlist,
    /// The name of the open file. It can end in `#` and the name of the tree to run.
    pub(super) open: Option<String>,
    /// Increases whenever the numbers of the open file's nodes may have changed.
    pub(super) revision: u64,
    pub(super) tree_files: Vec<String>,
    /// The files that are not trees. They can be offered as values of settings.
    pub(super) other_files: Vec<String>,

    /// `None` if the project has no experiment.
    pub(super) setup: Option<Result<Arc<Setup>, Diagnostics>>,
    pub(super) editor: Option<Editor>,
    pub(super) settings: Option<Value>,
    /// The trees that are scored. The open tree comes first, if it is valid.
    pub(super) known: Vec<KnownTree>,
    /// Says why the draft cannot be saved, if it cannot.
    pub(super) warning: Option<String>,
    pub(super) draft_saved_at: Instant,

    pub(super) scores: Scores,
    pub(super) evolution: Option<Evolution>,
    pub(super) live_game: Option<LiveGame>,
    pub(super) lesson: Option<Lesson>,
    pub(super) choosing: Choosing,
}

/// A valid tree that the studio scores: the open one, a suggestion, or another file.
#[derive(Clone)]
pub(super) struct KnownTree {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub tree: Tree,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Open,
    Suggestion,
    File,
}

impl Project {
    pub(super) fn open(
        dir: &Path,
        libraries: Libraries,
        game: Option<Game>,
        threads: usize,
    ) -> Result<Self, Error> {
        let mut buffers = Buffers::new(Folder::open(dir)?);
        let Draft { open, unsaved, shortlist, .. } = Draft::read(&buffers.folder)?;
        unsaved.into_iter().try_for_each(|(name, buffer)| buffers.restore(&name, buffer))?;
        let (tree_files, other_files, setup, editor, settings, known) = Default::default();
        let (revision, warning, evolution, live_game, lesson) = Default::default();
        let (scores, draft_saved_at) = (Scores::new(threads)?, Instant::now());
        let host = Host::new(threads);
        #[rustfmt::skip]
        let mut project = Self {
            game, host, libraries, buffers, shortlist, open, revision, tree_files, other_files, setup, editor,
            settings, known, warning, draft_saved_at, scores, evolution, live_game, lesson, choosing: Choosing::new(None),
        };
        project.rescan();
        project.recompute();
        Ok(project)
    }

    /// Returns the name of the open file, and that of the tree to run.
    pub(super) fn open_parts(&self) -> Option<(String, Option<&str>)> {
        let (file, main) = Document::split_path(Path::new(self.open.as_ref()?));
        Some((file.to_string_lossy().into_owned(), main))
    }

    /// Lists the project's files again, and reloads those that have no edits.
    pub(super) fn rescan(&mut self) {
        _ = self.buffers.reload(Choices::FILE_NAME, false);
        let reloaded = self.buffers.reload(EXPERIMENT, false);
        self.load_setup();
        if let (Err(error), Some(_)) = (reloaded, self.game) {
            self.setup = Some(Err(error.into()));
        }
        let open = self.open_parts().map(|(file, _)| file);
        let start = self.setting("evolution", "start");
        let start = start.and_then(|path| self.buffers.folder.name(path).ok());
        let start_file = start.as_ref().and_then(|start| start.split('#').next());

        let mut names = self.buffers.folder.list();
        names.extend(self.buffers.changed().map(|(name, _)| name.clone()));
        names.extend(open.clone().filter(|open| self.buffers.text(open).is_some()));
        (self.tree_files, self.other_files) = names.into_iter().partition(|name| {
            let is_editable = self.buffers.name(name).is_ok() && !name.ends_with(".toml");
            is_editable
                && ([open.as_deref(), start_file].contains(&Some(name)) || self.is_tree(name))
        });
        self.tree_files
            .retain(|name| self.buffers.reload(name, open.as_ref() == Some(name)).is_ok());
        let is_listed = |file: Option<&str>| self.tree_files.iter().any(|name| file == Some(name));
        if !is_listed(open.as_deref()) {
            self.open =
                if is_listed(start_file) { start } else { self.tree_files.first().cloned() };
        }
    }

    /// Tells trees from maps and libraries, which are KDL too. A file that is not valid KDL may be a tree that
    /// needs fixing.
    fn is_tree(&self, name: &str) -> bool {
        let Ok(source) = self.buffers.source(Path::new(name)) else { return false };
        let Ok(document) = editor::parse(name, source.text()) else {
            return name.ends_with(".kdl") && Node::parse_all(&source).is_err();
        };
        let library = self.libraries.of(&document);
        let mut roots = document.trees().iter().filter_map(|tree| tree.root());
        roots.any(|root| {
            library.role(root).is_some()
                || root.name() == "subtree"
                || !root.children().is_empty() && root.arguments().is_empty()
        })
    }

    /// Returns a string from the experiment. If the key holds a list, it returns the first item.
    pub(super) fn setting(&self, table: &str, key: &str) -> Option<String> {
        let starter = (self.game?.starter)();
        let default = starter.files().find(|(name, _)| *name == EXPERIMENT).map(|(_, text)| text);
        [self.buffers.text(EXPERIMENT), default].into_iter().find_map(|text| {
            let file = text?.parse::<DocumentMut>().ok()?;
            let item = file.get(table)?.get(key)?;
            Some(item.get(0).unwrap_or(item).as_str()?.to_owned())
        })
    }

    pub(super) fn load_setup(&mut self) {
        let game = self.game.filter(|_| self.buffers.text(EXPERIMENT).is_some());
        self.setup = game.map(|game| Setup::load(game, &self.host, &self.buffers, &[]));
        if let Some(Ok(setup)) = &self.setup {
            self.libraries = Libraries::of_game(setup.experiment.description());
        }
    }

    pub(super) fn setup(&self) -> Result<&Arc<Setup>, Error> {
        let setup = self.setup.as_ref().ok_or_else(|| error("the project has no experiment"))?;
        setup.as_ref().map_err(|errors| errors.clone().into())
    }

    /// Like [`setup`](Self::setup), but fails if its trials cannot be played.
    pub(super) fn playable_setup(&self) -> Result<Arc<Setup>, Error> {
        let setup = Some(self.setup()?.clone()).filter(|setup| !setup.lacks_command);
        setup.ok_or_else(|| error("the experiment has no `world.command`, so the studio cannot play this game's trials"))
    }

    pub(super) fn experiment_text(&self) -> &str {
        self.buffers.text(EXPERIMENT).unwrap_or_default()
    }

    pub(super) fn world_keys(&self) -> WorldKeys {
        WorldKeys::parse(self.experiment_text())
    }

    pub(super) fn editor(&self) -> Result<&Editor, Error> {
        self.editor.as_ref().ok_or_else(|| error("no tree is open"))
    }

    pub(super) fn find(&self, id: &str) -> Result<&KnownTree, Error> {
        let missing = || error("that tree is gone, or has an error");
        self.known.iter().find(|known| known.id == id).ok_or_else(missing)
    }

    /// Returns the open tree, if it is valid.
    pub(super) fn open_tree(&self) -> Option<&Tree> {
        self.known.first().filter(|known| known.kind == Kind::Open).map(|known| &known.tree)
    }

    /// Works out again all that follows from the files' texts and the shortlist.
    pub(super) fn recompute(&mut self) {
        self.editor = self.open_parts().and_then(|(file, main)| {
            Some(Editor::new(&file, main, self.buffers.text(&file)?, &self.libraries))
        });
        let setup = self.setup().ok().cloned();
        self.known = if setup.is_some() { self.list_known() } else { Vec::new() };
        self.settings = settings::view(self);
        self.choosing.follow(self.buffers.text(Choices::FILE_NAME));
        let trees = self.known.iter().map(|known| known.tree.clone());
        self.scores.set_trees(setup.as_ref(), trees.collect());
        if self.evolution.as_ref().is_none_or(Evolution::is_over) {
            self.host.close_replaced();
        }
    }

    fn list_known(&self) -> Vec<KnownTree> {
        let known = |id: &String, name: &String, kind, tree: Tree| {
            self.libraries.main.validate(&tree).ok()?;
            Some(KnownTree { id: id.clone(), name: name.clone(), kind, tree })
        };
        let (editor, suggestions) = (self.editor.as_ref(), &self.shortlist.suggestions);
        let open = || known(&editor?.file, self.open.as_ref()?, Kind::Open, editor?.tree.clone()?);
        let mut all = Vec::from_iter(open());
        for Suggestion { id, name, tree } in suggestions.iter().rev() {
            all.extend(known(id, name, Kind::Suggestion, tree.clone()));
        }
        let files = self.tree_files.iter().filter_map(|name| {
            let tree = editor::parse(name, self.buffers.text(name)?).ok()?.link().ok()?;
            let is_open = editor.is_some_and(|editor| editor.file == *name);
            let is_suggested =
                name.ends_with("/best.kdl") && suggestions.iter().any(|other| other.tree == tree);
            known(name, name, Kind::File, tree).filter(|_| !is_open && !is_suggested)
        });
        all.into_iter().chain(files.take(MAX_SCORED_FILES)).collect()
    }

    /// Adds the trees that the run has suggested since the last call to the shortlist.
    pub(super) fn collect_suggestions(&mut self) {
        let found = self.evolution.as_ref().map(Evolution::take_found).unwrap_or_default();
        if !found.is_empty() {
            found.into_iter().for_each(|(name, tree)| _ = self.shortlist.add(name, tree));
            self.recompute();
            self.save_draft();
        }
    }

    pub(super) fn save_draft(&mut self) {
        let warning = |error| format!("Edits will be lost when the studio ends: {error:#}");
        self.warning = Draft::write(self).err().map(warning);
        self.draft_saved_at = Instant::now();
    }
}
