//! What a game reports after a trial.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use crate::replay::MAX_FRAMES;
use crate::trace::Trace;
use crate::{Failure, Replay, Role};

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
    pub(crate) agent_steps: u64,
    /// For each role, a record for each agent.
    pub(crate) records: BTreeMap<String, Vec<Record>>,
    /// How often each node was entered, by role and then by tree.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) coverage: BTreeMap<String, Vec<Vec<u64>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) replay: Option<Box<Replay>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trace: Option<Trace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record(#[serde(deserialize_with = "null_as_nan")] Vec<f64>);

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

    /// Makes all measures NaN for each agent of a role that `is_forfeited` picks by its index, so that its tree ranks
    /// last. Only the records and the agent-steps are kept.
    #[must_use]
    pub fn forfeited(mut self, role: &str, is_forfeited: impl Fn(usize) -> bool) -> Self {
        let records = self.records.get_mut(role).into_iter().flatten().enumerate();
        records
            .filter(|(agent, _)| is_forfeited(*agent))
            .for_each(|(_, record)| record.0.fill(f64::NAN));
        Self { records: self.records, ..Self::new(self.agent_steps) }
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
    pub fn records(&self, role: &str) -> impl ExactSizeIterator<Item = &[f64]> + Clone + use<'_> {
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
