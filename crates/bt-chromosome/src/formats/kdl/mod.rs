//! KDL. A tree file is an optional `version`, an optional `main`, and trees: `tree NAME { … }`,
//! or one bare root. An imported document ends in a block that is named after its format.

#[cfg(feature = "kdl")]
mod head;
#[cfg(feature = "kdl")]
mod parse;
mod scan;
mod write;

use std::fmt;

#[cfg(feature = "kdl")]
pub(super) use parse::parse;

use super::dialect::dialect_named;
use super::{Imported, read_version};
use crate::document::MAIN;
use crate::{Comments, Definition, Diagnostic, Document, Node, NodeRole, Value};

/// Whether a name means something else at the top of a file than in a tree.
fn is_reserved(name: &str) -> bool {
    ["version", "main", "tree"].contains(&name) || dialect_named(name).is_some()
}

pub(super) fn document((nodes, below): (Vec<Node>, Vec<String>)) -> Result<Document, Diagnostic> {
    let mut document = Document::default();
    document.comments.below = below;
    let mut has_bare_root = false;
    for node in nodes {
        match node.name() {
            "tree" => document.trees.push(definition(node)?),
            "version" | "main" => read_header(&mut document, &node)?,
            name if let (Some(dialect), None) = (dialect_named(name), &document.imported) => {
                document.imported = Some(Imported { dialect, extras: node });
            }
            _ if has_bare_root => return Err(second_root(&node)),
            _ => {
                has_bare_root = true;
                document.trees.push(Definition::new(MAIN, node.into()));
            }
        }
    }
    Ok(document)
}

fn read_header(document: &mut Document, node: &Node) -> Result<(), Diagnostic> {
    let again = match node.name() {
        "version" => document.version.replace(read_version(node)?).is_some(),
        _ if node.properties().next().is_some() || !node.children().is_empty() => {
            return Err(node.error("`main` takes only the name of a tree"));
        }
        _ => document.main.replace(name(node)?).is_some(),
    };
    if again {
        return Err(node.error(format!("`{}` is given twice", node.name())));
    }
    let Comments { above, beside, below } = node.comments();
    let comments = [above, beside, below].into_iter().flatten();
    document.comments.above.extend(comments.cloned());
    Ok(())
}

fn definition(mut node: Node) -> Result<Definition, Diagnostic> {
    if let Some(second) = node.children().get(1) {
        return Err(second_root(second));
    }
    Ok(Definition {
        name: name(&node)?,
        root: node.children_mut().pop(),
        comments: node.comments().clone(),
        parameters: node.properties,
        location: node.location,
    })
}

fn name(node: &Node) -> Result<String, Diagnostic> {
    match node.arguments() {
        [Value::Text(name)] => Ok(name.to_string()),
        _ => Err(node.error(format!("`{}` takes the name of a tree", node.name()))),
    }
}

fn second_root(node: &Node) -> Diagnostic {
    let declares = |role: NodeRole| role.word() == node.name();
    let help = if node.name() == "key" || NodeRole::ALL.into_iter().any(declares) {
        "this looks like a node library, not a tree file; the command line takes it with `--library`"
    } else {
        "put both under a `selector` or a `sequence`, if this is meant as a tree file"
    };
    node.error(format!("`{}` is a second root, and a tree has one", node.name())).with_help(help)
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write::comment_lines(f, &self.comments.above, 0)?;
        write::comment_lines(f, &self.comments.beside, 0)?;
        self.version.iter().try_for_each(|version| writeln!(f, "version {version}"))?;
        self.main.iter().try_for_each(|main| writeln!(f, "main {}", Value::from(&**main)))?;
        for tree in &self.trees {
            let plain = tree.name == MAIN && tree.parameters.is_empty() && tree.comments.is_empty();
            match &tree.root {
                Some(root) if plain && !is_reserved(root.name()) => writeln!(f, "{root}")?,
                root => {
                    let mut node = Node::new("tree").with_argument(&*tree.name);
                    node.properties = tree.parameters.clone();
                    node.set_comments(tree.comments.clone());
                    writeln!(f, "{}", node.with_children(root.clone()))?;
                }
            }
        }
        self.imported.iter().try_for_each(|imported| writeln!(f, "{}", imported.extras))?;
        write::comment_lines(f, &self.comments.below, 0)
    }
}
