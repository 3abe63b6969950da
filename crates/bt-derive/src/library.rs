//! Builds a node library from the declarations.

use bt_chromosome::{
    Access, Diagnostic, Key, KeyType, Library, Node, Param, Range, Signature, Source, Value,
};

use crate::declared::{Declared, NodeSpec, ParamSpec};
use crate::{Kind, Literal};

const ACCESSES: [(&str, Access); 4] = [
    ("reads", Access::Reads),
    ("writes", Access::Writes),
    ("clears", Access::Clears),
    ("tests", Access::Tests),
];

/// The typed keys come first, so that each has its index as its slot.
pub(crate) fn build<N: Declared>() -> Result<Library, Diagnostic> {
    let mut library = Library::new();
    for spec in N::KEYS {
        let key = Key::new(spec.name).with_type(match spec.kind {
            Kind::Vector => KeyType::Vector,
            Kind::Handle => KeyType::Handle,
            other => KeyType::Value(range(other)),
        });
        library.declare_key(if spec.is_writable { key } else { key.sensed() })?;
    }
    let params = N::NODES.iter().flat_map(|node| node.params).filter(|param| param.names_key);
    for &name in N::PLAIN_KEYS.iter().chain(params.flat_map(|param| words(param.kind))) {
        if library.key(name).is_none() {
            let is_written = N::NODES.iter().any(|node| writes(node, name));
            library.declare_key(if is_written {
                Key::new(name)
            } else {
                Key::new(name).sensed()
            })?;
        }
    }
    N::NODES.iter().try_for_each(|node| library.declare(signature(node)))?;
    library.with_entries(&Node::parse_all(&Source::new("primitives", N::PRIMITIVES))?)
}

fn writes(node: &NodeSpec, key: &str) -> bool {
    let can_name = |name| {
        node.params.iter().any(|param| param.name == name && words(param.kind).contains(&key))
    };
    node.uses.iter().any(|&(how, name)| how == "writes" && (name == key || can_name(name)))
}

fn words(kind: Kind) -> &'static [&'static str] {
    if let Kind::Choice(words) = kind { words } else { &[] }
}

fn range(kind: Kind) -> Range {
    match kind {
        Kind::Boolean => Range::Boolean,
        Kind::Integer(min, max) => Range::Integer(min, max),
        Kind::Float(min, max) => Range::Float(min, max),
        Kind::Choice(words) => Range::Choice(words.iter().map(|&word| word.to_owned()).collect()),
        Kind::Text | Kind::Vector | Kind::Handle => Range::Text,
    }
}

fn signature(node: &NodeSpec) -> Signature {
    let signature = node
        .params
        .iter()
        .map(param)
        .fold(Signature::new(node.role.into(), node.name), Signature::with_param);
    let uses = node.uses.iter().flat_map(|&(how, key)| {
        ACCESSES.iter().filter(move |(word, _)| *word == how).map(move |(_, access)| (*access, key))
    });
    uses.fold(signature.with_about(node.about), |signature, (access, key)| {
        signature.with_access(access, key)
    })
}

fn param(spec: &ParamSpec) -> Param {
    let values = match range(spec.kind) {
        Range::Choice(words) if spec.names_key => Range::Key(words),
        other => other,
    };
    let default = spec.default.map(|default| match default {
        Literal::Boolean(value) => Value::from(value),
        Literal::Integer(value) => value.into(),
        Literal::Float(value) => value.into(),
        Literal::Text(text) => text.into(),
    });
    let param = default.into_iter().fold(Param::new(spec.name, values), Param::with_default);
    if spec.is_positional { param.positional() } else { param }
}
