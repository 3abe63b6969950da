//! Reads a tree file together with the files that it includes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::census::Census;
use crate::foreign::MODEL;
use crate::{Diagnostic, Document, Format, Location, MAX_FILE_BYTES, Node, Value};

const MAX_FILES: usize = 256;

impl Document {
    /// Reads a file in the format that its extension says. A path such as `heroes.kdl#rogue` makes that tree
    /// the main one.
    ///
    /// The trees and models of the files that XML includes are added, each file once. An include that
    /// cannot be found stays as it is, with a warning.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_with_includes(path).map(|(document, _)| document)
    }

    /// Like [`read`](Self::read), and also gives the paths of the files that were included.
    pub fn read_with_includes(path: impl AsRef<Path>) -> Result<(Self, Vec<PathBuf>), Diagnostic> {
        let ((file, tree), mut reader) = (Self::split_path(path.as_ref()), Reader::default());
        let mut document = reader.read(&file)?;
        let whole = || Location::whole(&file.display().to_string());
        tree.iter()
            .try_for_each(|name| document.set_main(name).map_err(|error| error.at(whole())))?;
        Ok((document, Vec::from_iter(reader.seen)))
    }

    /// The file and the tree of a path such as `heroes.kdl#rogue`. Any other `#` is part of a file's name.
    pub fn split_path(path: &Path) -> (PathBuf, Option<&str>) {
        let parts = path.file_name().and_then(|name| name.to_str()?.rsplit_once('#'));
        match parts.filter(|(file, _)| Format::of(file).is_ok() && Format::of(path).is_err()) {
            Some((file, tree)) => (path.with_file_name(file), Some(tree)),
            None => (path.to_owned(), None),
        }
    }
}

#[derive(Default)]
struct Reader {
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    seen: BTreeSet<PathBuf>,
    bytes: usize,
    census: Census,
}

impl Reader {
    fn read(&mut self, path: &Path) -> Result<Document, Diagnostic> {
        // That a file is missing matters more than its name.
        let format = Format::of(path)
            .or_else(|error| if path.is_file() { Err(error) } else { Ok(Format::Kdl) })?;
        let source = format.read(path)?;
        self.bytes += source.text().len();
        if self.seen.len() > MAX_FILES || (self.bytes > MAX_FILE_BYTES && !self.open.is_empty()) {
            let most = MAX_FILE_BYTES >> 20;
            return Err(Diagnostic::error(format!(
                "the includes come to more than {MAX_FILES} files or {most} MiB"
            )));
        }
        let mut document = Document::parse(&source, format)?;
        self.census.trees += document.trees.len();
        let roots = document.trees.iter().filter_map(|tree| tree.root());
        roots.chain(&document.xml).for_each(|root| self.census.add(root));
        if !self.open.is_empty() {
            self.census.check("the includes come to")?;
        }
        let Some(mut xml) = document.xml.take() else { return Ok(document) };
        self.open.push(path.canonicalize().unwrap_or_default());
        let mut adopted = Vec::new();
        for child in std::mem::take(xml.children_mut()) {
            let is_followed = child.name() == "include"
                && self
                    .follow(path, &child, &mut document, &mut adopted)
                    .map_err(|error| error.at(child.location.clone()))?;
            xml.children_mut().extend((!is_followed).then_some(child));
        }
        self.open.pop();
        xml.children_mut().extend(adopted);
        document.xml = Some(xml);
        Ok(document)
    }

    /// Returns whether the include has been dealt with. Its models and its own includes that were not
    /// found go to `adopted`.
    fn follow(
        &mut self,
        from: &Path,
        include: &Node,
        into: &mut Document,
        adopted: &mut Vec<Node>,
    ) -> Result<bool, Diagnostic> {
        let given = include.property("path").and_then(Value::as_text).unwrap_or_default();
        let path = from.with_file_name("").join(given.replace('\\', "/"));
        let found = path
            .canonicalize()
            .ok()
            .filter(|found| found.is_file() && include.property("ros_pkg").is_none());
        let Some(found) = found else {
            into.warnings.push(
                include.error(format!("the included file `{given}` is not there")).into_warning(),
            );
            return Ok(false);
        };
        if self.open.contains(&found) {
            return Err(Diagnostic::error(format!("`{given}` includes itself")));
        }
        if self.seen.insert(found) {
            let included = self.read(&path)?;
            let rest = included.xml.iter().flat_map(Node::children);
            adopted.extend(rest.filter(|node| [MODEL, "include"].contains(&node.name())).cloned());
            merge(into, included);
        }
        Ok(true)
    }
}

fn merge(into: &mut Document, included: Document) {
    into.warnings.extend(included.warnings);
    // A tree called `main` in an included file must not take over from this file's first.
    if into.main.is_none() && included.trees.iter().any(|tree| tree.name == crate::document::MAIN) {
        into.main = into.main().map(|main| main.name.clone());
    }
    let known: HashMap<String, usize> =
        into.trees.iter().map(|tree| tree.name.clone()).zip(0..).collect();
    for tree in included.trees {
        match known.get(&tree.name) {
            None => into.trees.push(tree),
            Some(&first) if into.trees[first] == tree => {}
            Some(_) => {
                let message = format!(
                    "there is already a tree called `{}`, so this one is left out",
                    tree.name
                );
                into.warnings.push(Diagnostic::warning(message).at(tree.location));
            }
        }
    }
}
