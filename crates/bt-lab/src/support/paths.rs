//! Compares paths, and makes them relative.

use std::path::{Component, Path, PathBuf};

use bt_files::resolve_path;

/// Returns the path from a folder to a place. Both must be absolute, with symbolic links resolved.
pub(crate) fn relative(place: &Path, folder: &Path) -> PathBuf {
    let way_from = |(steps, above): (usize, &Path)| {
        let down = place.strip_prefix(above).ok()?.components();
        Some(std::iter::repeat_n(Component::ParentDir, steps).chain(down).collect())
    };
    folder.ancestors().enumerate().find_map(way_from).unwrap_or_else(|| place.to_owned())
}

/// Returns the path from the current folder to a resolved place.
pub(crate) fn from_current(place: &Path) -> PathBuf {
    relative(place, &resolve_path(Path::new("")))
}

/// Whether two paths lead to the same file, by another spelling or through any kind of link.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let (one, other) = (resolve_path(one), resolve_path(other));
    // Opening a pipe would wait for its other end.
    let are_files = one.is_file() && other.is_file();
    one == other || are_files && same_file::is_same_file(one, other).unwrap_or(false)
}
