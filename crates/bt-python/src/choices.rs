//! Choices between trees. The package's `Choices` is built on this.

use std::path::PathBuf;

use bt_evolve::chromosome::Source as Text;
use bt_evolve::{Choice, Taste};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::errors::{error, of_search};
use crate::experiment::Experiment;
use crate::settings::from_json;
use crate::source::Source;
use crate::trial::Trial;

#[pyclass(module = "btlab._native")]
pub(crate) struct ChoiceLog {
    choices: bt_evolve::Choices,
    taste: Taste,
}

impl ChoiceLog {
    fn learn(&mut self, py: Python<'_>) {
        self.taste = py.detach(|| self.choices.taste());
    }
}

#[pymethods]
impl ChoiceLog {
    #[new]
    fn new(py: Python<'_>, file: Option<PathBuf>) -> PyResult<Self> {
        let read = |file: PathBuf| bt_evolve::Choices::from_json(&Text::read(&file)?);
        let choices = file.map(read).transpose().map_err(error)?.unwrap_or_default();
        Ok(Self { taste: py.detach(|| choices.taste()), choices })
    }

    fn __len__(&self) -> usize {
        self.choices.choices().len()
    }

    fn save(&self, file: PathBuf) -> PyResult<()> {
        bt_files::write_file(&file, self.choices.to_json()).map_err(|cause| of_search(cause.into()))
    }

    fn breeding(&self, experiment: Experiment, trials: usize) -> PyResult<Source> {
        let liked = Vec::from_iter(self.choices.favourites(&self.taste).cloned());
        Source::breeding(experiment, &liked, trials)
    }

    fn add_trees(&mut self, py: Python<'_>, breeding: &Source) -> PyResult<usize> {
        let added = self.choices.add_trees(breeding.specimens(py)?);
        self.learn(py);
        Ok(added)
    }

    fn question(&self, experiment: Experiment, number: usize) -> PyResult<Option<(Trial, Trial)>> {
        let Some(pair) = self.taste.next_pair() else { return Ok(None) };
        let trials = self.choices.trials(experiment.whole()?, pair, number).map_err(of_search)?;
        Ok(Some(trials.map(|trial| Trial { trial, experiment: experiment.clone() }).into()))
    }

    fn choose(&mut self, py: Python<'_>, better: &str) -> PyResult<()> {
        let better = serde_json::from_value(better.into());
        let better =
            better.map_err(|_| error(r#"the answer must be "left", "right" or "neither""#))?;
        let [left, right] =
            self.taste.next_pair().ok_or_else(|| error("there is no question to answer"))?;
        self.choices.choose(Choice { left, right, better }).map_err(error)?;
        self.learn(py);
        Ok(())
    }

    fn take_back(&mut self, py: Python<'_>) {
        self.choices.take_back(self.__len__().saturating_sub(1));
        self.learn(py);
    }

    fn learned<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let words = self.taste.preferences().iter().map(ToString::to_string);
        let fitness =
            Value::from_iter(self.taste.fitness().terms().map(|(name, term)| (name, json!(term))));
        from_json(
            py,
            &json!({ "words": Vec::from_iter(words), "fitness": fitness, "certainty": self.taste.certainty() }),
        )
    }

    fn apply(&self, py: Python<'_>, experiment: Experiment) -> PyResult<Experiment> {
        let mut changed = experiment.whole()?.clone();
        changed.set_fitness(
            bt_evolve::Choices::fitness(&self.taste, changed.fitness()).map_err(error)?,
        );
        py.detach(|| experiment.with_settings_of(&changed))
    }
}
