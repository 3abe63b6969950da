//! Tells the project's tree files from its other files, and finds what is broken in each.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_chromosome::{Diagnostic, Format, Library, Node, Source, Tree};

use super::editor;
use super::files::Files;
use crate::project::trees::Libraries;

/// The tree files by name. Each has its main tree, or its first error.
#[derive(Default)]
pub(super) struct Catalog(BTreeMap<String, Entry>);

struct Entry {
    /// The text that the rest follows from.
    text: Option<Arc<str>>,
    is_tree: bool,
    tree: Result<Tree, Diagnostic>,
}

impl Catalog {
    /// Looks at these files, as far as their texts have changed. A file for which
    /// `is_pinned` holds is a tree whatever its text is.
    pub(super) fn update(
        &mut self,
        files: &Files,
        names: impl Iterator<Item = String>,
        libraries: &Libraries,
        is_pinned: impl Fn(&str) -> bool,
    ) {
        let mut before = std::mem::take(&mut self.0);
        for name in
            names.filter(|name| files.name(name).is_ok() && !name.to_lowercase().ends_with(".toml"))
        {
            let Some(read) = files.read(&name).transpose() else { continue };
            let known = before.remove(&name).filter(|old| old.text.as_ref() == read.as_ref().ok());
            let mut entry = known.unwrap_or_else(|| Entry::new(&name, read, libraries));
            entry.is_tree |= is_pinned(&name);
            self.0.insert(name, entry);
        }
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = (&String, Result<&Tree, &Diagnostic>)> {
        self.0
            .iter()
            .filter(|(_, entry)| entry.is_tree)
            .map(|(name, entry)| (name, entry.tree.as_ref()))
    }

    pub(super) fn has_tree(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|entry| entry.is_tree)
    }

    /// The KDL files that are no trees. They can be offered as values of settings.
    pub(super) fn others(&self) -> impl Iterator<Item = &String> {
        self.0
            .iter()
            .filter(|(name, entry)| !entry.is_tree && name.ends_with(".kdl"))
            .map(|(name, _)| name)
    }
}

impl Entry {
    fn new(name: &str, read: Result<Arc<str>, Diagnostic>, libraries: &Libraries) -> Self {
        let tree = read.clone().and_then(|text| {
            let document = editor::parse(name, &text)?;
            let library = libraries.of(&document);
            let tree = document.link_for(&library)?;
            let first_error =
                library.validate(&tree).err().and_then(|errors| errors.into_iter().next());
            first_error.map_or(Ok(tree), Err)
        });
        let is_tree = match (&read, Format::of(name)) {
            (Ok(text), Ok(Format::Json)) => {
                ["\"root\"", "\"children\""].iter().any(|key| text.contains(key))
            }
            (Ok(text), _) => tree.is_ok() || may_be_tree(&Source::new(name, text), &libraries.main),
            (Err(_), format) => format == Ok(Format::Kdl),
        };
        Self { text: read.ok(), is_tree, tree }
    }
}

/// Tells a tree with a mistake from maps and libraries, which are KDL too. They have several nodes at the top, and none of a tree.
fn may_be_tree(source: &Source, library: &Library) -> bool {
    let Ok(nodes) = Node::parse_all(source) else { return true };
    let is_of_tree =
        |node: &Node| library.role(node).is_some() || ["tree", "subtree"].contains(&node.name());
    let is_nested = |node: &Node| is_of_tree(node) || node.children().iter().any(is_of_tree);
    (nodes.len() == 1 || nodes.iter().any(is_nested))
        && Library::parse(source, Format::Kdl).is_err()
}
