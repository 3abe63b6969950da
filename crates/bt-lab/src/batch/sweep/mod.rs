//! A grid of runs. Each is an ordinary run folder, so a sweep resumes as its runs do.

mod figure;
mod plan;
mod results;

use std::fs;
use std::path::Path;

use bt_chromosome::Source;
use bt_evolve::{Driver, Error, Experiment, Loadable, Run, Search};
use serde_json::json;

pub(crate) use plan::{PLAN_FILE, Plan};

use crate::interrupt::Interruptible;
use crate::output::{Output, note, warn};
use crate::{files, folders, jobs, page};
use results::Finding;

/// The newest summary that a [`Finding`] can be read from.
const SUMMARY_VERSION: u32 = 1;

/// Refuses a folder that a new sweep cannot have.
pub(crate) fn check_place(folder: &Path) -> Result<(), Error> {
    if folder.join(PLAN_FILE).exists() {
        let help = "go on with --out and --resume alone, or give another --out";
        return Err(files::refuse(folder, "already holds a sweep", help));
    }
    folders::check_vacant(folder, &[])
}

/// Checks every combination, and gives the number and the experiment of its first run. `load` takes a
/// combination's settings.
pub(crate) fn check(
    plan: &Plan,
    load: impl Fn(&[String]) -> Result<Experiment, Error>,
) -> Result<Vec<(usize, Experiment)>, Error> {
    // Each value is tried beside the first of the other keys early, so that a bad one is found at once.
    let (mut first_runs, first) =
        (Vec::from_iter((0..plan.runs()).step_by(plan.repeats.into())), plan.values(0));
    first_runs.sort_by_cached_key(|&run| {
        plan.values(run).iter().zip(&first).filter(|(own, first)| own != first).count()
    });
    let checked = |run| {
        let experiment = load(&plan.settings(run))?;
        let last = repeat(experiment.clone(), usize::from(plan.repeats) - 1);
        Search::new(last).map(|_| (run, experiment))
    };
    first_runs.into_iter().map(checked).collect()
}

/// Makes the folders of the runs that were [checked](check). From then on the sweep needs no file outside its
/// own folder.
pub(crate) fn set_up(
    folder: &Path,
    plan: &Plan,
    experiments: Vec<(usize, Experiment)>,
) -> Result<(), Error> {
    // It is made elsewhere and moved here, so that it is there whole or not at all.
    let unusable = |cause| Error::Io(folder.to_owned(), cause);
    let parent = folder.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    let drafts =
        fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(unusable)?;
    let draft = drafts.path().join("sweep");
    for (run, experiment) in experiments {
        Run::start(draft.join(plan.folder(run)), experiment)?;
    }
    files::put(&draft.join(PLAN_FILE), &format!("{:#}\n", json!(plan)))?;
    if !folder.exists() {
        return fs::rename(draft, folder).map_err(unusable);
    }
    ["runs", PLAN_FILE]
        .iter()
        .try_for_each(|name| fs::rename(draft.join(name), folder.join(name)))
        .map_err(unusable)
}

fn repeat(mut experiment: Experiment, number: usize) -> Experiment {
    experiment.evolution_mut().seed += number as u64;
    experiment
}

pub(crate) fn run<W: Loadable>(
    folder: &Path,
    plan: &Plan,
    threads: usize,
) -> Result<Output, Error> {
    let place = |run| folder.join(plan.folder(run));
    let findings =
        Vec::from_iter((0..plan.runs()).map(|run| {
            recall(&place(run)).ok().filter(|_| place(run).join(page::RUN_PAGE).exists())
        }));
    let done = findings.iter().flatten().count();
    note(&format!("sweeping in {}: {done} of {} runs are over", folder.display(), plan.runs()));
    let each = threads.div_ceil((plan.runs() - done).max(1));
    let work = |run| finish::<W>(folder, plan, run, each);
    let findings = jobs::complete(findings, threads, work, |run| plan.settings(run).join("  "))?;
    results::write(folder, plan, &findings)
}

/// The first run of each combination has its experiment from the start, and the others copy that.
fn finish<W: Loadable>(
    sweep: &Path,
    plan: &Plan,
    run: usize,
    threads: usize,
) -> Result<Finding, Error> {
    let (folder, (_, number)) = (&sweep.join(plan.folder(run)), plan.place(run));
    let file = Run::experiment_file(sweep.join(plan.folder(run - number)));
    let (experiment, world) = Experiment::load::<W>(Some(&file), &[])?;
    let mut run = Run::resume_or_start(folder, repeat(experiment, number))?;
    Driver::new(threads)?.run(&Interruptible(&world), &mut run)?;
    run.warnings().for_each(|warning| warn(&format!("in {}: {warning}", folder.display())));
    page::write_for_run(folder, run.report().expect("the driver has played every trial"))?;
    recall(folder)
}

fn recall(folder: &Path) -> Result<Finding, Error> {
    Ok(Source::read(&folder.join("summary.json"))?.parse_stored("summary", SUMMARY_VERSION)?)
}
