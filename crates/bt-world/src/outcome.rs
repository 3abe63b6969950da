//! What a game reports after a trial: its outcome, or why it failed.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Deserializer, Serialize};

use crate::replay::MAX_FRAMES;
use crate::trace::Trace;
use crate::{Replay, Role};

/// What the game measured in a trial: one record of raw numbers for each agent. The search turns
/// those into scores, so the game needs no fitness function.
///
/// ```
/// # use bt_world::Outcome;
/// // Two wolves were ticked 600 times in all. Their measures are `caught` and `seconds_alive`.
/// let outcome = Outcome::new(600).with_records("wolf", [[3.0, 30.0], [0.0, 12.5]]);
/// assert_eq!(outcome.records("wolf").len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    agent_steps: u64,
    /// For each role, a record for each agent.
    records: BTreeMap<String, Vec<Record>>,
    /// How often each node was entered, by role and then by tree.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    coverage: BTreeMap<String, Vec<Vec<u64>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replay: Option<Box<Replay>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trace: Option<Trace>,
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
    /// Makes an outcome without any records. `agent_steps` is the number of times that any tree was
    /// ticked.
    pub fn new(agent_steps: u64) -> Self {
        let (records, coverage, replay, trace) = Default::default();
        Self { agent_steps, records, coverage, replay, trace }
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

    /// Adds a recording of the trial, which a report can play.
    #[must_use]
    pub fn with_replay(self, replay: Replay) -> Self {
        Self { replay: Some(Box::new(replay)), ..self }
    }

    /// The replay, if the game has made one.
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_deref()
    }

    /// The [trace](crate::trace) of the main role, if the trial has asked for one and a [`Watch`](crate::Watch) has
    /// seen its agents.
    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_ref()
    }

    /// How often each node of one of a role's trees was entered, if the game has counted that.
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

    /// Checks that there is one record of the right length for each of a role's agents, and that
    /// the replay is not too long.
    pub fn check(&self, role: &Role, agents: usize) -> Result<(), Failure> {
        let (name, measures) = (role.name(), role.measures().names().len());
        if self.replay().is_some_and(|replay| replay.frames() > MAX_FRAMES) {
            return Err(Failure::new(format!("its replay has more than {MAX_FRAMES} frames")));
        }
        let records = self.records(name).len();
        if records != agents {
            return Err(Failure::new(format!(
                "it has {records} records for the {agents} agents of `{name}`"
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

/// Why a trial could not be played. `?` converts any error into a failure, and a failure into a
/// boxed error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure(String);

impl Failure {
    /// Makes a failure with this message.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// The failure of a stepped episode that is still going after [`MAX_FRAMES`] frames.
    pub fn endless_episode() -> Self {
        Self::new(format!("the episode has not ended after {MAX_FRAMES} frames"))
    }

    /// Runs a world's code, and turns a panic in it into a failure.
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
