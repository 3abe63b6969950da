//! Draws trees as diagrams for Graphviz and Mermaid.

use crate::{Definition, Document, Library, Node, NodeRole};

enum Shape {
    Composite,
    Decorator,
    Leaf,
}

/// Returns the lines for one tree. `node` formats a node from its id, label and shape, and the edge from its
/// parent follows it.
fn draw(
    (number, definition): (usize, &Definition),
    node: impl Fn(&str, &str, Shape) -> String,
    arrow: &str,
) -> String {
    let (mut lines, id) = (String::new(), |index| format!("t{number}n{index}"));
    for visit in definition.root().into_iter().flat_map(Node::walk) {
        let is_composite = Library::new().role(visit.node) == Some(NodeRole::Composite);
        let shape = match visit.node.children().len() {
            0 if !is_composite => Shape::Leaf,
            1 if !is_composite => Shape::Decorator,
            _ => Shape::Composite,
        };
        let label = visit.node.head().to_string();
        lines += &format!("        {}\n", node(&id(visit.index), &label, shape));
        if let Some(parent) = visit.parent {
            lines += &format!("        {} {arrow} {}\n", id(parent), id(visit.index));
        }
    }
    lines
}

pub(super) fn dot(document: &Document) -> String {
    let quoted = |text: &str| {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
    };
    let node = |id: &str, label: &str, shape| {
        let look = match shape {
            Shape::Composite => "style=bold",
            Shape::Decorator => "style=dashed",
            Shape::Leaf => "style=rounded",
        };
        format!("{id} [label={}, {look}]", quoted(label))
    };
    let cluster = |tree: (usize, &Definition)| {
        let (label, body) = (quoted(tree.1.name()), draw(tree, node, "->"));
        format!("    subgraph cluster_{} {{\n        label={label}\n{body}    }}\n", tree.0)
    };
    let clusters: String = document.trees().iter().enumerate().map(cluster).collect();
    format!("digraph {{\n    ordering=out\n    node [shape=box]\n{clusters}}}\n")
}

pub(super) fn mermaid(document: &Document) -> String {
    // Mermaid reads HTML and Markdown in a label, so any other character is written as its code.
    let quoted = |text: &str| {
        let is_plain = |c: char| c.is_alphanumeric() || " _=.,-".contains(c);
        let escape = |c| if is_plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
        format!("\"{}\"", String::from_iter(text.chars().map(escape)))
    };
    let node = |id: &str, label: &str, shape| match shape {
        Shape::Composite => format!("{id}[{}]", quoted(label)),
        Shape::Decorator => format!("{id}{{{{{}}}}}", quoted(label)),
        Shape::Leaf => format!("{id}([{}])", quoted(label)),
    };
    let group = |tree: (usize, &Definition)| {
        let (label, body) = (quoted(tree.1.name()), draw(tree, node, "-->"));
        format!("    subgraph t{}[{label}]\n        direction TB\n{body}    end\n", tree.0)
    };
    format!("flowchart TB\n{}", String::from_iter(document.trees().iter().enumerate().map(group)))
}
