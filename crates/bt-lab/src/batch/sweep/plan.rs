//! The combinations that a sweep runs.

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Location, Source};
use bt_evolve::Error;
use serde::{Deserialize, Serialize};

pub(crate) const PLAN_FILE: &str = "sweep.json";
const VERSION: u32 = 1;
const MAX_RUNS: usize = 10_000;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    version: u32,
    /// Each with its values, as they were typed.
    pub keys: Vec<(String, Vec<String>)>,
    pub repeats: u16,
}

impl Plan {
    /// Takes each key as `TABLE.KEY=VALUE,VALUE…`.
    pub(crate) fn new(vary: &[String], repeats: u16) -> Result<Self, Error> {
        let mut keys: Vec<(String, Vec<String>)> = Vec::new();
        for text in vary {
            let (key, values) = text.split_once('=').unwrap_or((text, ""));
            let (key, values) = (key.trim(), split(values));
            let problem = if values.iter().any(String::is_empty) {
                "a key to vary is written TABLE.KEY=VALUE,VALUE…, without empty values"
            } else if key == "evolution.seed" {
                "--repeats varies the seed, from --seed on"
            } else if keys.iter().any(|(own, _)| own == key) {
                "this key is varied twice"
            } else {
                keys.push((key.to_owned(), values));
                continue;
            };
            return Err(Diagnostic::error(problem)
                .at(Location::whole(&format!("--vary {text}")))
                .into());
        }
        Ok(Self { version: VERSION, keys, repeats }.checked()?)
    }

    /// The plan of the sweep in a folder.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        Ok(Self::parse(&Source::read(&folder.join(PLAN_FILE))?)?)
    }

    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let plan: Self = source.parse_stored("sweep", VERSION)?;
        plan.checked().map_err(|error| error.at(source.location(0)))
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        if self.keys.is_empty() || !(1..=MAX_RUNS).contains(&self.runs()) {
            return Err(Diagnostic::error(format!(
                "a sweep has a key, and from 1 to {MAX_RUNS} runs"
            )));
        }
        Ok(self)
    }

    /// Runs are numbered from 0: the repeats of the first combination, then those of the next.
    pub(super) fn runs(&self) -> usize {
        self.keys
            .iter()
            .fold(self.repeats.into(), |all: usize, (_, own)| all.saturating_mul(own.len()))
    }

    /// A run's combination and its repeat, both from 0.
    pub(super) fn place(&self, run: usize) -> (usize, usize) {
        (run / usize::from(self.repeats), run % usize::from(self.repeats))
    }

    /// A run's value for each key. The last key changes fastest.
    pub(super) fn values(&self, run: usize) -> Vec<&str> {
        let (mut rest, _) = self.place(run);
        let mut values = Vec::from_iter(self.keys.iter().rev().map(|(_, all)| {
            let value = all[rest % all.len()].as_str();
            rest /= all.len();
            value
        }));
        values.reverse();
        values
    }

    /// The same as `TABLE.KEY=VALUE`.
    pub(super) fn settings(&self, run: usize) -> Vec<String> {
        self.keys
            .iter()
            .zip(self.values(run))
            .map(|((key, _), value)| format!("{key}={value}"))
            .collect()
    }

    /// Within the sweep's folder.
    pub(super) fn folder(&self, run: usize) -> PathBuf {
        let (combination, repeat) = self.place(run);
        Path::new("runs").join(format!("{}-{}", combination + 1, repeat + 1))
    }
}

/// Splits at the commas that are not in brackets, braces or quotes.
fn split(values: &str) -> Vec<String> {
    let (mut depth, mut quote) = (0usize, None);
    let is_end = |sign: char| {
        match (quote, sign) {
            (Some(open), _) => quote = Some(open).filter(|_| sign != open),
            (None, '"' | '\'') => quote = Some(sign),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return sign == ',' && depth == 0,
        }
        false
    };
    values.split(is_end).map(|value| value.trim().to_owned()).collect()
}
