//! Trials and outcomes, which can go to another process.

use pyo3::prelude::*;

use crate::errors::error;
use crate::experiment::Experiment;
use crate::tree::Tree;

#[doc = stub_doc!("Trial")]
#[pyclass(module = "btlab", frozen)]
pub(crate) struct Trial {
    pub trial: bt_evolve::Trial,
    #[doc = stub_doc!("Trial.experiment")]
    #[pyo3(get)]
    pub experiment: Experiment,
}

#[pymethods]
impl Trial {
    #[doc = stub_doc!("Trial.id")]
    #[getter]
    fn id(&self) -> u64 {
        self.trial.id().into()
    }

    #[doc = stub_doc!("Trial.seed")]
    #[getter]
    fn seed(&self) -> u64 {
        self.trial.seed()
    }

    #[doc = stub_doc!("Trial.seed32")]
    #[getter]
    fn seed32(&self) -> u32 {
        self.trial.seed32()
    }

    #[doc = stub_doc!("Trial.case")]
    #[getter]
    fn case(&self) -> &str {
        self.trial.case()
    }

    #[doc = stub_doc!("Trial.trees")]
    #[pyo3(signature = (role=None))]
    fn trees(&self, role: Option<&str>) -> PyResult<Vec<Tree>> {
        let role = self.experiment.role(role);
        self.experiment.0.experiment.description().find_role(role).map_err(error)?;
        let agents = self.trial.cast(role).into_iter().flat_map(|cast| cast.agents());
        Ok(agents.cloned().map(Tree).collect())
    }

    fn __repr__(&self) -> String {
        format!("<Trial {} of the case {:?} with the seed {}>", self.id(), self.case(), self.seed())
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Experiment, String))> {
        let json = serde_json::to_string(&self.trial).map_err(error)?;
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (self.experiment.clone(), json)))
    }

    #[staticmethod]
    fn _unpickle(experiment: Experiment, json: &str) -> PyResult<Self> {
        // A tree may be deeper than serde_json allows by default, and this reader lifts that limit.
        let source = bt_files::Source::new("<trial>", json);
        Ok(Self { trial: source.parse_json().map_err(error)?, experiment })
    }
}

// An outcome, with the [key](trial_key) of the trial that it belongs to.
#[doc = stub_doc!("Outcome")]
#[pyclass(module = "btlab", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Outcome(pub bt_evolve::Outcome, pub (u64, u64));

#[pymethods]
impl Outcome {
    #[doc = stub_doc!("Outcome.agent_steps")]
    #[getter]
    fn agent_steps(&self) -> u64 {
        self.0.agent_steps()
    }

    #[doc = stub_doc!("Outcome.records")]
    fn records(&self, role: &str) -> Vec<&[f64]> {
        self.0.records(role).collect()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let json = serde_json::to_string(&(&self.0, self.1)).map_err(error)?;
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (json,)))
    }

    #[staticmethod]
    fn _unpickle(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map(|(outcome, key)| Self(outcome, key)).map_err(error)
    }
}

impl Outcome {
    /// Returns the outcome to tell, unless it belongs to another trial.
    pub(crate) fn of_trial(&self, trial: &Trial) -> PyResult<bt_evolve::Outcome> {
        if self.1 != trial_key(&trial.trial) {
            return Err(error(format!("the outcome is not that of trial {}", trial.id())));
        }
        Ok(self.0.clone())
    }
}

/// A trial's id and seed, which tie an outcome to it.
pub(crate) fn trial_key(trial: &bt_evolve::Trial) -> (u64, u64) {
    (trial.id().into(), trial.seed())
}
