#![doc = include_str!("../README.md")]

mod diagnostic;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "write")]
mod lock;
mod portable;
#[cfg(feature = "csv")]
mod sheet;
mod source;
mod spelling;
pub mod typos;
#[cfg(feature = "write")]
mod write;

pub use diagnostic::{Diagnostic, DiagnosticKind, Diagnostics, excerpt};
#[cfg(feature = "write")]
pub use lock::FolderLock;
pub use portable::portable_name;
#[cfg(feature = "csv")]
pub use sheet::{Aggregate, Notation, Row, Sheet};
pub use source::{Location, Locator, MAX_FILE_BYTES, Source, read_bytes};
pub use spelling::{composed, is_same_name, look_up};
#[cfg(feature = "write")]
pub use write::{Draft, FileError, relative_path, resolve_path, write_file};

/// Like [`std::fs::canonicalize`], but on Windows it leaves out the prefix `\\?\`, which many programs cannot take.
pub fn canonicalize(path: impl AsRef<std::path::Path>) -> std::io::Result<std::path::PathBuf> {
    dunce::canonicalize(path)
}
