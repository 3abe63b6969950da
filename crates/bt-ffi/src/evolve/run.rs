//! A run, which a game asks for trials.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::Mutex;

use bt_evolve::{Ask, Error, Experiment, External, Summary, Tally};

use super::source::Source;
use super::trial::{BtTrial, TRIALS, Trial};
use crate::code::{BtCode, Fault, c_text, guarded, guarded_code};
use crate::handles::{Handles, poisoned};
use crate::pointers::{give, place, text, texts};

/// A handle to a search, which keeps a run folder up to date, or to the btlab that has started the game.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtRun {
    /// Opaque.
    pub id: u64,
}

/// What to do if the folder already holds a run.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtOpening {
    /// Start a new run, and fail if the folder holds one.
    BtStart = 0,
    /// Go on from the checkpoint of the folder's run, or start a new run if there is none.
    BtResume = 1,
    /// Replace the folder's run. Only the files that it wrote are removed.
    BtReplace = 2,
}

const START: i32 = BtOpening::BtStart as i32;
const RESUME: i32 = BtOpening::BtResume as i32;
const REPLACE: i32 = BtOpening::BtReplace as i32;

pub(super) struct Run {
    pub source: Source,
    /// The table `[world.game]`.
    settings: serde_json::Value,
    /// The texts that the game has pointers to.
    lent: BTreeSet<CString>,
}

static RUNS: Handles<Mutex<Run>> = Handles::new("run");

impl Run {
    pub(super) fn add(source: Source, settings: serde_json::Value) -> BtRun {
        BtRun { id: RUNS.add(Mutex::new(Self { source, settings, lent: BTreeSet::new() })) }
    }

    pub(super) fn with<T>(
        run: BtRun,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        work(&mut *RUNS.get(run.id)?.lock().map_err(|_| poisoned())?)
    }

    /// The body of a function that reads one value from a run.
    unsafe fn give<T>(
        run: BtRun,
        pointer: *mut T,
        name: &str,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> BtCode {
        unsafe { give(pointer, name, || Self::with(run, read)) }
    }

    fn summary(&self) -> Result<&Summary, Fault> {
        self.source.search()?.summary().ok_or_else(|| Fault::input("the run is not done"))
    }

    /// Returns a pointer to a copy of the text that lives as long as the run.
    fn lend(&mut self, text: &str) -> *const c_char {
        let text = c_text(text);
        self.lent.insert(text.clone());
        self.lent.get(&text).map_or(c"".as_ptr(), |kept| kept.as_ptr())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Trial { .. } | Error::NoScores { .. } => {
                Self(BtCode::BtErrorTrial, error.to_string())
            }
            _ => Self::input(error),
        }
    }
}

/// Opens a run of an experiment file in a folder. `opening` is a `BtOpening`. Each of `settings` overrides a
/// key, as in `evolution.seed=7`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_open(
    experiment: *const c_char,
    folder: *const c_char,
    opening: i32,
    settings: *const *const c_char,
    setting_count: usize,
    run: *mut BtRun,
) -> BtCode {
    let open = || {
        let (file, folder) = unsafe { (text(experiment, "experiment")?, text(folder, "folder")?) };
        let settings = unsafe { texts(settings, setting_count, "settings") }?;
        let (experiment, world) =
            Experiment::load::<External>(Some(Path::new(file)), &settings).map_err(Fault::input)?;
        let settings = world.settings().map_err(Fault::input)?;
        let run = match opening {
            START => bt_evolve::Run::start(folder, experiment)?,
            RESUME => bt_evolve::Run::resume_or_start(folder, experiment)?,
            REPLACE => bt_evolve::Run::replace(folder, experiment)?,
            _ => return Err(Fault::input(format!("{opening} is not a BtOpening"))),
        };
        Ok(Run::add(Source::Search(run), settings))
    };
    unsafe { give(run, "run", open) }
}

/// Asks for the next trial to play. It returns `BT_OK` with a trial, or else `BT_WAIT` or
/// `BT_DONE`. Any number of trials can be pending at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_ask(run: BtRun, trial: *mut BtTrial) -> BtCode {
    guarded_code(|| {
        let handle = unsafe { place(trial, "trial") }?.write(BtTrial::default());
        Run::with(run, |search| match search.source.ask()? {
            Ask::Trial(trial) => {
                let game = search.source.description();
                let tally = Tally::new(game, trial).map_err(Fault::input)?;
                handle.id = TRIALS.add(Trial::new(run, game.role().name(), tally));
                Ok(BtCode::BtOk)
            }
            Ask::Wait => Ok(BtCode::BtWait),
            Ask::Done => Ok(BtCode::BtDone),
        })
    })
}

/// Gives the share of the generations' budget that has been used, from 0 to 1. The confirmation and
/// the final scoring follow after that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_progress(run: BtRun, share: *mut f64) -> BtCode {
    unsafe {
        Run::give(run, share, "share", |search| Ok(search.source.search()?.search().progress()))
    }
}

/// Gives the winner's mean score on fresh seeds, once the run is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_score(run: BtRun, score: *mut f64) -> BtCode {
    unsafe { Run::give(run, score, "score", |search| Ok(search.summary()?.best().mean())) }
}

/// Once the run is done, gives 1 if the winner has beaten the start tree. It gives 0 if no tree
/// has, so that the start tree is the winner. The presets `paper` and `random` do not test that,
/// and give -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_found_better(run: BtRun, found_better: *mut i32) -> BtCode {
    let read = |search: &mut Run| {
        search.summary()?;
        Ok(search.source.search()?.search().found_better().map_or(-1, i32::from))
    };
    unsafe { Run::give(run, found_better, "found_better", read) }
}

/// Gives what a user should know about the run so far, with one sentence on each line, or an empty
/// string. The text stays valid as long as the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_warnings(run: BtRun, warnings: *mut *const c_char) -> BtCode {
    let read = |search: &mut Run| {
        let lines: String =
            search.source.search()?.warnings().map(|warning| warning + "\n").collect();
        Ok(search.lend(&lines))
    };
    unsafe { Run::give(run, warnings, "warnings", read) }
}

/// Reads a number from the experiment's table `[world.game]`. True is 1 and false 0. A key such as
/// `spawns.0.x` leads into lists and tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_number(run: BtRun, key: *const c_char, number: *mut f64) -> BtCode {
    let read = |search: &mut Run| {
        let key = unsafe { text(key, "key") }?;
        let value = setting(&search.settings, key)?;
        value.as_f64().or(value.as_bool().map(f64::from)).ok_or_else(|| unset(key, "a number"))
    };
    unsafe { Run::give(run, number, "number", read) }
}

/// Reads a string from the experiment's table `[world.game]`. It stays valid as long as the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_text(
    run: BtRun,
    key: *const c_char,
    value: *mut *const c_char,
) -> BtCode {
    let read = |search: &mut Run| {
        let key = unsafe { text(key, "key") }?;
        let found = setting(&search.settings, key)?;
        Ok(search.lend(found.as_str().ok_or_else(|| unset(key, "a text"))?))
    };
    unsafe { Run::give(run, value, "value", read) }
}

fn setting(settings: &serde_json::Value, key: &str) -> Result<serde_json::Value, Fault> {
    let path = format!("/{}", key.replace('.', "/"));
    settings.pointer(&path).cloned().ok_or_else(|| unset(key, "given"))
}

fn unset(key: &str, what: &str) -> Fault {
    Fault::input(format!("`world.game.{key}` must be {what}"))
}

/// Saves a run as far as its last whole generation, and frees it even if that fails.
#[unsafe(no_mangle)]
pub extern "C" fn bt_run_free(run: BtRun) -> BtCode {
    guarded(|| match &mut RUNS.remove(run.id)?.lock().map_err(|_| poisoned())?.source {
        Source::Search(run) => Ok(run.save()?),
        Source::Btlab { .. } => Ok(()),
    })
}
