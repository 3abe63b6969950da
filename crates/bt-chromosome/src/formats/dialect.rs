//! How a document keeps the meaning that it had in another tool's format.
//!
//! An imported document can be saved as KDL or JSON, and must then run the same in a game that was built without
//! the importer. A format's dialect is therefore always compiled, while its reader and writer need its feature.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::DIALECTS;
use super::read::Reader;
use crate::link::Scope;
use crate::properties::Properties;
use crate::{Diagnostic, DiagnosticKind, Document, Library, Node, Value};

/// The property with which an importer marks a node that cannot run here. Its value says what the node was.
pub(crate) const UNSUPPORTED: &str = "_unsupported";

/// The rules in which a foreign format differs from ours. By default it differs in none.
pub(crate) trait Dialect: Sync + std::fmt::Debug {
    /// The name of the block that holds [`Imported::extras`] in a KDL file.
    fn name(&self) -> &'static str;

    /// Whether a property whose name starts with `_` holds a script, and so is more than a label.
    fn is_script(&self, _property: &str, _value: &Value) -> bool {
        false
    }

    /// The game's nodes and keys, as far as a document's [extras](Imported::extras) declare them.
    fn library(&self, extras: &Node) -> Library;

    /// Whether a linked tree still needs the extras, as it does if they hold the first values of its keys.
    fn keeps_extras_when_linked(&self) -> bool {
        false
    }

    /// Whether a node of this name is one of the other engine's own, which has no equivalent here.
    fn cannot_run(&self, _node: &str) -> bool {
        false
    }

    /// The defaults of each tree's parameters that the document declares apart from the tree.
    fn port_defaults<'a>(&self, _: &'a Document) -> BTreeMap<&'a str, Properties> {
        BTreeMap::new()
    }

    /// Whether those defaults hold for this `subtree` node.
    fn takes_defaults(&self, _subtree: &Node) -> bool {
        true
    }

    /// Converts the values of a linked node to the types that a library declares.
    fn give_types(&self, _: &mut Node, _: &Library) {}

    /// The trees that a leaf may use by its name alone, without `subtree`.
    fn bare_tree_names<'a>(&self, _: &'a Document) -> BTreeSet<&'a str> {
        BTreeSet::new()
    }

    /// What the value of a property becomes when its tree is linked. `None` leaves it as it is.
    fn substitute(&self, _property: &str, value: &Value, scope: &Scope<'_>) -> Option<Value> {
        scope.substitute(value)
    }

    /// Adds the trees of the files that the document at a path refers to, with [`Reader::include`].
    fn include(&self, _: &Path, _: &mut Document, _: &mut Reader) -> Result<(), Diagnostic> {
        Ok(())
    }
}

/// What an imported document holds besides its trees.
#[derive(Clone, Debug)]
pub(crate) struct Imported {
    pub dialect: &'static dyn Dialect,
    /// All else that was in the file, so that an export can write it again.
    pub extras: Node,
}

/// Finds the dialect whose block in a KDL file has this name.
pub(super) fn dialect_named(name: &str) -> Option<&'static dyn Dialect> {
    DIALECTS.iter().copied().find(|dialect| dialect.name() == name)
}

/// A linked tree does not know where its nodes came from, so every dialect is asked.
fn is_script(property: &str, value: &Value) -> bool {
    property == UNSUPPORTED
        || property.starts_with('_')
            && DIALECTS.iter().any(|dialect| dialect.is_script(property, value))
}

/// Whether a property only describes its node, and has no effect on what the node does.
pub(crate) fn is_label(property: &str, value: &Value) -> bool {
    property.starts_with('_') && !is_script(property, value)
}

pub(crate) fn refuse_scripts(node: &Node) -> Result<(), Diagnostic> {
    if let Some(what) = node.property(UNSUPPORTED) {
        let error = node.error(format!("{} cannot run here", what.plain_text()));
        return Err(error.with_help("replace this node").with_kind(DiagnosticKind::Unsupported));
    }
    let Some((name, _)) = node.properties().find(|(name, value)| is_script(name, value)) else {
        return Ok(());
    };
    Err(node
        .error(format!("`{}` has the script `{name}`, which cannot run here", node.name()))
        .with_help("replace the script with a guard or an action")
        .with_kind(DiagnosticKind::Unsupported))
}
