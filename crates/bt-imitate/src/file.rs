//! Stores a case base as versioned JSON, and reads and writes files in JSON or CSV.

use std::collections::HashMap;
use std::path::Path;

use bt_files::{Diagnostic, Location, MAX_FILE_BYTES, Sheet, Source, composed};
use serde::Deserialize;
use serde_json::json;

use crate::cases::is_same_column;
use crate::{Attribute, CaseBase, MAX_ATTRIBUTES};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case base")]
struct Stored {
    #[serde(rename = "version")]
    _version: u32,
    neighbours: usize,
    attributes: Vec<Attribute>,
    actions: Vec<String>,
    cases: Vec<(Vec<f64>, String)>,
}

impl CaseBase {
    /// Reads what [`to_json`](Self::to_json) has written.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        let stored: Stored = source.parse_stored("case base", VERSION)?;
        stored.check().map_err(|error| error.at(Location::whole(source.name())))
    }

    /// Formats the whole case base as JSON, with a line for each attribute and each case.
    pub fn to_json(&self) -> String {
        let list = |items: Vec<serde_json::Value>| {
            let lines = Vec::from_iter(items.iter().map(|item| format!("\n    {item}")));
            format!("[{}\n  ]", lines.join(","))
        };
        let case = |(situation, action): (_, usize)| json!([situation, self.actions()[action]]);
        let attributes = self.attributes().iter().map(|attribute| json!(attribute));
        let entries = [
            ("version", VERSION.to_string()),
            ("neighbours", self.neighbours().to_string()),
            ("attributes", list(attributes.collect())),
            ("actions", json!(self.actions()).to_string()),
            ("cases", list(self.iter().map(case).collect())),
        ];
        let lines = entries.map(|(key, text)| format!("  \"{key}\": {text}"));
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// Reads a file: JSON if its name ends in `.json`, and else CSV.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        Self::read_without(path, &[])
    }

    /// Like [`read`](Self::read), but leaves out the columns or attributes with these names.
    pub fn read_without(path: impl AsRef<Path>, ignored: &[&str]) -> Result<Self, Diagnostic> {
        let source = Source::read(path.as_ref())?;
        if !is_json(path.as_ref()) {
            return Self::from_csv_without(&source, ignored);
        }
        let all = Self::from_json(&source)?;
        let is_kept =
            |stored: &&Attribute| !ignored.iter().any(|name| is_same_column(name, stored.name()));
        let mut kept = Self::new(all.attributes().iter().filter(is_kept).cloned(), all.actions())?;
        kept.set_neighbours(all.neighbours())?;
        kept.append(&all).map(|()| kept)
    }

    /// Adds the cases of a file of either format, all or none.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let source = Source::read(path.as_ref())?;
        if !is_json(path.as_ref()) {
            return self.add_csv(&source);
        }
        self.append(&Self::from_json(&source)?)
            .map_err(|error| error.at(Location::whole(source.name())))
    }

    /// Writes a file atomically, as JSON if its name ends in `.json` and otherwise as CSV. It refuses to write
    /// one that is too large to be read again, and to replace a file that holds anything other than cases.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let path = path.as_ref();
        let text = if is_json(path) { self.to_json() } else { self.to_csv() };
        let refuse =
            |cause| Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()));
        if path.metadata().is_ok_and(|old| old.len() > 0) && !self.may_replace(path) {
            let error = refuse("it exists, and holds no cases".to_owned());
            return Err(error.with_help("name another file"));
        }
        if text.len() > MAX_FILE_BYTES || self.len() >= Sheet::MAX_ROWS {
            let (size, rows) = (MAX_FILE_BYTES >> 20, Sheet::MAX_ROWS);
            let error = refuse(format!("it would be larger than {size} MiB or {rows} rows"));
            return Err(error.with_help("round the values, or keep fewer cases"));
        }
        bt_files::write_file(path, text).map_err(|error| refuse(error.cause.to_string()))
    }

    /// A table that we wrote cannot be read back if it has no rows, so a matching header is enough too.
    fn may_replace(&self, path: &Path) -> bool {
        let has_header = |old: Source| old.text().lines().next() == self.to_csv().lines().next();
        Source::read(path).is_ok_and(has_header) || Self::read(path).is_ok()
    }
}

impl Stored {
    /// A file may hold one name twice, with its accents composed and decomposed. Two such actions are merged.
    /// Two such attributes each have their own values, so the later one gets its position as a suffix.
    fn settle_spellings(&mut self) {
        let mut spellings = HashMap::new();
        self.actions.retain(|name| {
            spellings.entry(composed(name).into_owned()).or_insert_with(|| name.clone()) == name
        });
        for index in 0..self.attributes.len().min(MAX_ATTRIBUTES) {
            let (earlier, later) = self.attributes.split_at_mut(index);
            let name = &mut later[0].name;
            let is_twin = |other: &Attribute| {
                is_same_column(other.name(), name)
                    && other.name().to_lowercase() != name.to_lowercase()
            };
            if earlier.iter().any(is_twin) {
                *name = format!("{name}_{}", index + 1);
            }
        }
    }

    fn check(mut self) -> Result<CaseBase, Diagnostic> {
        self.settle_spellings();
        let mut cases = CaseBase::new(self.attributes, self.actions)?;
        cases.set_neighbours(self.neighbours)?;
        for (number, (situation, action)) in (1..).zip(&self.cases) {
            let refuse = |cause: &str| Diagnostic::error(format!("case {number}: {cause}"));
            let action = cases.action(action).map_err(|error| refuse(error.message()))?;
            cases.record(situation, action).map_err(|error| refuse(&error.to_string()))?;
        }
        Ok(cases)
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
