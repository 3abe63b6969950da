//! Converts a library to and from plain nodes, which is how a KDL file holds it.

use std::fmt;

use super::{Access, Key, KeyType, Library, NodeRole, Param, Range, Signature, Template};
use crate::document::VERSION;
use crate::formats::read_version;
use crate::{Diagnostic, Node, Value};

const TYPES: [&str; 7] = ["integer", "float", "boolean", "key", "choice", "text", "any"];

const KEY_TYPES: [&str; 6] = ["boolean", "integer", "float", "choice", "vector", "handle"];

impl Library {
    /// Reads the top-level nodes of a library file.
    pub(crate) fn from_nodes(nodes: &[Node]) -> Result<Self, Diagnostic> {
        Self::new().with_entries(nodes)
    }

    /// Adds entries, as [`Node::parse_all`] reads them from the text of a library file.
    pub fn with_entries(mut self, nodes: &[Node]) -> Result<Self, Diagnostic> {
        let mut nodes: Vec<&Node> = nodes.iter().collect();
        // Each kind of entry can refer to the kinds before it, wherever they stand in the file.
        nodes.sort_by_key(|node| match node.name() {
            "version" => 0,
            "key" => 1,
            "mapped" | "generated" => 3,
            _ => 2,
        });
        for node in nodes {
            self.read_entry(node).map_err(node.locate())?;
        }
        Ok(self)
    }

    pub(crate) fn read_entry(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let mut children = node.children().iter();
        match node.name() {
            "version" => read_version(node).map(drop),
            "key" => self.declare_key(read_key(node)?),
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

/// Reads `key NAME`, or `key NAME TYPE` with the words or the limits of that type.
fn read_key(node: &Node) -> Result<Key, Diagnostic> {
    let (mut key, kind) = match words(node, &["sensed", "shared", "min", "max", "default"])?[..] {
        [_] => (Key::new(sole_name(node, &["sensed"])?), None),
        [name, "vector"] => (Key::new(name), Some(KeyType::Vector)),
        [name, "handle"] => (Key::new(name), Some(KeyType::Handle)),
        [name, kind @ ("boolean" | "integer" | "float" | "choice"), ref options @ ..] => {
            (Key::new(name), Some(KeyType::Value(read_range(node, kind, options)?)))
        }
        ref other => return Err(node.unknown("type of key", other[1], KEY_TYPES)),
    };
    key = kind.into_iter().fold(key, Key::with_type);
    key = node.property("default").cloned().into_iter().fold(key, Key::with_default);
    key = if flag(node, "shared")? { key.shared() } else { key };
    Ok(if flag(node, "sensed")? { key.sensed() } else { key })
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
            let param = read_param(child, &["min", "max", "default", "positional", "optional"])?;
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
    let mut param = Param::new(words[0], read_range(node, node.name(), &words[1..])?);
    param = node.property("default").cloned().into_iter().fold(param, Param::with_default);
    param = if flag(node, "optional")? { param.optional() } else { param };
    Ok(if flag(node, "positional")? { param.positional() } else { param })
}

fn read_range(node: &Node, kind: &str, words: &[&str]) -> Result<Range, Diagnostic> {
    let options = || words.iter().map(|&word| word.to_owned()).collect();
    Ok(match kind {
        "key" => Range::Key(options()),
        "choice" => Range::Choice(options()),
        _ if !words.is_empty() => return Err(node.error("only `key` and `choice` list options")),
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
    })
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

/// Returns the word for a range's type, and `node` with its options or its limits.
fn with_range(node: Node, range: &Range) -> (&'static str, Node) {
    let options = |node, words: &[String]| words.iter().cloned().fold(node, Node::with_argument);
    match *range {
        Range::Integer(min, max) => ("integer", bounded(node, [min, max], [i64::MIN, i64::MAX])),
        Range::Float(min, max) => ("float", bounded(node, [min, max], [f64::MIN, f64::MAX])),
        Range::Boolean => ("boolean", node),
        Range::Key(ref keys) => ("key", options(node, keys)),
        Range::Choice(ref words) => ("choice", options(node, words)),
        Range::Text => ("text", node),
        Range::Any => ("any", node),
    }
}

/// Adds a default, and the flags that are true.
fn with_options(mut node: Node, default: Option<&Value>, flags: [(&str, bool); 2]) -> Node {
    default.into_iter().for_each(|default| node.set_property("default", default.clone()));
    flags
        .into_iter()
        .filter(|(_, is_set)| *is_set)
        .fold(node, |node, (flag, _)| node.with_property(flag, true))
}

fn param_node(param: &Param) -> Node {
    let (kind, node) = with_range(Node::new("").with_argument(param.name()), param.range());
    let flags = [("positional", param.is_positional()), ("optional", param.is_optional())];
    with_options(node.renamed(kind), param.default(), flags)
}

fn key_node(key: &Key) -> Node {
    let mut node = Node::new("key").with_argument(key.name());
    match key.kind() {
        Some(KeyType::Value(range)) => {
            let kind;
            (kind, node) = with_range(node, range);
            node.arguments.insert(1, kind.into());
        }
        Some(KeyType::Vector) => node.arguments.push("vector".into()),
        Some(KeyType::Handle) => node.arguments.push("handle".into()),
        None => {}
    }
    with_options(node, key.default(), [("sensed", key.is_sensed()), ("shared", key.is_shared())])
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

impl Library {
    /// Its keys and the game's nodes, as the entries of a library file.
    pub(crate) fn declaration_nodes(&self) -> impl Iterator<Item = Node> {
        self.keys.iter().map(key_node).chain(self.declarations().map(signature_node))
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mapped = Node::new("mapped").with_children(self.mapped.iter().cloned());
        let generated = Node::new("generated").with_children(self.generated.iter().map(Node::from));
        writeln!(f, "version {VERSION}")?;
        self.declaration_nodes()
            .chain(
                [mapped, generated]
                    .into_iter()
                    .filter(|_| self.mapped.len() + self.generated.len() > 0),
            )
            .try_for_each(|node| writeln!(f, "{node}"))
    }
}
