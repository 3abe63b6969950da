//! Chooses the experiment that a command uses, and tells the user which it is.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Diagnostics, Document};
use bt_evolve::{Error, Experiment, Launcher, Loadable, Run};

use super::home;
use super::trees::Libraries;
use super::{Game, Loaded, WorldKeys, launcher};
use crate::support::error_with_help;
use crate::support::output::note;

/// The name of the experiment that the game itself provides.
const BUILT_IN: &str = "built-in";

const OTHER_GAME: &str = "use that game's program, or name another experiment, such as `built-in`";

/// Loads the experiment for a command that a game has [added](crate::Lab::with_command), and says on stderr
/// which one it is.
///
/// It chooses as the built-in commands do: the experiment that is `named`, or else that of the project that
/// contains the current folder, or else the built-in one. `settings` override it, as in [`Experiment::load`].
///
/// ```no_run
/// # fn example<MyGame: bt_lab::evolve::Loadable>() -> Result<(), bt_lab::evolve::Error> {
/// let settings = ["evolution.seed=7".to_owned()];
/// let (experiment, world) = bt_lab::load_experiment::<MyGame>(None, &settings)?;
/// # Ok(()) }
/// ```
pub fn load_experiment<W: Loadable>(
    named: Option<&Path>,
    settings: &[String],
) -> Result<(Experiment, W), Error> {
    Choice::find(named, None).announced().load_as(settings)
}

/// The experiment that a command has chosen, and why. It displays as the experiment's name.
pub(crate) struct Choice {
    /// `None` stands for the built-in experiment.
    pub file: Option<PathBuf>,
    reason: Reason,
    /// Each experiment file that was passed over, with the reason.
    passed_over: BTreeSet<String>,
    /// It asks a game for its nodes only once, however often the experiment is loaded.
    launcher: Arc<Launcher>,
}

enum Reason {
    Named,
    HoldsTree(PathBuf),
    CurrentFolder,
}

impl Choice {
    /// Takes the first of these that exists: the experiment that is named, that of the run folder or project
    /// that holds the tree, that of the project that contains the current folder, and the built-in one.
    pub(crate) fn find(named: Option<&Path>, tree: Option<&Path>) -> Self {
        let mut passed_over = BTreeSet::new();
        let (file, reason) = if let Some(path) = named {
            let file = if path.is_dir() { Run::experiment_file(path) } else { path.to_owned() };
            (Some(file).filter(|_| path.as_os_str() != BUILT_IN), Reason::Named)
        } else if let Some(tree) = tree.map(|tree| Document::split_path(tree).0)
            && let Some(file) = home::holding(&tree, &mut passed_over)
        {
            (Some(file), Reason::HoldsTree(tree))
        } else {
            (home::around(Path::new(""), &mut passed_over), Reason::CurrentFolder)
        };
        Self { file, reason, passed_over, launcher: launcher() }
    }

    /// Finds the experiment of each run folder or project that holds some of the trees. There is always at
    /// least one choice.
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

    /// Says on stderr which experiment is used, and why.
    pub(crate) fn announced(self) -> Self {
        self.passed_over.iter().for_each(|other| note(format!("passing over {other}")));
        let why = match &self.reason {
            Reason::Named => String::new(),
            Reason::HoldsTree(tree) => format!(", whose folder holds {}", tree.display()),
            Reason::CurrentFolder => ", whose folder this command runs in".to_owned(),
        };
        match self.file {
            Some(_) => note(format!("using the experiment {self}{why}")),
            None => note(format!("using {self}")),
        }
        self
    }

    /// Loads the experiment for a command that plays trials.
    pub(crate) fn load(&self, game: Game, settings: &[String]) -> Result<Loaded, Error> {
        let file = self.file.as_deref();
        file.filter(|_| !matches!(self.reason, Reason::Named))
            .map_or(Ok(()), home::check_trusted)?;
        game.load(file, settings, &self.launcher).map_err(|errors| self.explain(errors))
    }

    /// Loads the experiment for a command that plays only one game.
    pub(crate) fn load_as<W: Loadable>(
        &self,
        settings: &[String],
    ) -> Result<(Experiment, W), Error> {
        Experiment::load(self.file.as_deref(), settings).map_err(|errors| {
            match WorldKeys::of(self.file.as_deref()).are_external() {
                true => error_with_help(
                    format!("`{self}` is for another game than this command's"),
                    OTHER_GAME,
                ),
                false => self.explain(errors),
            }
        })
    }

    /// Loads the node libraries of the experiment's game, and none of its trees.
    pub(crate) fn libraries(&self, game: Game, set: &[String]) -> Result<Libraries, Diagnostics> {
        game.libraries(self.file.as_deref(), set).inspect_err(|errors| {
            self.hint(errors, "use that game's program, or give its nodes with --library FILE");
        })
    }

    /// Makes the error for an experiment that did not load, which may be because it is another game's.
    fn explain(&self, errors: Diagnostics) -> Error {
        self.hint(&errors, OTHER_GAME);
        errors.into()
    }

    /// The user may not have meant a file that they did not name, so errors in it get a hint.
    fn hint(&self, errors: &Diagnostics, help: &str) {
        let mut places = errors.iter().filter_map(Diagnostic::location);
        let may_be_another = !matches!(self.reason, Reason::Named)
            && !WorldKeys::of(self.file.as_deref()).are_external();
        if may_be_another && places.any(|at| at.file() == self.to_string()) {
            note(format!("note: if {self} is another game's, {help}"));
        }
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
