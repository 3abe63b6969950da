//! All that a report shows, as plain data.

use bt_chromosome::Library;
use bt_files::{Diagnostic, Source};
use bt_world::replay::MAX_FRAMES;
use bt_world::{Case, Cast, Replay, Trial};
use fitness_events::Term;
use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use super::warnings::{self, Warning};
use crate::eval::{LimitCheck, Score};
use crate::experiment::{Axis, Experiment, Preset, Want};
use crate::search::{Generation, Hall, Search, Summary};
use crate::stats::Moments;

const VERSION: u32 = 1;

/// Of a longer run, only this many generations are kept for each role, evenly spread.
const MOST_GENERATIONS: usize = 2000;

/// All that a report shows. It serializes as `report.json`, from which `bt-lab` makes the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    version: u32,
    role: String,
    seed: u64,
    is_exact: bool,
    cases: Vec<NamedCase>,
    /// The other roles that run trees.
    opponents: Vec<String>,
    terms: Vec<NamedTerm>,
    measures: Vec<NamedMeasure>,
    pub(super) trees: Vec<Entry>,
    pub(super) recordings: Vec<Recording>,
    run: Option<SearchHistory>,
    map: Option<Map>,
    halls: Vec<HallOfFame>,
    /// The index of the winner, or else of the best of the trees.
    #[serde(default)]
    pub(super) leader: Option<usize>,
    #[serde(default)]
    front: Option<Front>,
    #[serde(default)]
    conflicts: Vec<[String; 2]>,
    #[serde(default)]
    never_kept: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct NamedCase {
    name: String,
    is_held_out: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct NamedMeasure {
    name: String,
    is_of_trial: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct NamedTerm {
    name: String,
    term: Term,
    warning: Option<Warning>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Estimate {
    mean: f64,
    stderr: Option<f64>,
}

/// A scored tree. A figure that is not finite is `None`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    name: String,
    kind: Kind,
    pub drawing: Drawing,
    score: Option<Estimate>,
    held_out: Option<Estimate>,
    /// The number of trials in each case.
    trials: usize,
    points: Vec<Option<f64>>,
    measures: Vec<Option<Estimate>>,
    /// The indices of the measures that set it apart from the winner and from the other good trees.
    differs_in: Vec<usize>,
    #[serde(default)]
    limits: Vec<LimitCheck>,
    /// How far it is behind the report's leader on the same seeds.
    #[serde(default)]
    pub behind: Option<Estimate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Winner,
    Start,
    Reference,
    /// The search's best tree of a size below the winner's.
    Smaller,
    /// One of the trees of an evaluation.
    Given,
    /// Another good tree of the search.
    Other,
}

/// A replay with the trees that ran in it, as a report plays it. Serialize it to pass it to a page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    name: String,
    seed: u64,
    case: String,
    casts: Vec<DrawnCast>,
    replay: Replay,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DrawnCast {
    role: String,
    trees: Vec<Drawing>,
    #[serde(rename = "seats")]
    tree_indices: Vec<usize>,
}

/// The course of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SearchHistory {
    preset: Preset,
    roles: Vec<String>,
    generations: Vec<Generation>,
    best_generation: usize,
    /// Whether the winner has beaten the start trees. `None` without a confirmation.
    #[serde(default)]
    found_better: Option<bool>,
    /// The trials of the search and its confirmation.
    #[serde(default)]
    trials: Option<u64>,
    /// Where a generation's best score is only its luckiest: some generations, each with the score of the best tree so far on
    /// fresh seeds.
    #[serde(default)]
    pub milestones: Vec<(usize, Estimate)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Map {
    axes: Vec<Axis>,
    cells: Vec<MapCell>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct MapCell {
    place: Vec<usize>,
    fresh_place: Option<Vec<usize>>,
    values: Vec<Option<f64>>,
    tree: Entry,
}

/// The Pareto front. Each tree has a recording of its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Front {
    /// The name of each objective's measure, and what is wanted of it.
    objectives: Vec<(String, Want)>,
    trees: Vec<Entry>,
}

/// A role's champions, with their scores against each set of opponents.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct HallOfFame {
    role: String,
    opponents: Vec<usize>,
    champions: Vec<DrawnChampion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DrawnChampion {
    era: usize,
    drawing: Drawing,
    scores: Vec<Option<Estimate>>,
}

fn finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number)
}

impl Report {
    /// Reads a report from JSON.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        let report: Self = source.parse_stored("report", VERSION)?;
        let fits = |entry: &Entry| {
            (entry.points.len(), entry.measures.len())
                == (report.terms.len(), report.measures.len())
        };
        let is_endless =
            report.recordings.iter().any(|recording| recording.replay.frames() > MAX_FRAMES);
        if is_endless || report.trees.is_empty() || !report.trees.iter().all(fits) {
            let error = Diagnostic::error("the report is damaged: its parts do not fit together");
            return Err(error.at(source.location(0)));
        }
        Ok(report)
    }

    /// The seed of the experiment.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Makes a report that has no trees yet. Its warnings about fitness terms are based on
    /// `scores`.
    pub(super) fn new(experiment: &Experiment, scores: &[&Score]) -> Self {
        let (world, fitness) = (experiment.description(), experiment.fitness());
        let measures = world.role().measures();
        let term = |((name, term), warning): ((&str, &Term), _)| NamedTerm {
            name: name.to_owned(),
            term: term.clone(),
            warning,
        };
        let case = |case: &Case| NamedCase {
            name: case.name().to_owned(),
            is_held_out: case.is_held_out(),
        };
        let measure = |name: &str| NamedMeasure {
            name: name.to_owned(),
            is_of_trial: measures.key(name).is_some_and(|key| measures.is_of_trial(key)),
        };
        Self {
            version: VERSION,
            role: world.role().name().to_owned(),
            seed: experiment.evolution().seed,
            is_exact: world.is_deterministic(),
            cases: world.cases().iter().map(case).collect(),
            opponents: experiment.other_roles().map(str::to_owned).collect(),
            terms: fitness.terms().zip(warnings::find(fitness, scores)).map(term).collect(),
            measures: measures.names().map(measure).collect(),
            trees: Vec::new(),
            recordings: Vec::new(),
            run: None,
            map: None,
            halls: Vec::new(),
            leader: None,
            front: None,
            conflicts: Vec::new(),
            never_kept: Vec::new(),
        }
    }

    pub(super) fn add_run(
        &mut self,
        experiment: &Experiment,
        summary: &Summary,
        history: SearchHistory,
        different: Vec<(&Score, Vec<usize>)>,
    ) {
        let other = |name: &str, score| {
            Entry::new(experiment, name, Kind::Other, score, Some(summary.start()))
        };
        for (number, (score, differs_in)) in (1..).zip(different) {
            self.trees.push(Entry { differs_in, ..other(&format!("alternative {number}"), score) });
        }
        let cells = summary.cells().iter().map(|cell| MapCell {
            place: cell.place().to_vec(),
            fresh_place: cell.fresh_place().map(<[usize]>::to_vec),
            values: cell.values().iter().copied().map(finite).collect(),
            tree: other(&cell.file(), cell.score()),
        });
        let axes = experiment.evolution().axes.clone();
        self.map = (!axes.is_empty()).then(|| Map { axes, cells: cells.collect() });
        self.halls = summary.halls().iter().map(|hall| HallOfFame::new(experiment, hall)).collect();
        let objectives = experiment.objectives();
        let trees =
            summary.front().iter().map(|point| other(&point.file(), point.score())).collect();
        self.front = (!objectives.is_empty()).then_some(Front { objectives, trees });
        (self.conflicts, self.never_kept) =
            (summary.conflicts().to_vec(), summary.never_kept().to_vec());
        self.run = Some(history);
    }
}

impl Estimate {
    pub(super) fn new(mean: f64, stderr: Option<f64>) -> Option<Self> {
        Some(Self { mean: finite(mean)?, stderr: stderr.and_then(finite) })
    }

    /// How far one tree is ahead of another, seed by seed.
    pub(super) fn of_lead(one: &Score, other: &Score) -> Option<Self> {
        let leads = Moments::from_iter(
            one.samples().zip(other.samples()).map(|(one, other)| one.score - other.score),
        );
        Self::new(
            one.mean() - other.mean(),
            if one.is_exact() { Some(0.0) } else { leads.standard_error() },
        )
    }

    pub(super) fn of(score: &Score) -> Option<Self> {
        Self::new(score.mean(), score.stderr())
    }
}

impl Entry {
    /// `start` is the score of the start tree, which limits may refer to.
    pub(super) fn new(
        experiment: &Experiment,
        name: &str,
        kind: Kind,
        score: &Score,
        start: Option<&Score>,
    ) -> Self {
        let measures =
            score.measures.iter().map(|(_, all)| Estimate::new(all.mean()?, all.standard_error()));
        Self {
            name: name.to_owned(),
            kind,
            drawing: Drawing::with_padding(experiment, score.tree()),
            score: Estimate::of(score),
            held_out: score.held_out().and_then(Estimate::of),
            trials: score.samples().len(),
            points: score.terms().map(|(_, points)| finite(points)).collect(),
            measures: measures.collect(),
            differs_in: Vec::new(),
            limits: score.limits(start),
            behind: None,
        }
    }
}

fn library<'a>(experiment: &'a Experiment, role: &str) -> &'a Library {
    let world = experiment.description();
    world.find_role(role).unwrap_or(world.role()).library()
}

impl Recording {
    /// Bundles the replay of one of an experiment's trials with that trial's trees, under a name.
    pub fn new(experiment: &Experiment, name: &str, trial: &Trial, replay: &Replay) -> Self {
        let drawn = |cast: &Cast| {
            let draw = |tree| Drawing::new(library(experiment, cast.role()), tree);
            let (role, tree_indices) = (cast.role().to_owned(), cast.tree_indices().to_vec());
            DrawnCast { role, trees: cast.trees().iter().map(draw).collect(), tree_indices }
        };
        Self {
            name: name.to_owned(),
            seed: trial.seed(),
            case: trial.case().to_owned(),
            casts: trial.casts().iter().map(drawn).collect(),
            replay: replay.clone(),
        }
    }
}

impl SearchHistory {
    pub(super) fn new(search: &Search, summary: &Summary) -> Self {
        let (experiment, history) = (search.experiment(), search.history());
        let roles = Vec::from_iter(experiment.evolving_roles().map(str::to_owned));
        let stride = history.len().div_ceil(MOST_GENERATIONS * roles.len()).max(1);
        let mut generations = Vec::from_iter(history.iter().rev().step_by(stride).copied());
        generations.reverse();
        let (preset, best_generation) = (experiment.evolution().preset, summary.best_generation());
        let (found_better, trials) = (search.found_better(), Some(summary.trials()));
        Self {
            preset,
            roles,
            generations,
            best_generation,
            found_better,
            trials,
            milestones: Vec::new(),
        }
    }
}

impl HallOfFame {
    fn new(experiment: &Experiment, hall: &Hall) -> Self {
        let champions = hall.champions().iter().map(|champion| DrawnChampion {
            era: champion.era(),
            drawing: Drawing::new(library(experiment, hall.role()), champion.tree()),
            scores: champion.scores().iter().map(Estimate::of).collect(),
        });
        let (role, opponents) = (hall.role().to_owned(), hall.opponents().to_vec());
        Self { role, opponents, champions: champions.collect() }
    }
}
