//! `btlab evolve`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bt_chromosome::Diagnostic;
use bt_evolve::{Error, Evolution, Generation, Loadable, Run, Score, Summary};
use serde_json::json;

use super::Play;
use crate::output::{Report, counted, note};
use crate::progress::Progress;
use crate::table;

/// Where runs go that are given no folder.
const RUNS: &str = "runs";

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
    pub(super) fn run<W: Loadable>(self) -> Result<Report, Error> {
        let folder = self.out.clone().unwrap_or_else(|| numbered_run(self.resume));
        let driver = self.play.driver()?;
        let (mut run, world) = self.open::<W>(&folder).map_err(with_help)?;

        let percent = |run: &Run| (100.0 * run.search().progress()) as usize;
        let (mut evolving, mut scoring) = (Some(Progress::percent(percent(&run))), None);
        driver.run_with(&world, &mut run, |run| {
            if let (Some(progress), Some(last)) = (&mut evolving, run.search().history().last()) {
                progress.show(percent(run), &describe(last));
            }
            if let Some((done, total)) = run.search().scoring().map(|scoring| scoring.progress()) {
                evolving = None;
                scoring
                    .get_or_insert_with(|| Progress::new("fresh trial", 0, total))
                    .show(done, "");
            }
            ControlFlow::Continue(())
        })?;
        drop(scoring);

        let summary = run.summary().expect("the driver has played every trial");
        Ok(Report::new(text(&run, summary, &folder), json!(summary)))
    }

    fn open<W: Loadable>(&self, folder: &Path) -> Result<(Run, W), Error> {
        if self.resume && !Run::exists(folder) {
            return Err(Error::NoRun(folder.to_owned()));
        }
        let own = Some(Run::experiment_file(folder)).filter(|file| self.resume && file.exists());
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
        Ok((run, world))
    }
}

/// The last of `runs/1`, `runs/2` and so on, or the one after it.
fn numbered_run(last: bool) -> PathBuf {
    let entries = std::fs::read_dir(RUNS).into_iter().flatten().flatten();
    let highest = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).max();
    let number = highest.map_or(1, |highest| u64::from(highest) + u64::from(!last));
    Path::new(RUNS).join(number.to_string())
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
    Diagnostic::error(error.to_string().trim_start_matches("error: ")).with_help(help).into()
}

fn describe(generation: &Generation) -> String {
    let decimals = table::decimals([generation.best, generation.mean].into_iter());
    let [best, mean] =
        [generation.best, generation.mean].map(|score| table::number(score, decimals));
    let invalid = if generation.invalid > 0 {
        format!("  not finite {}", generation.invalid)
    } else {
        String::new()
    };
    let Generation { number, stage, .. } = generation;
    format!("generation {number:>4}  {stage:<9}  best {best:>5}  mean {mean:>5}{invalid}")
}

fn text(run: &Run, summary: &Summary, folder: &Path) -> String {
    let experiment = run.search().experiment();
    let mut columns = vec![("winner", summary.best()), ("start", summary.start())];
    columns.extend(summary.references());
    format!(
        "The winner, from generation {} of {}:\n\n{}\n\n{}{}\n{}Saved as {} after {:.1} s.\n",
        summary.best_generation(),
        summary.generations(),
        summary.best().tree(),
        table::padding(experiment, summary.best()),
        super::eval::scores_text(experiment, &columns, ""),
        smaller(summary, folder),
        folder.join("best.kdl").display(),
        summary.seconds().unwrap_or_default(),
    )
}

/// The choice by score against size.
fn smaller(summary: &Summary, folder: &Path) -> String {
    let decimals = table::decimals(summary.best().terms().map(|(_, points)| points));
    let row = |(rank, score): (usize, &Score)| {
        let file = folder.join("smaller").join(format!("{rank}.kdl")).display().to_string();
        vec![file, counted(score.tree().size(), "node"), table::number(score.mean(), decimals)]
    };
    let rows = Vec::from_iter((1..).zip(summary.smaller()).map(row));
    if rows.is_empty() {
        return String::new();
    }
    format!(
        "The best smaller trees that were found, and their scores:\n\n{}\n",
        table::align(&rows)
    )
}
