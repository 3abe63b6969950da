//! Writing users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

/// Replaces a text file, and keeps its kind of line ends too.
pub(crate) fn rewrite(path: &Path, text: &str) -> Result<(), Error> {
    let has_crlf = fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    replace(path, text.replace('\n', if has_crlf { "\r\n" } else { "\n" }).as_bytes())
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
        let mut file = fs::File::create_new(path)?;
        file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
    };
    write().map_err(|cause| Error::Io(path.to_owned(), cause))
}

/// Writes a file of our own whole or not at all, whether or not it is there.
pub(crate) fn put(path: &Path, text: &str) -> Result<(), Error> {
    bt_chromosome::write_file(path, text).map_err(|cause| Error::Io(path.to_owned(), cause))
}

/// Refuses a folder that holds anything but a draft of the first file of a `job`, such as "study".
pub(crate) fn check_vacant(folder: &Path, job: &str, first: &str) -> Result<(), Error> {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if entries.all(|entry| entry.file_name() == *format!("{first}.part")) {
        return Ok(());
    }
    Err(refuse(folder, "holds other files", &format!("give the {job} a folder of its own")))
}

pub(crate) fn refuse(path: &Path, problem: &str, help: &str) -> Error {
    Diagnostic::error(format!("`{}` {problem}", path.display())).with_help(help).into()
}

/// Keeps other programs that ask the same out of a folder, for as long as the result lives.
#[cfg(feature = "survival")]
pub(crate) fn lock(folder: &Path) -> Result<fs::File, Error> {
    let file = fs::File::create(folder.join(".lock"));
    let file = file.map_err(|cause| Error::Io(folder.to_owned(), cause))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(Error::Busy(folder.to_owned())),
        _ => Ok(file),
    }
}

/// Where runs go that are given no folder: the last of `runs/1`, `runs/2` and so on, or the one after it.
pub(crate) fn numbered_run(home: &Path, last: bool) -> PathBuf {
    let runs = home.join("runs");
    let entries = fs::read_dir(&runs).into_iter().flatten().flatten();
    let highest = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).max();
    runs.join(highest.map_or(1, |highest| u64::from(highest) + u64::from(!last)).to_string())
}
