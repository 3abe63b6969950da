//! A search that keeps a run folder. This module and the one under it are the crate's only ones that
//! write files.

mod folder;

use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use bt_chromosome::{Diagnostic, Document, Source, Tree};

use crate::experiment::EXPERIMENT_FILE;
use crate::search::{SMALLER_TREES, TOP_TREES};
use crate::{
    Ask, AskTell, Checkpoint, Error, Experiment, Failure, Generation, Outcome, Search, Summary,
    TrialId,
};
use folder::Folder;

const CHECKPOINT_FILE: &str = "checkpoint.json";
const BEST_FILE: &str = "best.kdl";
const GENERATIONS_FILE: &str = "generations.csv";
const SUMMARY_FILE: &str = "summary.json";

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Where saving is slow it is done less often, so that it takes at most one part in this many.
const WORK_FOR_EACH_SAVE: u32 = 20;

/// A [`Search`] with a folder, which it brings up to date about once a second and at its end.
///
/// | File | Holds |
/// | --- | --- |
/// | `experiment.toml` | The experiment with every default filled in; its inputs lie beside it |
/// | `best.kdl`, `top/` | The winner so far, and a few other good trees |
/// | `generations.csv` | A row for each [`Generation`] |
/// | `checkpoint.json` | The [`Checkpoint`] |
/// | `smaller/` | The [smaller trees](Summary::smaller), once the run is over |
/// | `summary.json` | The [`Summary`], once the run is over |
#[derive(Debug)]
pub struct Run {
    search: Search,
    folder: Folder,
    started: Instant,
    next_save: Instant,
    saved_generations: usize,
    summary: Option<Summary>,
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

    fn create(path: &Path, experiment: Experiment, may_replace: bool) -> Result<Self, Error> {
        let search = Search::new(experiment)?;
        let inputs = search.experiment().files().into_iter().map(|(name, _)| name);
        let is_source = |file: &PathBuf| {
            file.canonicalize().is_ok_and(|file| search.experiment().sources.contains(&file))
        };
        let holds_run = Self::exists(path);
        let mut files = inputs
            .chain(result_files())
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
        result_files().try_for_each(|name| folder.remove(&name))?;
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
            summary: None,
        };
        // The checkpoint comes first, as it marks the folder as a run's.
        run.write_checkpoint()?;
        run.saved_generations = run.search.history().len();
        if run.folder.read(GENERATIONS_FILE).ok() != Some(csv(run.search.history())) {
            run.save()?;
        }
        final_files().try_for_each(|name| run.folder.remove(&name))?;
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
        self.summary.as_ref()
    }

    /// Brings the folder up to the last whole generation now.
    pub fn save(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        let top = self.search.top();
        let kdl = |rank: usize| top.get(rank).map(|tree| Document::from(tree.clone()).to_string());
        let ranks = (0..TOP_TREES).map(|rank| (top_file(rank), kdl(rank)));
        for (name, text) in ranks.chain([(BEST_FILE.to_owned(), kdl(0))]) {
            text.map_or_else(|| self.folder.remove(&name), |text| self.folder.write(&name, &text))?;
        }
        self.folder.write(GENERATIONS_FILE, &csv(self.search.history()))?;
        // Last, so that the results are never behind it.
        self.write_checkpoint()?;
        self.saved_generations = self.search.history().len();
        self.next_save = Instant::now() + SAVE_EVERY.max(began.elapsed() * WORK_FOR_EACH_SAVE);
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
        self.search.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let told = self.search.tell(id, outcome);
        let is_due =
            told.is_err() || self.search.scoring().is_some() || Instant::now() >= self.next_save;
        if is_due && self.search.history().len() > self.saved_generations {
            self.save()?;
        }
        told?;
        if let Some(mut summary) = self.search.summary() {
            summary.seconds = Some(self.started.elapsed().as_secs_f64());
            for (rank, score) in summary.smaller().enumerate() {
                let text = Document::from(score.tree().clone()).to_string();
                self.folder.write(&smaller_file(rank), &text)?;
            }
            self.write_json(SUMMARY_FILE, serde_json::to_string_pretty(&summary))?;
            self.summary = Some(summary);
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

fn top_file(rank: usize) -> String {
    format!("top/{}.kdl", rank + 1)
}

fn smaller_file(rank: usize) -> String {
    format!("smaller/{}.kdl", rank + 1)
}

/// The files that only a finished run has.
fn final_files() -> impl Iterator<Item = String> {
    (0..SMALLER_TREES).map(smaller_file).chain([SUMMARY_FILE.to_owned()])
}

fn result_files() -> impl Iterator<Item = String> {
    let running = [BEST_FILE, GENERATIONS_FILE].map(str::to_owned);
    running.into_iter().chain((0..TOP_TREES).map(top_file)).chain(final_files())
}

fn csv(history: &[Generation]) -> String {
    let mut csv = "generation,best,mean,deviation,best_nodes,mean_nodes,distinct,invalid,trials,agent_steps,stage\n".to_owned();
    for row in history {
        let Generation {
            number,
            stage,
            best,
            mean,
            deviation,
            best_nodes,
            mean_nodes,
            distinct,
            invalid,
            trials,
            agent_steps,
        } = row;
        // Writing to a string cannot fail.
        let _ = writeln!(
            csv,
            "{number},{best},{mean},{deviation},{best_nodes},{mean_nodes},{distinct},{invalid},{trials},{agent_steps},{stage}"
        );
    }
    csv
}
