//! Records what an output was made from. A compiled tree has no room for that, so it is stored beside the file.

use std::collections::BTreeSet;
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Source};
use bt_evolve::Error;
use bt_files::{resolve_path, write_file};
use serde::{Deserialize, Serialize};
use serde_json::json;

const FOLDER: &str = ".btlab";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    /// The paths of the sources. They are relative to the output's folder, so that a project can be moved.
    pub sources: BTreeSet<String>,
    /// The checksum of the output when it was written.
    pub checksum: String,
}

impl Record {
    pub(super) fn new(output: &Path, sources: &[PathBuf], bytes: &[u8]) -> Self {
        let folder = resolve_path(output).with_file_name("");
        let name = |source: &PathBuf| {
            let (file, tree) = Document::split_path(source);
            let way = bt_files::relative_path(&resolve_path(&file), &folder);
            let way = Vec::from_iter(way.iter().map(|part| part.to_string_lossy())).join("/");
            tree.map_or(way.clone(), |tree| format!("{way}#{tree}"))
        };
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(bytes);
        let checksum = format!("{:016x}", hasher.finish());
        Self { version: VERSION, sources: sources.iter().map(name).collect(), checksum }
    }

    /// Reads an output's record. A damaged one counts as missing, which errs on the side of keeping the output.
    pub(super) fn read(output: &Path) -> Option<Self> {
        Source::read(&file_for(output)).ok()?.parse_stored("record", VERSION).ok()
    }

    /// Writes an output's record. An output that has no source files needs none.
    pub(super) fn write(&self, output: &Path) -> Result<(), Error> {
        let file = file_for(output);
        if !self.sources.is_empty() {
            Ok(write_file(&file, format!("{:#}\n", json!(self)))?)
        } else if file.exists() {
            fs::remove_file(&file).map_err(|cause| Error::Io(file, cause))
        } else {
            Ok(())
        }
    }
}

fn file_for(output: &Path) -> PathBuf {
    let output = resolve_path(output);
    let name = output.file_name().unwrap_or_default();
    output.with_file_name(FOLDER).join(name).with_added_extension("json")
}
