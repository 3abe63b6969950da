//! Decides which experiment a command uses, and says so.

mod common;
pub(crate) mod home;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document};
use bt_evolve::{Description, Error, Experiment, External, Loadable, Run, World};

pub(crate) use common::load_common;

use crate::output::note;
use home::Finder;

/// The word that names the game's own experiment.
const BUILT_IN: &str = "built-in";

/// Loads the experiment for one of a game's [own commands](crate::Lab::with_command), as the other commands
/// do, and says on stderr which it is.
///
/// That is the one `named`, or else that of the current folder or the project round it, or else the built-in
/// one. `settings` override it, as in [`Experiment::load`].
pub fn load_experiment<W: Loadable>(
    named: Option<&Path>,
    settings: &[String],
) -> Result<(Experiment, W), Error> {
    Choice::find(named, None).announced().load(settings)
}

/// An experiment, and why it is the one to use. It displays as its name.
pub(crate) struct Choice {
    /// `None` for the built-in one.
    pub file: Option<PathBuf>,
    reason: Reason,
    passed_over: BTreeSet<String>,
}

enum Reason {
    Named,
    HoldsTree(PathBuf),
    Surroundings,
}

/// What an experiment says of its game's nodes.
pub(crate) struct Game {
    pub description: Description,
    /// Whether this program can play it.
    pub is_own: bool,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

impl Choice {
    /// The experiment that is named; or else that of the run folder or the project that holds the tree; or
    /// else that of the current folder or the project round it; or else the built-in one.
    pub(crate) fn find(named: Option<&Path>, tree: Option<&Path>) -> Self {
        let mut finder = Finder::default();
        let tree = tree.map(|tree| Document::split_path(tree).0);
        let (file, reason) = if let Some(path) = named {
            (file_named(path), Reason::Named)
        } else if let Some(tree) = tree
            && let Some(file) = finder.holding(&tree)
        {
            (Some(file), Reason::HoldsTree(tree))
        } else {
            (finder.around(Path::new("")), Reason::Surroundings)
        };
        Self { file, reason, passed_over: finder.passed_over }
    }

    /// The same for trees that are to be compared. There is one for each run folder or project that holds
    /// some of them, and at least one.
    pub(crate) fn find_each(named: Option<&Path>, trees: &[PathBuf]) -> Vec<Self> {
        let mut choices: Vec<Self> = Vec::new();
        for choice in trees.iter().map(|tree| Self::find(named, Some(tree))) {
            let is_new = choices.iter().all(|known| known.file != choice.file);
            if is_new && matches!(choice.reason, Reason::HoldsTree(_)) {
                choices.push(choice);
            }
        }
        if choices.is_empty() {
            choices.push(Self::find(named, trees.first().map(PathBuf::as_path)));
        }
        choices
    }

    /// Says on stderr that it is used, and why.
    pub(crate) fn announced(self) -> Self {
        self.passed_over.iter().for_each(|other| note(&format!("passing over {other}")));
        note(&match (&self.file, &self.reason) {
            (None, _) => format!("using {self}"),
            (_, Reason::Named) => format!("using the experiment {self}"),
            (_, Reason::HoldsTree(tree)) => {
                format!("using the experiment {self}, whose folder holds {}", tree.display())
            }
            (_, Reason::Surroundings) => {
                format!("using the experiment {self}, whose folder this command runs in")
            }
        });
        self
    }

    pub(crate) fn load<W: Loadable>(&self, settings: &[String]) -> Result<(Experiment, W), Error> {
        Experiment::load(self.file.as_deref(), settings).map_err(|errors| {
            if self.describes_external_game() {
                let error = format!("`{self}` is of a game that only its own program can play");
                return Diagnostic::error(error).with_help(Self::way_to_another()).into();
            }
            self.hinted(errors, &Self::way_to_another()).into()
        })
    }

    /// Loads the game alone, so that a mistake in a start tree does not keep that tree from being checked.
    pub(crate) fn load_game<W: Loadable>(&self, settings: &[String]) -> Result<Game, Diagnostics> {
        match self.game::<W>(settings, true) {
            Err(_) if self.describes_external_game() => self.game::<External>(settings, false),
            own => own,
        }
        .map_err(|errors| {
            self.hinted(errors, "use that game's program, or give its nodes with --library FILE")
        })
    }

    fn game<W: Loadable>(&self, settings: &[String], is_own: bool) -> Result<Game, Diagnostics> {
        let (world, files) = Experiment::load_world::<W>(self.file.as_deref(), settings)?;
        Ok(Game { description: World::describe(&world), is_own, files })
    }

    /// Whether it names a node library, as the experiment of a game in another engine does.
    fn describes_external_game(&self) -> bool {
        let keys = self.file.as_deref().and_then(home::keys).unwrap_or_default();
        keys.get("world").is_some_and(|world| world.get("nodes").is_some())
    }

    /// A file that nobody has named may not be meant at all.
    fn hinted(&self, errors: Diagnostics, way_out: &str) -> Diagnostics {
        let mut places = errors.iter().filter_map(Diagnostic::location);
        if !matches!(self.reason, Reason::Named) && places.any(|at| at.file() == self.to_string()) {
            note(&format!("note: if {self} is another game's, {way_out}"));
        }
        errors
    }

    fn way_to_another() -> String {
        format!("use that game's program, or name another experiment, such as `{BUILT_IN}`")
    }
}

fn file_named(path: &Path) -> Option<PathBuf> {
    if path.as_os_str() == BUILT_IN {
        None
    } else if path.is_dir() {
        Some(Run::experiment_file(path))
    } else {
        Some(path.to_owned())
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => file.display().fmt(f),
            None => write!(f, "the {BUILT_IN} experiment"),
        }
    }
}
