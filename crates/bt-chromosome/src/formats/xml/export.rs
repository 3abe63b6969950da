//! Translates a document into the elements of one version 4 file.

use super::markup::{self, is_name};
use super::model::Model;
use super::names::{ARGUMENT_PREFIX, EQUALS, LABEL, OWN_NAME, OWN_PREFIX, Port};
use crate::document::MAIN;
use crate::foreign::{CLASH_PREFIX, KINDS, MODEL};
use crate::library::builtin;
use crate::link::SUBTREE;
use crate::{Definition, Diagnostic, Document, Library, Node, Value};

pub(in crate::formats) fn write(
    document: &Document,
    library: &Library,
) -> Result<String, Diagnostic> {
    let mut root = Node::new("root").with_property("BTCPP_format", 4);
    let is_ours_to_name = !document.is_foreign();
    let main = document
        .main
        .as_deref()
        .or(document.main().filter(|_| is_ours_to_name).map(Definition::name));
    main.into_iter().for_each(|main| root.set_property("main_tree_to_execute", main));
    root.set_comments(document.comments.clone());
    let kept =
        document.xml.iter().flat_map(Node::children).filter(|element| element.name() != MODEL);
    root.children_mut().extend(kept.cloned());
    for (name, value) in document.xml.iter().flat_map(Node::properties) {
        root.set_property(name, value.clone());
    }
    let mut model = Model::new(document, library);
    for tree in document.trees() {
        let mut element = Node::new("BehaviorTree").with_property("ID", tree.name());
        tree.parameters().for_each(|(name, value)| element.set_property(name, value.clone()));
        element.set_comments(tree.comments.clone());
        element
            .children_mut()
            .extend(tree.root().map(|node| branch(node, tree, &mut model)).transpose()?);
        root.children_mut().push(element);
    }
    // Here a file without a tree is the empty tree, and there it is an error.
    if !root.children().iter().any(|own| ["BehaviorTree", "include"].contains(&own.name())) {
        root.children_mut().push(Node::new("BehaviorTree").with_property("ID", MAIN));
    }
    root.children_mut().push(model.finish());
    markup::to_text(&root)
}

fn branch(node: &Node, tree: &Definition, model: &mut Model<'_>) -> Result<Node, Diagnostic> {
    let mut element = head(node, tree, model)?;
    for child in node.children() {
        let child = branch(child, tree, model)?;
        element.children_mut().push(child);
    }
    Ok(element)
}

#[inline(never)] // Its locals must not be on the stack at every level of a deep tree.
fn head(node: &Node, tree: &Definition, model: &mut Model<'_>) -> Result<Node, Diagnostic> {
    if node.name() == SUBTREE && node.arguments().is_empty() {
        return Err(node.error("`subtree` needs the name of a tree"));
    }
    let mut rest = node.head();
    let translated = EQUALS
        .iter()
        .find(|equal| equal.1 == node.name())
        .and_then(|&(tag, _, ports)| equal(tag, ports, &mut rest));
    let mut element = translated.unwrap_or_else(|| custom(&mut rest, model));
    let first = node.arguments().len() - rest.arguments().len() + 1;
    let port = |name| match name {
        LABEL => "name",
        "name" => OWN_NAME,
        other => other,
    };
    let arguments =
        (first..).map(|place| format!("{ARGUMENT_PREFIX}{place}")).zip(rest.arguments());
    let properties = rest.properties().map(|(name, value)| (port(name).to_owned(), value));
    for (name, value) in arguments.chain(properties) {
        element.properties.add(&name, value.clone()).map_err(|message| node.error(message))?;
    }
    for value in element.properties.values_mut() {
        if let Some(name) = value
            .as_text()
            .and_then(|text| text.strip_prefix('$'))
            .filter(|name| tree.parameters.get(name).is_some())
        {
            *value = format!("{{{name}}}").into();
        }
    }
    element.set_comments(node.comments().clone());
    element.location = node.location.clone();
    model.note(node, &element);
    Ok(element)
}

/// Their equal of one of our nodes, if it can say the same. Takes the values that it uses from `rest`.
fn equal(tag: &str, ports: &[Port], rest: &mut Node) -> Option<Node> {
    let (mut element, library) = (Node::new(tag), Library::new());
    for &(port, param, unit) in ports {
        // A parallel's ports may be left out there too. All others are required.
        if rest.name() != "parallel" || rest.property(param).is_some() {
            element.set_property(port, unit.export(library.value(rest, param)?)?);
        }
    }
    for &(_, param, _) in ports {
        if rest.remove_property(param).is_none()
            && rest.name() != "parallel"
            && !rest.arguments.is_empty()
        {
            rest.arguments.remove(0);
        }
    }
    Some(element)
}

/// A subtree, one of our own kinds or one of the game's. Takes the arguments that have names from `rest`.
fn custom(rest: &mut Node, model: &Model<'_>) -> Node {
    let named = |tag: &str, port: Option<&str>, rest: &mut Node| match port
        .filter(|_| !rest.arguments.is_empty())
    {
        Some(port) => Node::new(tag).with_property(port, rest.arguments.remove(0)),
        None => Node::new(tag),
    };
    if rest.name() == SUBTREE {
        return named("SubTree", Some("ID"), rest);
    }
    if let Some((builtin, signature)) = builtin(rest.name()) {
        let positional =
            signature.params().iter().find(|param| param.is_positional()).map(|param| param.name());
        return named(
            &format!("{OWN_PREFIX}{}", rest.name()),
            builtin.callee().map(|role| role.word()).or(positional),
            rest,
        );
    }
    let id = rest.name().strip_prefix(CLASH_PREFIX).unwrap_or(rest.name());
    let is_reserved =
        KINDS.iter().any(|(kind, _)| *kind == id) || ["SubTree", "SubTreePlus"].contains(&id);
    if is_name(id) && !is_reserved {
        Node::new(id)
    } else {
        Node::new(model.kind(rest)).with_property("ID", Value::from(id))
    }
}
