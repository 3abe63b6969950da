//! Reads tree files, and finds the node library that goes with them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Format, Library, MAX_NODES};
use bt_evolve::{Description, Error};
use bt_files::{Diagnostic, DiagnosticKind, Location};

use super::{Choice, Game};
use crate::support::destination::Writer;
use crate::support::output::note;

/// Checking a file stops after this many nodes, because each of many trees can use one large subtree.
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

/// Writes a document in a format. XML needs the library for its model and its ports.
pub(crate) fn text(
    document: &Document,
    format: Format,
    library: &Library,
) -> Result<String, Diagnostic> {
    if format == Format::Xml { document.to_xml(library) } else { document.to_text(format) }
}

/// Checks the value of the flag `--library-out`.
pub(crate) fn check_library_out(path: Option<&Path>) -> Result<(), Diagnostic> {
    if path.is_some_and(|path| Format::of(path) != Ok(Format::Kdl)) {
        return Err(Diagnostic::error("--library-out needs a .kdl file"));
    }
    Ok(())
}

/// Returns the number of the line that a location is on, if it is known.
pub(crate) fn line(location: Option<&Location>) -> Option<u32> {
    location?.line_and_column().map(|(line, _)| line)
}

fn print_warnings(document: &Document) {
    document.warnings().iter().for_each(|warning| note(format!("{warning}\n")));
}

/// Returns the errors and warnings of every tree in a file, used or not. Only the main tree is linted, because a
/// subtree's lints depend on where it is used.
pub(crate) fn findings(document: &Document, library: &Library) -> Vec<Diagnostic> {
    let mut found = document.warnings().to_vec();
    match document.link_for(library) {
        Ok(main) => found.extend(library.lint(&main)),
        Err(error) if error.is_unsupported() => found.push(error),
        Err(error) => return [found, vec![error]].concat(),
    }
    found.extend(errors_of_each_tree(document, library));
    // A node that only another engine supports is not a mistake in that engine's files.
    let excuse = |found: Diagnostic| {
        if found.is_unsupported() && document.is_foreign() { found.into_warning() } else { found }
    };
    // A mistake in a subtree is found again in every tree that uses it.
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
        match document.link_tree_for(tree, library) {
            Ok(tree) => {
                linked += tree.size();
                found.extend(library.validate(&tree).err().into_iter().flatten());
            }
            Err(error) => {
                // A failed link may have expanded nodes up to the limit, so it counts towards ours.
                linked += if error.is_unsupported() { MAX_NODES / 100 } else { MAX_NODES };
                found.push(error);
            }
        }
    }
    found
}

/// The flag of every command that needs a tree's node library.
#[derive(clap::Args)]
pub(crate) struct LibraryFlag {
    /// The node library of another game, or a Groot palette [default: the experiment's; for another tool's tree, what its file declares]
    #[arg(long, value_name = "FILE")]
    pub library: Option<PathBuf>,
}

impl LibraryFlag {
    /// Reads the library that the flag names, if it is given.
    pub(crate) fn load(&self) -> Result<Option<Libraries>, Error> {
        let Some(path) = &self.library else { return Ok(None) };
        let (main, files) = (Library::read(path)?, vec![path.clone()]);
        Ok(Some(Libraries { main, others: vec![], is_foreign: true, can_play: false, files }))
    }
}

/// The flags of the commands that need a tree's node library, but play no trials.
#[derive(clap::Args)]
pub(crate) struct NodeFlags {
    #[command(flatten)]
    pub library: LibraryFlag,
    /// The experiment whose game defines the nodes, or `built-in` [default: that of the run folder or project
    /// that holds the tree, or else that of the current folder]
    #[arg(long, value_name = "FILE", conflicts_with = "library")]
    pub experiment: Option<PathBuf>,
}

impl NodeFlags {
    pub(crate) fn load(&self, game: Game, tree: &Path) -> Result<Libraries, Error> {
        if let Some(given) = self.library.load()? {
            return Ok(given);
        }
        let choice = Choice::find(self.experiment.as_deref(), Some(tree));
        Ok(choice.announced().libraries(game, &[])?)
    }
}

#[derive(Default)]
pub(crate) struct Libraries {
    pub main: Library,
    /// The libraries of the game's other roles.
    pub others: Vec<Library>,
    /// Whether the libraries are those of a game that is not compiled in, and whether this program can play it.
    pub is_foreign: bool,
    pub can_play: bool,
    /// The files that the libraries were read from.
    pub files: Vec<PathBuf>,
}

impl Libraries {
    pub(crate) fn of_game(game: &Description) -> Self {
        let others = game.roles()[1..].iter().map(|role| role.library().clone()).collect();
        Self {
            main: game.role().library().clone(),
            others,
            is_foreign: false,
            can_play: true,
            files: Vec::new(),
        }
    }

    /// Whether this program can play trees that use a library.
    pub(crate) fn is_playable(&self, library: &Library) -> bool {
        self.can_play && *library == self.main
    }

    /// Tells the user about `--library`, if the errors suggest that the tree is for another game.
    pub(crate) fn hint(&self, errors: &[Diagnostic]) {
        let is_unknown = |error: &Diagnostic| error.kind() == DiagnosticKind::UnknownName;
        if !self.is_foreign && errors.iter().any(is_unknown) {
            note("note: for a tree of another game, give its nodes with --library FILE\n");
        }
    }

    /// Returns the library for a document: that of the role that knows most of its nodes. Another tool's file with nodes
    /// or keys that this game lacks gets a library that is inferred from the file.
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
        let knows_all =
            inferred.declarations().all(|node| self.main.signature(node.name()).is_some())
                && inferred
                    .keys()
                    .iter()
                    .all(|key| self.main.key(key.name()).is_some_and(|key| key.kind().is_some()));
        if knows_all { self.main.clone() } else { inferred }
    }
}
