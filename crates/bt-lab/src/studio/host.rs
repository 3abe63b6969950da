//! Keeps the processes of a game with a `world.command` running while the experiment is edited.

use std::sync::{Arc, Mutex};

use bt_evolve::{Launcher, Processes};

use super::lock;
use crate::project::{LoadedWorld, StartedWorld, launcher};

pub(super) struct Host {
    pub launcher: Arc<Launcher>,
    /// How many trials are played at once.
    pub threads: usize,
    running: Mutex<Option<Arc<Processes>>>,
    /// Those that have been replaced. A run may still be playing in them.
    replaced: Mutex<Vec<Arc<Processes>>>,
}

impl Host {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            launcher: launcher(),
            threads,
            running: Mutex::default(),
            replaced: Mutex::default(),
        }
    }

    /// Returns the world to play in, without waiting for a game to start. A game without a command fails each trial
    /// with a message that says so.
    pub(super) fn open(&self, world: LoadedWorld) -> StartedWorld {
        let world = match world {
            LoadedWorld::CompiledIn(world) => return StartedWorld { world, log: None },
            LoadedWorld::External(world, _) => world,
        };
        let Ok(new) = self.launcher.processes(&world, self.threads) else {
            return StartedWorld { world: Arc::new(*world), log: None };
        };
        let mut running = lock(&self.running);
        lock(&self.replaced).extend(running.take_if(|old| !old.is_like(&new)));
        let processes = running.get_or_insert(Arc::new(new)).clone();
        StartedWorld { log: Some(processes.log().clone()), world: processes }
    }

    /// Makes the next world start its game anew.
    pub(super) fn restart(&self) {
        self.launcher.forget();
        let old = lock(&self.running).take();
        lock(&self.replaced).extend(old);
    }

    /// Ends the trials of games that have been replaced, so that one that hangs holds up no score.
    pub(super) fn close_replaced(&self) {
        lock(&self.replaced).drain(..).for_each(|old| old.close());
    }
}
