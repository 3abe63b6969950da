//! Translates a document into the elements of one version 4 file.

use super::dialect::{CLASH_PREFIX, MODEL, Xml, role_of};
use super::markup::{self, is_name};
use super::model::Model;
use super::names::{ARGUMENT_PREFIX, EQUIVALENTS, LABEL, OWN_NAME, OWN_PREFIX, is_subtree};
use super::specials;
use crate::builtin::keys::{key_name, reference};
use crate::document::MAIN;
use crate::link::SUBTREE;
use crate::{Access, Call, Definition, Diagnostic, Document, Library, Node, Range, Value};

/// BehaviorTree.CPP refuses these in the id of a tree or a node, besides white space.
const FORBIDDEN_IN_IDS: &str = "<>&\"'/\\:*?|.";

impl Document {
    /// Writes the document as BehaviorTree.CPP XML. Unlike with [`to_text`](Self::to_text), `library` gives the roles of the
    /// game's nodes, the names of the values that a tree gives by position, and the values that are keys.
    pub fn to_xml(&self, library: &Library) -> Result<String, Diagnostic> {
        self.refuse_own_defaults(library)?;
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
        let mut exporter = Exporter::new(self, library);
        for tree in self.trees() {
            root.children_mut().push(exporter.tree(tree)?);
        }
        // Here a file without a tree is the empty tree, but there it is an error. XML that had only includes or a model stays so.
        if self.trees().is_empty() && self.extras(&Xml).is_none() {
            root.children_mut().push(exporter.tree(&Definition::new(MAIN, Default::default()))?);
        }
        markup::to_text(&root.with_children([exporter.model.finish()]))
    }

    /// XML has no place for the first value of a key. That is lost if only this document declares it.
    fn refuse_own_defaults(&self, library: &Library) -> Result<(), Diagnostic> {
        let declared = self.declared_library();
        for call in self.nodes().filter_map(|node| library.resolve(node).ok()) {
            let has_default =
                |name: &&str| declared.key(name).is_some_and(|key| key.default().is_some());
            if let Some(key) =
                call.key_name().into_iter().chain(call.references()).find(has_default)
            {
                let help = "convert to KDL with --library-out, delete its block `godot`, and convert that with --library";
                return Err(call
                    .node()
                    .error(format!("XML cannot hold the first value of the key `{key}`"))
                    .with_help(help));
            }
        }
        Ok(())
    }
}

struct Exporter<'a> {
    document: &'a Document,
    library: &'a Library,
    model: Model<'a>,
    /// Whether the document follows our rules, and not already theirs.
    is_native: bool,
    has_keys: bool,
    /// Whether the tree that is being written has no caller, which could give it its parameters.
    is_uncalled: bool,
}

impl<'a> Exporter<'a> {
    fn new(document: &'a Document, library: &'a Library) -> Self {
        let names_key = |call: Call<'_>| {
            call.key_name().or(call.keys(Access::Reads).next()).is_some()
                || call.params().any(|param| matches!(param.range(), Range::Key(_)))
        };
        let has_keys =
            document.nodes().filter_map(|node| library.resolve(node).ok()).any(names_key);
        let (model, is_native) = (Model::new(document, library), document.extras(&Xml).is_none());
        Self { document, library, model, is_native, has_keys, is_uncalled: false }
    }

    fn tree(&mut self, tree: &Definition) -> Result<Node, Diagnostic> {
        self.check_id(tree.name()).map_err(|error| error.at(tree.location.clone()))?;
        let calls_it =
            |node: &Node| node.name() == SUBTREE && node.arguments() == [tree.name().into()];
        self.is_uncalled = !tree.parameters.is_empty() && !self.document.nodes().any(calls_it);
        let mut element = Node::new("BehaviorTree").with_property("ID", tree.name());
        tree.parameters().for_each(|(name, value)| element.set_property(name, value.clone()));
        let empty = Node::new("selector");
        let root = tree.root().or(Some(&empty).filter(|_| self.is_native));
        let child = root.map(|node| self.branch(node, tree, None)).transpose()?;
        Ok(element.with_comments(tree.comments.clone()).with_children(child))
    }

    fn check_id(&self, id: &str) -> Result<(), Diagnostic> {
        let is_forbidden =
            |c: char| c.is_whitespace() || c.is_control() || FORBIDDEN_IN_IDS.contains(c);
        if self.is_native && (id.is_empty() || id == "Root" || id.contains(is_forbidden)) {
            let help = format!(
                "rename it: an id is not `Root`, and has no space and none of {FORBIDDEN_IN_IDS}"
            );
            return Err(Diagnostic::error(format!("BehaviorTree.CPP refuses the id `{id}`"))
                .with_help(help));
        }
        Ok(())
    }

    fn branch(
        &mut self,
        node: &Node,
        tree: &Definition,
        skipped: Option<&str>,
    ) -> Result<Node, Diagnostic> {
        let (mut element, skipped) =
            (self.head(node, tree, skipped)?, specials::result_for_skipped(node));
        for child in node.children() {
            let child = self.branch(child, tree, skipped)?;
            element.children_mut().push(child);
        }
        Ok(element)
    }

    /// Translates a node without its children.
    #[inline(never)] // Its locals must not be on the stack at every level of a deep tree.
    fn head(
        &mut self,
        node: &Node,
        tree: &Definition,
        skipped: Option<&str>,
    ) -> Result<Node, Diagnostic> {
        let mut rest = self.with_explicit_values(node, tree)?;
        let arguments = rest.arguments().len();
        let is_builtin = self.library.builtin(rest.name()).is_some();
        let theirs = || {
            translate(&mut rest)
                .or_else(|| specials::export(&mut rest, node.children().len(), skipped))
        };
        let mut element = match is_builtin.then(theirs).flatten() {
            Some(element) => element,
            None => self.custom(&mut rest).map_err(node.locate())?,
        };
        let first = arguments - rest.arguments().len() + 1;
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
        self.model.note(node, &element);
        Ok(element.with_comments(node.comments().clone()))
    }

    /// Copies a node without its children, and writes out what only our rules imply: the defaults of a tree's parameters,
    /// the keys that all trees share, and the result of an empty composite.
    fn with_explicit_values(&self, node: &Node, tree: &Definition) -> Result<Node, Diagnostic> {
        let mut head = node.head();
        if let Some(leaf) =
            specials::leaf_for_empty(node).filter(|_| self.library.builtin(node.name()).is_some())
        {
            head = head.renamed(leaf);
            ["success", "failure", "yields", "resets_on_abort"]
                .iter()
                .for_each(|own| _ = head.remove_property(own));
        }
        if node.name() == SUBTREE {
            let name = node
                .arguments()
                .first()
                .ok_or_else(|| node.error("`subtree` needs the name of a tree"))?;
            let called = self
                .document
                .trees()
                .iter()
                .find(|tree| self.is_native && name.as_text() == Some(tree.name()));
            for (param, default) in called.into_iter().flat_map(Definition::parameters) {
                _ = head.properties.add(param, default.clone());
            }
            if self.is_native && self.has_keys {
                head.set_property("_autoremap", true);
            }
        }
        for value in head
            .arguments
            .iter_mut()
            .chain(head.properties.values_mut())
            .filter(|_| self.is_native && self.is_uncalled)
        {
            let name = value.as_text().and_then(|text| text.strip_prefix('$')).or(reference(value));
            name.and_then(|name| tree.parameters.get(name))
                .into_iter()
                .for_each(|default| *value = default.clone());
        }
        Ok(head)
    }

    /// The element for a subtree, a built-in node that they lack, or one of the game's nodes. An argument that
    /// becomes a named port is removed from `rest`.
    fn custom(&self, rest: &mut Node) -> Result<Node, Diagnostic> {
        let (name, whole) = (rest.name().to_owned(), rest.clone());
        let (mut element, first_port) = if name == SUBTREE {
            (Node::new("SubTree"), Some("ID"))
        } else if let Some(builtin) = self.library.builtin(&name) {
            (Node::new(&format!("{OWN_PREFIX}{name}")), builtin.callee().map(|role| role.word()))
        } else {
            let id = name.strip_prefix(CLASH_PREFIX).unwrap_or(&name);
            self.check_id(id)?;
            let can_be_tag = is_name(id) && role_of(id).is_none() && !is_subtree(id);
            (
                if can_be_tag {
                    Node::new(id)
                } else {
                    Node::new(self.model.kind(rest)).with_property("ID", id)
                },
                None,
            )
        };
        let params =
            Vec::from_iter(self.library.resolve(&whole).into_iter().flat_map(Call::params));
        let positional =
            params.iter().filter(|param| param.is_positional()).map(|param| param.name());
        for port in first_port
            .into_iter()
            .chain(positional.take_while(|port| is_name(port)))
            .take(whole.arguments().len())
        {
            element.set_property(
                if port == "name" { OWN_NAME } else { port },
                rest.arguments.remove(0),
            );
        }
        let is_key = |param: &&&crate::Param| {
            matches!(param.range(), Range::Key(_)) || param.name() == "key" && whole.key().is_some()
        };
        for port in params.iter().filter(is_key).map(|param| param.name()) {
            let holder = if element.property(port).is_some() { &mut element } else { &mut *rest };
            let given = holder
                .property(port)
                .or(self.library.value(&whole, port).filter(|_| self.is_native));
            if let Some(key) = given.and_then(key_name).filter(|key| !key.starts_with('$')) {
                holder.set_property(port, format!("{{{key}}}"));
            }
        }
        Ok(element)
    }
}

/// Their equivalent of one of our nodes, if it can say exactly the same. The values that it uses are removed
/// from `rest`.
fn translate(rest: &mut Node) -> Option<Node> {
    let &(tag, name, ports) = EQUIVALENTS.iter().find(|(_, name, _)| *name == rest.name())?;
    let (mut element, library, is_parallel) = (Node::new(tag), Library::new(), name == "parallel");
    let mut used = Vec::<(&str, Value)>::new();
    for &(port, param, unit) in ports {
        // A parallel's ports may be left out there too. All others are required.
        if !is_parallel || rest.property(param).is_some() {
            let value = library.value(rest, param)?;
            if reference(value).is_some() {
                used = unit.key_properties();
                element.set_property(port, value.clone());
            } else {
                element.set_property(port, unit.export(value)?);
            }
        }
    }
    // Any other parameter must have the value that their node implies.
    let others = library
        .signature(name)?
        .params()
        .iter()
        .filter(|param| ports.iter().all(|port| port.1 != param.name()));
    for param in others.clone() {
        let implied = used.iter().find(|(name, _)| *name == param.name()).map(|(_, value)| value);
        if library.value(rest, param.name()) != implied.or(param.default()) {
            return None;
        }
    }
    others.for_each(|param| _ = rest.remove_property(param.name()));
    for &(_, param, _) in ports {
        if rest.remove_property(param).is_none() && !is_parallel && !rest.arguments.is_empty() {
            rest.arguments.remove(0);
        }
    }
    Some(element)
}
