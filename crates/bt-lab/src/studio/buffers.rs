//! Holds the text of each file that is being edited, with undo and redo.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use bt_evolve::Error;
use bt_files::{Diagnostic, MAX_FILE_BYTES, Source};
use serde::{Deserialize, Serialize};

use super::folder::Folder;

const MAX_UNDOS: usize = 500;
const MAX_UNDO_BYTES: usize = 4 * MAX_FILE_BYTES;
/// Typing counts as one step to undo until it pauses for this long.
const TYPING_PAUSE: Duration = Duration::from_secs(2);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Buffer {
    pub text: String,
    /// The file's text when it was last read or written, if it existed.
    saved: Option<String>,
}

impl Buffer {
    fn is_changed(&self) -> bool {
        self.saved.as_ref() != Some(&self.text)
    }
}

pub(super) struct Buffers {
    pub folder: Folder,
    all: BTreeMap<String, Buffer>,
    /// Each step has a file's name, and its text before the edit.
    undos: VecDeque<(String, String)>,
    redos: VecDeque<(String, String)>,
    typed_at: Option<Instant>,
}

impl Buffers {
    pub(super) fn new(folder: Folder) -> Self {
        let (all, undos, redos, typed_at) = Default::default();
        Self { folder, all, undos, redos, typed_at }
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

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.all.get(name).map(|buffer| buffer.text.as_str())
    }

    /// Returns a file's edited text, or else its text on disk.
    pub(super) fn source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let name = self.folder.name(path)?;
        let edited = self.text(&name).map(str::to_owned);
        match edited.map_or_else(|| self.folder.read(&name), |text| Ok(Some(text)))? {
            Some(text) => Ok(Source::new(&name, &text)),
            None => Err(Diagnostic::error(format!("there is no file `{name}`"))),
        }
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = (&String, &Buffer)> {
        self.all.iter().filter(|(_, buffer)| buffer.is_changed())
    }

    /// Restores an edit that an earlier start of the studio left unsaved.
    pub(super) fn restore(&mut self, name: &str, buffer: Buffer) -> Result<(), Diagnostic> {
        self.all.insert(self.name(name)?, buffer);
        Ok(())
    }

    /// Reads a file again, unless it has edits. If it has been deleted, `is_kept` keeps its text as an unsaved
    /// edit.
    pub(super) fn reload(&mut self, name: &str, is_kept: bool) -> Result<(), Diagnostic> {
        if self.all.get(name).is_some_and(Buffer::is_changed) {
            return Ok(());
        }
        match (self.folder.read(name)?, self.all.get_mut(name)) {
            (Some(text), old) => {
                // A step restores a whole text, so an undo would drop what another program has just written.
                if old.is_some_and(|old| old.text != text) {
                    self.undos.retain(|(file, _)| file != name);
                    self.redos.retain(|(file, _)| file != name);
                }
                self.all.insert(name.into(), Buffer { saved: Some(text.clone()), text });
            }
            (None, Some(buffer)) if is_kept => buffer.saved = None,
            (None, _) => _ = self.all.remove(name),
        }
        Ok(())
    }

    /// Sets a file's text without a step to undo, and returns the old text.
    pub(super) fn put(&mut self, name: &str, text: String) -> String {
        std::mem::replace(&mut self.all.entry(name.to_owned()).or_default().text, text)
    }

    pub(super) fn edit(&mut self, name: &str, text: String, is_typed: bool) {
        if self.text(name) == Some(&text) {
            return;
        }
        let goes_on = is_typed
            && self.typed_at.is_some_and(|at| at.elapsed() < TYPING_PAUSE)
            && self.undos.back().is_some_and(|(last, _)| last == name);
        let before = self.put(name, text);
        if !goes_on {
            self.undos.push_back((name.to_owned(), before));
        }
        self.typed_at = is_typed.then(Instant::now);
        self.redos.clear();
        let bytes =
            |all: &VecDeque<(_, String)>| all.iter().map(|step| step.1.len()).sum::<usize>();
        while self.undos.len() > MAX_UNDOS || bytes(&self.undos) > MAX_UNDO_BYTES {
            self.undos.pop_front();
        }
    }

    /// Returns whether there is a step to undo, and whether there is one to redo.
    pub(super) fn history(&self) -> [bool; 2] {
        [!self.undos.is_empty(), !self.redos.is_empty()]
    }

    /// Undoes or redoes a step, and returns the name of its file.
    pub(super) fn undo_or_redo(&mut self, is_undo: bool) -> Option<String> {
        let (name, text) = if is_undo { &mut self.undos } else { &mut self.redos }.pop_back()?;
        let step = (name.clone(), self.put(&name, text));
        if is_undo { &mut self.redos } else { &mut self.undos }.push_back(step);
        self.typed_at = None;
        Some(name)
    }

    /// Writes every file that has edits. If some have also changed on disk and are not listed in `replaced`, it
    /// writes none, and returns their names.
    pub(super) fn save(&mut self, replaced: &[String]) -> Result<Vec<String>, Error> {
        let conflicts_with_disk = |(name, buffer): &(&String, &Buffer)| {
            let is_known =
                |disk: String| buffer.saved.as_ref() == Some(&disk) || disk == buffer.text;
            let is_safe = self.folder.read(name).is_ok_and(|disk| disk.is_none_or(is_known));
            !is_safe && !replaced.contains(name)
        };
        let conflicts =
            Vec::from_iter(self.changed().filter(conflicts_with_disk).map(|entry| entry.0.clone()));
        if conflicts.is_empty() {
            for (name, buffer) in self.all.iter_mut().filter(|(_, buffer)| buffer.is_changed()) {
                self.folder.write(name, &buffer.text)?;
                buffer.saved = Some(buffer.text.clone());
            }
        }
        Ok(conflicts)
    }

    /// Replaces a file's edits with its text on disk. This can be undone.
    pub(super) fn revert(&mut self, name: &str) -> Result<(), Diagnostic> {
        match self.folder.read(name)?.filter(|_| self.all.contains_key(name)) {
            Some(text) => {
                self.edit(name, text.clone(), false);
                self.all.entry(name.to_owned()).or_default().saved = Some(text);
            }
            None => {
                self.edit(name, String::new(), false);
                self.all.remove(name);
            }
        }
        Ok(())
    }
}
