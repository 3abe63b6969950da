//! Finds the project or run folder that contains a given folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bt_chromosome::Source;
use bt_evolve::{Error, Run};
use bt_files::resolve_path;

use super::WorldKeys;
use crate::support::{path_error, paths};

const TABLES: [&str; 5] = ["world", "evolution", "fitness", "library", "roles"];

#[cfg(unix)]
const ALL_WRITE: u32 = 0o002;

/// Returns the nearest experiment file in `start` or above it, as a path from the current folder. The search
/// ends at the root of a Git checkout. Each file that it passes over is noted, with the reason.
pub(super) fn around(start: &Path, passed_over: &mut BTreeSet<String>) -> Option<PathBuf> {
    let start = resolve_path(start);
    for folder in start.ancestors() {
        let file = Run::experiment_file(folder);
        if file.symlink_metadata().is_ok() {
            let file = paths::from_current(&file);
            let Some(why) = why_unrelated(folder, &start) else { return Some(file) };
            passed_over.insert(format!("{}, which {why}", file.display()));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

/// Returns the experiment of the folder that holds a file. For a symbolic link it looks beside the link first,
/// and then beside its target.
pub(super) fn holding(file: &Path, passed_over: &mut BTreeSet<String>) -> Option<PathBuf> {
    let beside_link = around(file.parent()?, passed_over);
    beside_link.or_else(|| around(resolve_path(file).parent()?, passed_over))
}

/// Returns the project or run folder that is or contains the current folder.
pub(crate) fn current() -> Option<PathBuf> {
    let file = around(Path::new(""), &mut BTreeSet::new())?;
    Some(file.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")).to_owned())
}

/// Refuses an experiment that the user has not named, if anybody could have made it run a program.
pub(crate) fn check_trusted(file: &Path) -> Result<(), Error> {
    if is_in_shared_folder(file) && WorldKeys::of(Some(file)).have_command() {
        return Err(path_error(
            file,
            "names a program to run, and lies in a folder where anybody could have put it",
            "if you trust it, name it on the command line",
        ));
    }
    Ok(())
}

/// Returns the keys of a file, if it is valid TOML.
pub(crate) fn keys(file: &Path) -> Option<toml::Table> {
    Source::read(file).ok()?.text().parse().ok()
}

/// Says why the experiment in `folder` is not meant for `start`, if it is not. A file with a syntax error still
/// counts as meant, because using another in its place would hide the error.
fn why_unrelated(folder: &Path, start: &Path) -> Option<&'static str> {
    let is_another_programs = |keys: toml::Table| {
        keys.keys().any(|key| key != "version")
            && !TABLES.iter().any(|&table| keys.contains_key(table))
    };
    if folder == start {
        None
    } else if may_be_another_users(folder, start) {
        Some("may be someone else's")
    } else if keys(&Run::experiment_file(folder)).is_some_and(is_another_programs) {
        Some("is another program's")
    } else {
        None
    }
}

/// Whether an experiment may be another user's. That is so in a folder that everybody shares, such as `/tmp`. It
/// is also so if the file and `start` have different owners, unless a group shares the folder.
#[cfg(unix)]
fn may_be_another_users(folder: &Path, start: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const GROUP_WRITES: u32 = 0o020;

    let owner = |path: &Path| path.symlink_metadata().ok().map(|metadata| metadata.uid());
    let mode = folder.metadata().map_or(0, |metadata| metadata.mode());
    let is_a_groups = mode & (GROUP_WRITES | ALL_WRITE) == GROUP_WRITES;
    is_in_shared_folder(&Run::experiment_file(folder))
        || !is_a_groups && owner(&Run::experiment_file(folder)) != owner(start)
}

/// Whether a file lies in a folder that everybody shares.
#[cfg(unix)]
fn is_in_shared_folder(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const STICKY: u32 = 0o1000;

    let mode = resolve_path(file.parent().unwrap_or(file))
        .metadata()
        .map_or(0, |metadata| metadata.mode());
    mode & (STICKY | ALL_WRITE) == STICKY | ALL_WRITE
}

#[cfg(not(unix))]
fn is_in_shared_folder(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn may_be_another_users(_: &Path, _: &Path) -> bool {
    false
}
