//! The result of a search.

use serde::Serialize;

use super::Search;
use crate::{Evaluation, Preset, Score};

const VERSION: u32 = 1;

/// The winner, the start tree and the reference trees, all scored on the same fresh seeds.
/// It serializes as `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    version: u32,
    preset: Preset,
    seed: u64,
    generations: usize,
    resumed_from: Option<usize>,
    trials: u64,
    agent_steps: u64,
    scoring_trials: usize,
    scoring_agent_steps: u64,
    pub(crate) seconds: Option<f64>,
    best: Best,
    start: Score,
    references: Vec<Reference>,
    smaller: Vec<Written>,
}

#[derive(Clone, Debug, Serialize)]
struct Best {
    #[serde(flatten)]
    written: Written,
    generation: usize,
    padding: Vec<usize>,
}

/// A score with the text of its tree.
#[derive(Clone, Debug, Serialize)]
struct Written {
    #[serde(flatten)]
    score: Score,
    tree: String,
}

impl From<&Score> for Written {
    fn from(score: &Score) -> Self {
        Self { score: score.clone(), tree: score.tree().to_string() }
    }
}

#[derive(Clone, Debug, Serialize)]
struct Reference {
    name: String,
    #[serde(flatten)]
    score: Score,
}

impl Summary {
    /// `scoring` holds the winner, the start tree, the references, and then the smaller trees.
    pub(super) fn new(search: &Search, scoring: &Evaluation) -> Self {
        let (experiment, scores, last) =
            (search.experiment(), scoring.scores(), search.history().last());
        let reference = |((name, _), score): ((&str, _), &Score)| Reference {
            name: name.to_owned(),
            score: score.clone(),
        };
        Self {
            version: VERSION,
            preset: experiment.evolution().preset,
            seed: experiment.evolution().seed,
            generations: search.history().len(),
            resumed_from: search.resumed_from,
            trials: last.map_or(0, |last| last.trials),
            agent_steps: last.map_or(0, |last| last.agent_steps),
            scoring_trials: scoring.progress().1,
            scoring_agent_steps: scoring.agent_steps(),
            seconds: None,
            best: Best {
                written: (&scores[0]).into(),
                generation: search.state.best_generation,
                padding: scores[0].padding(),
            },
            start: scores[1].clone(),
            references: experiment.references().zip(&scores[2..]).map(reference).collect(),
            smaller: undominated(&scores[2 + experiment.references().len()..]),
        }
    }

    /// The winner.
    pub fn best(&self) -> &Score {
        &self.best.written.score
    }

    /// A choice by score against size: trees that are smaller than the winner, smallest first, each
    /// with a higher score than the one before. The paper's presets give none.
    pub fn smaller(&self) -> impl ExactSizeIterator<Item = &Score> {
        self.smaller.iter().map(|written| &written.score)
    }

    /// The number of the generation in which the winner took the lead.
    pub fn best_generation(&self) -> usize {
        self.best.generation
    }

    /// The start tree.
    pub fn start(&self) -> &Score {
        &self.start
    }

    /// The reference trees, with their names.
    pub fn references(&self) -> impl ExactSizeIterator<Item = (&str, &Score)> {
        self.references.iter().map(|reference| (reference.name.as_str(), &reference.score))
    }

    /// How many generations there were.
    pub fn generations(&self) -> usize {
        self.generations
    }

    /// The trials that the search took, without the final scoring.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// The agent-steps that the search took, without the final scoring.
    pub fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    /// The wall-clock time since a [`Run`](crate::Run) was started or resumed.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }
}

/// Of scores in the order of their trees' sizes, those that beat all before them.
fn undominated(scores: &[Score]) -> Vec<Written> {
    let mut record = f64::NEG_INFINITY;
    let is_record = |score: &&Score| {
        let before = record;
        record = record.max(score.mean());
        record > before
    };
    scores.iter().filter(is_record).map(Written::from).collect()
}
