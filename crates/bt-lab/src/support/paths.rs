//! One spelling for each file.

use std::path::{Component, Path, PathBuf};

/// Where a path leads from the root, once links are followed. It need not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::env::current_dir().unwrap_or_default().join(path).components() {
        match part {
            Component::ParentDir => _ = place.pop(),
            Component::Normal(name) => {
                place.push(name);
                place = place.canonicalize().unwrap_or(place);
            }
            root => place.push(root),
        }
    }
    place
}

/// The way from a folder to a place, both of which are [resolved](resolve).
pub(crate) fn relative(place: &Path, folder: &Path) -> PathBuf {
    let way_from = |(steps, above): (usize, &Path)| {
        let down = place.strip_prefix(above).ok()?.components();
        Some(std::iter::repeat_n(Component::ParentDir, steps).chain(down).collect())
    };
    folder.ancestors().enumerate().find_map(way_from).unwrap_or_else(|| place.to_owned())
}

/// The way from the current folder to a resolved place.
pub(crate) fn from_current(place: &Path) -> PathBuf {
    relative(place, &resolve(Path::new("")))
}

/// Whether two paths lead to one file, by another spelling or through any kind of link.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let (one, other) = (resolve(one), resolve(other));
    // Opening a pipe would wait for its other end.
    let are_files = one.is_file() && other.is_file();
    one == other || are_files && same_file::is_same_file(one, other).unwrap_or(false)
}
