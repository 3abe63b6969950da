//! Turns an experiment's values into Rust types, with errors that say where each value was given.

use bt_files::Diagnostic;
use bt_world::SettingsReader;
use serde::de::DeserializeOwned;
use toml::Value;

use super::layers::Layers;
use super::messages::reworded;

impl Layers<'_> {
    /// Reads the value that stood at `key`. `siblings` are keys that were taken out of it before.
    pub(super) fn parse<T: DeserializeOwned>(
        &self,
        key: &[&str],
        value: Value,
        siblings: &[&str],
    ) -> Result<T, Diagnostic> {
        serde_path_to_error::deserialize(value)
            .map_err(|error| self.explain(key, error.path(), error.inner().message(), siblings))
    }

    /// Like [`parse`](Self::parse), for a type that only the game knows.
    pub(super) fn parse_with(
        &self,
        key: &[&str],
        value: Value,
        siblings: &[&str],
        read: &mut SettingsReader<'_>,
    ) -> Result<(), Diagnostic> {
        let mut track = serde_path_to_error::Track::new();
        let tracked = serde_path_to_error::Deserializer::new(value, &mut track);
        let result = read(&mut <dyn erased_serde::Deserializer>::erase(tracked));
        result.map_err(|error| {
            // The lines after the first repeat the key.
            let message = error.to_string();
            self.explain(key, &track.path(), message.lines().next().unwrap_or_default(), siblings)
        })
    }

    /// Turns serde's message about a value below `key` into an error at the place where it was given.
    fn explain(
        &self,
        key: &[&str],
        below: &serde_path_to_error::Path,
        message: &str,
        siblings: &[&str],
    ) -> Diagnostic {
        let below = below.iter().filter_map(|segment| match segment {
            serde_path_to_error::Segment::Map { key } => Some(key.as_str()),
            _ => None,
        });
        let path: Vec<&str> = key.iter().copied().chain(below).collect();
        let mut message = message.to_owned();
        let is_unknown_key = message.starts_with("unknown field");
        if is_unknown_key && path.len() == key.len() + 1 {
            message.extend(siblings.iter().map(|sibling| format!(", `{sibling}`")));
        }
        let cause = value_error(&message);
        let place = path[..path.len() - usize::from(is_unknown_key && path.len() > 1)].join(".");
        reworded(&cause, &format!("in `{place}`: {}", cause.message())).at(self.location(&path))
    }
}

/// The error for a value that serde has refused with this message.
fn value_error(message: &str) -> Diagnostic {
    let words = [
        ("usize", "a whole number from 0 up"),
        ("u64", "a whole number from 0 up"),
        ("u32", "a whole number from 0 up"),
        ("f64", "a number"),
        ("f32", "a number"),
        ("a sequence", "a list in square brackets"),
    ];
    let message = words.into_iter().fold(message.to_owned(), |message, (rust, plain)| {
        message.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    });
    let error = Diagnostic::from_serde(&message);
    if message.starts_with("invalid type: floating point") && message.contains("a whole number") {
        let help = "a point begins decimals; write a whole number with no marks between thousands";
        error.with_help(help)
    } else if message.contains("expected fewer elements") {
        error.with_help("each comma begins another item, so write decimals with a point")
    } else {
        error
    }
}
