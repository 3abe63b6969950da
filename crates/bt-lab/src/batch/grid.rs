//! Runs the jobs of a grid that are not done yet, and then writes the grid's tables and figures.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

use bt_chromosome::Source;
use bt_evolve::{Cancellation, Driver, Error};

use crate::support::destination::{Destination, Kind, Writer};
use crate::support::folders::{RUNS, Series, nothing_to_resume};
use crate::support::interrupt::resumable;
use crate::support::output::{Output, note};
use crate::support::progress::Progress;

pub(super) const RESUME_HELP: &str = "go on with --out and --resume alone, or give another --out";

/// The name and the text of each table or figure that sums up a grid.
pub(super) type Files = Vec<(&'static str, String)>;

/// Numbered jobs that share a folder. Each job stores its own result there, so a grid that was stopped goes on
/// with the jobs that have none.
pub(crate) trait Grid: Sync {
    /// What one job finds.
    type Finding: Send;

    /// The command that runs this kind of grid. Its default folders have the same name.
    const COMMAND: &'static str;
    /// What messages call the grid.
    const NOUN: &'static str;
    /// The file in the grid's folder that defines its jobs.
    const PLAN_FILE: &'static str;

    fn folder(&self) -> &Path;

    /// Describes each job, for the progress bar.
    fn labels(&self) -> Vec<String>;

    /// Reads what a job has stored, if it is done.
    fn recall(&self, job: usize) -> Option<Self::Finding>;

    /// Does a job, and stores its result.
    fn work(&self, job: usize, driver: &Driver) -> Result<Self::Finding, Error>;

    /// Sums up the findings of all jobs, in files and as the command's output.
    fn conclude(&self, findings: &[Self::Finding]) -> Result<(Files, Output), Error>;

    /// The folders that such grids get by default.
    fn series() -> Series {
        Series::named(RUNS, Self::COMMAND)
    }

    /// Returns the folder that is `named`, or else the last default folder, and the plan in it.
    fn find_to_resume(named: Option<PathBuf>) -> Result<(PathBuf, Source), Error> {
        let folder = named.or_else(|| Self::series().existing().next());
        let folder = folder.unwrap_or_else(|| Path::new(RUNS).join(Self::COMMAND));
        let plan_file = folder.join(Self::PLAN_FILE);
        if !plan_file.exists() {
            return Err(nothing_to_resume(&folder, Self::NOUN));
        }
        note(format!("using the experiment that {} was set up with", folder.display()));
        Ok((folder, Source::read(&plan_file)?))
    }

    /// Does the jobs that are left, and writes the results.
    fn run(&self, threads: usize) -> Result<Output, Error> {
        let findings =
            resumable(Self::COMMAND, self.folder(), |ctrl_c| complete(self, threads, ctrl_c))?;
        let (files, output) = self.conclude(&findings)?;
        let files = Vec::from_iter(files.iter().map(|(name, text)| {
            (Destination::new(&self.folder().join(name), Kind::Results), text.as_bytes())
        }));
        Writer::new(&[self.folder().join(Self::PLAN_FILE)], None).write(&files)?;
        Ok(output)
    }
}

/// Each thread takes whole jobs, because one search often has too few trials at a time for several threads.
fn complete<G: Grid + ?Sized>(
    grid: &G,
    threads: usize,
    ctrl_c: Cancellation,
) -> Result<Vec<G::Finding>, Error> {
    let labels = grid.labels();
    let all = labels.len();
    let mut findings = Vec::from_iter((0..all).map(|job| grid.recall(job)));
    let left = Vec::from_iter((0..all).filter(|&job| findings[job].is_none()));
    let done = all - left.len();
    note(format!(
        "the {} is in {}: {done} of {all} jobs are done",
        G::NOUN,
        grid.folder().display()
    ));

    let threads_per_job = (threads / left.len().max(1)).max(1);
    let queue = Mutex::new(left.iter().copied());
    let next_job = || queue.lock().ok()?.next();
    let work =
        |job| grid.work(job, &Driver::new(threads_per_job)?.with_cancellation(ctrl_c.clone()));
    let mut progress = Progress::new("job", done, all);
    std::thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads.min(left.len())) {
            // After an error the receiver is dropped, which ends the other threads too.
            scope.spawn(move || {
                std::iter::from_fn(next_job).try_for_each(|job| sender.send((job, work(job))).ok())
            });
        }
        for (done, (job, finding)) in (done + 1..).zip(finished) {
            findings[job] = Some(finding?);
            progress.show(done, all, &labels[job]);
        }
        Ok(findings.into_iter().flatten().collect())
    })
}
