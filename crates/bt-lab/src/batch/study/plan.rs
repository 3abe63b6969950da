//! What the paper's study consists of.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use bt_chromosome::{Diagnostic, Location, Source};
use bt_evolve::{Error, Experiment, Loadable, Search};
use serde::{Deserialize, Serialize};
use survival_sim::Survival;

pub(crate) const PLAN_FILE: &str = "study.json";
const VERSION: u32 = 1;
const MAX_RUNS: u16 = 1000;

/// The paper's budget, which is one trial in each of its generations.
const TRIALS: u64 = 1000;

/// The paper's names, and then ours.
pub(super) const ALGORITHMS: [(&str, Origin); 6] = [
    ("Evolved", Origin::Preset("paper")),
    ("ManualR1", Origin::HandMade(0)),
    ("ManualR2", Origin::HandMade(1)),
    ("ManualR3", Origin::HandMade(2)),
    ("Random", Origin::Preset("random")),
    ("Explore", Origin::Preset("explore")),
];

/// Where an algorithm's trees come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Preset(&'static str),
    HandMade(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Condition {
    pub map: &'static str,
    pub humans: u32,
}

impl Condition {
    /// The one that the paper's figure 3 shows.
    pub(super) const USUAL: Self = Self { map: "medium", humans: 6 };

    pub(super) fn all() -> impl Iterator<Item = Self> {
        ["small", "medium", "large"]
            .into_iter()
            .flat_map(|map| [3, 6, 12].map(|humans| Self { map, humans }))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.map, self.humans)
    }
}

/// All that decides a study's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    version: u32,
    pub seed: u64,
    pub runs: u16,
    /// Written `TABLE.KEY=VALUE`.
    pub settings: Vec<String>,
    /// The path and the text of each file of the experiment, unless that is the built-in one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub experiment: BTreeMap<String, String>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            version: VERSION,
            seed: 1,
            runs: 3,
            settings: Vec::new(),
            experiment: BTreeMap::new(),
        }
    }
}

impl Plan {
    /// The plan of the study in a folder.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        Ok(Self::parse(&Source::read(&folder.join(PLAN_FILE))?)?)
    }

    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let plan: Self = source.parse_stored("study", VERSION)?;
        if !(1..=MAX_RUNS).contains(&plan.runs) {
            let message = format!("a study has from 1 to {MAX_RUNS} runs");
            return Err(Diagnostic::error(message).at(source.location(0)));
        }
        Ok(plan)
    }

    fn sets(&self, keys: &[&str]) -> Option<&String> {
        self.settings
            .iter()
            .find(|own| own.split_once('=').is_some_and(|(key, _)| keys.contains(&key.trim())))
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if let Some(setting) =
            self.sets(&["world.map", "world.humans", "evolution.preset", "evolution.seed"])
        {
            let error = Diagnostic::error("the study sets this key itself");
            return Err(error.at(Location::whole(&format!("--set {setting}"))).into());
        }
        let start =
            |condition, preset| Search::new(self.load(condition, preset, self.seed)?.0).map(drop);
        Condition::all()
            .try_for_each(|condition| start(condition, "paper").and(start(condition, "explore")))
    }

    pub(super) fn load(
        &self,
        condition: Condition,
        preset: &str,
        seed: u64,
    ) -> Result<(Experiment, Survival), Error> {
        let mut settings = vec![
            format!("world.map={}", condition.map),
            format!("world.humans={}", condition.humans),
            format!("evolution.preset={preset}"),
            format!("evolution.seed={seed}"),
        ];
        let has_budget =
            self.sets(&["evolution.generations", "evolution.trials", "evolution.minutes"]);
        settings.extend(has_budget.is_none().then(|| format!("evolution.trials={TRIALS}")));
        let files = match self.experiment.is_empty() {
            true => Survival::starter(),
            false => self.experiment.clone().into_iter().collect(),
        };
        Ok(Experiment::load_over(files, None, &[settings, self.settings.clone()].concat())?)
    }
}
