//! Reading our own JSON files.

use bt_chromosome::{Diagnostic, Source};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Reads a `what`, unless it is damaged or has a version above `newest`.
pub(crate) fn read<T: DeserializeOwned>(
    what: &str,
    newest: u32,
    source: &Source,
) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }

    let damaged = |error: Diagnostic| {
        Diagnostic::error(format!("the {what} is damaged: {}", error.message()))
            .at(error.location().cloned())
    };
    check_version(what, source.parse_json::<Header>().map_err(damaged)?.version, newest)
        .map_err(|error| error.at(source.location(0)))?;
    source.parse_json().map_err(damaged)
}

pub(crate) fn check_version(what: &str, version: u32, newest: u32) -> Result<(), Diagnostic> {
    if version <= newest {
        return Ok(());
    }
    let message =
        format!("the {what} has version {version}, and this program reads up to {newest}");
    Err(Diagnostic::error(message).with_help("upgrade btlab"))
}
