//! A game in another process: starting copies of it, and having them play trials.

mod command;
mod family;
mod game_process;
mod listener;
mod log;
mod processes;

pub(crate) use game_process::GameProcess;
pub use log::GameLog;
pub use processes::Processes;

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Launch;

/// Nothing that is locked here is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
