//! Says what is wrong with an experiment's TOML in the words of those who type it.

use bt_chromosome::{Diagnostic, Source};
use toml::Table;

/// The offset of a fault in the syntax, and its likely cause.
pub(super) fn syntax_error(source: &Source, error: &toml::de::Error) -> (usize, Diagnostic) {
    let offset = error.span().map_or(0, |span| span.start);
    (offset, source.syntax_error(offset, &format!("this is not valid TOML: {}", error.message())))
}

/// Whether a setting's value is meant as a list, a table or quoted text, and has a slip that can be named.
/// `line` is the setting as TOML.
pub(super) fn is_mistyped_toml(value: &str, line: &Source) -> bool {
    let is_enclosed =
        |&(open, close): &(char, char)| value.starts_with(open) && value.ends_with(close);
    let has_known_cause = |error| syntax_error(line, &error).1.help().is_some();
    [('[', ']'), ('{', '}'), ('"', '"')].iter().any(is_enclosed)
        && line.text().parse::<Table>().is_err_and(has_known_cause)
}

/// The error for a value that serde has refused with this message.
pub(super) fn value_error(message: &str) -> Diagnostic {
    let words = [
        ("usize", "a whole number from 0 up"),
        ("u64", "a whole number from 0 up"),
        ("f64", "a number"),
        ("a sequence", "a list in square brackets"),
    ];
    let message = words.into_iter().fold(message.to_owned(), |message, (rust, plain)| {
        message.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    });
    let error = Diagnostic::from_serde(&message);
    if message.starts_with("invalid type: floating point") && message.contains("a whole number") {
        error.with_help(
            "a point begins decimals; write a whole number with no marks between thousands",
        )
    } else if message.contains("expected fewer elements") {
        error.with_help("each comma begins another item, so write decimals with a point")
    } else {
        error
    }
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

/// An error with another message and the same help, and no place yet.
pub(super) fn reworded(error: &Diagnostic, message: &str) -> Diagnostic {
    error.help().into_iter().fold(Diagnostic::error(message), Diagnostic::with_help)
}
