//! Pools, whose agents are all ticked in one call.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::Mutex;

use bt_runtime::Agent;

use crate::caller::Caller;
use crate::code::{BtCode, Fault, guarded};
use crate::game::{BtAnswer, BtMemory};
use crate::handles::Handles;
use crate::pointers::give;
use crate::saved::{SNAPSHOT, load_agent};
use crate::tree::{BtTree, Node, TREES, Tree};

/// A handle to many NPCs that run one tree and share a clock. Each is known by its `user` pointer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtPool {
    /// Opaque.
    pub id: u64,
}

struct Pool {
    tree: bt_runtime::Tree<Node>,
    caller: Caller,
    /// Each agent, with the address of its `user`.
    members: Vec<(usize, Agent<Node, BtMemory>)>,
    /// The index of each address among the members.
    places: HashMap<usize, usize>,
}

static POOLS: Handles<Mutex<Option<Pool>>> = Handles::new("pool");

impl Pool {
    fn with(handle: BtPool, work: impl FnOnce(&mut Self) -> Result<(), Fault>) -> BtCode {
        guarded(|| {
            POOLS.with_locked(handle.id, |pool| {
                work(pool)?;
                pool.caller.fault.take().map_or(Ok(()), Err)
            })
        })
    }

    /// Points the caller at a member, and returns its index.
    fn select(&mut self, user: *mut c_void) -> Result<usize, Fault> {
        self.caller.user = user;
        self.places
            .get(&user.addr())
            .copied()
            .ok_or_else(|| Fault::input("`user` is not in the pool"))
    }

    /// Aborts the running nodes of a member, and returns its index.
    fn interrupt(&mut self, user: *mut c_void) -> Result<usize, Fault> {
        let place = self.select(user)?;
        self.members[place].1.interrupt(&mut self.caller);
        Ok(place)
    }

    /// Calls `work` with each member, and with the caller pointed at it.
    #[inline(always)]
    fn each(&mut self, mut work: impl FnMut(&mut Agent<Node, BtMemory>, &mut Caller)) {
        for (user, agent) in &mut self.members {
            self.caller.user = std::ptr::with_exposed_provenance_mut(*user);
            work(agent, &mut self.caller);
        }
    }
}

/// Makes an empty pool for a tree. A tick of a pool looks up one handle and takes one lock, however many NPCs it has. To tick
/// on several threads, make a pool for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_pool_new(tree: BtTree, pool: *mut BtPool) -> BtCode {
    let add = |tree: &Tree| {
        let caller = Caller::new(tree, std::ptr::null_mut());
        let pool =
            Pool { tree: tree.nodes.clone(), caller, members: Vec::new(), places: HashMap::new() };
        BtPool { id: POOLS.add(Mutex::new(Some(pool))) }
    };
    unsafe { give(pool, "pool", || Ok(add(&*TREES.get(tree.id)?))) }
}

/// Adds an NPC at the end. The pool keeps `user`, which must differ from those that it has, and passes it to the callbacks.
#[unsafe(no_mangle)]
pub extern "C" fn bt_pool_add(pool: BtPool, user: *mut c_void) -> BtCode {
    Pool::with(pool, |pool| {
        if pool.places.contains_key(&user.addr()) {
            return Err(Fault::input("`user` is in the pool already"));
        }
        pool.places.insert(user.addr(), pool.members.len());
        pool.members.push((user.expose_provenance(), Agent::new(&pool.tree)));
        Ok(())
    })
}

/// Ticks each NPC in order. `now` is the game time in microseconds, which must not go back. After each NPC's tick, `done` gets the
/// `BtAnswer` of its tree, unless it is null. If a callback gives an invalid answer, the others are still ticked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_pool_tick(
    pool: BtPool,
    now: u64,
    done: Option<unsafe extern "C" fn(user: *mut c_void, answer: i32)>,
) -> BtCode {
    Pool::with(pool, |pool| {
        pool.caller.advance_to(now)?;
        pool.each(|agent, caller| {
            let answer = BtAnswer::from(agent.tick(caller));
            if let Some(done) = done {
                unsafe { done(caller.user, answer as i32) }
            }
        });
        Ok(())
    })
}

/// Aborts one NPC's running nodes, so that its next tick starts at the root.
#[unsafe(no_mangle)]
pub extern "C" fn bt_pool_interrupt(pool: BtPool, user: *mut c_void) -> BtCode {
    Pool::with(pool, |pool| pool.interrupt(user).map(drop))
}

/// Like `bt_agent_save`, for one NPC.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_pool_save(
    pool: BtPool,
    user: *mut c_void,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> BtCode {
    Pool::with(pool, |pool| {
        let place = pool.select(user)?;
        unsafe { SNAPSHOT.write(&pool.members[place].1.snapshot(), buffer, capacity, length) }
    })
}

/// Like `bt_agent_load`, for one NPC. The pool's next tick may have any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_pool_load(
    pool: BtPool,
    user: *mut c_void,
    bytes: *const u8,
    length: usize,
) -> BtCode {
    Pool::with(pool, |pool| {
        let place = pool.select(user)?;
        unsafe { load_agent(&mut pool.members[place].1, &mut pool.caller, bytes, length) }
    })
}

/// Aborts one NPC's running nodes and removes it. The last NPC takes its place in the order. An NPC that dies in a callback must
/// wait until the tick has returned before it is removed.
#[unsafe(no_mangle)]
pub extern "C" fn bt_pool_remove(pool: BtPool, user: *mut c_void) -> BtCode {
    Pool::with(pool, |pool| {
        let place = pool.interrupt(user)?;
        pool.places.remove(&pool.members.swap_remove(place).0);
        pool.places.extend(pool.members.get(place).map(|(moved, _)| (*moved, place)));
        Ok(())
    })
}

/// Aborts all running nodes and frees the pool. That calls `exit`, so each `user` must still be valid.
#[unsafe(no_mangle)]
pub extern "C" fn bt_pool_free(pool: BtPool) -> BtCode {
    guarded(|| {
        POOLS.free_locked(pool.id, |pool| pool.each(|agent, caller| agent.interrupt(caller)))
    })
}
