//! The checkpoint, which stores a search between two generations.

mod v1;

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_files::{Diagnostic, Location, Source};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Generation;
use super::generation::cost_of;
use super::progress::{Progress, RoleProgress};
use super::state::{State, breeding_stream, setups_of};
use crate::experiment::{DIGEST_PREFIX, Experiment, RETIRED_KEY, is_retired_technique};
use crate::protocol::Error;
use crate::strategy::{Setup, damaged_checkpoint};

const VERSION: u32 = 2;

/// The warning for a search whose strategy could not use its stored state.
pub(super) const SET_ASIDE: &str = "the checkpoint was made by another version of this search \
    strategy, so the search has started again from the run's best trees; its history and its budget carry on";

/// A search between two generations. It is all that [`Search::resume`](crate::Search::resume) needs besides
/// the experiment, and it is stored as JSON.
///
/// Its neutral part holds the history, the best trees and their scores, and every later version reads it. Its
/// private part holds the strategy's own state. A version that cannot use that part sets it aside, and starts
/// the strategy again from the best trees.
///
/// ```
/// # use bt_evolve::{Checkpoint, Search, chromosome::Source};
/// fn store_and_resume(search: &Search) -> Result<Search, Box<dyn std::error::Error>> {
///     let json = serde_json::to_string(&search.checkpoint())?;
///     let checkpoint = Checkpoint::from_json(&Source::new("checkpoint.json", &json))?;
///     Ok(Search::resume(search.experiment().clone(), checkpoint)?)
/// }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    version: u32,
    /// Each key of the experiment that bears on the search, with its value.
    experiment: BTreeMap<String, String>,
    state: Progress,
    /// The strategy's own state, for each role that evolves.
    private: Vec<Private>,
    /// The file that it was read from.
    #[serde(skip)]
    file: Option<Location>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Private {
    strategy: String,
    version: u32,
    state: Box<RawValue>,
}

impl Checkpoint {
    pub(super) fn new(experiment: &Experiment, state: &State) -> Self {
        let private = state.setups.iter().zip(&state.strategies).map(|(setup, strategy)| {
            let (name, version) = setup.kind.state;
            Private { strategy: name.to_owned(), version, state: strategy.save() }
        });
        let (experiment, private) = (experiment.identity(), private.collect());
        Self { version: VERSION, experiment, state: state.progress.clone(), private, file: None }
    }

    /// Reads a checkpoint of this or any earlier version, however deep its trees are.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        let checkpoint = match source.parse_stored("checkpoint", VERSION)? {
            Header { version: 1 } => v1::migrate(source)?,
            _ => source.parse_stored("checkpoint", VERSION)?,
        };
        Ok(Self { file: Some(Location::whole(source.name())), ..checkpoint })
    }

    /// Checks the checkpoint against the experiment that it is to go on with, and returns the
    /// search's state. It also returns whether a private part was set aside.
    pub(super) fn open(self, experiment: &Experiment) -> Result<(State, bool), Error> {
        let setups = setups_of(experiment)?;
        Diagnostic::check_version("checkpoint", self.version.into(), VERSION)?;
        self.check_experiment(experiment)?;
        let file = self.file.clone();
        self.restore(setups).map_err(|error| match error {
            Error::Input(errors) => errors.at(file).into(),
            other => other,
        })
    }

    fn restore(self, mut setups: Vec<Arc<Setup>>) -> Result<(State, bool), Error> {
        if !self.fits(&setups) {
            return Err(damaged_checkpoint("its parts do not fit together"));
        }
        let (mut progress, mut strategies, mut has_set_aside) = (self.state, Vec::new(), false);
        for ((setup, private), role) in setups.iter_mut().zip(self.private).zip(&mut progress.roles)
        {
            if progress.is_noisy {
                Arc::make_mut(setup).experiment.distrust();
            }
            if (private.strategy.as_str(), private.version) == setup.kind.state {
                let source = Source::new("checkpoint", private.state.get());
                let strategy = (setup.kind.restore)(setup, &source)?;
                role.rank_as(strategy.best(setup));
                strategies.push(strategy);
            } else {
                has_set_aside = true;
                let best = role.best_trees().chain(&setup.starts);
                let random = &mut breeding_stream(setup, progress.history.len());
                strategies.push((setup.kind.start)(setup, &Vec::from_iter(best.cloned()), random)?);
                role.inherited = role.best.first().map(|best| best.tree.clone());
            }
        }
        Ok((State { setups, strategies, progress }, has_set_aside))
    }

    fn check_experiment(&self, experiment: &Experiment) -> Result<(), Error> {
        let (then, now) = (&without_retired_keys(&self.experiment), experiment.identity());
        let changed = now.keys().chain(then.keys()).filter(|&key| now.get(key) != then.get(key));
        // The world comes first, because other keys take their defaults from it.
        if let Some(key) = changed.max_by_key(|key| key.starts_with("world.")) {
            let was = then.get(key).filter(|was| !was.starts_with(DIGEST_PREFIX)).cloned();
            return Err(Error::Changed { key: key.clone(), was });
        }
        let (evolution, history) = (experiment.evolution(), &self.state.history);
        let limits = [
            ("generations", evolution.generations.map(|most| most as u64), history.len() as u64),
            ("trials", evolution.trials, cost_of(history).trials),
        ];
        for (key, most, used) in limits {
            if let Some(most) = most.filter(|&most| used > most) {
                let message =
                    format!("`evolution.{key}` is {most}, and the run is past that, at {used}");
                let help = format!("raise it to at least {used}, or start a new run");
                return Err(Diagnostic::error(message).with_help(help).into());
            }
        }
        Ok(())
    }

    /// Whether the neutral part is consistent, so that a search can go on from it.
    fn fits(&self, setups: &[Arc<Setup>]) -> bool {
        let Progress { history, roles, era, .. } = &self.state;
        let has_valid_trees = |(role, setup): (&RoleProgress, &Arc<Setup>)| {
            !role.hall_of_fame.is_empty()
                && setup
                    .are_valid(role.best_trees().chain(&role.hall_of_fame).chain(&role.inherited))
        };
        let is_in_order = |(number, row): (usize, &Generation)| {
            row.number == number && row.trials < 1 << 53 && row.role < roles.len()
        };
        (roles.len() == setups.len() && self.private.len() == setups.len())
            && roles.iter().zip(setups).all(has_valid_trees)
            && (era.0 < roles.len() && era.1 <= cost_of(history).trials)
            && setups[0].are_valid(self.state.milestones.iter().map(|(_, tree)| tree))
            && (1..).zip(history).all(is_in_order)
            && history.is_sorted_by(|a, b| a.trials <= b.trials && a.agent_steps <= b.agent_steps)
            && (history.is_empty() || !roles[0].best.is_empty())
    }
}

/// A stored experiment's settings as they would be if it were loaded now.
fn without_retired_keys(stored: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let mut settings = stored.clone();
    settings.remove(&format!("evolution.{RETIRED_KEY}"));
    if let Some(text) = settings.get_mut("evolution.without")
        && let Ok(toml::Value::Array(mut without)) = text.parse()
    {
        without.retain(|name| !is_retired_technique(name));
        *text = toml::Value::Array(without).to_string();
    }
    settings
}
