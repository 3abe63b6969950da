//! The study of the EvolvingBehavior paper, with our own search as a sixth algorithm.

mod figures;
mod job;
mod plan;
mod results;

use std::fs::File;
use std::path::PathBuf;

use bt_evolve::Error;
use serde_json::json;

pub(crate) use plan::{PLAN_FILE, Plan};

use crate::files;
use crate::folders::{self, Series};
use crate::output::{Output, note};
use job::Job;
use results::Results;

pub(crate) struct Study {
    pub folder: PathBuf,
    plan: Plan,
    _lock: File,
}

impl Study {
    /// Takes the folder that is named. Without one, it goes on with a study of the same plan in the series
    /// that nothing else is working on, or else takes a new folder there.
    pub(crate) fn open(named: Option<PathBuf>, series: &Series, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        if let Some(folder) = named {
            return Self::take(folder, &plan);
        }
        let is_same = |folder: &PathBuf| Plan::read(folder).is_ok_and(|own| own == plan);
        let mut attempts = series.existing().filter(is_same).map(|own| Self::take(own, &plan));
        let stopped = attempts.find(|attempt| !matches!(attempt, Err(Error::Busy(_))));
        stopped.unwrap_or_else(|| Self::take(series.claim()?, &plan))
    }

    /// Takes a folder that is new, empty, or holds a study of the same plan.
    fn take(folder: PathBuf, plan: &Plan) -> Result<Self, Error> {
        let file = folder.join(PLAN_FILE);
        if !file.exists() {
            folders::check_vacant(&folder, &[&format!("{PLAN_FILE}.part")])?;
        }
        // The lock comes before the plan, so that a study that is just starting does not look stopped.
        let lock = folders::lock(&folder)?;
        if !file.exists() {
            files::put(&file, &format!("{:#}\n", json!(plan)))?;
        } else if Plan::read(&folder)? != *plan {
            let problem = "holds a study with another experiment, seed, number of runs or settings";
            let help = "go on with --out and --resume alone, or give another --out";
            return Err(files::refuse(&folder, problem, help));
        }
        Ok(Self { _lock: lock, folder, plan: plan.clone() })
    }

    pub(crate) fn run(&self, threads: usize) -> Result<Output, Error> {
        let jobs = Job::all(&self.plan);
        let findings = Vec::from_iter(jobs.iter().map(|job| job.recall(&self.folder)));
        let done = findings.iter().flatten().count();
        note(&format!(
            "studying in {}: {done} of {} results are there",
            self.folder.display(),
            jobs.len()
        ));
        let work = |index: usize| jobs[index].run(&self.plan, &self.folder);
        let findings = crate::jobs::complete(findings, threads, work, |index| {
            jobs[index].condition.to_string()
        })?;
        Results::new(jobs.into_iter().zip(findings)).write(&self.folder)
    }
}
