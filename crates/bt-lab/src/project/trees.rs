//! Reading tree files, and finding the library that goes with them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Diagnostics, Document, Library, MAX_NODES};
use bt_evolve::{Description, Error, Loadable};

use crate::output::note;
use crate::project::{Choice, Game};

/// Many trees can each use one that is large, so checking them all must end somewhere.
const MOST_LINKED_NODES: usize = 10 * MAX_NODES;

/// Reads a tree file, and prints its warnings.
pub(crate) fn read(path: &Path) -> Result<Document, Diagnostic> {
    read_with_includes(path).map(|(document, _)| document)
}

/// The same, with the files that it includes.
pub(crate) fn read_with_includes(path: &Path) -> Result<(Document, Vec<PathBuf>), Diagnostic> {
    let (document, includes) = Document::read_with_includes(path)?;
    document.warnings().iter().for_each(|warning| note(&format!("{warning}\n")));
    Ok((document, includes))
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
        if linked > MOST_LINKED_NODES {
            let message = format!(
                "the trees from `{}` on were checked only where others use them",
                tree.name()
            );
            found.push(
                Diagnostic::warning(message)
                    .at(tree.root().and_then(|root| root.location().cloned())),
            );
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
        let (known, files) = (Library::read(path)?, vec![path.clone()]);
        Ok(Some(Libraries { known, others: vec![], is_given: true, files }))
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
    pub(crate) fn load<W: Loadable>(&self, tree: &Path) -> Result<Libraries, Error> {
        if let Some(given) = self.library.load()? {
            return Ok(given);
        }
        let choice = Choice::find(self.experiment.as_deref(), Some(tree));
        Ok(Libraries::of_experiment::<W>(&choice.announced(), &[])?)
    }
}

pub(crate) struct Libraries {
    pub known: Library,
    /// Those of the game's other roles.
    others: Vec<Library>,
    /// Whether they are another game's.
    pub is_given: bool,
    /// The files that they come from.
    pub files: Vec<PathBuf>,
}

impl Libraries {
    pub(crate) fn of_experiment<W: Loadable>(
        choice: &Choice,
        settings: &[String],
    ) -> Result<Self, Diagnostics> {
        let Game { description, is_own, files } = choice.load_game::<W>(settings)?;
        Ok(Self { is_given: !is_own, files, ..Self::of_game(&description) })
    }

    pub(crate) fn of_game(game: &Description) -> Self {
        let others = game.roles()[1..].iter().map(|role| role.library().clone()).collect();
        Self { known: game.role().library().clone(), others, is_given: false, files: Vec::new() }
    }

    /// Whether a library is that of this program's game.
    pub(crate) fn is_own(&self, library: &Library) -> bool {
        !self.is_given && *library == self.known
    }

    /// Says how to name another game's nodes, if that may be what the errors come from.
    pub(crate) fn hint(&self, errors: &[Diagnostic]) {
        if !self.is_given && errors.iter().any(|error| error.message().starts_with("unknown")) {
            note(&"note: for a tree of another game, give its nodes with --library FILE\n");
        }
    }

    /// The library for a document. That is the one of the role that knows the most of its nodes, and
    /// XML with nodes that this game lacks speaks for itself.
    pub(crate) fn of(&self, document: &Document) -> Library {
        if self.is_given || !document.is_foreign() {
            let tree = document.link().unwrap_or_default();
            let unknown = |library: &&Library| {
                tree.walk().filter(|v| library.resolve(v.node).is_err()).count()
            };
            return [&self.known]
                .into_iter()
                .chain(&self.others)
                .min_by_key(unknown)
                .unwrap_or(&self.known)
                .clone();
        }
        let inferred = document.infer_library(|_| None);
        let is_known = |name| self.known.signatures().any(|known| known.name() == name);
        if inferred.signatures().all(|node| is_known(node.name())) {
            self.known.clone()
        } else {
            inferred
        }
    }
}
