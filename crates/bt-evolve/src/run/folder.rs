//! A folder that one run owns. Its files are replaced whole or not at all, and only if the run wrote them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bt_files::{Draft, FolderLock, Source};

use super::CHECKPOINT_FILE;
use super::manifest::{MANIFEST_FILE, Manifest};
use crate::protocol::Error;

/// Where a file is moved if the run must replace it, but it has been edited or the run did not
/// write it.
const KEPT_FOLDER: &str = "kept";

/// How often the run tries again to change a file that another program holds open, and the pause
/// between tries.
const LAST_TRIES: (u32, Duration) = (20, Duration::from_millis(250));

#[derive(Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// The new text of each file that is still to be changed, or `None` if the file is to be
    /// removed.
    pending: BTreeMap<String, Option<String>>,
    /// Why each of those files could not be changed last time, such as a spreadsheet that holds it
    /// open on Windows.
    held: BTreeMap<String, io::Error>,
    /// A warning for each file that someone else has written or edited.
    remarks: BTreeSet<String>,
    _lock: FolderLock,
}

/// Why a file could not be changed.
enum Hindrance {
    /// The file itself is in use, which may pass.
    Held(io::Error),
    /// Nothing can be written, as on a full disk.
    Fatal(io::Error),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}

impl Folder {
    /// Creates the folder if need be, and locks it.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let lock = FolderLock::try_take(path)?.ok_or_else(|| Error::Busy(path.to_owned()))?;
        let (manifest, pending, held, remarks) = Default::default();
        let mut folder =
            Self { path: path.to_owned(), manifest, pending, held, remarks, _lock: lock };
        if Self::has_manifest(path) {
            let mut manifest = Manifest::parse(&folder.read(MANIFEST_FILE)?)?;
            manifest.catch_up(|name| folder.read(name).ok());
            folder.manifest = manifest;
        }
        Ok(folder)
    }

    /// Whether a run has begun to write in a folder, even one that was stopped before its first checkpoint.
    pub(super) fn has_manifest(path: &Path) -> bool {
        path.join(MANIFEST_FILE).is_file()
    }

    /// Reads a file of any size, in whatever form an editor has saved it.
    pub(super) fn read(&self, name: &str) -> Result<Source, Error> {
        let path = self.path.join(name);
        Ok(Source::decode(&path.display().to_string(), &fs::read(&path).map_err(at(&path))?)?)
    }

    /// Queues a file's new text for the next [`flush`](Self::flush).
    pub(super) fn write(&mut self, name: &str, text: String) {
        self.pending.insert(name.to_owned(), Some(text));
    }

    /// Removes a file with the next [`flush`](Self::flush).
    pub(super) fn remove(&mut self, name: &str) {
        self.pending.insert(name.to_owned(), None);
    }

    /// Queues the removal of each file that the run has written and that `is_stale` picks.
    pub(super) fn remove_where(&mut self, is_stale: impl Fn(&str) -> bool) {
        let stale = self.manifest.names().filter(|name| is_stale(name));
        self.pending.extend(stale.map(|name| (name.to_owned(), None)));
    }

    /// Makes the queued changes. A file that another program holds open stays queued.
    pub(super) fn flush(&mut self) -> Result<(), Error> {
        for (name, text) in &self.pending {
            text.iter().for_each(|text| self.manifest.announce(name, text));
        }
        self.held.clear();
        self.store_manifest()?;
        for (name, text) in self.pending.clone() {
            let changed = self.change(&name, text.as_deref());
            if self.note_hindrance(&name, changed)? {
                self.pending.remove(&name);
            }
        }
        Ok(())
    }

    /// Like [`flush`](Self::flush), but waits a few seconds for files that are held.
    pub(super) fn wait_for_held(&mut self) -> Result<(), Error> {
        let (tries, pause) = LAST_TRIES;
        self.flush()?;
        for _ in 0..tries {
            if self.held.is_empty() {
                break;
            }
            std::thread::sleep(pause);
            self.flush()?;
        }
        Ok(())
    }

    /// Fails if a file that is needed was held at the last flush.
    pub(super) fn check_held(&mut self, is_needed: impl Fn(&str) -> bool) -> Result<(), Error> {
        match self.held.extract_if(.., |name, _| is_needed(name)).next() {
            Some((name, cause)) => Err(Error::Io(self.path.join(name), cause)),
            None => Ok(()),
        }
    }

    /// Returns a warning for each file that differs from what the run would write.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let held = self.held.iter().map(|(name, cause)| {
            format!("`{name}` is out of date, as it cannot be replaced for now: {cause}")
        });
        self.remarks.iter().cloned().chain(held)
    }

    fn store_manifest(&mut self) -> Result<(), Error> {
        let json = self.manifest.to_json();
        let is_stored = self.read(MANIFEST_FILE).is_ok_and(|old| old.text() == json);
        let stored = if is_stored { Ok(()) } else { self.replace(MANIFEST_FILE, &json) };
        self.note_hindrance(MANIFEST_FILE, stored).map(drop)
    }

    /// Notes a file that is held open, and fails on a fatal error. It returns whether the file has
    /// been changed.
    fn note_hindrance(
        &mut self,
        name: &str,
        changed: Result<(), Hindrance>,
    ) -> Result<bool, Error> {
        match changed {
            Ok(()) => Ok(true),
            Err(Hindrance::Held(cause)) => {
                self.held.insert(name.to_owned(), cause);
                Ok(false)
            }
            Err(Hindrance::Fatal(cause)) => Err(Error::Io(self.path.join(name), cause)),
        }
    }

    fn change(&mut self, name: &str, text: Option<&str>) -> Result<(), Hindrance> {
        let path = self.path.join(name);
        // A run that is killed while it writes leaves a draft.
        _ = fs::remove_file(path.with_added_extension("part"));
        let old = match self.read(name) {
            Ok(old) => Some(old),
            Err(Error::Io(_, cause)) if path.exists() => return Err(Hindrance::Held(cause)),
            Err(_) => None,
        };
        let old = old.as_ref().map(Source::text);
        let is_own =
            name == CHECKPOINT_FILE || old.is_some_and(|old| self.manifest.is_own(name, old));
        if path.exists() && !is_own && (old.is_none() || old != text) {
            if text.is_some_and(|text| self.manifest.was_written(name, text)) {
                self.remarks.insert(format!("`{name}` has been edited, and stays as it is"));
                return Ok(());
            }
            self.keep(name).map_err(Hindrance::Held)?;
        }
        match text {
            Some(text) if old == Some(text) => {}
            Some(text) => self.replace(name, text)?,
            None if path.exists() => fs::remove_file(&path).map_err(Hindrance::Held)?,
            None => {}
        }
        match text {
            Some(_) => self.manifest.record(name, text),
            None => self.manifest.forget(name),
        }
        Ok(())
    }

    fn replace(&self, name: &str, text: &str) -> Result<(), Hindrance> {
        let path = self.path.join(name);
        let draft =
            Draft::overwriting(&path, text).map_err(|error| Hindrance::Fatal(error.cause))?;
        draft.commit().map_err(|error| Hindrance::Held(error.cause))
    }

    /// Moves a file out of the way, to a place where it replaces no other.
    fn keep(&mut self, name: &str) -> io::Result<()> {
        let place = |number| match number {
            1 => format!("{KEPT_FOLDER}/{name}"),
            _ => format!("{KEPT_FOLDER}/{number}/{name}"),
        };
        let is_free = |place: &String| self.path.join(place).symlink_metadata().is_err();
        let place = (1..).map(place).find(is_free).unwrap_or_default();
        let target = self.path.join(&place);
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(self.path.join(name), target)?;
        self.remarks
            .insert(format!("`{name}` was not as the run wrote it, so it is kept as `{place}`"));
        Ok(())
    }
}
