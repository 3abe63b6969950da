//! Reading tree files, and finding the library that goes with them.

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Document, Library};
use bt_evolve::{Error, Experiment, Loadable};

use crate::output::note;

/// Reads a tree file, and prints its warnings.
pub(crate) fn read(path: &Path) -> Result<Document, Diagnostic> {
    let document = Document::read(path)?;
    document.warnings().iter().for_each(|warning| note(&format!("{warning}\n")));
    Ok(document)
}

/// The flag of every command that must know a tree's nodes.
#[derive(clap::Args)]
pub(crate) struct LibraryFlag {
    /// The node library of another game [default: this game's; for XML, the file's own model]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

pub(crate) struct Libraries {
    pub known: Library,
    is_given: bool,
}

impl LibraryFlag {
    pub(crate) fn load<W: Loadable>(&self) -> Result<Libraries, Error> {
        let known = match &self.library {
            Some(path) => Library::read(path)?,
            None => Experiment::load::<W>(None, &[])?.0.world().role().library().clone(),
        };
        Ok(Libraries { known, is_given: self.library.is_some() })
    }
}

impl Libraries {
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

    /// The library for a document. XML with nodes that this game lacks speaks for itself.
    pub(crate) fn of(&self, document: &Document) -> Library {
        if self.is_given || !document.is_foreign() {
            return self.known.clone();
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
