//! The game's end of the protocol. The package's `serve` is built on it.

use bt_evolve::{Declaration, Failure};
use pyo3::prelude::*;

use crate::errors::error;
use crate::experiment::Experiment;
use crate::trial::{Outcome, Trial};

#[pyclass(module = "btlab._native")]
pub(crate) struct Connection {
    connection: bt_evolve::Connection,
    experiment: Experiment,
}

#[pymethods]
impl Connection {
    /// `declaration` is JSON.
    #[staticmethod]
    fn open(py: Python<'_>, declaration: &str) -> PyResult<Option<Self>> {
        let declaration: Declaration = serde_json::from_str(declaration).map_err(error)?;
        let opened = py.detach(|| bt_evolve::Connection::open(&declaration)).map_err(error)?;
        opened
            .map(|connection| Ok(Self { experiment: Experiment::served(&connection)?, connection }))
            .transpose()
    }

    fn ask(&mut self, py: Python<'_>) -> PyResult<Option<Trial>> {
        let trial = py.detach(|| self.connection.ask()).map_err(error)?;
        Ok(trial.map(|trial| Trial { trial, experiment: self.experiment.clone() }))
    }

    fn tell(&mut self, py: Python<'_>, trial: &Trial, outcome: &Outcome) -> PyResult<()> {
        let outcome = outcome.of_trial(trial)?;
        py.detach(|| self.connection.tell(trial.trial.id(), Ok(outcome))).map_err(error)
    }

    fn fail(&mut self, py: Python<'_>, trial: &Trial, cause: &str) -> PyResult<()> {
        py.detach(|| self.connection.tell(trial.trial.id(), Err(Failure::new(cause))))
            .map_err(error)
    }
}
