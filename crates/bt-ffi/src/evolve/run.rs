//! A search with its run folder.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::Mutex;

use bt_evolve::{Ask, AskTell, Error, Experiment, External, Summary, Tally};

use super::trial::{BtTrial, TRIALS, Trial};
use crate::code::{BtCode, Fault, c_text, guarded, guarded_code};
use crate::handles::{Handles, poisoned};
use crate::pointers::{place, text, texts};

/// A search, which keeps a run folder up to date.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtRun {
    /// Opaque.
    pub id: u64,
}

/// What to do about a run that the folder holds.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtOpening {
    /// Fail.
    BtStart = 0,
    /// Go on from its checkpoint. Without one, start.
    BtResume = 1,
    /// Take its place. Only files that it wrote are removed.
    BtReplace = 2,
}

pub(super) struct Run {
    pub run: bt_evolve::Run,
    world: External,
    /// The texts that the game has pointers to.
    lent: BTreeSet<CString>,
}

static RUNS: Handles<Mutex<Run>> = Handles::new("run");

impl Run {
    pub(super) fn with<T>(
        run: BtRun,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        work(&mut *RUNS.get(run.id)?.lock().map_err(|_| poisoned())?)
    }

    fn summary(&self) -> Result<&Summary, Fault> {
        self.run.summary().ok_or_else(|| Fault::input("the run is not done"))
    }

    /// A pointer to a text that lives as long as the run.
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
    guarded(|| {
        let (file, folder) = unsafe { (text(experiment, "experiment")?, text(folder, "folder")?) };
        let (settings, handle) =
            unsafe { (texts(settings, setting_count, "settings")?, place(run, "run")?) };
        let (experiment, world) =
            Experiment::load(Some(Path::new(file)), &settings).map_err(Fault::input)?;
        let is = |own: BtOpening| opening == own as i32;
        let run = if is(BtOpening::BtResume) {
            bt_evolve::Run::resume_or_start(folder, experiment)?
        } else if is(BtOpening::BtStart) {
            bt_evolve::Run::start(folder, experiment)?
        } else if is(BtOpening::BtReplace) {
            bt_evolve::Run::replace(folder, experiment)?
        } else {
            return Err(Fault::input(format!("{opening} is no BtOpening")));
        };
        handle.write(BtRun { id: RUNS.add(Mutex::new(Run { run, world, lent: BTreeSet::new() })) });
        Ok(())
    })
}

/// Gives `BT_OK` and a trial to play, or `BT_WAIT` or `BT_DONE`. Any number of trials can be out at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_ask(run: BtRun, trial: *mut BtTrial) -> BtCode {
    guarded_code(|| {
        let handle = unsafe { place(trial, "trial") }?.write(BtTrial::default());
        Run::with(run, |own| match own.run.ask() {
            Ask::Trial(trial) => {
                let game = own.run.search().experiment().description();
                let tally = Tally::new(game, trial).map_err(Fault::input)?;
                handle.id = TRIALS.add(Trial::new(run, game.role().name(), tally));
                Ok(BtCode::BtOk)
            }
            Ask::Wait => Ok(BtCode::BtWait),
            Ask::Done => Ok(BtCode::BtDone),
        })
    })
}

/// The share of the generations' budget that is used, from 0 to 1. The confirmation and the final scoring follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_progress(run: BtRun, share: *mut f64) -> BtCode {
    guarded(|| {
        unsafe { place(share, "share") }?
            .write(Run::with(run, |own| Ok(own.run.search().progress()))?);
        Ok(())
    })
}

/// The winner's mean score on fresh seeds, once the run is done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_score(run: BtRun, score: *mut f64) -> BtCode {
    guarded(|| {
        let mean = Run::with(run, |own| Ok(own.summary()?.best().mean()))?;
        unsafe { place(score, "score") }?.write(mean);
        Ok(())
    })
}

/// Once the run is done: 1 if the winner has beaten the start tree, and 0 if nothing has, so that the start tree
/// is the winner. The presets `paper` and `random` do not test that, and give -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_found_better(run: BtRun, found_better: *mut i32) -> BtCode {
    guarded(|| {
        let found = Run::with(run, |own| own.summary().map(|_| own.run.search().found_better()))?;
        unsafe { place(found_better, "found_better") }?.write(found.map_or(-1, i32::from));
        Ok(())
    })
}

/// What a user should know about the run so far, one sentence on each line, or an empty text. It stays valid as
/// long as the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_warnings(run: BtRun, warnings: *mut *const c_char) -> BtCode {
    guarded(|| {
        let warnings = unsafe { place(warnings, "warnings") }?;
        Run::with(run, |own| {
            let lines: String = own.run.warnings().map(|warning| warning + "\n").collect();
            warnings.write(own.lend(&lines));
            Ok(())
        })
    })
}

/// Reads a number from the experiment's table `[world.game]`. True is 1 and false 0. A key such as
/// `spawns.0.x` leads into lists and tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_number(run: BtRun, key: *const c_char, number: *mut f64) -> BtCode {
    guarded(|| {
        let (key, number) = unsafe { (text(key, "key")?, place(number, "number")?) };
        Run::with(run, |own| {
            let value = setting(&own.world, key)?;
            let found = value.as_f64().or(value.as_bool().map(f64::from));
            number.write(found.ok_or_else(|| unset(key, "a number"))?);
            Ok(())
        })
    })
}

/// Reads a text from that table. It stays valid as long as the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_text(
    run: BtRun,
    key: *const c_char,
    value: *mut *const c_char,
) -> BtCode {
    guarded(|| {
        let (key, value) = unsafe { (text(key, "key")?, place(value, "value")?) };
        Run::with(run, |own| {
            let found = setting(&own.world, key)?;
            value.write(own.lend(found.as_str().ok_or_else(|| unset(key, "a text"))?));
            Ok(())
        })
    })
}

fn setting(world: &External, key: &str) -> Result<serde_json::Value, Fault> {
    let settings: serde_json::Value = world.settings().map_err(Fault::input)?;
    settings
        .pointer(&format!("/{}", key.replace('.', "/")))
        .cloned()
        .ok_or_else(|| unset(key, "given"))
}

fn unset(key: &str, what: &str) -> Fault {
    Fault::input(format!("`world.game.{key}` must be {what}"))
}

/// Saves a run as far as its last whole generation, and frees it even if that fails.
#[unsafe(no_mangle)]
pub extern "C" fn bt_run_free(run: BtRun) -> BtCode {
    guarded(|| Ok(RUNS.remove(run.id)?.lock().map_err(|_| poisoned())?.run.save()?))
}
