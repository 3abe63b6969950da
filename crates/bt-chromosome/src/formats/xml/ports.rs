//! Ports hold text. This gives their values types, and reads the ports that a model declares.

use std::collections::BTreeMap;

use super::dialect::{CLASH_PREFIX, model_entries, role_of};
use crate::builtin::keys::reference;
use crate::formats::is_label;
use crate::link::SUBTREE;
use crate::properties::Properties;
use crate::{Builtin, Library, Node, Param, Range, Signature, Value};

/// Turns an attribute's text into a number or a boolean, if that would be written as the same text again.
pub(super) fn typed(attribute: &Value) -> Value {
    let text = attribute.plain_text();
    let guesses = [
        text.parse().ok().map(Value::Boolean),
        text.parse().ok().map(Value::Integer),
        number(&text),
    ];
    guesses
        .into_iter()
        .flatten()
        .find(|value| value.plain_text() == text)
        .unwrap_or_else(|| text.into())
}

fn number(text: &str) -> Option<Value> {
    text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from)
}

/// Reads a boolean in any of the spellings that BehaviorTree.CPP takes.
pub(super) fn boolean(value: &Value) -> Option<bool> {
    match &*value.plain_text() {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Gives each value of a node the type of its parameter. Without one, text such as `0.50` becomes a number.
pub(super) fn give_types(node: &mut Node, library: &Library) {
    let head = node.head();
    let call = library.resolve(&head).ok();
    let positional =
        call.into_iter().flat_map(|call| call.params()).filter(|param| param.is_positional());
    let callee = head.callee().map(|_| Some(&Range::Text));
    let by_position = callee.into_iter().chain(positional.map(|param| Some(param.range())));
    for (value, range) in node.arguments.iter_mut().zip(by_position.chain(std::iter::repeat(None)))
    {
        give_type(value, range);
    }
    for ((name, _), value) in head.properties().zip(node.properties.values_mut()) {
        if !is_label(name, value) {
            let param = call.and_then(|call| call.params().find(|param| param.name() == name));
            give_type(value, param.map(Param::range));
        }
    }
}

fn give_type(value: &mut Value, range: Option<&Range>) {
    let meant = match range {
        Some(Range::Key(_)) => reference(value).map(Value::from),
        Some(Range::Text | Range::Choice(_)) => Some(value.plain_text().into()),
        Some(Range::Boolean) => boolean(value).map(Value::from),
        Some(Range::Integer(..) | Range::Float(..)) => {
            value.as_text().and_then(|text| number(text.trim()))
        }
        _ => value.as_text().filter(|text| text.contains(['.', 'e', 'E'])).and_then(number),
    };
    meant.into_iter().for_each(|meant| *value = meant);
}

/// Whether a custom node's id would mean something else as a name here.
pub(super) fn clashes(id: &str) -> bool {
    Builtin::named(id).is_some() || id == SUBTREE || id.starts_with(CLASH_PREFIX)
}

/// The name, the declared type and the default of each port of a model's entry.
fn ports(entry: &Node) -> impl Iterator<Item = (&str, &str, Option<&Value>)> {
    entry.children().iter().filter(|port| port.name().ends_with("_port")).filter_map(|port| {
        let text = |name| port.property(name).and_then(Value::as_text);
        let default = port.property("default").filter(|default| default.as_text() != Some(""));
        Some((text("name")?, text("type").unwrap_or_default(), default))
    })
}

/// Declares the nodes of a document's models. Any port may hold a `{key}`, so only one for text has a type.
pub(super) fn library(extras: &Node) -> Library {
    let mut library = Library::new();
    for (id, entry) in model_entries(extras) {
        let Some(role) = role_of(entry.name()) else { continue };
        let prefix = if clashes(id) { CLASH_PREFIX } else { "" };
        let mut signature = Signature::new(role, &format!("{prefix}{id}"));
        for (name, kind, default) in ports(entry) {
            let is_text = ["std::string", "string"].contains(&kind)
                || kind.starts_with("std::__cxx11::basic_string<");
            let (range, mut default) =
                (if is_text { Range::Text } else { Range::Any }, default.map_or("".into(), typed));
            give_type(&mut default, Some(&range));
            if signature.params().iter().all(|param| param.name() != name) {
                signature = signature.with_param(Param::new(name, range).with_default(default));
            }
        }
        // Of two entries with one id, the first counts.
        _ = library.declare(signature);
    }
    library
}

/// The defaults of each subtree's ports.
pub(super) fn subtree_defaults(extras: &Node) -> BTreeMap<&str, Properties> {
    let mut all = BTreeMap::<_, Properties>::new();
    for (id, entry) in model_entries(extras).filter(|(_, entry)| entry.name() == "SubTree") {
        for (name, default) in ports(entry).filter_map(|(name, _, default)| Some((name, default?)))
        {
            _ = all.entry(id).or_default().add(name, typed(default));
        }
    }
    all
}
