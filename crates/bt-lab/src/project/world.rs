//! An experiment's world, from when it is loaded until it plays. Every other module sees it only as a `dyn World`.

use std::path::Path;
use std::sync::Arc;

use bt_evolve::{Error, Experiment, External, GameLog, Launcher, World};

use crate::support::output::note;

/// A world whose type is known only at run time.
pub(crate) type AnyWorld = dyn World + Send;

/// An experiment, and the world that plays its trials.
pub(crate) type Loaded = (Experiment, LoadedWorld);

pub(crate) enum LoadedWorld {
    CompiledIn(Arc<AnyWorld>),
    External(Box<External>, Arc<Launcher>),
}

/// A world that is ready for trials.
pub(crate) struct StartedWorld {
    pub world: Arc<AnyWorld>,
    /// The output of a game in another process.
    pub log: Option<GameLog>,
}

/// Makes a launcher that tells the user on stderr what it starts, and what fails.
pub(crate) fn launcher() -> Arc<Launcher> {
    Arc::new(Launcher::new(GameLog::new(|notice| note(notice))))
}

impl LoadedWorld {
    /// Starts the first of at most `copies` processes, if the game has any.
    pub(crate) fn start(self, copies: usize) -> Result<StartedWorld, Error> {
        match self {
            Self::CompiledIn(world) => Ok(StartedWorld { world, log: None }),
            Self::External(world, launcher) => {
                let processes = launcher.processes(&world, copies)?;
                processes.start()?;
                Ok(StartedWorld { log: Some(processes.log().clone()), world: Arc::new(processes) })
            }
        }
    }
}

impl StartedWorld {
    /// Sends the game's output to a run folder.
    pub(crate) fn log_into(&self, folder: &Path) -> Result<(), Error> {
        self.log.iter().try_for_each(|log| log.write_into(folder))
    }
}
