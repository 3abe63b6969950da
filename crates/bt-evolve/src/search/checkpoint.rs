//! A search between two generations, to be stored.

use std::collections::BTreeMap;

use bt_chromosome::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

use super::State;
use super::setup::Setup;
use crate::experiment::DIGEST_PREFIX;
use crate::{Error, Experiment};

const VERSION: u32 = 1;

/// All that [`Search::resume`](crate::Search::resume) needs besides the experiment.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    version: u32,
    /// Each key of the experiment that bears on the search, with its value.
    experiment: BTreeMap<String, String>,
    state: State,
}

impl Checkpoint {
    pub(super) fn new(experiment: &Experiment, state: State) -> Self {
        Self { version: VERSION, experiment: experiment.identity(), state }
    }

    /// Reads a checkpoint from JSON, however deep its trees are.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        let damaged = |error: Diagnostic| {
            Diagnostic::error(format!("the checkpoint is damaged: {}", error.message()))
                .at(error.location().cloned())
        };
        check_version(source.parse_json::<Header>().map_err(damaged)?.version)
            .map_err(|error| error.at(source.location(0)))?;
        source.parse_json().map_err(damaged)
    }

    /// Checks it against the experiment that it is to go on with.
    pub(super) fn open(self, setup: &Setup) -> Result<State, Error> {
        check_version(self.version)?;
        let (then, now) = (&self.experiment, setup.experiment.identity());
        // The world comes first, as other keys take their defaults from it.
        if let Some(key) = now
            .keys()
            .chain(then.keys())
            .filter(|&key| now.get(key) != then.get(key))
            .max_by_key(|key| key.starts_with("world."))
        {
            let was = then.get(key).filter(|was| !was.starts_with(DIGEST_PREFIX)).cloned();
            return Err(Error::Changed { key: key.clone(), was });
        }
        let State { history, strategy, .. } = &self.state;
        let limits = [
            ("generations", setup.evolution().generations.map(|n| n as u64), history.len() as u64),
            ("trials", setup.evolution().trials, self.state.trials()),
        ];
        for (key, most, used) in limits {
            if let Some(most) = most.filter(|&most| used > most) {
                let message =
                    format!("`evolution.{key}` is {most}, and the run is past that, at {used}");
                return Err(Diagnostic::error(message).into());
            }
        }
        let is_sound = strategy.is_sound(setup)
            && (1..).zip(history).all(|(number, row)| row.number == number && row.trials < 1 << 53)
            && (history.is_empty() || !strategy.top(setup).is_empty());
        if !is_sound {
            return Err(Diagnostic::error(
                "the checkpoint is damaged: its parts do not fit together",
            )
            .into());
        }
        Ok(self.state)
    }
}

fn check_version(version: u32) -> Result<(), Diagnostic> {
    if version <= VERSION {
        return Ok(());
    }
    let message =
        format!("the checkpoint has version {version}, and this program reads up to {VERSION}");
    Err(Diagnostic::error(message).with_help("upgrade btlab"))
}
