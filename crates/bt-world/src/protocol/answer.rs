//! The game's answer to a trial: an outcome or a failure.

use std::collections::BTreeMap;

use bt_chromosome::Diagnostic;
use serde::{Deserialize, Serialize};

use super::Declaration;
use super::lines::{from_line, to_line};
use crate::trace::Trace;
use crate::{Description, Failure, Outcome, Replay, Role, Trial, TrialId};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Answer {
    Outcome {
        id: TrialId,
        #[serde(default)]
        agent_steps: u64,
        /// For each role, a record for each agent.
        measures: BTreeMap<String, Vec<NamedRecord>>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        coverage: BTreeMap<String, Vec<Vec<u64>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        replay: Option<Box<Replay>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        trace: Option<Trace>,
    },
    Failure {
        id: TrialId,
        cause: String,
    },
}

/// Measures go by name, so that the game and the experiment may list them in different orders. JSON writes a number
/// that is not finite as `null`.
type NamedRecord = BTreeMap<String, Option<f64>>;

/// `game` says in which order the outcome's records have their measures.
pub(super) fn answer_line(
    game: &Description,
    id: TrialId,
    played: Result<Outcome, Failure>,
) -> Result<String, Failure> {
    let answer = played.and_then(|outcome| {
        let mut measures = BTreeMap::new();
        for role in game.roles() {
            let records = outcome.records(role.name());
            outcome.check(role, records.len())?;
            let names = || role.measures().names().map(str::to_owned);
            let named = |record: &[f64]| names().zip(record.iter().copied().map(Some)).collect();
            measures.insert(role.name().to_owned(), Vec::from_iter(records.map(named)));
        }
        measures.retain(|_, records| !records.is_empty());
        let Outcome { agent_steps, coverage, replay, trace, .. } = outcome;
        Ok(Answer::Outcome { id, agent_steps, measures, coverage, replay, trace })
    });
    to_line(&answer.unwrap_or_else(|cause| Answer::Failure { id, cause: cause.to_string() }))
}

/// Reads a game's answer to a trial of an experiment, and checks it. It fails if the game has reported a failure, too.
/// Roles and measures that only the game has `declared` are left out.
pub fn read_answer(
    line: &[u8],
    trial: &Trial,
    experiment: &Description,
    declared: &Declaration,
) -> Result<Outcome, Failure> {
    let (id, measures, mut outcome) = match from_line(line)? {
        Answer::Failure { cause, .. } => return Err(Failure::new(cause)),
        Answer::Outcome { id, agent_steps, measures, coverage, replay, trace } => {
            let trace = trace.filter(|trace| !trace.events.is_empty());
            (id, measures, Outcome { coverage, replay, trace, ..Outcome::new(agent_steps) })
        }
    };
    if id != trial.id() {
        return Err(Failure::new(format!("the game has answered for trial {id}")));
    }
    let invalid = |error: Diagnostic| Failure::new(format!("the outcome has an {error:#}"));
    for (name, records) in measures {
        let role = match experiment.find_role(&name) {
            Err(_) if declared.roles.contains_key(&name) => continue,
            found => found.map_err(invalid)?,
        };
        let records = records.iter().map(|record| in_order(record, role, declared));
        outcome =
            outcome.with_records(&name, records.collect::<Result<Vec<_>, _>>().map_err(invalid)?);
    }
    if let Some(cast) = trial.casts().first() {
        outcome.check(experiment.find_role(cast.role())?, cast.tree_indices().len())?;
    }
    check_coverage(&outcome, trial)?;
    outcome.replay().map_or(Ok(()), |replay| replay.check(trial))?;
    Ok(outcome)
}

fn check_coverage(outcome: &Outcome, trial: &Trial) -> Result<(), Failure> {
    for (role, counts) in &outcome.coverage {
        let trees = trial.cast(role).map_or(&[][..], |cast| cast.trees());
        let sizes = Vec::from_iter(trees.iter().map(|tree| tree.size()));
        if !counts.iter().map(Vec::len).eq(sizes.iter().copied()) {
            return Err(Failure::new(format!(
                "the coverage of `{role}` must have a list for each tree, with the lengths {sizes:?}"
            )));
        }
    }
    Ok(())
}

/// A measure that is left out is 0, as in a [`Tally`](crate::Tally).
fn in_order(
    record: &NamedRecord,
    role: &Role,
    declared: &Declaration,
) -> Result<Vec<f64>, Diagnostic> {
    let (listed, declared) = (role.measures(), declared.role_named(role.name()));
    let mut values = vec![0.0; listed.names().len()];
    for (name, value) in record {
        if let Some(key) = listed.key(name) {
            values[key.index()] = value.unwrap_or(f64::NAN);
        } else if !declared.measures.contains(name) && !declared.trial_measures.contains(name) {
            return Err(Diagnostic::unknown("measure", name, listed.names()));
        }
    }
    Ok(values)
}
