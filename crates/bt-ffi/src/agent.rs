//! Agents, and their ticks.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, TryLockError};

use bt_runtime::Status;

use crate::caller::Caller;
use crate::code::{BtCode, Fault, guarded};
use crate::game::{BtAnswer, BtMemory};
use crate::handles::{Handles, poisoned};
use crate::pointers::place;
use crate::tree::{BtTree, Node, TREES, Tree};

/// One NPC's place in a tree.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtAgent {
    /// Opaque.
    pub id: u64,
}

pub(crate) struct Agent {
    state: bt_runtime::Agent<Node, BtMemory>,
    pub caller: Caller,
    #[cfg(feature = "evolve")]
    pub seat: Option<crate::evolve::Seat>,
}

/// `None` from the moment that one is freed, for a thread that has looked it up just before.
pub(crate) static AGENTS: Handles<Mutex<Option<Agent>>> = Handles::new("agent");

impl Agent {
    pub(crate) fn new(tree: &Tree, user: *mut c_void) -> Self {
        Self {
            state: bt_runtime::Agent::new(&tree.nodes),
            caller: Caller::new(tree.callbacks, user),
            #[cfg(feature = "evolve")]
            seat: None,
        }
    }

    /// Lends an agent to some work, which counts as so many ticks.
    fn with(
        agent: BtAgent,
        _ticks: u64,
        work: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let shared = AGENTS.get(agent.id)?;
        let mut held = lock(&shared)?;
        let own = held.as_mut().ok_or_else(|| AGENTS.stale())?;
        work(own)?;
        #[cfg(feature = "evolve")]
        own.seat.iter().for_each(|seat| seat.report(_ticks, &mut own.caller.log));
        own.caller.fault.take().map_or(Ok(()), Err)
    }

    fn reset(&mut self) {
        self.state.reset(&mut self.caller);
        self.caller.now = 0;
    }
}

/// Makes an agent that runs a tree. It keeps `user`, which may be null, to hand it to the callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_new(
    tree: BtTree,
    user: *mut c_void,
    agent: *mut BtAgent,
) -> BtCode {
    guarded(|| {
        let (agent, tree) = (unsafe { place(agent, "agent") }?, TREES.get(tree.id)?);
        agent.write(BtAgent { id: AGENTS.add(Mutex::new(Some(Agent::new(&tree, user)))) });
        Ok(())
    })
}

/// Runs an agent's tree at a game time in microseconds, which must not go back unless the agent has been reset.
/// `answer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_tick(agent: BtAgent, now: u64, answer: *mut BtAnswer) -> BtCode {
    let tick = |Agent { state, caller, .. }: &mut Agent| {
        if now < caller.now {
            return Err(Fault::input(format!(
                "the time has gone back from {} to {now}",
                caller.now
            )));
        }
        caller.now = now;
        let own = match state.tick(caller) {
            Status::Failure => BtAnswer::BtFailure,
            Status::Success => BtAnswer::BtSuccess,
            Status::Running => BtAnswer::BtRunning,
        };
        if !answer.is_null() {
            unsafe { answer.write(own) }
        }
        Ok(())
    };
    guarded(|| Agent::with(agent, 1, tick))
}

/// Aborts what runs, so that the next tick starts at the root. Cooldowns go on.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_interrupt(agent: BtAgent) -> BtCode {
    guarded(|| {
        Agent::with(agent, 0, |own| {
            own.state.interrupt(&mut own.caller);
            Ok(())
        })
    })
}

/// Aborts what runs, and leaves the agent as good as new.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_reset(agent: BtAgent) -> BtCode {
    guarded(|| {
        Agent::with(agent, 0, |own| {
            own.reset();
            Ok(())
        })
    })
}

/// Aborts what runs, and starts over on another tree. An agent of a trial leaves that trial.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_swap(agent: BtAgent, tree: BtTree) -> BtCode {
    guarded(|| {
        let tree = TREES.get(tree.id)?;
        Agent::with(agent, 0, |own| {
            own.reset();
            *own = Agent::new(&tree, own.caller.user);
            Ok(())
        })
    })
}

/// Aborts what runs, so call it while `user` is still valid, and frees the agent. An NPC that dies in its
/// own callback must wait until the tick has returned.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_free(agent: BtAgent) -> BtCode {
    guarded(|| {
        let shared = AGENTS.get(agent.id)?;
        let mut held = match lock(&shared) {
            Err(Fault(BtCode::BtErrorPanic, _)) => return AGENTS.remove(agent.id).map(drop),
            other => other?,
        };
        if let Some(mut own) = held.take() {
            own.reset();
            #[cfg(feature = "evolve")]
            own.seat.iter().for_each(|seat| seat.report(0, &mut own.caller.log));
        }
        AGENTS.remove(agent.id).map(drop)
    })
}

/// It never waits: a callback that came back for its own agent would wait for ever.
fn lock(agent: &Mutex<Option<Agent>>) -> Result<MutexGuard<'_, Option<Agent>>, Fault> {
    agent.try_lock().map_err(|error| match error {
        TryLockError::Poisoned(_) => poisoned(),
        TryLockError::WouldBlock => {
            let message = "the agent is in a call already, and a callback cannot re-enter it";
            Fault(BtCode::BtErrorBusy, message.to_owned())
        }
    })
}
