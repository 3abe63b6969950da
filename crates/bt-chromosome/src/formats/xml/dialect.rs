//! What a document from BehaviorTree.CPP means: its scripts, its node model, its keys and its includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::ports;
use crate::formats::read::Reader;
use crate::formats::{Dialect, Imported, is_label};
use crate::link::Scope;
use crate::properties::Properties;
use crate::{Builtin, Diagnostic, Document, Library, Node, NodeRole, Value};

/// The element that declares the game's nodes.
pub(super) const MODEL: &str = "TreeNodesModel";

/// The tags of a model's entries, and the roles that they stand for.
pub(super) const KINDS: [(&str, NodeRole); 4] = [
    ("Action", NodeRole::Action),
    ("Condition", NodeRole::Condition),
    ("Control", NodeRole::Composite),
    ("Decorator", NodeRole::Decorator),
];

/// A custom node that has the name of one of our built-in nodes gets this prefix.
pub(super) const CLASH_PREFIX: &str = "xml.";

/// Their built-in nodes that cannot run here, by kind. They convert, and need no model. Some have an equivalent in most of
/// their uses, and keep their own names only in the others.
#[rustfmt::skip]
const OTHERS: [(&str, &[&str]); 4] = [
    ("Action", &["Script", "WasEntryUpdated"]),
    ("Condition", &["ScriptCondition"]),
    ("Control", &["AsyncSequence", "AsyncFallback", "ParallelAll", "Switch2", "Switch3", "Switch4", "Switch5", "Switch6"]),
    ("Decorator", &[
        "RunOnce", "Precondition", "SkipUnlessUpdated", "WaitValueUpdate", "LoopInt", "LoopBool", "LoopDouble",
        "LoopString",
    ]),
];

#[derive(Debug)]
pub(in crate::formats) struct Xml;

impl Dialect for Xml {
    fn name(&self) -> &'static str {
        "xml"
    }

    /// An empty script does not count, and neither does a condition that can never take effect.
    fn is_script(&self, property: &str, value: &Value) -> bool {
        let has_effect = match property {
            "_skipIf" | "_successIf" | "_failureIf" => value.as_boolean() != Some(false),
            "_while" => value.as_boolean() != Some(true),
            "_onSuccess" | "_onFailure" | "_onHalted" | "_post" => true,
            _ => false,
        };
        has_effect && value.as_text() != Some("")
    }

    fn library(&self, extras: &Node) -> Library {
        ports::library(extras)
    }

    fn cannot_run(&self, node: &str) -> bool {
        kind_of_other(node).is_some()
    }

    fn port_defaults<'a>(&self, document: &'a Document) -> BTreeMap<&'a str, Properties> {
        document.extras(self).map(ports::subtree_defaults).unwrap_or_default()
    }

    fn takes_defaults(&self, subtree: &Node) -> bool {
        !shares_keys(subtree)
    }

    fn give_types(&self, node: &mut Node, library: &Library) {
        ports::give_types(node, library);
    }

    fn bare_tree_names<'a>(&self, document: &'a Document) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::from_iter(document.trees().iter().map(|tree| tree.name()));
        names.retain(|name| Builtin::named(name).is_none());
        let entries = document.extras(self).into_iter().flat_map(model_entries);
        entries
            .filter(|(_, entry)| entry.name() != "SubTree")
            .for_each(|(id, _)| _ = names.remove(id));
        names
    }

    fn substitute(&self, port: &str, value: &Value, scope: &Scope<'_>) -> Option<Value> {
        let text = value.as_text().filter(|_| !is_label(port, value))?;
        match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some("=") => Some(key_in(scope, port)),
            Some(key) => Some(key_in(scope, key)),
            None if text.starts_with('$') => scope.substitute(value),
            None => None,
        }
    }

    /// The models of the included files are kept, and so is each include whose file is missing.
    fn include(
        &self,
        path: &Path,
        document: &mut Document,
        reader: &mut Reader,
    ) -> Result<(), Diagnostic> {
        let Some(Imported { mut extras, .. }) = document.imported.take() else { return Ok(()) };
        let (mut adopted, own_trees) = (Vec::new(), document.trees.len());
        for element in std::mem::take(extras.children_mut()) {
            if element.name() == "include" {
                let given = element.property("path").and_then(Value::as_text).unwrap_or_default();
                let file = path.with_file_name("").join(given.replace('\\', "/"));
                if file.is_file() && element.property("ros_pkg").is_none() {
                    let theirs = reader
                        .include(&file, given, document, own_trees)
                        .map_err(element.locate())?;
                    let is_kept = |node: &&Node| [MODEL, "include"].contains(&node.name());
                    adopted.extend(theirs.iter().flat_map(Node::children).filter(is_kept).cloned());
                    continue;
                }
                let message = format!("the included file `{given}` is not there");
                document.warnings.push(element.warning(message));
            }
            extras.children_mut().push(element);
        }
        document.imported =
            Some(Imported { dialect: &Self, extras: extras.with_children(adopted) });
        #[cfg(feature = "xml")]
        if reader.is_at_first_file() {
            super::siblings::add_missing_trees(path, document, reader);
        }
        Ok(())
    }
}

/// What `{key}` means in one use of a tree. Each use has a blackboard of its own, so a key gets a prefix,
/// unless a port or `_autoremap` passes it through. A key that starts with `@` is global.
fn key_in(scope: &Scope<'_>, key: &str) -> Value {
    if let Some(given) = scope.parameters.get(key) {
        return given.clone();
    }
    let Some(caller) = scope.caller.as_ref().filter(|_| !key.starts_with('@')) else {
        return format!("{{{key}}}").into();
    };
    if shares_keys(caller.node) && !key.starts_with('_') {
        return key_in(caller.scope, key);
    }
    let (tree, number) = caller.id;
    format!("{{{tree}#{number}/{key}}}").into()
}

fn shares_keys(subtree: &Node) -> bool {
    subtree.property("_autoremap").and_then(ports::boolean) == Some(true)
}

/// The kind of one of their built-in nodes that cannot run here.
pub(super) fn kind_of_other(tag: &str) -> Option<&'static str> {
    OTHERS.iter().find(|(_, tags)| tags.contains(&tag)).map(|(kind, _)| *kind)
}

/// The role that a generic tag such as `Action` stands for.
pub(super) fn role_of(tag: &str) -> Option<NodeRole> {
    KINDS.iter().find(|(kind, _)| *kind == tag).map(|(_, role)| *role)
}

/// Each entry of the models among a document's extras, with its id.
pub(super) fn model_entries(extras: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let models = extras.children().iter().filter(|child| child.name() == MODEL);
    models
        .flat_map(Node::children)
        .filter_map(|entry| Some((entry.property("ID")?.as_text()?, entry)))
}
