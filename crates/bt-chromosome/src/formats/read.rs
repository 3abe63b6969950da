//! Reads a tree file from disk, together with the files that it includes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use bt_files::MAX_FILE_BYTES;

use crate::document::MAIN;
use crate::limits::Size;
use crate::{Diagnostic, Document, Format, Location, Node};

const MAX_FILES: usize = 256;

impl Document {
    /// Reads a file in the format that its extension names. A path such as `heroes.kdl#rogue` makes that tree
    /// the main one.
    ///
    /// If the file includes other files, their trees are added, each file once. An include that cannot be
    /// found is kept, with a warning.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_with_includes(path).map(|(document, _)| document)
    }

    /// Like [`read`](Self::read), and also returns the paths of the files that were included.
    pub fn read_with_includes(path: impl AsRef<Path>) -> Result<(Self, Vec<PathBuf>), Diagnostic> {
        let ((file, tree), mut reader) = (Self::split_path(path.as_ref()), Reader::default());
        let mut document = reader.read(&file)?;
        if let Some(name) = tree {
            document.set_main(name).map_err(|error| error.at(Location::of_path(&file)))?;
        }
        Ok((document, Vec::from_iter(reader.included)))
    }

    /// Splits a path such as `heroes.kdl#rogue` into the file and the tree. Any other `#` is part of the
    /// file's name.
    pub fn split_path(path: &Path) -> (PathBuf, Option<&str>) {
        let parts = path.file_name().and_then(|name| name.to_str()?.rsplit_once('#'));
        match parts.filter(|(file, _)| Format::of(file).is_ok() && Format::of(path).is_err()) {
            Some((file, tree)) => (path.with_file_name(file), Some(tree)),
            None => (path.to_owned(), None),
        }
    }
}

/// Reads files that include each other, and applies the size limits to all of them together.
#[derive(Default)]
pub(crate) struct Reader {
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    included: BTreeSet<PathBuf>,
    bytes: usize,
    size: Size,
}

impl Reader {
    fn read(&mut self, path: &Path) -> Result<Document, Diagnostic> {
        // If the file is missing, reporting that helps more than reporting its extension.
        let format = Format::of(path)
            .or_else(|error| if path.is_file() { Err(error) } else { Ok(Format::Kdl) })?;
        let (source, is_included) = (format.read(path)?, !self.open.is_empty());
        self.bytes += source.text().len();
        if self.included.len() > MAX_FILES || (self.bytes > MAX_FILE_BYTES && is_included) {
            let most = MAX_FILE_BYTES >> 20;
            let message = format!("the includes come to more than {MAX_FILES} files or {most} MiB");
            return Err(Diagnostic::error(message));
        }
        let mut document = Document::parse(&source, format)?;
        self.size.trees += document.trees.len();
        let extras = document.imported.iter().flat_map(|imported| imported.extras.walk());
        let extras = extras.map(|visit| visit.node);
        document.nodes().chain(extras).for_each(|node| self.size.add_head(node));
        if is_included {
            self.size.check("the includes come to")?;
        }
        if let Some(dialect) = document.dialect() {
            self.open.push(path.canonicalize().unwrap_or_default());
            dialect.include(path, &mut document, self)?;
            self.open.pop();
        }
        Ok(document)
    }

    /// Adds the trees of the file at `path` to a document, unless that file was included before. `given` is
    /// the path as the document spells it. Returns the file's [extras](super::Imported::extras).
    pub(super) fn include(
        &mut self,
        path: &Path,
        given: &str,
        into: &mut Document,
    ) -> Result<Option<Node>, Diagnostic> {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&canonical) {
            return Err(Diagnostic::error(format!("`{given}` includes itself")));
        }
        if !self.included.insert(canonical) {
            return Ok(None);
        }
        let mut included = self.read(path)?;
        let extras = included.imported.take().map(|imported| imported.extras);
        merge(into, included);
        Ok(extras)
    }
}

fn merge(into: &mut Document, included: Document) {
    into.warnings.extend(included.warnings);
    // A tree called `main` in an included file must not take over from this file's first tree.
    if into.main.is_none() && included.trees.iter().any(|tree| tree.name == MAIN) {
        into.main = into.main().map(|main| main.name.clone());
    }
    let known: HashMap<String, usize> =
        into.trees.iter().map(|tree| tree.name.clone()).zip(0..).collect();
    for tree in included.trees {
        let name = &tree.name;
        match known.get(name) {
            None => into.trees.push(tree),
            Some(&first) if into.trees[first] == tree => {}
            Some(_) => {
                let message =
                    format!("there is already a tree called `{name}`, so this one is left out");
                into.warnings.push(Diagnostic::warning(message).at(tree.location));
            }
        }
    }
}
