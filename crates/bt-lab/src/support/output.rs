//! What commands print. Results go to stdout, and all else to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use bt_chromosome::Diagnostic;
use bt_evolve::Error;

/// A command's result, for people and for programs.
pub(crate) struct Output {
    pub text: String,
    pub json: serde_json::Value,
    /// Whether all was well. If not, the command has said why on stderr.
    pub ok: bool,
}

impl Output {
    pub(crate) fn new(text: String, json: serde_json::Value) -> Self {
        Self { text, json, ok: true }
    }

    pub(crate) fn print(self, as_json: bool) -> Result<ExitCode, Error> {
        let text = if as_json { format!("{:#}\n", self.json) } else { self.text };
        match io::stdout().write_all(text.as_bytes()) {
            // A reader such as `head` may well stop early.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(format!("cannot print the result: {cause}")).into())
            }
            _ => Ok(if self.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        }
    }
}

/// Prints a line to stderr. Unlike `eprintln!`, it does not panic when that is closed.
pub(crate) fn note(text: &impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a warning to stderr.
pub(crate) fn warn(text: &str) {
    note(&format!("warning: {text}"));
}

/// A count and its noun, such as "1 node" or "7 nodes".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The program as it was called.
pub(crate) fn program() -> String {
    std::env::args_os().next().map_or("btlab".into(), |word| word.to_string_lossy().into_owned())
}
