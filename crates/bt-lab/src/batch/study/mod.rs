//! Repeats the study of the EvolvingBehavior paper, with our own search as a sixth algorithm.

mod figures;
mod job;
mod plan;
mod results;

use std::path::{Path, PathBuf};

use bt_chromosome::{Document, Source};
use bt_evolve::{Driver, Error};
use bt_files::{FolderLock, write_file};
use job::{Finding, Job};
pub(crate) use plan::Plan;
use serde_json::json;

use super::grid::{Files, Grid, RESUME_HELP};
use crate::support::output::Output;
use crate::support::{folders, path_error};

pub(crate) struct Study {
    folder: PathBuf,
    plan: Plan,
    jobs: Vec<Job>,
    _lock: FolderLock,
}

impl Study {
    /// Opens the study in the folder that is `named`. Without one, it continues a stopped study with the same
    /// plan in a default folder, or else takes a new default folder.
    pub(crate) fn open(named: Option<PathBuf>, plan: &Plan) -> Result<Self, Error> {
        job::check(plan)?;
        if let Some(folder) = named {
            return Self::take(folder, plan);
        }
        for folder in Self::series().existing() {
            if Self::has_plan(&folder, plan).unwrap_or(false) {
                match Self::take(folder, plan) {
                    Err(Error::Busy(_)) => {}
                    taken => return taken,
                }
            }
        }
        Self::take(Self::series().claim()?, plan)
    }

    fn has_plan(folder: &Path, plan: &Plan) -> Result<bool, Error> {
        Ok(Plan::parse(&Source::read(&folder.join(Self::PLAN_FILE))?)? == *plan)
    }

    /// Takes a folder that is new, is empty, or holds a study with the same plan.
    fn take(folder: PathBuf, plan: &Plan) -> Result<Self, Error> {
        let file = folder.join(Self::PLAN_FILE);
        if !file.exists() {
            folders::check_vacant(&folder, &["study.json.part"])?;
        }
        // The lock comes before the plan, so that a study that is just starting does not look stopped.
        let lock = folders::lock(&folder)?;
        if !file.exists() {
            write_file(&file, format!("{:#}\n", json!(plan)))?;
        } else if !Self::has_plan(&folder, plan)? {
            let problem = "holds a study with another experiment, seed, number of runs or settings";
            return Err(path_error(&folder, problem, RESUME_HELP));
        }
        Ok(Self { folder, plan: plan.clone(), jobs: Job::all(plan), _lock: lock })
    }
}

impl Grid for Study {
    type Finding = Finding;

    const COMMAND: &'static str = "paper";
    const NOUN: &'static str = "study";
    const PLAN_FILE: &'static str = "study.json";

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn labels(&self) -> Vec<String> {
        self.jobs.iter().map(|job| job.condition.name()).collect()
    }

    fn recall(&self, job: usize) -> Option<Finding> {
        Source::read(&self.jobs[job].file(&self.folder, "json")).ok()?.parse_json().ok()
    }

    fn work(&self, job: usize, driver: &Driver) -> Result<Finding, Error> {
        let job = &self.jobs[job];
        let (tree, finding) = job.play(&self.plan, driver)?;
        write_file(&job.file(&self.folder, "kdl"), Document::from(tree).to_string())?;
        write_file(&job.file(&self.folder, "json"), format!("{}\n", json!(finding)))?;
        Ok(finding)
    }

    fn conclude(&self, findings: &[Finding]) -> Result<(Files, Output), Error> {
        results::conclude(&self.folder, &Vec::from_iter(self.jobs.iter().zip(findings)))
    }
}
