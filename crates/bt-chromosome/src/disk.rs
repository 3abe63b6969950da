//! Writing a file so that it is never left half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes a file whole or not at all, by way of a draft beside it, and makes the folders that lead to it.
#[doc(hidden)]
pub fn write_file(path: &Path, text: &str) -> io::Result<()> {
    Draft::write(path, text)?.put_in_place()
}

/// The two steps of [`write_file`], for a caller that must know which has failed. A draft that is dropped
/// is removed.
#[doc(hidden)]
#[derive(Debug)]
pub struct Draft<'a> {
    target: &'a Path,
    path: PathBuf,
}

impl<'a> Draft<'a> {
    /// Writes the text beside `target`.
    pub fn write(target: &'a Path, text: &str) -> io::Result<Self> {
        let draft = Self { target, path: target.with_added_extension("part") };
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        // One that was left behind may be a link, which must not be followed.
        _ = fs::remove_file(&draft.path);
        let mut file = fs::File::create_new(&draft.path)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        Ok(draft)
    }

    /// Replaces the target.
    pub fn put_in_place(self) -> io::Result<()> {
        fs::rename(&self.path, self.target)
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
