//! Handles Ctrl-C during a command that can be resumed.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use bt_evolve::{Cancellation, Error};

use super::output::{note, program};

/// The exit code that a shell reports for a program that Ctrl-C has ended.
const EXIT_CODE: i32 = 130;

/// Whether another program runs this command through pipes, and so has no Ctrl-C to send.
static IS_PIPED: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_piped(is_piped: bool) {
    IS_PIPED.store(is_piped, Ordering::Relaxed);
}

pub(super) fn is_piped() -> bool {
    IS_PIPED.load(Ordering::Relaxed)
}

/// Does the work of a command, which gets a token that the first Ctrl-C cancels. If the work ends with
/// [`Error::Cancelled`], or Ctrl-C is pressed again, this prints how to resume and ends the program.
pub(crate) fn resumable<T>(
    command: &str,
    folder: &Path,
    work: impl FnOnce(Cancellation) -> Result<T, Error>,
) -> Result<T, Error> {
    let words = [&program(), command, "--out", &folder.to_string_lossy(), "--resume"].map(quote);
    let cancellation = Cancellation::default();
    let (token, same_words) = (cancellation.clone(), words.clone());
    if is_piped() {
        let token = token.clone();
        std::thread::spawn(move || {
            _ = std::io::stdin().read_line(&mut String::new());
            token.cancel();
        });
    }
    // If no handler can be set, Ctrl-C kills the program, which loses about a second of work.
    _ = ctrlc::set_handler(move || {
        if token.is_cancelled() {
            exit("Stopped at the last save", &same_words)
        }
        token.cancel();
        note(
            "\nStopping once the trials that have begun are over. To stop at once, press Ctrl-C again.",
        );
    });
    match work(cancellation) {
        Err(Error::Cancelled) => exit("Stopped and saved", &words),
        other => other,
    }
}

fn exit(state: &str, resume_command: &[String]) -> ! {
    note(format!("\n{state}. Go on with:\n    {}", resume_command.join(" ")));
    std::process::exit(EXIT_CODE)
}

fn quote(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if !cfg!(windows) => quoted.into_owned(),
        _ if word.contains(' ') => format!("\"{word}\""),
        _ => word.to_owned(),
    }
}
