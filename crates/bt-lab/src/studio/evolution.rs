//! Plays a run on a background thread. The run can be paused and stopped. What it finds is read from its folder.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use bt_evolve::{Driver, Error, GameLog, Run};
use serde::{Deserialize, Serialize};

use super::lock;
use super::setup::Setup;
use crate::report::page;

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
pub(super) enum Phase {
    #[default]
    Running,
    Paused,
    /// The confirmation, the final scoring and the report.
    Finishing,
    Over,
}

/// What the run's thread shares with the server.
#[derive(Clone, Default, Serialize)]
pub(super) struct Status {
    /// The run's folder, relative to the project's.
    pub folder: String,
    #[serde(skip)]
    control: Control,
    pub phase: Phase,
    progress: f64,
    warnings: Vec<String>,
    error: Option<String>,
}

/// A handle to a run. The run's own thread has a clone of it.
#[derive(Clone)]
pub(super) struct Evolution {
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
        let status = Arc::new(Mutex::new(Status { folder: name, ..Status::default() }));
        let evolution = Self { status, control_changed: Arc::default() };
        let worker = evolution.clone();
        std::thread::spawn(move || {
            let error = worker.play(&setup, &driver, run, &folder).err();
            setup.log.iter().for_each(GameLog::close_file);
            let mut status = lock(&worker.status);
            (status.error, status.phase) = (error.map(|error| format!("{error:#}")), Phase::Over);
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

    pub(super) fn status(&self) -> Status {
        let status = lock(&self.status).clone();
        let is_stopping = status.control == Control::Stop && status.phase != Phase::Over;
        if is_stopping { Status { phase: Phase::Finishing, ..status } } else { status }
    }

    /// Plays the run to its end, and writes the page of its report.
    fn play(
        &self,
        setup: &Setup,
        driver: &Driver,
        mut run: Run,
        folder: &Path,
    ) -> Result<(), Error> {
        let mut is_stopped = false;
        loop {
            driver.run_with(&*setup.world, &mut run, |run| {
                let goes_on =
                    self.publish(run) == Control::Run || is_stopped || run.summary().is_some();
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            self.publish(&run);
            if let Some(report) = run.report() {
                return page::write_for_run(folder, report).map(drop);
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
    fn publish(&self, run: &Run) -> Control {
        let (search, status) = (run.search(), &mut *lock(&self.status));
        (status.progress, status.warnings) = (search.progress(), run.warnings().collect());
        if search.confirming().or(search.scoring()).is_some() {
            status.phase = Phase::Finishing;
        }
        status.control
    }
}
