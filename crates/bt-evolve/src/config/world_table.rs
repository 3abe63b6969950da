//! Serves the table `[world]` to the game, and records what the game reads.

use std::path::{Path, PathBuf};

use bt_files::{Diagnostic, Diagnostics, Location, Source, portable_name, resolve_path};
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
    let mut source = Recorded::new(layers)?;
    let description = load(&mut WorldTable::new(&mut source))?;
    match source.unread.keys().next() {
        Some(key) => {
            let error = Diagnostic::unknown("key", key, source.taken.iter().map(String::as_str));
            Err(error.at(layers.location(&["world", key])).into())
        }
        None => Ok((description, source.resolved)),
    }
}

/// Calls `read` with the table `[world]`, of which it may read any part.
#[cfg(feature = "process")]
pub(super) fn peek_world<T>(
    layers: &Layers<'_>,
    read: impl FnOnce(&mut WorldTable<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    read(&mut WorldTable::new(&mut Recorded::new(layers)?))
}

struct Recorded<'a> {
    layers: &'a Layers<'a>,
    unread: Table,
    taken: Vec<String>,
    resolved: WorldSettings,
}

impl<'a> Recorded<'a> {
    fn new(layers: &'a Layers<'a>) -> Result<Self, Diagnostic> {
        let unread = layers.table_at(&["world"])?;
        Ok(Self { layers, unread, taken: Vec::new(), resolved: WorldSettings::default() })
    }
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

    fn find_folder(&mut self, key: &str, path: Option<&str>) -> PathBuf {
        let given = path.map(|path| self.layers.find(&key_path(key), path).unwrap_or(path.into()));
        let folder = resolve_path(&given.or_else(|| self.layers.home.clone()).unwrap_or_default());
        self.resolved.table.insert(key.to_owned(), folder.to_string_lossy().as_ref().into());
        self.resolved.folder_keys.push(key.to_owned());
        folder
    }

    fn allow_change(&mut self, key: &str) {
        self.resolved.free_keys.push(key.to_owned());
    }

    fn location(&self, key: &str) -> Option<Location> {
        self.layers.location(&key_path(key))
    }

    fn read_file(&mut self, key: &str, path: &str) -> Result<Source, Diagnostic> {
        let source = self.layers.read(&key_path(key), path)?;
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let copy = format!("world/{}/{}", portable_name(key), portable_name(&name));
        // Some systems do not tell upper from lower case.
        let is_twin = |path: &str| path.to_lowercase() == copy.to_lowercase();
        if self
            .resolved
            .files
            .iter()
            .any(|(_, path, text)| is_twin(path) && (*path != copy || text != source.text()))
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
