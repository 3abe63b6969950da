//! Expands subtrees, which turns a document into one tree.

use std::collections::BTreeMap;

use crate::foreign;
use crate::properties::Properties;
use crate::{Definition, Diagnostic, Document, MAX_DEPTH, MAX_NODES, Node, Tree, Value};

pub(crate) const SUBTREE: &str = "subtree";

/// The most arguments and properties in a linked tree, where subtrees can multiply them.
const MAX_VALUES: usize = 10 * MAX_NODES;

impl Document {
    /// The [main](Self::main) tree, with a copy of the named tree in place of each `subtree` node.
    /// Nodes keep their locations. A document without trees gives the empty tree.
    pub fn link(&self) -> Result<Tree, Diagnostic> {
        self.check()?;
        match (self.main(), &self.main) {
            (Some(main), _) => self.link_tree(main),
            (None, Some(name)) => Err(Diagnostic::error(format!(
                "the main tree `{name}` is in no file that was read"
            ))),
            (None, None) => Ok(Tree::default()),
        }
    }

    /// Like [`link`](Self::link) for any of the document's trees, with its parameters' defaults.
    pub fn link_tree(&self, definition: &Definition) -> Result<Tree, Diagnostic> {
        let by_name = self.trees.iter().map(|tree| (tree.name(), tree)).collect();
        let mut linker = Linker {
            by_name,
            is_foreign: self.is_foreign(),
            open: Vec::new(),
            nodes: 0,
            values: 0,
        };
        linker.expand(definition, &definition.parameters, 1).map(Tree::new)
    }
}

struct Linker<'a> {
    by_name: BTreeMap<&'a str, &'a Definition>,
    /// XML does not declare a tree's parameters, and often keeps trees in other files.
    is_foreign: bool,
    /// The trees that are being expanded, outermost first.
    open: Vec<&'a str>,
    nodes: usize,
    values: usize,
}

impl<'a> Linker<'a> {
    fn expand(
        &mut self,
        definition: &'a Definition,
        scope: &Properties,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let Some(root) = &definition.root else { return Ok(Tree::default().into()) };
        self.open.push(&definition.name);
        let expanded = self.copy(root, scope, depth)?;
        self.open.pop();
        Ok(expanded)
    }

    fn copy(&mut self, node: &Node, scope: &Properties, depth: usize) -> Result<Node, Diagnostic> {
        let mut copy = self.copy_head(node, scope, depth)?;
        if node.name() == SUBTREE {
            let (definition, scope) = self.resolve(node, &copy)?;
            return self.expand(definition, &scope, depth);
        }
        for child in node.children() {
            let child = self.copy(child, scope, depth + 1)?;
            copy.children_mut().push(child);
        }
        Ok(copy)
    }

    fn copy_head(
        &mut self,
        node: &Node,
        scope: &Properties,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        self.nodes += 1;
        self.values += node.arguments.len() + node.properties().count();
        let excess = if depth > MAX_DEPTH || self.open.len() > MAX_DEPTH {
            format!("is more than {MAX_DEPTH} nodes deep")
        } else if self.nodes > MAX_NODES {
            format!("has more than {MAX_NODES} nodes")
        } else if self.values > MAX_VALUES {
            format!("has more than {MAX_VALUES} values")
        } else {
            let mut copy = node.head();
            if self.open.len() == 1 {
                copy.set_comments(node.comments().clone());
            }
            for value in copy.arguments.iter_mut().chain(copy.properties.values_mut()) {
                let parameter = value.as_text().and_then(foreign::reference);
                if let Some(given) = parameter.and_then(|name| scope.get(name)) {
                    *value = given.clone();
                }
            }
            return Ok(copy);
        };
        Err(node.error(format!("with its subtrees in place, the tree {excess}")))
    }

    /// Finds the tree that a `subtree` node uses, and its parameters' values.
    fn resolve(
        &self,
        node: &Node,
        head: &Node,
    ) -> Result<(&'a Definition, Properties), Diagnostic> {
        let ([Value::Text(name)], []) = (head.arguments(), node.children()) else {
            return Err(node.error("`subtree` takes the name of a tree, and no children"));
        };
        foreign::refuse_scripts(head)?;
        let definition = *self.by_name.get(&**name).ok_or_else(|| {
            let error = Diagnostic::unknown("tree", name, self.by_name.keys().copied())
                .at(node.location.clone());
            if self.is_foreign { error.unsupported() } else { error }
        })?;
        if let Some(start) = self.open.iter().position(|open| *open == &**name) {
            let cycle = self.open[start..].join(" > ");
            return Err(node.error(format!("the tree `{name}` contains itself: {cycle} > {name}")));
        }
        let mut scope = definition.parameters.clone();
        for (parameter, value) in head.properties() {
            if scope.get(parameter).is_none()
                && !self.is_foreign
                && !foreign::is_label(parameter, value)
            {
                let known = definition.parameters().map(|(name, _)| name);
                let error = Diagnostic::unknown("parameter", parameter, known);
                return Err(error.at(node.location.clone()));
            }
            scope.set(parameter, value.clone());
        }
        Ok((definition, scope))
    }
}
