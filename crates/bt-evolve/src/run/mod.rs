//! A search that keeps a run folder. This module and those under it are the crate's only ones that
//! write files.

mod bug_report;
mod clearing;
mod folder;
mod manifest;
mod migration;
mod results;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_files::{FolderLock, Source};
use bt_world::{Failure, Outcome, Trial, TrialId};

use crate::config::{EXPERIMENT_FILE, RESOLVED_HEADER, role_folder};
use crate::experiment::Experiment;
use crate::protocol::{Ask, AskTell, Error};
use crate::review::{Report, Review};
use crate::search::{Checkpoint, Search, Summary};
use folder::Folder;
use results::{FINAL_FOLDERS, GENERATIONS_FILE, RUNNING_FOLDERS};

const CHECKPOINT_FILE: &str = "checkpoint.json";
const REPORT_FILE: &str = "report.json";
const SUMMARY_FILE: &str = "summary.json";

/// `bt-lab` makes the page, and a run only removes one that is out of date.
const PAGE_FILE: &str = "report.html";
const FINAL_FILES: [&str; 3] = [SUMMARY_FILE, REPORT_FILE, PAGE_FILE];

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Where saving is slow it is done less often, so that the run works at least this many times as
/// long as it saves.
const WORK_FOR_EACH_SAVE: u32 = 20;

/// A [`Search`] that keeps its results and its checkpoint in a folder, followed by a [`Review`]. It
/// updates the folder about once a second, and at its end.
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Experiment, Run, World};
/// fn evolve(experiment: Experiment, world: &dyn World) -> Result<(), Error> {
///     let mut run = Run::resume_or_start("runs/first", experiment)?;
///     while let Ask::Trial(trial) = run.ask() {
///         run.tell(trial.id(), world.play(&trial))?;
///     }
///     Ok(()) // The winner is in runs/first/best.kdl.
/// }
/// ```
///
/// | File | Holds |
/// | --- | --- |
/// | `experiment.toml` | The experiment with every default filled in; the files that it names are beside it |
/// | `best.kdl` | The winner. Until the [confirmation](crate::Confirmation) it is the start tree, or an earlier winner |
/// | `top/` | The [best trees](Search::top) so far |
/// | `hall/`, `roles/` | Where several roles evolve: the [hall of fame](Search::champions), and each other role's trees |
/// | `generations.csv` | A row for each [`Generation`](crate::Generation) |
/// | `checkpoint.json` | The [`Checkpoint`] |
/// | `smaller/` | The [smaller trees](Summary::smaller), once the run is over |
/// | `map/` | In MAP-Elites the tree of each [cell](Summary::cells), once the run is over |
/// | `front/` | In `pareto` the trees of the [front](Summary::front), once the run is over |
/// | `report.json` | The [`Report`], once the run is over |
/// | `summary.json` | The [`Summary`], once the run is over |
/// | `failed/` | Each tree that has [forfeited](crate::Executor::allows_forfeits) a trial, with the cause |
/// | `earlier/` | The winner from before each extension, by its number of generations |
/// | `kept/` | Files that the run had to replace, but that someone else had written or edited |
/// | `.btlab-run.json` | A list of what the run has written, by which it recognizes such files |
///
/// A file that cannot be replaced for a while is tried again with each save.
#[derive(Debug)]
pub struct Run {
    search: Search,
    folder: Folder,
    started: Instant,
    next_save: Instant,
    /// How many generations have been saved, and whether the winner has.
    saved: (usize, bool),
    review: Option<Review>,
    summary: Option<Summary>,
    report: Option<Report>,
}

impl Run {
    /// The text that a run's `report.html` must contain for the run to remove the page once it is
    /// out of date.
    pub const PAGE_SIGNATURE: &str = r#"<meta name="generator" content="btlab">"#;

    /// Starts a run. It fails if the folder holds a run, or any file that a run would replace.
    pub fn start(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        Self::create(folder.as_ref(), experiment, false)
    }

    /// Like [`start`](Self::start), but replaces any run that the folder holds. It removes only
    /// what that run wrote.
    pub fn replace(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        Self::create(folder.as_ref(), experiment, true)
    }

    /// Goes on from the folder's checkpoint: see [`Search::resume`].
    pub fn resume(folder: impl AsRef<Path>, experiment: Experiment) -> Result<Self, Error> {
        let path = folder.as_ref();
        if !Self::exists(path) {
            return Err(Error::NoRun(path.to_owned()));
        }
        let mut folder = Folder::open(path)?;
        let checkpoint = Checkpoint::from_json(&folder.read(CHECKPOINT_FILE)?)?;
        let search = Search::resume(experiment, checkpoint)?;
        migration::infer_manifest(&mut folder, Some(&search));
        // A longer run, or a strategy that starts again, may end worse. The winner so far must not be lost.
        if search.has_set_state_aside || search.is_evolving() && path.join(SUMMARY_FILE).exists() {
            for (best, earlier) in results::earlier_winners(&search) {
                if let Ok(winner) = folder.read(&best) {
                    folder.write(&earlier, winner.text().to_owned());
                }
            }
            folder.flush()?;
        }
        Self::begin(folder, search)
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
        let folder = folder.as_ref();
        let start_of = |name| {
            let mut start = Vec::new();
            _ = File::open(folder.join(name))
                .and_then(|file| file.take(256).read_to_end(&mut start));
            String::from_utf8_lossy(&start).into_owned()
        };
        // A game may have a file of this name too. A run's own checkpoint may be damaged, which
        // resuming will report.
        if !folder.join(CHECKPOINT_FILE).exists() {
            return false;
        }
        let checkpoint = start_of(CHECKPOINT_FILE).replace(char::is_numeric, "");
        Folder::has_manifest(folder)
            || manifest::begins_with(&checkpoint, r#"{"version":,"experiment":{"evolution."#)
            || folder.join(FolderLock::FILE_NAME).exists()
                && start_of(EXPERIMENT_FILE).contains(RESOLVED_HEADER)
    }

    /// The file from which a run's experiment can be [loaded](Experiment::load) again.
    pub fn experiment_file(folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(EXPERIMENT_FILE)
    }

    /// The folder that holds the trees of a role. `None` stands for the main role.
    pub fn role_folder(folder: impl AsRef<Path>, role: Option<&str>) -> PathBuf {
        folder.as_ref().join(role_folder(role))
    }

    /// The file that holds a finished run's [`Report`].
    pub fn report_file(folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(REPORT_FILE)
    }

    fn create(path: &Path, experiment: Experiment, may_replace: bool) -> Result<Self, Error> {
        let search = Search::new(experiment)?;
        Self::begin(clearing::take(path, &search, may_replace)?, search)
    }

    fn begin(mut folder: Folder, search: Search) -> Result<Self, Error> {
        FINAL_FILES.iter().for_each(|name| folder.remove(name));
        folder.remove_where(|name| results::is_in(name, &FINAL_FOLDERS));
        for (name, text) in search.experiment().to_starter_in(&folder.path).files() {
            match folder.read(name).as_ref().map(Source::text) {
                Ok(old) if old == text || folder.manifest.is_own(name, old) => {}
                // The user's comments in a file that still says the same must stay.
                Ok(old) if say_the_same(old, text) => continue,
                // Any other edit would misstate the run, so the file is moved to `kept/`.
                _ => folder.manifest.forget(name),
            }
            folder.write(name, text.to_owned());
        }
        folder.flush()?;
        let now = Instant::now();
        let mut run = Self {
            saved: (search.history().len(), false),
            search,
            folder,
            started: now,
            next_save: now + SAVE_EVERY,
            review: None,
            summary: None,
            report: None,
        };
        // The checkpoint marks the folder as a run's, so all that resuming needs is there before it.
        run.write_checkpoint()?;
        let csv = run.folder.read(GENERATIONS_FILE);
        if !csv.is_ok_and(|old| old.text() == results::csv(&run.search)) {
            run.save()?;
        }
        Ok(run)
    }

    /// The search, with its history and its best trees so far.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// [Stops](Search::stop) the search. The confirmation, the final scoring and the review still follow.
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

    /// What a user should know about the search and its folder so far, in whole sentences.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let is_any_saved = self.search.failed_trials() > 0 && self.bug_reports().next().is_some();
        let reports = is_any_saved.then(|| {
            format!(
                "the run folder has those trees in `{}/`, each with its cause",
                bug_report::FOLDER
            )
        });
        self.search.warnings().map(str::to_owned).chain(reports).chain(self.folder.warnings())
    }

    fn bug_reports(&self) -> impl Iterator<Item = &str> {
        self.folder.manifest.names().filter(|name| Path::new(name).starts_with(bug_report::FOLDER))
    }

    /// Saves the run up to its last whole generation now.
    pub fn save(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        self.folder.remove_where(|name| results::is_in(name, &RUNNING_FOLDERS));
        let path = self.folder.path.clone();
        let stand_ins =
            results::stand_ins(&self.search).filter(|(name, _)| !path.join(name).exists());
        for (name, text) in stand_ins.chain(results::running_trees(&self.search)) {
            self.folder.write(&name, text);
        }
        self.folder.write(GENERATIONS_FILE, results::csv(&self.search));
        self.folder.flush()?;
        // The checkpoint comes last, so that the results are never older than it is.
        self.write_checkpoint()?;
        self.saved = self.to_be_saved();
        self.next_save = Instant::now() + SAVE_EVERY.max(began.elapsed() * WORK_FOR_EACH_SAVE);
        Ok(())
    }

    fn to_be_saved(&self) -> (usize, bool) {
        (self.search.history().len(), self.search.scoring().is_some())
    }

    /// Writes the search's results before the review begins, so that a failed trial of the review
    /// cannot hold them back.
    fn begin_review(&mut self, summary: Summary) -> Result<(), Error> {
        results::final_trees(&summary).for_each(|(name, text)| self.folder.write(&name, text));
        // A world that proves not to be deterministic can change the winner after it has been saved.
        self.save()?;
        (self.summary, self.review) = (Some(summary), Some(Review::of_search(&self.search)?));
        self.write_summary()?;
        self.finish_if_over()
    }

    fn finish_if_over(&mut self) -> Result<(), Error> {
        self.report = self.review.as_ref().and_then(Review::report);
        let Some(report) = &self.report else { return Ok(()) };
        self.write_json(REPORT_FILE, serde_json::to_string(report))?;
        self.folder.wait_for_held()?;
        self.write_summary()?;
        // Nothing depends on `generations.csv`, so it is no error if a spreadsheet keeps it open.
        self.folder.check_held(|name| name != GENERATIONS_FILE)
    }

    fn write_summary(&mut self) -> Result<(), Error> {
        let warnings = Vec::from_iter(self.warnings());
        if let Some(summary) = &mut self.summary {
            summary.failed_trials = self.search.failed_trials();
            (summary.seconds, summary.warnings) =
                (Some(self.started.elapsed().as_secs_f64()), warnings);
        }
        self.write_json(SUMMARY_FILE, serde_json::to_string_pretty(&self.summary))
    }

    fn write_checkpoint(&mut self) -> Result<(), Error> {
        self.write_json(CHECKPOINT_FILE, serde_json::to_string(&self.search.checkpoint()))
    }

    fn write_json(&mut self, name: &str, json: serde_json::Result<String>) -> Result<(), Error> {
        let json = json.map_err(|cause| Error::Io(self.folder.path.join(name), cause.into()))?;
        self.folder.write(name, json + "\n");
        self.folder.flush()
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
        if is_due && self.saved != self.to_be_saved() {
            self.save()?;
        }
        told?;
        self.search.summary().map_or(Ok(()), |summary| self.begin_review(summary))
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        self.search.start_tree(role)
    }

    fn note_forfeit(&mut self, faults: &[(Trial, Failure)]) {
        self.search.note_forfeit(faults);
        for (name, text) in
            faults.iter().flat_map(|(trial, failure)| bug_report::files(trial, failure))
        {
            if self.bug_reports().count() < bug_report::MAX_REPORTS
                && !self.folder.path.join(&name).exists()
            {
                self.folder.write(&name, text);
                // The next save tries again, and reports what is wrong.
                _ = self.folder.flush();
            }
        }
    }
}

/// Whether two texts are the same experiment, or the same tree with the same locks.
fn say_the_same(one: &str, other: &str) -> bool {
    let table = |text: &str| text.parse::<toml::Table>().ok();
    let tree = |text: &str| text.parse::<Tree>().ok().map(|tree| tree.bare().to_string());
    table(one).is_some_and(|one| Some(one) == table(other))
        || tree(one).is_some_and(|one| Some(one) == tree(other))
}
