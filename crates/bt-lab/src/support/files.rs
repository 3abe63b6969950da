//! Writes users' text files, so that none is ever left half written.

use std::fs;
use std::path::Path;

use bt_files::{Draft, FileError};

/// Writes new files into a folder, each given as its name and its text. It writes all or none.
pub(crate) fn create_all<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<(), FileError> {
    let drafts = files.into_iter().map(|(name, text)| Draft::creating(&folder.join(name), text));
    Draft::commit_all(drafts.collect::<Result<_, _>>()?)
}

/// Replaces the text of a file, and keeps its line endings.
pub(crate) fn rewrite(path: &Path, text: &str) -> Result<(), FileError> {
    let has_crlf = fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    Draft::replacing(path, text.replace('\n', if has_crlf { "\r\n" } else { "\n" }))?.commit()
}
