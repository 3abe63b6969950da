//! `btlab evolve`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_chromosome::Diagnostic;
use bt_evolve::{Driver, Error, Evolution, Generation, Loadable, Run, World};
use serde_json::json;

use super::Play;
use crate::interrupt::{Interruptible, resumable};
use crate::output::{Output, counted, note};
use crate::progress::Progress;
use crate::{files, page, summary, table};

#[derive(clap::Args)]
pub(crate) struct Evolve {
    /// The experiment file [default: the game's own, or with --resume the run's]
    experiment: Option<PathBuf>,
    /// The run folder [default: a new one in runs/, or with --resume the last there]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: Play,
    /// Go on from the folder's checkpoint. A larger budget, such as evolution.trials, extends a finished run
    #[arg(long)]
    resume: bool,
    /// Replace the run that the folder holds
    #[arg(long, conflicts_with = "resume")]
    force: bool,
}

impl Evolve {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let folder =
            self.out.clone().unwrap_or_else(|| files::numbered_run(Path::new(""), self.resume));
        let driver = self.play.driver()?;
        let (mut run, world) = self.open::<W>(&folder).map_err(with_help)?;

        resumable("evolve", &folder, || play(&driver, &Interruptible(&world), &mut run))?;

        let (summary, report) =
            run.summary().zip(run.report()).expect("the driver has played every trial");
        let page = page::write_for_run(&folder, report)?;
        let text = summary::text(run.search().experiment(), summary, &folder, &page);
        Ok(Output::new(text, json!(summary)))
    }

    fn open<W: Loadable>(&self, folder: &Path) -> Result<(Run, W), Error> {
        if self.resume && !Run::exists(folder) {
            return Err(Error::NoRun(folder.to_owned()));
        }
        let own = self.resume.then(|| Run::experiment_file(folder));
        let (experiment, world) = self.play.load(self.experiment.as_deref().or(own.as_deref()))?;
        let run = match (self.resume, self.force) {
            (true, _) => Run::resume(folder, experiment)?,
            (_, true) => Run::replace(folder, experiment)?,
            _ => Run::start(folder, experiment)?,
        };
        let done = run.search().history().len();
        let verb = if self.resume {
            format!("resuming after generation {done}")
        } else {
            "evolving".to_owned()
        };
        let Evolution { generations, trials, minutes, .. } = *run.search().experiment().evolution();
        let limits = [
            generations.map(|most| counted(most, "generation")),
            trials.map(|most| counted(most as usize, "trial")),
            minutes.map(|most| format!("{most} min")),
        ];
        let budget = Vec::from_iter(limits.into_iter().flatten()).join(" or ");
        note(&format!("{verb} in {}, up to {budget}", folder.display()));
        let experiment = run.search().experiment();
        if experiment.evolution().mixed
            && experiment.evolution().axes.is_empty()
            && !experiment.mixes_trees()
        {
            note(
                &"a term weighs a measure of the whole trial, so each tree plays trials of its own",
            );
        }
        Ok((run, world))
    }
}

/// Plays a run to its end, and shows how far it is.
fn play(driver: &Driver, world: &impl World, run: &mut Run) -> Result<(), Error> {
    let percent = |run: &Run| (100.0 * run.search().progress()) as usize;
    let mut shown: Option<(&str, Progress)> = None;
    let mut evolving = Some(Progress::percent(percent(run)));
    driver.run_with(world, run, |run| {
        if let (Some(progress), Some(last)) = (&mut evolving, run.search().history().last()) {
            progress.show(percent(run), &describe(run, last));
        }
        let reviewing = run.review().map(|review| ("report trial", review.trials_done()));
        if let Some((unit, (done, all))) =
            reviewing.or(run.search().scoring().map(|at| ("fresh trial", at)))
        {
            evolving = None;
            shown.take_if(|(own, _)| *own != unit);
            shown.get_or_insert_with(|| (unit, Progress::new(unit, 0, all))).1.show(done, "");
        }
        ControlFlow::Continue(())
    })
}

/// Says which flag is the way out.
fn with_help(error: Error) -> Error {
    let help = match error {
        Error::RunExists(_) => {
            "go on with --resume, replace it with --force, or give another --out"
        }
        Error::NoRun(_) => "name the run's folder with --out, or leave out --resume to start one",
        Error::Changed { .. } => {
            "give only --out and --resume to go on as it was, or start a new run"
        }
        _ => return error,
    };
    Diagnostic::error(format!("{error:#}")).with_help(help).into()
}

fn describe(run: &Run, generation: &Generation) -> String {
    let decimals = table::decimals([generation.best, generation.mean].into_iter());
    let [best, mean] =
        [generation.best, generation.mean].map(|score| table::number(score, decimals));
    let invalid = if generation.invalid > 0 {
        format!("  not finite {}", generation.invalid)
    } else {
        String::new()
    };
    let Generation { number, stage, .. } = generation;
    let roles = Vec::from_iter(run.search().experiment().evolving_roles());
    let role =
        if roles.len() > 1 { format!("  {}", roles[generation.role]) } else { String::new() };
    format!("generation {number:>4}{role}  {stage:<9}  best {best:>5}  mean {mean:>5}{invalid}")
}
