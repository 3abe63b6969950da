//! The games that can be played without a `play` function: the survival game, and one with a `world.command`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bt_evolve::{Driver, GameLog, Launcher, Processes};
use pyo3::prelude::*;

use crate::errors::{error, of_failure};
use crate::experiment::{Experiment, Game};
use crate::trial::{Outcome, Trial, trial_key};

pub(crate) fn launcher() -> Launcher {
    Launcher::new(GameLog::new(|notice| _ = writeln!(std::io::stderr(), "{notice}")))
}

type AnyWorld = Arc<dyn bt_evolve::World + Send>;

/// A game that is ready for trials, with the threads that play them.
#[pyclass(module = "btlab._native", frozen)]
pub(crate) struct World {
    pub driver: Driver,
    /// `None` once it is closed.
    world: Mutex<Option<AnyWorld>>,
    log: Option<GameLog>,
}

impl World {
    pub(crate) fn get(&self) -> PyResult<AnyWorld> {
        let world = self.world.lock().unwrap_or_else(PoisonError::into_inner).clone();
        world.ok_or_else(|| error("the game has been closed"))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python<'_>, experiment: Experiment, threads: usize) -> PyResult<Self> {
        let driver = Driver::new(threads).map_err(error)?;
        let (world, log): (AnyWorld, _) = match &experiment.0.game {
            Game::Survival(world) => (world.clone(), None),
            _ => {
                let processes = processes(&experiment, driver.threads())?;
                py.detach(|| processes.start()).map_err(of_failure)?;
                let log = processes.log().clone();
                (Arc::new(processes), Some(log))
            }
        };
        Ok(Self { driver, world: Mutex::new(Some(world)), log })
    }

    fn log_into(&self, folder: PathBuf) -> PyResult<()> {
        self.log.iter().try_for_each(|log| log.write_into(&folder)).map_err(error)
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| *self.world.lock().unwrap_or_else(PoisonError::into_inner) = None);
    }
}

fn processes(experiment: &Experiment, copies: usize) -> PyResult<Processes> {
    let Game::External(world) = &experiment.0.game else {
        return Err(error("the experiment has no `world.command`"));
    };
    launcher().processes(world, copies).map_err(of_failure)
}

#[pyfunction]
pub(crate) fn play_survival(py: Python<'_>, trial: &Trial) -> PyResult<Outcome> {
    let Game::Survival(world) = &trial.experiment.0.game else {
        return Err(error("the trial is not one of the survival game"));
    };
    play(py, &**world, trial)
}

/// Each thread that calls it at the same time gets a copy of the game.
#[pyfunction]
pub(crate) fn play_command(py: Python<'_>, trial: &Trial) -> PyResult<Outcome> {
    let kept = &trial.experiment.0.processes;
    let unused =
        kept.get().is_none().then(|| processes(&trial.experiment, usize::MAX)).transpose()?;
    play(py, kept.get_or_init(|| unused.expect("it has been made if there was none")), trial)
}

fn play(py: Python<'_>, world: &dyn bt_evolve::World, trial: &Trial) -> PyResult<Outcome> {
    let outcome = py.detach(|| world.play(&trial.trial)).map_err(of_failure)?;
    Ok(Outcome(outcome, trial_key(&trial.trial)))
}
