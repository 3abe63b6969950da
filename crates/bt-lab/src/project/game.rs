//! Decides which world an experiment gets. Every other module sees that world only as a `dyn World`.

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Source};
use bt_evolve::{Description, Experiment, External, Loadable, Starter, World};

use super::home;

/// A world whose type is known only at run time.
pub(crate) type AnyWorld = dyn World + Send;

/// An experiment, and the world that plays its trials.
pub(crate) type Loaded = (Experiment, Box<AnyWorld>);

/// Supplies the text of an experiment's files in place of the disk.
type Reader<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

type Load = fn(Starter, Option<&Path>, &[String], Option<Reader>) -> Result<Loaded, Diagnostics>;
type Describe = fn(Option<&Path>, &[String]) -> Result<(Description, Vec<PathBuf>), Diagnostics>;

/// The game that is compiled into this program: a [`Loadable`] with its type erased.
#[derive(Clone, Copy)]
pub(crate) struct Game {
    /// Returns the files of the built-in experiment.
    pub starter: fn() -> Starter,
    /// Returns the values that an editor can offer for a key of `[world]`.
    #[cfg(feature = "studio")]
    pub choices: fn(&str) -> Vec<String>,
    load: Load,
    describe: Describe,
}

/// An experiment's world, as far as it is needed to check trees.
pub(super) struct Described {
    pub description: Description,
    /// Whether this program can play the world's trials.
    pub is_playable: bool,
    /// The files that were read to describe it.
    pub files: Vec<PathBuf>,
}

impl Game {
    pub(crate) fn of<W: Loadable>() -> Self {
        Self {
            starter: W::starter,
            #[cfg(feature = "studio")]
            choices: W::choices,
            load: |starter, file, settings, read| {
                let (experiment, world): (_, W) = match read {
                    Some(read) => Experiment::load_through(starter, file, settings, read)?,
                    None => Experiment::load_over(starter, file, settings)?,
                };
                Ok((experiment, Box::new(world)))
            },
            describe: describe::<W>,
        }
    }

    /// Loads an experiment file, or without one the built-in experiment. `settings` override it.
    pub(crate) fn load(
        self,
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<Loaded, Diagnostics> {
        (self.load)((self.starter)(), file, settings, None)
    }

    /// Loads an experiment whose files are all in memory.
    #[cfg(feature = "survival")]
    pub(crate) fn load_files(
        self,
        files: Starter,
        settings: &[String],
    ) -> Result<Loaded, Diagnostics> {
        (self.load)(files, None, settings, None)
    }

    /// Loads an experiment file, with `read` supplying the text of every file.
    #[cfg(feature = "studio")]
    pub(crate) fn load_through(
        self,
        file: &Path,
        settings: &[String],
        read: Reader,
    ) -> Result<Loaded, Diagnostics> {
        (self.load)((self.starter)(), Some(file), settings, Some(read))
    }

    /// Loads the world alone, so that a mistake in a start tree does not stop that tree from being checked.
    /// This also works for a game in another engine.
    pub(super) fn describe(
        self,
        file: Option<&Path>,
        settings: &[String],
    ) -> Result<Described, Diagnostics> {
        let ((description, files), is_playable) = match (self.describe)(file, settings) {
            Err(_) if is_external(file) => (describe::<External>(file, settings)?, false),
            compiled_in => (compiled_in?, true),
        };
        Ok(Described { description, is_playable, files })
    }
}

fn describe<W: Loadable>(
    file: Option<&Path>,
    settings: &[String],
) -> Result<(Description, Vec<PathBuf>), Diagnostics> {
    Experiment::load_world::<W>(file, settings).map(|(world, files)| (world.describe(), files))
}

/// Whether an experiment names a node library, as the experiment of a game in another engine does.
pub(super) fn is_external(file: Option<&Path>) -> bool {
    let keys = file.and_then(home::keys).unwrap_or_default();
    keys.get("world").is_some_and(|world| world.get("nodes").is_some())
}
