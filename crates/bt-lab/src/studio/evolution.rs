//! A run on a thread of its own, which can be paused and stopped, and suggests trees as it goes.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_evolve::{Driver, Error, Experiment, Generation, Run};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lock;
use super::setup::Setup;
use crate::report::page;

/// Each suggestion is scored, which takes time from the search.
const SUGGEST_EVERY: Duration = Duration::from_secs(2);
const MAX_POINTS: usize = 400;
/// Of the cells of a map.
const MAX_CELLS: usize = 24;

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
    /// The confirmation, the final scores and the report.
    Finishing,
    Over,
}

#[derive(Default)]
struct Status {
    control: Control,
    phase: Phase,
    progress: f64,
    history: Vec<Generation>,
    found: Vec<(String, Tree)>,
    found_better: Option<bool>,
    warnings: Vec<String>,
    error: Option<String>,
    page: Option<String>,
}

pub(super) struct Evolution {
    /// That of its folder.
    name: String,
    shared: Arc<(Mutex<Status>, Condvar)>,
}

impl Evolution {
    pub(super) fn start(
        setup: Arc<Setup>,
        experiment: Experiment,
        (folder, name): (PathBuf, String),
    ) -> Result<Self, Error> {
        let (run, driver) = (Run::start(&folder, experiment)?, Driver::new(0)?);
        let own = Self { name: name.clone(), shared: Arc::default() };
        let mut worker =
            Worker { name, shared: own.shared.clone(), last: None, has_summed_up: false };
        std::thread::spawn(move || {
            let page = worker.drive(&setup, &driver, run, folder);
            let mut status = lock(&worker.shared.0);
            status.error = page.as_ref().err().map(|error| format!("{error:#}"));
            (status.page, status.phase) = (page.ok(), Phase::Over);
        });
        Ok(own)
    }

    pub(super) fn is_over(&self) -> bool {
        lock(&self.shared.0).phase == Phase::Over
    }

    pub(super) fn control(&self, control: Control) {
        let mut status = lock(&self.shared.0);
        if status.control != Control::Stop {
            status.control = control;
        }
        self.shared.1.notify_one();
    }

    /// The trees that it has found since the last call, with their names.
    pub(super) fn take_found(&self) -> Vec<(String, Tree)> {
        std::mem::take(&mut lock(&self.shared.0).found)
    }

    pub(super) fn page(&self) -> Option<String> {
        lock(&self.shared.0).page.clone()
    }

    pub(super) fn view(&self) -> Value {
        let Status {
            control, phase, progress, history, found_better, warnings, error, page, ..
        } = &*lock(&self.shared.0);
        let is_stopping = *control == Control::Stop && *phase != Phase::Over;
        let points = history.iter().rev().step_by(history.len().div_ceil(MAX_POINTS).max(1)).rev();
        json!({
            "folder": self.name,
            "phase": if is_stopping { Phase::Finishing } else { *phase },
            "progress": progress,
            "generations": Vec::from_iter(points),
            "found_better": found_better,
            "warnings": warnings,
            "error": error,
            "has_report": page.is_some(),
        })
    }
}

struct Worker {
    name: String,
    shared: Arc<(Mutex<Status>, Condvar)>,
    /// The leader that was last suggested, and when.
    last: Option<(Tree, Instant)>,
    has_summed_up: bool,
}

impl Worker {
    /// Returns the page of the report.
    fn drive(
        &mut self,
        setup: &Setup,
        driver: &Driver,
        mut run: Run,
        folder: PathBuf,
    ) -> Result<String, Error> {
        let mut is_stopped = false;
        loop {
            driver.run_with(&*setup.world, &mut run, |run| {
                match self.publish(run, SUGGEST_EVERY) {
                    Control::Pause | Control::Stop if !is_stopped && run.summary().is_none() => {
                        ControlFlow::Break(())
                    }
                    _ => ControlFlow::Continue(()),
                }
            })?;
            if let Some(report) = run.report() {
                page::write_for_run(&folder, report)?;
                return Ok(page::render(report));
            }
            run.save()?;
            self.publish(&run, Duration::ZERO);
            let mut status = lock(&self.shared.0);
            while status.control == Control::Pause {
                status.phase = Phase::Paused;
                status = self.shared.1.wait(status).unwrap_or_else(PoisonError::into_inner);
            }
            (status.phase, is_stopped) = (Phase::Running, status.control == Control::Stop);
            if is_stopped {
                run.stop();
            }
        }
    }

    /// Suggests a new leader, unless the last was suggested within `rest`.
    fn publish(&mut self, run: &Run, rest: Duration) -> Control {
        let (search, name, mut found) = (run.search(), &self.name, Vec::new());
        if let Some(summary) = run.summary().filter(|_| !self.has_summed_up) {
            self.has_summed_up = true;
            // The last to come is the first to be scored, and gives a tree its name.
            let mut cells = Vec::from_iter(summary.cells().iter().map(|cell| cell.score()));
            cells.sort_by(|one, other| other.mean().total_cmp(&one.mean()));
            let cells = (1..)
                .zip(cells)
                .take(MAX_CELLS)
                .map(|(n, own)| (format!("variant {n}"), own.tree().clone()));
            let smaller = (1..)
                .zip(summary.smaller())
                .map(|(n, own)| (format!("smaller {n}"), own.tree().clone()));
            let others = (1..)
                .zip(search.top().into_iter().skip(1))
                .map(|(n, own)| (format!("runner-up {n}"), own));
            // A start tree that stays is known already, under a name of its own.
            let winner = Some(("winner".into(), summary.best().tree().clone()));
            let winner = winner.filter(|_| search.found_better() != Some(false));
            found.extend(cells.chain(smaller).chain(others).chain(winner));
        } else if !self.has_summed_up
            && self.last.as_ref().is_none_or(|(_, at)| at.elapsed() >= rest)
            && let Some(leader) = search.top().into_iter().next()
        {
            let last = self.last.replace((leader.clone(), Instant::now()));
            let is_new = last.is_none_or(|(last, _)| last != leader);
            found
                .extend(is_new.then(|| (format!("generation {}", search.history().len()), leader)));
        }
        let mut status = lock(&self.shared.0);
        status.found.extend(found.into_iter().map(|(own, tree)| (format!("{name}: {own}"), tree)));
        let known = status.history.len();
        status.history.extend(&search.history()[known..]);
        status.progress = search.progress();
        (status.found_better, status.warnings) = (search.found_better(), run.warnings().collect());
        if search.confirming().or(search.scoring()).is_some() {
            status.phase = Phase::Finishing;
        }
        status.control
    }
}
