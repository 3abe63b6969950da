//! Writing users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bt_chromosome::{Diagnostic, Document};
use bt_evolve::Error;

/// Replaces a file, or the one that it links to, and keeps its permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path)?;
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        draft.write_all(bytes)?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_data()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::Io(path.to_owned(), cause))
}

/// Writes what a command has made of `input`. It may replace an older result, but never its input.
pub(crate) fn write_result(path: &Path, bytes: &[u8], input: &Path) -> Result<(), Error> {
    check_not_input(path, input)?;
    if path.exists() { replace(path, bytes) } else { create(path, bytes) }
}

pub(crate) fn check_not_input(path: &Path, input: &Path) -> Result<(), Error> {
    match (path.canonicalize(), Document::split_path(input).0.canonicalize()) {
        (Ok(target), Ok(input)) if target == input => {
            Err(Diagnostic::error(format!("`{}` is the input too", path.display())).into())
        }
        _ => Ok(()),
    }
}

/// Writes a file that must not exist yet, and the folders that lead to it.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create_new(path)?.write_all(bytes)
    };
    write().map_err(|cause| Error::Io(path.to_owned(), cause))
}

/// Writes a file of our own whole or not at all, whether or not it is there.
pub(crate) fn put(path: &Path, text: &str) -> Result<(), Error> {
    bt_chromosome::write_file(path, text).map_err(|cause| Error::Io(path.to_owned(), cause))
}
