//! Trees as diagrams, for Graphviz and Mermaid.

use crate::library::builtin;
use crate::{Definition, Document, Tree};

enum Shape {
    Composite,
    Decorator,
    Leaf,
}

/// The lines for one tree: each node by its id, label and shape, and after it the edge to it.
fn draw(
    (number, definition): (usize, &Definition),
    node: impl Fn(&str, &str, Shape) -> String,
    arrow: &str,
) -> String {
    let Some(tree) = definition.root().cloned().map(Tree::new) else { return String::new() };
    let lines = tree.walk().map(|visit| {
        let is_composite = builtin(visit.node.name())
            .is_some_and(|(_, own)| own.role() == crate::NodeRole::Composite);
        let shape = match visit.node.children().len() {
            0 if !is_composite => Shape::Leaf,
            1 if !is_composite => Shape::Decorator,
            _ => Shape::Composite,
        };
        let id = |index| format!("t{number}n{index}");
        let edge = visit
            .parent
            .map(|parent| format!("        {} {arrow} {}\n", id(parent), id(visit.index)));
        format!(
            "        {}\n{}",
            node(&id(visit.index), &visit.node.head().to_string(), shape),
            edge.unwrap_or_default()
        )
    });
    lines.collect()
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
    // Mermaid reads HTML and Markdown in a label, so all but plain characters go by their number.
    let quoted = |text: &str| {
        let escape = |c: char| {
            if c.is_alphanumeric() || " _=.,-".contains(c) {
                c.to_string()
            } else {
                format!("#{};", u32::from(c))
            }
        };
        format!("\"{}\"", String::from_iter(text.chars().map(escape)))
    };
    let node = |id: &str, label: &str, shape| match shape {
        Shape::Composite => format!("{id}[{}]", quoted(label)),
        Shape::Decorator => format!("{id}{{{{{}}}}}", quoted(label)),
        Shape::Leaf => format!("{id}([{}])", quoted(label)),
    };
    let group = |tree: (usize, &Definition)| {
        format!(
            "    subgraph t{}[{}]\n        direction TB\n{}    end\n",
            tree.0,
            quoted(tree.1.name()),
            draw(tree, node, "-->")
        )
    };
    format!("flowchart TB\n{}", String::from_iter(document.trees().iter().enumerate().map(group)))
}
