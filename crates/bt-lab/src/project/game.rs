//! Decides which world an experiment gets. Every other module sees that world only as a `dyn World`.

use std::path::Path;

use bt_chromosome::{Diagnostic, Diagnostics, Source};
use bt_evolve::{Experiment, External, Loadable, Starter, World};

use super::home;
use super::trees::Libraries;

/// A world whose type is known only at run time.
pub(crate) type AnyWorld = dyn World + Send;

/// An experiment, and the world that plays its trials.
pub(crate) type Loaded = (Experiment, Box<AnyWorld>);

/// Supplies the text of an experiment's files in place of the disk.
type Reader<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

type Loading<T> = Result<T, Diagnostics>;

/// The game that is compiled into this program: a [`Loadable`] with its type erased.
#[derive(Clone, Copy)]
#[cfg_attr(not(all(feature = "studio", feature = "survival")), allow(dead_code))]
pub(crate) struct Game {
    /// Returns the files of the built-in experiment.
    pub starter: fn() -> Starter,
    /// Returns the values that an editor can offer for a key of `[world]`.
    pub choices: fn(&str) -> Vec<String>,
    /// Loads an experiment file, or without one the built-in experiment. The settings override it.
    pub load: fn(Option<&Path>, &[String]) -> Loading<Loaded>,
    /// Loads an experiment whose files are all in memory.
    pub load_files: fn(Starter, &[String]) -> Loading<Loaded>,
    /// Loads an experiment file, with the reader supplying the text of every file.
    pub load_through: fn(&Path, &[String], Reader) -> Loading<Loaded>,
    libraries: fn(Option<&Path>, &[String]) -> Loading<Libraries>,
}

impl Game {
    pub(crate) fn of<W: Loadable>() -> Self {
        Self {
            starter: W::starter,
            choices: W::choices,
            load: |file, settings| Experiment::load(file, settings).map(erase::<W>),
            load_files: |files, settings| {
                Experiment::load_over(files, None, settings).map(erase::<W>)
            },
            load_through: |file, settings, read| {
                Experiment::load_through(W::starter(), Some(file), settings, read).map(erase::<W>)
            },
            libraries: libraries::<W>,
        }
    }

    /// Loads the world alone, so that a mistake in a start tree does not stop that tree from being checked.
    /// This also works for a game in another engine.
    pub(super) fn libraries(self, file: Option<&Path>, settings: &[String]) -> Loading<Libraries> {
        match (self.libraries)(file, settings) {
            Err(_) if is_external(file) => {
                Ok(Libraries { is_foreign: true, ..libraries::<External>(file, settings)? })
            }
            compiled_in => compiled_in,
        }
    }
}

fn erase<W: Loadable>((experiment, world): (Experiment, W)) -> Loaded {
    (experiment, Box::new(world))
}

fn libraries<W: Loadable>(file: Option<&Path>, settings: &[String]) -> Loading<Libraries> {
    let (world, files) = Experiment::load_world::<W>(file, settings)?;
    Ok(Libraries { files, ..Libraries::of_game(&world.describe()) })
}

/// Whether an experiment names a node library, as the experiment of a game in another engine does.
pub(super) fn is_external(file: Option<&Path>) -> bool {
    let keys = file.and_then(home::keys).unwrap_or_default();
    keys.get("world").is_some_and(|world| world.get("nodes").is_some())
}
