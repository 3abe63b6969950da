//! The message that asks a game to play a trial.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use bt_chromosome::compile_to_bytes;
use serde::{Deserialize, Serialize};

use super::lines::{from_line, to_line};
use crate::{Description, Failure, Trial};

#[derive(Serialize, Deserialize)]
struct Order<T> {
    trial: T,
}

/// A trial, with what a game that has no tree compiler and no 64-bit seeds needs besides.
#[derive(Serialize)]
struct Extended<'a> {
    #[serde(flatten)]
    trial: &'a Trial,
    seed32: u32,
    compiled: BTreeMap<&'a str, Vec<String>>,
}

/// Writes the message for a trial. It fails if the trial's roles or trees do not fit the game.
pub fn trial_line(game: &Description, trial: &Trial) -> Result<String, Failure> {
    let mut compiled = BTreeMap::<_, Vec<_>>::new();
    for cast in trial.casts() {
        let library = game.find_role(cast.role())?.library();
        for tree in cast.trees_to_compile() {
            let bytes = BASE64_STANDARD.encode(compile_to_bytes(tree, library)?);
            compiled.entry(cast.role()).or_default().push(bytes);
        }
    }
    to_line(&Order { trial: Extended { trial, seed32: trial.seed32(), compiled } })
}

pub(super) fn read_trial(line: &[u8]) -> Result<Trial, Failure> {
    from_line(line).map(|Order { trial }| trial)
}
