//! The workloads on `bt-runtime`.

use bt_runtime::build::{Branch, action, condition, guard, selector, sequence};
use bt_runtime::{Abort, Agent, Exit, Game, Status, Tree};

use super::{Crowd, Npc, Workload, resume_tree, sweep_tree};

/// The game's nodes, of all workloads in one enum as a real game would have them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leaf {
    Guard(u32),
    Check(u32, u32),
    Action(u32),
    Instant(u32),
    Forever,
}

impl Game for Npc {
    type Node = Leaf;
    type Memory = ();

    fn now(&self) -> u64 {
        0
    }

    fn random(&mut self) -> u32 {
        0
    }

    #[inline]
    fn check(&mut self, leaf: &Leaf) -> bool {
        match *leaf {
            Leaf::Guard(index) => self.guard(index),
            Leaf::Check(index, bit) => Npc::check(self, index, bit),
            _ => false,
        }
    }

    #[inline]
    fn tick(&mut self, leaf: &Leaf, (): &mut ()) -> Status {
        match *leaf {
            Leaf::Action(index) => self.action(index),
            Leaf::Instant(depth) => self.instant(depth),
            _ => self.forever(),
        }
    }

    #[inline]
    fn exit(&mut self, _: &Leaf, (): &mut (), reason: Exit) {
        self.aborts += u32::from(reason == Exit::Aborted);
    }
}

fn tree(workload: Workload) -> Tree<Leaf> {
    let steps = |branch: u32| sequence((0..3).map(|step| action(Leaf::Action(3 * branch + step))));
    let level = |depth, rest| sequence([action(Leaf::Instant(depth)), rest]);
    let composite = |all, children| if all { sequence(children) } else { selector(children) };
    let root: Branch<Leaf> = match workload {
        Workload::Npc => selector((0..5).map(|i| guard(Leaf::Guard(i), Abort::Both, steps(i)))),
        Workload::Resume => resume_tree(action(Leaf::Forever), level),
        Workload::Sweep => sweep_tree(&|index, bit| condition(Leaf::Check(index, bit)), &composite),
    };
    std::hint::black_box(Tree::new(root).expect("the workloads are valid"))
}

pub(super) fn crowd(workload: Workload, agents: u32) -> Box<dyn Crowd> {
    let tree = tree(workload);
    let agent = || Agent::new(&tree);
    if workload != Workload::Npc {
        return super::crowd(agents, agent, |agent, npc| agent.tick(npc));
    }
    super::crowd(agents, agent, |agent, npc| {
        npc.world();
        agent.tick(npc)
    })
}

/// The engine's state for one agent on the `npc` tree, with what it has on the heap.
pub fn bytes_per_agent() -> usize {
    Agent::<_, ()>::new(&tree(Workload::Npc)).footprint()
}
