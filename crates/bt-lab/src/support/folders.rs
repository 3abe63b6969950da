//! Gives each run, sweep and study its own folder, even if many start at once.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use bt_evolve::Error;
use bt_files::FolderLock;

use super::{files, path_error};

/// The parent of the default result folders.
pub(crate) const RUNS: &str = "runs";

/// A series of sibling folders whose names differ in a number.
pub(crate) struct Series {
    parent: PathBuf,
    name: Option<&'static str>,
}

impl Series {
    /// Makes the series `1`, `2` and so on.
    pub(crate) fn numbered(parent: impl Into<PathBuf>) -> Self {
        Self { parent: parent.into(), name: None }
    }

    /// Makes a series such as `sweep`, `sweep-2` and so on.
    pub(crate) fn named(parent: impl Into<PathBuf>, name: &'static str) -> Self {
        Self { parent: parent.into(), name: Some(name) }
    }

    fn folder(&self, number: u64) -> PathBuf {
        self.parent.join(match self.name {
            None => number.to_string(),
            Some(name) if number == 1 => name.to_owned(),
            Some(name) => format!("{name}-{number}"),
        })
    }

    /// Returns the numbers that are taken, in ascending order.
    fn numbers(&self) -> Vec<u64> {
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let number = name.rsplit('-').next()?.parse::<u32>().map_or(1, u64::from);
            Some(number).filter(|&number| self.folder(number) == self.parent.join(&name))
        };
        let entries = fs::read_dir(Path::new(".").join(&self.parent)).into_iter().flatten();
        let mut numbers = Vec::from_iter(entries.flatten().filter_map(number));
        numbers.sort_unstable();
        numbers
    }

    /// Returns the folders that exist, the latest first.
    pub(crate) fn existing(&self) -> impl Iterator<Item = PathBuf> {
        self.numbers().into_iter().rev().map(|number| self.folder(number))
    }

    /// Creates the next folder. Creating a folder is atomic, so of several callers one gets it, and the others
    /// try the next numbers.
    pub(crate) fn claim(&self) -> Result<PathBuf, Error> {
        fs::create_dir_all(&self.parent).map_err(|cause| Error::Io(self.parent.clone(), cause))?;
        let mut number = self.numbers().pop().unwrap_or(0);
        loop {
            number += 1;
            let folder = self.folder(number);
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(folder),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(Error::Io(folder, cause)),
            }
        }
    }
}

/// Makes the error for a folder that holds no `what`, such as "sweep".
pub(crate) fn nothing_to_resume(folder: &Path, what: &str) -> Error {
    let help = format!(
        "start one with a command that has no --resume, or give --out a folder that holds a {what}"
    );
    path_error(folder, &format!("holds no {what} to resume"), &help)
}

/// Fails if a folder holds anything but a lock file and the `leftovers` of a start that was cut off.
pub(crate) fn check_vacant(folder: &Path, leftovers: &[&str]) -> Result<(), Error> {
    let is_harmless = |name: &str| name == FolderLock::FILE_NAME || leftovers.contains(&name);
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if entries.all(|entry| is_harmless(&entry.file_name().to_string_lossy())) {
        return Ok(());
    }
    Err(path_error(folder, "holds other files", "give --out a new or empty folder"))
}

/// Creates a folder if it is missing, and locks it until the result is dropped.
pub(crate) fn lock(folder: &Path) -> Result<FolderLock, Error> {
    FolderLock::try_take(folder)?.ok_or_else(|| Error::Busy(folder.to_owned()))
}

/// A folder for the results of a command that a game has [added](crate::Lab::with_command). Take it before the
/// work begins, so that no work is lost to a folder that cannot be used.
///
/// ```no_run
/// let folder = bt_lab::ResultFolder::take(None, "comparison")?;
/// folder.write([("scores.csv", "tree,score\nstart,12\n")])?;
/// println!("Saved in {}.", folder.path().display());
/// # Ok::<(), bt_lab::evolve::Error>(())
/// ```
#[derive(Debug)]
pub struct ResultFolder {
    path: PathBuf,
    _lock: FolderLock,
}

impl ResultFolder {
    /// Takes and locks the folder that the user has `named` with `--out`, which must be new or empty. Without
    /// one, it creates `default` in the current folder, or `default-2` and so on if that exists.
    pub fn take(named: Option<&Path>, default: &'static str) -> Result<Self, Error> {
        let path = match named {
            Some(folder) => check_vacant(folder, &[]).map(|()| folder.to_owned())?,
            None => Series::named("", default).claim()?,
        };
        Ok(Self { _lock: lock(&path)?, path })
    }

    /// Returns the folder's path, for example to tell the user where the results are.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes files, each given as its name and its text. It writes all or none, and never replaces a file.
    pub fn write<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<(), Error> {
        Ok(files::create_all(&self.path, files)?)
    }
}
