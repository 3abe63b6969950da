//! What trees from BehaviorTree.CPP bring along: labels, scripts and references.

use crate::{Diagnostic, Node, Value};

/// The attributes that run a script. Each comes with the script, if any, that changes nothing.
const SCRIPTS: [(&str, Option<bool>); 8] = [
    ("_skipIf", Some(false)),
    ("_successIf", Some(false)),
    ("_failureIf", Some(false)),
    ("_while", Some(true)),
    ("_onSuccess", None),
    ("_onFailure", None),
    ("_onHalted", None),
    ("_post", None),
];

fn is_script(name: &str, value: &Value) -> bool {
    let is_idle = |idle: Option<bool>| {
        value.as_text() == Some("") || (idle.is_some() && value.as_boolean() == idle)
    };
    SCRIPTS.iter().any(|&(script, idle)| script == name && !is_idle(idle))
}

/// Whether a property only describes its node.
pub(crate) fn is_label(name: &str, value: &Value) -> bool {
    name.starts_with('_') && !is_script(name, value)
}

pub(crate) fn refuse_scripts(node: &Node) -> Result<(), Diagnostic> {
    let Some((name, _)) = node.properties().find(|(name, value)| is_script(name, value)) else {
        return Ok(());
    };
    Err(node
        .error(format!("`{}` has the script `{name}`, which cannot run here", node.name()))
        .with_help("say the same with a guard or an action")
        .with_kind(crate::DiagnosticKind::Unsupported))
}

/// The name in `$name`, or in XML's `{name}`.
pub(crate) fn reference(text: &str) -> Option<&str> {
    text.strip_prefix('$').or_else(|| text.strip_prefix('{')?.strip_suffix('}'))
}

/// The element that declares nodes, and the tags of its entries with the roles that they stand for.
pub(crate) const MODEL: &str = "TreeNodesModel";
pub(crate) const KINDS: [(&str, crate::NodeRole); 4] = [
    ("Action", crate::NodeRole::Action),
    ("Condition", crate::NodeRole::Condition),
    ("Control", crate::NodeRole::Composite),
    ("Decorator", crate::NodeRole::Decorator),
];

/// A foreign node that has the name of one of ours gets this in front.
pub(crate) const CLASH_PREFIX: &str = "xml.";

/// Each entry of the models under a document's `xml` node, with its id.
pub(crate) fn model_entries(xml: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let entries =
        xml.children().iter().filter(|child| child.name() == MODEL).flat_map(Node::children);
    entries.filter_map(|entry| Some((entry.property("ID")?.as_text()?, entry)))
}
