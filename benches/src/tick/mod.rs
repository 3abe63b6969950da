//! Three tick workloads, each implemented on `bt-runtime`, as a hand-written state machine, and on
//! two other behavior tree crates.
//!
//! All engines call the same leaves, build their trees at run time, and must give the same checksums.

mod hand;
mod npc;
mod ours;
mod through_c;
mod with_bhv;
mod with_bonsai;

use bt_runtime::Status;
use npc::Npc;
pub use ours::bytes_per_agent;
pub use through_c::Holding;

/// A tree and its leaves. A finished root starts over on the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// 26 nodes: a selector of five guards that abort both ways, each over three lasting actions.
    Npc,
    /// 65 nodes: 32 nested sequences, with an action at the bottom that runs for ever.
    Resume,
    /// 121 nodes: four levels of sequences and selectors, whose 81 conditions all run on each tick.
    Sweep,
}

/// The implementation that runs a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// No tree: the same behavior as plain Rust.
    Hand,
    /// `bt-runtime`, through its public API.
    Ours,
    /// The crate `bhv`.
    Bhv,
    /// The crate `bonsai-bt`.
    Bonsai,
}

/// The name, workload and number of agents of each benchmark.
pub const CASES: [(&str, Workload, u32); 4] = [
    ("npc_1k", Workload::Npc, 1000),
    ("npc_100k", Workload::Npc, 100_000),
    ("resume", Workload::Resume, 1000),
    ("sweep", Workload::Sweep, 1000),
];

impl Engine {
    /// Every engine, in the order in which their timings are listed.
    pub const ALL: [Self; 4] = [Self::Hand, Self::Ours, Self::Bhv, Self::Bonsai];

    /// Creates a crowd of agents that have not been ticked yet.
    pub fn crowd(self, workload: Workload, agents: u32) -> Box<dyn Crowd> {
        match self {
            Self::Hand => hand::crowd(workload, agents),
            Self::Ours => ours::crowd(workload, agents),
            Self::Bhv => with_bhv::crowd(workload, agents),
            Self::Bonsai => with_bonsai::crowd(workload, agents),
        }
    }
}

/// Many agents on one workload.
pub trait Crowd {
    /// Ticks each agent once, in order.
    fn frame(&mut self);

    /// A hash of every call to a leaf and every result so far, and the number of aborts.
    fn checksum(&self) -> (u64, u64);
}

/// Stores each agent's engine state `S` next to its game state. `tick` receives both.
struct Agents<S, T> {
    agents: Vec<(S, Npc)>,
    tick: T,
}

fn crowd<S: 'static>(
    agents: u32,
    state: impl Fn() -> S,
    tick: impl Fn(&mut S, &mut Npc) -> Status + 'static,
) -> Box<dyn Crowd> {
    Box::new(Agents { agents: (0..agents).map(|index| (state(), Npc::new(index))).collect(), tick })
}

impl<S, T: Fn(&mut S, &mut Npc) -> Status> Crowd for Agents<S, T> {
    fn frame(&mut self) {
        for (state, npc) in &mut self.agents {
            let status = (self.tick)(state, npc);
            npc.note(status);
        }
    }

    fn checksum(&self) -> (u64, u64) {
        checksum(self.agents.iter().map(|(_, npc)| npc))
    }
}

fn checksum<'a>(npcs: impl Iterator<Item = &'a Npc>) -> (u64, u64) {
    npcs.fold((0, 0), |(hash, aborts), npc| (npc.hash(hash), aborts + u64::from(npc.aborts)))
}

/// Builds the `sweep` tree from its leaves, which take an index and a bit, and its composites, which
/// are told whether they are sequences. The bits are picked so that no composite ends early.
fn sweep_tree<N>(leaf: &impl Fn(u32, u32) -> N, composite: &impl Fn(bool, [N; 3]) -> N) -> N {
    fn node<N>(
        (depth, index, want): (u32, u32, bool),
        leaf: &impl Fn(u32, u32) -> N,
        composite: &impl Fn(bool, [N; 3]) -> N,
    ) -> N {
        if depth == 4 {
            return leaf(index, (2 * index + u32::from(want)) % 32);
        }
        let (is_sequence, width) = (depth % 2 == 0, 3u32.pow(3 - depth));
        let child = |k, want| node((depth + 1, index + k * width, want), leaf, composite);
        composite(is_sequence, [child(0, is_sequence), child(1, is_sequence), child(2, want)])
    }
    node((0, 0, true), leaf, composite)
}

/// Builds the `resume` tree round its last leaf. `level` puts an instant action before the rest.
fn resume_tree<N>(forever: N, level: impl Fn(u32, N) -> N) -> N {
    (0..32).rev().fold(forever, |rest, depth| level(depth, rest))
}
