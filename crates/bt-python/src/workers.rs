//! The package's `Pool` as the workers of an executor.

use std::time::Duration;

use bt_evolve::{Error, Failure, Finished, Job, Workers};
use pyo3::prelude::*;

use crate::experiment::Experiment;
use crate::trial::{Outcome, Trial};

/// The most jobs at once. It is enough for a large cluster, and bounds what waits in its queue.
const MAX_JOBS: usize = 1024;

pub(crate) struct PoolWorkers {
    pub pool: Py<PyAny>,
    pub experiment: Experiment,
    /// The exception, such as Ctrl-C, that has stopped the run.
    pub exception: Option<PyErr>,
}

impl PoolWorkers {
    /// Returns the Python exception behind the error of a failed trial.
    pub(crate) fn cause_of(&self, py: Python<'_>, error: &Error) -> Option<PyErr> {
        let Error::Trial { trial, .. } = error else { return None };
        let errors = self.pool.bind(py).getattr("errors").ok()?;
        errors.get_item(u64::from(trial.id())).ok().map(PyErr::from_value)
    }

    fn call<T>(&mut self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(|py| call(self.pool.bind(py))).map_err(|exception| {
            self.exception.get_or_insert(exception);
            Error::Cancelled
        })
    }
}

impl Workers for PoolWorkers {
    fn capacity(&self) -> usize {
        MAX_JOBS
    }

    fn start(&mut self, job: Job, trial: &bt_evolve::Trial) -> Result<(), Error> {
        let trial = Trial { trial: trial.clone(), experiment: self.experiment.clone() };
        self.call(|pool| pool.call_method1("start", (job.id, trial, job.attempt)).map(drop))
    }

    fn wait(&mut self) -> Result<Vec<Finished>, Error> {
        if self.exception.is_some() {
            return Err(Error::Cancelled);
        }
        self.call(|pool| {
            let finished = |ended: PyResult<Bound<'_, PyAny>>| {
                let (job, trial, result, is_fatal): (_, Bound<'_, Trial>, Bound<'_, PyAny>, bool) =
                    ended?.extract()?;
                let outcome = match result.cast::<Outcome>() {
                    Ok(outcome) => Ok(outcome.get().of_trial(trial.get())?),
                    Err(_) if is_fatal => Err(Failure::fatal(result.extract::<String>()?)),
                    Err(_) => Err(Failure::new(result.extract::<String>()?)),
                };
                Ok(Finished { job, outcome })
            };
            pool.call_method0("wait")?.try_iter()?.map(finished).collect()
        })
    }

    fn time_out(&mut self, job: Job, limit: Duration) {
        _ = self
            .call(|pool| pool.call_method1("time_out", (job.id, limit.as_secs_f64())).map(drop));
    }

    fn abandon(&mut self, job: Job) -> bool {
        _ = self.call(|pool| pool.call_method1("abandon", (job.id,)).map(drop));
        true
    }
}
