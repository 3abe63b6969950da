//! Lists the runs of a sweep. This is what `sweep.json` stores.

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Location, Source};
use serde::{Deserialize, Serialize};

use crate::support::folders::RUNS;

const VERSION: u32 = 1;
const MAX_RUNS: usize = 10_000;

/// Runs are numbered from 0: first the repeats of the first combination, then those of the next.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    version: u32,
    /// Each key that is varied, with its values as they were typed.
    pub keys: Vec<(String, Vec<String>)>,
    repeats: u16,
}

impl Plan {
    /// Makes a plan from the values of `--vary`, which are written `TABLE.KEY=VALUE,VALUE…`.
    pub(crate) fn new(vary: &[String], repeats: u16) -> Result<Self, Diagnostic> {
        let mut keys: Vec<(String, Vec<String>)> = Vec::new();
        for text in vary {
            let (key, values) = text.split_once('=').unwrap_or((text, ""));
            let (key, values) = (key.trim(), split(values));
            let problem = if values.iter().any(String::is_empty) {
                "a key to vary is written TABLE.KEY=VALUE,VALUE…, without empty values"
            } else if key == "evolution.seed" {
                "the seed cannot be varied here, because --repeats counts it up from --seed"
            } else if keys.iter().any(|(earlier, _)| earlier == key) {
                "this key is varied twice"
            } else {
                keys.push((key.to_owned(), values));
                continue;
            };
            return Err(Diagnostic::error(problem).at(Location::whole(&format!("--vary {text}"))));
        }
        Self { version: VERSION, keys, repeats }.checked()
    }

    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let plan: Self = source.parse_stored("sweep", VERSION)?;
        plan.checked().map_err(|error| error.at(source.location(0)))
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        if self.keys.is_empty() || !(1..=MAX_RUNS).contains(&self.runs()) {
            return Err(Diagnostic::error(format!("a sweep needs a key and 1 to {MAX_RUNS} runs")));
        }
        Ok(self)
    }

    pub(super) fn repeats(&self) -> usize {
        self.repeats.into()
    }

    pub(super) fn runs(&self) -> usize {
        self.keys.iter().map(|(_, values)| values.len()).fold(self.repeats(), usize::saturating_mul)
    }

    /// Returns the first run of each combination. Those that differ least from run 0 come first, so that
    /// checking them in this order finds a bad value early.
    pub(super) fn first_runs(&self) -> Vec<usize> {
        let mut runs = Vec::from_iter((0..self.runs()).step_by(self.repeats()));
        runs.sort_by_cached_key(|&run| {
            self.values(run).into_iter().zip(self.values(0)).filter(|(a, b)| a != b).count()
        });
        runs
    }

    /// Returns a run's value for each key. The last key changes fastest.
    pub(super) fn values(&self, run: usize) -> Vec<&str> {
        let mut stride = self.runs();
        Vec::from_iter(self.keys.iter().map(|(_, values)| {
            stride /= values.len();
            values[run / stride % values.len()].as_str()
        }))
    }

    /// Returns a run's values in the form `TABLE.KEY=VALUE`.
    pub(super) fn settings(&self, run: usize) -> Vec<String> {
        let pairs = self.keys.iter().zip(self.values(run));
        pairs.map(|((key, _), value)| format!("{key}={value}")).collect()
    }

    /// Returns the path of a run's folder, relative to the sweep's.
    pub(super) fn folder(&self, run: usize) -> PathBuf {
        Path::new(RUNS).join(self.name(run))
    }

    pub(super) fn name(&self, run: usize) -> String {
        format!("{}-{}", run / self.repeats() + 1, run % self.repeats() + 1)
    }
}

/// Splits at the commas that are not in brackets, braces or quotes.
fn split(values: &str) -> Vec<String> {
    let (mut depth, mut quote) = (0usize, None);
    let is_separator = |character: char| {
        match (quote, character) {
            (Some(open), _) => quote = Some(open).filter(|_| character != open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return character == ',' && depth == 0,
        }
        false
    };
    values.split(is_separator).map(|value| value.trim().to_owned()).collect()
}
