//! One trial: its agents, their fitness events, and its end.

use std::ffi::{CString, c_char, c_void};
use std::sync::Mutex;

use bt_evolve::trace::Tracer;
use bt_evolve::{Failure, Tally};

use super::run::{BtRun, Run};
use crate::agent::{AGENTS, Agent, BtAgent};
use crate::caller::Log;
use crate::code::{BtCode, Fault, c_text, guarded};
use crate::game::BtGame;
use crate::handles::{Handles, poisoned};
use crate::pointers::{give, text};
use crate::tree::Tree;

/// A handle to one game to play. An agent in it is identified by its `role`, which is null for the
/// main role, and its `index` from 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtTrial {
    /// Opaque.
    pub id: u64,
}

pub(super) struct Trial {
    run: BtRun,
    main_role: String,
    case: CString,
    /// It is `None` once the trial has ended. The lock is never held during a callback, so
    /// callbacks can add to measures.
    tally: Mutex<Option<Tally>>,
}

pub(super) static TRIALS: Handles<Trial> = Handles::new("trial");

impl Trial {
    pub(super) fn new(run: BtRun, main_role: &str, tally: Tally) -> Self {
        let (main_role, case) = (main_role.to_owned(), c_text(tally.trial().case()));
        Self { run, main_role, case, tally: Mutex::new(Some(tally)) }
    }

    pub(super) fn with<T>(
        trial: BtTrial,
        work: impl FnOnce(&mut Tally) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        unsafe { Self::with_role(trial, std::ptr::null(), |tally, _| work(tally)) }
    }

    pub(super) unsafe fn with_role<T>(
        trial: BtTrial,
        role: *const c_char,
        work: impl FnOnce(&mut Tally, &str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let trial = TRIALS.get(trial.id)?;
        let role = if role.is_null() { &trial.main_role } else { unsafe { text(role, "role") }? };
        let mut tally = trial.tally.lock().map_err(|_| poisoned())?;
        work(tally.as_mut().ok_or_else(|| TRIALS.stale())?, role)
    }

    fn end(trial: BtTrial, failure: Option<Failure>) -> Result<(), Fault> {
        let trial = TRIALS.remove(trial.id)?;
        let tally =
            trial.tally.lock().map_err(|_| poisoned())?.take().ok_or_else(|| TRIALS.stale())?;
        let (id, outcome) = (tally.trial().id(), failure.map_or_else(|| Ok(tally.finish()), Err));
        Run::with(trial.run, |run| run.source.tell(id, outcome))
    }
}

/// Says which agent of which trial an agent is.
pub(crate) struct AgentSlot {
    trial: BtTrial,
    role: String,
    index: usize,
    /// It is `None` unless the trial wants a trace of the agent.
    pub tracer: Option<Tracer>,
}

impl AgentSlot {
    /// Passes what the agent has done on to its trial, unless the trial is over.
    pub(crate) fn report(&mut self, ticks: u64, log: &mut Option<Log>) {
        let log = log.as_mut().map(|log| log.drain(..));
        _ = Trial::with(self.trial, |tally| {
            tally.count_steps(ticks);
            tally.watch().observe((&self.role, self.index), log.into_iter().flatten());
            self.tracer.iter_mut().for_each(|tracer| tally.watch().collect(tracer));
            Ok(())
        });
    }
}

/// Gives the seed that all randomness in the trial must come from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_seed(trial: BtTrial, seed: *mut u64) -> BtCode {
    unsafe { give(seed, "seed", || Trial::with(trial, |tally| Ok(tally.trial().seed()))) }
}

/// Gives the seed's lowest 31 bits, for a generator that takes a signed or an unsigned integer of 32 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_seed32(trial: BtTrial, seed: *mut u32) -> BtCode {
    unsafe { give(seed, "seed", || Trial::with(trial, |tally| Ok(tally.trial().seed32()))) }
}

/// Gives the name of the trial's case, such as a map. It stays valid as long as the trial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_case(trial: BtTrial, name: *mut *const c_char) -> BtCode {
    unsafe { give(name, "name", || Ok(TRIALS.get(trial.id)?.case.as_ptr())) }
}

/// Gives the number of a role's agents that run trees. If it is 0, the game plays that role in its
/// own way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_agents(
    trial: BtTrial,
    role: *const c_char,
    count: *mut usize,
) -> BtCode {
    let agents = |tally: &mut Tally, role: &str| tally.agents(role).map_err(Fault::input);
    unsafe { give(count, "count", || Trial::with_role(trial, role, agents)) }
}

/// Like `bt_agent_new`, but uses the tree that the trial gives this agent. Its ticks count toward
/// the budget, and show in the report. They are also traced for the search, which calls `check` for
/// conditions that the tree does not have. For an NPC that comes back to life, reset its agent or
/// make another with the same index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_agent_new(
    trial: BtTrial,
    role: *const c_char,
    index: usize,
    game: BtGame,
    user: *mut c_void,
    agent: *mut BtAgent,
) -> BtCode {
    let make = |tally: &mut Tally, role: &str| {
        let tree = Tree::new(game, tally.tree((role, index)).map_err(Fault::input)?)?;
        let mut agent = Agent::new(&tree, user);
        let tracer = tally.watch().tracer((role, index));
        agent.slot = Some(AgentSlot { trial, role: role.to_owned(), index, tracer });
        agent.caller.log =
            (tally.trial().wants_coverage() || tally.trial().wants_replay()).then(Log::default);
        Ok(BtAgent { id: AGENTS.add(Mutex::new(Some(agent))) })
    };
    unsafe { give(agent, "agent", || Trial::with_role(trial, role, make)) }
}

/// Adds to one of an agent's measures, which all start at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_add(
    trial: BtTrial,
    role: *const c_char,
    index: usize,
    measure: *const c_char,
    amount: f64,
) -> BtCode {
    guarded(|| unsafe {
        let measure = text(measure, "measure")?;
        Trial::with_role(trial, role, |tally, role| {
            tally.add((role, index), measure, amount).map_err(Fault::input)
        })
    })
}

/// Sets one of an agent's measures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_set(
    trial: BtTrial,
    role: *const c_char,
    index: usize,
    measure: *const c_char,
    value: f64,
) -> BtCode {
    guarded(|| unsafe {
        let measure = text(measure, "measure")?;
        Trial::with_role(trial, role, |tally, role| {
            tally.set((role, index), measure, value).map_err(Fault::input)
        })
    })
}

/// Tells the run what has been measured, and frees the trial even if that fails. Its agents must still be freed.
#[unsafe(no_mangle)]
pub extern "C" fn bt_trial_tell(trial: BtTrial) -> BtCode {
    guarded(|| Trial::end(trial, None))
}

/// Frees a trial that could not be played, so that the run will ask for it again. It returns
/// `BT_ERROR_TRIAL`, with a message that names the seed. `cause` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_trial_fail(trial: BtTrial, cause: *const c_char) -> BtCode {
    let cause = unsafe { text(cause, "cause") }.unwrap_or("the game has given no cause");
    guarded(|| Trial::end(trial, Some(Failure::new(cause))))
}
