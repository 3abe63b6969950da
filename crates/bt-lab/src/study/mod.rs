//! The study of the EvolvingBehavior paper, with our own search as a sixth algorithm.

mod figures;
mod job;
mod plan;
mod results;

use std::path::PathBuf;
use std::sync::{Mutex, mpsc};

use bt_chromosome::Diagnostic;
use bt_evolve::Error;
use serde_json::json;

pub(crate) use plan::Plan;

use crate::files;
use crate::output::{Report, note};
use crate::progress::Progress;
use job::{Finding, Job};
use plan::PLAN_FILE;
use results::Results;

pub(crate) struct Study {
    folder: PathBuf,
    plan: Plan,
}

impl Study {
    /// Takes a folder that is new, empty, or holds a study of the same plan.
    pub(crate) fn open(folder: PathBuf, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        let refuse = |problem: &str, help| {
            Err(Diagnostic::error(format!("`{}` {problem}", folder.display()))
                .with_help(help)
                .into())
        };
        if folder.join(PLAN_FILE).exists() {
            if Plan::read(&folder)? != plan {
                let help = "go on with --resume alone, or give another --out";
                return refuse("holds a study with another seed, number of runs or settings", help);
            }
        } else if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return refuse("holds other files", "give the study a folder of its own");
        } else {
            files::put(&folder.join(PLAN_FILE), &format!("{:#}\n", json!(plan)))?;
        }
        Ok(Self { folder, plan })
    }

    pub(crate) fn run(self, threads: usize) -> Result<Report, Error> {
        let jobs = Job::all(&self.plan);
        let mut findings = Vec::from_iter(jobs.iter().map(|job| job.recall(&self.folder)));
        let done = findings.iter().flatten().count();
        note(&format!(
            "studying in {}: {done} of {} results are there",
            self.folder.display(),
            jobs.len()
        ));
        self.complete(&jobs, &mut findings, threads)?;
        Results::new(jobs.into_iter().zip(findings.into_iter().flatten())).write(&self.folder)
    }

    /// Each thread takes whole jobs, as the paper's algorithm has only one trial at a time.
    fn complete(
        &self,
        jobs: &[Job],
        findings: &mut [Option<Finding>],
        threads: usize,
    ) -> Result<(), Error> {
        let open = Vec::from_iter((0..jobs.len()).filter(|&index| findings[index].is_none()));
        let mut done = jobs.len() - open.len();
        let (mut progress, open) =
            (Progress::new("result", done, jobs.len()), Mutex::new(open.into_iter()));
        std::thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, threads.min(jobs.len())) {
                let next = || open.lock().ok()?.next();
                // After an error nobody listens any more, which ends the other threads too.
                scope.spawn(move || {
                    std::iter::from_fn(next).all(|index| {
                        sender.send((index, jobs[index].run(&self.plan, &self.folder))).is_ok()
                    })
                });
            }
            for (index, finding) in finished {
                (findings[index], done) = (Some(finding?), done + 1);
                progress.show(done, &jobs[index].condition.to_string());
            }
            Ok(())
        })
    }
}
