//! The workloads on `bonsai-bt`.
//!
//! Its reactive selector forgets where a running sequence was. So in the `npc` workload the guards
//! are evaluated outside the tree, and the tree is reset when their result changes. That saves
//! `bonsai-bt` some work.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use bt_runtime::Status;

use super::{Crowd, Npc, Workload, resume_tree, sweep_tree};

#[derive(Clone, Copy, Debug)]
enum Leaf {
    IsChosen(u32),
    Action(u32),
    Instant(u32),
    Forever,
    Check(u32, u32),
}

fn tree(workload: Workload) -> Behavior<Leaf> {
    use Behavior::{Action, Select, Sequence};
    let branch = |index| {
        let steps = (0..3).map(|step| Leaf::Action(3 * index + step));
        Sequence([Leaf::IsChosen(index)].into_iter().chain(steps).map(Action).collect())
    };
    match workload {
        Workload::Npc => Select((0..5).map(branch).collect()),
        Workload::Resume => resume_tree(Action(Leaf::Forever), |depth, rest| {
            Sequence(vec![Action(Leaf::Instant(depth)), rest])
        }),
        Workload::Sweep => {
            sweep_tree(&|index, bit| Action(Leaf::Check(index, bit)), &|all, children| {
                if all { Sequence(children.into()) } else { Select(children.into()) }
            })
        }
    }
}

fn tick(tree: &mut BT<Leaf, ()>, npc: &mut Npc, chosen: Option<u32>) -> Status {
    if tree.is_finished() {
        tree.reset_bt();
    }
    // Leaves use none of the step's time, so that a sequence moves on within the tick.
    let mut run = |call: ActionArgs<Event, Leaf>, (): &mut ()| {
        let status = match *call.action {
            Leaf::IsChosen(index) => (chosen == Some(index)).into(),
            Leaf::Action(index) => npc.action(index),
            Leaf::Instant(depth) => npc.instant(depth),
            Leaf::Forever => npc.forever(),
            Leaf::Check(index, bit) => npc.check(index, bit).into(),
        };
        match status {
            Status::Success => (bonsai_bt::Success, call.dt),
            Status::Failure => (bonsai_bt::Failure, call.dt),
            Status::Running => bonsai_bt::RUNNING,
        }
    };
    match tree.tick(&UpdateArgs { dt: 0.1 }.into(), &mut run) {
        Some((bonsai_bt::Success, _)) => Status::Success,
        Some((bonsai_bt::Running, _)) => Status::Running,
        _ => Status::Failure,
    }
}

pub(super) fn crowd(workload: Workload, agents: u32) -> Box<dyn Crowd> {
    let agent = || (BT::new(tree(workload), ()), None);
    super::crowd(agents, agent, move |(tree, running), npc| {
        let mut chosen = None;
        if workload == Workload::Npc {
            npc.world();
            chosen = (0..5).find(|&index| npc.guard(index));
            if running.is_some() && *running != chosen {
                npc.aborts += 1;
                tree.reset_bt();
            }
        }
        let status = tick(tree, npc, chosen);
        *running = chosen.filter(|_| status == Status::Running);
        status
    })
}
