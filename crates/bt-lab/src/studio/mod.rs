//! The studio: a server that holds a project, and the page that shows it.
//!
//! All lasting state is on the server, so closing a tab loses nothing. The page sends an action, and gets back a
//! view of the whole project. Scoring, evolution and live games each have a thread.

mod actions;
mod catalog;
mod choosing;
mod command;
mod draft;
mod editor;
mod evolution;
mod files;
mod folder;
mod graft;
mod guard;
mod host;
mod known;
mod launch;
mod lesson;
mod live_actions;
mod live_game;
mod outline;
mod palette;
mod project;
mod routes;
mod runs;
mod scores;
mod server;
mod settings;
mod setup;
mod shortlist;
#[cfg(test)]
mod tests;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use command::Studio;
use project::Project;

const EXPERIMENT: &str = bt_evolve::Starter::EXPERIMENT_FILE;

/// Locks a mutex even if it is poisoned. A panic in a game's code must not cut the designer off from unsaved
/// work.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
