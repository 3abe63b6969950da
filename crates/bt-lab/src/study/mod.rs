//! The study of the EvolvingBehavior paper, with our own search as a sixth algorithm.

mod figures;
mod job;
mod plan;
mod results;

use std::fs::File;
use std::path::PathBuf;

use bt_evolve::Error;
use serde_json::json;

pub(crate) use plan::Plan;

use crate::files;
use crate::output::{Output, note};
use job::Job;
use plan::PLAN_FILE;
use results::Results;

pub(crate) struct Study {
    folder: PathBuf,
    plan: Plan,
    _lock: File,
}

impl Study {
    /// Takes a folder that is new, empty, or holds a study of the same plan.
    pub(crate) fn open(folder: PathBuf, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        if !folder.join(PLAN_FILE).exists() {
            files::check_vacant(&folder, "study", PLAN_FILE)?;
            files::put(&folder.join(PLAN_FILE), &format!("{:#}\n", json!(plan)))?;
        } else if Plan::read(&folder)? != plan {
            let problem = "holds a study with another seed, number of runs or settings";
            let help = "go on with --resume alone, or give another --out";
            return Err(files::refuse(&folder, problem, help));
        }
        Ok(Self { _lock: files::lock(&folder)?, folder, plan })
    }

    pub(crate) fn run(self, threads: usize) -> Result<Output, Error> {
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
