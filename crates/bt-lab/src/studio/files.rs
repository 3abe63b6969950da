//! The one model of the project's files: what is on disk, and what has been edited, with undo and redo.
//!
//! A file's text is its edit if it has one, and otherwise what the disk held at the last [refresh](Files::refresh). An edit
//! remembers the text that it was based on, so that Save never replaces another program's change unasked.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bt_files::{Diagnostic, MAX_FILE_BYTES, Source};
use serde::{Deserialize, Serialize};

use super::folder::Folder;

const MAX_UNDOS: usize = 500;
const MAX_UNDO_BYTES: usize = 4 * MAX_FILE_BYTES;
/// Typing counts as one step to undo until it pauses for this long.
const TYPING_PAUSE: Duration = Duration::from_secs(2);

/// A file's text, `None` if it does not exist, or the reason why it cannot be read.
type OnDisk = Result<Option<Arc<str>>, Diagnostic>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    text: String,
    /// The text on disk that it was made from, unless it is a new file.
    #[serde(rename = "saved")]
    base: Option<String>,
}

/// The edit that a file had before a change, and the page's view in which that change was made.
struct Step {
    file: String,
    edit: Option<Edit>,
    place: String,
}

/// How an edit stands to the disk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Unsaved {
    Edited,
    New,
    ChangedOnDisk,
    GoneFromDisk,
}

/// What a save has done with each edited file.
#[derive(Debug, Default, Serialize)]
pub(super) struct Saved {
    pub written: Vec<String>,
    /// Each with the cause.
    pub failed: Vec<(String, String)>,
    /// If there are any, nothing has been written.
    pub conflicts: Vec<(String, Unsaved)>,
}

pub(super) struct Files {
    pub folder: Folder,
    /// Every file that has been read.
    disk: RefCell<BTreeMap<String, OnDisk>>,
    sources: RefCell<BTreeSet<String>>,
    edits: BTreeMap<String, Edit>,
    undos: VecDeque<Step>,
    redos: VecDeque<Step>,
    typed_at: Option<Instant>,
    /// The view that the page is showing.
    pub place: String,
}

impl Files {
    /// `edits` are those that an earlier start of the studio left unsaved.
    pub(super) fn new(folder: Folder, edits: BTreeMap<String, Edit>) -> Result<Self, Diagnostic> {
        let (disk, sources, undos, redos, typed_at, place) = Default::default();
        let mut files =
            Self { folder, disk, sources, edits: BTreeMap::new(), undos, redos, typed_at, place };
        for (name, edit) in edits {
            files.replace(&files.name(&name)?, Some(edit));
        }
        Ok(files)
    }

    /// Returns the name of a file, or an error if the studio may not write it.
    pub(super) fn name(&self, path: &str) -> Result<String, Diagnostic> {
        let name = self.folder.name(path)?;
        let is_editable = |end: &&str| name.to_lowercase().ends_with(end);
        if ![".kdl", ".json", ".toml"].iter().any(is_editable)
            || name.split('/').any(|part| part.starts_with('.'))
        {
            let error = Diagnostic::error(format!("the studio cannot edit `{path}`"));
            return Err(error.with_help("give a name that ends in .kdl and is not hidden"));
        }
        Ok(name)
    }

    fn on_disk(&self, name: &str) -> OnDisk {
        let read = || Ok(self.folder.read(name)?.map(Arc::from));
        self.disk.borrow_mut().entry(name.to_owned()).or_insert_with(read).clone()
    }

    /// Returns a file's text, or `None` if there is no such file.
    pub(super) fn read(&self, name: &str) -> Result<Option<Arc<str>>, Diagnostic> {
        self.edits
            .get(name)
            .map_or_else(|| self.on_disk(name), |edit| Ok(Some(edit.text.as_str().into())))
    }

    /// Returns a file's text, if it exists and can be read.
    pub(super) fn text(&self, name: &str) -> Option<Arc<str>> {
        self.read(name).ok().flatten()
    }

    pub(super) fn source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let name = self.folder.name(path)?;
        self.sources.borrow_mut().insert(name.clone());
        let text = self
            .read(&name)?
            .ok_or_else(|| Diagnostic::error(format!("there is no file `{name}`")))?;
        Ok(Source::new(&name, &text))
    }

    /// Returns the result of some work, and the names of the files whose [sources](Self::source) it has asked for.
    pub(super) fn noting_sources<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, BTreeSet<String>) {
        self.sources.take();
        (work(self), self.sources.take())
    }

    /// The names of all files that have been read, whether or not they exist.
    pub(super) fn known(&self) -> Vec<String> {
        self.disk.borrow().keys().cloned().collect()
    }

    pub(super) fn edits(&self) -> &BTreeMap<String, Edit> {
        &self.edits
    }

    pub(super) fn unsaved(&self) -> impl Iterator<Item = (&String, Unsaved)> {
        self.edits.iter().map(|(name, edit)| {
            let state =
                match (self.on_disk(name).as_ref().map(Option::as_deref), edit.base.as_deref()) {
                    (Ok(None), None) => Unsaved::New,
                    (Ok(None), Some(_)) => Unsaved::GoneFromDisk,
                    (Ok(disk), base) if disk == base => Unsaved::Edited,
                    _ => Unsaved::ChangedOnDisk,
                };
            (name, state)
        })
    }

    /// Reads the disk again, and returns whether any file that had been read has changed.
    pub(super) fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for (name, before) in self.disk.take() {
            if self.on_disk(&name) != before {
                has_changed = true;
                if !self.edits.contains_key(&name) {
                    // A step restores a whole text, so an undo would drop what another program has just written.
                    self.forget_steps(|step| step.file == name);
                }
                self.replace(&name, self.edits.get(&name).cloned());
            }
        }
        has_changed
    }

    fn forget_steps(&mut self, is_dropped: impl Fn(&Step) -> bool) {
        [&mut self.undos, &mut self.redos]
            .into_iter()
            .for_each(|steps| steps.retain(|step| !is_dropped(step)));
    }

    /// Gives a file another edit, and returns the old one. An edit that changes nothing, or that the disk has too, is none.
    fn replace(&mut self, name: &str, edit: Option<Edit>) -> Option<Edit> {
        let disk = self.on_disk(name).ok().flatten();
        match edit
            .filter(|edit| ![edit.base.as_deref(), disk.as_deref()].contains(&Some(&edit.text)))
        {
            Some(edit) => self.edits.insert(name.to_owned(), edit),
            None => self.edits.remove(name),
        }
    }

    fn with_text(&self, name: &str, text: String) -> Option<Edit> {
        let on_disk = || self.on_disk(name).ok().flatten().map(|text| text.to_string());
        Some(Edit {
            text,
            base: self.edits.get(name).map_or_else(on_disk, |edit| edit.base.clone()),
        })
    }

    /// Sets a file's text without a step to undo.
    pub(super) fn put(&mut self, name: &str, text: String) {
        self.replace(name, self.with_text(name, text));
    }

    /// Returns what `look` makes of the files if one of them had another text.
    pub(super) fn supposing<T>(
        &mut self,
        name: &str,
        text: String,
        look: impl FnOnce(&Self) -> T,
    ) -> T {
        let before = self.replace(name, self.with_text(name, text));
        let seen = look(self);
        self.replace(name, before);
        seen
    }

    pub(super) fn edit(&mut self, name: &str, text: String) {
        if self.text(name).as_deref() != Some(&text) {
            self.step(name, self.with_text(name, text));
        }
    }

    /// Like [`edit`](Self::edit), but adds to the last step if that was typed a moment ago.
    pub(super) fn type_text(&mut self, name: &str, text: String) {
        let goes_on = self.typed_at.is_some_and(|at| at.elapsed() < TYPING_PAUSE)
            && self.undos.back().is_some_and(|last| last.file == name);
        let is_change = self.text(name).as_deref() != Some(&text);
        if goes_on {
            self.put(name, text)
        } else {
            self.edit(name, text)
        }
        self.typed_at = (goes_on || is_change).then(Instant::now);
    }

    /// Drops a file's edit. This can be undone.
    pub(super) fn revert(&mut self, name: &str) {
        if self.edits.contains_key(name) {
            self.step(name, None);
        }
    }

    fn step(&mut self, name: &str, edit: Option<Edit>) {
        let step = Step {
            file: name.to_owned(),
            edit: self.replace(name, edit),
            place: self.place.clone(),
        };
        self.undos.push_back(step);
        self.redos.clear();
        self.typed_at = None;
        let size = |edit: &Edit| edit.text.len() + edit.base.as_ref().map_or(0, String::len);
        let bytes = |steps: &VecDeque<Step>| {
            steps.iter().flat_map(|step| &step.edit).map(size).sum::<usize>()
        };
        while self.undos.len() > MAX_UNDOS || bytes(&self.undos) > MAX_UNDO_BYTES {
            self.undos.pop_front();
        }
    }

    /// Returns whether there is a step to undo, and whether there is one to redo.
    pub(super) fn history(&self) -> [bool; 2] {
        [!self.undos.is_empty(), !self.redos.is_empty()]
    }

    /// Undoes or redoes a step, and returns its file and the view that it was made in.
    pub(super) fn undo_or_redo(&mut self, is_undo: bool) -> Option<(String, String)> {
        let Step { file, edit, place } =
            if is_undo { &mut self.undos } else { &mut self.redos }.pop_back()?;
        let back =
            Step { file: file.clone(), edit: self.replace(&file, edit), place: place.clone() };
        if is_undo { &mut self.redos } else { &mut self.undos }.push_back(back);
        self.typed_at = None;
        Some((file, place))
    }

    /// Writes every edited file that it can. If some have changed or gone on disk and are not listed in `replaced`, it writes none.
    /// Call [`refresh`](Self::refresh) first.
    pub(super) fn save(&mut self, replaced: &[String]) -> Saved {
        let is_conflict = |(name, state): &(&String, Unsaved)| {
            matches!(state, Unsaved::ChangedOnDisk | Unsaved::GoneFromDisk)
                && !replaced.contains(name)
        };
        let conflicts =
            self.unsaved().filter(is_conflict).map(|(name, state)| (name.clone(), state)).collect();
        let mut saved = Saved { conflicts, ..Saved::default() };
        for (name, edit) in self.edits.clone().into_iter().filter(|_| saved.conflicts.is_empty()) {
            match self.folder.write(&name, &edit.text) {
                Ok(()) => {
                    self.note_written(&name, edit.text);
                    saved.written.push(name);
                }
                Err(error) => saved.failed.push((name, format!("{error:#}"))),
            }
        }
        saved
    }

    /// Bases the steps of a file on the text that has just been written, so that undo reaches back past a save.
    fn note_written(&mut self, name: &str, text: String) {
        let before = self.disk.borrow_mut().insert(name.to_owned(), Ok(Some(text.as_str().into())));
        let before = before.and_then(Result::ok).flatten();
        self.edits.remove(name);
        // No undo deletes a file from the disk.
        self.forget_steps(|step| step.file == name && step.edit.is_none() && before.is_none());
        for step in self.undos.iter_mut().chain(&mut self.redos).filter(|step| step.file == name) {
            let earlier =
                step.edit.take().map(|edit| edit.text).or(before.as_deref().map(str::to_owned));
            step.edit = earlier.map(|earlier| Edit { text: earlier, base: Some(text.clone()) });
        }
        self.typed_at = None;
    }
}
