//! How a game is started.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// How a game's program is started, and how long it may take. These are the keys of `[world]` that go with
/// `command`. It displays as the command.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    pub(crate) folder: PathBuf,
    /// The longest that a trial may take, and that the game may take to say hello.
    pub(crate) timeout: Duration,
    pub(crate) startup: Duration,
    pub(crate) retries: u32,
}

impl Launch {
    /// How often a failed trial is played again.
    pub fn retries(&self) -> u32 {
        self.retries
    }
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@".contains(c);
        let shown = |word: &String| match !word.is_empty() && word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("{word:?}"),
        };
        let words = [&self.program].into_iter().chain(&self.arguments);
        f.write_str(&Vec::from_iter(words.map(shown)).join(" "))
    }
}
