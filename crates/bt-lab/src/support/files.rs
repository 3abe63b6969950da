//! Writing users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bt_evolve::Error;
use bt_files::resolve_path;
use tempfile::NamedTempFile;

/// A file's whole new content, on the disk beside it. Dropping it changes nothing.
pub(crate) struct Draft {
    /// As the user has given it.
    path: PathBuf,
    file: NamedTempFile,
    is_new: bool,
}

impl Draft {
    /// Of a file that must not exist when the draft takes its place. It makes the folders that lead there.
    pub(crate) fn creating(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        Self::write(path, bytes, true).map_err(|cause| Error::Io(path.to_owned(), cause))
    }

    /// Of a file that exists, or the one that it links to. That keeps its permissions.
    pub(crate) fn replacing(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        Self::write(path, bytes, false).map_err(|cause| Error::Io(path.to_owned(), cause))
    }

    fn write(path: &Path, bytes: &[u8], is_new: bool) -> io::Result<Self> {
        let target = resolve_path(path);
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        // A temporary file would be private, where this one gets the permissions of any new file.
        let mut file = tempfile::Builder::new().make_in(folder, |own| fs::File::create_new(own))?;
        if !is_new {
            let permissions = fs::metadata(&target)?.permissions();
            if permissions.readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            file.as_file().set_permissions(permissions)?;
        }
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_data()?;
        Ok(Self { path: path.to_owned(), file, is_new })
    }

    pub(crate) fn commit(self) -> Result<(), Error> {
        let Self { path, file, is_new } = self;
        let target = resolve_path(&path);
        let moved = if is_new { file.persist_noclobber(target) } else { file.persist(target) };
        moved.map(drop).map_err(|failure| Error::Io(path, failure.error))
    }
}

/// Puts drafts in their places. If one fails, the files that the others have created go again.
pub(crate) fn commit_all(mut drafts: Vec<Draft>) -> Result<(), Error> {
    // Creating can be undone and replacing cannot, so it comes first.
    drafts.sort_by_key(|draft| !draft.is_new);
    let mut created = Vec::new();
    for draft in drafts {
        let (target, is_new) = (resolve_path(&draft.path), draft.is_new);
        if let Err(error) = draft.commit() {
            created.iter().for_each(|file| _ = fs::remove_file(file));
            return Err(error);
        }
        if is_new {
            created.push(target);
        }
    }
    Ok(())
}

/// Writes files into a folder, all or none. It replaces nothing.
pub(crate) fn create_all<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<(), Error> {
    let draft = |(name, text): (&str, &str)| Draft::creating(&folder.join(name), text.as_bytes());
    commit_all(files.into_iter().map(draft).collect::<Result<_, _>>()?)
}

/// Replaces a text file, and keeps its kind of line ends.
pub(crate) fn rewrite(path: &Path, text: &str) -> Result<(), Error> {
    let has_crlf = fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    let text = text.replace('\n', if has_crlf { "\r\n" } else { "\n" });
    Draft::replacing(path, text.as_bytes())?.commit()
}

/// Writes a file in a folder of our own whole or not at all, whether or not it is there.
pub(crate) fn put(path: &Path, text: &str) -> Result<(), Error> {
    Ok(bt_files::write_file(path, text)?)
}
