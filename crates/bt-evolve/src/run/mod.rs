//! A search that keeps a run folder. This module and those under it are the crate's only ones that
//! write files.

mod clearing;
mod folder;
mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;

use crate::experiment::EXPERIMENT_FILE;
use crate::{
    Ask, AskTell, Checkpoint, Error, Experiment, Failure, Outcome, Report, Review, Search, Summary,
    TrialId,
};
use folder::Folder;
use results::{GENERATIONS_FILE, Owned};
pub(crate) use results::{cell_file, kdl, top_files};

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
/// | `hall/`, `roles/` | Where several roles evolve: the [champions](Search::champions), and each other role's trees |
/// | `generations.csv` | A row for each [`Generation`](crate::Generation) |
/// | `checkpoint.json` | The [`Checkpoint`] |
/// | `smaller/` | The [smaller trees](Summary::smaller), once the run is over |
/// | `map/` | In MAP-Elites the tree of each [cell](Summary::cells), once the run is over |
/// | `report.json` | The [`Report`], once the run is over |
/// | `summary.json` | The [`Summary`], once the run is over |
#[derive(Debug)]
pub struct Run {
    search: Search,
    folder: Folder,
    owned: Owned,
    started: Instant,
    next_save: Instant,
    saved_generations: usize,
    review: Option<Review>,
    summary: Option<Summary>,
    report: Option<Report>,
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
        let checkpoint = Checkpoint::from_json(&folder.read(CHECKPOINT_FILE)?)?;
        Self::begin(folder, Search::resume(experiment, checkpoint)?)
    }

    /// [Resumes](Self::resume) the folder's run if it holds one, and else [starts](Self::start) one.
    pub fn resume_or_start(
        folder: impl AsRef<Path>,
        experiment: Experiment,
    ) -> Result<Self, Error> {
        let open = if Self::exists(&folder) { Self::resume } else { Self::start };
        open(folder, experiment)
    }

    /// Whether a folder holds a run.
    pub fn exists(folder: impl AsRef<Path>) -> bool {
        let mut start = Vec::new();
        let file = File::open(folder.as_ref().join(CHECKPOINT_FILE));
        let is_read = file.and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
        // Whatever its encoding and layout. An empty one has been cut off, which resuming will say.
        let mut signs = start.iter().filter(|byte| byte.is_ascii_graphic()).zip(b"{\"version\":");
        is_read
            && (signs.all(|(own, expected)| own == expected) || Folder::was_taken(folder.as_ref()))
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
        Self::begin(clearing::take(path, &search, may_replace)?, search)
    }

    fn begin(folder: Folder, search: Search) -> Result<Self, Error> {
        let now = Instant::now();
        let mut run = Self {
            owned: Owned::of(&search),
            search,
            folder,
            started: now,
            next_save: now + SAVE_EVERY,
            saved_generations: 0,
            review: None,
            summary: None,
            report: None,
        };
        FINAL_FILES.iter().try_for_each(|name| run.folder.remove(name))?;
        run.owned.last.iter().try_for_each(|name| run.folder.remove_trees(name, &[]))?;
        for (name, text) in run.search.experiment().files() {
            // On a resume, the user's comments in a file that still says the same must stay.
            if !run.folder.read(&name).is_ok_and(|old| say_the_same(old.text(), &text)) {
                run.folder.write(&name, &text)?;
            }
        }
        // The checkpoint marks the folder as a run's, so all that resuming needs is there before it.
        run.write_checkpoint()?;
        run.saved_generations = run.search.history().len();
        if !run
            .folder
            .read(GENERATIONS_FILE)
            .is_ok_and(|old| old.text() == results::csv(&run.search))
        {
            run.save()?;
        }
        Ok(run)
    }

    /// The search.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// [Stops](Search::stop) the search. The final scoring and the review still follow.
    pub fn stop(&mut self) {
        self.search.stop();
    }

    /// The result, once the search is over.
    pub fn summary(&self) -> Option<&Summary> {
        self.summary.as_ref()
    }

    /// The review, once the search is over.
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// The report, once the run is over.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// Brings the folder up to the last whole generation now.
    pub fn save(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        let trees = results::running_trees(&self.search);
        trees.iter().try_for_each(|(name, text)| self.folder.write(name, text))?;
        self.owned
            .running
            .iter()
            .try_for_each(|folder| self.folder.remove_trees(folder, &trees))?;
        self.folder.write(GENERATIONS_FILE, &results::csv(&self.search))?;
        // Last, so that the results are never behind it.
        self.write_checkpoint()?;
        self.saved_generations = self.search.history().len();
        self.next_save = Instant::now() + SAVE_EVERY.max(began.elapsed() * WORK_FOR_EACH_SAVE);
        Ok(())
    }

    /// Writes the search's results, so that no trial of the review can keep them back.
    fn begin_review(&mut self, summary: Summary) -> Result<(), Error> {
        if summary.nodes_before_pruning().is_some() {
            self.save()?;
        }
        results::final_trees(&summary)
            .try_for_each(|(name, text)| self.folder.write(&name, &text))?;
        (self.summary, self.review) = (Some(summary), Some(Review::of_search(&self.search)?));
        self.write_summary()?;
        self.finish_if_over()
    }

    fn finish_if_over(&mut self) -> Result<(), Error> {
        self.report = self.review.as_ref().and_then(Review::report);
        let Some(report) = &self.report else { return Ok(()) };
        self.write_json(REPORT_FILE, serde_json::to_string(report))?;
        self.write_summary()
    }

    fn write_summary(&mut self) -> Result<(), Error> {
        self.summary
            .iter_mut()
            .for_each(|own| own.seconds = Some(self.started.elapsed().as_secs_f64()));
        self.write_json(SUMMARY_FILE, serde_json::to_string_pretty(&self.summary))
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
            return self.finish_if_over();
        }
        let told = self.search.tell(id, outcome);
        let is_due =
            told.is_err() || !self.search.is_evolving() || Instant::now() >= self.next_save;
        if is_due && self.search.history().len() > self.saved_generations {
            self.save()?;
        }
        told?;
        self.search.summary().map_or(Ok(()), |summary| self.begin_review(summary))
    }
}

/// Whether two texts are the same experiment, or the same tree with the same locks.
fn say_the_same(one: &str, other: &str) -> bool {
    let table = |text: &str| text.parse::<toml::Table>().ok();
    let tree = |text: &str| text.parse::<Tree>().ok().map(|tree| tree.bare().to_string());
    table(one).is_some_and(|one| Some(one) == table(other))
        || tree(one).is_some_and(|one| Some(one) == tree(other))
}
