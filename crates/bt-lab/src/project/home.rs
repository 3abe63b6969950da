//! Finds the project or the run folder that a folder lies in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bt_chromosome::Source;
use bt_evolve::Run;

use crate::support::paths;

const TABLES: [&str; 5] = ["world", "evolution", "fitness", "library", "roles"];

/// Looks for experiments, and remembers those that it does not take.
#[derive(Default)]
pub(super) struct Finder {
    /// Each with the reason, in words.
    pub passed_over: BTreeSet<String>,
}

impl Finder {
    /// The nearest experiment file, from the folder `start` upwards, as a path from the current folder. The
    /// search ends at the top of a Git checkout.
    pub(super) fn around(&mut self, start: &Path) -> Option<PathBuf> {
        let start = paths::resolve(start);
        for folder in start.ancestors() {
            let file = Run::experiment_file(folder);
            if file.symlink_metadata().is_ok() {
                let file = paths::from_current(&file);
                let Some(why) = why_unrelated(folder, &start) else { return Some(file) };
                self.passed_over.insert(format!("{}, which {why}", file.display()));
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        None
    }

    /// The experiment of the folder that holds a file. A link belongs where it lies, or else where it leads.
    pub(super) fn holding(&mut self, file: &Path) -> Option<PathBuf> {
        self.around(file.parent()?).or_else(|| self.around(paths::resolve(file).parent()?))
    }
}

/// The project or the run folder that the current folder is, or lies in.
pub(crate) fn current() -> Option<PathBuf> {
    let file = Finder::default().around(Path::new(""))?;
    Some(file.parent().filter(|folder| *folder != "").unwrap_or(Path::new(".")).to_owned())
}

/// The keys of a file, if it is TOML.
pub(super) fn keys(file: &Path) -> Option<toml::Table> {
    Source::read(file).ok()?.text().parse().ok()
}

/// A file with a mistake in it is not unrelated, since taking another in its place would hide the mistake.
fn why_unrelated(folder: &Path, start: &Path) -> Option<&'static str> {
    let is_another_programs = |keys: toml::Table| {
        keys.keys().any(|key| key != "version") && !TABLES.iter().any(|&own| keys.contains_key(own))
    };
    if folder == start {
        None
    } else if is_a_strangers(folder, start) {
        Some("may be someone else's")
    } else if keys(&Run::experiment_file(folder)).is_some_and(is_another_programs) {
        Some("is another program's")
    } else {
        None
    }
}

/// Whether a folder is one for everybody, such as `/tmp`, or its experiment has another owner than `start`
/// and the folder is not a group's to share.
#[cfg(unix)]
fn is_a_strangers(folder: &Path, start: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const STICKY: u32 = 0o1000;
    const GROUP_WRITES: u32 = 0o020;
    const ALL_WRITE: u32 = 0o002;

    let owner = |path: &Path| path.symlink_metadata().ok().map(|own| own.uid());
    let mode = folder.metadata().map_or(0, |own| own.mode());
    let is_for_everybody = mode & (STICKY | ALL_WRITE) == STICKY | ALL_WRITE;
    let is_a_groups = mode & (GROUP_WRITES | ALL_WRITE) == GROUP_WRITES;
    is_for_everybody || !is_a_groups && owner(&Run::experiment_file(folder)) != owner(start)
}

#[cfg(not(unix))]
fn is_a_strangers(_: &Path, _: &Path) -> bool {
    false
}
