//! The workloads as a programmer would write them without a tree.

use bt_runtime::Status;

use super::{Crowd, Npc, Workload};

pub(super) fn crowd(workload: Workload, agents: u32) -> Box<dyn Crowd> {
    match workload {
        Workload::Npc => super::crowd(agents, || None, npc),
        Workload::Resume => super::crowd(agents, || false, resume),
        Workload::Sweep => super::crowd(agents, || (), |(), npc| root(npc).into()),
    }
}

#[inline]
fn npc(at: &mut Option<(u8, u8)>, npc: &mut Npc) -> Status {
    npc.world();
    let branch = (0..5).find(|&index| npc.guard(index.into()));
    let first = match at.take() {
        Some((running, step)) if Some(running) == branch => step,
        aborted => {
            npc.aborts += u32::from(aborted.is_some());
            0
        }
    };
    let Some(branch) = branch else { return Status::Failure };
    *at = (first..3)
        .find(|step| npc.action((3 * branch + step).into()) == Status::Running)
        .map(|step| (branch, step));
    if at.is_some() { Status::Running } else { Status::Success }
}

#[inline]
fn resume(is_running: &mut bool, npc: &mut Npc) -> Status {
    if !*is_running {
        (0..32).for_each(|depth| _ = npc.instant(depth));
    }
    let status = npc.forever();
    *is_running = status == Status::Running;
    status
}

// The sweep's four levels, which inline into 81 tests with constants.

#[inline(always)]
fn root(npc: &mut Npc) -> bool {
    upper_any(npc, 0) && upper_any(npc, 27) && upper_any(npc, 54)
}

#[inline(always)]
fn upper_any(npc: &mut Npc, at: u32) -> bool {
    all(npc, at, false) || all(npc, at + 9, false) || all(npc, at + 18, true)
}

#[inline(always)]
fn all(npc: &mut Npc, at: u32, want: bool) -> bool {
    any(npc, at, true) && any(npc, at + 3, true) && any(npc, at + 6, want)
}

#[inline(always)]
fn any(npc: &mut Npc, at: u32, want: bool) -> bool {
    let mut leaf = |index: u32, want: bool| npc.check(index, (2 * index + u32::from(want)) % 32);
    leaf(at, false) || leaf(at + 1, false) || leaf(at + 2, want)
}
