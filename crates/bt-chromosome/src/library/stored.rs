//! A library as serde stores it. Reading goes through the same checks as building one in code.

use serde::{Deserialize, Serialize};

use super::{Key, Library, Signature, Template};
use crate::document::{VERSION, check_version};
use crate::{Diagnostic, Node};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a node library")]
pub(super) struct Stored {
    version: Option<u32>,
    keys: Vec<Key>,
    nodes: Vec<Signature>,
    mapped: Vec<Node>,
    generated: Vec<Template>,
}

impl From<Library> for Stored {
    fn from(library: Library) -> Self {
        let Library { keys, signatures, mapped, generated } = library;
        let nodes = signatures.into_values().collect();
        Self { version: Some(VERSION), keys, nodes, mapped, generated }
    }
}

impl Stored {
    fn build(self) -> Result<Library, Diagnostic> {
        check_version(self.version.map(i64::from))?;
        let mut library = Library::new();
        self.keys.into_iter().try_for_each(|key| library.declare_key(key))?;
        self.nodes.into_iter().try_for_each(|signature| library.declare(signature))?;
        self.mapped.into_iter().try_for_each(|node| library.add_mapped(node))?;
        self.generated.into_iter().try_for_each(|template| library.add_generated(template))?;
        Ok(library)
    }
}

impl TryFrom<Stored> for Library {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        stored.build().map_err(|error| error.message().to_owned())
    }
}
