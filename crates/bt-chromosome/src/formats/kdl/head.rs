//! Reads a node's name, arguments and properties with the `kdl` crate.

use std::ops::Range;

use kdl::{KdlEntry, KdlError, KdlNode, KdlValue};

use crate::properties::MAX_PROPERTIES;
use crate::{Diagnostic, Node, Source, Value};
use bt_files::excerpt;
use bt_files::typos::{BACKSLASH_HELP, CURLY_QUOTES, number_help};

/// Enough for every property to be written as `name = value`.
const MAX_WORDS: usize = 4 * MAX_PROPERTIES;

/// The `kdl` crate takes seconds for each megabyte of nonsense.
const MAX_HEAD_BYTES: usize = 128 << 10;

const NO_TYPES: &str = "a type in parentheses has no meaning here";

/// A node without its children, as the `kdl` crate has read it.
pub(super) struct Head<'a> {
    source: &'a Source,
    /// The spans of its words, from its name on.
    words: Vec<Range<usize>>,
    parsed: KdlNode,
}

impl<'a> Head<'a> {
    /// `words` includes the entries that a `/-` comments out, which are parsed like the others.
    pub(super) fn parse(source: &'a Source, words: Vec<Range<usize>>) -> Result<Self, Diagnostic> {
        let start = words[0].start;
        let error = |message| Diagnostic::error(message).at(source.location(start));
        if words.len() > MAX_WORDS {
            return Err(error("this node has too many values".to_owned()));
        }
        if words[words.len() - 1].end - start > MAX_HEAD_BYTES {
            let most = MAX_HEAD_BYTES >> 10;
            return Err(error(format!("this node's name and values are longer than {most} KiB")));
        }
        // Everything between the words is replaced by spaces, so that offsets stay correct.
        let mut text = String::new();
        for word in &words {
            text.extend(std::iter::repeat_n(' ', word.start - start - text.len()));
            text.push_str(&source.text()[word.clone()]);
        }
        match KdlNode::parse(&text) {
            Ok(parsed) => Ok(Self { source, words, parsed }),
            Err(cause) => {
                refuse_curly_quotes(source, &words)?;
                Err(syntax_error(source, &words, &cause))
            }
        }
    }

    /// Removes the entry that starts at an offset, if one does. Returns where it ends.
    pub(super) fn remove_entry(&mut self, offset: usize) -> Option<usize> {
        let (start, entries) = (self.words[0].start, self.parsed.entries_mut());
        let index = entries.iter().position(|entry| start + entry.span().offset() == offset)?;
        let span = offset..offset + entries.remove(index).span().len();
        self.words.retain(|word| !span.contains(&word.start));
        Some(span.end)
    }

    /// Fails for what KDL allows and a [`Node`] cannot hold.
    pub(super) fn into_node(self) -> Result<Node, Diagnostic> {
        let Self { source, words, parsed } = self;
        let error = |offset, message| {
            Diagnostic::error(message).at(source.location(words[0].start + offset))
        };
        refuse_curly_quotes(source, &words)?;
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
}

/// KDL takes curly quotes for letters, so they would silently become part of the text.
fn refuse_curly_quotes(source: &Source, words: &[Range<usize>]) -> Result<(), Diagnostic> {
    for word in words {
        let bare = source.text()[word.clone()].split('"').next().unwrap_or_default();
        if bare.contains(CURLY_QUOTES) {
            let error = Diagnostic::error("this is not quoted text");
            return Err(source.blame_look_alikes(error.at(source.location(word.start))));
        }
    }
    Ok(())
}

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
        KdlValue::Null => Err("#null is not allowed as a value; leave it out".to_owned()),
    }
}

fn syntax_error(source: &Source, words: &[Range<usize>], cause: &KdlError) -> Diagnostic {
    let text = |word: &Range<usize>| &source.text()[word.clone()];
    let first = cause.diagnostics.first();
    // The crate blames the node's name for a fault in a property's value, so each word is tried alone.
    let span = words.iter().find(|word| !can_be_valid(text(word))).unwrap_or_else(|| {
        let offset = words[0].start + first.map_or(0, |first| first.span.offset());
        let unfinished = words.last().filter(|word| text(word).ends_with('='));
        unfinished.or(words.iter().find(|word| offset < word.end)).unwrap_or(&words[0])
    });
    let word = text(span);
    let help = match word.rsplit('=').next().unwrap_or(word) {
        bare @ ("true" | "false") => format!("KDL writes it with a hash: `#{bare}`"),
        "" => "a property is written `name=value`".to_owned(),
        _ if word.starts_with('#') => "a comment starts with `//`".to_owned(),
        _ if word.contains('\\') => format!("a backslash begins an escape: {BACKSLASH_HELP}"),
        _ if word.ends_with(',') => "separate values with only spaces, not with commas".to_owned(),
        value => number_help(value)
            .or(first.and_then(|first| first.help.as_deref()))
            .unwrap_or("put text in double quotes if it is not a plain word")
            .to_owned(),
    };
    Diagnostic::error(format!("`{}` is not valid KDL", excerpt(word)))
        .at(source.location(span.start))
        .with_help(help)
}

/// Whether a word is an entry, or a part of a property that has spaces around its `=`.
fn can_be_valid(word: &str) -> bool {
    let name = if word.starts_with('=') { "name" } else { "" };
    let value = if word.ends_with('=') { "value" } else { "" };
    KdlNode::parse(&format!("node {name}{word}{value}")).is_ok()
}
