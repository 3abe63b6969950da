//! Lists the nodes that a designer can add, with their initial values.

use bt_chromosome::{
    Builtin, Call, Document, Key, Library, Node, NodeRole, Param, Range, Signature, Value,
};
use serde_json::json;

pub(super) fn view(library: &Library, document: Option<&Document>) -> Vec<serde_json::Value> {
    let entry = |node: &Node, name: String, about: &str, group: &str| {
        let wraps = library.role(node).is_some_and(|role| !role.is_leaf());
        json!({ "name": name, "text": node.to_string(), "about": about, "group": group, "wraps": wraps })
    };
    let mut entries = Vec::new();
    for signature in signatures(library) {
        for node in forms(library, signature) {
            let (name, node) = (node.to_string(), fill_in(library, node));
            let group = match (node.callee(), library.role(&node)) {
                (_, Some(role))
                    if role != NodeRole::Composite
                        && library.declarations().all(|own| own.name() != signature.name()) =>
                {
                    "Built in"
                }
                (Some((NodeRole::Condition, _)), _) => "Guards",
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

/// Lists the game's nodes first, and then the built-in ones.
pub(super) fn signatures(library: &Library) -> impl Iterator<Item = &Signature> {
    let builtins = library.signatures().count() - library.declarations().count();
    library.declarations().chain(library.signatures().take(builtins))
}

/// Returns the ways in which a node can be written in a tree, without values. A condition can also be a guard, and a
/// node such as `compare` has a form for each key that it can use.
fn forms(library: &Library, signature: &Signature) -> Vec<Node> {
    let (name, role) = (signature.name(), signature.role());
    // A built-in node such as `guard` is listed with each of the game's nodes that it can call.
    if Builtin::named(name).is_some_and(|builtin| builtin.callee().is_some()) {
        return Vec::new();
    }
    let caller = Builtin::caller_of(role);
    let called = caller.map(|caller| Node::new(caller.signature().name()).with_argument(name));
    let plain = (caller.is_none() || role == NodeRole::Condition).then(|| Node::new(name));
    let forms = Vec::from_iter(called.into_iter().chain(plain));
    let is_builtin = library.declarations().all(|own| own.name() != name);
    if !is_builtin || signature.params().first().is_none_or(|param| param.name() != "key") {
        return forms;
    }
    let needs_value = signature.params().len() > 1 || role == NodeRole::Composite;
    let keys = library
        .keys()
        .iter()
        .filter(|key| if needs_value { key.range().is_some() } else { key.kind().is_some() });
    keys.flat_map(|key| forms.iter().map(|form| form.clone().with_argument(key.name()))).collect()
}

/// Returns the node to add to the primitive set when the designer allows this name.
pub(super) fn first_form(library: &Library, name: &str) -> Option<Node> {
    let signature = library.signature(name)?;
    Some(fill_in(library, forms(library, signature).into_iter().next()?))
}

/// Gives a node its initial values. The library's first mapped or generated node of that kind shows best how it
/// is meant to be used.
fn fill_in(library: &Library, mut node: Node) -> Node {
    let is_alike = |other: &&Node| {
        other.name() == node.name() && other.arguments().starts_with(node.arguments())
    };
    if let Some(mapped) = library.mapped().iter().find(is_alike) {
        return mapped.clone();
    }
    if let Some(template) = library.generated().iter().map(|entry| entry.node()).find(is_alike) {
        node = template.clone();
    }
    let Ok(call) = library.resolve(&node) else { return node };
    let mut filled = node.clone();
    let is_wanted = |param: &&Param| !param.is_optional() || param.is_positional();
    for param in call.params().filter(is_wanted).filter(|param| call.value(param.name()).is_none())
    {
        library.set_value(&mut filled, param.name(), initial_value(range(call, param)));
    }
    filled
}

/// The values that an editor offers for a parameter. For the value of a `compare` or a `set`, they are its key's.
pub(super) fn range<'a>(call: Call<'a>, param: &'a Param) -> &'a Range {
    let is_operand = param.name() == "value" && call.references().next().is_none();
    call.key().and_then(Key::range).filter(|_| is_operand).unwrap_or(param.range())
}

fn initial_value(range: &Range) -> Value {
    match range {
        Range::Integer(min, max) => 1.clamp(*min, *max).into(),
        Range::Float(min, max) => 1f64.clamp(*min, *max).into(),
        Range::Boolean => false.into(),
        Range::Key(words) | Range::Choice(words) => words[0].as_str().into(),
        _ => "".into(),
    }
}
