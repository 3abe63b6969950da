//! A search that keeps a run folder. This module and those under it are the crate's only ones that
//! write files.

mod folder;
mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use bt_chromosome::{Diagnostic, Source, Tree};

use crate::experiment::EXPERIMENT_FILE;
use crate::{
    Ask, AskTell, Checkpoint, Error, Experiment, Failure, Outcome, Report, Review, Search, Summary,
    TrialId,
};
use folder::{Folder, numbered_trees};
use results::{BEST_FILE, FINAL_FOLDERS, GENERATIONS_FILE, RUNNING_FOLDERS};
pub(crate) use results::{cell_file, top_files};

const CHECKPOINT_FILE: &str = "checkpoint.json";
const REPORT_FILE: &str = "report.json";
const SUMMARY_FILE: &str = "summary.json";

/// `bt-lab` makes the page, and a run only takes away one that is out of date.
const FINAL_FILES: [&str; 3] = [SUMMARY_FILE, REPORT_FILE, "report.html"];

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Where saving is slow it is done less often, so that it takes at most one part in this many.
const WORK_FOR_EACH_SAVE: u32 = 20;

/// A [`Search`] with a folder, which it brings up to date about once a second and at its end. A [`Review`]
/// follows it.
///
/// | File | Holds |
/// | --- | --- |
/// | `experiment.toml` | The experiment with every default filled in; its inputs lie beside it |
/// | `best.kdl`, `top/` | The winner so far, and a few other good trees |
/// | `hall/` | Where several roles evolve, each one's [champions](Search::champions) |
/// | `generations.csv` | A row for each [`Generation`](crate::Generation) |
/// | `checkpoint.json` | The [`Checkpoint`] |
/// | `smaller/` | The [smaller trees](Summary::smaller), once the run is over |
/// | `map/` | In MAP-Elites the tree of each [cell](Summary::map), once the run is over |
/// | `report.json` | The [`Report`], once the run is over |
/// | `summary.json` | The [`Summary`], once the run is over |
#[derive(Debug)]
pub struct Run {
    search: Search,
    folder: Folder,
    started: Instant,
    next_save: Instant,
    saved_generations: usize,
    review: Option<Review>,
    result: Option<(Summary, Report)>,
}

impl Run {
    /// Starts a run. It fails if the folder holds a run, or any file that a run would replace.
    pub fn start(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        Self::create(folder.as_ref(), experiment, false)
    }

    /// Like [`start`](Self::start), but takes the place of a run that the folder holds.
    pub fn replace(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        Self::create(folder.as_ref(), experiment, true)
    }

    /// Goes on from the folder's checkpoint: see [`Search::resume`].
    pub fn resume(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        let path = folder.as_ref();
        if !Self::exists(path) {
            return Err(Error::NoRun(path.to_owned()));
        }
        let folder = Folder::open(path)?;
        let name = path.join(CHECKPOINT_FILE).display().to_string();
        let checkpoint =
            Checkpoint::from_json(&Source::new(&name, &folder.read(CHECKPOINT_FILE)?))?;
        Self::begin(folder, Search::resume(experiment, checkpoint)?)
    }

    /// Whether a folder holds a run.
    pub fn exists(folder: impl AsRef<Path>) -> bool {
        let (mut start, expected) = (String::new(), "{\"version\":");
        let file = File::open(folder.as_ref().join(CHECKPOINT_FILE));
        // An empty one has been cut off, which resuming will say.
        file.and_then(|file| file.take(expected.len() as u64).read_to_string(&mut start)).is_ok()
            && expected.starts_with(&start)
    }

    /// The file from which a run's experiment can be [loaded](Experiment::load) again.
    pub fn experiment_file(folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(EXPERIMENT_FILE)
    }

    /// The file that holds a finished run's [`Report`].
    pub fn report_file(folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(REPORT_FILE)
    }

    fn create(path: &Path, experiment: Experiment, may_replace: bool) -> Result<Self, Error> {
        let search = Search::new(experiment)?;
        let inputs = search.experiment().files().into_iter().map(|(name, _)| name);
        let is_source = |file: &PathBuf| {
            file.canonicalize().is_ok_and(|file| search.experiment().sources.contains(&file))
        };
        let holds_run = Self::exists(path);
        let trees =
            RUNNING_FOLDERS.iter().chain(&FINAL_FOLDERS).flat_map(|f| numbered_trees(path, f));
        let others =
            [BEST_FILE, GENERATIONS_FILE].into_iter().chain(FINAL_FILES).map(str::to_owned);
        let results = Vec::from_iter(trees.chain(others));
        let mut files = inputs
            .chain(results.clone())
            .chain([CHECKPOINT_FILE.to_owned()])
            .map(|name| path.join(name));
        if let Some(file) = files
            .find(|file| if holds_run { may_replace && is_source(file) } else { file.exists() })
        {
            let error = Diagnostic::error(format!("a run would replace `{}`", file.display()));
            return Err(error.with_help("give the run a folder of its own").into());
        }
        let folder = Folder::open(path)?;
        if Self::exists(path) && !may_replace {
            return Err(Error::RunExists(path.to_owned()));
        }
        results.iter().try_for_each(|name| folder.remove(name))?;
        Self::begin(folder, search)
    }

    fn begin(folder: Folder, search: Search) -> Result<Self, Error> {
        let now = Instant::now();
        let mut run = Self {
            search,
            folder,
            started: now,
            next_save: now + SAVE_EVERY,
            saved_generations: 0,
            review: None,
            result: None,
        };
        // The checkpoint comes first, as it marks the folder as a run's.
        run.write_checkpoint()?;
        run.saved_generations = run.search.history().len();
        if run.folder.read(GENERATIONS_FILE).ok() != Some(results::csv(&run.search)) {
            run.save()?;
        }
        FINAL_FILES.iter().try_for_each(|name| run.folder.remove(name))?;
        FINAL_FOLDERS.iter().try_for_each(|name| run.folder.remove_trees(name, &[]))?;
        for (name, text) in run.search.experiment().files() {
            // On a resume, the user's comments in a file that still says the same must stay.
            if !run.folder.read(&name).is_ok_and(|old| say_the_same(&old, &text)) {
                run.folder.write(&name, &text)?;
            }
        }
        Ok(run)
    }

    /// The search.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// The result, once the run is over.
    pub fn summary(&self) -> Option<&Summary> {
        self.result.as_ref().map(|(summary, _)| summary)
    }

    /// The review, once the search is over.
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// The report, once the run is over.
    pub fn report(&self) -> Option<&Report> {
        self.result.as_ref().map(|(_, report)| report)
    }

    /// Brings the folder up to the last whole generation now.
    pub fn save(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        let trees = results::running_trees(&self.search);
        trees.iter().try_for_each(|(name, text)| self.folder.write(name, text))?;
        RUNNING_FOLDERS.iter().try_for_each(|folder| self.folder.remove_trees(folder, &trees))?;
        self.folder.write(GENERATIONS_FILE, &results::csv(&self.search))?;
        // Last, so that the results are never behind it.
        self.write_checkpoint()?;
        self.saved_generations = self.search.history().len();
        self.next_save = Instant::now() + SAVE_EVERY.max(began.elapsed() * WORK_FOR_EACH_SAVE);
        Ok(())
    }

    /// The summary comes last, as it marks the run as over.
    fn finish(&mut self, report: Report) -> Result<(), Error> {
        let Some(mut summary) = self.search.summary() else { return Ok(()) };
        results::final_trees(&summary)
            .try_for_each(|(name, text)| self.folder.write(&name, &text))?;
        self.write_json(REPORT_FILE, serde_json::to_string(&report))?;
        summary.seconds = Some(self.started.elapsed().as_secs_f64());
        self.write_json(SUMMARY_FILE, serde_json::to_string_pretty(&summary))?;
        self.result = Some((summary, report));
        Ok(())
    }

    fn write_checkpoint(&self) -> Result<(), Error> {
        self.write_json(CHECKPOINT_FILE, serde_json::to_string(&self.search.checkpoint()))
    }

    fn write_json(&self, name: &str, json: serde_json::Result<String>) -> Result<(), Error> {
        let json = json.map_err(|cause| Error::Io(self.folder.path.join(name), cause.into()))?;
        self.folder.write(name, &(json + "\n"))
    }
}

impl AskTell for Run {
    fn ask(&mut self) -> Ask {
        match &mut self.review {
            Some(review) => review.ask(),
            None => self.search.ask(),
        }
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        if let Some(review) = &mut self.review {
            review.tell(id, outcome)?;
            return review.report().map_or(Ok(()), |report| self.finish(report));
        }
        let told = self.search.tell(id, outcome);
        let is_due =
            told.is_err() || self.search.scoring().is_some() || Instant::now() >= self.next_save;
        if is_due && self.search.history().len() > self.saved_generations {
            self.save()?;
        }
        told?;
        if self.search.scoring().is_some_and(|(done, all)| done == all) {
            self.review = Some(Review::of_search(&self.search)?);
        }
        Ok(())
    }
}

/// Whether two texts are the same experiment, or the same tree.
fn say_the_same(one: &str, other: &str) -> bool {
    fn equal<T: FromStr + PartialEq>(one: &str, other: &str) -> bool {
        matches!((one.parse::<T>(), other.parse::<T>()), (Ok(one), Ok(other)) if one == other)
    }
    equal::<toml::Table>(one, other) || equal::<Tree>(one, other)
}
