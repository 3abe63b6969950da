//! Decides which world an experiment gets: the one that is compiled in, or one in another process.

use std::path::Path;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Diagnostics, Source};
use bt_evolve::{Experiment, External, Launcher, Loadable, Starter};

use super::trees::Libraries;
use super::world::{Loaded, LoadedWorld};

/// Supplies the text of an experiment's files in place of the disk.
type Reader<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

type Loading<T> = Result<T, Diagnostics>;

/// The game that is compiled into this program: a [`Loadable`] with its type erased.
#[derive(Clone, Copy)]
pub(crate) struct Game {
    /// Returns the files of the built-in experiment.
    pub starter: fn() -> Starter,
    /// Returns the values that an editor can offer for a key of `[world]`.
    #[cfg_attr(not(feature = "studio"), allow(dead_code))]
    pub choices: fn(&str) -> Vec<String>,
    /// Loads an experiment of this game, or without a file the built-in one. The settings override it.
    load_own: fn(Option<&Path>, &[String], Reader) -> Loading<Loaded>,
    own_libraries: fn(Option<&Path>, &[String]) -> Loading<Libraries>,
}

impl Game {
    pub(crate) fn of<W: Loadable>() -> Self {
        Self {
            starter: W::starter,
            choices: W::choices,
            load_own: |file, settings, read| {
                let (experiment, world) =
                    Experiment::load_through::<W>(W::starter(), file, settings, read)?;
                Ok((experiment, LoadedWorld::CompiledIn(Arc::new(world))))
            },
            own_libraries: |file, settings| {
                let (world, files) = Experiment::load_world::<W>(file, settings)?;
                Ok(Libraries { files, ..Libraries::of_game(&world.describe()) })
            },
        }
    }

    /// Loads an experiment file of any game, or without one the built-in experiment. The launcher starts a game in
    /// another process if only that can tell its nodes or its measures.
    pub(crate) fn load(
        self,
        file: Option<&Path>,
        settings: &[String],
        launcher: &Arc<Launcher>,
    ) -> Loading<Loaded> {
        self.load_through(file, settings, launcher, &Experiment::read_file)
    }

    /// The same, with the reader supplying the text of every file.
    pub(crate) fn load_through(
        self,
        file: Option<&Path>,
        settings: &[String],
        launcher: &Arc<Launcher>,
        read: Reader,
    ) -> Loading<Loaded> {
        match (self.load_own)(file, settings, read) {
            Err(_) if WorldKeys::read(file, read).are_external() => {
                let (experiment, world) =
                    launcher.load_through(External::starter(), file, settings, read)?;
                Ok((experiment, LoadedWorld::External(world.into(), launcher.clone())))
            }
            own => own,
        }
    }

    /// Checks an experiment of any game, and starts none.
    pub(crate) fn check(self, file: &Path) -> Loading<()> {
        match (self.load_own)(Some(file), &[], &Experiment::read_file) {
            Err(_) if WorldKeys::of(Some(file)).are_external() => {
                Experiment::load::<External>(Some(file), &[]).map(drop)
            }
            own => own.map(drop),
        }
    }

    /// Loads the world alone, so that a mistake in a start tree does not stop that tree from being checked. It starts
    /// no game.
    pub(crate) fn libraries(self, file: Option<&Path>, settings: &[String]) -> Loading<Libraries> {
        let (own, keys) = ((self.own_libraries)(file, settings), WorldKeys::of(file));
        if own.is_ok() || !keys.are_external() {
            return own;
        } else if keys.leave_nodes_to_game() {
            let message = "the experiment does not list the game's nodes, and this command does not start the game to ask";
            let help = "give --experiment with a run folder, which has a copy of them, or list them in `world.nodes`";
            return Err(Diagnostic::error(message).with_help(help).into());
        }
        // The game may be left to declare its measures, which do not matter here.
        let mut settings = settings.to_vec();
        if Launcher::would_start(file, &settings) {
            settings.push("world.measures=_".to_owned());
        }
        let (world, files) = Experiment::load_world::<External>(file, &settings)?;
        let (libraries, can_play) =
            (Libraries::of_game(&bt_evolve::World::describe(&world)), keys.have_command());
        Ok(Libraries { files, is_foreign: true, can_play, ..libraries })
    }
}

/// The table `[world]` as an experiment file has it. It is empty if the file cannot be read.
#[derive(Default)]
pub(crate) struct WorldKeys(toml::Table);

impl WorldKeys {
    /// `file` may also be the experiment's folder.
    pub(crate) fn of(file: Option<&Path>) -> Self {
        let file = file.map(|path| {
            if path.is_dir() { path.join(Starter::EXPERIMENT_FILE) } else { path.to_owned() }
        });
        Self::read(file.as_deref(), &Source::read)
    }

    fn read(file: Option<&Path>, read: Reader) -> Self {
        file.and_then(|file| read(file).ok())
            .map_or_else(Self::default, |source| Self::parse(source.text()))
    }

    pub(crate) fn parse(experiment: &str) -> Self {
        let world =
            experiment.parse::<toml::Table>().ok().and_then(|mut keys| keys.remove("world"));
        Self(world.and_then(|world| world.try_into().ok()).unwrap_or_default())
    }

    /// Whether they describe a game that is not compiled in.
    pub(crate) fn are_external(&self) -> bool {
        ["command", "nodes", "measures"].iter().any(|&key| self.0.contains_key(key))
    }

    pub(crate) fn have_command(&self) -> bool {
        self.0.contains_key("command")
    }

    pub(crate) fn leave_nodes_to_game(&self) -> bool {
        self.have_command() && !self.0.contains_key("nodes")
    }

    /// Whether they name the same program to start.
    #[cfg(feature = "studio")]
    pub(crate) fn start_same_program(&self, other: &Self) -> bool {
        ["command", "folder"].iter().all(|&key| self.0.get(key) == other.0.get(key))
    }
}
