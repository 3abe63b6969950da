//! Assigns each node its slots in an agent's state. Nodes that are never active together share
//! slots.

use super::{Layout, Node};
use crate::kind::Kind;

/// The first free word and the first free memory.
#[derive(Clone, Copy)]
struct Free {
    word: u32,
    memory: u32,
}

pub(super) fn assign(layout: &mut Layout) {
    let mut lasting = 0;
    for node in layout.nodes.iter_mut().filter(|node| node.has_lasting_word()) {
        node.word = lasting;
        lasting += 1;
    }
    let free = stack(&mut layout.nodes, 0, Free { word: lasting, memory: 0 });
    (layout.words, layout.memories) = (free.word, free.memory);
}

impl Node {
    /// Whether the node has a timer, a count or a place that it keeps while it is not active.
    pub(crate) fn has_lasting_word(&self) -> bool {
        use Kind::*;
        matches!(
            self.kind,
            Cooldown(..) | Service(_) | RunLimit(..) | Once(_) | MemorySequence { .. }
        )
    }

    pub(crate) fn has_memory(&self) -> bool {
        matches!(self.kind, Kind::Action | Kind::Decorator)
    }

    pub(crate) fn words_while_active(&self) -> u32 {
        match self.kind {
            Kind::Wait(_)
            | Kind::RandomWait(..)
            | Kind::Delay(_)
            | Kind::TimeLimit(_)
            | Kind::Switch => 1,
            Kind::Repeat(Some(_)) | Kind::YieldingRepeat(Some(_)) | Kind::Retry(Some(_)) => 1,
            Kind::RandomSelector | Kind::RandomSequence | Kind::UtilitySelector => {
                self.children.div_ceil(u64::BITS)
            }
            kind if kind.has_lanes() => self.children,
            _ => 0,
        }
    }
}

/// Assigns a branch the slots from `free` on, and returns the first slots that it does not use.
fn stack(nodes: &mut [Node], index: u32, mut free: Free) -> Free {
    let node = &mut nodes[index as usize];
    if !node.has_lasting_word() {
        node.word = free.word;
        free.word += node.words_while_active();
    }
    node.memory = free.memory;
    free.memory += u32::from(node.has_memory());

    let (end, overlapping) = (node.end, node.kind.has_lanes());
    let mut most = free;
    let mut child = index + 1;
    while child < end {
        let used = stack(nodes, child, if overlapping { most } else { free });
        most = Free { word: most.word.max(used.word), memory: most.memory.max(used.memory) };
        child = nodes[child as usize].end;
    }
    most
}
