//! Why a search cannot start or go on.

use std::path::PathBuf;
use std::{fmt, io};

use bt_files::{Diagnostic, Diagnostics, FileError};
use bt_world::{Failure, Trial, TrialId};

/// Why a search cannot start or go on. It displays as a message for people, like a [`Diagnostic`].
#[non_exhaustive]
pub enum Error {
    /// An experiment, a tree or a checkpoint is invalid.
    Input(Diagnostics),
    /// A trial failed, or its outcome had the wrong shape.
    #[non_exhaustive]
    Trial {
        /// The trial, with its seed and its trees.
        trial: Box<Trial>,
        /// What went wrong.
        failure: Failure,
    },
    /// No pending trial has this id: it was never asked for, or its outcome has been told already.
    UnknownTrial(TrialId),
    /// No tree of a generation had a finite score, though it was tried on several seeds.
    #[non_exhaustive]
    NoScores {
        /// The number of the generation.
        generation: usize,
        /// The seed of a trial in which a score was not finite.
        seed: Option<u64>,
        /// The measure that was not finite in that trial. If there is none, the weighted sum of the
        /// measures overflowed.
        measure: Option<String>,
    },
    /// The experiment differs from the one that a checkpoint was made with.
    #[non_exhaustive]
    Changed {
        /// The first key that differs.
        key: String,
        /// Its value in the checkpoint, if that is short.
        was: Option<String>,
    },
    /// A [`Cancellation`](crate::Cancellation) has stopped the trials. Nothing is lost, and the search can go on.
    Cancelled,
    /// This folder already holds a run.
    RunExists(PathBuf),
    /// This folder holds no run to resume.
    NoRun(PathBuf),
    /// Another process is running in this folder.
    Busy(PathBuf),
    /// This file or folder cannot be read or written.
    Io(PathBuf, io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Input(errors) => return errors.fmt(f),
            Self::Trial { failure, .. } if failure.is_fatal() => failure.to_string(),
            Self::Trial { trial, failure } => describe_failure(trial, failure),
            Self::UnknownTrial(id) => format!("trial {id} is not waiting for an outcome"),
            Self::NoScores { generation, seed, measure } => {
                let cause = match (seed, measure) {
                    (Some(seed), Some(name)) => {
                        format!("; for example, `{name}` is not finite with the seed {seed}")
                    }
                    (Some(seed), None) => {
                        format!("; for example, the points overflow with the seed {seed}")
                    }
                    (None, _) => String::new(),
                };
                format!("every score in generation {generation} is NaN or infinite{cause}")
            }
            Self::Changed { key, was } => {
                let was =
                    was.as_ref().map(|was| format!(", where it is {was}")).unwrap_or_default();
                format!("`{key}` differs from that of the run to be resumed{was}")
            }
            Self::Cancelled => "the trials were cancelled".to_owned(),
            Self::RunExists(folder) => format!("`{}` already holds a run", folder.display()),
            Self::NoRun(folder) => format!("`{}` holds no run to resume", folder.display()),
            Self::Busy(folder) => format!("another run is using `{}`", folder.display()),
            Self::Io(path, cause) => format!("cannot use `{}`: {cause}", path.display()),
        };
        Diagnostic::error(message).fmt(f)
    }
}

fn describe_failure(trial: &Trial, failure: &Failure) -> String {
    let (id, seed, case) = (trial.id(), trial.seed(), trial.case());
    let mut message = format!("trial {id} (seed {seed}, case `{case}`) failed: {failure}");
    for cast in trial.casts() {
        let (role, trees) = (cast.role(), cast.trees());
        message += &match trees.len() {
            1 => format!("\nThe tree of `{role}` was:"),
            count => format!("\nThe {count} trees of `{role}` were:"),
        };
        message.extend(trees.iter().map(|tree| format!("\n{tree}")));
    }
    message
}

// The same as `Display`, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<Diagnostics> for Error {
    fn from(errors: Diagnostics) -> Self {
        Self::Input(errors)
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error.into())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Diagnostic::error(failure.to_string()).into()
    }
}

impl From<FileError> for Error {
    fn from(FileError { path, cause }: FileError) -> Self {
        Self::Io(path, cause)
    }
}
