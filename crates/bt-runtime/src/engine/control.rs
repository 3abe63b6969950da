//! Enters, resumes and ends the built-in nodes that have timers or counters.

use super::Engine;
use crate::build::CERTAINTY;
use crate::kind::Kind;
use crate::layout::{Move, Node, Step};
use crate::{Directive, Exit, Game};

impl<G: Game> Engine<'_, G> {
    /// Enters any node but an action, or a leaf or a guard with one of the game's conditions.
    #[inline(never)]
    pub(super) fn enter_control(&mut self, index: u32) -> Step {
        let node = self.layout().node(index);
        match node.kind {
            Kind::Constant(result) => self.finish(index, result),
            // Jumps skip every sequence and selector that has children, so this one is empty.
            Kind::Sequence | Kind::Selector => self.finish(index, node.kind == Kind::Sequence),
            Kind::Interrupt => Move::Interrupt(index).into(),
            Kind::Condition | Kind::Write => {
                let succeeded = self.access(index) == Some(1);
                self.finish(index, succeeded)
            }
            Kind::Guard { negate, .. } => self.enter_key_guard(index, node, negate),
            Kind::Wait(time) => match self.amount(index, time) {
                Some(time) => self.begin_wait(index, node, time),
                None => self.finish(index, false),
            },
            Kind::RandomWait(shortest, longest) => {
                let share = f64::from(self.game.random()) / CERTAINTY;
                let time = f64::from(shortest) + f64::from(longest - shortest) * share;
                self.begin_wait(index, node, time as u64)
            }
            Kind::MemorySequence { .. } => self.continue_sequence(index, node),
            Kind::RandomSelector | Kind::RandomSequence | Kind::UtilitySelector => {
                self.enter_chooser(index, node)
            }
            Kind::Switch => self.enter_switch(index, node),
            kind if kind.has_lanes() => self.enter_lanes(index, node),
            _ => self.open(index, node).unwrap_or_else(|| self.descend(index, node)),
        }
    }

    fn begin_wait(&mut self, index: u32, node: &Node, time: u64) -> Step {
        self.start_timer(node, time);
        self.resume_control(index)
    }

    /// Does a decorator's work on entry. Returns the next step, or `None` to enter the child.
    pub(super) fn open(&mut self, index: u32, node: &Node) -> Option<Step> {
        let early_result = match node.kind {
            Kind::Repeat(Some(count))
            | Kind::YieldingRepeat(Some(count))
            | Kind::Retry(Some(count)) => match self.amount(index, count.into()) {
                Some(0) => Some(!matches!(node.kind, Kind::Retry(_))),
                Some(count) => {
                    *self.state.word(node.word) = count;
                    None
                }
                None => Some(false),
            },
            Kind::TimeLimit(time) => match self.amount(index, time) {
                Some(time @ 1..) => {
                    self.start_timer(node, time);
                    None
                }
                _ => Some(false),
            },
            Kind::Delay(time) => match self.amount(index, time) {
                Some(0) => None,
                Some(time) => {
                    self.start_timer(node, time);
                    return Some(Move::Rest(index).into());
                }
                None => Some(false),
            },
            Kind::Chance(parts) => {
                let parts = self.amount(index, parts).unwrap_or(0);
                (u64::from(self.game.random()) >= parts).then_some(false)
            }
            Kind::Service(interval) => {
                return self.serve(index, interval).then(|| Move::Interrupt(index).into());
            }
            Kind::Decorator => {
                self.begin(self.call(index), node.memory);
                let verdict = self.supervise(index);
                verdict.inspect(|&succeeded| self.end(index, Exit::finished(succeeded)))
            }
            _ => self.blocks(index, node),
        };
        early_result.map(|succeeded| self.finish(index, succeeded))
    }

    /// Resumes a lane that rests in a node other than an action.
    #[inline(never)]
    pub(super) fn resume_control(&mut self, index: u32) -> Step {
        let node = self.layout().node(index);
        match node.kind {
            Kind::Wait(_) | Kind::RandomWait(..) | Kind::Delay(_) if !self.is_due(node) => {
                Move::Rest(index).into()
            }
            Kind::Wait(_) | Kind::RandomWait(..) => self.finish(index, true),
            Kind::MemorySequence { .. } => self.continue_sequence(index, node),
            kind if kind.has_lanes() => self.run_lanes(index, node),
            // This is a delay that has elapsed, or a loop between two passes.
            _ => self.restart(index + 1),
        }
    }

    /// Passes a child's result to its parent, in the cases that a precomputed jump cannot handle.
    #[inline(never)]
    pub(super) fn take_result(&mut self, index: u32, succeeded: bool, began_earlier: bool) -> Step {
        let node = self.layout().node(index);
        match node.kind {
            Kind::Cooldown(..) | Kind::RunLimit(..) | Kind::Once(_) => {
                self.remember(index, node, Exit::finished(succeeded));
                self.finish(index, succeeded)
            }
            Kind::MemorySequence { yields, .. } => {
                self.advance_sequence(index, node, yields && !began_earlier)
            }
            Kind::Decorator => {
                let call = self.call(index);
                let result = self.game.conclude(call, self.state.memory(node.memory), succeeded);
                self.end(index, Exit::finished(result));
                self.finish(index, result)
            }
            Kind::RandomSelector | Kind::RandomSequence | Kind::UtilitySelector => {
                self.try_another(index, node)
            }
            Kind::Repeat(Some(_)) | Kind::YieldingRepeat(Some(_)) | Kind::Retry(Some(_))
                if self.count_pass(node) == 0 =>
            {
                self.finish(index, succeeded)
            }
            Kind::Repeat(_) | Kind::Retry(_) if began_earlier => self.restart(index + 1),
            _ => Move::Rest(index).into(),
        }
    }

    /// Counts a finished pass of a loop, and returns how many are left.
    fn count_pass(&mut self, node: &Node) -> u64 {
        let left = self.state.word(node.word);
        *left = left.saturating_sub(1);
        *left
    }

    /// Calls a service if it is due. Returns whether that raised an interrupt.
    pub(super) fn serve(&mut self, index: u32, interval: u64) -> bool {
        let node = self.layout().node(index);
        if !self.is_due(node) {
            return false;
        }
        let interval = self.amount(index, interval).unwrap_or(0);
        self.start_timer(node, interval);
        self.game.serve(self.call(index));
        self.game.take_interrupt()
    }

    /// Calls a game's decorator. Returns its result if it ends now, or `None` if it continues.
    pub(super) fn supervise(&mut self, index: u32) -> Option<bool> {
        let node = self.layout().node(index);
        match self.game.supervise(self.call(index), self.state.memory(node.memory)) {
            Directive::Continue => None,
            Directive::Succeed => Some(true),
            Directive::Fail => Some(false),
        }
    }

    pub(super) fn start_timer(&mut self, node: &Node, time: u64) {
        *self.state.word(node.word) = self.game.now().saturating_add(time);
    }

    pub(super) fn is_due(&mut self, node: &Node) -> bool {
        self.game.now() >= *self.state.word(node.word)
    }
}
