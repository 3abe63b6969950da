//! One run of one contender.

use std::ops::ControlFlow;

use bt_lab::evolve::chromosome::Tree;
use bt_lab::evolve::{
    BreadthFirstPruning, Driver, Error, Evaluation, Experiment, Score, Search, Starter,
};
use serde::Serialize;

use super::{Round, machine};
use crate::Platformer;

/// The settings of plain generational GP, which build on the `paper` preset.
///
/// That preset's rates suit a thousand noisy generations, so they are replaced by textbook ones.
/// Its operators rarely get past a lone `right` under the safe subtree's locked root, or with a
/// size penalty. So it starts from an empty tree, and has a size limit instead of the penalty.
const PLAIN_GP: [&str; 11] = [
    "evolution.preset=paper",
    "evolution.population=100",
    "evolution.crossover=koza",
    "evolution.crossover_rate=0.7",
    "evolution.mutation_rate=0.15",
    "evolution.first_mutation_rate=0.3",
    "evolution.elite_share=0.02",
    "evolution.tournament=4",
    "evolution.start=[]",
    "evolution.max_nodes=60",
    "fitness.size=0",
];

/// A method of producing a player. The tables have a column for each, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Contender {
    /// The preset `gp-bt`.
    GpBt,
    /// Generational GP with crossover and point mutation.
    PlainGp,
    /// The preset `explore`.
    Explore,
    /// A table from situations to buttons, learned greedily.
    StateMachine,
    /// A baseline that holds right and jump, and learns nothing.
    RunAndJump,
}

impl Contender {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::GpBt => "GP-BT",
            Self::PlainGp => "plain GP",
            Self::Explore => "explore",
            Self::StateMachine => "state machine",
            Self::RunAndJump => "run and jump",
        }
    }
}

/// The result of one run. A run ends when it has finished all its levels or used up its budget.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Entry {
    /// Its seed, which also picks its levels.
    pub seed: u32,
    /// Each improvement of the reward, with the frames used until then. The reward is the score
    /// without the size penalty.
    pub curve: Vec<(u64, f64)>,
    /// The fraction of its training levels that it finished within the budget.
    pub finished: f64,
    /// The fraction of the held-out levels that it finishes after pruning.
    pub unseen: Option<f64>,
    /// Its number of nodes, or of rules, before and after pruning.
    pub sizes: [usize; 2],
    /// The frames that pruning took, beyond the budget.
    pub pruning_frames: u64,
    /// The pruned tree.
    pub tree: Option<String>,
}

impl Entry {
    pub(super) fn new(
        files: &Starter,
        round: &Round,
        contender: Contender,
        seed: u32,
    ) -> Result<Self, Error> {
        let mut settings = vec![
            "world.level=[]".to_owned(),
            format!("world.scenario={}", round.scenario),
            format!("world.levels={}", round.levels),
            format!("world.first_level={}", seed * round.levels),
            format!("world.unseen={}", round.unseen),
            format!("evolution.seed={seed}"),
            format!("evolution.agent_steps={}", round.frames),
        ];
        let preset: &[&str] = match contender {
            Contender::PlainGp => &PLAIN_GP,
            Contender::Explore => &["evolution.preset=explore"],
            _ => &["evolution.preset=gp-bt"],
        };
        settings.extend(preset.iter().copied().map(str::to_owned));
        let (experiment, world) = Experiment::load_over(files.clone(), None, &settings)?;
        let runner = Runner { experiment, world, driver: Driver::new(1)? };
        let entry = match contender {
            Contender::StateMachine => machine::learn(&runner, round.frames)?,
            Contender::RunAndJump => runner.run_and_jump()?,
            _ => runner.search(round.frames)?,
        };
        Ok(Self { seed, ..entry })
    }

    /// Returns the best reward reached within `frames` frames.
    pub(super) fn reward(&self, frames: u64) -> f64 {
        self.curve.iter().rfind(|(used, _)| *used <= frames).map_or(0.0, |(_, reward)| *reward)
    }
}

pub(super) struct Runner {
    pub experiment: Experiment,
    pub world: Platformer,
    driver: Driver,
}

fn reward(score: &Score) -> f64 {
    score.terms().filter(|(term, _)| *term != "size").map(|(_, points)| points).sum()
}

fn finished(score: &Score) -> f64 {
    score.measure("finished").unwrap_or(0.0)
}

impl Runner {
    /// Scores a tree for the tables. No contender learns from this, so it does not count against
    /// the budget.
    fn score(&self, tree: &Tree) -> Result<Score, Error> {
        let mut evaluation = Evaluation::new(&self.experiment, vec![tree.clone()])?;
        self.driver.run(&self.world, &mut evaluation)?;
        Ok(evaluation.scores()[0].clone())
    }

    fn run_and_jump(&self) -> Result<Entry, Error> {
        let tree = &include_str!("../../data/run-and-jump.kdl").parse()?;
        Ok(Entry { curve: vec![(0, reward(&self.score(tree)?))], ..self.conclude(tree, tree)? })
    }

    /// A generation that ends past the budget does not count.
    fn search(&self, budget: u64) -> Result<Entry, Error> {
        let mut winner = self.experiment.start().clone();
        let (mut curve, mut scored) = (Vec::new(), Ok(()));
        let mut search = Search::new(self.experiment.clone())?;
        self.driver.run_with(&self.world, &mut search, |search| {
            let frames = search.history().last().map_or(0, |last| last.agent_steps);
            let mut is_over = search.progress() >= 1.0;
            let top = search.top().into_iter().next();
            if let Some(top) = top.filter(|top| frames <= budget && *top != winner) {
                winner = top;
                scored = self.score(&winner).map(|score| {
                    if curve.last().is_none_or(|(_, best)| reward(&score) > *best) {
                        curve.push((frames, reward(&score)));
                    }
                    is_over |= finished(&score) == 1.0;
                });
            }
            let stops = is_over || scored.is_err();
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        scored?;
        let mut pruning = BreadthFirstPruning::new(self.experiment.clone(), winner.clone())?;
        self.driver.run(&self.world, &mut pruning)?;
        let pruning_frames = pruning.agent_steps();
        Ok(Entry { curve, pruning_frames, ..self.conclude(&winner, pruning.tree())? })
    }

    /// Returns the figures that depend only on a run's tree, before and after pruning.
    fn conclude(&self, grown: &Tree, pruned: &Tree) -> Result<Entry, Error> {
        Ok(Entry {
            finished: finished(&self.score(grown)?),
            unseen: self.score(pruned)?.held_out().map(finished),
            sizes: [grown.size(), pruned.size()],
            tree: Some(pruned.to_string()),
            ..Entry::default()
        })
    }
}
