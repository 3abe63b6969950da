//! `btlab evolve`

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_evolve::{Driver, Error, Evolution, Generation, Preset, Run, Search};
use serde_json::json;

use super::flags::PlayFlags;
use crate::project::{AnyWorld, Choice, Game, Loaded, home};
use crate::report::{page, summary};
use crate::support::folders::{self, RUNS, Series};
use crate::support::interrupt::{resumable, set_piped};
use crate::support::output::{Output, note, program, warn};
use crate::support::progress::{PERCENT, Progress};
use crate::support::text;
use crate::support::text::counted;
use crate::support::{error_with_help, paths};

#[derive(clap::Args)]
pub(crate) struct Evolve {
    /// The experiment file or its folder, or `built-in` [default: that of the project that contains the current
    /// folder, or else the built-in one; with --resume, the run's own]
    experiment: Option<PathBuf>,
    /// The run folder [default: a new one in runs/, or with --resume the latest there]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
    /// Continue from the folder's checkpoint. A larger budget, such as evolution.trials, extends a finished run
    #[arg(long)]
    resume: bool,
    /// Replace the run that the folder holds. Files that it did not write, or that were edited, are kept
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// For a program that runs this command: print a line for each percent, and stop as for Ctrl-C when standard input gives a line or ends
    #[arg(long)]
    piped: bool,
}

impl Evolve {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        set_piped(self.piped);
        let (folder, (experiment, world)) = self.prepare(game)?;
        // A search or a game that cannot start must not leave an empty folder, or replace a run.
        if folder.is_none() {
            Search::new(experiment.clone())?;
        }
        let started = world.start(self.play.threads())?;
        let (folder, world) =
            (folder.map_or_else(|| Series::numbered(RUNS).claim(), Ok)?, &*started.world);
        let open = match (self.resume, self.force) {
            (true, _) => Run::resume,
            (_, true) => Run::replace,
            _ => Run::start,
        };
        let mut run = open(&folder, experiment).map_err(|error| self.with_help(error, &folder))?;
        started.log_into(&folder)?;
        self.announce(&run, &folder);

        resumable("evolve", &folder, |ctrl_c| {
            let played = play(&self.play.driver()?.with_cancellation(ctrl_c), world, &mut run);
            if let Err(Error::Cancelled) = played {
                run.save()?;
                confirm_early(&self.play.driver()?, world, &mut run).unwrap_or_else(note);
            }
            played
        })?;

        let (summary, report) =
            run.summary().zip(run.report()).expect("the driver has played every trial");
        let page = page::write_for_run(&folder, report)?;
        let text = summary::text(run.search().experiment(), summary, &folder, &page);
        Ok(Output::new(text, json!(summary)))
    }

    /// Loads the experiment, and returns it with the run's folder unless that is to be a new one.
    fn prepare(&self, game: Game) -> Result<(Option<PathBuf>, Loaded), Error> {
        let load =
            |named: Option<&Path>| self.play.load(game, &Choice::find(named, None).announced());
        if self.resume {
            let folder = self.out.clone().unwrap_or_else(|| self.last_run());
            if !Run::exists(&folder) {
                return Err(folders::nothing_to_resume(&folder, "run"));
            }
            let loaded = load(Some(self.experiment.as_ref().unwrap_or(&folder)))?;
            return Ok((Some(folder), loaded));
        }
        Ok((self.out.clone(), load(self.experiment.as_deref())?))
    }

    /// Finds the run to resume: the latest in `runs/`, or else the run that is named or that contains the
    /// current folder, or else the latest run of that project.
    fn last_run(&self) -> PathBuf {
        let last_in = |home: &Path| Series::numbered(home.join(RUNS)).existing().next();
        let nearby = || {
            let home = self.experiment.clone().or_else(home::current)?;
            if Run::exists(&home) { Some(home) } else { last_in(&home) }
        };
        last_in(Path::new("")).or_else(nearby).unwrap_or_else(|| PathBuf::from(RUNS))
    }

    /// Adds advice to an error about the run folder. It never advises the command that has just failed.
    fn with_help(&self, error: Error, folder: &Path) -> Error {
        let (file, shown, program) = (Run::experiment_file(folder), folder.display(), program());
        let is_the_runs =
            |named| paths::is_same_file(named, folder) || paths::is_same_file(named, &file);
        let is_overridden = !self.experiment.as_deref().is_none_or(is_the_runs);
        let has_settings = self.play.seed.is_some() || !self.play.set.is_empty();
        let help = match error {
            Error::RunExists(_) => {
                "go on with --resume, replace it with --force, or give another --out".to_owned()
            }
            Error::Changed { .. } if is_overridden || has_settings => format!(
                "go on as it was with `{program} evolve --out {shown} --resume` alone, or start a new run"
            ),
            Error::Changed { .. } => format!(
                "{} or a file that it names has been edited, or the game has changed; undo that, or start \
                a new run from the folder as it is with `{program} evolve {shown}`",
                file.display()
            ),
            _ => return error,
        };
        error_with_help(format!("{error:#}"), &help)
    }

    fn announce(&self, run: &Run, folder: &Path) {
        let (done, experiment) = (run.search().history().len(), run.search().experiment());
        let verb =
            if self.resume { &format!("resuming after generation {done}") } else { "evolving" };
        let Evolution { generations, trials, minutes, mixed, ref axes, .. } =
            *experiment.evolution();
        let limits = [
            generations.map(|most| counted(most, "generation")),
            trials.map(|most| counted(most as usize, "trial")),
            minutes.map(|most| format!("{most} min")),
        ];
        let budget = Vec::from_iter(limits.into_iter().flatten()).join(" or ");
        note(format!("{verb} in {}, up to {budget}", folder.display()));
        let parallel = experiment.evolution().parallel_trials;
        if self.play.threads.is_some_and(|threads| usize::from(threads) > parallel)
            && matches!(experiment.evolution().preset(), Preset::Explore | Preset::FineTune)
        {
            note(format!(
                "the search keeps only {parallel} threads busy, unless you raise `evolution.parallel_trials`"
            ));
        }
        if mixed && axes.is_empty() && !experiment.mixes_trees() {
            note("a fitness term uses a measure of the whole trial, so trees cannot share trials");
        }
    }
}

/// Plays a run to its end, with a progress bar for each of its phases.
fn play(driver: &Driver, world: &AnyWorld, run: &mut Run) -> Result<(), Error> {
    let percent = |run: &Run| (100.0 * run.search().progress()) as usize;
    let mut progress = Some(Progress::new(PERCENT, percent(run), 100));
    let (mut warned, mut shown) = (HashSet::new(), 0);
    driver.run_with(world, run, |run| {
        let search = run.search();
        run.warnings().filter(|warning| warned.insert(warning.clone())).for_each(warn);
        if let (Some(bar), Some(last)) = (&mut progress, search.history().last())
            && bar.unit == PERCENT
            && std::mem::replace(&mut shown, last.number) != last.number
        {
            bar.show(percent(run), 100, &describe(search, last));
        }
        let reviewing = run.review().map(|review| ("report trial", review.trials_done()));
        let scoring = search.scoring().map(|count| ("fresh trial", count));
        let confirming = search.confirming().map(|count| ("confirming trial", count));
        if let Some((unit, (done, all))) = reviewing.or(scoring).or(confirming) {
            progress.take_if(|bar| bar.unit != unit);
            progress.get_or_insert_with(|| Progress::new(unit, 0, all)).show(done, all, "");
        }
        ControlFlow::Continue(())
    })
}

/// After Ctrl-C, ends the search where it is, so that `best.kdl` holds a confirmed winner. The run can still be
/// resumed from its checkpoint.
fn confirm_early(driver: &Driver, world: &AnyWorld, run: &mut Run) -> Result<(), Error> {
    if run.search().history().is_empty() || !run.search().awaits_confirmation() {
        return Ok(());
    }
    note(
        "\nComparing the best trees so far with the start tree. To skip that, press Ctrl-C again.",
    );
    run.stop();
    driver.run_with(world, run, |run| match run.search().awaits_confirmation() {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    })?;
    note(match run.search().found_better() {
        Some(true) => "A better tree is in best.kdl.",
        _ => "Nothing better was found so far, so best.kdl holds the start tree.",
    });
    Ok(())
}

fn describe(search: &Search, generation: &Generation) -> String {
    let Generation { number, stage, best, mean, invalid, role, .. } = *generation;
    let [best, mean] = [best, mean].map(|score| text::number(score, text::decimals([best, mean])));
    let invalid = if invalid > 0 { &format!("  not finite {invalid}") } else { "" };
    let roles = Vec::from_iter(search.experiment().evolving_roles());
    let role = if roles.len() > 1 { &format!("  {}", roles[role]) } else { "" };
    format!("generation {number:>4}{role}  {stage:<9}  best {best:>5}  mean {mean:>5}{invalid}")
}
