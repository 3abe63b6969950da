//! What all commands share: terminal output, Ctrl-C, paths, and the rules for writing users' files.

pub(crate) mod destination;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod interrupt;
pub(crate) mod output;
pub(crate) mod paths;
pub(crate) mod progress;
pub(crate) mod text;

use std::path::Path;

use bt_chromosome::Diagnostic;
use bt_evolve::Error;

/// How many trials are played at once by default.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Makes an error that has only a message.
pub(crate) fn error(message: impl Into<String>) -> Error {
    Diagnostic::error(message).into()
}

/// Makes an error that also says what to do about it.
pub(crate) fn error_with_help(message: impl Into<String>, help: &str) -> Error {
    Diagnostic::error(message).with_help(help).into()
}

/// Makes an error about a file or folder. `problem` finishes the sentence that the path begins.
pub(crate) fn path_error(path: &Path, problem: &str, help: &str) -> Error {
    error_with_help(format!("`{}` {problem}", path.display()), help)
}
