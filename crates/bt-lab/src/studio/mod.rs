//! The studio: a server that holds a project, and the page that shows it.
//!
//! All state is here and none in the page, so closing a tab loses nothing. The page sends a command, and
//! gets back a view of the whole project. Scoring, evolution and live games each have a thread.

mod buffers;
mod command;
mod draft;
mod editor;
mod evolution;
mod folder;
mod graft;
mod guard;
mod launch;
mod lesson;
mod live;
mod outline;
mod palette;
mod project;
mod scores;
mod secret;
mod server;
mod settings;
mod setup;
mod shelf;
mod stage;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bt_chromosome::Diagnostic;
use bt_evolve::Error;
pub(crate) use project::Project;
pub(crate) use server::Server;
pub(crate) use setup::Game;

const EXPERIMENT: &str = "experiment.toml";

fn refusal(message: impl Into<String>) -> Error {
    Diagnostic::error(message).into()
}

/// A panic in a game's code must not lock the designer out of unsaved work.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
