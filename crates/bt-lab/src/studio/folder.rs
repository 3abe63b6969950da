//! Gives access to the project's folder, and to nothing outside it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use bt_chromosome::{Diagnostic, Source};
use bt_evolve::Error;

use crate::support::{error_with_help, files};

/// The limits of the search for tree files.
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 5000;
const SKIPPED: [&str; 2] = ["target", "node_modules"];

/// The file by which a run folder is known.
pub(super) const RUN_HISTORY: &str = "generations.csv";

pub(super) type Stamp = Option<(SystemTime, u64)>;

#[derive(Default, PartialEq)]
pub(super) struct Listing {
    pub files: BTreeSet<String>,
    pub runs: BTreeSet<String>,
}

pub(super) struct Folder {
    /// The folder's path, with symbolic links resolved.
    pub root: PathBuf,
    _lock: Option<File>,
}

impl Folder {
    /// Creates the folder if it is missing, and locks it.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let root = fs::create_dir_all(path).and_then(|()| bt_files::canonicalize(path));
        let root = root.map_err(|cause| Error::Io(path.to_owned(), cause))?;
        // The folder itself is locked, so that no lock file is left in the project. Where that is impossible,
        // the studio still asks before it replaces a file that has changed.
        let lock = File::open(&root).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            let message = format!("another studio has `{}` open", path.display());
            return Err(error_with_help(message, "use that one, or end it first"));
        }
        Ok(Self { root, _lock: lock })
    }

    /// Resolves a path's symbolic links, and fails if it leads outside the folder. The file need not exist.
    pub(super) fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf, Diagnostic> {
        let (given, full) = (path.as_ref(), self.root.join(&path));
        let existing = full.ancestors().find(|place| place.symlink_metadata().is_ok());
        let resolved = existing.and_then(|existing| {
            let mut rest = full.strip_prefix(existing).ok()?.components();
            rest.try_fold(bt_files::canonicalize(existing).ok()?, |path, part| {
                matches!(part, Component::Normal(_)).then(|| path.join(part))
            })
        });
        resolved.filter(|place| place.starts_with(&self.root)).ok_or_else(|| {
            let shown = given.strip_prefix(&self.root).unwrap_or(given).display();
            Diagnostic::error(format!("`{shown}` is outside the project's folder"))
                .with_help("the studio reads and writes only inside it, so copy the file there")
        })
    }

    /// Returns the one name by which the studio knows a file.
    pub(super) fn name(&self, path: impl AsRef<Path>) -> Result<String, Diagnostic> {
        let path = self.resolve(path)?;
        let parts = path.iter().skip(self.root.iter().count()).map(|part| part.to_string_lossy());
        Ok(Vec::from_iter(parts).join("/"))
    }

    /// Returns the text of a file, if it exists.
    pub(super) fn read(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let path = self.resolve(name)?;
        if path.is_file() { Ok(Some(Source::read(&path)?.text().to_owned())) } else { Ok(None) }
    }

    /// Writes a file atomically. An existing file keeps its permissions and its line endings.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.resolve(name)?;
        if path.exists() {
            return Ok(files::rewrite(&path, text)?);
        }
        Ok(bt_files::Draft::creating(&path, text)?.commit()?)
    }

    /// Lists the project's files and its run folders, but nothing within those.
    pub(super) fn list(&self) -> Listing {
        let (mut listing, mut ahead, mut seen) = (Listing::default(), vec![(String::new(), 0)], 0);
        while let Some((prefix, depth)) = ahead.pop() {
            let entries = fs::read_dir(self.root.join(&prefix)).into_iter().flatten().flatten();
            for entry in entries.take(MAX_ENTRIES.saturating_sub(seen)) {
                let own = entry.file_name().to_string_lossy().into_owned();
                let name = format!("{prefix}{own}");
                seen += 1;
                if own.starts_with('.') || SKIPPED.contains(&&*own) {
                    continue;
                } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    listing.files.extend(self.name(name));
                } else if entry.path().join(RUN_HISTORY).exists() {
                    listing.runs.insert(name);
                } else if depth < MAX_DEPTH {
                    ahead.push((format!("{name}/"), depth + 1));
                }
            }
        }
        listing
    }

    /// When a file was last written and how long it is, which tells cheaply that it has changed.
    pub(super) fn stamp(&self, name: &str) -> Stamp {
        let metadata = self.root.join(name).metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }
}
