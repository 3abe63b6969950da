//! How a document keeps the meaning that it had in another tool's format.
//!
//! An imported document can be saved as KDL or JSON, and must then run the same in a game that was built without
//! the importer. A format's dialect is therefore always compiled, while its reader and writer need its feature.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::DIALECTS;
use super::read::Reader;
use crate::link::Scope;
use crate::{Diagnostic, DiagnosticKind, Document, Node, NodeRole, Value};

/// The rules in which a foreign format differs from ours. By default it differs in none.
pub(crate) trait Dialect: Sync + std::fmt::Debug {
    /// The name of the block that holds [`Imported::extras`] in a KDL file.
    fn name(&self) -> &'static str;

    /// Whether a property whose name starts with `_` holds a script, and so is more than a label.
    fn is_script(&self, _property: &str, _value: &Value) -> bool {
        false
    }

    /// The roles that the document declares for the game's nodes.
    fn declared_roles<'a>(&self, _: &'a Document) -> BTreeMap<&'a str, NodeRole> {
        BTreeMap::new()
    }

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
    property.starts_with('_') && DIALECTS.iter().any(|dialect| dialect.is_script(property, value))
}

/// Whether a property only describes its node, and has no effect on what the node does.
pub(crate) fn is_label(property: &str, value: &Value) -> bool {
    property.starts_with('_') && !is_script(property, value)
}

pub(crate) fn refuse_scripts(node: &Node) -> Result<(), Diagnostic> {
    let Some((name, _)) = node.properties().find(|(name, value)| is_script(name, value)) else {
        return Ok(());
    };
    Err(node
        .error(format!("`{}` has the script `{name}`, which cannot run here", node.name()))
        .with_help("replace the script with a guard or an action")
        .with_kind(DiagnosticKind::Unsupported))
}
