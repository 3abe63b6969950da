//! One result of the study: a tree, and its score on fresh seeds.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Source, Tree};
use bt_evolve::operators::Random;
use bt_evolve::{Driver, Error, Evaluation, Search};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::plan::{ALGORITHMS, Condition, Origin, Plan};
use crate::files;
use crate::interrupt::Interruptible;

#[derive(Clone, Copy)]
pub(super) struct Job {
    pub condition: Condition,
    pub algorithm: &'static str,
    pub origin: Origin,
    /// From 1.
    pub run: u16,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Finding {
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
        let of_condition = |condition| {
            ALGORITHMS.into_iter().flat_map(move |(algorithm, origin)| {
                let runs = if let Origin::Preset(_) = origin { plan.runs } else { 1 };
                (1..=runs).map(move |run| Self { condition, algorithm, origin, run })
            })
        };
        Condition::all().flat_map(of_condition).collect()
    }

    fn file(&self, folder: &Path, extension: &str) -> PathBuf {
        let name = format!("{}-{}.{extension}", self.algorithm, self.run);
        folder.join("runs").join(self.condition.to_string()).join(name)
    }

    /// What an earlier start has found.
    pub(super) fn recall(&self, folder: &Path) -> Option<Finding> {
        Source::read(&self.file(folder, "json")).ok()?.parse_json().ok()
    }

    /// Does it on one thread, and writes the result.
    pub(super) fn run(&self, plan: &Plan, folder: &Path) -> Result<Finding, Error> {
        let driver = Driver::new(1)?;
        let (tree, mut finding) = match self.origin {
            Origin::Preset(preset) => self.search(plan, preset, &driver)?,
            Origin::HandMade(index) => {
                (survival_sim::hand_made_trees()[index].1.clone(), Finding::default())
            }
        };
        // The study's own seed, so that all trees of a condition meet the same fresh trials.
        let (experiment, world) = plan.load(self.condition, "paper", plan.seed)?;
        let mut evaluation = Evaluation::new(&experiment, vec![tree.clone()])?;
        driver.run(&Interruptible(&world), &mut evaluation)?;
        let score = &evaluation.scores()[0];
        (finding.nodes, finding.mean, finding.stderr) = (tree.size(), score.mean(), score.stderr());
        files::put(&self.file(folder, "kdl"), &Document::from(tree).to_string())?;
        files::put(&self.file(folder, "json"), &format!("{}\n", json!(finding)))?;
        Ok(finding)
    }

    fn search(&self, plan: &Plan, preset: &str, driver: &Driver) -> Result<(Tree, Finding), Error> {
        let place = Condition::all().position(|own| own == self.condition).unwrap_or(0);
        let seed = Random::stream(plan.seed, &[place as u64, self.run.into()]).bits() >> 32;
        let (experiment, world) = plan.load(self.condition, preset, seed)?;
        let mut search = Search::new(experiment)?;
        driver.run_with(&Interruptible(&world), &mut search, |search| match search.scoring() {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        })?;
        let finding = Finding {
            seed: Some(seed),
            agent_steps: search.history().last().map_or(0, |last| last.agent_steps),
            curve: search.history().iter().map(|generation| generation.mean).collect(),
            ..Finding::default()
        };
        Ok((search.top().into_iter().next().unwrap_or_default(), finding))
    }
}
