//! A search between two generations, to be stored.

use std::collections::BTreeMap;

use bt_chromosome::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

use super::setup::Setup;
use super::state::State;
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
        source.parse_stored("checkpoint", VERSION)
    }

    /// Checks it against the experiment that it is to go on with.
    pub(super) fn open(self, setups: &[Setup]) -> Result<State, Error> {
        let setup = &setups[0];
        Diagnostic::check_version("checkpoint", self.version.into(), VERSION)?;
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
        let history = &self.state.history;
        let limits = [
            ("generations", setup.evolution().generations.map(|n| n as u64), history.len() as u64),
            ("trials", setup.evolution().trials, self.state.trials()),
        ];
        for (key, most, used) in limits {
            if let Some(most) = most.filter(|&most| used > most) {
                let message =
                    format!("`evolution.{key}` is {most}, and the run is past that, at {used}");
                let help = format!("raise it to at least {used}, or start a new run");
                return Err(Diagnostic::error(message).with_help(help).into());
            }
        }
        if !self.state.is_sound(setups) {
            return Err(Diagnostic::error(
                "the checkpoint is damaged: its parts do not fit together",
            )
            .into());
        }
        Ok(self.state)
    }
}
