//! Writing users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bt_evolve::Error;

/// Replaces a file, or the one that it links to, and keeps its permissions.
pub(crate) fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let target = fs::canonicalize(path)?;
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_data()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::Io(path.to_owned(), cause))
}

/// Writes a file that must not exist yet, and the folders that lead to it.
pub(crate) fn create(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|cause| Error::Io(path.to_owned(), cause))
}
