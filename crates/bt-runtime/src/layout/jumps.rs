//! Turns the nodes that only route control into jumps between the nodes that do work.

use super::{Layout, Move, NO_NODE, Step};
use crate::kind::Kind;
use crate::{Exit, Transition};

pub(super) fn thread(layout: &mut Layout) {
    for index in (0..layout.nodes.len() as u32).rev() {
        let skip = |from| layout.follow(from, |_, _| ());
        let entry = skip(Move::Enter(index));
        let onward = [false, true].map(|succeeded| skip(Move::Return(index, succeeded)));
        let inward = layout.children(index).next().map_or(Step::IDLE, |c| layout.node(c).entry);
        let node = &mut layout.nodes[index as usize];
        (node.entry, node.inward, node.onward) = (entry, inward, onward);
    }
}

impl Layout {
    /// Walks from `from` to the first step that does work, and reports the transitions on the way.
    /// A tick without an observer uses the stored results of this walk. A tick with one repeats it.
    pub(crate) fn follow(&self, from: Move, mut report: impl FnMut(u32, Transition)) -> Step {
        let mut next = from;
        loop {
            next = match next {
                Move::Enter(index) if self.only_routes(index) => {
                    report(index, Transition::Entered);
                    Move::Enter(index + 1)
                }
                Move::Return(child, succeeded) => match self.route(child, succeeded) {
                    Some(onward @ Move::Return(parent, succeeded)) => {
                        report(parent, Transition::Exited(Exit::finished(succeeded)));
                        onward
                    }
                    Some(onward) => onward,
                    None => return next.into(),
                },
                _ => return next.into(),
            }
        }
    }

    fn only_routes(&self, index: u32) -> bool {
        let node = self.node(index);
        node.children > 0
            && matches!(
                node.kind,
                Kind::Sequence | Kind::Selector | Kind::Invert | Kind::Force(_) | Kind::IfThenElse
            )
    }

    /// Returns the move that follows a child's result, or `None` if the parent must do work first.
    fn route(&self, child: u32, succeeded: bool) -> Option<Move> {
        let (parent, sibling) = (self.node(child).parent, self.node(child).end);
        if parent == NO_NODE || self.node(parent).kind.has_lanes() {
            return Some(Move::Done(succeeded));
        }
        let more = sibling < self.node(parent).end;
        Some(match self.node(parent).kind {
            Kind::Sequence if succeeded && more => Move::Enter(sibling),
            Kind::Selector if !succeeded && more => Move::Enter(sibling),
            Kind::Invert => Move::Return(parent, !succeeded),
            Kind::Force(result) => Move::Return(parent, result),
            Kind::IfThenElse if child == parent + 1 => {
                match self.children(parent).nth(2 - usize::from(succeeded)) {
                    Some(branch) => Move::Enter(branch),
                    None => Move::Return(parent, false),
                }
            }
            Kind::Cooldown(..) | Kind::RunLimit(..) | Kind::Once(_) | Kind::Decorator => {
                return None;
            }
            Kind::Repeat(_) | Kind::YieldingRepeat(_) | Kind::UntilFailure if succeeded => {
                return None;
            }
            Kind::RandomSequence | Kind::MemorySequence { .. } if succeeded => return None,
            Kind::Retry(_) | Kind::RandomSelector | Kind::UtilitySelector if !succeeded => {
                return None;
            }
            _ => Move::Return(parent, succeeded),
        })
    }
}
