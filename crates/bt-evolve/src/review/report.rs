//! All that a report shows, as plain data.

use bt_chromosome::{Diagnostic, Library, Source};
use bt_world::replay::MAX_FRAMES;
use bt_world::{Cast, Replay, Trial};
use fitness_events::Term;
use serde::{Deserialize, Serialize};

use super::drawing::Drawing;
use super::warnings::{self, Warning};
use crate::eval::Score;
use crate::experiment::{Axis, Experiment, Preset};
use crate::search::{Generation, Hall, Search, Summary};

const VERSION: u32 = 1;

/// Of a longer run, only so many generations are kept for each role, evenly spread.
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
    run: Option<Chronicle>,
    map: Option<Map>,
    halls: Vec<Ladder>,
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

/// A scored tree. What is not finite is `None`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    name: String,
    kind: Kind,
    pub drawing: Drawing,
    score: Option<Estimate>,
    held_out: Option<Estimate>,
    /// For each case.
    trials: usize,
    points: Vec<Option<f64>>,
    measures: Vec<Option<Estimate>>,
    /// The measures that tell it from the winner and from the other good trees.
    differs_in: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Winner,
    Start,
    Reference,
    /// One of the trees of an evaluation.
    Given,
    /// Another good tree of the search.
    Other,
}

/// A replay with the trees that ran in it, as a report plays it. It is there to be serialized.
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
    seats: Vec<usize>,
}

/// The course of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chronicle {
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

/// A hall of fame.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Ladder {
    role: String,
    opponents: Vec<usize>,
    champions: Vec<Rung>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rung {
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
        let fits = |own: &Entry| {
            (own.points.len(), own.measures.len()) == (report.terms.len(), report.measures.len())
        };
        let is_endless = report.recordings.iter().any(|own| own.replay.frames() > MAX_FRAMES);
        if is_endless || report.trees.is_empty() || !report.trees.iter().all(fits) {
            let error = Diagnostic::error("the report is damaged: its parts do not fit together");
            return Err(error.at(source.location(0)));
        }
        Ok(report)
    }

    /// One without trees yet. `scores` are those that its warnings go by.
    pub(super) fn new(experiment: &Experiment, scores: &[&Score]) -> Self {
        let (world, fitness) = (experiment.description(), experiment.fitness());
        let measures = world.role().measures();
        let is_of_trial = |name| measures.key(name).is_some_and(|key| measures.is_of_trial(key));
        let named = |((name, term), warning): ((&str, &Term), _)| NamedTerm {
            name: name.to_owned(),
            term: term.clone(),
            warning,
        };
        Self {
            version: VERSION,
            role: world.role().name().to_owned(),
            seed: experiment.evolution().seed,
            is_exact: world.is_deterministic(),
            cases: world
                .cases()
                .iter()
                .map(|c| NamedCase { name: c.name().to_owned(), is_held_out: c.is_held_out() })
                .collect(),
            opponents: experiment.other_roles().map(str::to_owned).collect(),
            terms: fitness.terms().zip(warnings::find(fitness, scores)).map(named).collect(),
            measures: measures
                .names()
                .map(|name| NamedMeasure { name: name.to_owned(), is_of_trial: is_of_trial(name) })
                .collect(),
            trees: Vec::new(),
            recordings: Vec::new(),
            run: None,
            map: None,
            halls: Vec::new(),
        }
    }

    pub(super) fn add_run(
        &mut self,
        experiment: &Experiment,
        summary: &Summary,
        chronicle: Chronicle,
        different: Vec<(&Score, Vec<usize>)>,
    ) {
        let other = |name: &str, score| Entry::new(experiment, name, Kind::Other, score);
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
        self.halls = summary.halls().iter().map(|hall| Ladder::new(experiment, hall)).collect();
        self.run = Some(chronicle);
    }
}

impl Estimate {
    pub(super) fn new(mean: f64, stderr: Option<f64>) -> Option<Self> {
        Some(Self { mean: finite(mean)?, stderr: stderr.and_then(finite) })
    }

    fn of(score: &Score) -> Option<Self> {
        Self::new(score.mean(), score.stderr())
    }
}

impl Entry {
    pub(super) fn new(experiment: &Experiment, name: &str, kind: Kind, score: &Score) -> Self {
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
        }
    }
}

fn library<'a>(experiment: &'a Experiment, role: &str) -> &'a Library {
    let world = experiment.description();
    world.find_role(role).unwrap_or(world.role()).library()
}

impl Recording {
    /// The replay of one of an experiment's trials, under a name.
    pub fn new(experiment: &Experiment, name: &str, trial: &Trial, replay: &Replay) -> Self {
        let drawn = |cast: &Cast| DrawnCast {
            role: cast.role().to_owned(),
            trees: cast
                .trees()
                .iter()
                .map(|t| Drawing::new(library(experiment, cast.role()), t))
                .collect(),
            seats: cast.seats().to_vec(),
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

impl Chronicle {
    pub(super) fn new(search: &Search, summary: &Summary) -> Self {
        let (experiment, history) = (search.experiment(), search.history());
        let roles = Vec::from_iter(experiment.evolving_roles().map(str::to_owned));
        let stride = history.len().div_ceil(MOST_GENERATIONS * roles.len()).max(1);
        let mut generations = Vec::from_iter(history.iter().rev().step_by(stride).copied());
        generations.reverse();
        let (preset, best_generation) = (experiment.evolution().preset, summary.best_generation());
        let found_better = search.found_better();
        Self {
            preset,
            roles,
            generations,
            best_generation,
            found_better,
            trials: Some(summary.trials()),
        }
    }
}

impl Ladder {
    fn new(experiment: &Experiment, hall: &Hall) -> Self {
        let champions = hall.champions().iter().map(|own| Rung {
            era: own.era(),
            drawing: Drawing::new(library(experiment, hall.role()), own.tree()),
            scores: own.scores().iter().map(Estimate::of).collect(),
        });
        let (role, opponents) = (hall.role().to_owned(), hall.opponents().to_vec());
        Self { role, opponents, champions: champions.collect() }
    }
}
