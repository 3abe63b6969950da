//! Translates elements into a document.

use std::collections::BTreeMap;

use super::elements::{self, comment_lines};
use super::markup::plain;
use super::names::{
    self, ARGUMENT_PREFIX, EQUALS, LABEL, OLD_PORTS, OLD_TAGS, OTHERS, OWN_PREFIX, Port,
};
use crate::document::MAIN;
use crate::foreign::{self, CLASH_PREFIX, KINDS, MODEL};
use crate::library::{UNLIMITED, builtin};
use crate::link::SUBTREE;
use crate::properties::Properties;
use crate::{Comments, Definition, Diagnostic, Document, Node, Source, Value};

pub(in crate::formats) fn read(source: &Source) -> Result<Document, Diagnostic> {
    let (mut root, warnings) = elements::parse(source)?;
    if root.name() != "root" {
        return Err(root.error(format!(
            "the file holds no tree: it starts with `<{}>`, not `<root>`",
            root.name()
        )));
    }
    let mut importer = Importer { version: version(&mut root)?, kinds: BTreeMap::new(), warnings };
    let mut document = Document::new([]);
    document.main = root
        .remove_property("main_tree_to_execute")
        .map(|name| plain(&name))
        .filter(|name| !name.is_empty());
    document.comments = root.comments().clone();
    let mut xml = Node::new("xml");
    xml.properties = root.properties.clone();
    for element in std::mem::take(root.children_mut()) {
        match element.name() {
            "BehaviorTree" => document.trees.push(importer.definition(element)?),
            _ => xml.children_mut().push(element),
        }
    }
    if document.trees.is_empty() && xml.children().iter().all(|element| element.name() != "include")
    {
        return Err(root.error("the file holds no tree: it has no `<BehaviorTree>` element"));
    }
    importer.complete_model(&mut xml);
    if let (None, Some(main), [_, _, ..]) = (&document.main, document.main(), &document.trees[..]) {
        let message = format!("the file names no main tree, so `{}` is taken", main.name);
        importer.warnings.push(root.error(message).into_warning());
    }
    (document.xml, document.warnings) = (Some(xml), importer.warnings);
    Ok(document)
}

/// What the file says, or else what its spellings give away.
fn version(root: &mut Node) -> Result<Option<u8>, Diagnostic> {
    match root
        .remove_property("BTCPP_format")
        .map(|version| plain(&version))
        .as_deref()
        .map(str::trim)
    {
        Some("3") => return Ok(Some(3)),
        Some("4") => return Ok(Some(4)),
        Some(other) => {
            return Err(
                root.error(format!("only versions 3 and 4 of the format are read, not `{other}`"))
            );
        }
        None => {}
    }
    let mut found = None;
    root.for_each_mut(&mut |element| {
        let (tag, has) = (element.name(), |port| element.property(port).is_some());
        let is_new = ["SequenceWithMemory", "Script", "ScriptCondition"].contains(&tag)
            || ["_autoremap", "success_count"].into_iter().any(has)
            || foreign::refuse_scripts(element).is_err();
        let is_old = OLD_TAGS.iter().any(|(old, _)| *old == tag)
            || OLD_PORTS.iter().any(|&(own, old, _)| own == tag && has(old));
        found = found.max(is_old.then_some(3)).max(is_new.then_some(4));
    });
    Ok(found)
}

struct Importer {
    version: Option<u8>,
    /// The kinds that generic tags such as `<Action ID="x">` have given.
    kinds: BTreeMap<String, &'static str>,
    warnings: Vec<Diagnostic>,
}

impl Importer {
    fn definition(&mut self, mut element: Node) -> Result<Definition, Diagnostic> {
        if let Some(second) = element.children().get(1) {
            return Err(second
                .error("a `<BehaviorTree>` has one root")
                .with_help("put them in a `<Sequence>`"));
        }
        let name = element.remove_property("ID").map_or(MAIN.to_owned(), |id| plain(&id));
        let root = element.children_mut().pop().map(|root| self.node(root)).transpose()?;
        element.properties.values_mut().for_each(|value| *value = typed(&plain(value)));
        let comments = self.comments(&element);
        Ok(Definition {
            name,
            root,
            comments,
            parameters: element.properties,
            location: element.location,
        })
    }

    fn node(&mut self, mut element: Node) -> Result<Node, Diagnostic> {
        let mut node = self.head(&mut element)?;
        node.set_comments(self.comments(&element));
        node.location = element.location.take();
        for child in std::mem::take(element.children_mut()) {
            let child = self.node(child)?;
            node.children_mut().push(child);
        }
        Ok(node)
    }

    /// An element's comments. Text in it means nothing, and is kept as one more.
    fn comments(&mut self, element: &Node) -> Comments {
        let mut comments = element.comments().clone();
        if let Some(text) = element.arguments().first() {
            self.warnings.push(
                element.error("the text in this element is kept as a comment").into_warning(),
            );
            comments.above.extend(comment_lines(&plain(text)));
        }
        comments
    }

    #[inline(never)] // Its locals must not be on the stack at every level of a deep tree.
    fn head(&mut self, element: &mut Node) -> Result<Node, Diagnostic> {
        let kind = KINDS.iter().map(|(kind, _)| *kind).find(|kind| *kind == element.name());
        let is_subtree = ["SubTree", "SubTreePlus"].contains(&element.name());
        let id = if kind.is_some() || is_subtree {
            let id = element.remove_property("ID").map(|id| plain(&id));
            id.ok_or_else(|| element.error(format!("`<{}>` needs an `ID`", element.name())))?
        } else {
            element.name().to_owned()
        };
        let tag = if is_subtree {
            "SubTree"
        } else {
            OLD_TAGS.iter().find(|(old, _)| *old == id).map_or(&*id, |(_, new)| new)
        };
        let mut ports = self.ports(tag, element)?;
        if is_subtree {
            self.name_keys(element, &mut ports);
            return Ok(with_ports(Node::new(SUBTREE).with_argument(id), &ports));
        }
        if let Some(node) = EQUALS
            .iter()
            .find(|equal| equal.0 == tag)
            .and_then(|&(_, name, own)| equal(name, own, &ports))
        {
            return Ok(node);
        }
        if let Some(node) = tag.strip_prefix(OWN_PREFIX).and_then(|name| ours(name, &ports)) {
            return Ok(node);
        }
        self.warnings.extend(doubt(element, tag).filter(|_| kind.is_none()));
        let theirs = OTHERS.iter().find(|(_, ids)| ids.contains(&tag)).map(|(kind, _)| *kind);
        self.kinds.extend(theirs.or(kind).map(|kind| (tag.to_owned(), kind)));
        let prefix = if names::clashes(tag) { CLASH_PREFIX } else { "" };
        Ok(with_ports(Node::new(&format!("{prefix}{tag}")), &ports))
    }

    /// The attributes, in the spellings of version 4.
    fn ports(&mut self, tag: &str, element: &Node) -> Result<Properties, Diagnostic> {
        let numeric = EQUALS.iter().filter(|equal| equal.0 == tag).flat_map(|equal| equal.2);
        let mut ports = Properties::default();
        for (name, value) in element.properties() {
            let renamed = OLD_PORTS
                .iter()
                .find(|&&(own, old, _)| own == tag && old == name)
                .map(|port| port.2);
            let (name, text) = (
                renamed.unwrap_or(match name {
                    "name" => LABEL,
                    names::OWN_NAME => "name",
                    other => other,
                }),
                plain(value),
            );
            if text.trim().is_empty() && numeric.clone().any(|port| port.0 == name) {
                self.warnings.push(
                    element
                        .error(format!("`{name}` is empty, and takes its default"))
                        .into_warning(),
                );
                continue;
            }
            let text = text
                .strip_prefix('$')
                .filter(|rest| rest.starts_with('{') && rest.ends_with('}'))
                .unwrap_or(&text);
            ports.add(name, text.into()).map_err(|message| element.error(message))?;
        }
        for (port, ..) in
            numeric.filter(|port| port.1 == "count" && element.property(port.0).is_none())
        {
            let warning = element.error(format!("`{tag}` has no `{port}`, so it has no limit"));
            self.warnings.push(warning.into_warning());
        }
        // The oldest parallel failed only once success was out of reach.
        if tag == "Parallel"
            && element.property("threshold").is_some()
            && ports.get("failure_count").is_none()
        {
            ports.set("failure_count", "-1".into());
        }
        Ok(ports)
    }

    /// In version 3 a bare value of a `SubTree`'s port names a key, which version 4 writes `{key}`.
    fn name_keys(&mut self, element: &Node, ports: &mut Properties) {
        if self.version == Some(4) || element.name() != "SubTree" {
            return;
        }
        let is_bare = |(name, value): &(&str, &Value)| {
            !name.starts_with('_')
                && value.as_text().is_some_and(|text| !text.is_empty() && !text.starts_with('{'))
        };
        let bare: Vec<(String, String)> =
            ports.iter().filter(is_bare).map(|(name, key)| (name.to_owned(), plain(key))).collect();
        for (name, key) in bare {
            if self.version.is_none() {
                let warning = element
                    .error(format!("`{name}=\"{key}\"` is taken to name a key, as in version 3"));
                self.warnings.push(
                    warning
                        .with_help(
                            "if it is a literal, give `<root>` the attribute BTCPP_format=\"4\"",
                        )
                        .into_warning(),
                );
            }
            ports.set(&name, format!("{{{key}}}").into());
        }
    }

    /// Notes in the model the kinds that only tags have told, and drops what export makes anew.
    fn complete_model(&mut self, xml: &mut Node) {
        for model in xml.children_mut().iter_mut().filter(|element| element.name() == MODEL) {
            let is_ours = |entry: &Node| {
                entry.property("ID").is_some_and(|id| {
                    plain(id).strip_prefix(OWN_PREFIX).is_some_and(|name| builtin(name).is_some())
                })
            };
            model.children_mut().retain(|entry| !is_ours(entry));
        }
        foreign::model_entries(xml).for_each(|(id, _)| _ = self.kinds.remove(id));
        let entries =
            self.kinds.iter().map(|(id, kind)| Node::new(kind).with_property("ID", id.as_str()));
        xml.children_mut().push(
            Node::new(MODEL).with_property(super::model::INFERRED, true).with_children(entries),
        );
        xml.children_mut().pop_if(|model| model.children().is_empty());
    }
}

/// A warning for an element that becomes a custom node, and was likely meant as a built-in one.
fn doubt(element: &Node, tag: &str) -> Option<Diagnostic> {
    let is_near = |own: &&str| strsim::damerau_levenshtein(own, tag) == 1;
    let warning = match EQUALS.iter().find(|equal| equal.0 == tag) {
        Some((.., ports)) => {
            let ports = Vec::from_iter(ports.iter().map(|port| port.0)).join("` and `");
            element
                .error(format!("`{tag}` runs here only with a plain whole number for `{ports}`"))
                .with_help("as it stands, it is a custom node that the game must have")
        }
        None if element.children().is_empty() => return None,
        None => {
            let near = EQUALS.iter().map(|equal| equal.0).find(is_near)?;
            element.error(format!("`{tag}` is taken for a custom node")).suggest(tag, [near])
        }
    };
    Some(warning.into_warning())
}

/// Our equal of one of their nodes, unless a port is missing or is no plain number.
fn equal(name: &str, own: &[Port], ports: &Properties) -> Option<Node> {
    let (mut node, mut rest) = (Node::new(name), ports.clone());
    for &(port, param, unit) in own {
        match rest.remove(port) {
            Some(text) => {
                crate::Library::new().set_value(&mut node, param, unit.import(text.as_text()?)?)
            }
            None if param == "seconds" => return None,
            None if param == "count" => node.arguments.push(UNLIMITED.into()),
            None => {}
        }
    }
    own.iter().all(|port| rest.get(port.1).is_none()).then(|| with_ports(node, &rest))
}

/// One of our own nodes, as it was exported.
fn ours(name: &str, ports: &Properties) -> Option<Node> {
    let (mut node, mut rest) = (Node::new(name), ports.clone());
    if let Some(role) = builtin(name)?.0.callee() {
        node = node.with_argument(rest.remove(role.word())?);
    }
    if let Some(port) = builtin(name)?.1.params().iter().find(|param| param.is_positional()) {
        node.arguments.extend(rest.remove(port.name()).map(|text| typed(&plain(&text))));
    }
    Some(with_ports(node, &rest))
}

fn with_ports(mut node: Node, ports: &Properties) -> Node {
    for (name, text) in ports.iter() {
        let value = if name == LABEL { text.clone() } else { typed(&plain(text)) };
        if name == format!("{ARGUMENT_PREFIX}{}", node.arguments.len() + 1) {
            node.arguments.push(value);
        } else {
            node.set_property(name, value);
        }
    }
    node
}

/// A number or a boolean, if that would be written as the same text again.
fn typed(text: &str) -> Value {
    let float = text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    let guesses = [
        text.parse::<bool>().ok().map(Value::from),
        text.parse::<i64>().ok().map(Value::from),
        float,
    ];
    guesses.into_iter().flatten().find(|value| plain(value) == text).unwrap_or_else(|| text.into())
}
