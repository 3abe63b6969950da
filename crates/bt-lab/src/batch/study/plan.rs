//! The settings that decide a study's results. This is what `study.json` stores.

use std::collections::BTreeMap;

use bt_chromosome::{Diagnostic, Source};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const MAX_RUNS: u16 = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    version: u32,
    pub seed: u64,
    /// How often each algorithm runs in each condition.
    pub runs: u16,
    /// Overrides of the experiment, written `TABLE.KEY=VALUE`.
    pub settings: Vec<String>,
    /// The path and the text of each file of the experiment. It is empty for the built-in experiment.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub experiment: BTreeMap<String, String>,
}

impl Plan {
    pub(crate) fn new(experiment: BTreeMap<String, String>) -> Self {
        Self { version: VERSION, seed: 1, runs: 3, settings: Vec::new(), experiment }
    }

    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let plan: Self = source.parse_stored("study", VERSION)?;
        if !(1..=MAX_RUNS).contains(&plan.runs) {
            let message = format!("a study needs 1 to {MAX_RUNS} runs");
            return Err(Diagnostic::error(message).at(source.location(0)));
        }
        Ok(plan)
    }

    /// Returns the first setting that overrides one of the keys.
    pub(super) fn setting_of(&self, keys: &[&str]) -> Option<&String> {
        let sets =
            |text: &str| text.split_once('=').is_some_and(|(key, _)| keys.contains(&key.trim()));
        self.settings.iter().find(|setting| sets(setting))
    }
}
