//! Atomic writes: a file gets all of its new content, or stays as it was.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};

use tempfile::{NamedTempFile, TempPath};

/// The operating system has refused an operation on a file or a folder.
#[derive(Debug)]
pub struct FileError {
    /// The path as the caller gave it.
    pub path: PathBuf,
    /// The operating system's error.
    pub cause: io::Error,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot write `{}`: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for FileError {}

/// Writes a file atomically, whether or not it exists. See [`Draft::overwriting`].
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    Draft::overwriting(path, content)?.commit()
}

/// The complete new content of a file, held in a temporary file beside it.
///
/// The file itself changes only on [`commit`](Self::commit), in one step. Dropping a draft deletes the
/// temporary file. Each constructor creates any missing folders.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("scores.csv");
/// let draft = bt_files::Draft::creating(&path, "map,score\n")?;
/// assert!(!path.exists());
/// draft.commit()?;
/// assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Draft {
    /// The path as the caller gave it, which errors show.
    path: PathBuf,
    target: PathBuf,
    file: NamedTempFile,
    mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Create,
    Replace,
    Overwrite,
}

impl Draft {
    /// Drafts a new file. Committing fails if the file exists by then.
    pub fn creating(path: &Path, content: impl AsRef<[u8]>) -> Result<Self, FileError> {
        Self::new(path, content.as_ref(), Mode::Create)
    }

    /// Drafts new content for a user's existing file. A symbolic link is followed, the file keeps its
    /// permissions, and a read-only file is refused.
    pub fn replacing(path: &Path, content: impl AsRef<[u8]>) -> Result<Self, FileError> {
        Self::new(path, content.as_ref(), Mode::Replace)
    }

    /// Drafts a file that the program owns, and that replaces whatever is at the path, even a link.
    ///
    /// The temporary file is always `NAME.part`, so one that a killed program left behind is cleaned up
    /// by the next write.
    pub fn overwriting(path: &Path, content: impl AsRef<[u8]>) -> Result<Self, FileError> {
        Self::new(path, content.as_ref(), Mode::Overwrite)
    }

    fn new(path: &Path, content: &[u8], mode: Mode) -> Result<Self, FileError> {
        let target = if mode == Mode::Overwrite { path.to_owned() } else { resolve_path(path) };
        match write_beside(&target, content, mode) {
            Ok(file) => Ok(Self { path: path.to_owned(), target, file, mode }),
            Err(cause) => Err(FileError { path: path.to_owned(), cause }),
        }
    }

    /// Moves the new content into place.
    pub fn commit(self) -> Result<(), FileError> {
        let moved = match self.mode {
            Mode::Create => self.file.persist_noclobber(self.target),
            Mode::Replace | Mode::Overwrite => self.file.persist(self.target),
        };
        moved.map(drop).map_err(|failure| FileError { path: self.path, cause: failure.error })
    }

    /// Commits several drafts. If one fails, the new files that the others have created are deleted again.
    pub fn commit_all(mut drafts: Vec<Self>) -> Result<(), FileError> {
        // Creating a file can be undone and replacing one cannot, so new files come first.
        drafts.sort_by_key(|draft| draft.mode != Mode::Create);
        let mut created = Vec::new();
        for draft in drafts {
            let (target, mode) = (draft.target.clone(), draft.mode);
            if let Err(error) = draft.commit() {
                created.iter().for_each(|file| _ = fs::remove_file(file));
                return Err(error);
            }
            if mode == Mode::Create {
                created.push(target);
            }
        }
        Ok(())
    }
}

fn write_beside(target: &Path, content: &[u8], mode: Mode) -> io::Result<NamedTempFile> {
    let (folder, part) = (target.parent().unwrap_or(target), target.with_added_extension("part"));
    fs::create_dir_all(folder)?;
    // `tempfile` would make the file private. This way it gets the permissions of any new file.
    let mut file = if mode == Mode::Overwrite {
        // A leftover may be a link, which must not be followed.
        _ = fs::remove_file(&part);
        NamedTempFile::from_parts(fs::File::create_new(&part)?, TempPath::try_from_path(part)?)
    } else {
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?
    };
    if mode == Mode::Replace {
        let permissions = fs::metadata(target)?.permissions();
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(content)?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// Returns the path from a folder to a place. Both must be absolute, as [`resolve_path`] makes them.
pub fn relative_path(place: &Path, folder: &Path) -> PathBuf {
    let way_from = |(steps, above): (usize, &Path)| {
        let down = place.strip_prefix(above).ok()?.components();
        Some(std::iter::repeat_n(Component::ParentDir, steps).chain(down).collect())
    };
    folder.ancestors().enumerate().find_map(way_from).unwrap_or_else(|| place.to_owned())
}

/// Makes a path absolute and follows its symbolic links. Unlike [`fs::canonicalize`], it also works for a
/// path that does not exist yet.
pub fn resolve_path(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for part in std::env::current_dir().unwrap_or_default().join(path).components() {
        match part {
            Component::ParentDir => _ = place.pop(),
            Component::Normal(name) => {
                place.push(name);
                place = crate::canonicalize(&place).unwrap_or(place);
            }
            root => place.push(root),
        }
    }
    place
}
