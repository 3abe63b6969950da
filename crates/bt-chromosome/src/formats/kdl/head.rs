//! Reads a node's name, arguments and properties with the `kdl` crate.

use std::ops::Range;

use kdl::{KdlEntry, KdlError, KdlNode, KdlValue};

use crate::properties::MAX_PROPERTIES;
use crate::source::CURLY_QUOTES;
use crate::{Diagnostic, Node, Source, Value};

/// Enough for every property to be written as `name = value`.
const MAX_WORDS: usize = 4 * MAX_PROPERTIES;

/// The `kdl` crate takes seconds for each megabyte of nonsense.
const MAX_HEAD_BYTES: usize = 128 << 10;

/// `words` are the spans of the node's words, from its name on.
pub(super) fn parse_head(source: &Source, words: &[Range<usize>]) -> Result<Node, Diagnostic> {
    let start = words[0].start;
    let error = |offset, message| Diagnostic::error(message).at(source.location(start + offset));
    if words.len() > MAX_WORDS {
        return Err(error(0, "this node has too many values".to_owned()));
    }
    if words[words.len() - 1].end - start > MAX_HEAD_BYTES {
        let most = MAX_HEAD_BYTES >> 10;
        return Err(error(0, format!("this node's name and values are longer than {most} KiB")));
    }
    // To KDL these are letters, so the text would keep them.
    let is_curled = |word: &&Range<usize>| {
        source.text()[(*word).clone()]
            .split('"')
            .next()
            .is_some_and(|bare| bare.contains(CURLY_QUOTES))
    };
    if let Some(word) = words.iter().find(is_curled) {
        return Err(
            source.with_look_alike(error(word.start - start, "this is not quoted text".to_owned()))
        );
    }
    // Spaces stand in for comments, so that offsets stay true.
    let mut text = String::new();
    for word in words {
        text.extend(std::iter::repeat_n(' ', word.start - start - text.len()));
        text.push_str(&source.text()[word.clone()]);
    }
    let parsed = KdlNode::parse(&text).map_err(|cause| syntax_error(source, words, &cause))?;
    if parsed.ty().is_some() {
        return Err(error(0, NO_TYPES.to_owned()));
    }
    let mut node = Node::new(parsed.name().value());
    for entry in parsed.entries() {
        let added = value(entry).and_then(|value| match entry.name() {
            Some(name) => node.properties.add(name.value(), value),
            None => {
                node.arguments.push(value);
                Ok(())
            }
        });
        added.map_err(|message| error(entry.span().offset(), message))?;
    }
    Ok(node)
}

const NO_TYPES: &str = "a type in parentheses has no meaning here";

fn value(entry: &KdlEntry) -> Result<Value, String> {
    match *entry.value() {
        _ if entry.ty().is_some() => Err(NO_TYPES.to_owned()),
        KdlValue::String(ref text) => Ok(text.as_str().into()),
        KdlValue::Bool(value) => Ok(value.into()),
        KdlValue::Integer(value) => {
            i64::try_from(value).map(Value::from).map_err(|_| "the number is too large".to_owned())
        }
        KdlValue::Float(value) if value.is_finite() => Ok(value.into()),
        KdlValue::Float(_) => Err("a number must be finite".to_owned()),
        KdlValue::Null => Err("#null is no value here; leave it out".to_owned()),
    }
}

fn syntax_error(source: &Source, words: &[Range<usize>], cause: &KdlError) -> Diagnostic {
    let first = cause.diagnostics.first();
    let offset = words[0].start + first.map_or(0, |first| first.span.offset());
    let span = words.iter().find(|word| offset < word.end).unwrap_or(&words[words.len() - 1]);
    let word = &source.text()[span.clone()];
    let word = &word[..word.floor_char_boundary(60)];
    let help = match word.rsplit('=').next().unwrap_or(word) {
        bare @ ("true" | "false") => format!("KDL writes it with a hash: `#{bare}`"),
        "" => "a property is written `name=value`".to_owned(),
        _ if word.starts_with('#') => "a comment starts with `//`".to_owned(),
        value if value.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            "a number is written like `2`, `0.5` or `-1.5e3`, without a unit".to_owned()
        }
        _ => first
            .and_then(|first| first.help.clone())
            .unwrap_or_else(|| "put text in double quotes if it is not a plain word".to_owned()),
    };
    Diagnostic::error(format!("`{word}` is not valid KDL"))
        .at(source.location(span.start))
        .with_help(help)
}
