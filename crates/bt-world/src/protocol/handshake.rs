//! The game's hello, and btlab's welcome.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lines::{from_line, to_line};
use super::{Declaration, VERSION};
use crate::{Description, Failure};

#[derive(Deserialize)]
struct Hello {
    #[serde(default)]
    world: Declaration,
}

#[derive(Deserialize)]
pub(super) struct Welcome {
    pub world: Declaration,
    /// The table `[world.game]`.
    pub game: Value,
}

pub(super) fn hello_line(world: &Declaration) -> Result<String, Failure> {
    to_line(&json!({ "hello": { "version": VERSION, "world": world } }))
}

/// Reads a game's hello, and returns what it declares.
pub fn read_hello(line: &[u8]) -> Result<Declaration, Failure> {
    read::<Hello>(line, "hello", ["the game", "btlab"]).map(|hello| hello.world)
}

/// Writes btlab's welcome. `settings` is the table `[world.game]`.
pub fn welcome_line(game: &Description, settings: &Value) -> Result<String, Failure> {
    let world = Declaration::from(game);
    to_line(&json!({ "welcome": { "version": VERSION, "world": world, "game": settings } }))
}

pub(super) fn read_welcome(line: &[u8]) -> Result<Welcome, Failure> {
    read(line, "welcome", ["btlab", "the game"])
}

/// The version is checked first, because the rest may be of another version.
fn read<T: DeserializeOwned>(
    line: &[u8],
    kind: &str,
    [sender, reader]: [&str; 2],
) -> Result<T, Failure> {
    let message: Value = from_line(line)?;
    let Some(version) = message[kind]["version"].as_f64() else {
        return Err(Failure::new(format!("the first message must be a `{kind}` with a `version`")));
    };
    if version != VERSION as f64 {
        return Err(Failure::new(format!(
            "{sender} speaks version {version} of the protocol, and {reader} speaks version {VERSION}"
        )));
    }
    T::deserialize(&message[kind])
        .map_err(|cause| Failure::new(format!("the `{kind}` is invalid: {cause}")))
}
