//! Aborts nodes that have not finished.

use super::Engine;
use crate::kind::Kind;
use crate::layout::{NO_NODE, Step};
use crate::{Exit, Game, Transition};

impl<G: Game> Engine<'_, G> {
    /// Aborts the whole tree.
    #[inline(never)]
    pub(crate) fn interrupt(&mut self) {
        let stopped = core::mem::replace(&mut self.state.root, Step::IDLE);
        if let Some(at) = stopped.active() {
            self.abort(at, NO_NODE);
        }
    }

    /// Aborts the node `at` and then its ancestors, stopping below `under`.
    #[inline(always)]
    pub(super) fn abort(&mut self, mut at: u32, under: u32) {
        // An ancestor has a lower index, and the root's parent wraps round to the lowest.
        let order = |node: u32| (node + 1) & NO_NODE;
        while order(at) > order(under) {
            let node = self.layout().node(at);
            match node.kind {
                Kind::Action | Kind::Decorator => self.end(at, Exit::Aborted),
                Kind::Cooldown(..) | Kind::RunLimit(..) | Kind::MemorySequence { .. } => {
                    self.aside().remember(at, node, Exit::Aborted);
                }
                kind if kind.has_lanes() => self.aside().abort_lanes(at, node, 0),
                _ => {}
            }
            self.report(at, Transition::Exited(Exit::Aborted));
            at = if self.game.observer().is_some() { node.parent } else { node.next_to_abort };
        }
    }
}
