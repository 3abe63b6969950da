//! What is not in the project's own files, kept beside them so that it outlives the server.

use std::collections::BTreeMap;

use bt_chromosome::Source;
use bt_evolve::Error;
use serde::{Deserialize, Serialize};

use super::buffers::{Buffer, Buffers};
use super::folder::Folder;
use super::shortlist::Shortlist;
use crate::support::files;

const FILE: &str = ".studio/draft.json";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Draft {
    version: u32,
    pub open: Option<String>,
    pub unsaved: BTreeMap<String, Buffer>,
    #[serde(rename = "shelf")]
    pub shortlist: Shortlist,
}

impl Draft {
    pub(super) fn new(open: Option<String>, buffers: &Buffers, shortlist: &Shortlist) -> Self {
        let unsaved = buffers.changed().map(|(name, own)| (name.clone(), own.clone())).collect();
        Self { version: VERSION, open, unsaved, shortlist: shortlist.clone() }
    }

    pub(super) fn read(folder: &Folder) -> Result<Self, Error> {
        let path = folder.resolve(FILE)?;
        if !path.is_file() {
            return Ok(Self::default());
        }
        // It holds several files twice over, so the limit for one is not for it.
        let text =
            std::fs::read_to_string(&path).map_err(|cause| Error::Io(path.clone(), cause))?;
        let draft = Source::new(&path.display().to_string(), &text).parse_stored("draft", VERSION);
        let help = "it holds the studio's unsaved edits and suggestions; move it away to start without them";
        Ok(draft
            .map_err(|error| if error.help().is_some() { error } else { error.with_help(help) })?)
    }

    /// Looking at a project leaves no file in it.
    pub(super) fn write(&self, folder: &Folder) -> Result<(), Error> {
        let path = folder.resolve(FILE)?;
        if self.unsaved.is_empty() && self.shortlist.is_empty() && !path.exists() {
            return Ok(());
        }
        let text = serde_json::to_string(self).expect("a draft is plain data");
        files::put(&path, &text)?;
        let ignore = folder.resolve(".studio/.gitignore")?;
        if ignore.exists() { Ok(()) } else { files::put(&ignore, "*\n") }
    }
}
