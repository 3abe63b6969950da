//! A game that btlab starts by its `world.command`.

use std::ffi::{CStr, c_char, c_void};

use bt_evolve::{Connection, Declaration};

use super::run::{BtRun, Run, bt_run_ask, bt_run_free};
use super::source::Source;
use super::trial::{BtTrial, TRIALS, bt_trial_fail, bt_trial_tell};
use crate::code::{BtCode, Fault, bt_last_error, c_text, forget_last_error, guarded_code};
use crate::pointers::{place, text, texts};

/// What a game says about itself, so that its experiment need not. A field that is null or 0 says nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct BtDeclaration {
    /// The text of its node library, in KDL.
    pub nodes: *const c_char,
    /// The names of the measures that it takes of each agent.
    pub measures: *const *const c_char,
    /// How many of those there are.
    pub measure_count: usize,
    /// The name of the role whose tree evolves.
    pub role: *const c_char,
    /// The number of that role's agents in a trial.
    pub agents: u32,
}

/// Plays one trial from start to end. It returns `BT_OK`, or any negative number if the trial has failed.
pub type BtPlay =
    Option<unsafe extern "C" fn(user: *mut c_void, run: BtRun, trial: BtTrial) -> i32>;

impl BtDeclaration {
    unsafe fn read(&self) -> Result<Declaration, Fault> {
        let optional = |pointer: *const c_char, name| match pointer.is_null() {
            true => Ok(None),
            false => unsafe { text(pointer, name) }.map(|text| Some(text.to_owned())),
        };
        let mut declaration = Declaration::default();
        declaration.role = optional(self.role, "role")?;
        declaration.main.nodes = optional(self.nodes, "nodes")?;
        declaration.main.measures =
            unsafe { texts(self.measures, self.measure_count, "measures") }?;
        declaration.main.agents = Some(self.agents).filter(|&agents| agents > 0);
        Ok(declaration)
    }
}

/// Plays trials for the btlab that has started this program by its `world.command`, until btlab needs no more. It
/// calls `play` for each, and then tells the outcome. `play` can read `[world.game]` from its `run`. `declaration` may
/// be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_serve(
    declaration: *const BtDeclaration,
    play: BtPlay,
    user: *mut c_void,
) -> BtCode {
    guarded_code(|| {
        let play = play.ok_or_else(|| Fault(BtCode::BtErrorNull, "`play` is null".to_owned()))?;
        let (mut run, mut trial) = Default::default();
        let mut code = unsafe { bt_run_connect(declaration, &mut run) };
        if code == BtCode::BtOk {
            while code == BtCode::BtOk || code == BtCode::BtErrorTrial {
                code = unsafe { bt_run_ask(run, &mut trial) };
                if code == BtCode::BtOk {
                    forget_last_error();
                    code = end(trial, unsafe { play(user, run, trial) });
                }
            }
            bt_run_free(run);
        }
        Ok(if code == BtCode::BtDone { BtCode::BtOk } else { code })
    })
}

/// Ends a trial for which `play` has returned a code, unless `play` has ended it.
fn end(trial: BtTrial, code: i32) -> BtCode {
    if TRIALS.get(trial.id).is_err() {
        BtCode::BtOk
    } else if code >= 0 {
        bt_trial_tell(trial)
    } else {
        let last_error = unsafe { CStr::from_ptr(bt_last_error()) }.to_string_lossy();
        let cause = format!("`play` has returned {code}. {last_error}");
        unsafe { bt_trial_fail(trial, c_text(cause.trim_end()).as_ptr()) }
    }
}

/// Like `bt_serve`, for a game that keeps its own loop. It gives a run whose trials come from btlab, one at a time.
/// `bt_run_ask` waits for the next one, and `BT_DONE` means that the program should end. This function returns
/// `BT_DONE` too, and no run, if btlab has only wanted the declaration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_run_connect(
    declaration: *const BtDeclaration,
    run: *mut BtRun,
) -> BtCode {
    guarded_code(|| {
        let handle = unsafe { place(run, "run") }?.write(BtRun::default());
        let declaration = unsafe { declaration.as_ref().map(|given| given.read()) }.transpose()?;
        let opened = Connection::open(&declaration.unwrap_or_default()).map_err(Fault::input)?;
        let Some(connection) = opened else { return Ok(BtCode::BtDone) };
        let settings = connection.settings().map_err(Fault::input)?;
        *handle = Run::add(Source::Btlab { connection, is_playing: false }, settings);
        Ok(BtCode::BtOk)
    })
}
