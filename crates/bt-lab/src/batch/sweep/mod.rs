//! Evolves with every combination of some settings. Each job is an ordinary run folder, and resumes as one.

mod plan;
mod results;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use bt_chromosome::Source;
use bt_evolve::{Driver, Error, Experiment, Run, Search};
use bt_files::{resolve_path, write_file};
pub(crate) use plan::Plan;
use results::Finding;
use serde_json::json;

use super::grid::{Files, Grid, RESUME_HELP};
use crate::project::{Game, launcher};
use crate::report::page;

use crate::support::folders::{self, RUNS};
use crate::support::output::{Output, warn};
use crate::support::path_error;

/// The newest version of `summary.json` that a [`Finding`] can be read from.
const SUMMARY_VERSION: u32 = 1;

pub(crate) struct Sweep {
    game: Game,
    folder: PathBuf,
    plan: Plan,
    /// Jobs share this. One whose game does not start beside the others' takes it alone, and tries again.
    turn: RwLock<()>,
}

impl Sweep {
    /// Checks every combination, and then sets up the sweep in the folder that is `named`, or else in a new one.
    /// `load` gives the experiment for a combination's settings.
    pub(crate) fn create(
        game: Game,
        named: Option<PathBuf>,
        plan: Plan,
        load: impl Fn(&[String]) -> Result<Experiment, Error>,
    ) -> Result<Self, Error> {
        if let Some(folder) = &named {
            if folder.join(Self::PLAN_FILE).exists() {
                return Err(path_error(folder, "already holds a sweep", RESUME_HELP));
            }
            folders::check_vacant(folder, &[])?;
        }
        let mut experiments = Vec::new();
        for run in plan.first_runs() {
            let experiment = load(&plan.settings(run))?;
            Search::new(for_repeat(experiment.clone(), plan.repeats() - 1))?;
            experiments.push((run, experiment));
        }
        let sweep = Self {
            game,
            folder: named.map_or_else(|| Self::series().claim(), Ok)?,
            plan,
            turn: RwLock::default(),
        };
        sweep.set_up(experiments).map(|()| sweep)
    }

    pub(crate) fn resume(game: Game, named: Option<PathBuf>) -> Result<Self, Error> {
        let (folder, source) = Self::find_to_resume(named)?;
        Ok(Self { game, folder, plan: Plan::parse(&source)?, turn: RwLock::default() })
    }

    /// Writes the plan, and the first run folder of each combination. After that the sweep needs no file outside
    /// its folder. They are made in a temporary folder and then moved, so that they appear whole or not at all.
    fn set_up(&self, experiments: Vec<(usize, Experiment)>) -> Result<(), Error> {
        let folder = &self.folder;
        let unusable = |cause| Error::Io(folder.clone(), cause);
        // The draft lies as deep as its target, because a run folder may hold a relative path to the game.
        let is_new = !folder.exists();
        let target = resolve_path(&if is_new { folder.clone() } else { folder.join(RUNS) });
        let parent = target.parent().unwrap_or(&target);
        fs::create_dir_all(parent).map_err(unusable)?;
        let draft = tempfile::tempdir_in(parent).map_err(unusable)?;
        let runs = if is_new { draft.path().join(RUNS) } else { draft.path().to_owned() };
        for (run, experiment) in experiments {
            Run::start(runs.join(self.plan.name(run)), experiment)?;
        }
        let write_plan = |folder: &Path| {
            write_file(&folder.join(Self::PLAN_FILE), format!("{:#}\n", json!(self.plan)))
        };
        if is_new {
            write_plan(draft.path())?;
        }
        fs::rename(draft.path(), &target).map_err(unusable)?;
        Ok(if is_new { Ok(()) } else { write_plan(folder) }?)
    }

    fn run_folder(&self, run: usize) -> PathBuf {
        self.folder.join(self.plan.folder(run))
    }

    fn read_summary(&self, run: usize) -> Result<Finding, Error> {
        let source = Source::read(&self.run_folder(run).join("summary.json"))?;
        Ok(source.parse_stored("summary", SUMMARY_VERSION)?)
    }
}

impl Grid for Sweep {
    type Finding = Finding;

    const COMMAND: &'static str = "sweep";
    const NOUN: &'static str = "sweep";
    const PLAN_FILE: &'static str = "sweep.json";

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn labels(&self) -> Vec<String> {
        (0..self.plan.runs()).map(|run| self.plan.settings(run).join("  ")).collect()
    }

    fn recall(&self, job: usize) -> Option<Finding> {
        self.read_summary(job).ok().filter(|_| self.run_folder(job).join(page::RUN_PAGE).exists())
    }

    /// Every repeat takes its experiment from the first run of its combination.
    fn work(&self, job: usize, driver: &Driver) -> Result<Finding, Error> {
        let (folder, repeat) = (self.run_folder(job), job % self.plan.repeats());
        let file = Run::experiment_file(self.run_folder(job - repeat));
        let start = || {
            let (experiment, world) = self.game.load(Some(&file), &[], &launcher())?;
            Ok::<_, Error>((experiment, world.start(driver.threads())?))
        };
        let shared = self.turn.read();
        let _alone;
        let (experiment, started) = match start() {
            Ok(started) => started,
            Err(_) => {
                drop(shared);
                _alone = self.turn.write();
                start()?
            }
        };
        let mut run = Run::resume_or_start(&folder, for_repeat(experiment, repeat))?;
        started.log_into(&folder)?;
        let played = driver.run(&*started.world, &mut run);
        if let Err(Error::Cancelled) = played {
            run.save()?;
        }
        played?;
        run.warnings().for_each(|warning| warn(format!("in {}: {warning}", folder.display())));
        page::write_for_run(&folder, run.report().expect("the driver has played every trial"))?;
        self.read_summary(job)
    }

    fn conclude(&self, findings: &[Finding]) -> Result<(Files, Output), Error> {
        results::conclude(self, findings)
    }
}

/// The repeats of a combination have consecutive seeds.
fn for_repeat(mut experiment: Experiment, repeat: usize) -> Experiment {
    experiment.evolution_mut().seed += repeat as u64;
    experiment
}
