//! The result of a search.

use bt_chromosome::Tree;
use serde::{Serialize, Serializer};

use super::Search;
use super::closing::Results;
use super::scoring::Scoring;
use crate::eval::{Cost, Score};
use crate::experiment::{Preset, start_name};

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
    #[serde(flatten)]
    cost: Cost,
    pruning: Option<Pruned>,
    confirmation: Option<Confirmation>,
    scoring_trials: usize,
    scoring_agent_steps: u64,
    pub(crate) seconds: Option<f64>,
    pub(crate) warnings: Vec<String>,
    best: Best,
    start: Score,
    other_starts: Vec<Score>,
    references: Vec<Reference>,
    smaller: Vec<Written>,
    map: Vec<Cell>,
    halls: Vec<Hall>,
}

/// How the best trees of a search did against its start trees, on seeds that the search had not used and
/// with every agent running the tree.
#[derive(Clone, Debug, Serialize)]
pub struct Confirmation {
    found_better: bool,
    seeds: usize,
    #[serde(flatten)]
    cost: Cost,
}

impl Confirmation {
    /// Whether a tree has beaten the start trees. If not, the best of those is the winner.
    pub fn found_better(&self) -> bool {
        self.found_better
    }

    /// On how many seeds the best tree that was found met the best start tree.
    pub fn seeds(&self) -> usize {
        self.seeds
    }

    /// The trials that it took. They are part of the [summary's](Summary::trials).
    pub fn trials(&self) -> u64 {
        self.cost.trials
    }
}

/// What the pruning at the end of GP-BT began with, and what it took.
#[derive(Clone, Debug, Serialize)]
struct Pruned {
    nodes_before: usize,
    #[serde(flatten)]
    cost: Cost,
}

/// A filled cell of the map of MAP-Elites.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub(super) place: Vec<usize>,
    pub(super) fresh_place: Option<Vec<usize>>,
    pub(super) values: Vec<f64>,
    #[serde(flatten)]
    pub(super) written: Written,
}

impl Cell {
    /// Where the search had it: a number from 0 for each axis.
    pub fn place(&self) -> &[usize] {
        &self.place
    }

    /// The path of its tree's file in a run folder.
    pub fn file(&self) -> String {
        format!("map/{}.kdl", Vec::from_iter(self.place.iter().map(usize::to_string)).join("-"))
    }

    /// Where its tree falls on fresh seeds, unless a measure is not finite there.
    pub fn fresh_place(&self) -> Option<&[usize]> {
        self.fresh_place.as_deref()
    }

    /// Its tree's value on each axis, on fresh seeds.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Its tree, and that one's score on fresh seeds.
    pub fn score(&self) -> &Score {
        &self.written.score
    }
}

/// How a role's champions do against the other roles' from early to late, on fresh seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Hall {
    pub(super) role: String,
    pub(super) opponents: Vec<usize>,
    pub(super) champions: Vec<Champion>,
}

/// A role's best tree at the end of one era.
#[derive(Clone, Debug, Serialize)]
pub struct Champion {
    pub(super) era: usize,
    #[serde(serialize_with = "as_text")]
    pub(super) tree: Tree,
    pub(super) scores: Vec<Score>,
}

impl Champion {
    /// The era. 0 stands for the start tree.
    pub fn era(&self) -> usize {
        self.era
    }

    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Its score against each set of [opponents](Hall::opponents).
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }
}

fn as_text<S: Serializer>(tree: &Tree, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(tree)
}

impl Hall {
    /// The name of the role.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// The era that each set of opponents comes from. 0 stands for the start trees.
    pub fn opponents(&self) -> &[usize] {
        &self.opponents
    }

    /// Up to six champions from the first to the last.
    pub fn champions(&self) -> &[Champion] {
        &self.champions
    }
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
pub(super) struct Written {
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
    pub(super) fn new(search: &Search, closing: &Results, scoring: &Scoring) -> Self {
        let (experiment, scores, verdict) =
            (search.experiment(), scoring.scores(), closing.verdicts.first());
        let cost = search.state.cost() + search.wasted + closing.spent;
        let is_leader =
            |winner| closing.pruned.is_some() || search.state.top(0).first() == Some(winner);
        let generation = match verdict {
            Some(verdict) if !verdict.found_better => 0,
            Some(verdict) if !is_leader(&verdict.top[0]) => search.history().len(),
            _ => search.state.progress.best_generation,
        };
        // A start tree that stays is handed out as it was given.
        let padding = if generation == 0 {
            Vec::new()
        } else {
            search.state.main().padding_of(scores[0].tree())
        };
        let (starts, rest) = scores[1..].split_at(experiment.starts().len());
        let (references, smaller) = rest.split_at(experiment.references().len());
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
            cost,
            confirmation: verdict.map(|verdict| Confirmation {
                found_better: verdict.found_better,
                seeds: verdict.seeds,
                cost: closing.spent,
            }),
            pruning: closing.pruned.as_ref().map(|&(_, cost)| Pruned {
                nodes_before: search.state.top(0).first().map_or(0, Tree::size),
                cost,
            }),
            scoring_trials: scoring.batch.progress().1,
            scoring_agent_steps: scoring.batch.cost().agent_steps,
            seconds: None,
            warnings: search.warnings().map(str::to_owned).collect(),
            best: Best { written: (&scores[0]).into(), generation, padding },
            start: starts[0].clone(),
            other_starts: starts[1..].to_vec(),
            references: experiment.references().zip(references).map(reference).collect(),
            smaller: undominated(smaller),
            map: scoring.cells(search.state.main()),
            halls: scoring.halls(experiment),
        }
    }

    /// The winner.
    pub fn best(&self) -> &Score {
        &self.best.written.score
    }

    /// The indices of the winner's nodes that change no behavior, and are there only because a fitness term
    /// pays for size.
    pub fn padding(&self) -> &[usize] {
        &self.best.padding
    }

    /// A choice by score against size: trees that are smaller than the winner, smallest first, each
    /// with a higher score than the one before. The paper's presets give none.
    pub fn smaller(&self) -> impl ExactSizeIterator<Item = &Score> {
        self.smaller.iter().map(|written| &written.score)
    }

    /// What the confirmation found. The paper's presets have none.
    pub fn confirmation(&self) -> Option<&Confirmation> {
        self.confirmation.as_ref()
    }

    /// What a user should know about this result, in whole sentences.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The number of the generation in which the winner took the lead. It is 0 for a start tree, and the
    /// last for a tree that only the confirmation put first.
    pub fn best_generation(&self) -> usize {
        self.best.generation
    }

    /// In GP-BT, the winner's size before it was pruned.
    pub fn nodes_before_pruning(&self) -> Option<usize> {
        self.pruning.as_ref().map(|pruning| pruning.nodes_before)
    }

    /// The first start tree.
    pub fn start(&self) -> &Score {
        &self.start
    }

    /// Every start tree, with its name in a run folder: `start`, `start-2` and so on.
    pub fn starts(&self) -> impl Iterator<Item = (String, &Score)> {
        (1..).map(start_name).zip([&self.start].into_iter().chain(&self.other_starts))
    }

    /// In MAP-Elites, the filled cells.
    pub fn cells(&self) -> &[Cell] {
        &self.map
    }

    /// Where several roles evolve, each one's hall of fame.
    pub fn halls(&self) -> &[Hall] {
        &self.halls
    }

    /// The reference trees, with their names.
    pub fn references(&self) -> impl ExactSizeIterator<Item = (&str, &Score)> {
        self.references.iter().map(|reference| (reference.name.as_str(), &reference.score))
    }

    /// How many generations there were.
    pub fn generations(&self) -> usize {
        self.generations
    }

    /// The trials that the search and its confirmation took, without any pruning and the final scoring.
    pub fn trials(&self) -> u64 {
        self.cost.trials
    }

    /// The agent-steps of those trials.
    pub fn agent_steps(&self) -> u64 {
        self.cost.agent_steps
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
