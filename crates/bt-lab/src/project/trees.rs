//! Reading tree files, and finding the library that goes with them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document, Library, MAX_NODES};
use bt_evolve::{Description, Error};

use super::game::Described;
use super::{Choice, Game};
use crate::support::destination::Writer;
use crate::support::output::note;

/// Many trees can each use one that is large, so checking them all must end somewhere.
const MAX_LINKED_NODES: usize = 10 * MAX_NODES;

/// Reads a tree file, and prints its warnings.
pub(crate) fn read(path: &Path) -> Result<Document, Diagnostic> {
    Document::read(path).inspect(print_warnings)
}

/// Like [`read`], and also keeps `writer` from replacing the files that this one includes.
pub(crate) fn read_input(path: &Path, writer: &mut Writer) -> Result<Document, Diagnostic> {
    let (document, includes) = Document::read_with_includes(path)?;
    writer.protect(&includes);
    print_warnings(&document);
    Ok(document)
}

fn print_warnings(document: &Document) {
    document.warnings().iter().for_each(|warning| note(format!("{warning}\n")));
}

/// The errors and warnings of every tree of a file, used or not. Traps depend on what is round a subtree,
/// so only the main tree is searched for them.
pub(crate) fn findings(document: &Document, library: &Library) -> Vec<Diagnostic> {
    let mut found = document.warnings().to_vec();
    match document.link() {
        Ok(main) => found.extend(library.lint(&main)),
        Err(error) if error.is_unsupported() => found.push(error),
        Err(error) => return [found, vec![error]].concat(),
    }
    found.extend(errors_of_each_tree(document, library));
    // What belongs to another engine is no mistake in its files.
    let excuse = |found: Diagnostic| {
        if found.is_unsupported() && document.is_foreign() { found.into_warning() } else { found }
    };
    // A subtree's fault shows in every tree that uses it.
    let mut seen = HashSet::new();
    found.into_iter().map(excuse).filter(|found| seen.insert(found.to_string())).collect()
}

fn errors_of_each_tree(document: &Document, library: &Library) -> Vec<Diagnostic> {
    let (mut found, mut linked) = (Vec::new(), 0);
    for tree in document.trees() {
        if linked > MAX_LINKED_NODES {
            let name = tree.name();
            let message =
                format!("`{name}` and later trees were checked only where others use them");
            let place = tree.root().and_then(|root| root.location().cloned());
            found.push(Diagnostic::warning(message).at(place));
            break;
        }
        match document.link_tree(tree) {
            Ok(tree) => {
                linked += tree.size();
                found.extend(library.validate(&tree).err().into_iter().flatten());
            }
            Err(error) => {
                // It may have come as far as the limit.
                linked += if error.is_unsupported() { MAX_NODES / 100 } else { MAX_NODES };
                found.push(error);
            }
        }
    }
    found
}

/// The flag of every command that must know a tree's nodes.
#[derive(clap::Args)]
pub(crate) struct LibraryFlag {
    /// The node library of another game [default: the experiment's; for XML, the file's own model]
    #[arg(long, value_name = "FILE")]
    pub library: Option<PathBuf>,
}

impl LibraryFlag {
    /// The library that is named, if one is.
    pub(crate) fn load(&self) -> Result<Option<Libraries>, Error> {
        let Some(path) = &self.library else { return Ok(None) };
        let (main, files) = (Library::read(path)?, vec![path.clone()]);
        Ok(Some(Libraries { main, others: vec![], is_foreign: true, files }))
    }
}

/// The flags of the commands that need a tree's nodes, and play no trials.
#[derive(clap::Args)]
pub(crate) struct NodeFlags {
    #[command(flatten)]
    pub library: LibraryFlag,
    /// The experiment whose game has the nodes, or `built-in` [default: that of the run folder or project
    /// that holds the tree, or else the current folder]
    #[arg(long, value_name = "FILE", conflicts_with = "library")]
    pub experiment: Option<PathBuf>,
}

impl NodeFlags {
    pub(crate) fn load(&self, game: Game, tree: &Path) -> Result<Libraries, Error> {
        if let Some(given) = self.library.load()? {
            return Ok(given);
        }
        let choice = Choice::find(self.experiment.as_deref(), Some(tree));
        Ok(Libraries::of_experiment(game, &choice.announced(), &[])?)
    }
}

pub(crate) struct Libraries {
    pub main: Library,
    /// Those of the game's other roles.
    others: Vec<Library>,
    /// Whether they are another game's.
    pub is_foreign: bool,
    /// The files that they come from.
    pub files: Vec<PathBuf>,
}

impl Libraries {
    pub(crate) fn of_experiment(
        game: Game,
        choice: &Choice,
        settings: &[String],
    ) -> Result<Self, Diagnostics> {
        let Described { description, is_playable, files } = choice.describe(game, settings)?;
        Ok(Self { is_foreign: !is_playable, files, ..Self::of_game(&description) })
    }

    pub(crate) fn of_game(game: &Description) -> Self {
        let others = game.roles()[1..].iter().map(|role| role.library().clone()).collect();
        Self { main: game.role().library().clone(), others, is_foreign: false, files: Vec::new() }
    }

    /// Whether a library is that of this program's game.
    pub(crate) fn is_playable(&self, library: &Library) -> bool {
        !self.is_foreign && *library == self.main
    }

    /// Says how to name another game's nodes, if that may be what the errors come from.
    pub(crate) fn hint(&self, errors: &[Diagnostic]) {
        if !self.is_foreign && errors.iter().any(|error| error.message().starts_with("unknown")) {
            note("note: for a tree of another game, give its nodes with --library FILE\n");
        }
    }

    /// The library for a document. That is the one of the role that knows the most of its nodes, and
    /// XML with nodes that this game lacks speaks for itself.
    pub(crate) fn of(&self, document: &Document) -> Library {
        if self.is_foreign || !document.is_foreign() {
            let tree = document.link().unwrap_or_default();
            let unknown_nodes = |library: &&Library| {
                tree.walk().filter(|visit| library.resolve(visit.node).is_err()).count()
            };
            let libraries = [&self.main].into_iter().chain(&self.others);
            return libraries.min_by_key(unknown_nodes).unwrap_or(&self.main).clone();
        }
        let inferred = document.infer_library(|_| None);
        let is_known = |name| self.main.signatures().any(|known| known.name() == name);
        let knows_all = inferred.signatures().all(|node| is_known(node.name()));
        if knows_all { self.main.clone() } else { inferred }
    }
}
