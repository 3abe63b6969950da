//! Holds the state of the studio, and recomputes what is derived from it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bt_chromosome::{Diagnostics, Document};
use bt_evolve::{Choices, Error};
use serde_json::Value;
use toml_edit::DocumentMut;

use super::catalog::Catalog;
use super::choosing::Choosing;
use super::draft::Draft;
use super::editor::Editor;
use super::evolution::Evolution;
use super::files::Files;
use super::folder::{Folder, Listing, Stamp};
use super::host::Host;
use super::known::KnownTree;
use super::lesson::Lesson;
use super::live_game::LiveGame;
use super::runs::Runs;
use super::scores::Scores;
use super::setup::Setup;
use super::shortlist::Shortlist;
use super::{EXPERIMENT, settings};
use crate::project::trees::Libraries;
use crate::project::{Game, WorldKeys};
use crate::support::error;

/// The least time between two looks at the disk that nothing has asked for.
const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) struct Project {
    /// `None` when the studio is only an editor, for another game's trees.
    pub game: Option<Game>,
    pub host: Host,
    pub files: Files,
    pub runs: Runs,
    pub shortlist: Shortlist,
    pub forms: BTreeMap<String, Value>,
    /// The name of the open file. It can end in `#` and the name of the tree to run.
    pub open: Option<String>,
    /// The numbers of its nodes whose branches are turned off.
    pub turned_off: BTreeSet<usize>,
    /// Increases whenever the numbers of the open file's nodes may have changed.
    pub revision: u64,
    pub shown_run: Option<String>,

    /// What the last look at the disk has found, and when that was.
    listing: Listing,
    stamps: Vec<Stamp>,
    looked_at: Instant,

    /// `None` if the project has no experiment.
    pub setup: Option<Result<Arc<Setup>, Diagnostics>>,
    /// The files that were read for it, each with the text that it had.
    setup_texts: Vec<(String, Option<Arc<str>>)>,
    pub libraries: Libraries,
    pub catalog: Catalog,
    pub editor: Option<Editor>,
    pub settings: Option<Value>,
    /// The trees that are scored. The open tree comes first, if it is valid.
    pub known: Vec<KnownTree>,
    /// Says why the draft cannot be saved, if it cannot.
    pub warning: Option<String>,
    pub draft_saved_at: Instant,

    pub scores: Scores,
    pub evolution: Option<Evolution>,
    /// The game of each tab that has one, the latest first.
    pub live_games: VecDeque<(String, LiveGame)>,
    pub lesson: Option<Lesson>,
    pub choosing: Choosing,
}

impl Project {
    pub(super) fn open(
        dir: &Path,
        libraries: Libraries,
        game: Option<Game>,
        threads: usize,
    ) -> Result<Self, Error> {
        let folder = Folder::open(dir)?;
        let Draft { open, unsaved, shortlist, forms, .. } = Draft::read(&folder)?;
        let mut project = Self {
            game,
            host: Host::new(threads),
            files: Files::new(folder, unsaved)?,
            runs: Runs::default(),
            shortlist,
            forms,
            open,
            turned_off: BTreeSet::new(),
            revision: 0,
            shown_run: None,
            listing: Listing::default(),
            stamps: Vec::new(),
            looked_at: Instant::now(),
            setup: None,
            setup_texts: Vec::new(),
            libraries,
            catalog: Catalog::default(),
            editor: None,
            settings: None,
            known: Vec::new(),
            warning: None,
            draft_saved_at: Instant::now(),
            scores: Scores::new(threads),
            evolution: None,
            live_games: VecDeque::new(),
            lesson: None,
            choosing: Choosing::new(Ok(None)),
        };
        project.read_disk();
        project.recompute();
        Ok(project)
    }

    /// Returns the name of the open file, and that of the tree to run.
    pub(super) fn open_parts(&self) -> Option<(String, Option<&str>)> {
        let (file, main) = Document::split_path(Path::new(self.open.as_ref()?));
        Some((file.to_string_lossy().into_owned(), main))
    }

    /// Reads the disk again. Call [`recompute`](Self::recompute) next.
    pub(super) fn read_disk(&mut self) {
        let listing = self.files.folder.list();
        self.stamps = self.stamps_now();
        // The game's own files are not read through the studio, and a new one may mend the experiment.
        if self.files.refresh() && matches!(self.setup, Some(Err(_)))
            || listing.files != self.listing.files
        {
            self.forget_setup();
        }
        self.runs.update(&self.files.folder, &listing.runs);
        (self.listing, self.looked_at) = (listing, Instant::now());
    }

    fn stamps_now(&self) -> Vec<Stamp> {
        self.files.known().iter().map(|name| self.files.folder.stamp(name)).collect()
    }

    /// Takes in what other programs and the run have written. Unless `at_once`, it does nothing right after the last look.
    pub(super) fn follow_disk(&mut self, at_once: bool) {
        if !at_once && self.looked_at.elapsed() < LOOK_EVERY {
            return;
        }
        let listing = self.files.folder.list();
        let has_changed = listing != self.listing || self.stamps_now() != self.stamps;
        if has_changed {
            self.read_disk();
        }
        if self.runs.update(&self.files.folder, &listing.runs) || has_changed {
            self.recompute();
        }
        self.looked_at = Instant::now();
    }

    /// Makes the next [`recompute`](Self::recompute) load the experiment again.
    pub(super) fn forget_setup(&mut self) {
        self.setup_texts.clear();
    }

    /// Returns a string from the experiment. If the key holds a list, it returns the first item.
    pub(super) fn setting(&self, table: &str, key: &str) -> Option<String> {
        [self.experiment_text().to_string(), self.default_experiment()].into_iter().find_map(
            |text| {
                let file = text.parse::<DocumentMut>().ok()?;
                let item = file.get(table)?.get(key)?;
                Some(item.get(0).unwrap_or(item).as_str()?.to_owned())
            },
        )
    }

    /// The text of the experiment that the game comes with.
    pub(super) fn default_experiment(&self) -> String {
        let starter = self.game.map(|game| (game.starter)());
        let files = starter.iter().flat_map(|starter| starter.files());
        files.filter(|(name, _)| *name == EXPERIMENT).map(|(_, text)| text).collect()
    }

    pub(super) fn game(&self) -> Result<Game, Error> {
        self.game.ok_or_else(|| error("the project has no experiment"))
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

    pub(super) fn experiment_text(&self) -> Arc<str> {
        self.files.text(EXPERIMENT).unwrap_or_default()
    }

    pub(super) fn world_keys(&self) -> WorldKeys {
        WorldKeys::parse(&self.experiment_text())
    }

    pub(super) fn editor(&self) -> Result<&Editor, Error> {
        self.editor.as_ref().ok_or_else(|| error("no tree is open"))
    }

    /// Works out again all that follows from the files' texts, the runs and the shortlist.
    pub(super) fn recompute(&mut self) {
        self.update_setup();
        self.update_catalog();
        self.update_editor();
        let setup = self.setup().ok().cloned();
        self.known = if setup.is_some() { self.list_known() } else { Vec::new() };
        self.settings = settings::view(self);
        self.choosing.follow(self.files.read(Choices::FILE_NAME));
        let trees = self.known.iter().map(|known| known.tree.clone());
        self.scores.set_trees(setup.as_ref(), trees.collect());
        if self.evolution.as_ref().is_none_or(Evolution::is_over) {
            self.host.close_replaced();
        }
    }

    /// Loads the experiment again if any text that it was loaded from has changed.
    fn update_setup(&mut self) {
        let is_current = |(name, text): &(String, _)| self.files.text(name) == *text;
        if !self.setup_texts.is_empty() && self.setup_texts.iter().all(is_current) {
            return;
        }
        let game = self.game.filter(|_| self.files.read(EXPERIMENT) != Ok(None));
        let (setup, mut names) = self
            .files
            .noting_sources(|files| game.map(|game| Setup::load(game, &self.host, files, &[])));
        names.insert(EXPERIMENT.to_owned());
        self.setup_texts =
            names.into_iter().map(|name| (name.clone(), self.files.text(&name))).collect();
        if let Some(Ok(setup)) = &setup {
            (self.libraries, self.catalog) =
                (Libraries::of_game(setup.experiment.description()), Catalog::default());
        }
        self.setup = setup;
    }

    /// Lists the tree files, and opens another if the open one is gone.
    fn update_catalog(&mut self) {
        let start =
            self.setting("evolution", "start").and_then(|path| self.files.folder.name(path).ok());
        let start_file =
            start.as_ref().and_then(|start| start.split('#').next()).map(str::to_owned);
        let open_file = self.open_parts().map(|(file, _)| file);
        let edited = self.files.edits().keys().chain(&start_file).chain(&open_file);
        let names = BTreeSet::from_iter(self.listing.files.iter().chain(edited).cloned());
        // What is being edited stays a tree, whatever is typed into it.
        let is_pinned = |name: &str| {
            let is_edited = self.files.edits().contains_key(name)
                && (name.ends_with(".kdl") || open_file.as_deref() == Some(name));
            is_edited || start_file.as_deref() == Some(name)
        };
        self.catalog.update(&self.files, names.into_iter(), &self.libraries, is_pinned);
        let is_listed =
            |file: &Option<String>| file.as_ref().is_some_and(|file| self.catalog.has_tree(file));
        if !is_listed(&open_file) {
            self.open = if is_listed(&start_file) {
                start
            } else {
                self.catalog.trees().next().map(|(name, _)| name.clone())
            };
        }
    }

    fn update_editor(&mut self) {
        let editor = self
            .open_parts()
            .map(|(file, main)| Editor::new(&file, main, self.files.read(&file), &self.libraries));
        if editor.as_ref().map(Editor::shape) != self.editor.as_ref().map(Editor::shape) {
            self.revision += 1;
        }
        let both = editor.as_ref().zip(self.editor.as_ref());
        self.turned_off =
            both.map(|(new, old)| new.follow(old, &self.turned_off)).unwrap_or_default();
        self.editor = editor;
    }

    pub(super) fn save_draft(&mut self) {
        let warning = |error| format!("Edits will be lost when the studio ends: {error:#}");
        self.warning = Draft::write(self).err().map(warning);
        self.draft_saved_at = Instant::now();
    }
}
