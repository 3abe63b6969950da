//! Defines the study's jobs. Each gets a tree from one algorithm in one condition, and scores it on fresh seeds.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, Location, Tree};
use bt_evolve::operators::Random;
use bt_evolve::{Driver, Error, Evaluation, Experiment, Loadable, Search};
use serde::{Deserialize, Serialize};
use survival_sim::Survival;

use super::Plan;

/// The paper's budget, which is one trial for each of its generations.
const TRIALS: u64 = 1000;

/// The paper's five algorithms under its names, and then our own search.
pub(super) const ALGORITHMS: [(&str, Origin); 6] = [
    ("Evolved", Origin::Preset("paper")),
    ("ManualR1", Origin::HandMade(0)),
    ("ManualR2", Origin::HandMade(1)),
    ("ManualR3", Origin::HandMade(2)),
    ("Random", Origin::Preset("random")),
    ("Explore", Origin::Preset("explore")),
];

/// Where an algorithm's trees come from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Preset(&'static str),
    HandMade(usize),
}

/// A map and a number of humans.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Condition(pub &'static str, pub u32);

impl Condition {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ["small", "medium", "large"].into_iter().flat_map(|map| [3, 6, 12].map(|n| Self(map, n)))
    }

    pub(super) fn name(self) -> String {
        format!("{}-{}", self.0, self.1)
    }

    fn load(self, plan: &Plan, preset: &str, seed: u64) -> Result<(Experiment, Survival), Error> {
        let mut settings = vec![
            format!("world.map={}", self.0),
            format!("world.humans={}", self.1),
            format!("evolution.preset={preset}"),
            format!("evolution.seed={seed}"),
        ];
        let budget_keys = ["evolution.generations", "evolution.trials", "evolution.minutes"];
        if plan.setting_of(&budget_keys).is_none() {
            settings.push(format!("evolution.trials={TRIALS}"));
        }
        settings.extend_from_slice(&plan.settings);
        let files = if plan.experiment.is_empty() {
            Survival::starter()
        } else {
            plan.experiment.clone().into_iter().collect()
        };
        Ok(Experiment::load_over(files, None, &settings)?)
    }
}

/// Fails unless the searches of every condition can start.
pub(super) fn check(plan: &Plan) -> Result<(), Error> {
    let reserved = ["world.map", "world.humans", "evolution.preset", "evolution.seed"];
    if let Some(setting) = plan.setting_of(&reserved) {
        let place = Location::whole(&format!("--set {setting}"));
        return Err(Diagnostic::error("the study sets this key itself").at(place).into());
    }
    for condition in Condition::all() {
        Search::new(condition.load(plan, "paper", plan.seed)?.0)?;
        Search::new(condition.load(plan, "explore", plan.seed)?.0)?;
    }
    Ok(())
}

pub(super) struct Job {
    pub condition: Condition,
    pub algorithm: &'static str,
    origin: Origin,
    /// Counted from 1.
    pub run: u16,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// With this seed and the condition's settings, `btlab evolve` gives the same tree.
    pub seed: Option<u64>,
    pub agent_steps: u64,
    pub nodes: usize,
    pub mean: f64,
    pub stderr: Option<f64>,
    /// The mean score of each generation.
    pub curve: Vec<f64>,
}

impl Job {
    pub(super) fn all(plan: &Plan) -> Vec<Self> {
        let mut jobs = Vec::new();
        for condition in Condition::all() {
            for (algorithm, origin) in ALGORITHMS {
                let runs = if let Origin::Preset(_) = origin { plan.runs } else { 1 };
                jobs.extend((1..=runs).map(|run| Self { condition, algorithm, origin, run }));
            }
        }
        jobs
    }

    pub(super) fn file(&self, folder: &Path, extension: &str) -> PathBuf {
        let name = format!("{}-{}.{extension}", self.algorithm, self.run);
        folder.join("runs").join(self.condition.name()).join(name)
    }

    pub(super) fn play(&self, plan: &Plan, driver: &Driver) -> Result<(Tree, Finding), Error> {
        let mut finding = Finding::default();
        let tree = match self.origin {
            Origin::HandMade(index) => survival_sim::hand_made_trees()[index].1.clone(),
            Origin::Preset(preset) => {
                let search = self.search(plan, preset, driver)?;
                finding.seed = Some(search.experiment().evolution().seed);
                finding.agent_steps = search.history().last().map_or(0, |last| last.agent_steps);
                finding.curve = search.history().iter().map(|generation| generation.mean).collect();
                search.top().into_iter().next().unwrap_or_default()
            }
        };
        // Scoring uses the study's own seed, so that all trees of a condition play the same trials.
        let (experiment, world) = self.condition.load(plan, "paper", plan.seed)?;
        let mut evaluation = Evaluation::new(&experiment, vec![tree.clone()])?;
        driver.run(&world, &mut evaluation)?;
        let score = &evaluation.scores()[0];
        (finding.nodes, finding.mean, finding.stderr) = (tree.size(), score.mean(), score.stderr());
        Ok((tree, finding))
    }

    /// Runs the search up to its final scoring, which the study replaces with its own.
    fn search(&self, plan: &Plan, preset: &str, driver: &Driver) -> Result<Search, Error> {
        let index = Condition::all().position(|other| other == self.condition).unwrap_or(0);
        let seed = Random::stream(plan.seed, &[index as u64, self.run.into()]).bits() >> 32;
        let (experiment, world) = self.condition.load(plan, preset, seed)?;
        let mut search = Search::new(experiment)?;
        driver.run_with(&world, &mut search, |search| match search.scoring() {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        })?;
        Ok(search)
    }
}
