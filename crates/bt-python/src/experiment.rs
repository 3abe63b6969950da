//! An experiment with its game.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bt_evolve::{External, Loadable, Starter};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use survival_sim::Survival;

use crate::errors::error;
use crate::settings::{flatten, from_json};
use crate::tree::{Library, Tree};

/// The path and the text of each of an experiment's files.
type Files = Vec<(String, String)>;

#[allow(clippy::large_enum_variant, reason = "an experiment has one, behind an `Arc`")]
pub(crate) enum Game {
    Survival(Survival),
    External(External),
}

pub(crate) struct Loaded {
    pub experiment: bt_evolve::Experiment,
    pub game: Game,
    files: Files,
}

/// A worker gets the same experiment with every trial, and sets up its game once.
static LAST_UNPICKLED: Mutex<Option<Arc<Loaded>>> = Mutex::new(None);

#[pyclass(module = "btlab", frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Experiment(pub Arc<Loaded>);

impl Experiment {
    fn load<W: Loadable>(
        game: fn(W) -> Game,
        starter: Starter,
        file: Option<&Path>,
        settings: &[String],
    ) -> PyResult<Self> {
        let (experiment, world) =
            bt_evolve::Experiment::load_over(starter, file, settings).map_err(error)?;
        let starter = experiment.to_starter();
        let files = starter.files().map(|(path, text)| (path.into(), text.into())).collect();
        Ok(Self(Arc::new(Loaded { experiment, game: game(world), files })))
    }

    /// Returns the named role, or else the main one.
    pub(crate) fn role<'a>(&'a self, named: Option<&'a str>) -> &'a str {
        named.unwrap_or(self.0.experiment.description().role().name())
    }
}

#[pymethods]
impl Experiment {
    #[new]
    #[pyo3(signature = (file=None, settings=None, *, library=None, start=None))]
    fn new(
        py: Python<'_>,
        file: Option<PathBuf>,
        settings: Option<&Bound<'_, PyDict>>,
        library: Option<&Library>,
        start: Option<&Tree>,
    ) -> PyResult<Self> {
        let given = [
            library.map(|library| ("world.nodes", "nodes.kdl", library.0.to_string())),
            start.map(|tree| ("evolution.start", "start.kdl", tree.0.to_string())),
        ];
        let given = given.iter().flatten();
        let keys =
            String::from_iter(given.clone().map(|(key, path, _)| format!("{key} = '{path}'\n")));
        let starter =
            given.fold(Starter::new(&keys), |all, (_, path, text)| all.with_file(path, text));
        let settings = flatten(settings)?;
        py.detach(|| Self::load(Game::External, starter, file.as_deref(), &settings))
    }

    #[staticmethod]
    #[pyo3(signature = (file=None, settings=None))]
    fn survival(
        py: Python<'_>,
        file: Option<PathBuf>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let settings = flatten(settings)?;
        py.detach(|| Self::load(Game::Survival, Survival::starter(), file.as_deref(), &settings))
    }

    #[getter]
    fn library(&self) -> Library {
        Library(self.0.experiment.description().role().library().clone())
    }

    #[getter]
    fn start(&self) -> Tree {
        Tree(self.0.experiment.start().clone())
    }

    #[getter]
    fn references<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = self.0.experiment.references().map(|(name, tree)| (name, Tree(tree.clone())));
        pyo3::types::IntoPyDict::into_py_dict(all, py)
    }

    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.0.game {
            Game::External(world) => {
                from_json(py, &world.settings::<serde_json::Value>().map_err(error)?)
            }
            Game::Survival(_) => Ok(PyDict::new(py).into_any()),
        }
    }

    #[getter]
    fn is_survival(&self) -> bool {
        matches!(self.0.game, Game::Survival(_))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (bool, Files))> {
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        Ok((unpickle, (self.is_survival(), self.0.files.clone())))
    }

    #[staticmethod]
    fn _unpickle(py: Python<'_>, is_survival: bool, files: Files) -> PyResult<Self> {
        py.detach(|| {
            let mut last = LAST_UNPICKLED.lock().unwrap_or_else(PoisonError::into_inner);
            let loaded = match last.clone().filter(|loaded| loaded.files == files) {
                Some(same) => Self(same),
                None if is_survival => {
                    Self::load(Game::Survival, files.into_iter().collect(), None, &[])?
                }
                None => Self::load(Game::External, files.into_iter().collect(), None, &[])?,
            };
            *last = Some(loaded.0.clone());
            Ok(loaded)
        })
    }
}
