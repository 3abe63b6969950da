//! Prints what commands have to say. Results go to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use bt_evolve::Error;

use super::error;

/// A command's result, as text for people and as JSON for programs.
pub(crate) struct Output {
    pub text: String,
    pub json: serde_json::Value,
    /// Whether the command succeeded. If not, it has already said why on stderr.
    pub ok: bool,
}

impl Output {
    pub(crate) fn new(text: String, json: serde_json::Value) -> Self {
        Self { text, json, ok: true }
    }

    pub(crate) fn print(self, as_json: bool) -> Result<ExitCode, Error> {
        let text = if as_json { format!("{:#}\n", self.json) } else { self.text };
        match io::stdout().write_all(text.as_bytes()) {
            // A reader such as `head` may close the pipe early, which is not an error.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(error(format!("cannot print the result: {cause}")))
            }
            _ => Ok(if self.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        }
    }
}

/// Prints a line to stderr. Unlike `eprintln!`, it does not panic when stderr is closed.
pub(crate) fn note(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Prints a warning to stderr.
pub(crate) fn warn(text: impl Display) {
    note(format!("warning: {text}"));
}

/// Returns the program's name as the user typed it.
pub(crate) fn program() -> String {
    std::env::args_os().next().map_or("btlab".into(), |word| word.to_string_lossy().into_owned())
}
