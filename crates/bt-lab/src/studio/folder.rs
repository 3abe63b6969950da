//! The project's folder, outside which nothing is read or written.

use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

use bt_chromosome::{Diagnostic, Source};
use bt_evolve::Error;

use crate::support::files;

/// How far the search for trees goes.
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 5000;
const SKIPPED: [&str; 2] = ["target", "node_modules"];

pub(super) struct Folder {
    /// Without links.
    pub root: PathBuf,
    _lock: Option<File>,
}

impl Folder {
    /// Makes the folder if need be, and takes it.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let root = fs::create_dir_all(path).and_then(|()| path.canonicalize());
        let root = root.map_err(|cause| Error::Io(path.to_owned(), cause))?;
        // Where a folder cannot be locked, the question before a file is replaced still protects it.
        let lock = File::open(&root).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            let error = Diagnostic::error(format!("another studio has `{}` open", path.display()));
            return Err(error.with_help("use that one, or end it first").into());
        }
        Ok(Self { root, _lock: lock })
    }

    /// Where a path leads once links are followed, if that is inside. It need not exist yet.
    pub(super) fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf, Diagnostic> {
        let (given, full) = (path.as_ref(), self.root.join(&path));
        let existing = full.ancestors().find(|own| own.symlink_metadata().is_ok());
        let resolved = existing.and_then(|existing| {
            let mut rest = full.strip_prefix(existing).ok()?.components();
            rest.try_fold(existing.canonicalize().ok()?, |path, part| {
                matches!(part, Component::Normal(_)).then(|| path.join(part))
            })
        });
        resolved.filter(|own| own.starts_with(&self.root)).ok_or_else(|| {
            let shown = given.strip_prefix(&self.root).unwrap_or(given).display();
            Diagnostic::error(format!("`{shown}` is outside the project's folder"))
                .with_help("the studio reads and writes only inside it, so copy the file there")
        })
    }

    /// The one name by which the studio knows a file.
    pub(super) fn name(&self, path: impl AsRef<Path>) -> Result<String, Diagnostic> {
        let path = self.resolve(path)?;
        let parts = path.iter().skip(self.root.iter().count()).map(|own| own.to_string_lossy());
        Ok(Vec::from_iter(parts).join("/"))
    }

    /// The text of a file, if there is one.
    pub(super) fn read(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let path = self.resolve(name)?;
        let source = path.is_file().then(|| Source::read(&path)).transpose()?;
        Ok(source.map(|source| source.text().to_owned()))
    }

    /// Writes a file whole or not at all. One that is there keeps its permissions and its kind of line ends.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.resolve(name)?;
        match path.exists() {
            true => files::rewrite(&path, text),
            false => files::Draft::creating(&path, text.as_bytes())?.commit(),
        }
    }

    /// The names of the files, in order. Of a run's folder there is only the winner.
    pub(super) fn list(&self) -> Vec<String> {
        let (mut names, mut ahead, mut seen) = (Vec::new(), vec![(String::new(), 0)], 0);
        while let Some((prefix, depth)) = ahead.pop() {
            let is_run = depth > 0 && self.root.join(&prefix).join("generations.csv").exists();
            let entries = fs::read_dir(self.root.join(&prefix)).into_iter().flatten().flatten();
            for entry in entries.take(MAX_ENTRIES.saturating_sub(seen)) {
                let (own, is_folder) =
                    (entry.file_name(), entry.file_type().is_ok_and(|t| t.is_dir()));
                let own = own.to_string_lossy();
                seen += 1;
                if own.starts_with('.') || SKIPPED.contains(&&*own) || is_run && own != "best.kdl" {
                    continue;
                } else if !is_folder {
                    names.extend(self.name(format!("{prefix}{own}")));
                } else if depth < MAX_DEPTH {
                    ahead.push((format!("{prefix}{own}/"), depth + 1));
                }
            }
        }
        names.sort();
        names.dedup();
        names
    }
}
