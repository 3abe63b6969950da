//! Keeps two programs from working in one folder at the same time.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use crate::FileError;

/// An advisory lock on a folder. It is released when it is dropped, or when the process ends in any way.
///
/// ```
/// # use bt_files::FolderLock;
/// # let folder = tempfile::tempdir()?;
/// let first = FolderLock::try_take(folder.path())?;
/// let second = FolderLock::try_take(folder.path())?;
/// assert!(first.is_some() && second.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// The name of the empty file that is locked. It stays in the folder afterwards.
    pub const FILE_NAME: &str = ".lock";

    /// Creates the folder if it is missing, and locks it. Returns `None` if someone else holds the lock.
    pub fn try_take(folder: &Path) -> Result<Option<Self>, FileError> {
        let open =
            |()| File::options().append(true).create(true).open(folder.join(Self::FILE_NAME));
        let file = fs::create_dir_all(folder).and_then(open);
        let file = file.map_err(|cause| FileError { path: folder.to_owned(), cause })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Some network file systems have no locks, which is no reason to refuse to work.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(Self { _file: file })),
        }
    }
}
