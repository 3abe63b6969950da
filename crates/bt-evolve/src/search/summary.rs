//! The result of a search.

use bt_chromosome::Tree;
use serde::{Serialize, Serializer};

use super::closing::Results;
use super::scoring::Scoring;
use super::{LimitsOutcome, Search};
use crate::eval::{Cost, LimitCheck, Score};
use crate::experiment::{Preset, Want, start_name};

const VERSION: u32 = 1;

/// The result of a search: the winner, the start trees and the reference trees, all scored on the
/// same fresh seeds. It serializes as `summary.json`.
///
/// ```
/// # use bt_evolve::Summary;
/// fn show(summary: &Summary) {
///     let gain = summary.best().mean() - summary.start().mean();
///     println!("{gain:+.1} points in {} trials:\n{}", summary.trials(), summary.best().tree());
///     summary.warnings().for_each(|warning| eprintln!("warning: {warning}"));
/// }
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    version: u32,
    preset: Preset,
    seed: u64,
    generations: usize,
    resumed_from: Option<usize>,
    #[serde(flatten)]
    cost: Cost,
    pub(crate) failed_trials: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reached_target: bool,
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
    smaller: Vec<ScoreAndText>,
    map: Vec<Cell>,
    halls: Vec<Hall>,
    objectives: Vec<(String, Want)>,
    front: Vec<FrontPoint>,
    #[serde(flatten)]
    pub(crate) limits: LimitsOutcome,
}

/// How the best trees of a search did against its start trees. They played seeds that the search
/// had not used, with every agent running the same tree.
#[derive(Clone, Debug, Serialize)]
pub struct Confirmation {
    found_better: bool,
    seeds: usize,
    #[serde(flatten)]
    cost: Cost,
}

impl Confirmation {
    /// Whether a tree has beaten the start trees. If none has, the best start tree is the winner.
    pub fn found_better(&self) -> bool {
        self.found_better
    }

    /// The number of seeds on which the search's best tree was compared with the best start tree.
    pub fn seeds(&self) -> usize {
        self.seeds
    }

    /// The trials that the confirmation took. They are included in the [summary's
    /// count](Summary::trials).
    pub fn trials(&self) -> u64 {
        self.cost.trials
    }
}

/// The size of the winner before the pruning at the end of GP-BT, and what that pruning cost.
#[derive(Clone, Debug, Serialize)]
struct Pruned {
    nodes_before: usize,
    #[serde(flatten)]
    cost: Cost,
}

/// A filled cell of the map of MAP-Elites, with its elite scored on fresh seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub(super) place: Vec<usize>,
    pub(super) fresh_place: Option<Vec<usize>>,
    pub(super) values: Vec<f64>,
    #[serde(flatten)]
    pub(super) scored: ScoreAndText,
}

impl Cell {
    /// The cell in which the search kept the tree, as an index from 0 on each axis.
    pub fn place(&self) -> &[usize] {
        &self.place
    }

    /// The path of its tree's file in a run folder.
    pub fn file(&self) -> String {
        format!("map/{}.kdl", Vec::from_iter(self.place.iter().map(usize::to_string)).join("-"))
    }

    /// The cell that the tree falls in on fresh seeds, or `None` if a measure is not finite there.
    pub fn fresh_place(&self) -> Option<&[usize]> {
        self.fresh_place.as_deref()
    }

    /// Its tree's value on each axis, on fresh seeds.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The cell's tree, with its score on fresh seeds.
    pub fn score(&self) -> &Score {
        &self.scored.score
    }
}

/// A tree on the Pareto front of the objectives, with its score on fresh seeds.
#[derive(Clone, Debug, Serialize)]
pub struct FrontPoint {
    pub(super) number: usize,
    pub(super) values: Vec<f64>,
    pub(super) stderrs: Vec<Option<f64>>,
    #[serde(flatten)]
    pub(super) scored: ScoreAndText,
}

impl FrontPoint {
    /// The path of its tree's file in a run folder.
    pub fn file(&self) -> String {
        format!("front/{}.kdl", self.number)
    }

    /// Its tree's mean in each objective.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The standard error of each mean, where it has one.
    pub fn stderrs(&self) -> &[Option<f64>] {
        &self.stderrs
    }

    /// The tree, with its score.
    pub fn score(&self) -> &Score {
        &self.scored.score
    }
}

/// A role's hall of fame: how its champions do on fresh seeds against the other roles' champions,
/// from early eras to late ones.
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
    /// The era at whose end this tree was the best. Era 0 stands for the start tree.
    pub fn era(&self) -> usize {
        self.era
    }

    /// The champion's tree.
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
    /// The name of the role that the champions belong to.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// The era that each set of opponents comes from. 0 stands for the start trees.
    pub fn opponents(&self) -> &[usize] {
        &self.opponents
    }

    /// Up to six champions, spread evenly from the first era to the last.
    pub fn champions(&self) -> &[Champion] {
        &self.champions
    }
}

#[derive(Clone, Debug, Serialize)]
struct Best {
    #[serde(flatten)]
    scored: ScoreAndText,
    generation: usize,
    padding: Vec<usize>,
}

/// A score with the text of its tree.
#[derive(Clone, Debug, Serialize)]
pub(super) struct ScoreAndText {
    #[serde(flatten)]
    score: Score,
    tree: String,
}

impl From<&Score> for ScoreAndText {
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
        let (winner, cost) =
            (scores[0].tree(), search.state.cost() + search.wasted + closing.spent);
        let is_leader = closing.pruned.is_some() || search.state.top(0).first() == Some(winner);
        let generation = match verdict {
            Some(verdict) if !verdict.found_better => 0,
            Some(_) if !is_leader => search.history().len(),
            _ => search.state.progress.best_generation,
        };
        // A start tree that stays the winner is returned as it was given.
        let padding =
            if generation > 0 { search.state.main().padding_of(winner) } else { Vec::new() };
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
            failed_trials: search.failed_trials(),
            reached_target: search.has_reached_target(),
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
            best: Best { scored: (&scores[0]).into(), generation, padding },
            start: starts[0].clone(),
            other_starts: starts[1..].to_vec(),
            references: experiment.references().zip(references).map(reference).collect(),
            smaller: undominated(smaller.iter().filter(|score| score.keeps_limits(&starts[0]))),
            map: scoring.cells(search.state.main()),
            halls: scoring.halls(experiment),
            objectives: experiment.objectives(),
            front: scoring.front(search.state.main()),
            limits: LimitsOutcome::new(experiment, scores, search.state.findings(0).excesses),
        }
    }

    /// Whether the search ended because its best tree was known to reach `evolution.target`.
    pub fn reached_target(&self) -> bool {
        self.reached_target
    }

    /// The winner, with its score on fresh seeds.
    pub fn best(&self) -> &Score {
        &self.best.scored.score
    }

    /// The indices of the winner's nodes that change no behavior, and are there only because a fitness term
    /// pays for size.
    pub fn padding(&self) -> &[usize] {
        &self.best.padding
    }

    /// The Pareto front of score against size: trees that are smaller than the winner, the smallest
    /// first, each with a higher score than the one before. The paper's presets give none.
    pub fn smaller(&self) -> impl ExactSizeIterator<Item = &Score> {
        self.smaller.iter().map(|scored| &scored.score)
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

    /// The score of the first start tree.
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

    /// In `pareto`, the trees that keep the limits and of which none beats another on fresh seeds. They are in the order of
    /// the first objective's measure, the lowest first.
    pub fn front(&self) -> &[FrontPoint] {
        &self.front
    }

    /// How the winner stands to each limit of the fitness function, on fresh seeds.
    pub fn limits(&self) -> &[LimitCheck] {
        &self.limits.limits
    }

    /// If the winner breaks a limit: the pairs of terms whose limits seem to exclude each other. No tree was found to keep
    /// both, and the trees that do best on one break the other.
    pub fn conflicts(&self) -> &[[String; 2]] {
        &self.limits.conflicts
    }

    /// The terms with a limit that the winner breaks, and that no other tree was found to keep.
    pub fn never_kept(&self) -> &[String] {
        &self.limits.never_kept
    }

    /// Where several roles evolve, the hall of fame of each.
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

    /// How many [trials have failed](Search::failed_trials) because of a tree, in all parts of the run.
    pub fn failed_trials(&self) -> u64 {
        self.failed_trials
    }

    /// The agent-steps of the search and its confirmation.
    pub fn agent_steps(&self) -> u64 {
        self.cost.agent_steps
    }

    /// The wall-clock time since a [`Run`](crate::Run) was started or resumed.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }
}

/// Takes scores in the order of their trees' sizes, and keeps each one that beats all before it.
fn undominated<'a>(scores: impl Iterator<Item = &'a Score>) -> Vec<ScoreAndText> {
    let mut record = f64::NEG_INFINITY;
    let is_record = |score: &&Score| {
        let before = record;
        record = record.max(score.mean());
        record > before
    };
    scores.filter(is_record).map(ScoreAndText::from).collect()
}
