//! `btlab evolve`

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_chromosome::Diagnostic;
use bt_evolve::{Driver, Error, Evolution, Generation, Loadable, Run, Search, World};
use serde_json::json;

use super::Play;
use crate::folders::{self, RUNS, Series};
use crate::interrupt::{self, Interruptible, resumable};
use crate::output::{Output, counted, note, program, warn};
use crate::progress::Progress;
use crate::project::{Choice, home};
use crate::{page, paths, summary, table};

#[derive(clap::Args)]
pub(crate) struct Evolve {
    /// The experiment file or its folder, or `built-in` [default: that of the current folder or the project
    /// round it, or else the built-in one; with --resume, the run's]
    experiment: Option<PathBuf>,
    /// The run folder [default: a new one in runs/, or with --resume the last there]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: Play,
    /// Go on from the folder's checkpoint. A larger budget, such as evolution.trials, extends a finished run
    #[arg(long)]
    resume: bool,
    /// Replace the run that the folder holds. Files that it did not write, or that were edited, are kept
    #[arg(long, conflicts_with = "resume")]
    force: bool,
}

impl Evolve {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let driver = self.play.driver()?;
        let (folder, mut run, world) =
            if self.resume { self.reopen::<W>()? } else { self.start::<W>()? };
        self.announce(&run, &folder);

        resumable("evolve", &folder, || {
            let played = play(&driver, &Interruptible(&world), &mut run);
            if interrupt::is_pressed() {
                confirm_early(&driver, &world, &mut run)?;
            }
            played
        })?;

        let (summary, report) =
            run.summary().zip(run.report()).expect("the driver has played every trial");
        let page = page::write_for_run(&folder, report)?;
        let text = summary::text(run.search().experiment(), summary, &folder, &page);
        Ok(Output::new(text, json!(summary)))
    }

    fn start<W: Loadable>(&self) -> Result<(PathBuf, Run, W), Error> {
        let choice = Choice::find(self.experiment.as_deref(), None).announced();
        let (experiment, world) = self.play.load(&choice)?;
        let folder = match &self.out {
            Some(folder) => folder.clone(),
            // A search that cannot start must not leave an empty folder.
            None => Search::new(experiment.clone()).and_then(|_| Series::numbered(RUNS).claim())?,
        };
        let open = if self.force { Run::replace } else { Run::start };
        let run =
            open(folder.clone(), experiment).map_err(|error| self.with_help(error, &folder))?;
        Ok((folder, run, world))
    }

    fn reopen<W: Loadable>(&self) -> Result<(PathBuf, Run, W), Error> {
        let folder = self.out.clone().unwrap_or_else(|| self.last_run());
        if !Run::exists(&folder) {
            return Err(folders::nothing_to_resume(&folder, "run"));
        }
        let own = Run::experiment_file(&folder);
        let choice = Choice::find(Some(self.experiment.as_ref().unwrap_or(&own)), None);
        let (experiment, world) = self.play.load(&choice.announced())?;
        let run =
            Run::resume(&folder, experiment).map_err(|error| self.with_help(error, &folder))?;
        Ok((folder, run, world))
    }

    /// The last in `runs/`. Without one, it is the run that is named or that the command runs in, or the last
    /// of that project.
    fn last_run(&self) -> PathBuf {
        let last_in = |home: &Path| Series::numbered(home.join(RUNS)).existing().next();
        let nearby = || {
            let home = self.experiment.clone().or_else(home::current)?;
            if Run::exists(&home) { Some(home) } else { last_in(&home) }
        };
        last_in(Path::new("")).or_else(nearby).unwrap_or_else(|| PathBuf::from(RUNS))
    }

    /// Gives a refusal its way out, which is never the command that was refused.
    fn with_help(&self, error: Error, folder: &Path) -> Error {
        let (own, shown) = (Run::experiment_file(folder), folder.display());
        let is_overridden = self.experiment.as_ref().is_some_and(|named| {
            ![folder, &own].iter().any(|path| paths::is_same_file(named, path))
        });
        let has_settings = self.play.seed.is_some() || !self.play.set.is_empty();
        let help = match error {
            Error::RunExists(_) => {
                "go on with --resume, replace it with --force, or give another --out".to_owned()
            }
            Error::Changed { .. } if is_overridden || has_settings => format!(
                "go on as it was with `{} evolve --out {shown} --resume` alone, or start a new run",
                program()
            ),
            Error::Changed { .. } => format!(
                "{} or a file that it names has been edited, or the game has changed; undo that, or start \
                a new run from the folder as it is with `{} evolve {shown}`",
                own.display(),
                program()
            ),
            _ => return error,
        };
        Diagnostic::error(format!("{error:#}")).with_help(help).into()
    }

    fn announce(&self, run: &Run, folder: &Path) {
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
    }
}

/// Plays a run to its end, and shows how far it is.
fn play(driver: &Driver, world: &impl World, run: &mut Run) -> Result<(), Error> {
    let percent = |run: &Run| (100.0 * run.search().progress()) as usize;
    let mut shown: Option<(&str, Progress)> = None;
    let mut evolving = Some(Progress::percent(percent(run)));
    let mut warned = HashSet::new();
    driver.run_with(world, run, |run| {
        run.warnings().filter(|warning| warned.insert(warning.clone())).for_each(|own| warn(&own));
        if let (Some(progress), Some(last)) = (&mut evolving, run.search().history().last()) {
            progress.show(percent(run), &describe(run, last));
        }
        let reviewing = run.review().map(|review| ("report trial", review.trials_done()));
        let scoring = run.search().scoring().map(|at| ("fresh trial", at));
        let confirming = run.search().confirming().map(|at| ("confirming trial", at));
        if let Some((unit, (done, all))) = reviewing.or(scoring).or(confirming) {
            evolving = None;
            shown.take_if(|(own, _)| *own != unit);
            shown.get_or_insert_with(|| (unit, Progress::new(unit, 0, all))).1.show(done, "");
        }
        ControlFlow::Continue(())
    })
}

/// After Ctrl-C, ends the search where it is, so that `best.kdl` holds a confirmed winner. A resume goes on
/// from the checkpoint all the same.
fn confirm_early(driver: &Driver, world: &impl World, run: &mut Run) -> Result<(), Error> {
    if run.search().history().is_empty() || !run.search().awaits_confirmation() {
        return Ok(());
    }
    note(
        &"\nComparing the best trees so far with the start tree. To skip that, press Ctrl-C again.",
    );
    run.stop();
    driver.run_with(world, run, |run| match run.search().awaits_confirmation() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    })?;
    note(&match run.search().found_better() {
        Some(true) => "A better tree is in best.kdl.",
        _ => "Nothing better was found so far, so best.kdl holds the start tree.",
    });
    Ok(())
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
