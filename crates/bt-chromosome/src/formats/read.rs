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
        if document.is_foreign()
            && document.trees.is_empty()
            && reader.included.is_empty()
            && document.warnings.is_empty()
        {
            let error = Diagnostic::error("the file holds no tree, but only a model of nodes")
                .at(Location::of_path(&file));
            return Err(error.with_help("it can serve as a node library"));
        }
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
    /// The number of further files that have been read, and the size of all.
    files: usize,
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
        if is_included {
            self.files += 1;
            self.check_limits()?;
        }
        #[cfg(feature = "godot")]
        if format == Format::Godot {
            return super::godot::read(&source, Some((path, self)));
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
            self.open.push(bt_files::canonicalize(path).unwrap_or_default());
            dialect.include(path, &mut document, self)?;
            self.open.pop();
        }
        Ok(document)
    }

    /// Adds the trees of the file at `path` to a document, unless that file was included before. `given` is
    /// the path as the document spells it. A tree replaces one of the same name, unless that is among the document's
    /// first `own_trees`. Returns the file's [extras](super::Imported::extras).
    pub(super) fn include(
        &mut self,
        path: &Path,
        given: &str,
        into: &mut Document,
        own_trees: usize,
    ) -> Result<Option<Node>, Diagnostic> {
        let canonical = bt_files::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&canonical) {
            return Err(Diagnostic::error(format!("`{given}` includes itself")));
        }
        if !self.included.insert(canonical) {
            return Ok(None);
        }
        let mut included = self.read(path)?;
        let extras = included.imported.take().map(|imported| imported.extras);
        merge(into, included, own_trees);
        Ok(extras)
    }

    /// Whether the file that is being read is the one that was asked for.
    #[cfg(feature = "xml")]
    pub(super) fn is_at_first_file(&self) -> bool {
        self.open.len() == 1
    }

    /// Reads the text of a further file, unless that goes past the limits.
    #[cfg(any(feature = "xml", feature = "godot"))]
    pub(super) fn read_text(&mut self, path: &Path) -> Result<crate::Source, Diagnostic> {
        self.files += 1;
        self.check_limits()?;
        let source = Format::of(path).unwrap_or(Format::Kdl).read(path)?;
        self.bytes += source.text().len();
        self.check_limits().map(|()| source)
    }

    /// Parses a file without its includes, if it can be read.
    #[cfg(feature = "xml")]
    pub(super) fn peek(&mut self, path: &Path) -> Option<Document> {
        Document::parse(&self.read_text(path).ok()?, Format::of(path).ok()?).ok()
    }

    /// Lists a file among those that the document was made from.
    #[cfg(any(feature = "xml", feature = "godot"))]
    pub(super) fn note_included(&mut self, path: &Path) {
        self.included.insert(bt_files::canonicalize(path).unwrap_or_else(|_| path.to_owned()));
    }

    fn check_limits(&self) -> Result<(), Diagnostic> {
        if self.files > MAX_FILES || self.bytes > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES >> 20;
            return Err(Diagnostic::error(format!(
                "the includes come to more than {MAX_FILES} files or {most} MiB"
            )));
        }
        Ok(())
    }
}

fn merge(into: &mut Document, included: Document, own_trees: usize) {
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
            Some(&earlier) if earlier >= own_trees => {
                let message = format!(
                    "a later include has a tree called `{name}` too, so this one is left out"
                );
                let replaced = std::mem::replace(&mut into.trees[earlier], tree);
                into.warnings.push(Diagnostic::warning(message).at(replaced.location));
            }
            Some(_) => {
                let message =
                    format!("there is already a tree called `{name}`, so this one is left out");
                into.warnings.push(Diagnostic::warning(message).at(tree.location));
            }
        }
    }
}
