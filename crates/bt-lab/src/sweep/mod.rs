//! A grid of runs. Each is an ordinary run folder, so a sweep resumes as its runs do.

mod figure;
mod plan;
mod results;

use std::path::Path;

use bt_chromosome::{Diagnostic, Source};
use bt_evolve::{Driver, Error, Experiment, Loadable, Run, Search};
use serde_json::json;

pub(crate) use plan::Plan;

use crate::output::{Output, note};
use crate::{files, jobs, page};
use plan::PLAN_FILE;
use results::Finding;

/// Checks every combination, and only then makes the folders. `load` takes a combination's settings.
/// From then on the sweep needs no file outside its folder.
pub(crate) fn set_up(
    folder: &Path,
    plan: &Plan,
    load: impl Fn(&[String]) -> Result<Experiment, Error>,
) -> Result<(), Error> {
    let refuse = |problem: &str, help| {
        Err(Diagnostic::error(format!("`{}` {problem}", folder.display())).with_help(help).into())
    };
    if folder.join(PLAN_FILE).exists() {
        return refuse(
            "already holds a sweep",
            "go on with --out and --resume alone, or give another --out",
        );
    }
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return refuse("holds other files", "give the sweep a folder of its own");
    }
    let mut experiments: Vec<Experiment> = Vec::new();
    for run in 0..plan.runs() {
        let experiment = match experiments.last().filter(|_| plan.place(run).1 > 0) {
            Some(last) => {
                let mut next = last.clone();
                next.evolution_mut().seed += 1;
                next
            }
            None => load(&plan.settings(run))?,
        };
        Search::new(experiment.clone())?;
        experiments.push(experiment);
    }
    for (run, experiment) in experiments.into_iter().enumerate() {
        Run::start(folder.join(plan.folder(run)), experiment)?;
    }
    files::put(&folder.join(PLAN_FILE), &format!("{:#}\n", json!(plan)))
}

pub(crate) fn run<W: Loadable>(
    folder: &Path,
    plan: &Plan,
    threads: usize,
) -> Result<Output, Error> {
    let place = |run| folder.join(plan.folder(run));
    let findings = Vec::from_iter((0..plan.runs()).map(|run| recall(&place(run)).ok()));
    let done = findings.iter().flatten().count();
    note(&format!("sweeping in {}: {done} of {} runs are over", folder.display(), plan.runs()));
    let each = threads.div_ceil((plan.runs() - done).max(1));
    let work = |run| finish::<W>(&place(run), each);
    let findings = jobs::complete(findings, threads, work, |run| plan.settings(run).join("  "))?;
    results::write(folder, plan, &findings)
}

fn finish<W: Loadable>(folder: &Path, threads: usize) -> Result<Finding, Error> {
    let (experiment, world) = Experiment::load::<W>(Some(&Run::experiment_file(folder)), &[])?;
    let mut run = Run::resume(folder, experiment)?;
    Driver::new(threads)?.run(&world, &mut run)?;
    page::write_for_run(folder, run.report().expect("the driver has played every trial"))?;
    recall(folder)
}

fn recall(folder: &Path) -> Result<Finding, Error> {
    Ok(Source::read(&folder.join("summary.json"))?.parse_json()?)
}
