//! JSON, through serde.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::census::Census;
use crate::document::{VERSION, check_version};
use crate::{Diagnostic, Document, MAX_DEPTH, MAX_NODES, Node, Source, Tree};

/// A level of a tree is an object and an array, and a few more levels may lie round the tree.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 16;

impl Source {
    /// Parses JSON that may hold trees as deep as they can be, which `serde_json` alone refuses.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        outline(self)?;
        deserialize(self)
    }

    /// Parses a stored `what`, such as "report", unless it is damaged or its `version` is above `newest`.
    #[doc(hidden)]
    pub fn parse_stored<T: DeserializeOwned>(
        &self,
        what: &str,
        newest: u32,
    ) -> Result<T, Diagnostic> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a version")]
        struct Header {
            version: u64,
        }

        let damaged = |error: Diagnostic| {
            Diagnostic::error(format!("the {what} is damaged: {}", error.message()))
                .at(error.location().cloned())
        };
        Diagnostic::check_version(
            what,
            self.parse_json::<Header>().map_err(damaged)?.version,
            newest,
        )
        .map_err(|error| error.at(self.location(0)))?;
        deserialize(self).map_err(damaged)
    }
}

/// The nesting must have been checked.
fn deserialize<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    let mut deserializer = serde_json::Deserializer::from_str(source.text());
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer).and_then(|v| deserializer.end().map(|()| v));
    value.map_err(|error| {
        let text = error.to_string();
        let message = text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message);
        let lines = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        if error.is_syntax() {
            return source.syntax_error(offset, message);
        }
        Diagnostic::from_serde(message).at(source.location(offset))
    })
}

pub(super) fn document(source: &Source) -> Result<Document, Diagnostic> {
    /// What must be known before the rest is read.
    #[derive(Deserialize)]
    #[serde(expecting = "a tree file")]
    struct Peek {
        version: Option<i64>,
        name: Option<IgnoredAny>,
    }

    let Outline { mut offsets, objects, commas } = outline(source)?;
    // A node is at most three objects, and has up to five commas besides those between its values.
    let nodes = offsets.len().max(objects / 4);
    Census { nodes, values: commas.saturating_sub(5 * MAX_NODES), ..Census::default() }
        .check("the file has")?;
    let peek: Peek = deserialize(source)?;
    check_version(peek.version)?;
    // A program may also store a `Tree` as it is, which is its bare root.
    let mut document = if peek.name.is_some() {
        offsets.insert(0, source.text().find('{').unwrap_or(0));
        Document::from(deserialize::<Tree>(source)?)
    } else {
        deserialize(source)?
    };
    let (mut offsets, mut locator) = (offsets.into_iter(), source.locator());
    for root in document.trees.iter_mut().filter_map(|tree| tree.root.as_mut()) {
        root.for_each_mut(&mut |node: &mut Node| {
            node.location = offsets.next().map(|offset| locator.locate(offset));
        });
    }
    Ok(document)
}

pub(super) fn document_text(document: &Document) -> Result<String, Diagnostic> {
    let document = Document { version: Some(VERSION), ..document.clone() };
    let text = serde_json::to_string_pretty(&document);
    text.map(|text| text + "\n").map_err(|error| Diagnostic::error(error.to_string()))
}

#[derive(Default)]
struct Outline {
    /// Of each object that is a `root` or among `children`.
    offsets: Vec<usize>,
    objects: usize,
    commas: usize,
}

/// Checks the nesting.
fn outline(source: &Source) -> Result<Outline, Diagnostic> {
    let text = source.text().as_bytes();
    let mut outline = Outline::default();
    // For each open bracket, whether it is a list of children.
    let mut open = Vec::new();
    let mut last_string: &[u8] = b"";
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => {
                let start = at + 1;
                at = start;
                while text.get(at).is_some_and(|&byte| byte != b'"') {
                    at += 1 + usize::from(text[at] == b'\\');
                }
                last_string = text.get(start..at).unwrap_or_default();
            }
            b'{' | b'[' if open.len() == MAX_NESTING => {
                let message =
                    format!("the file is nested deeper than a tree of {MAX_DEPTH} levels");
                return Err(Diagnostic::error(message).at(source.location(at)));
            }
            b'{' | b'[' => {
                if byte == b'{' && (last_string == b"root" || open.last() == Some(&true)) {
                    outline.offsets.push(at);
                }
                outline.objects += usize::from(byte == b'{');
                open.push(byte == b'[' && last_string == b"children");
            }
            b'}' | b']' => drop(open.pop()),
            b',' => (last_string, outline.commas) = (b"", outline.commas + 1),
            _ => {}
        }
        at += 1;
    }
    Ok(outline)
}
