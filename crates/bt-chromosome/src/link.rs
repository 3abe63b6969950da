//! Expands subtrees, which turns a document into one tree.

use std::collections::{BTreeMap, BTreeSet};

use crate::census::MAX_VALUES;
use crate::foreign;
use crate::library::builtin;
use crate::properties::Properties;
use crate::{Definition, Diagnostic, Document, MAX_DEPTH, MAX_NODES, Node, Tree, Value};
use bt_files::look_up;

pub(crate) const SUBTREE: &str = "subtree";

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
            modelled: self
                .xml
                .iter()
                .flat_map(foreign::model_entries)
                .filter(|(_, entry)| entry.name() != "SubTree")
                .map(|(id, _)| id)
                .collect(),
            open: Vec::new(),
            nodes: 0,
            values: 0,
        };
        let scope = Scope { given: definition.parameters.clone(), outer: None, owner: None };
        linker.expand(definition, &scope, 1).map(Tree::new)
    }
}

/// What references mean in one use of a tree.
struct Scope<'a> {
    given: Properties,
    /// Where an XML subtree with `_autoremap` looks for all other keys.
    outer: Option<&'a Scope<'a>>,
    /// An XML subtree has a blackboard of its own, so its other keys get this in front.
    owner: Option<String>,
}

impl Scope<'_> {
    /// `None` if the reference stays as it is.
    fn look_up(&self, name: &str) -> Option<Value> {
        match (self.given.get(name), self.outer) {
            (Some(given), _) => Some(given.clone()),
            _ if name.starts_with('@') => None,
            (None, Some(outer)) if !name.starts_with('_') => outer.look_up(name),
            _ => Some(format!("{{{}/{name}}}", self.owner.as_ref()?).into()),
        }
    }
}

struct Linker<'a> {
    by_name: BTreeMap<&'a str, &'a Definition>,
    /// XML does not declare a tree's parameters, and often keeps trees in other files.
    is_foreign: bool,
    /// The game's nodes that an XML file declares.
    modelled: BTreeSet<&'a str>,
    /// The trees that are being expanded, outermost first.
    open: Vec<&'a str>,
    nodes: usize,
    values: usize,
}

impl<'a> Linker<'a> {
    fn expand(
        &mut self,
        definition: &'a Definition,
        scope: &Scope<'_>,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let Some(root) = &definition.root else { return Ok(Tree::default().into()) };
        self.open.push(&definition.name);
        let expanded = self.copy(root, scope, depth)?;
        self.open.pop();
        Ok(expanded)
    }

    fn copy(&mut self, node: &Node, scope: &Scope<'_>, depth: usize) -> Result<Node, Diagnostic> {
        let mut copy = self.copy_head(node, scope, depth)?;
        if node.name() == SUBTREE || self.is_bare_subtree(node) {
            let (definition, scope) = self.resolve(node, &copy, scope)?;
            copy.check_lock()?;
            let mut root = self.expand(definition, &scope, depth)?;
            root.add_lock(copy.lock());
            return Ok(root);
        }
        for child in node.children() {
            let child = self.copy(child, scope, depth + 1)?;
            copy.children_mut().push(child);
        }
        Ok(copy)
    }

    /// XML may use a tree by its name alone.
    fn is_bare_subtree(&self, node: &Node) -> bool {
        self.is_foreign
            && node.children().is_empty()
            && self.by_name.contains_key(node.name())
            && !(self.modelled.contains(node.name()) || self.open.contains(&node.name()))
            && builtin(node.name()).is_none()
    }

    fn substitute(&self, port: &str, value: &Value, scope: &Scope<'_>) -> Option<Value> {
        let text =
            value.as_text().filter(|_| !foreign::is_label(port, value) || !self.is_foreign)?;
        match foreign::reference(text) {
            Some(name) if self.is_foreign && text.starts_with('{') => {
                let name = if name == "=" { port } else { name };
                Some(scope.look_up(name).unwrap_or_else(|| format!("{{{name}}}").into()))
            }
            Some(name) => scope.given.get(name).cloned(),
            // XML keeps a number such as 0.50 as text, for the sake of its spelling.
            None if self.is_foreign && text.contains(['.', 'e', 'E']) => {
                text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from)
            }
            None => None,
        }
    }

    fn copy_head(
        &mut self,
        node: &Node,
        scope: &Scope<'_>,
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
            let ports = node.arguments.iter().map(|_| "").chain(node.properties().map(|own| own.0));
            let values = copy.arguments.iter_mut().chain(copy.properties.values_mut());
            // The name of a tree is no value.
            let names = usize::from(node.name() == SUBTREE && self.is_foreign);
            for (port, value) in ports.zip(values).skip(names) {
                if let Some(meant) = self.substitute(port, value, scope) {
                    *value = meant;
                }
            }
            return Ok(copy);
        };
        Err(node.error(format!("with its subtrees in place, the tree {excess}")))
    }

    /// Finds the tree that a `subtree` node uses, and its parameters' values.
    fn resolve<'s>(
        &self,
        node: &Node,
        head: &Node,
        outer: &'s Scope<'s>,
    ) -> Result<(&'a Definition, Scope<'s>), Diagnostic> {
        let name = match (head.arguments(), node.children()) {
            _ if node.name() != SUBTREE => node.name(),
            ([Value::Text(name)], []) => name,
            _ => return Err(node.error("`subtree` takes the name of a tree, and no children")),
        };
        foreign::refuse_scripts(head)?;
        let definition = *look_up(&self.by_name, name).ok_or_else(|| {
            let error = Diagnostic::unknown("tree", name, self.by_name.keys().copied())
                .at(node.location.clone());
            if self.is_foreign {
                error.with_kind(crate::DiagnosticKind::Unsupported)
            } else {
                error
            }
        })?;
        if let Some(start) = self.open.iter().position(|open| *open == definition.name) {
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
        let shares =
            head.property("_autoremap").is_some_and(|on| *on == true.into() || *on == 1.into());
        let owner = self.is_foreign.then(|| format!("{name}#{}", self.nodes));
        Ok((definition, Scope { given: scope, outer: shares.then_some(outer), owner }))
    }
}
