//! Explains what is wrong with an experiment's TOML, in words that its author knows.

use bt_files::{Diagnostic, Source};
use toml::Table;

/// The offset of a fault in the syntax, and its likely cause.
pub(super) fn syntax_error(source: &Source, error: &toml::de::Error) -> (usize, Diagnostic) {
    let offset = error.span().map_or(0, |span| span.start);
    (offset, source.syntax_error(offset, &format!("this is not valid TOML: {}", error.message())))
}

/// Whether a setting's value is meant as a list, a table or quoted text, and has a mistake that can
/// be named. `line` is the whole setting as TOML.
pub(super) fn is_mistyped_toml(value: &str, line: &Source) -> bool {
    let is_enclosed =
        |&(open, close): &(char, char)| value.starts_with(open) && value.ends_with(close);
    let has_known_cause = |error| syntax_error(line, &error).1.help().is_some();
    [('[', ']'), ('{', '}'), ('"', '"')].iter().any(is_enclosed)
        && line.text().parse::<Table>().is_err_and(has_known_cause)
}

/// Explains why the file at a path cannot be found, if a backslash in the path is the likely cause.
pub(super) fn blame_backslash(error: Diagnostic, path: &str) -> Diagnostic {
    const HELP: &str = "write the path with `/`, which works on every system";
    if error.location().is_some() {
        // The file was found.
        error
    } else if path.contains(char::is_control) {
        let message = format!(
            "in the path {path:?}, a backslash and the letter after it stand for a control character"
        );
        Diagnostic::error(message).with_help(HELP)
    } else if path.contains('\\') && !cfg!(windows) {
        error.with_help(format!("a backslash separates folders only on Windows; {HELP}"))
    } else {
        error
    }
}

/// Returns an error with another message and the same help, but without a location.
pub(super) fn reworded(error: &Diagnostic, message: &str) -> Diagnostic {
    error.help().into_iter().fold(Diagnostic::error(message), Diagnostic::with_help)
}
