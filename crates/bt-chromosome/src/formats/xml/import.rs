//! Translates elements into a document.

use std::collections::BTreeMap;
use std::mem::take;

use super::dialect::{CLASH_PREFIX, KINDS, MODEL, Xml, kind_of_other, model_entries};
use super::elements::{self, comment_lines};
use super::markup::take_attribute;
use super::model::INFERRED;
use super::names::{self, ARGUMENT_PREFIX, LABEL, OLD_PORTS, OLD_TAGS, OWN_NAME, OWN_PREFIX};
use super::ports::{clashes, typed};
use super::specials;
use crate::builtin::UNLIMITED;
use crate::builtin::keys::reference;
use crate::document::MAIN;
use crate::formats::{Dialect, Imported, refuse_scripts};
use crate::link::SUBTREE;
use crate::properties::Properties;
use crate::{Builtin, Comments, Definition, Diagnostic, Document, Library, Node, Source, Value};

pub(in crate::formats) fn read(source: &Source) -> Result<Document, Diagnostic> {
    let (mut root, warnings) = elements::parse(source)?;
    let no_tree = |root: &Node, cause: &str| root.error(format!("the file holds no tree: {cause}"));
    if root.name() != "root" {
        return Err(no_tree(&root, &format!("it starts with `<{}>`, not `<root>`", root.name())));
    }
    let mut importer = Importer { version: version(&mut root)?, kinds: BTreeMap::new(), warnings };
    let (mut document, mut extras) = (Document::new([]), Node::new(Xml.name()));
    document.main = take_attribute(&mut root, "main_tree_to_execute").filter(|id| !id.is_empty());
    (document.comments, extras.properties) = (root.comments().clone(), root.properties.clone());
    for element in take(root.children_mut()) {
        match element.name() {
            "BehaviorTree" => document.trees.push(importer.definition(element)?),
            _ => extras.children_mut().push(element),
        }
    }
    if document.trees.is_empty()
        && extras.children().iter().all(|top| !["include", MODEL].contains(&top.name()))
    {
        return Err(no_tree(&root, "it has no `<BehaviorTree>` element"));
    }
    importer.complete_model(&mut extras);
    if let (None, Some(main), [_, _, ..]) = (&document.main, document.main(), &document.trees[..]) {
        let message = format!("the file names no main tree, so `{}` is taken", main.name);
        importer.warnings.push(root.warning(message));
    }
    let imported = Some(Imported { dialect: &Xml, extras });
    Ok(Document { imported, warnings: importer.warnings, ..document })
}

/// The version that the file states, or else the one that its tags and attributes reveal.
fn version(root: &mut Node) -> Result<Option<u8>, Diagnostic> {
    match take_attribute(root, "BTCPP_format").as_deref().map(str::trim) {
        Some("3") => return Ok(Some(3)),
        Some("4") => return Ok(Some(4)),
        Some(other) => {
            let message = format!("only versions 3 and 4 of the format are read, not `{other}`");
            return Err(root.error(message));
        }
        None => {}
    }
    let mut found = None;
    root.for_each_mut(&mut |element| {
        let (tag, has) = (element.name(), |port| element.property(port).is_some());
        let is_new = ["SequenceWithMemory", "Script", "ScriptCondition"].contains(&tag)
            || ["_autoremap", "success_count"].into_iter().any(has)
            || refuse_scripts(element).is_err();
        let is_old = OLD_TAGS.iter().any(|(old, _)| *old == tag)
            || OLD_PORTS.iter().any(|&(owner, old, _)| owner == tag && has(old));
        found = found.max(is_old.then_some(3)).max(is_new.then_some(4));
    });
    Ok(found)
}

struct Importer {
    version: Option<u8>,
    /// The kind of each custom node that has appeared in a generic tag, such as `<Action ID="x">`.
    kinds: BTreeMap<String, &'static str>,
    warnings: Vec<Diagnostic>,
}

impl Importer {
    fn definition(&mut self, mut element: Node) -> Result<Definition, Diagnostic> {
        if let Some(second) = element.children().get(1) {
            let error = second.error("a `<BehaviorTree>` has one root");
            return Err(error.with_help("put them in a `<Sequence>`"));
        }
        let name = take_attribute(&mut element, "ID").unwrap_or(MAIN.to_owned());
        let root = element.children_mut().pop().map(|root| self.node(root)).transpose()?;
        element.properties.values_mut().for_each(|value| *value = typed(value));
        let comments = self.comments(&element);
        let (parameters, location) = (element.properties, element.location);
        Ok(Definition { name, root, comments, parameters, location })
    }

    fn node(&mut self, mut element: Node) -> Result<Node, Diagnostic> {
        let mut node = self.head(&mut element)?;
        node.set_comments(self.comments(&element));
        node.location = element.location.take();
        for child in take(element.children_mut()) {
            let child = self.node(child)?;
            node.children_mut().push(child);
        }
        specials::import_skipping_children(&mut node);
        Ok(node)
    }

    /// An element's comments. Text inside an element has no meaning, and is kept as one more comment.
    fn comments(&mut self, element: &Node) -> Comments {
        let mut comments = element.comments().clone();
        if let Some(text) = element.arguments().first() {
            self.warnings.push(element.warning("the text in this element is kept as a comment"));
            comments.above.extend(comment_lines(&text.plain_text()));
        }
        comments
    }

    /// Translates an element without its children.
    #[inline(never)] // Its locals must not be on the stack at every level of a deep tree.
    fn head(&mut self, element: &mut Node) -> Result<Node, Diagnostic> {
        let kind = KINDS.iter().map(|(kind, _)| *kind).find(|kind| *kind == element.name());
        let is_subtree = names::is_subtree(element.name());
        let id = if kind.is_some() || is_subtree {
            let id = take_attribute(element, "ID");
            id.ok_or_else(|| element.error(format!("`<{}>` needs an `ID`", element.name())))?
        } else {
            element.name().to_owned()
        };
        if is_subtree {
            let mut ports = self.ports("SubTree", element)?;
            self.brace_keys(element, &mut ports);
            return Ok(with_ports(Node::new(SUBTREE).with_argument(id), &ports));
        }
        let tag = OLD_TAGS.iter().find(|(old, _)| *old == id).map_or(&*id, |(_, new)| new);
        let ports = self.ports(tag, element)?;
        if let Some(node) = translate(tag, &ports).or_else(|| restore(tag, &ports)) {
            return Ok(node);
        }
        let mut rest = ports.clone();
        if let Some(node) = specials::import(tag, &mut rest) {
            return Ok(with_ports(node, &rest));
        }
        self.warnings.extend(likely_builtin(element, tag).filter(|_| kind.is_none()));
        self.kinds.extend(kind_of_other(tag).or(kind).map(|kind| (tag.to_owned(), kind)));
        let prefix = if clashes(tag) { CLASH_PREFIX } else { "" };
        Ok(with_ports(Node::new(&format!("{prefix}{tag}")), &ports))
    }

    /// An element's attributes, in the spellings of version 4.
    fn ports(&mut self, tag: &str, element: &Node) -> Result<Properties, Diagnostic> {
        let numeric = names::equivalent(tag).map_or(&[][..], |(_, ports)| ports);
        let mut ports = Properties::default();
        for (name, text) in element.properties().map(|(name, value)| (name, value.plain_text())) {
            let renamed = OLD_PORTS.iter().find(|&&(owner, old, _)| owner == tag && old == name);
            let name = match name {
                "name" => LABEL,
                OWN_NAME => "name",
                _ => renamed.map_or(name, |(.., new)| new),
            };
            if text.trim().is_empty() && numeric.iter().any(|(port, ..)| *port == name) {
                let message = format!("`{name}` is empty, and takes its default");
                self.warnings.push(element.warning(message));
                continue;
            }
            let is_key = text.starts_with("${") && text.ends_with('}');
            let text = if is_key { &text[1..] } else { &text };
            ports.add(name, text.into()).map_err(|cause| element.error(cause))?;
        }
        let lacks = |port| element.property(port).is_none();
        for (port, ..) in
            numeric.iter().filter(|&&(port, param, _)| param == "count" && lacks(port))
        {
            let message = format!("`{tag}` has no `{port}`, so it has no limit");
            self.warnings.push(element.warning(message));
        }
        // The oldest parallel failed only once success was out of reach.
        if tag == "Parallel" && !lacks("threshold") && ports.get("failure_count").is_none() {
            ports.set("failure_count", "-1".into());
        }
        Ok(ports)
    }

    /// In version 3 a bare value of a `SubTree`'s port names a key, which version 4 writes as `{key}`.
    fn brace_keys(&mut self, element: &Node, ports: &mut Properties) {
        if self.version == Some(4) || element.name() != "SubTree" {
            return;
        }
        for (name, key) in ports.clone().iter().map(|(name, value)| (name, value.plain_text())) {
            if name.starts_with('_') || key.is_empty() || key.starts_with('{') {
                continue;
            }
            if self.version.is_none() {
                let message = format!("`{name}=\"{key}\"` is taken to name a key, as in version 3");
                let help = "if it is a literal, give `<root>` the attribute BTCPP_format=\"4\"";
                self.warnings.push(element.warning(message).with_help(help));
            }
            ports.set(name, format!("{{{key}}}").into());
        }
    }

    /// Adds a model for the kinds that only generic tags have stated. It drops the entries for our own
    /// nodes, since an export writes those again.
    fn complete_model(&mut self, extras: &mut Node) {
        let is_ours = |entry: &Node| {
            let id = entry.property("ID").and_then(Value::as_text);
            id.and_then(|id| Builtin::named(id.strip_prefix(OWN_PREFIX)?)).is_some()
        };
        for model in extras.children_mut().iter_mut().filter(|element| element.name() == MODEL) {
            model.children_mut().retain(|entry| !is_ours(entry));
        }
        model_entries(extras).for_each(|(id, _)| _ = self.kinds.remove(id));
        let entries =
            self.kinds.iter().map(|(id, kind)| Node::new(kind).with_property("ID", &**id));
        let model = Node::new(MODEL).with_property(INFERRED, true).with_children(entries);
        if !model.children().is_empty() {
            extras.children_mut().push(model);
        }
    }
}

/// The warning for an element that becomes a custom node, but was probably meant as a built-in one.
fn likely_builtin(element: &Node, tag: &str) -> Option<Diagnostic> {
    if let Some((_, ports)) = names::equivalent(tag) {
        let ports = Vec::from_iter(ports.iter().map(|(port, ..)| *port)).join("` and `");
        let message = format!("`{tag}` runs here only with a plain whole number for `{ports}`");
        let help = "as it stands, it is a custom node that the game must have";
        return Some(element.warning(message).with_help(help));
    }
    let mut tags = names::EQUIVALENTS.iter().map(|(tag, ..)| *tag);
    let is_near = |known: &&str| strsim::damerau_levenshtein(known, tag) == 1;
    let near = element.children().first().and_then(|_| tags.find(is_near))?;
    Some(element.warning(format!("`{tag}` is taken for a custom node")).suggest(tag, [near]))
}

/// Our equivalent of one of their nodes, unless a port is missing or is neither a plain number nor a key.
fn translate(tag: &str, ports: &Properties) -> Option<Node> {
    let (name, numeric) = names::equivalent(tag)?;
    let (mut node, mut rest) = (Node::new(name), ports.clone());
    for &(port, param, unit) in numeric {
        match rest.remove(port) {
            Some(key) if reference(&key).is_some() && name != "parallel" => {
                node.arguments.push(key);
                unit.key_properties()
                    .into_iter()
                    .for_each(|(name, value)| node.set_property(name, value));
            }
            Some(text) => Library::new().set_value(&mut node, param, unit.import(text.as_text()?)?),
            None if param == "seconds" => return None,
            None if param == "count" => node.arguments.push(UNLIMITED.into()),
            None => {}
        }
    }
    numeric.iter().all(|(_, param, _)| rest.get(param).is_none()).then(|| with_ports(node, &rest))
}

/// Restores one of our own nodes from the form in which it was exported.
fn restore(tag: &str, ports: &Properties) -> Option<Node> {
    let builtin = Builtin::named(tag.strip_prefix(OWN_PREFIX)?)?;
    let (mut node, mut rest) = (Node::new(builtin.signature().name()), ports.clone());
    if let Some(role) = builtin.callee() {
        node = node.with_argument(rest.remove(role.word())?);
    }
    let called = node.callee().and_then(|(_, name)| Builtin::named(name));
    let params =
        called.into_iter().chain([builtin]).flat_map(|builtin| builtin.signature().params());
    let positional = params.filter(|param| param.is_positional());
    node.arguments
        .extend(positional.map_while(|port| rest.remove(port.name()).as_ref().map(typed)));
    Some(with_ports(node, &rest))
}

fn with_ports(mut node: Node, ports: &Properties) -> Node {
    for (name, text) in ports.iter() {
        let value = if name == LABEL { text.clone() } else { typed(text) };
        if name == format!("{ARGUMENT_PREFIX}{}", node.arguments.len() + 1) {
            node.arguments.push(value);
        } else {
            node.set_property(name, value);
        }
    }
    node
}
