//! A folder that one run owns, and whose files are replaced whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use bt_chromosome::Source;

use crate::Error;

const LOCK_FILE: &str = ".lock";

#[derive(Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// The system lets go of it when the process ends, however that happens.
    _lock: File,
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io(path.to_owned(), cause)
}

/// The paths from `root` of the files such as `3.kdl` and `0-2.kdl` in a folder.
pub(super) fn numbered_trees(root: &Path, folder: &str) -> Vec<String> {
    let is_number = |stem: &str| stem.split('-').all(|part| part.parse::<usize>().is_ok());
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter(|name| name.strip_suffix(".kdl").is_some_and(is_number))
        .map(|name| format!("{folder}/{name}"))
        .collect()
}

impl Folder {
    /// Makes the folder if need be, and takes it.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(at(path))?;
        let lock = File::options()
            .append(true)
            .create(true)
            .open(path.join(LOCK_FILE))
            .map_err(at(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy(path.to_owned())),
            // Some network file systems have no locks, which is no reason to refuse to work.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path: path.to_owned(), _lock: lock }),
        }
    }

    /// Whether a run has ever taken a folder, even one that was stopped before its first checkpoint.
    pub(super) fn was_taken(path: &Path) -> bool {
        path.join(LOCK_FILE).exists()
    }

    /// Reads a file of any size, in whatever form an editor has saved it.
    pub(super) fn read(&self, name: &str) -> Result<Source, Error> {
        let path = self.path.join(name);
        Ok(Source::decode(&path.display().to_string(), &fs::read(&path).map_err(at(&path))?)?)
    }

    /// Writes a file whole or not at all, unless it already has this text.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            self.remove_draft(name);
            return Ok(());
        }
        bt_chromosome::write_file(&path, text).map_err(at(&path))
    }

    /// Removes the numbered trees under a folder, but for those in `kept`.
    pub(super) fn remove_trees(
        &self,
        folder: &str,
        kept: &[(String, String)],
    ) -> Result<(), Error> {
        let kept = HashSet::<&String>::from_iter(kept.iter().map(|(name, _)| name));
        let mut stale =
            numbered_trees(&self.path, folder).into_iter().filter(|name| !kept.contains(name));
        stale.try_for_each(|name| self.remove(&name))
    }

    pub(super) fn remove(&self, name: &str) -> Result<(), Error> {
        self.remove_draft(name);
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(at(&path)(cause)),
            _ => Ok(()),
        }
    }

    /// A run that is killed while it writes leaves one. It does no harm if it stays.
    fn remove_draft(&self, name: &str) {
        _ = fs::remove_file(self.path.join(name).with_added_extension("part"));
    }
}
