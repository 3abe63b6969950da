//! Reads and writes tree files in JSON, and finds the location of each node.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::document::{VERSION, check_version};
use crate::limits::Size;
use crate::{Diagnostic, Document, MAX_DEPTH, MAX_NODES, Node, Source, Tree};

// A level of a tree is an object and an array, and a few more levels may surround the tree.
const _: () = assert!(Source::MAX_JSON_DEPTH >= 2 * MAX_DEPTH + 16);

pub(super) fn document(source: &Source) -> Result<Document, Diagnostic> {
    /// What must be known before the rest is read.
    #[derive(Deserialize)]
    #[serde(expecting = "a tree file")]
    struct Peek {
        version: Option<i64>,
        name: Option<IgnoredAny>,
    }

    let Outline { mut offsets, objects, commas } = outline(source);
    // A node is at most three objects, and has up to five commas besides those between its values.
    let nodes = offsets.len().max(objects / 4);
    Size { nodes, values: commas.saturating_sub(5 * MAX_NODES), ..Size::default() }
        .check("the file has")?;
    let peek: Peek = source.parse_json()?;
    check_version(peek.version)?;
    // A program may also store a `Tree` as it is, which is its bare root.
    let mut document = if peek.name.is_some() {
        offsets.insert(0, source.text().find('{').unwrap_or(0));
        Document::from(source.parse_json::<Tree>()?)
    } else {
        source.parse_json()?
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

/// What a scan of the text shows, before it is parsed.
#[derive(Default)]
struct Outline {
    /// Where each object starts that is a `root` or is among `children`.
    offsets: Vec<usize>,
    objects: usize,
    commas: usize,
}

fn outline(source: &Source) -> Outline {
    let mut outline = Outline::default();
    // For each open bracket, whether it is a list of children.
    let mut open = Vec::new();
    let mut key: &[u8] = b"";
    for (offset, token) in source.json_tokens() {
        match token {
            // Parsing will refuse this file for its depth.
            _ if open.len() > Source::MAX_JSON_DEPTH => break,
            b"{" => {
                if key == br#""root""# || open.last() == Some(&true) {
                    outline.offsets.push(offset);
                }
                outline.objects += 1;
                open.push(false);
            }
            b"[" => open.push(key == br#""children""#),
            b"}" | b"]" => _ = open.pop(),
            b"," => (key, outline.commas) = (b"", outline.commas + 1),
            string => key = string,
        }
    }
    outline
}
