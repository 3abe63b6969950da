//! Runs the nodes that remember something from one entry to the next: cooldowns, limits on runs and memory sequences.

use super::Engine;
use crate::kind::Kind;
use crate::layout::{Move, Node, Step};
use crate::{Exit, Game};

impl<G: Game> Engine<'_, G> {
    /// Returns the result of a node that does not let its child run now.
    pub(super) fn blocks(&mut self, index: u32, node: &Node) -> Option<bool> {
        match node.kind {
            Kind::Cooldown(..) => (!self.is_due(node)).then_some(false),
            Kind::RunLimit(count, _) => {
                let limit = self.amount(index, count.into()).unwrap_or(0);
                (*self.state.word(node.word) >= limit).then_some(false)
            }
            Kind::Once(later) => match *self.state.word(node.word) {
                0 => None,
                first => later.or(Some(first > 1)),
            },
            _ => None,
        }
    }

    /// Notes how the child of such a node has ended.
    #[inline(never)]
    pub(super) fn remember(&mut self, index: u32, node: &Node, exit: Exit) {
        match node.kind {
            Kind::Cooldown(time, starts) if starts.include(exit) => {
                let time = self.amount(index, time).unwrap_or(0);
                self.start_timer(node, time);
            }
            Kind::RunLimit(_, counted) if counted.include(exit) => {
                let runs = self.state.word(node.word);
                *runs = runs.saturating_add(1);
            }
            Kind::Once(_) if exit != Exit::Aborted => {
                *self.state.word(node.word) = 1 + u64::from(exit == Exit::Succeeded);
            }
            Kind::MemorySequence { resets_on_abort: true, .. } => *self.state.word(node.word) = 0,
            _ => {}
        }
    }

    /// Enters the child at a memory sequence's place.
    pub(super) fn continue_sequence(&mut self, index: u32, node: &Node) -> Step {
        let place = *self.state.word(node.word) as usize;
        match self.layout().children(index).nth(place) {
            Some(child) => self.restart(child),
            None => {
                *self.state.word(node.word) = 0;
                self.finish(index, true)
            }
        }
    }

    /// Moves a memory sequence past a child that has succeeded.
    pub(super) fn advance_sequence(&mut self, index: u32, node: &Node, yields: bool) -> Step {
        let place = self.state.word(node.word);
        *place = place.saturating_add(1);
        if yields && *place < node.children.into() {
            return Move::Rest(index).into();
        }
        self.continue_sequence(index, node)
    }
}
