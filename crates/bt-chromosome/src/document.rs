//! The contents of a tree file: named trees, of which one is the main one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::formats::{Dialect, Imported};
use crate::limits::Size;
use crate::properties::Properties;
use crate::{Comments, Diagnostic, Location, Node, Tree, Value};
use bt_files::look_up;

/// The version of the tree and library formats.
pub(crate) const VERSION: u32 = 1;

/// The name of a tree that a file does not name.
pub(crate) const MAIN: &str = "main";

/// Everything that a tree file holds: one or more named trees, of which one is the main tree.
///
/// [`link`](Self::link) turns it into a single [`Tree`]. It displays as KDL, comments included. Comments do not
/// count when documents are compared.
///
/// ```
/// use bt_chromosome::Document;
///
/// let document: Document = "subtree rest time=2; tree rest time=1 { wait $time }".parse()?;
/// assert_eq!(document.trees().len(), 2);
/// assert_eq!(document.link()?.to_string(), "wait 2");
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "crate::formats::Stored", into = "crate::formats::Stored")]
pub struct Document {
    pub(crate) version: Option<u32>,
    pub(crate) comments: Comments,
    pub(crate) main: Option<String>,
    pub(crate) trees: Vec<Definition>,
    pub(crate) imported: Option<Imported>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// One named tree of a [`Document`]. Others use it as `subtree NAME`, and may override its
/// parameters; inside it, the text `$speed` stands for the parameter `speed`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a named tree")]
pub struct Definition {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub(crate) parameters: Properties,
    #[serde(default, skip_serializing_if = "Comments::is_empty")]
    pub(crate) comments: Comments,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) root: Option<Node>,
    #[serde(skip)]
    pub(crate) location: Option<Location>,
}

impl Document {
    /// Creates a document that holds these trees.
    pub fn new(trees: impl IntoIterator<Item = Definition>) -> Self {
        Self { version: Some(VERSION), trees: Vec::from_iter(trees), ..Self::default() }
    }

    /// The warnings that arose when its file was read.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether it was imported from another tool's format, even if it has since been saved as KDL or JSON.
    pub fn is_foreign(&self) -> bool {
        self.imported.is_some()
    }

    pub(crate) fn dialect(&self) -> Option<&'static dyn Dialect> {
        Some(self.imported.as_ref()?.dialect)
    }

    /// What the file held besides its trees, if the document was imported in this dialect.
    pub(crate) fn extras(&self, dialect: &dyn Dialect) -> Option<&Node> {
        let imported = self.imported.as_ref()?;
        (imported.dialect.name() == dialect.name()).then_some(&imported.extras)
    }

    /// Returns a document of one tree that was linked from this one. It keeps the declarations of an import from Godot, since
    /// those hold the first values of its keys.
    pub fn replaced_by(&self, tree: Tree) -> Self {
        let imported =
            self.imported.clone().filter(|imported| imported.dialect.keeps_extras_when_linked());
        Self { imported, ..tree.into() }
    }

    /// The trees, in the order of the file.
    pub fn trees(&self) -> &[Definition] {
        &self.trees
    }

    /// The trees, to edit.
    pub fn trees_mut(&mut self) -> &mut Vec<Definition> {
        &mut self.trees
    }

    /// The tree that runs: the one that the file names, or else the one called `main`, or else the
    /// first.
    pub fn main(&self) -> Option<&Definition> {
        match &self.main {
            Some(name) => self.tree(name),
            None => self.tree(MAIN).or(self.trees.first()),
        }
    }

    fn tree(&self, name: &str) -> Option<&Definition> {
        let by_name = self.trees.iter().map(|tree| (tree.name(), tree)).collect();
        look_up(&by_name, name).copied()
    }

    /// Makes another of its trees the main one.
    pub fn set_main(&mut self, name: &str) -> Result<(), Diagnostic> {
        let names = self.trees.iter().map(Definition::name);
        let tree = self.tree(name).ok_or_else(|| Diagnostic::unknown("tree", name, names))?;
        self.main = Some(tree.name.clone());
        Ok(())
    }

    /// Checks the version, the number of trees and their names, whatever the format.
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        check_version(self.version.map(i64::from))?;
        Size { trees: self.trees.len(), ..Size::default() }.check("the file has")?;
        let mut names = BTreeSet::new();
        if let Some(twin) = self.trees.iter().find(|tree| !names.insert(&*tree.name)) {
            let message = format!("there are two trees called `{}`", twin.name);
            return Err(Diagnostic::error(message).at(twin.location.clone()));
        }
        match &self.main {
            // An imported document may name a tree from a file that it includes.
            Some(name) if self.main().is_none() && !self.is_foreign() => {
                Err(Diagnostic::unknown("main tree", name, names))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn check_version(version: Option<i64>) -> Result<(), Diagnostic> {
    let version = version.unwrap_or(1).try_into().unwrap_or(0);
    Diagnostic::check_version("file", version, VERSION)
}

impl From<Tree> for Document {
    fn from(tree: Tree) -> Self {
        Self::new([Definition::new(MAIN, tree)])
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        let extras = |document: &'_ Self| document.imported.clone().map(|imported| imported.extras);
        self.main == other.main && self.trees == other.trees && extras(self) == extras(other)
    }
}

impl Definition {
    /// Gives a tree a name, without parameters.
    pub fn new(name: &str, tree: Tree) -> Self {
        Self {
            name: name.to_owned(),
            parameters: Properties::default(),
            comments: Comments::default(),
            location: tree.root().location.clone(),
            root: Some(tree.into()),
        }
    }

    /// The name by which `subtree` nodes use it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parameters and their defaults.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.parameters.iter()
    }

    /// The root as written, with subtrees not yet expanded. An empty tree has none.
    pub fn root(&self) -> Option<&Node> {
        self.root.as_ref()
    }

    /// The root, to edit.
    pub fn root_mut(&mut self) -> &mut Option<Node> {
        &mut self.root
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.parameters == other.parameters && self.root == other.root
    }
}
