//! The package's exceptions.

use std::fmt::Display;

use bt_evolve::Failure;
use pyo3::PyErr;
use pyo3::exceptions::PyException;

pyo3::create_exception!(btlab, Error, PyException, stub_doc!("Error"));
pyo3::create_exception!(btlab, TrialError, Error, stub_doc!("TrialError"));

pyo3::create_exception!(btlab, GameError, TrialError, stub_doc!("GameError"));

fn message(cause: impl Display) -> String {
    cause.to_string().trim_start_matches("error: ").to_owned()
}

pub(crate) fn error(cause: impl Display) -> PyErr {
    Error::new_err(message(cause))
}

pub(crate) fn of_failure(failure: Failure) -> PyErr {
    let new = if failure.is_fatal() { GameError::new_err } else { TrialError::new_err };
    new(failure.to_string())
}

pub(crate) fn of_search(cause: bt_evolve::Error) -> PyErr {
    match cause {
        bt_evolve::Error::Trial { failure, .. } if failure.is_fatal() => of_failure(failure),
        bt_evolve::Error::Trial { .. } | bt_evolve::Error::NoScores { .. } => {
            TrialError::new_err(message(cause))
        }
        bt_evolve::Error::RunExists(_) => {
            error(format!("{cause}\nhelp: go on with resume=True, or replace it with force=True"))
        }
        _ => error(cause),
    }
}
