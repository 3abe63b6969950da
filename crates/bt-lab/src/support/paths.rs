//! Compares paths, and makes them relative.

use std::path::{Path, PathBuf};

use bt_files::{relative_path, resolve_path};

/// Returns the path from the current folder to a resolved place.
pub(crate) fn from_current(place: &Path) -> PathBuf {
    relative_path(place, &resolve_path(Path::new("")))
}

/// Whether two paths lead to the same file, by another spelling or through any kind of link.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let (one, other) = (resolve_path(one), resolve_path(other));
    // Opening a pipe would wait for its other end.
    let are_files = one.is_file() && other.is_file();
    one == other || are_files && same_file::is_same_file(one, other).unwrap_or(false)
}
