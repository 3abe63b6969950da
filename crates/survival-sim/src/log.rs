//! Logs which nodes a tree has run, for coverage and for replays.
#![cfg_attr(not(feature = "evolve"), allow(dead_code, reason = "only that feature asks for logs"))]

use bt_runtime::{NodeId, Observer, Transition};

#[derive(Clone, Debug)]
pub(crate) struct Log {
    /// How often each node was entered.
    pub entries: Vec<u64>,
    /// The transitions since the last replay frame, or `None` if no replay is being recorded.
    pub transitions: Option<Vec<(NodeId, Transition)>>,
}

impl Log {
    pub(crate) fn new(nodes: usize, keeps_transitions: bool) -> Self {
        Self { entries: vec![0; nodes], transitions: keeps_transitions.then(Vec::new) }
    }
}

impl Observer for Log {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self.entries[node.index()] += u64::from(transition == Transition::Entered);
        self.transitions.iter_mut().for_each(|all| all.push((node, transition)));
    }
}
