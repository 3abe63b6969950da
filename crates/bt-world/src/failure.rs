//! Why a trial could not be played.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::replay::MAX_FRAMES;

/// Why a trial could not be played. `?` converts any error into a failure, and a failure into a
/// boxed error.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Failure {
    message: String,
    #[serde(skip)]
    is_fatal: bool,
}

impl Failure {
    /// Makes a failure with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_fatal: false }
    }

    /// Makes a failure that no tree is to blame for and that no retry would mend, such as that of a game that cannot be
    /// started. It ends a run at once.
    pub fn fatal(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_fatal: true }
    }

    /// Whether it is [fatal](Self::fatal).
    pub fn is_fatal(&self) -> bool {
        self.is_fatal
    }

    /// The failure of a stepped episode that is still going after [`MAX_FRAMES`] frames.
    pub fn endless_episode() -> Self {
        Self::new(format!("the episode has not ended after {MAX_FRAMES} frames"))
    }

    /// Runs a world's code, and turns a panic in it into a failure.
    pub fn catch<T>(play: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Self::new(format!("the world panicked: {text}")))
        })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}

impl From<Failure> for Box<dyn std::error::Error + Send + Sync> {
    fn from(failure: Failure) -> Self {
        failure.message.into()
    }
}

impl From<Failure> for Box<dyn std::error::Error> {
    fn from(failure: Failure) -> Self {
        failure.message.into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// The same as `Display`, because this is what a failing `main` shows.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
