//! Agents, and their ticks.

use std::ffi::c_void;
use std::sync::Mutex;

use bt_runtime::Status;

use crate::caller::Caller;
use crate::code::{BtCode, Fault, guarded};
use crate::game::{BtAnswer, BtMemory};
use crate::handles::Handles;
use crate::pointers::give;
use crate::saved::{SNAPSHOT, load_agent};
use crate::tree::{BtTree, Node, TREES, Tree};

/// A handle to the state of one NPC in a tree.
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
    pub slot: Option<crate::evolve::AgentSlot>,
}

pub(crate) static AGENTS: Handles<Mutex<Option<Agent>>> = Handles::new("agent");

impl Agent {
    pub(crate) fn new(tree: &Tree, user: *mut c_void) -> Self {
        Self {
            state: bt_runtime::Agent::new(&tree.nodes),
            caller: Caller::new(tree, user),
            #[cfg(feature = "evolve")]
            slot: None,
        }
    }

    /// Locks an agent, calls `work` with it, and reports what it did to its trial as `ticks` ticks.
    fn with(
        handle: BtAgent,
        ticks: u64,
        work: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        AGENTS.with_locked(handle.id, |agent| {
            work(agent)?;
            agent.report(ticks);
            agent.caller.fault.take().map_or(Ok(()), Err)
        })
    }

    /// Like [`with`](Self::with), for a change that cannot fail and is not a tick.
    fn change(handle: BtAgent, change: impl FnOnce(&mut Self)) -> Result<(), Fault> {
        Self::with(handle, 0, |agent| {
            change(agent);
            Ok(())
        })
    }

    fn report(&mut self, _ticks: u64) {
        #[cfg(feature = "evolve")]
        self.slot.iter_mut().for_each(|slot| slot.report(_ticks, &mut self.caller.log));
    }

    fn tick(&mut self) -> Status {
        #[cfg(feature = "evolve")]
        if let Some(tracer) = self.slot.as_mut().and_then(|slot| slot.tracer.as_mut()) {
            return tracer.tick(&mut self.state, &mut self.caller);
        }
        self.state.tick(&mut self.caller)
    }

    fn interrupt(&mut self) {
        #[cfg(feature = "evolve")]
        if let Some(tracer) = self.slot.as_mut().and_then(|slot| slot.tracer.as_mut()) {
            return tracer.interrupt(&mut self.state, &mut self.caller);
        }
        self.state.interrupt(&mut self.caller);
    }

    fn reset(&mut self) {
        #[cfg(feature = "evolve")]
        if let Some(tracer) = self.slot.as_mut().and_then(|slot| slot.tracer.as_mut()) {
            tracer.reset(&mut self.state, &mut self.caller);
            self.caller.allow_any_time();
            return;
        }
        self.state.reset(&mut self.caller);
        self.caller.allow_any_time();
    }
}

/// Makes an agent that runs a tree. The agent keeps `user`, which may be null, and passes it to the
/// callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_new(
    tree: BtTree,
    user: *mut c_void,
    agent: *mut BtAgent,
) -> BtCode {
    let add = |tree: &Tree| BtAgent { id: AGENTS.add(Mutex::new(Some(Agent::new(tree, user)))) };
    unsafe { give(agent, "agent", || Ok(add(&*TREES.get(tree.id)?))) }
}

/// Ticks an agent's tree. `now` is the game time in microseconds, which must not go back unless the
/// agent has been reset. The tree's status is written to `answer`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_tick(agent: BtAgent, now: u64, answer: *mut BtAnswer) -> BtCode {
    let tick = |agent: &mut Agent| {
        agent.caller.advance_to(now)?;
        let status = agent.tick().into();
        if !answer.is_null() {
            unsafe { answer.write(status) }
        }
        Ok(())
    };
    guarded(|| Agent::with(agent, 1, tick))
}

/// Aborts the running nodes, so that the next tick starts at the root. Cooldowns keep running.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_interrupt(agent: BtAgent) -> BtCode {
    guarded(|| Agent::change(agent, Agent::interrupt))
}

/// Aborts the running nodes, and puts the agent back in the state that it was made in.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_reset(agent: BtAgent) -> BtCode {
    guarded(|| Agent::change(agent, Agent::reset))
}

/// Aborts the running nodes, and starts over on another tree. An agent of a trial leaves that
/// trial.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_swap(agent: BtAgent, tree: BtTree) -> BtCode {
    guarded(|| {
        let tree = TREES.get(tree.id)?;
        Agent::change(agent, |agent| {
            agent.reset();
            agent.report(0);
            *agent = Agent::new(&tree, agent.caller.user);
        })
    })
}

/// Writes the agent's state for a saved game: its running nodes with their `BtMemory`, and its timers. `length` gets the number of
/// bytes. If `buffer` is null, nothing else is written. Timers are in game time, so save that too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_save(
    agent: BtAgent,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> BtCode {
    guarded(|| {
        Agent::with(agent, 0, |agent| unsafe {
            SNAPSHOT.write(&agent.state.snapshot(), buffer, capacity, length)
        })
    })
}

/// Aborts the running nodes, and takes on a state that was saved on the same tree. Its running nodes go on without an `enter`, and the
/// next tick may have any time. If the bytes do not fit, nothing changes. An agent of a trial cannot load a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_agent_load(agent: BtAgent, bytes: *const u8, length: usize) -> BtCode {
    let load = |agent: &mut Agent| {
        #[cfg(feature = "evolve")]
        if agent.slot.is_some() {
            return Err(Fault::input("an agent of a trial cannot load a state"));
        }
        unsafe { load_agent(&mut agent.state, &mut agent.caller, bytes, length) }
    };
    guarded(|| Agent::with(agent, 0, load))
}

/// Aborts the running nodes and frees the agent. That calls `exit`, so `user` must still be valid.
/// An NPC that dies in its own callback must wait until the tick has returned before it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn bt_agent_free(agent: BtAgent) -> BtCode {
    let last = |agent: &mut Agent| {
        agent.reset();
        agent.report(0);
    };
    guarded(|| AGENTS.free_locked(agent.id, last))
}
