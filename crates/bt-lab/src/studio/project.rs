//! All that the studio holds, and what follows from it.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use bt_chromosome::{Document, Tree};
use bt_evolve::Error;
use serde_json::Value;
use toml_edit::DocumentMut;

use super::buffers::Buffers;
use super::draft::Draft;
use super::editor::{self, Editor};
use super::evolution::Evolution;
use super::folder::Folder;
use super::lesson::Lesson;
use super::live_game::LiveGame;
use super::scores::Scores;
use super::setup::Setup;
use super::shortlist::Shortlist;
use super::{EXPERIMENT, settings};
use crate::project::Game;
use crate::project::trees::Libraries;
use crate::support::error;

/// Of the files besides the open one, so many are scored.
const MAX_SCORED_FILES: usize = 20;

pub(crate) struct Project {
    /// `None` where the studio is only an editor.
    pub(super) game: Option<Game>,
    pub(super) libraries: Libraries,
    pub(super) buffers: Buffers,
    pub(super) shortlist: Shortlist,
    /// The name of a tree file, and maybe `#` and that of the tree in it that runs.
    pub(super) open: Option<String>,
    /// It rises whenever the open file's nodes may get other numbers.
    pub(super) revision: u64,
    pub(super) tree_files: Vec<String>,
    other_files: Vec<String>,

    /// `None` without an experiment, and a message if that is unfit.
    pub(super) setup: Option<Result<Arc<Setup>, String>>,
    pub(super) editor: Option<Editor>,
    pub(super) settings: Option<Value>,
    /// The open tree first, if it can be scored.
    pub(super) known: Vec<KnownTree>,
    /// Why the draft cannot be kept.
    pub(super) warning: Option<String>,
    pub(super) draft_saved_at: Instant,

    pub(super) scores: Scores,
    pub(super) evolution: Option<Evolution>,
    pub(super) live_game: Option<LiveGame>,
    pub(super) lesson: Option<Lesson>,
}

/// A tree that the game can run.
#[derive(Clone)]
pub(super) struct KnownTree {
    pub id: String,
    pub name: String,
    pub kind: &'static str,
    pub tree: Tree,
}

impl Project {
    pub(crate) fn open(
        path: &Path,
        libraries: Libraries,
        game: Option<Game>,
    ) -> Result<Self, Error> {
        let mut buffers = Buffers::new(Folder::open(path)?);
        let Draft { open, unsaved, shortlist, .. } = Draft::read(&buffers.folder)?;
        unsaved.into_iter().try_for_each(|(name, buffer)| buffers.restore(&name, buffer))?;
        let (tree_files, other_files, setup, editor, settings, known) = Default::default();
        let (revision, warning, evolution, live_game, lesson) = Default::default();
        let (scores, draft_saved_at) = (Scores::new()?, Instant::now());
        #[rustfmt::skip]
        let mut project = Self {
            game, libraries, buffers, shortlist, open, revision, tree_files, other_files, setup, editor, settings,
            known, warning, draft_saved_at, scores, evolution, live_game, lesson,
        };
        project.rescan();
        project.recompute();
        Ok(project)
    }

    /// The open file, and the tree in it that runs.
    pub(super) fn open_parts(&self) -> Option<(String, Option<&str>)> {
        let (file, main) = Document::split_path(Path::new(self.open.as_ref()?));
        Some((file.to_string_lossy().into_owned(), main))
    }

    /// Finds the project's files, and reads again those that have no edits.
    pub(super) fn rescan(&mut self) {
        let followed = self.buffers.reload(EXPERIMENT, false);
        self.load_setup();
        if let (Err(error), Some(_)) = (followed, &self.game) {
            self.setup = Some(Err(format!("{error:#}")));
        }
        let (open, start) = (self.open_parts().map(|(file, _)| file), self.start_file());
        let mut names = self.buffers.folder.list();
        names.extend(self.buffers.changed().map(|(name, _)| name.clone()));
        names.extend(open.clone().filter(|open| self.buffers.text(open).is_some()));
        names.sort();
        names.dedup();
        (self.tree_files, self.other_files) = names.into_iter().partition(|name| {
            let is_named = [&open, &start]
                .iter()
                .any(|own| own.as_ref().is_some_and(|own| own.split('#').next() == Some(name)));
            self.buffers.name(name).is_ok()
                && !name.ends_with(".toml")
                && (is_named || self.is_tree(name))
        });
        self.tree_files
            .retain(|name| self.buffers.reload(name, open.as_ref() == Some(name)).is_ok());
        if open.is_none_or(|open| !self.tree_files.contains(&open)) {
            let is_there = |own: &String| {
                self.tree_files.iter().any(|name| own.split('#').next() == Some(name))
            };
            self.open = start.filter(is_there).or(self.tree_files.first().cloned());
        }
    }

    /// Maps and libraries are KDL too. A file that cannot be read at all may be a tree that needs mending.
    fn is_tree(&self, name: &str) -> bool {
        let Ok(source) = self.buffers.source(Path::new(name)) else { return false };
        let Ok(document) = editor::parse(name, source.text()) else {
            return name.ends_with(".kdl") && bt_chromosome::Node::parse_all(&source).is_err();
        };
        let library = self.libraries.of(&document);
        let mut roots = document.trees().iter().filter_map(|tree| tree.root());
        roots.any(|root| {
            library.role(root).is_some()
                || root.name() == "subtree"
                || !root.children().is_empty() && root.arguments().is_empty()
        })
    }

    /// The text of a key of the experiment, or the first of a list.
    pub(super) fn setting(&self, table: &str, key: &str) -> Option<String> {
        let starter = (self.game?.starter)();
        let starter = starter.files().filter(|(name, _)| *name == EXPERIMENT);
        self.buffers.text(EXPERIMENT).into_iter().chain(starter.map(|(_, text)| text)).find_map(
            |text| {
                let file = text.parse::<DocumentMut>().ok()?;
                let item = file.get(table)?.get(key)?;
                Some(item.get(0).unwrap_or(item).as_str()?.to_owned())
            },
        )
    }

    fn start_file(&self) -> Option<String> {
        self.buffers.folder.name(self.setting("evolution", "start")?).ok()
    }

    pub(super) fn load_setup(&mut self) {
        let game = self.game.as_ref().filter(|_| self.buffers.text(EXPERIMENT).is_some());
        self.setup = game.map(|game| {
            Setup::load(*game, &self.buffers, &[]).map_err(|error| format!("{error:#}"))
        });
        if let Some(Ok(setup)) = &self.setup {
            self.libraries = Libraries::of_game(setup.experiment.description());
        }
    }

    pub(super) fn setup(&self) -> Result<&Arc<Setup>, Error> {
        let setup = self.setup.as_ref().ok_or_else(|| error("the project has no experiment"))?;
        setup.as_ref().map_err(error)
    }

    pub(super) fn editor(&self) -> Result<&Editor, Error> {
        self.editor.as_ref().ok_or_else(|| error("no tree is open"))
    }

    pub(super) fn find(&self, id: &str) -> Result<&KnownTree, Error> {
        let missing = || error("that tree is gone, or has an error");
        self.known.iter().find(|known| known.id == id).ok_or_else(missing)
    }

    /// The open tree, if the game can run it.
    pub(super) fn open_tree(&self) -> Option<&Tree> {
        self.known.first().filter(|known| known.kind == "open").map(|known| &known.tree)
    }

    /// Works out again all that follows from the files' texts and the shortlist.
    pub(super) fn recompute(&mut self) {
        self.editor = self.open_parts().and_then(|(file, main)| {
            Some(Editor::new(&file, main, self.buffers.text(&file)?, &self.libraries))
        });
        let setup = self.setup().ok().cloned();
        self.known = if setup.is_some() { self.list_known() } else { Vec::new() };
        self.settings = self.game.as_ref().zip(setup.as_ref()).map(|(game, setup)| {
            let text = self.buffers.text(EXPERIMENT).unwrap_or_default();
            settings::view(game, setup, text, self.open_tree(), &self.other_files)
        });
        self.scores
            .want(setup.as_ref(), self.known.iter().map(|known| known.tree.clone()).collect());
    }

    fn list_known(&self) -> Vec<KnownTree> {
        let known = |id: &String, name: &String, kind, tree: Tree| {
            let is_fit = self.libraries.main.validate(&tree).is_ok();
            is_fit.then(|| KnownTree { id: id.clone(), name: name.clone(), kind, tree })
        };
        let editor = self.editor.as_ref();
        let own =
            editor.and_then(|own| known(&own.file, self.open.as_ref()?, "open", own.tree.clone()?));
        let suggestions = self.shortlist.suggestions.iter().rev();
        let suggestions =
            suggestions.filter_map(|own| known(&own.id, &own.name, "suggestion", own.tree.clone()));
        let files =
            self.tree_files.iter().filter(|&name| editor.is_none_or(|own| own.file != *name));
        let files = files.filter_map(|name| {
            let tree = editor::parse(name, self.buffers.text(name)?).ok()?.link().ok()?;
            let is_suggested = name.ends_with("/best.kdl")
                && self.shortlist.suggestions.iter().any(|own| own.tree == tree);
            known(name, name, "file", tree).filter(|_| !is_suggested)
        });
        own.into_iter().chain(suggestions).chain(files.take(MAX_SCORED_FILES)).collect()
    }

    /// Takes in what the evolution has found meanwhile.
    pub(super) fn collect(&mut self) {
        let found = self.evolution.as_ref().map(Evolution::take_found).unwrap_or_default();
        if !found.is_empty() {
            found.into_iter().for_each(|(name, tree)| _ = self.shortlist.add(name, tree));
            self.recompute();
            self.save_draft();
        }
    }

    pub(super) fn save_draft(&mut self) {
        let written = Draft::new(self.open.clone(), &self.buffers, &self.shortlist)
            .write(&self.buffers.folder);
        self.warning = written
            .err()
            .map(|error| format!("Edits will be lost when the studio ends: {error:#}"));
        self.draft_saved_at = Instant::now();
    }
}
