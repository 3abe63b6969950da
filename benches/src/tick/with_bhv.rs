//! The workloads on `bhv`, where each agent owns a tree of boxed nodes.

use bhv::{Bhv, Sel, Seq};
use bt_runtime::Status;

use super::{Crowd, Npc, Workload, resume_tree, sweep_tree};

type Node = Box<dyn Bhv<Context = Npc>>;

struct Leaf<F>(F);

impl<F: Fn(&mut Npc) -> Status> Bhv for Leaf<F> {
    type Context = Npc;

    fn update(&mut self, npc: &mut Npc) -> bhv::Status {
        match self.0(npc) {
            Status::Success => bhv::Status::Success,
            Status::Failure => bhv::Status::Failure,
            Status::Running => bhv::Status::Running,
        }
    }
}

fn leaf(run: impl Fn(&mut Npc) -> Status + 'static) -> Node {
    Box::new(Leaf(run))
}

/// A selector of guarded branches that evaluates the guards on every tick. `bhv` has none of its own.
struct Reactive {
    branches: Vec<(Node, Node)>,
    running: Option<usize>,
}

impl Bhv for Reactive {
    type Context = Npc;

    fn update(&mut self, npc: &mut Npc) -> bhv::Status {
        let holds = |(guard, _): &mut (Node, Node)| guard.update(npc) == bhv::Status::Success;
        let chosen = self.branches.iter_mut().position(holds);
        if let Some(aborted) = self.running.filter(|&running| Some(running) != chosen) {
            npc.aborts += 1;
            self.branches[aborted].1.reset(bhv::Status::Failure);
        }
        let status =
            chosen.map_or(bhv::Status::Failure, |branch| self.branches[branch].1.update(npc));
        self.running = chosen.filter(|_| status == bhv::Status::Running);
        status
    }
}

fn tree(workload: Workload) -> Node {
    let sequence = |children: Vec<Node>| -> Node { Box::new(Seq::with_nodes(children)) };
    match workload {
        Workload::Npc => {
            let steps = |branch: u32| {
                (0..3).map(move |step| leaf(move |npc| npc.action(3 * branch + step)))
            };
            let branch = |index| {
                (leaf(move |npc| npc.guard(index).into()), sequence(steps(index).collect()))
            };
            Box::new(Reactive { branches: (0..5).map(branch).collect(), running: None })
        }
        Workload::Resume => resume_tree(leaf(Npc::forever), |depth, rest| {
            sequence(vec![leaf(move |npc| npc.instant(depth)), rest])
        }),
        Workload::Sweep => {
            let selector = |children: Vec<Node>| -> Node { Box::new(Sel::with_nodes(children)) };
            sweep_tree(
                &|index, bit| leaf(move |npc| npc.check(index, bit).into()),
                &|all, nodes| {
                    if all { sequence(nodes.into()) } else { selector(nodes.into()) }
                },
            )
        }
    }
}

pub(super) fn crowd(workload: Workload, agents: u32) -> Box<dyn Crowd> {
    let agent = || tree(workload);
    super::crowd(agents, agent, move |root, npc| {
        if workload == Workload::Npc {
            npc.world();
        }
        match root.update(npc) {
            bhv::Status::Success => Status::Success,
            bhv::Status::Failure => Status::Failure,
            bhv::Status::Running => Status::Running,
        }
    })
}
