//! An experiment with its game.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bt_evolve::fitness::Fitness;
use bt_evolve::{Connection, External, Loadable, Starter};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use survival_sim::Survival;

use crate::errors::error;
use crate::settings::{flatten, from_json};
use crate::tree::{Library, Tree};
use crate::world::launcher;

/// The path and the text of each of an experiment's files.
type Files = Vec<(String, String)>;

pub(crate) enum Game {
    Survival(Arc<Survival>),
    External(Box<External>),
    /// This program is the game, and knows only these settings and its own description.
    Served(serde_json::Value),
}

pub(crate) struct Loaded {
    pub experiment: bt_evolve::Experiment,
    pub game: Game,
    files: Files,
}

/// A worker gets the same experiment with every trial, and sets up its game once.
static LAST_UNPICKLED: Mutex<Option<Arc<Loaded>>> = Mutex::new(None);

#[doc = stub_doc!("Experiment")]
#[pyclass(module = "btlab", frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Experiment(pub Arc<Loaded>);

impl Experiment {
    fn of(experiment: bt_evolve::Experiment, game: Game) -> Self {
        let files = experiment
            .to_starter()
            .files()
            .map(|(path, text)| (path.into(), text.into()))
            .collect();
        Self(Arc::new(Loaded { experiment, game, files }))
    }

    fn load_survival(starter: Starter, file: Option<&Path>, settings: &[String]) -> PyResult<Self> {
        let (experiment, world) =
            bt_evolve::Experiment::load_over(starter, file, settings).map_err(error)?;
        Ok(Self::of(experiment, Game::Survival(Arc::new(world))))
    }

    fn load_external(starter: Starter, file: Option<&Path>, settings: &[String]) -> PyResult<Self> {
        let loaded =
            launcher().load_through(starter, file, settings, bt_evolve::Experiment::read_file);
        let (experiment, world) = loaded.map_err(error)?;
        Ok(Self::of(experiment, Game::External(world.into())))
    }

    pub(crate) fn served(connection: &Connection) -> PyResult<Self> {
        let description = connection.description().clone();
        let experiment =
            bt_evolve::Experiment::new(description, Default::default(), Fitness::new());
        Ok(Self::of(experiment, Game::Served(connection.settings().map_err(error)?)))
    }

    /// Returns the experiment, unless only btlab has the whole of it.
    pub(crate) fn whole(&self) -> PyResult<&bt_evolve::Experiment> {
        match self.0.game {
            Game::Served(_) => {
                Err(error("in `serve`, an experiment has only its `library` and its `game`"))
            }
            _ => Ok(&self.0.experiment),
        }
    }

    /// Loads another experiment for the same kind of game.
    pub(crate) fn with_settings_of(&self, other: &bt_evolve::Experiment) -> PyResult<Self> {
        let load = if self.is_survival() { Self::load_survival } else { Self::load_external };
        load(other.to_starter(), None, &[])
    }

    /// How often a game with a `world.command` has a failed trial played again.
    pub(crate) fn command_retries(&self) -> Option<u32> {
        let Game::External(world) = &self.0.game else { return None };
        Some(world.launch()?.retries())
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
        py.detach(|| Self::load_external(starter, file.as_deref(), &settings))
    }

    #[doc = stub_doc!("Experiment.survival")]
    #[staticmethod]
    #[pyo3(signature = (file=None, settings=None))]
    fn survival(
        py: Python<'_>,
        file: Option<PathBuf>,
        settings: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let settings = flatten(settings)?;
        py.detach(|| Self::load_survival(Survival::starter(), file.as_deref(), &settings))
    }

    #[doc = stub_doc!("Experiment.library")]
    #[getter]
    fn library(&self) -> Library {
        Library(self.0.experiment.description().role().library().clone())
    }

    #[doc = stub_doc!("Experiment.start")]
    #[getter]
    fn start(&self) -> PyResult<Tree> {
        Ok(Tree(self.whole()?.start().clone()))
    }

    #[doc = stub_doc!("Experiment.references")]
    #[getter]
    fn references<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = self.whole()?.references().map(|(name, tree)| (name, Tree(tree.clone())));
        pyo3::types::IntoPyDict::into_py_dict(all, py)
    }

    #[doc = stub_doc!("Experiment.game")]
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match &self.0.game {
            Game::External(world) => {
                from_json(py, &world.settings::<serde_json::Value>().map_err(error)?)
            }
            Game::Served(settings) => from_json(py, settings),
            Game::Survival(_) => Ok(PyDict::new(py).into_any()),
        }
    }

    #[doc = stub_doc!("Experiment.is_survival")]
    #[getter]
    fn is_survival(&self) -> bool {
        matches!(self.0.game, Game::Survival(_))
    }

    #[doc = stub_doc!("Experiment.has_command")]
    #[getter]
    fn has_command(&self) -> bool {
        self.command_retries().is_some()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (bool, Files))> {
        self.whole()?;
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        Ok((unpickle, (self.is_survival(), self.0.files.clone())))
    }

    #[staticmethod]
    fn _unpickle(py: Python<'_>, is_survival: bool, files: Files) -> PyResult<Self> {
        py.detach(|| {
            let mut last = LAST_UNPICKLED.lock().unwrap_or_else(PoisonError::into_inner);
            let loaded = match last.clone().filter(|loaded| loaded.files == files) {
                Some(same) => Self(same),
                None if is_survival => Self::load_survival(files.into_iter().collect(), None, &[])?,
                None => Self::load_external(files.into_iter().collect(), None, &[])?,
            };
            *last = Some(loaded.0.clone());
            Ok(loaded)
        })
    }
}
