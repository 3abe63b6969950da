//! Runs the nodes that use the blackboard.

use super::Engine;
use crate::layout::{Node, Step};
use crate::{Game, NodeId};

impl<G: Game> Engine<'_, G> {
    /// Carries out a node's access. It returns `None` if a key is not set.
    #[inline(never)]
    pub(super) fn access(&mut self, index: u32) -> Option<u64> {
        self.game.access(NodeId(index), self.layout().access(index)?)
    }

    /// Returns a node's time, count or chance: that from its key, or else the fixed one.
    #[inline]
    pub(super) fn amount(&mut self, index: u32, fixed: u64) -> Option<u64> {
        if self.layout().access(index).is_some() { self.access(index) } else { Some(fixed) }
    }

    /// Evaluates the condition of a leaf or a guard, whether it is the game's or a test of a key.
    #[inline(always)]
    pub(super) fn test(&mut self, index: u32) -> bool {
        match self.program.call(index) {
            Some(condition) => self.game.check(condition),
            None => self.aside().access(index) == Some(1),
        }
    }

    pub(super) fn enter_key_guard(&mut self, index: u32, node: &Node, negate: bool) -> Step {
        if self.test(index) == negate {
            return self.finish(index, false);
        }
        if node.kind.is_lower_guard() {
            self.state.set_spent(node.guards.start, true);
        }
        self.descend(index, node)
    }
}
