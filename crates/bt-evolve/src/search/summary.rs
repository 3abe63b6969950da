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
}

#[derive(Clone, Debug, Serialize)]
struct Best {
    #[serde(flatten)]
    score: Score,
    generation: usize,
    tree: String,
}

#[derive(Clone, Debug, Serialize)]
struct Reference {
    name: String,
    #[serde(flatten)]
    score: Score,
}

impl Summary {
    /// `scoring` holds the winner, then the start tree, then the references.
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
                score: scores[0].clone(),
                generation: search.state.leader.as_ref().map_or(0, |leader| leader.generation),
                tree: scores[0].tree().to_string(),
            },
            start: scores[1].clone(),
            references: experiment.references().zip(&scores[2..]).map(reference).collect(),
        }
    }

    /// The winner.
    pub fn best(&self) -> &Score {
        &self.best.score
    }

    /// The number of the generation that the winner comes from.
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

    /// The agent-steps that the search took, without the final scoring.
    pub fn agent_steps(&self) -> u64 {
        self.agent_steps
    }

    /// The wall-clock time since a [`Run`](crate::Run) was started or resumed.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }
}
