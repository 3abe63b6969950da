//! What a game says about a trial.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Deserializer, Serialize};

use crate::replay::MAX_FRAMES;
use crate::{Replay, Role};

/// The raw measures of a trial. The search weighs them, so the game needs no fitness function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    agent_steps: u64,
    /// For each role, a record for each agent.
    records: BTreeMap<String, Vec<Record>>,
    /// For each role, tree and node.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    coverage: BTreeMap<String, Vec<Vec<u64>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replay: Option<Box<Replay>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Record(#[serde(deserialize_with = "null_as_nan")] Vec<f64>);

/// JSON writes a number that is not finite as `null`.
fn null_as_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    if !deserializer.is_human_readable() {
        return Vec::deserialize(deserializer);
    }
    let values = Vec::<Option<f64>>::deserialize(deserializer)?;
    Ok(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect())
}

impl Outcome {
    /// The outcome of a trial in which trees were ticked this many times in all.
    pub fn new(agent_steps: u64) -> Self {
        Self { agent_steps, records: BTreeMap::new(), coverage: BTreeMap::new(), replay: None }
    }

    /// Adds a record for each agent of a role, in the order of its [cast](crate::Cast::agents).
    /// A record has a number for each of the role's measures, like those of a
    /// [`Ledger`](fitness_events::Ledger::records).
    #[must_use]
    pub fn with_records(
        mut self,
        role: &str,
        records: impl IntoIterator<Item = impl AsRef<[f64]>>,
    ) -> Self {
        let records = records.into_iter().map(|record| Record(record.as_ref().to_vec()));
        self.records.insert(role.to_owned(), records.collect());
        self
    }

    /// Adds, for each of the [trees](crate::Cast::trees) of a role, how often its agents entered
    /// each node. A [`Watch`](crate::Watch) counts that.
    #[must_use]
    pub fn with_coverage(mut self, role: &str, entries: Vec<Vec<u64>>) -> Self {
        self.coverage.insert(role.to_owned(), entries);
        self
    }

    /// Adds what the trial looked like, for a report.
    #[must_use]
    pub fn with_replay(self, replay: Replay) -> Self {
        Self { replay: Some(Box::new(replay)), ..self }
    }

    /// The replay, if the game has made one.
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_deref()
    }

    /// How often each node of one of a role's trees was entered, if the game has said.
    pub fn coverage(&self, role: &str, tree: usize) -> Option<&[u64]> {
        self.coverage.get(role)?.get(tree).map(Vec::as_slice)
    }

    /// How many times trees were ticked.
    pub fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    /// The records of a role's agents.
    pub fn records(&self, role: &str) -> impl ExactSizeIterator<Item = &[f64]> + use<'_> {
        self.records.get(role).map_or(&[][..], Vec::as_slice).iter().map(|record| &*record.0)
    }

    /// Checks that it has the records that a role needs.
    pub fn check(&self, role: &Role, agents: usize) -> Result<(), Failure> {
        let (name, measures) = (role.name(), role.measures().names().len());
        if self.replay().is_some_and(|replay| replay.frames() > MAX_FRAMES) {
            return Err(Failure::new(format!("its replay has more than {MAX_FRAMES} frames")));
        }
        let told = self.records(name).len();
        if told != agents {
            return Err(Failure::new(format!(
                "it has {told} records for the {agents} agents of `{name}`"
            )));
        }
        match self.records(name).map(<[f64]>::len).find(|&length| length != measures) {
            Some(length) => Err(Failure::new(format!(
                "a record has {length} numbers for the {measures} measures of `{name}`"
            ))),
            None => Ok(()),
        }
    }
}

/// Why a trial could not be played. Any type that implements `Error` turns into one with `?`, and it turns
/// into a boxed error in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure(String);

impl Failure {
    /// A failure with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The failure of a stepped episode that is still going after [`MAX_FRAMES`] frames.
    pub fn endless_episode() -> Self {
        Self::new(format!("the episode has not ended after {MAX_FRAMES} frames"))
    }

    /// Runs a world's code, and takes a panic in it for a failure.
    pub fn catch<T>(play: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Self::new(format!("the world panicked: {text}")))
        })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Failure> for Box<dyn std::error::Error + Send + Sync> {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

impl From<Failure> for Box<dyn std::error::Error> {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
