//! Writing a file so that it is never left half written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all, by way of a draft beside it, and makes the folders that lead to it.
#[doc(hidden)]
pub fn write_file(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension("part");
    let write = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // One that was left behind may be a link, which must not be followed.
        _ = fs::remove_file(&draft);
        let mut file = fs::File::create_new(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}
