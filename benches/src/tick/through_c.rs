//! The `npc` workload through the C library, whose leaves are function pointers.
#![allow(unsafe_code, reason = "this is how a C program calls the library")]

use std::ffi::c_void;

use bt_chromosome::{Library, Tree, compile_to_bytes};
use bt_ffi::*;
use bt_runtime::Status;

use super::{Crowd, Npc};

/// The library's nodes, in the order of their kinds.
const NODES: &str = "condition flag { integer index min=0 max=4 positional=#true }
    action act { integer index min=0 max=14 positional=#true }";

unsafe fn parts<'a>(user: *mut c_void, node: *const BtNode) -> (&'a mut Npc, u32) {
    unsafe { (&mut *user.cast(), (*(*node).values).number.to_int_unchecked()) }
}

unsafe extern "C" fn check(user: *mut c_void, node: *const BtNode) -> i32 {
    let (npc, index) = unsafe { parts(user, node) };
    npc.guard(index).into()
}

unsafe extern "C" fn tick(user: *mut c_void, node: *const BtNode, _: *mut BtMemory) -> i32 {
    let (npc, index) = unsafe { parts(user, node) };
    BtAnswer::from(npc.action(index)) as i32
}

unsafe extern "C" fn exit(user: *mut c_void, _: *const BtNode, _: *mut BtMemory, reason: i32) {
    unsafe { (*user.cast::<Npc>()).aborts += u32::from(reason == BtExit::BtAborted as i32) }
}

unsafe extern "C" fn done(user: *mut c_void, answer: i32) {
    let status = [Status::Failure, Status::Success, Status::Running][answer as usize];
    unsafe { (*user.cast::<Npc>()).note(status) }
}

/// How a C program holds its NPCs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    /// In one pool.
    Pool,
    /// With a handle for each.
    Agents,
}

/// Its handles live as long as the process.
struct CCrowd {
    npcs: Vec<Npc>,
    pool: BtPool,
    agents: Vec<BtAgent>,
}

fn must(code: BtCode) {
    assert_eq!(code, BtCode::BtOk);
}

fn tree() -> BtTree {
    let branch = |i: u32| {
        format!(
            "guard flag {i} abort=both {{ sequence {{ act {}; act {}; act {} }} }}\n",
            3 * i,
            3 * i + 1,
            3 * i + 2
        )
    };
    let tree: Tree = format!("selector {{ {} }}", String::from_iter((0..5).map(branch)))
        .parse()
        .expect("it is valid");
    let library: Library = NODES.parse().expect("it is valid");
    let bytes = compile_to_bytes(&tree, &library).expect("the library has its nodes");
    let callbacks = BtCallbacks {
        size: size_of::<BtCallbacks>(),
        check: Some(check),
        tick: Some(tick),
        exit: Some(exit),
        ..Default::default()
    };
    let (mut game, mut tree) = Default::default();
    must(unsafe {
        bt_game_new([c"flag".as_ptr(), c"act".as_ptr()].as_ptr(), 2, &callbacks, &mut game)
    });
    must(unsafe { bt_tree_load(game, bytes.as_ptr(), bytes.len(), &mut tree) });
    tree
}

impl Holding {
    /// Creates a crowd on the `npc` workload that has not been ticked yet.
    pub fn crowd(self, agents: u32) -> Box<dyn Crowd> {
        let (tree, npcs) = (tree(), (0..agents).map(Npc::new).collect());
        let mut crowd = CCrowd { npcs, pool: BtPool::default(), agents: Vec::new() };
        must(unsafe { bt_pool_new(tree, &mut crowd.pool) });
        for user in crowd.npcs.iter_mut().map(|npc| std::ptr::from_mut(npc).cast()) {
            must(match self {
                Self::Pool => bt_pool_add(crowd.pool, user),
                Self::Agents => unsafe {
                    bt_agent_new(tree, user, crowd.agents.push_mut(BtAgent::default()))
                },
            });
        }
        Box::new(crowd)
    }
}

impl Crowd for CCrowd {
    fn frame(&mut self) {
        self.npcs.iter_mut().for_each(Npc::world);
        must(unsafe { bt_pool_tick(self.pool, 0, Some(done)) });
        for (&agent, npc) in self.agents.iter().zip(&mut self.npcs) {
            let mut answer = BtAnswer::BtFailure;
            must(unsafe { bt_agent_tick(agent, 0, &mut answer) });
            unsafe { done(std::ptr::from_mut(npc).cast(), answer as i32) }
        }
    }

    fn checksum(&self) -> (u64, u64) {
        super::checksum(self.npcs.iter())
    }
}
