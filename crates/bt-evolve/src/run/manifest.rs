//! Which files of a folder a run has written, so that it never removes or replaces any other.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use bt_files::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

use super::{CHECKPOINT_FILE, PAGE_FILE, REPORT_FILE, Run, SUMMARY_FILE};
use crate::stats::Fingerprint;

pub(super) const MANIFEST_FILE: &str = ".btlab-run.json";
const VERSION: u32 = 1;

/// Lists the files that a run has written and that people may edit, by their paths within the
/// folder. The run's other files are recognized by their contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    files: BTreeMap<String, Entry>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Entry {
    /// The text that the run last gave the file, if that is known.
    written: Option<Fingerprint>,
    /// The text that the run is about to write. If the run is killed then, the file may hold either
    /// text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    coming: Option<Fingerprint>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { version: VERSION, files: BTreeMap::new() }
    }
}

/// Whether a text begins with `start`, if white space is ignored.
pub(super) fn begins_with(text: &str, start: &str) -> bool {
    text.chars().filter(char::is_ascii_graphic).take(start.len()).eq(start.chars())
}

fn is_listed(name: &str) -> bool {
    ![CHECKPOINT_FILE, SUMMARY_FILE, REPORT_FILE, PAGE_FILE].contains(&name)
}

impl Manifest {
    pub(super) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let help =
            "delete it; files that the run then cannot recognize as its own are moved to `kept/`";
        let parsed = source.parse_stored::<Self>("manifest", VERSION);
        let mut manifest = parsed.map_err(|error| error.with_help(help))?;
        let is_inside = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        manifest.files.retain(|name, _| is_inside(name));
        Ok(manifest)
    }

    /// After a run was killed, finds out which of the announced texts it got to write.
    pub(super) fn catch_up(&mut self, read: impl Fn(&str) -> Option<Source>) {
        for (name, entry) in &mut self.files {
            let is_there = |coming: &Fingerprint| {
                read(name).is_some_and(|file| Fingerprint::of_text(file.text()) == *coming)
            };
            entry.written = entry.coming.take().filter(is_there).or(entry.written);
        }
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Whether a run has given a file this text.
    pub(super) fn is_own(&self, name: &str, text: &str) -> bool {
        match name {
            SUMMARY_FILE | REPORT_FILE => begins_with(text, r#"{"version":"#),
            PAGE_FILE => text.contains(Run::PAGE_SIGNATURE),
            _ => self.was_written(name, text),
        }
    }

    /// Whether this is the text that the run last gave a file.
    pub(super) fn was_written(&self, name: &str, text: &str) -> bool {
        self.files.get(name).is_some_and(|entry| entry.written == Some(Fingerprint::of_text(text)))
    }

    /// Notes that a file is about to get a text.
    pub(super) fn announce(&mut self, name: &str, text: &str) {
        if is_listed(name) && !self.was_written(name, text) {
            self.files.entry(name.to_owned()).or_default().coming =
                Some(Fingerprint::of_text(text));
        }
    }

    /// Notes that a file is the run's, and the text that it gave it.
    pub(super) fn record(&mut self, name: &str, text: Option<&str>) {
        if is_listed(name) {
            let entry = Entry { written: text.map(Fingerprint::of_text), coming: None };
            self.files.insert(name.to_owned(), entry);
        }
    }

    pub(super) fn forget(&mut self, name: &str) {
        self.files.remove(name);
    }
}
