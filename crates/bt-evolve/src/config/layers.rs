//! Merges the layers of an experiment, which are TOML texts, and remembers where each key came
//! from.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bt_files::{Diagnostic, Location, Source};
use bt_world::Starter;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::messages::{blame_backslash, is_mistyped_toml, reworded, syntax_error};
use super::terms;
use crate::experiment::{Evolution, Preset, to_table};

const MAX_KEYS: usize = 2000;

/// Parsing TOML takes a hundred times its size in memory.
const MAX_BYTES: usize = 512 << 10;

pub(super) const BUDGET_KEYS: [&str; 4] = ["generations", "trials", "agent_steps", "minutes"];

#[derive(Clone, Debug)]
struct Origin {
    location: Location,
    /// The folder that a path in this layer is relative to. It is `None` for the starter's own
    /// files.
    folder: Option<PathBuf>,
    /// The number of its layer.
    layer: usize,
}

/// Gives the text of a file.
pub(super) type Reader<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

pub(super) struct Layers<'a> {
    starter: Starter,
    reader: Reader<'a>,
    pub table: Table,
    origins: BTreeMap<Vec<String>, Origin>,
    count: usize,
    /// The folder of the user's experiment file.
    pub home: Option<PathBuf>,
    /// The keys of `[evolution]` that overrides have given.
    set_keys: Vec<String>,
    pub files_read: RefCell<Vec<PathBuf>>,
}

impl<'a> Layers<'a> {
    /// The bottom layer is the starter's experiment.
    pub(super) fn new(starter: Starter, reader: Reader<'a>) -> Result<Self, Diagnostic> {
        let source = starter_file(&starter, super::EXPERIMENT_FILE)?;
        let (table, origins, count, home, set_keys, files_read) = Default::default();
        let mut layers =
            Self { starter, reader, table, origins, count, home, set_keys, files_read };
        layers.add(&source, None, |offset| source.location(offset))?;
        Ok(layers)
    }

    pub(super) fn add_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let path = &if path.is_dir() { path.join(super::EXPERIMENT_FILE) } else { path.to_owned() };
        let source = self.read_file(path)?;
        if source.text().len() > MAX_BYTES {
            let message = format!("an experiment file has at most {} KiB", MAX_BYTES >> 10);
            return Err(Diagnostic::error(message).at(Location::whole(source.name())));
        }
        self.home = path.parent().map(Path::to_owned);
        // A file's fitness table replaces the whole of the lower one, so that deleting a term turns
        // it off.
        for fitness in terms::paths(&source.text().parse().unwrap_or_default()) {
            terms::table_at(&mut self.table, &fitness).into_iter().for_each(Table::clear);
        }
        self.add(&source, path.parent(), |offset| source.location(offset))
    }

    /// Adds `TABLE.KEY=VALUE`. A value that is not TOML is taken as a string.
    pub(super) fn add_override(&mut self, setting: &str) -> Result<(), Diagnostic> {
        let location = Location::whole(&format!("--set {setting}"));
        let Some((key, value)) = setting.split_once('=').filter(|(key, _)| key.contains('.'))
        else {
            return Err(Diagnostic::error("a setting is written TABLE.KEY=VALUE")
                .at(location)
                .with_help("for example `evolution.generations=200`"));
        };
        let value = value.trim();
        let line = |value: &str| Source::new("--set", &format!("{key} = {value}"));
        let is_text = value.parse::<Value>().is_err() && !is_mistyped_toml(value, &line(value));
        let source = if is_text { line(&Value::from(value).to_string()) } else { line(value) };
        self.add(&source, Some(Path::new("")), |_| location.clone())?;
        for (key, origin) in &self.origins {
            if let [table, key] = &key[..]
                && table == "evolution"
                && origin.layer + 1 == self.count
            {
                self.set_keys.push(key.clone());
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        source: &Source,
        folder: Option<&Path>,
        locate: impl Fn(usize) -> Location,
    ) -> Result<(), Diagnostic> {
        let invalid = |error: toml::de::Error| {
            let (offset, cause) = syntax_error(source, &error);
            reworded(&cause, cause.message()).at(locate(offset))
        };
        let (parsed, mut keys) = (DeTable::parse(source.text()).map_err(invalid)?, Vec::new());
        list_keys(parsed.get_ref(), &mut Vec::new(), &mut keys);
        if keys.len() > MAX_KEYS {
            return Err(Diagnostic::error(format!("an experiment has at most {MAX_KEYS} keys"))
                .at(locate(0)));
        }
        for (key, offset) in keys {
            if key.iter().nth_back(1).is_some_and(|table| table == "fitness") {
                // A bare number here sets the weight, so the location of an older weight is out of
                // date.
                self.origins.remove(&[&key[..], &["weight".to_owned()]].concat());
            }
            let (location, folder) = (locate(offset), folder.map(Path::to_owned));
            self.origins.insert(key, Origin { location, folder, layer: self.count });
        }
        let mut table: Table = source.text().parse().map_err(invalid)?;
        terms::prepare(&mut self.table, &mut table);
        self.make_way_for(&table);
        merge(&mut self.table, table);
        self.count += 1;
        Ok(())
    }

    /// Removes from `[evolution]` what a new layer makes obsolete. That is a budget in other units and the
    /// objectives, unless both come from overrides, and the defaults of another preset, which a run
    /// folder has written out.
    fn make_way_for(&mut self, upper: &Table) {
        let (Some(Value::Table(lower)), Some(Value::Table(upper))) =
            (self.table.get_mut("evolution"), upper.get("evolution"))
        else {
            return;
        };
        let preset = |table: &Table| table.get("preset")?.clone().try_into::<Preset>().ok();
        let is_set = |key: &str| self.set_keys.iter().any(|set| set == key);
        if let Some(old) = preset(lower).filter(|&old| preset(upper).is_some_and(|new| new != old))
        {
            let defaults = to_table(&Evolution::new(old));
            lower.retain(|key, value| is_set(key) || defaults.get(key) != Some(value));
        }
        if BUDGET_KEYS.iter().any(|&key| upper.contains_key(key)) {
            lower.retain(|key, _| is_set(key) || !BUDGET_KEYS.contains(&key));
        }
        if upper.contains_key("objectives") && !is_set("objectives") {
            lower.remove("objectives");
        }
    }

    fn origin<S: AsRef<str>>(&self, key: &[S]) -> Option<&Origin> {
        let key: Vec<String> = key.iter().map(|part| part.as_ref().to_owned()).collect();
        (1..=key.len()).rev().find_map(|length| self.origins.get(&key[..length]))
    }

    /// Whether a table was last touched by a higher layer than one of its keys.
    pub(super) fn is_touched_after(&self, table: &[&str], key: &str) -> bool {
        let layer = |key: &[&str]| self.origin(key).map(|origin| origin.layer);
        layer(table) > layer(&[table, &[key]].concat())
    }

    /// Returns where a key was last given, or else the nearest table that holds it.
    pub(super) fn location<S: AsRef<str>>(&self, key: &[S]) -> Option<Location> {
        self.origin(key).map(|origin| origin.location.clone())
    }

    /// Reads the file that a key names. For a default, that is the one beside the user's experiment if
    /// there is one, and otherwise the starter's.
    pub(super) fn read(&self, key: &[&str], path: &str) -> Result<Source, Diagnostic> {
        let source = match self.find(key, path) {
            Some(found) => self.read_file(&found).map_err(|error| blame_backslash(error, path)),
            None => starter_file(&self.starter, path),
        };
        source.map_err(|error| error.at(self.location(key)))
    }

    /// Returns the path of the file that a key names, or `None` if it is one of the starter's
    /// files.
    pub(super) fn find(&self, key: &[&str], path: &str) -> Option<PathBuf> {
        let home = self.home.as_ref().filter(|home| home.join(path).is_file());
        Some(self.origin(key).and_then(|origin| origin.folder.as_ref()).or(home)?.join(path))
    }

    fn read_file(&self, path: &Path) -> Result<Source, Diagnostic> {
        self.files_read.borrow_mut().extend(bt_files::canonicalize(path));
        (self.reader)(path)
    }

    /// The table at a key. It is empty if the key is not there.
    pub(super) fn table_at(&self, key: &[&str]) -> Result<Table, Diagnostic> {
        let found = key.iter().try_fold(&self.table, |table, name| match table.get(*name) {
            Some(Value::Table(inner)) => Ok(inner),
            other => Err(other.is_some()),
        });
        match found {
            Err(true) => Err(Diagnostic::error(format!("`{}` must be a table", key.join(".")))
                .at(self.location(key))),
            found => Ok(found.cloned().unwrap_or_default()),
        }
    }
}

fn starter_file(starter: &Starter, path: &str) -> Result<Source, Diagnostic> {
    let file = starter.files().find(|(name, _)| *name == path);
    file.map(|(_, text)| Source::new(&format!("<default {path}>"), text))
        .ok_or_else(|| Diagnostic::error(format!("the game's starter has no file `{path}`")))
}

/// Lists each key with its offset, tables before what is in them.
fn list_keys(table: &DeTable<'_>, path: &mut Vec<String>, keys: &mut Vec<(Vec<String>, usize)>) {
    for (name, value) in table {
        path.push(name.get_ref().to_string());
        keys.push((path.clone(), name.span().start));
        if let DeValue::Table(inner) = value.get_ref() {
            list_keys(inner, path, keys);
        }
        path.pop();
    }
}

pub(super) fn merge(lower: &mut Table, upper: Table) {
    for (key, value) in upper {
        match (lower.get_mut(&key), value) {
            (Some(Value::Table(lower)), Value::Table(upper)) => merge(lower, upper),
            (_, value) => drop(lower.insert(key, value)),
        }
    }
}
