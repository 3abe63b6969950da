//! Converts a library to and from plain nodes, which is how a KDL file holds it.

use std::fmt;

use super::{Access, Key, Library, NodeRole, Param, Range, Signature, Template};
use crate::document::VERSION;
use crate::formats::read_version;
use crate::{Diagnostic, Node, Value};

const TYPES: [&str; 7] = ["integer", "float", "boolean", "key", "choice", "text", "any"];

impl Library {
    /// Reads the top-level nodes of a library file.
    pub(crate) fn from_nodes(nodes: &[Node]) -> Result<Self, Diagnostic> {
        let mut library = Self::new();
        let mut nodes: Vec<&Node> = nodes.iter().collect();
        // Each kind of entry can refer to the kinds before it, wherever they stand in the file.
        nodes.sort_by_key(|node| match node.name() {
            "version" => 0,
            "key" => 1,
            "mapped" | "generated" => 3,
            _ => 2,
        });
        for node in nodes {
            library.read_entry(node).map_err(node.locate())?;
        }
        Ok(library)
    }

    fn read_entry(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let mut children = node.children().iter();
        match node.name() {
            "version" => read_version(node).map(drop),
            "key" => {
                let key = Key::new(sole_name(node, &["sensed"])?);
                self.declare_key(if flag(node, "sensed")? { key.sensed() } else { key })
            }
            "mapped" => children.try_for_each(|child| self.add_mapped(child.clone())),
            "generated" => children.try_for_each(|child| self.add_generated(child.try_into()?)),
            word => match NodeRole::ALL.into_iter().find(|role| role.word() == word) {
                Some(role) => self.declare(read_signature(role, node)?),
                None => {
                    let known = ["version", "key", "mapped", "generated"];
                    let known = known.into_iter().chain(NodeRole::ALL.map(NodeRole::word));
                    Err(Diagnostic::unknown("library entry", word, known))
                }
            },
        }
    }
}

/// Reads a template in the form that a library file has: a node whose children are its ranges.
impl TryFrom<&Node> for Template {
    type Error = Diagnostic;

    fn try_from(node: &Node) -> Result<Self, Diagnostic> {
        node.children().iter().try_fold(Self::new(node.head()), |template, child| {
            let param = read_param(child, &["min", "max"])?;
            Ok(template.with_range(param.name(), param.range().clone()))
        })
    }
}

fn read_signature(role: NodeRole, node: &Node) -> Result<Signature, Diagnostic> {
    let mut signature = Signature::new(role, sole_name(node, &["about"])?);
    if let Some(about) = node.property("about") {
        let about = about.as_text().ok_or_else(|| node.error("`about` must be text"))?;
        signature = signature.with_about(about);
    }
    for child in node.children() {
        if let Some(access) = Access::ALL.into_iter().find(|access| access.word() == child.name()) {
            signature.keys.extend(words(child, &[])?.iter().map(|&key| (access, key.to_owned())));
        } else {
            let param = read_param(child, &["min", "max", "default", "positional"])?;
            signature = signature.with_param(param);
        }
    }
    Ok(signature)
}

fn read_param(node: &Node, allowed: &[&str]) -> Result<Param, Diagnostic> {
    if !TYPES.contains(&node.name()) {
        let known = TYPES.into_iter().chain(Access::ALL.map(Access::word));
        return Err(node.unknown("type", node.name(), known));
    }
    let words = words(node, allowed)?;
    let options = || words[1..].iter().map(|&word| word.to_owned()).collect();
    let range = match node.name() {
        "key" => Range::Key(options()),
        "choice" => Range::Choice(options()),
        _ if words.len() > 1 => return Err(node.error("only `key` and `choice` list options")),
        "integer" => Range::Integer(
            property(node, "min", Value::as_integer)?.unwrap_or(i64::MIN),
            property(node, "max", Value::as_integer)?.unwrap_or(i64::MAX),
        ),
        "float" => Range::Float(
            property(node, "min", Value::as_float)?.unwrap_or(f64::MIN),
            property(node, "max", Value::as_float)?.unwrap_or(f64::MAX),
        ),
        "boolean" => Range::Boolean,
        "any" => Range::Any,
        _ => Range::Text,
    };
    let mut param = Param::new(words[0], range);
    if let Some(default) = node.property("default") {
        param = param.with_default(default.clone());
    }
    Ok(if flag(node, "positional")? { param.positional() } else { param })
}

/// Reads an optional property, which must have the type that `read` accepts.
fn property<T>(
    node: &Node,
    name: &str,
    read: fn(&Value) -> Option<T>,
) -> Result<Option<T>, Diagnostic> {
    let wrong = |value| node.error(format!("`{name}` of a `{}` cannot be {value}", node.name()));
    node.property(name).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
}

fn flag(node: &Node, name: &str) -> Result<bool, Diagnostic> {
    Ok(property(node, name, Value::as_boolean)? == Some(true))
}

/// The arguments of a node, which must be one or more names. Its properties must be `allowed`.
fn words<'a>(node: &'a Node, allowed: &[&str]) -> Result<Vec<&'a str>, Diagnostic> {
    if let Some((name, _)) = node.properties().find(|(name, _)| !allowed.contains(name)) {
        return Err(node.unknown("property", name, allowed.iter().copied()));
    }
    let words: Option<Vec<_>> = node.arguments().iter().map(Value::as_text).collect();
    words
        .filter(|words| !words.is_empty())
        .ok_or_else(|| node.error(format!("`{}` must be followed by a name", node.name())))
}

fn sole_name<'a>(node: &'a Node, allowed: &[&str]) -> Result<&'a str, Diagnostic> {
    match words(node, allowed)?[..] {
        [name] => Ok(name),
        _ => Err(node.error(format!("`{}` takes one name", node.name()))),
    }
}

fn param_node(param: &Param) -> Node {
    let typed = |name| Node::new(name).with_argument(param.name());
    let options = |node, words: &[String]| words.iter().cloned().fold(node, Node::with_argument);
    let mut node = match *param.range() {
        Range::Integer(min, max) => bounded(typed("integer"), [min, max], [i64::MIN, i64::MAX]),
        Range::Float(min, max) => bounded(typed("float"), [min, max], [f64::MIN, f64::MAX]),
        Range::Boolean => typed("boolean"),
        Range::Key(ref keys) => options(typed("key"), keys),
        Range::Choice(ref words) => options(typed("choice"), words),
        Range::Text => typed("text"),
        Range::Any => typed("any"),
    };
    if let Some(default) = param.default() {
        node.set_property("default", default.clone());
    }
    if param.is_positional() { node.with_property("positional", true) } else { node }
}

/// Adds `min` and `max`, unless they are only the limits of the type.
fn bounded<T: PartialEq + Into<Value>>(node: Node, [min, max]: [T; 2], limits: [T; 2]) -> Node {
    let node = if min == limits[0] { node } else { node.with_property("min", min) };
    if max == limits[1] { node } else { node.with_property("max", max) }
}

fn signature_node(signature: &Signature) -> Node {
    let uses = signature.keys.iter().map(|(how, key)| Node::new(how.word()).with_argument(&**key));
    let node = Node::new(signature.role().word())
        .with_argument(signature.name())
        .with_children(signature.params().iter().map(param_node).chain(uses));
    if signature.about().is_empty() { node } else { node.with_property("about", signature.about()) }
}

impl From<&Template> for Node {
    fn from(template: &Template) -> Self {
        template.node().head().with_children(template.varied().iter().map(param_node))
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = self.keys.iter().map(|key| {
            let node = Node::new("key").with_argument(key.name());
            if key.is_sensed() { node.with_property("sensed", true) } else { node }
        });
        let mapped = Node::new("mapped").with_children(self.mapped.iter().cloned());
        let generated = Node::new("generated").with_children(self.generated.iter().map(Node::from));
        writeln!(f, "version {VERSION}")?;
        let declarations = keys.chain(self.signatures.values().map(signature_node));
        declarations.chain([mapped, generated]).try_for_each(|node| writeln!(f, "{node}"))
    }
}
