//! Ctrl-C during a command that can be resumed.
//!
//! From then on every trial fails at once, and a run saves itself whenever a trial fails.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use bt_evolve::{Description, Error, Failure, Outcome, Trial, World};

use crate::support::output::{note, program};

/// What a shell reports for a program that Ctrl-C has ended.
const EXIT_CODE: i32 = 130;

static PRESSED: AtomicBool = AtomicBool::new(false);

pub(crate) fn is_pressed() -> bool {
    PRESSED.load(Ordering::Relaxed)
}

/// Does the work of a command. If Ctrl-C cuts it short, this says how to go on and ends the program.
pub(crate) fn resumable<T>(
    command: &str,
    folder: &Path,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let words = [&program(), command, "--out", &folder.to_string_lossy(), "--resume"].map(quote);
    let line = words.join(" ");
    let same_line = line.clone();
    // Without a handler, Ctrl-C kills the program, which loses about a second of work.
    _ = ctrlc::set_handler(move || {
        if PRESSED.swap(true, Ordering::Relaxed) {
            leave("Stopped at the last save", &same_line)
        }
    });
    match work() {
        Err(Error::Trial { .. }) if is_pressed() => leave("Stopped and saved", &line),
        other => other,
    }
}

fn leave(state: &str, line: &str) -> ! {
    note(format!("\n{state}. Go on with:\n    {line}"));
    std::process::exit(EXIT_CODE)
}

fn quote(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if !cfg!(windows) => quoted.into_owned(),
        _ if word.contains(' ') => format!("\"{word}\""),
        _ => word.to_owned(),
    }
}

/// A world that plays no more once Ctrl-C has been pressed.
pub(crate) struct Interruptible<'a, W: ?Sized>(pub &'a W);

impl<W: World + ?Sized> World for Interruptible<'_, W> {
    fn describe(&self) -> Description {
        self.0.describe()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        if is_pressed() {
            return Err(Failure::new("interrupted"));
        }
        self.0.play(trial)
    }
}
