//! The game's own part of an experiment: the table `[world]`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use bt_chromosome::{Diagnostic, Location, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The table `[world]` of an experiment that is being loaded. Everything that the game reads through it is
/// recorded, defaults and files included, so that a run folder can repeat the run.
///
/// ```
/// # use bt_world::{WorldTable, chromosome::{Diagnostic, Source}};
/// fn read_level(table: &mut WorldTable<'_>) -> Result<(Source, u32), Diagnostic> {
///     let path: String = table.take("map")?.unwrap_or_default();
///     let enemies = table.take("enemies")?.unwrap_or(3);
///     Ok((table.read_file("map", &path)?, table.within("enemies", enemies, 1..=50)?))
/// }
/// ```
pub struct WorldTable<'a>(&'a mut dyn SettingsSource);

/// Turns a setting's value into the game's own type.
pub type SettingsReader<'a> =
    dyn FnMut(&mut dyn erased_serde::Deserializer<'_>) -> Result<(), erased_serde::Error> + 'a;

/// The loader behind a [`WorldTable`], which knows the file format. A game does not implement it.
pub trait SettingsSource {
    /// Removes a key from the table, and passes its value to `read` if it has one.
    fn take(&mut self, key: &str, read: &mut SettingsReader<'_>) -> Result<(), Diagnostic>;

    /// Removes all remaining keys, and passes them to `read` as one table.
    fn take_rest(&mut self, read: &mut SettingsReader<'_>) -> Result<(), Diagnostic>;

    /// Records the values that the game has filled in for keys that were not given.
    fn record_defaults(&mut self, settings: &dyn erased_serde::Serialize)
    -> Result<(), Diagnostic>;

    /// Returns whether a key holds a single string.
    fn is_text(&self, key: &str) -> bool;

    /// Reads and records a file that a key names.
    fn read_file(&mut self, key: &str, path: &str) -> Result<Source, Diagnostic>;

    /// Resolves and records the folder that a key names, or without `path` the experiment's own.
    fn find_folder(&mut self, key: &str, path: Option<&str>) -> PathBuf;

    /// Records that a key may change when a run is resumed.
    fn allow_change(&mut self, key: &str);

    /// Returns the place where a dotted key was given.
    fn location(&self, key: &str) -> Option<Location>;
}

impl<'a> WorldTable<'a> {
    /// Wraps a loader's table, to pass it to [`Loadable::load`](crate::Loadable::load).
    pub fn new(source: &'a mut dyn SettingsSource) -> Self {
        Self(source)
    }

    /// Takes one key out of the table. It returns `None` if the key is not there.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, Diagnostic> {
        let mut value = None;
        self.0.take(key, &mut |given| erased_serde::deserialize(given).map(|v| value = Some(v)))?;
        Ok(value)
    }

    /// Takes a key that holds a string or a list of strings, such as the names of maps. The list is empty if
    /// the key is not there.
    pub fn take_list(&mut self, key: &str) -> Result<Vec<String>, Diagnostic> {
        if self.0.is_text(key) {
            Ok(Vec::from_iter(self.take(key)?))
        } else {
            Ok(self.take(key)?.unwrap_or_default())
        }
    }

    /// Reads the file at `path`, which was [taken](Self::take) from `key`, such as `roles.fox.nodes`, or from a
    /// list there. A run folder gets a copy with the same file name, so a case can be named after the file.
    pub fn read_file(&mut self, key: &str, path: &str) -> Result<Source, Diagnostic> {
        self.0.read_file(key, path)
    }

    /// Takes a key that names a folder, and returns its absolute path. The default is the experiment's own folder. A
    /// run folder gets no copy, but remembers the way there.
    pub fn take_folder(&mut self, key: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.take::<String>(key)?;
        Ok(self.0.find_folder(key, path.as_deref()))
    }

    /// Lets a key change when a run is resumed. That is right for a setting that changes no outcome.
    pub fn allow_change(&mut self, key: &str) {
        self.0.allow_change(key);
    }

    /// Reads all remaining keys into one struct. With `#[serde(deny_unknown_fields)]` on `T`, the error for a
    /// misspelt key suggests the right one.
    pub fn settings<T: DeserializeOwned + Serialize>(&mut self) -> Result<T, Diagnostic> {
        let mut value = None;
        self.0.take_rest(&mut |rest| erased_serde::deserialize(rest).map(|v| value = Some(v)))?;
        let settings = value.ok_or_else(|| Diagnostic::error("the table `world` was not read"))?;
        self.0.record_defaults(&settings)?;
        Ok(settings)
    }

    /// Returns a key's value if there is one and it lies in a range, and otherwise an [error](Self::error).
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

    /// Makes an error about a key, such as `zombie.speed`, at the place where it was given. `problem` finishes
    /// the sentence that the key begins.
    pub fn error(&self, key: &str, problem: &str) -> Diagnostic {
        Diagnostic::error(format!("`world.{key}` {problem}")).at(self.0.location(key))
    }
}

impl fmt::Debug for WorldTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldTable").finish_non_exhaustive()
    }
}
