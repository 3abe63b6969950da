//! A search, a run, an evaluation or a breeding behind one Python class. The package's `Search`, `evolve` and
//! `evaluate` are built on it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bt_evolve::{
    Ask, AskTell, Breeding, Error, Evaluation, Executor, Failure, Run, Search, Specimen, TrialId,
};
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{error, of_search};
use crate::experiment::Experiment;
use crate::settings::from_json;
use crate::tree::Tree;
use crate::trial::{Outcome, Trial};
use crate::workers::PoolWorkers;
use crate::world::World;

/// How often an executor plays a failed trial again, unless the call or the experiment says otherwise.
const RETRIES: u32 = 2;

enum Kind {
    Run(Box<Run>),
    Search(Box<Search>),
    Evaluation(Box<Evaluation>),
    Breeding(Box<Breeding>),
}

impl Kind {
    fn trials(&mut self) -> &mut dyn AskTell {
        match self {
            Self::Run(run) => &mut **run,
            Self::Search(search) => &mut **search,
            Self::Evaluation(evaluation) => &mut **evaluation,
            Self::Breeding(breeding) => &mut **breeding,
        }
    }

    fn progress(&self) -> f64 {
        let share = |(done, all): (usize, usize)| done as f64 / all.max(1) as f64;
        match self {
            Self::Run(run) => run.search().progress(),
            Self::Search(search) => search.progress(),
            Self::Evaluation(evaluation) => share(evaluation.trials_done()),
            Self::Breeding(breeding) => share(breeding.trials_done()),
        }
    }
}

impl AskTell for Kind {
    fn ask(&mut self) -> Ask {
        self.trials().ask()
    }

    fn tell(
        &mut self,
        id: TrialId,
        outcome: Result<bt_evolve::Outcome, Failure>,
    ) -> Result<(), Error> {
        self.trials().tell(id, outcome)
    }

    fn start_tree(&self, role: &str) -> Option<bt_evolve::chromosome::Tree> {
        match self {
            Self::Run(run) => run.start_tree(role),
            Self::Search(search) => search.start_tree(role),
            Self::Breeding(breeding) => breeding.start_tree(role),
            Self::Evaluation(_) => None,
        }
    }

    fn note_forfeit(&mut self, faults: &[(bt_evolve::Trial, Failure)]) {
        self.trials().note_forfeit(faults);
    }
}

/// Looks for Ctrl-C and calls `progress`. An exception from either stops the trials.
fn show(progress: &Py<PyAny>, kind: &Kind, exception: &mut Option<PyErr>) -> ControlFlow<()> {
    *exception = Python::attach(|py| {
        py.check_signals().and_then(|()| progress.call1(py, (kind.progress(),))).err()
    });
    if exception.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

#[pyclass(module = "btlab._native", frozen)]
pub(crate) struct Source {
    /// `None` once it is closed.
    kind: Mutex<Option<Kind>>,
    experiment: Experiment,
}

impl Source {
    pub(crate) fn breeding(
        experiment: Experiment,
        parents: &[bt_evolve::chromosome::Tree],
        trials: usize,
    ) -> PyResult<Self> {
        let breeding = Breeding::new(experiment.whole()?, parents, trials).map_err(of_search)?;
        Ok(Self { kind: Mutex::new(Some(Kind::Breeding(breeding.into()))), experiment })
    }

    pub(crate) fn specimens(&self, py: Python<'_>) -> PyResult<Vec<Specimen>> {
        self.with(py, |kind| {
            Ok(if let Kind::Breeding(breeding) = kind { breeding.specimens() } else { Vec::new() })
        })
    }

    /// Waits for the lock and calls `work` without the interpreter lock, so any thread can call it.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Kind) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut kind = self.kind.lock().unwrap_or_else(PoisonError::into_inner);
            work(kind.as_mut().ok_or_else(|| error("the search has been closed"))?)
                .map_err(of_search)
        })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn search(
        py: Python<'_>,
        experiment: Experiment,
        out: Option<PathBuf>,
        resume: bool,
        force: bool,
    ) -> PyResult<Self> {
        if resume && force || out.is_none() && (resume || force) {
            return Err(error("give only one of `resume` and `force`, and `out` with it"));
        }
        let settings = experiment.whole()?.clone();
        let kind = py.detach(|| match out {
            None => Search::new(settings).map(Box::new).map(Kind::Search),
            Some(out) if resume => Run::resume_or_start(out, settings).map(Box::new).map(Kind::Run),
            Some(out) if force => Run::replace(out, settings).map(Box::new).map(Kind::Run),
            Some(out) => Run::start(out, settings).map(Box::new).map(Kind::Run),
        });
        Ok(Self { kind: Mutex::new(Some(kind.map_err(of_search)?)), experiment })
    }

    #[staticmethod]
    fn evaluation(experiment: Experiment, trees: Vec<PyRef<'_, Tree>>) -> PyResult<Self> {
        let trees = trees.iter().map(|tree| tree.0.clone()).collect();
        let evaluation = Evaluation::new(experiment.whole()?, trees).map_err(of_search)?;
        Ok(Self { kind: Mutex::new(Some(Kind::Evaluation(evaluation.into()))), experiment })
    }

    fn ask(&self, py: Python<'_>) -> PyResult<Option<Trial>> {
        let Ask::Trial(trial) = self.with(py, |kind| Ok(kind.ask()))? else { return Ok(None) };
        Ok(Some(Trial { trial, experiment: self.experiment.clone() }))
    }

    fn tell(&self, py: Python<'_>, trial: &Trial, outcome: &Outcome) -> PyResult<()> {
        let outcome = outcome.of_trial(trial)?;
        self.with(py, |kind| kind.tell(trial.trial.id(), Ok(outcome)))
    }

    fn fail(&self, py: Python<'_>, trial: &Trial, cause: &str) -> PyResult<()> {
        self.with(py, |kind| kind.tell(trial.trial.id(), Err(Failure::new(cause))))
    }

    /// Plays all trials on a world's own threads.
    fn play_in(&self, py: Python<'_>, world: &World, progress: Py<PyAny>) -> PyResult<()> {
        let (driver, world, mut exception) = (&world.driver, world.get()?, None);
        let watch = |kind: &Kind| show(&progress, kind, &mut exception);
        let played = self.with(py, |kind| driver.run_with(&*world, kind, watch));
        exception.map_or(played, Err)
    }

    /// Plays all trials on a `Pool`.
    fn play_on(
        &self,
        py: Python<'_>,
        pool: Py<PyAny>,
        retries: Option<u64>,
        timeout: Option<f64>,
        progress: Py<PyAny>,
    ) -> PyResult<()> {
        let mut executor = Executor::default();
        let given = retries.map(|retries| retries.try_into().unwrap_or(u32::MAX));
        executor.retries = given.or(self.experiment.command_retries()).unwrap_or(RETRIES);
        executor.allows_forfeits = true;
        executor.timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let mut workers =
            PoolWorkers { pool, experiment: self.experiment.clone(), exception: None };
        let mut exception = None;
        let watch = |kind: &Kind| show(&progress, kind, &mut exception);
        let played = self.with(py, |kind| Ok(executor.run(&mut workers, kind, watch)))?;
        if let Some(exception) = exception.or(workers.exception.take()) {
            return Err(exception);
        }
        let Err(failure) = played else { return Ok(()) };
        let cause = workers.cause_of(py, &failure);
        let report = of_search(failure);
        report.set_cause(py, cause);
        Err(report)
    }

    fn progress(&self, py: Python<'_>) -> PyResult<f64> {
        self.with(py, |kind| Ok(kind.progress()))
    }

    /// Returns a search's summary, or the list of an evaluation's scores, once there is nothing
    /// left to play.
    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let result = |kind: &mut Kind| match kind {
            Kind::Run(run) => Ok(json!(run.report().and(run.summary()))),
            Kind::Search(search) => Ok(json!(search.summary())),
            Kind::Evaluation(evaluation) => Ok(json!(evaluation.scores())),
            Kind::Breeding(_) => Ok(json!(null)),
        };
        from_json(py, &self.with(py, result)?)
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with(py, |kind| match kind {
            Kind::Run(run) => Ok(run.warnings().collect()),
            Kind::Search(search) => Ok(search.warnings().map(str::to_owned).collect()),
            Kind::Evaluation(evaluation) => Ok(evaluation.warnings().map(str::to_owned).collect()),
            Kind::Breeding(_) => Ok(Vec::new()),
        })
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| match self.kind.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(Kind::Run(mut run)) => run.save().map_err(of_search),
            _ => Ok(()),
        })
    }
}
