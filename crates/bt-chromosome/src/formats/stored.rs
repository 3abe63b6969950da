//! A document as serde stores it. What was imported from a foreign format is under that format's name.

use serde::{Deserialize, Serialize};

use super::{Imported, godot, xml};
use crate::{Comments, Definition, Document, Node};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a tree file")]
pub(crate) struct Stored {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    #[serde(default, skip_serializing_if = "Comments::is_empty")]
    comments: Comments,
    #[serde(skip_serializing_if = "Option::is_none")]
    main: Option<String>,
    trees: Vec<Definition>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xml: Option<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    godot: Option<Node>,
}

impl From<Stored> for Document {
    fn from(Stored { version, comments, main, trees, xml, godot }: Stored) -> Self {
        let imported = xml.map(|extras| Imported { dialect: &xml::Xml, extras });
        let imported = imported.or(godot.map(|extras| Imported { dialect: &godot::Godot, extras }));
        Self { version, comments, main, trees, imported, warnings: Vec::new() }
    }
}

impl From<Document> for Stored {
    fn from(document: Document) -> Self {
        let (xml, godot) =
            (document.extras(&xml::Xml).cloned(), document.extras(&godot::Godot).cloned());
        let Document { version, comments, main, trees, .. } = document;
        Self { version, comments, main, trees, xml, godot }
    }
}
