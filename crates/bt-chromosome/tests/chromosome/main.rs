//! The integration tests of bt-chromosome, with a module for each topic.

mod diff;
mod editing;
mod errors;
#[cfg(feature = "godot")]
mod godot;
mod keys;
mod lint;
mod locks;
mod random_trees;
mod round_trip;
mod running;
mod script;
mod simplify;
#[cfg(feature = "xml")]
mod xml;

use bt_chromosome::{Document, Format, Source, Tree};

/// The formats that can be both written and read.
const FORMATS: &[Format] = &[
    Format::Kdl,
    Format::Json,
    #[cfg(feature = "xml")]
    Format::Xml,
];

fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

fn document(text: &str) -> Document {
    text.parse().unwrap()
}

/// Writes a document in a format, and reads it again.
fn reread(document: &Document, format: Format) -> Document {
    let text = document.to_text(format).unwrap();
    Document::parse(&Source::new("t", &text), format).unwrap_or_else(|e| panic!("{e}\n{text}"))
}

#[track_caller]
fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
