//! The table `[world]`, which belongs to the game.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use bt_chromosome::{Diagnostic, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::layers::{Layers, merge};

/// The table `[world]` of an experiment that is being loaded. What the game reads through it is
/// recorded, defaults and files included, so that a run folder can repeat the run.
#[derive(Debug)]
pub struct WorldTable<'a> {
    layers: &'a Layers<'a>,
    unread: Table,
    taken: Vec<String>,
    resolved: Resolved,
}

/// The table with every default filled in, and the files that it names.
#[derive(Clone, Debug, Default)]
pub(super) struct Resolved {
    pub table: Table,
    /// For each key that names a file: the key, the file's name in a run folder, and its text.
    pub files: Vec<(String, String, String)>,
}

impl<'a> WorldTable<'a> {
    pub(super) fn new(layers: &'a Layers<'a>, unread: Table) -> Self {
        Self { layers, unread, taken: Vec::new(), resolved: Resolved::default() }
    }

    /// Takes one key out of the table, if it is there.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Diagnostic> {
        self.taken.push(key.to_owned());
        let Some(value) = self.unread.remove(key) else { return Ok(None) };
        self.resolved.table.insert(key.to_owned(), value.clone());
        self.layers.parse(&["world", key], value, &[]).map(Some)
    }

    /// Takes a key that holds a text or a list of them, such as the names of maps. Without it the list is empty.
    pub fn take_list(&mut self, key: &str) -> Result<Vec<String>, Diagnostic> {
        if self.unread.get(key).is_some_and(Value::is_str) {
            Ok(Vec::from_iter(self.take(key)?))
        } else {
            Ok(self.take(key)?.unwrap_or_default())
        }
    }

    /// Reads the file at `path`, which was [taken](Self::take) from `key`, such as `roles.fox.nodes`, or from a list there. A run
    /// folder gets a copy with the same file name, so a case can be named after that.
    pub fn read_file(&mut self, key: &str, path: &str) -> Result<Source, Diagnostic> {
        let source =
            self.layers.read(&Vec::from_iter(["world"].into_iter().chain(key.split('.'))), path)?;
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let copy = format!("world/{key}/{name}");
        if self.resolved.files.iter().any(|(_, own, text)| *own == copy && text != source.text()) {
            return Err(self.error(key, &format!("has two files named `{name}`")));
        }
        let mut parts = key.split('.');
        let outermost =
            self.resolved.table.entry(parts.next().unwrap_or(key)).or_insert(path.into());
        let given = parts.try_fold(outermost, |table, part| table.get_mut(part));
        let mentions = match given {
            Some(Value::Array(list)) => &mut list[..],
            Some(single) => std::slice::from_mut(single),
            None => &mut [],
        };
        for mention in mentions.iter_mut().filter(|mention| mention.as_str() == Some(path)) {
            *mention = copy.as_str().into();
        }
        self.resolved.files.push((key.to_owned(), copy, source.text().to_owned()));
        Ok(source)
    }

    /// Reads all the keys that are left. With `#[serde(deny_unknown_fields)]` on `T`, a misspelt one
    /// gets a suggestion.
    pub fn settings<T: DeserializeOwned + Serialize>(&mut self) -> Result<T, Diagnostic> {
        let taken: Vec<&str> = self.taken.iter().map(String::as_str).collect();
        let settings: T =
            self.layers.parse(&["world"], std::mem::take(&mut self.unread).into(), &taken)?;
        let filled_in =
            Table::try_from(&settings).map_err(|error| Diagnostic::error(error.to_string()))?;
        merge(&mut self.resolved.table, filled_in);
        Ok(settings)
    }

    /// Returns the value of a key if there is one and it lies in a range, and else an [error](Self::error).
    pub fn within<T: PartialOrd + Display>(
        &self,
        key: &str,
        value: impl Into<Option<T>>,
        range: RangeInclusive<T>,
    ) -> Result<T, Diagnostic> {
        let outside =
            || self.error(key, &format!("must be from {} to {}", range.start(), range.end()));
        value.into().filter(|value| range.contains(value)).ok_or_else(outside)
    }

    /// An error about a key, such as `zombie.speed`, at the place where it was given. `problem`
    /// finishes the sentence that the key begins.
    pub fn error(&self, key: &str, problem: &str) -> Diagnostic {
        let path: Vec<&str> = ["world"].into_iter().chain(key.split('.')).collect();
        Diagnostic::error(format!("`world.{key}` {problem}")).at(self.layers.location(&path))
    }

    /// Fails if the game has left a key unread.
    pub(super) fn finish(self) -> Result<Resolved, Diagnostic> {
        match self.unread.keys().next() {
            Some(key) => {
                Err(Diagnostic::unknown("key", key, self.taken.iter().map(String::as_str))
                    .at(self.layers.location(&["world", key])))
            }
            None => Ok(self.resolved),
        }
    }
}
