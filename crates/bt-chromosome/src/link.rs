//! Links a document: expands its subtrees, which gives one tree.

use std::collections::{BTreeMap, BTreeSet};

use bt_files::look_up;

use crate::formats::{Dialect, is_label, refuse_scripts};
use crate::limits::Size;
use crate::properties::Properties;
use crate::{
    Definition, Diagnostic, DiagnosticKind, Document, Library, MAX_DEPTH, Node, Tree, Value,
};

pub(crate) const SUBTREE: &str = "subtree";

/// The subject of a message about the size of a linked tree.
const LINKED: &str = "with its subtrees in place, the tree";

impl Document {
    /// Returns the [main](Self::main) tree, with a copy of the named tree in place of each `subtree` node.
    /// Nodes keep their locations. A document without trees gives the empty tree.
    pub fn link(&self) -> Result<Tree, Diagnostic> {
        self.link_for(&Library::new())
    }

    /// Like [`link`](Self::link). Where another tool's format does not say what type a value has, it gets the type that
    /// the library declares for it.
    pub fn link_for(&self, library: &Library) -> Result<Tree, Diagnostic> {
        self.check()?;
        match (self.main(), &self.main) {
            (Some(main), _) => self.link_tree_for(main, library),
            (None, Some(name)) => Err(Diagnostic::error(format!(
                "the main tree `{name}` is not in any file that was read"
            ))),
            (None, None) => Ok(Tree::default()),
        }
    }

    /// Like [`link`](Self::link), for any of the document's trees. Its parameters take their defaults.
    pub fn link_tree(&self, definition: &Definition) -> Result<Tree, Diagnostic> {
        self.link_tree_for(definition, &Library::new())
    }

    /// Like [`link_for`](Self::link_for), for any of the document's trees.
    pub fn link_tree_for(
        &self,
        definition: &Definition,
        library: &Library,
    ) -> Result<Tree, Diagnostic> {
        let dialect = self.dialect();
        let mut linker = Linker {
            by_name: self.trees.iter().map(|tree| (tree.name(), tree)).collect(),
            library,
            dialect,
            defaults: dialect.map(|dialect| dialect.port_defaults(self)).unwrap_or_default(),
            bare_names: dialect.map(|dialect| dialect.bare_tree_names(self)).unwrap_or_default(),
            open: Vec::new(),
            size: Size::default(),
        };
        let scope = Scope { parameters: definition.parameters.clone(), caller: None };
        linker.expand(definition, &scope, 1).map(Tree::new)
    }
}

/// One use of a tree, which decides what the references in it mean.
pub(crate) struct Scope<'a> {
    /// The tree's defaults, overridden by the properties of its caller.
    pub parameters: Properties,
    /// The main tree has none.
    pub caller: Option<Caller<'a>>,
}

/// The node that uses a tree as a subtree.
pub(crate) struct Caller<'a> {
    pub node: &'a Node,
    pub scope: &'a Scope<'a>,
    /// The name of the tree, and a number that no other use of a tree has.
    pub id: (&'a str, usize),
}

impl Scope<'_> {
    /// If `value` refers to a parameter, as `$speed` or `{speed}` does, returns that parameter's value.
    pub(crate) fn substitute(&self, value: &Value) -> Option<Value> {
        let text = value.as_text()?;
        let name = text.strip_prefix('$').or_else(|| text.strip_prefix('{')?.strip_suffix('}'))?;
        self.parameters.get(name).cloned()
    }
}

struct Linker<'a> {
    by_name: BTreeMap<&'a str, &'a Definition>,
    /// The rules of the format that the document was imported from, if it was.
    dialect: Option<&'static dyn Dialect>,
    library: &'a Library,
    /// The defaults that such a document gives apart from its trees, by the name of the tree.
    defaults: BTreeMap<&'a str, Properties>,
    /// The trees that a leaf may use by its name alone, without `subtree`.
    bare_names: BTreeSet<&'a str>,
    /// The trees that are being expanded, outermost first.
    open: Vec<&'a str>,
    size: Size,
}

impl<'a> Linker<'a> {
    fn expand(
        &mut self,
        tree: &'a Definition,
        scope: &Scope,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let Some(root) = &tree.root else { return Ok(Tree::default().into()) };
        self.open.push(&tree.name);
        let expanded = self.copy(root, scope, depth)?;
        self.open.pop();
        Ok(expanded)
    }

    fn copy(&mut self, node: &Node, scope: &Scope, depth: usize) -> Result<Node, Diagnostic> {
        let mut copy = self.copy_head(node, scope, depth)?;
        let is_bare_subtree = node.children().is_empty()
            && self.bare_names.contains(node.name())
            && !self.open.contains(&node.name());
        if node.name() == SUBTREE || is_bare_subtree {
            let (definition, scope) = self.resolve(node, &copy, scope)?;
            copy.check_lock()?;
            let mut root = self.expand(definition, &scope, depth)?;
            root.add_lock(copy.lock());
            return Ok(root);
        }
        self.dialect.iter().for_each(|dialect| dialect.give_types(&mut copy, self.library));
        for child in node.children() {
            let child = self.copy(child, scope, depth + 1)?;
            copy.children_mut().push(child);
        }
        Ok(copy)
    }

    /// Copies a node without its children, and replaces the references among its values.
    fn copy_head(&mut self, node: &Node, scope: &Scope, depth: usize) -> Result<Node, Diagnostic> {
        if depth > MAX_DEPTH || self.open.len() > MAX_DEPTH {
            return Err(node.error(format!("{LINKED} is more than {MAX_DEPTH} nodes deep")));
        }
        self.size.add_head(node);
        self.size.check(format_args!("{LINKED} has")).map_err(node.locate())?;
        let mut copy = node.head();
        if self.open.len() == 1 {
            copy.set_comments(node.comments().clone());
        }
        let names =
            node.arguments.iter().map(|_| "").chain(node.properties().map(|(name, _)| name));
        let values = copy.arguments.iter_mut().chain(copy.properties.values_mut());
        // In an imported document, the name of a subtree is never a reference.
        let skipped = usize::from(node.name() == SUBTREE && self.dialect.is_some());
        for (name, value) in names.zip(values).skip(skipped) {
            let meant = match self.dialect {
                Some(dialect) => dialect.substitute(name, value, scope),
                None => scope.substitute(value),
            };
            if let Some(meant) = meant {
                *value = meant;
            }
        }
        Ok(copy)
    }

    /// Finds the tree that a `subtree` node uses, and the scope for it. `head` is the node with its
    /// references replaced.
    fn resolve<'s>(
        &self,
        node: &Node,
        head: &'s Node,
        outer: &'s Scope<'s>,
    ) -> Result<(&'a Definition, Scope<'s>), Diagnostic> {
        let name = match (head.arguments(), node.children()) {
            _ if head.name() != SUBTREE => head.name(),
            ([Value::Text(name)], []) => name,
            _ => return Err(node.error("`subtree` takes the name of a tree, and no children")),
        };
        refuse_scripts(head)?;
        // Other tools often keep a tree in another file, and do not declare its parameters.
        let is_foreign = self.dialect.is_some();
        let definition = *look_up(&self.by_name, name).ok_or_else(|| {
            let error = node.unknown("tree", name, self.by_name.keys().copied());
            if is_foreign { error.with_kind(DiagnosticKind::Unsupported) } else { error }
        })?;
        if let Some(start) = self.open.iter().position(|open| *open == definition.name) {
            let cycle = self.open[start..].join(" > ");
            return Err(node.error(format!("the tree `{name}` contains itself: {cycle} > {name}")));
        }
        let mut parameters = definition.parameters.clone();
        if let (Some(dialect), Some(defaults)) =
            (self.dialect, self.defaults.get(definition.name()))
        {
            for (port, value) in defaults.iter().filter(|_| dialect.takes_defaults(head)) {
                parameters.set(
                    port,
                    dialect.substitute(port, value, outer).unwrap_or_else(|| value.clone()),
                );
            }
        }
        for (parameter, value) in head.properties() {
            if parameters.get(parameter).is_none() && !is_foreign && !is_label(parameter, value) {
                let known = definition.parameters().map(|(name, _)| name);
                return Err(node.unknown("parameter", parameter, known));
            }
            parameters.set(parameter, value.clone());
        }
        let caller = Caller { node: head, scope: outer, id: (name, self.size.nodes) };
        Ok((definition, Scope { parameters, caller: Some(caller) }))
    }
}
