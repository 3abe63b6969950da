//! Serves the table `[world]` to the game, and records what the game reads.

use std::path::Path;

use bt_files::{Diagnostic, Diagnostics, Location, Source};
use bt_world::{Description, SettingsReader, SettingsSource, WorldTable};
use toml::{Table, Value};

use super::layers::{Layers, merge};
use crate::experiment::WorldSettings;

/// Sets a world up from its table.
pub(super) type WorldLoader<'a> =
    dyn FnMut(&mut WorldTable<'_>) -> Result<Description, Diagnostics> + 'a;

/// Calls `load` with the table `[world]`, and fails if that leaves a key unread.
pub(super) fn read_world(
    layers: &Layers<'_>,
    load: &mut WorldLoader<'_>,
) -> Result<(Description, WorldSettings), Diagnostics> {
    let unread = layers.table_at(&["world"])?;
    let mut source = Recorded { layers, unread, taken: Vec::new(), resolved: Default::default() };
    let description = load(&mut WorldTable::new(&mut source))?;
    match source.unread.keys().next() {
        Some(key) => {
            let error = Diagnostic::unknown("key", key, source.taken.iter().map(String::as_str));
            Err(error.at(layers.location(&["world", key])).into())
        }
        None => Ok((description, source.resolved)),
    }
}

struct Recorded<'a> {
    layers: &'a Layers<'a>,
    unread: Table,
    taken: Vec<String>,
    resolved: WorldSettings,
}

fn key_path(key: &str) -> Vec<&str> {
    ["world"].into_iter().chain(key.split('.')).collect()
}

impl SettingsSource for Recorded<'_> {
    fn take(&mut self, key: &str, read: &mut SettingsReader<'_>) -> Result<(), Diagnostic> {
        self.taken.push(key.to_owned());
        let Some(value) = self.unread.remove(key) else { return Ok(()) };
        self.resolved.table.insert(key.to_owned(), value.clone());
        self.layers.parse_with(&["world", key], value, &[], read)
    }

    fn take_rest(&mut self, read: &mut SettingsReader<'_>) -> Result<(), Diagnostic> {
        let taken = Vec::from_iter(self.taken.iter().map(String::as_str));
        self.layers.parse_with(&["world"], std::mem::take(&mut self.unread).into(), &taken, read)
    }

    fn record_defaults(
        &mut self,
        settings: &dyn erased_serde::Serialize,
    ) -> Result<(), Diagnostic> {
        let filled_in =
            Table::try_from(settings).map_err(|error| Diagnostic::error(error.to_string()))?;
        merge(&mut self.resolved.table, filled_in);
        Ok(())
    }

    fn is_text(&self, key: &str) -> bool {
        self.unread.get(key).is_some_and(Value::is_str)
    }

    fn location(&self, key: &str) -> Option<Location> {
        self.layers.location(&key_path(key))
    }

    fn read_file(&mut self, key: &str, path: &str) -> Result<Source, Diagnostic> {
        let source = self.layers.read(&key_path(key), path)?;
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let copy = format!("world/{key}/{name}");
        if self.resolved.files.iter().any(|(_, path, text)| *path == copy && text != source.text())
        {
            return Err(WorldTable::new(self).error(key, &format!("has two files named `{name}`")));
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
}
