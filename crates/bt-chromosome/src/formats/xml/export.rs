//! Translates a document into the elements of one version 4 file.

use super::dialect::{CLASH_PREFIX, MODEL, Xml, role_of};
use super::markup::{self, is_name};
use super::model::Model;
use super::names::{ARGUMENT_PREFIX, EQUIVALENTS, LABEL, OWN_NAME, OWN_PREFIX, is_subtree};
use crate::document::MAIN;
use crate::link::SUBTREE;
use crate::{Builtin, Definition, Diagnostic, Document, Library, Node, Param};

impl Document {
    /// Writes the document as BehaviorTree.CPP XML. Unlike with [`to_text`](Self::to_text), the file's model
    /// takes the roles of the game's nodes from `library`.
    pub fn to_xml(&self, library: &Library) -> Result<String, Diagnostic> {
        let mut root = Node::new("root").with_comments(self.comments.clone());
        root.set_property("BTCPP_format", 4);
        let implied_main = self.main().filter(|_| self.extras(&Xml).is_none());
        if let Some(main) = self.main.as_deref().or(implied_main.map(Definition::name)) {
            root.set_property("main_tree_to_execute", main);
        }
        if let Some(extras) = self.extras(&Xml) {
            let kept = extras.children().iter().filter(|element| element.name() != MODEL);
            root.children_mut().extend(kept.cloned());
            extras.properties().for_each(|(name, value)| root.set_property(name, value.clone()));
        }
        let mut model = Model::new(self, library);
        for tree in self.trees() {
            let mut element = Node::new("BehaviorTree").with_property("ID", tree.name());
            tree.parameters().for_each(|(name, value)| element.set_property(name, value.clone()));
            let child = tree.root().map(|node| branch(node, tree, &mut model)).transpose()?;
            let element = element.with_comments(tree.comments.clone()).with_children(child);
            root.children_mut().push(element);
        }
        // Here a file without a tree is the empty tree, but there it is an error.
        if !root.children().iter().any(|top| ["BehaviorTree", "include"].contains(&top.name())) {
            root.children_mut().push(Node::new("BehaviorTree").with_property("ID", MAIN));
        }
        markup::to_text(&root.with_children([model.finish()]))
    }
}

fn branch(node: &Node, tree: &Definition, model: &mut Model<'_>) -> Result<Node, Diagnostic> {
    let mut element = head(node, tree, model)?;
    for child in node.children() {
        let child = branch(child, tree, model)?;
        element.children_mut().push(child);
    }
    Ok(element)
}

/// Translates a node without its children.
#[inline(never)] // Its locals must not be on the stack at every level of a deep tree.
fn head(node: &Node, tree: &Definition, model: &mut Model<'_>) -> Result<Node, Diagnostic> {
    if node.name() == SUBTREE && node.arguments().is_empty() {
        return Err(node.error("`subtree` needs the name of a tree"));
    }
    let mut rest = node.head();
    let mut element = translate(&mut rest).unwrap_or_else(|| custom(&mut rest, model));
    let first = node.arguments().len() - rest.arguments().len() + 1;
    let port = |name| match name {
        LABEL => "name",
        "name" => OWN_NAME,
        other => other,
    };
    let arguments = (first..).map(|place| format!("{ARGUMENT_PREFIX}{place}"));
    let properties = rest.properties().map(|(name, value)| (port(name).to_owned(), value));
    for (name, value) in arguments.zip(rest.arguments()).chain(properties) {
        element.properties.add(&name, value.clone()).map_err(|message| node.error(message))?;
    }
    for value in element.properties.values_mut() {
        let reference = value.as_text().and_then(|text| text.strip_prefix('$'));
        if let Some(name) = reference.filter(|name| tree.parameters.get(name).is_some()) {
            *value = format!("{{{name}}}").into();
        }
    }
    element.location = node.location.clone();
    model.note(node, &element);
    Ok(element.with_comments(node.comments().clone()))
}

/// Their equivalent of one of our nodes, if it can say exactly the same. The values that it uses are removed
/// from `rest`.
fn translate(rest: &mut Node) -> Option<Node> {
    let &(tag, name, ports) = EQUIVALENTS.iter().find(|(_, name, _)| *name == rest.name())?;
    let (mut element, library, is_parallel) = (Node::new(tag), Library::new(), name == "parallel");
    for &(port, param, unit) in ports {
        // A parallel's ports may be left out there too. All others are required.
        if !is_parallel || rest.property(param).is_some() {
            element.set_property(port, unit.export(library.value(rest, param)?)?);
        }
    }
    for &(_, param, _) in ports {
        if rest.remove_property(param).is_none() && !is_parallel && !rest.arguments.is_empty() {
            rest.arguments.remove(0);
        }
    }
    Some(element)
}

/// The element for a subtree, a built-in node that they lack, or one of the game's nodes. An argument that
/// becomes a named port is removed from `rest`.
fn custom(rest: &mut Node, model: &Model<'_>) -> Node {
    let (element, port) = if rest.name() == SUBTREE {
        (Node::new("SubTree"), Some("ID"))
    } else if let Some(builtin) = Builtin::named(rest.name()) {
        let positional = builtin.signature().params().iter().find(|param| param.is_positional());
        let port = builtin.callee().map(|role| role.word()).or(positional.map(Param::name));
        (Node::new(&format!("{OWN_PREFIX}{}", rest.name())), port)
    } else {
        let id = rest.name().strip_prefix(CLASH_PREFIX).unwrap_or(rest.name());
        let can_be_tag = is_name(id) && role_of(id).is_none() && !is_subtree(id);
        let generic = || Node::new(model.kind(rest)).with_property("ID", id);
        return if can_be_tag { Node::new(id) } else { generic() };
    };
    match port.filter(|_| !rest.arguments.is_empty()) {
        Some(port) => element.with_property(port, rest.arguments.remove(0)),
        None => element,
    }
}
