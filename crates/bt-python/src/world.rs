//! The games that can be played without a `play` function: the survival game, and one with a `world.command`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bt_evolve::{Driver, GameLog, Launcher};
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
    /// Without `threads`, each thread that calls `play` at the same time gets a copy of the game.
    #[new]
    fn new(py: Python<'_>, experiment: Experiment, threads: Option<usize>) -> PyResult<Self> {
        let driver = Driver::new(threads.unwrap_or(1)).map_err(error)?;
        let (world, log): (AnyWorld, _) = match &experiment.0.game {
            Game::Survival(world) => (world.clone(), None),
            Game::External(world) => {
                let copies = threads.map_or(usize::MAX, |_| driver.threads());
                let processes = launcher().processes(world, copies).map_err(of_failure)?;
                py.detach(|| processes.start()).map_err(of_failure)?;
                let log = processes.log().clone();
                (Arc::new(processes), Some(log))
            }
            Game::Served(_) => return Err(error("the experiment has no `world.command`")),
        };
        Ok(Self { driver, world: Mutex::new(Some(world)), log })
    }

    fn play(&self, py: Python<'_>, trial: &Trial) -> PyResult<Outcome> {
        play(py, &*self.get()?, trial)
    }

    fn log_into(&self, folder: PathBuf) -> PyResult<()> {
        self.log.iter().try_for_each(|log| log.write_into(&folder)).map_err(error)
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| *self.world.lock().unwrap_or_else(PoisonError::into_inner) = None);
    }
}

#[doc = stub_doc!("play_survival")]
#[pyfunction]
pub(crate) fn play_survival(py: Python<'_>, trial: &Trial) -> PyResult<Outcome> {
    let Game::Survival(world) = &trial.experiment.0.game else {
        return Err(error("the trial is not one of the survival game"));
    };
    play(py, &**world, trial)
}

fn play(py: Python<'_>, world: &dyn bt_evolve::World, trial: &Trial) -> PyResult<Outcome> {
    let outcome = py.detach(|| world.play(&trial.trial)).map_err(of_failure)?;
    Ok(Outcome(outcome, trial_key(&trial.trial)))
}
