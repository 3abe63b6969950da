//! Stores unsaved edits and the kept trees in the project's folder, so that they survive the server.

use std::collections::BTreeMap;

use bt_chromosome::Source;
use bt_evolve::Error;
use bt_files::write_file;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Project;
use super::files::Edit;
use super::folder::Folder;
use super::shortlist::Shortlist;

const FILE: &str = ".studio/draft.json";
const VERSION: u32 = 1;
const DAMAGED_HELP: &str =
    "it holds the studio's unsaved edits and suggestions; move it away to start without them";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Draft {
    version: u32,
    pub open: Option<String>,
    pub unsaved: BTreeMap<String, Edit>,
    #[serde(rename = "shelf")]
    pub shortlist: Shortlist,
    /// What the designer has set in the page's forms, which only the page understands.
    #[serde(default)]
    pub forms: BTreeMap<String, Value>,
}

impl Draft {
    pub(super) fn read(folder: &Folder) -> Result<Self, Error> {
        let path = folder.resolve(FILE)?;
        if !path.is_file() {
            return Ok(Self::default());
        }
        // A draft holds two texts for each of several files, so the size limit for one file does not apply.
        let text =
            std::fs::read_to_string(&path).map_err(|cause| Error::Io(path.clone(), cause))?;
        let source = Source::new(&path.display().to_string(), &text);
        source.parse_stored("draft", VERSION).map_err(|error| {
            let help = error.help().unwrap_or(DAMAGED_HELP).to_owned();
            error.with_help(help).into()
        })
    }

    /// Writes the draft. None is created while there is nothing to keep, so just looking leaves no file behind.
    pub(super) fn write(
        Project { open, files, shortlist, forms, .. }: &Project,
    ) -> Result<(), Error> {
        let (path, unsaved) = (files.folder.resolve(FILE)?, files.edits().clone());
        let draft = Self {
            version: VERSION,
            open: open.clone(),
            unsaved,
            shortlist: shortlist.clone(),
            forms: forms.clone(),
        };
        if draft.unsaved.is_empty() && shortlist.is_empty() && forms.is_empty() && !path.exists() {
            return Ok(());
        }
        write_file(&path, serde_json::to_string(&draft).expect("a draft is plain data"))?;
        let ignore = files.folder.resolve(".studio/.gitignore")?;
        if ignore.exists() { Ok(()) } else { Ok(write_file(&ignore, "*\n")?) }
    }
}
