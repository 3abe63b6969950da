//! The nodes that a designer can add, each as it starts out.

use bt_chromosome::{Document, Library, Node, NodeRole, Range, Signature, Value};
use serde_json::json;

/// The built-in nodes that name one of the game's.
const CALLERS: [(NodeRole, &str); 4] = [
    (NodeRole::Condition, "guard"),
    (NodeRole::Service, "service"),
    (NodeRole::Chooser, "switch"),
    (NodeRole::Scorer, "utility_selector"),
];

pub(super) fn view(library: &Library, document: Option<&Document>) -> Vec<serde_json::Value> {
    let entry = |node: &Node, name: String, about: &str, group: &str| {
        let wraps = library.role(node).is_some_and(|role| !role.is_leaf());
        json!({ "name": name, "text": node.to_string(), "about": about, "group": group, "wraps": wraps })
    };
    let mut entries = Vec::new();
    for signature in signatures(library) {
        for node in forms(signature) {
            let (name, node) = (node.to_string(), fill_in(library, node));
            let group = match (node.name(), library.role(&node)) {
                ("guard", _) => "Guards",
                (_, Some(NodeRole::Action)) => "Actions",
                (_, Some(NodeRole::Condition)) => "Conditions",
                (_, Some(NodeRole::Composite)) => "Composites",
                _ => "Decorators",
            };
            entries.push(entry(&node, name, signature.about(), group));
        }
    }
    let trees = document.map(Document::trees).filter(|trees| trees.len() > 1).unwrap_or_default();
    for node in trees.iter().map(|tree| Node::new("subtree").with_argument(tree.name())) {
        entries.push(entry(&node, node.to_string(), "Runs another tree of this file", "Subtrees"));
    }
    entries
}

/// The game's own first.
pub(super) fn signatures(library: &Library) -> impl Iterator<Item = &Signature> {
    let builtins = Library::new().signatures().count();
    library.signatures().skip(builtins).chain(library.signatures().take(builtins))
}

/// The ways in which it stands in a tree, without values.
fn forms(signature: &Signature) -> Vec<Node> {
    let (name, role) = (signature.name(), signature.role());
    let caller = CALLERS.iter().find(|(own, _)| *own == role);
    if CALLERS.iter().any(|(_, caller)| *caller == name) {
        return Vec::new();
    }
    let called = caller.map(|(_, caller)| Node::new(caller).with_argument(name));
    let plain = (caller.is_none() || role == NodeRole::Condition).then(|| Node::new(name));
    called.into_iter().chain(plain).collect()
}

/// The node that stands for a name where evolution is to use it.
pub(super) fn first_form(library: &Library, name: &str) -> Option<Node> {
    let signature = library.signatures().find(|signature| signature.name() == name)?;
    Some(fill_in(library, forms(signature).into_iter().next()?))
}

/// The library's own first node of that kind says best how it is meant to be used.
fn fill_in(library: &Library, mut node: Node) -> Node {
    let is_alike =
        |own: &&Node| own.name() == node.name() && own.arguments().starts_with(node.arguments());
    if let Some(mapped) = library.mapped().iter().find(is_alike) {
        return mapped.clone();
    }
    if let Some(template) = library.generated().iter().map(|own| own.node()).find(is_alike) {
        node = template.clone();
    }
    let call = library.resolve(&node).ok();
    let missing =
        call.iter().flat_map(|call| call.params().filter(|own| call.value(own.name()).is_none()));
    for (name, value) in
        Vec::from_iter(missing.map(|own| (own.name().to_owned(), usual(own.range()))))
    {
        library.set_value(&mut node, &name, value);
    }
    node
}

fn usual(range: &Range) -> Value {
    match range {
        Range::Integer(min, max) => 1.clamp(*min, *max).into(),
        Range::Float(min, max) => 1f64.clamp(*min, *max).into(),
        Range::Boolean => false.into(),
        Range::Key(words) | Range::Choice(words) => words[0].as_str().into(),
        _ => "".into(),
    }
}
