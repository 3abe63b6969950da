//! The texts of the project's files as they are being edited, and the way back.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use bt_chromosome::{Diagnostic, MAX_FILE_BYTES, Source};
use bt_evolve::Error;
use serde::{Deserialize, Serialize};

use super::folder::Folder;

const MAX_UNDOS: usize = 500;
const MAX_UNDO_BYTES: usize = 4 * MAX_FILE_BYTES;
/// Typing is one step to undo until it rests for so long.
const TYPING_REST: Duration = Duration::from_secs(2);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Buffer {
    pub text: String,
    /// What the file held when it was last read or written, if it was there.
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
    /// A file's name, and its text before an edit.
    undos: VecDeque<(String, String)>,
    redos: VecDeque<(String, String)>,
    typed_at: Option<Instant>,
}

impl Buffers {
    pub(super) fn new(folder: Folder) -> Self {
        let (all, undos, redos, typed_at) = Default::default();
        Self { folder, all, undos, redos, typed_at }
    }

    /// The name of a file that the studio may write.
    pub(super) fn name(&self, path: &str) -> Result<String, Diagnostic> {
        let name = self.folder.name(path)?;
        let is_ours =
            [".kdl", ".json", ".toml"].iter().any(|end| name.to_lowercase().ends_with(end));
        if !is_ours || name.split('/').any(|part| part.starts_with('.')) {
            let error = Diagnostic::error(format!("the studio cannot edit `{path}`"));
            return Err(error.with_help("give a name that ends in .kdl and is not hidden"));
        }
        Ok(name)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.all.get(name).map(|buffer| buffer.text.as_str())
    }

    /// A file as it is being edited, or else as it is on disk.
    pub(super) fn source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let name = self.folder.name(path)?;
        let text =
            self.text(&name).map_or_else(|| self.folder.read(&name), |own| Ok(Some(own.into())));
        let text = text?.ok_or_else(|| Diagnostic::error(format!("there is no file `{name}`")))?;
        Ok(Source::new(&name, &text))
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = (&String, &Buffer)> {
        self.all.iter().filter(|(_, buffer)| buffer.is_changed())
    }

    /// Takes what an earlier studio has left unsaved.
    pub(super) fn restore(&mut self, name: &str, buffer: Buffer) -> Result<(), Diagnostic> {
        self.all.insert(self.name(name)?, buffer);
        Ok(())
    }

    /// Reads a file, unless it has edits. One that is gone stays, as an edit, only if it must be kept.
    pub(super) fn reload(&mut self, name: &str, is_kept: bool) -> Result<(), Diagnostic> {
        if self.all.get(name).is_some_and(Buffer::is_changed) {
            return Ok(());
        }
        match (self.folder.read(name)?, self.all.get_mut(name)) {
            (Some(text), old) => {
                // A step is a whole text, so going back would drop what someone else has just written.
                if old.is_some_and(|old| old.text != text) {
                    self.undos.retain(|(own, _)| own != name);
                    self.redos.retain(|(own, _)| own != name);
                }
                self.all.insert(name.into(), Buffer { saved: Some(text.clone()), text });
            }
            (None, Some(buffer)) if is_kept => buffer.saved = None,
            (None, _) => _ = self.all.remove(name),
        }
        Ok(())
    }

    /// Sets a text without a step to undo. Returns the text before.
    pub(super) fn put(&mut self, name: &str, text: String) -> String {
        std::mem::replace(&mut self.all.entry(name.to_owned()).or_default().text, text)
    }

    pub(super) fn edit(&mut self, name: &str, text: String, is_typed: bool) {
        if self.text(name) == Some(&text) {
            return;
        }
        let goes_on = is_typed
            && self.typed_at.is_some_and(|at| at.elapsed() < TYPING_REST)
            && self.undos.back().is_some_and(|(last, _)| last == name);
        let before = self.put(name, text);
        self.undos.extend((!goes_on).then(|| (name.to_owned(), before)));
        self.typed_at = is_typed.then(Instant::now);
        self.redos.clear();
        let bytes = |all: &VecDeque<(_, String)>| all.iter().map(|own| own.1.len()).sum::<usize>();
        while self.undos.len() > MAX_UNDOS || bytes(&self.undos) > MAX_UNDO_BYTES {
            self.undos.pop_front();
        }
    }

    /// Whether there is a step to undo, and one to redo.
    pub(super) fn history(&self) -> [bool; 2] {
        [!self.undos.is_empty(), !self.redos.is_empty()]
    }

    /// Undoes or redoes a step, and returns the name of its file.
    pub(super) fn travel(&mut self, is_back: bool) -> Option<String> {
        let (name, text) = if is_back { &mut self.undos } else { &mut self.redos }.pop_back()?;
        let step = (name.clone(), self.put(&name, text));
        if is_back { &mut self.redos } else { &mut self.undos }.push_back(step);
        self.typed_at = None;
        Some(name)
    }

    /// Writes every file that has edits. If some have also changed on disk, and are not among those that
    /// may be replaced, it writes none and returns their names.
    pub(super) fn save(&mut self, replaced: &[String]) -> Result<Vec<String>, Error> {
        let is_at_odds = |(name, buffer): &(&String, &Buffer)| {
            let is_known = |own: String| buffer.saved.as_ref() == Some(&own) || own == buffer.text;
            let is_safe = self.folder.read(name).is_ok_and(|own| own.is_none_or(is_known));
            !is_safe && !replaced.contains(name)
        };
        let conflicts = Vec::from_iter(self.changed().filter(is_at_odds).map(|own| own.0.clone()));
        if conflicts.is_empty() {
            for (name, buffer) in self.all.iter_mut().filter(|(_, buffer)| buffer.is_changed()) {
                self.folder.write(name, &buffer.text)?;
                buffer.saved = Some(buffer.text.clone());
            }
        }
        Ok(conflicts)
    }

    /// Gives up a file's edits for what is on disk. That can be undone.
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
