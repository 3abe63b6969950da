//! Plays a run on a background thread. The run can be paused and stopped, and suggests trees as it goes.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_evolve::{Cell, Driver, Error, GameLog, Generation, Run, Search, Summary, Want};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lock;
use super::setup::Setup;
use crate::report::page;

/// Suggestions are limited to this rate, because scoring each takes time from the search.
const SUGGEST_EVERY: Duration = Duration::from_secs(2);
/// The most generations that the page's chart gets.
const MAX_POINTS: usize = 400;
/// The most elites of a MAP-Elites run that are suggested.
const MAX_ELITES: usize = 24;

/// What the designer wants the run to do.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Control {
    #[default]
    Run,
    Pause,
    Stop,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    #[default]
    Running,
    Paused,
    /// The confirmation, the final scoring and the report.
    Finishing,
    Over,
}

/// What the run's thread shares with the server.
#[derive(Default)]
struct Status {
    control: Control,
    phase: Phase,
    progress: f64,
    history: Vec<Generation>,
    /// The trials of the generations, and once the search is over those of its confirmation too.
    trials: u64,
    /// Suggestions that the project has not collected yet, with their names.
    found: Vec<(String, Tree)>,
    found_better: Option<bool>,
    conflicts: Vec<[String; 2]>,
    warnings: Vec<String>,
    /// Once the run is over: the page of its report, or an error message.
    result: Option<Result<String, String>>,
}

/// A handle to a run. The run's own thread has a clone of it.
#[derive(Clone)]
pub(super) struct Evolution {
    /// The run's folder, relative to the project's.
    name: String,
    objectives: Vec<(String, Want)>,
    status: Arc<Mutex<Status>>,
    control_changed: Arc<Condvar>,
}

impl Evolution {
    pub(super) fn start(
        setup: Arc<Setup>,
        driver: Driver,
        run: Run,
        folder: PathBuf,
        name: String,
    ) -> Self {
        let evolution = Self {
            name,
            objectives: run.search().experiment().objectives(),
            status: Arc::default(),
            control_changed: Arc::default(),
        };
        let worker = evolution.clone();
        std::thread::spawn(move || {
            let result =
                worker.play(&setup, &driver, run, &folder).map_err(|error| format!("{error:#}"));
            setup.log.iter().for_each(GameLog::close_file);
            let mut status = lock(&worker.status);
            (status.result, status.phase) = (Some(result), Phase::Over);
        });
        evolution
    }

    pub(super) fn is_over(&self) -> bool {
        lock(&self.status).phase == Phase::Over
    }

    pub(super) fn control(&self, control: Control) {
        let mut status = lock(&self.status);
        if status.control != Control::Stop {
            status.control = control;
        }
        self.control_changed.notify_one();
    }

    /// Returns the trees that the run has suggested since the last call, with their names.
    pub(super) fn take_found(&self) -> Vec<(String, Tree)> {
        let found = std::mem::take(&mut lock(&self.status).found);
        found.into_iter().map(|(name, tree)| (format!("{}: {name}", self.name), tree)).collect()
    }

    pub(super) fn page(&self) -> Option<String> {
        lock(&self.status).result.clone()?.ok()
    }

    pub(super) fn view(&self) -> Value {
        let status = lock(&self.status);
        let is_stopping = status.control == Control::Stop && status.phase != Phase::Over;
        let stride = status.history.len().div_ceil(MAX_POINTS).max(1);
        json!({
            "folder": self.name,
            "objectives": self.objectives,
            "conflicts": status.conflicts,
            "phase": if is_stopping { Phase::Finishing } else { status.phase },
            "progress": status.progress,
            "generations": Vec::from_iter(status.history.iter().rev().step_by(stride).rev()),
            "trials": status.trials,
            "found_better": status.found_better,
            "warnings": status.warnings,
            "error": status.result.as_ref().and_then(|result| result.as_ref().err()),
            "has_report": matches!(status.result, Some(Ok(_))),
        })
    }

    /// Plays the run to its end, and returns the page of its report.
    fn play(
        &self,
        setup: &Setup,
        driver: &Driver,
        mut run: Run,
        folder: &Path,
    ) -> Result<String, Error> {
        let (mut suggester, mut is_stopped) = (Suggester::default(), false);
        loop {
            driver.run_with(&*setup.world, &mut run, |run| {
                let control = self.publish(run, suggester.suggest(run, SUGGEST_EVERY));
                let goes_on = control == Control::Run || is_stopped || run.summary().is_some();
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            self.publish(&run, suggester.suggest(&run, Duration::ZERO));
            if let Some(report) = run.report() {
                return page::write_for_run(folder, report).map(|_| page::render(report));
            }
            run.save()?;
            let mut status = lock(&self.status);
            while status.control == Control::Pause {
                status.phase = Phase::Paused;
                status = self.control_changed.wait(status).unwrap_or_else(PoisonError::into_inner);
            }
            (status.phase, is_stopped) = (Phase::Running, status.control == Control::Stop);
            if is_stopped {
                run.stop();
            }
        }
    }

    /// Brings the status up to date, and returns what the designer wants.
    fn publish(&self, run: &Run, found: Vec<(String, Tree)>) -> Control {
        let (search, status) = (run.search(), &mut *lock(&self.status));
        status.found.extend(found);
        status.history.extend(&search.history()[status.history.len()..]);
        let trials_so_far = status.history.last().map_or(0, |last| last.trials);
        status.trials = run.summary().map_or(trials_so_far, Summary::trials);
        (status.progress, status.found_better) = (search.progress(), search.found_better());
        status.conflicts =
            run.summary().map(|summary| summary.conflicts().to_vec()).unwrap_or_default();
        status.warnings = run.warnings().collect();
        if search.confirming().or(search.scoring()).is_some() {
            status.phase = Phase::Finishing;
        }
        status.control
    }
}

/// Picks the trees of a run that are shown to the designer.
#[derive(Default)]
struct Suggester {
    /// The best tree when it was last looked at, and when that was.
    last: Option<(Tree, Instant)>,
    is_done: bool,
}

impl Suggester {
    /// Suggests a new best tree at most once in each `interval`, and the final trees when the search is over.
    fn suggest(&mut self, run: &Run, interval: Duration) -> Vec<(String, Tree)> {
        if let Some(summary) = run.summary() {
            let was_done = std::mem::replace(&mut self.is_done, true);
            return if was_done { Vec::new() } else { final_trees(run.search(), summary) };
        }
        if self.last.as_ref().is_none_or(|(_, at)| at.elapsed() >= interval)
            && let Some(best) = run.search().top().into_iter().next()
            && self.last.replace((best.clone(), Instant::now())).is_none_or(|(old, _)| old != best)
        {
            return vec![(format!("generation {}", run.search().history().len()), best)];
        }
        Vec::new()
    }
}

/// The most important tree comes last, because the newest suggestion is scored first and names a duplicate.
fn final_trees(search: &Search, summary: &Summary) -> Vec<(String, Tree)> {
    let mut elites = Vec::from_iter(summary.cells().iter().map(Cell::score));
    elites.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
    let mut found = Vec::new();
    let mut add = |kind: &str, trees: Vec<&Tree>| {
        found.extend((1..).zip(trees).map(|(rank, tree)| (format!("{kind} {rank}"), tree.clone())));
    };
    add("variant", elites.iter().take(MAX_ELITES).map(|score| score.tree()).collect());
    add("smaller", summary.smaller().map(|score| score.tree()).collect());
    add("runner-up", search.top().iter().skip(1).collect());
    add("front", summary.front().iter().map(|point| point.score().tree()).collect());
    // A start tree that stays the winner is already known under its own name.
    if search.found_better() != Some(false) {
        let winner = summary.best().tree();
        let on_front = summary.front().iter().position(|point| point.score().tree() == winner);
        let name = on_front
            .map_or("winner".to_owned(), |index| format!("front {}, the winner", index + 1));
        found.push((name, winner.clone()));
    }
    found
}
