//! What the doctor's trials show. It serializes as the output of `--json`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bt_evolve::{Experiment, Outcome};
use serde::Serialize;
use statrs::statistics::Statistics;

use super::examination::{Examination, Played, Subject};

/// The report's trials are reckoned for a winner of this many nodes, and about as many other trees.
const REVIEWED_TREES: usize = 20;

#[derive(Serialize)]
pub(super) struct Findings {
    starts: bool,
    /// It is `None` for a game that is compiled in.
    pub startup_seconds: Option<f64>,
    pub trials: usize,
    /// The different causes of the trials that failed every time.
    pub failures: BTreeSet<String>,
    /// The nodes that are enough to make a trial fail.
    pub breaking_nodes: BTreeSet<String>,
    /// Whether one seed gave one outcome, and whether two seeds ever gave two.
    pub repeats: bool,
    pub seeds_differ: bool,
    pub claims_determinism: bool,
    /// The measures that had one value for all agents in all trials.
    pub constant_measures: BTreeMap<String, f64>,
    /// The measures that were NaN or infinite in some trial.
    pub invalid_measures: Vec<String>,
    /// The nodes that failed whenever they ran. It is `None` if the game reports no coverage.
    pub failing_nodes: Option<Vec<String>>,
    pub start_score: f64,
    /// The standard deviation of a trial's score from seed to seed, for the noisier of the two trees.
    pub score_deviation: f64,
    pub has_replay: bool,
    /// The median time of a trial.
    pub trial_seconds: f64,
    pub workers: usize,
    /// The trials of a whole run, with its final scoring and its report, if the budget tells them.
    pub budget_trials: Option<u64>,
    pub budget_seconds: Option<f64>,
}

impl Findings {
    pub(super) fn new(
        experiment: &Experiment,
        examination: &Examination,
        startup: Option<Duration>,
        threads: usize,
    ) -> Self {
        let (role, subjects) = (experiment.description().role(), &examination.subjects);
        let bits = |played: &Played| {
            let records = played.as_ref().ok()?.records(role.name()).flatten();
            Some(Vec::from_iter(records.map(|&value| (!value.is_nan()).then_some(value))))
        };
        let differ = |(one, other): (&Played, &Played)| {
            bits(one).zip(bits(other)).is_some_and(|(one, other)| one != other)
        };
        let outcomes = Vec::from_iter(examination.results().flatten());
        let values = |index: usize| {
            Vec::from_iter(
                outcomes
                    .iter()
                    .flat_map(|outcome| outcome.records(role.name()))
                    .filter_map(move |record| record.get(index).copied()),
            )
        };
        let measures = Vec::from_iter(
            role.measures()
                .names()
                .enumerate()
                .map(|(index, name)| (name.to_owned(), values(index))),
        );
        let constant = |(name, values): &(String, Vec<f64>)| {
            values
                .first()
                .filter(|first| values.iter().all(|value| value == *first))
                .map(|value| (name.clone(), *value))
        };
        let is_invalid =
            |(_, values): &&(String, Vec<f64>)| values.iter().any(|value| !value.is_finite());
        let scores = Vec::from_iter(subjects.iter().map(|subject| scores(experiment, subject)));
        let mut times = examination.times.clone();
        times.sort();
        let trial_seconds = times.get(times.len() / 2).map_or(0.0, Duration::as_secs_f64);
        let workers = threads.min(experiment.evolution().parallel_trials);
        let (budget_trials, budget_seconds) =
            budget(experiment, &outcomes, trial_seconds / workers as f64);
        Self {
            starts: true,
            startup_seconds: startup.map(|time| time.as_secs_f64()),
            trials: examination.results().count(),
            failures: examination
                .results()
                .filter_map(|played| Some(played.as_ref().err()?.to_string()))
                .collect(),
            breaking_nodes: examination
                .tours
                .iter()
                .filter(|(tour, played)| played.is_err() && tour.stops.len() == 1)
                .map(|(tour, _)| tour.stops[0].0.clone())
                .collect(),
            repeats: !subjects
                .iter()
                .flat_map(|subject| subject.first.iter().zip(&subject.again))
                .any(differ),
            seeds_differ: subjects
                .iter()
                .flat_map(|subject| subject.first.iter().zip(&subject.first[1..]))
                .any(differ),
            claims_determinism: experiment.description().is_deterministic(),
            constant_measures: measures.iter().filter_map(constant).collect(),
            invalid_measures: measures
                .iter()
                .filter(is_invalid)
                .map(|(name, _)| name.clone())
                .collect(),
            failing_nodes: failing_nodes(examination, role.name()),
            start_score: (&scores[0]).mean(),
            score_deviation: scores.iter().map(|scores| scores.std_dev()).fold(0.0, f64::max),
            has_replay: examination
                .filmed
                .as_ref()
                .is_ok_and(|outcome| outcome.replay().is_some_and(|replay| replay.frames() > 0)),
            trial_seconds,
            workers,
            budget_trials,
            budget_seconds,
        }
    }
}

/// The finite score on each seed.
fn scores(experiment: &Experiment, subject: &Subject) -> Vec<f64> {
    let role = experiment.description().role();
    let Ok(scorer) = experiment.fitness().scorer(role.measures()) else { return Vec::new() };
    let is_whole = |record: &&[f64]| record.len() == role.measures().names().len();
    let score = |outcome: &Outcome| {
        outcome
            .records(role.name())
            .filter(is_whole)
            .map(|record| scorer.score(record, subject.tree.size()))
            .mean()
    };
    subject.first.iter().flatten().map(score).filter(|score| score.is_finite()).collect()
}

fn failing_nodes(examination: &Examination, role: &str) -> Option<Vec<String>> {
    let (mut counts, mut has_coverage) = (BTreeMap::<&str, [u64; 2]>::new(), false);
    for (tour, played) in &examination.tours {
        let coverage = played.as_ref().ok().and_then(|outcome| outcome.coverage(role, 0));
        let Some(entries) = coverage.filter(|entries| entries.len() == tour.tree.size()) else {
            continue;
        };
        has_coverage = true;
        for (name, indices) in &tour.stops {
            let [tries, failures] = counts.entry(name).or_default();
            (*tries, *failures) = (
                tries.saturating_add(entries[indices[0]]),
                failures.saturating_add(entries[indices[1]]),
            );
        }
    }
    counts.retain(|_, [tries, failures]| *tries > 0 && failures >= tries);
    has_coverage.then(|| counts.into_keys().map(str::to_owned).collect())
}

/// Returns the trials and the seconds of a run in which one trial ends every `pace` seconds.
fn budget(experiment: &Experiment, outcomes: &[&Outcome], pace: f64) -> (Option<u64>, Option<f64>) {
    let (evolution, game) = (experiment.evolution(), experiment.description());
    let steps = outcomes.iter().map(|outcome| outcome.agent_steps() as f64).mean();
    let limits = [
        evolution.trials.map(|trials| trials as f64),
        evolution.agent_steps.filter(|_| steps > 0.0).map(|most| most as f64 / steps),
        evolution.minutes.filter(|_| pace > 0.0).map(|minutes| 60.0 * minutes / pace),
    ];
    let seeds = |given: usize| if game.is_deterministic() { given.min(2) } else { given };
    let scored = 1 + experiment.starts().len() + experiment.references().len();
    let closing = game.cases().len()
        * (scored * seeds(evolution.final_trials)
            + REVIEWED_TREES * seeds(evolution.report_trials));
    let trials =
        limits.into_iter().flatten().reduce(f64::min).map(|searching| searching + closing as f64);
    (trials.map(|trials| trials as u64), trials.map(|trials| trials * pace))
}
