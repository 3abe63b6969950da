//! Runs conditions, guards and actions, which is where most trees spend their time.

use super::{Engine, Onward};
use crate::kind::Kind;
use crate::layout::{Move, Step};
use crate::program::{Code, Op};
use crate::{Exit, Game, Status, Transition};

impl<G: Game> Engine<'_, G> {
    #[inline(always)]
    pub(super) fn enter(&mut self, index: u32, op: &Op<G::Node>) -> Step {
        self.report(index, Transition::Entered);
        if let Code::Test(first) = op.code {
            for test in &self.program.tests[first as usize..] {
                let answer = self.game.check(&test.call);
                if self.game.observer().is_some() {
                    return self.branch(index, op, answer);
                } else if u8::from(answer) != test.goes_on {
                    return predicted(test.next, answer);
                }
            }
        }
        match &op.code {
            Code::PlainAction(action) | Code::Action(action) => {
                self.begin(action, op.memory);
                self.act(index, action, op)
            }
            Code::Sentry(sentry) => {
                let sentry = &self.program.sentries[*sentry as usize];
                let answer = self.game.check(&sentry.call);
                let watch = &self.layout().watches.all[sentry.watch as usize];
                if answer != watch.negate && watch.abort.lower() {
                    self.state.set_spent(watch.guard, true);
                }
                self.branch(index, op, answer)
            }
            _ => self.aside().enter_control(index),
        }
    }

    /// Ticks the node in which a lane rests.
    #[inline(always)]
    pub(super) fn resume(&mut self, at: u32) -> Onward {
        let op = &self.program.ops[at as usize];
        let step = match &op.code {
            Code::PlainAction(action) | Code::Action(action) => self.act(at, action, op),
            _ => self.aside().resume_control(at),
        };
        Onward { step, older: at }
    }

    /// Returns the step that follows a leaf or a guard, given the game's result for it.
    #[inline(always)]
    fn branch(&mut self, index: u32, op: &Op<G::Node>, answer: bool) -> Step {
        if self.game.observer().is_none() {
            return predicted(op.next, answer);
        }
        let node = self.layout().node(index);
        match node.kind {
            Kind::Guard { negate, .. } if answer != negate => self.descend(index, node),
            Kind::Guard { .. } => self.finish(index, false),
            _ => self.finish(index, answer),
        }
    }

    #[inline(always)]
    fn act(&mut self, index: u32, action: &G::Node, op: &Op<G::Node>) -> Step {
        match self.game.tick(action, self.state.memory(op.memory)) {
            Status::Running if self.game.take_interrupt() => Move::Interrupt(index).into(),
            Status::Running => Move::Rest(index).into(),
            status => self.conclude_action(index, action, op, status == Status::Success),
        }
    }

    #[inline(always)]
    pub(super) fn conclude_action(
        &mut self,
        index: u32,
        action: &G::Node,
        op: &Op<G::Node>,
        succeeded: bool,
    ) -> Step {
        let exit = Exit::finished(succeeded);
        self.game.exit(action, self.state.memory(op.memory), exit);
        if self.game.take_interrupt() {
            self.report(index, Transition::Exited(exit));
            return Move::Interrupt(self.layout().node(index).parent).into();
        }
        self.branch(index, op, succeeded)
    }

    /// Resets the memory of an action or a decorator, and calls [`Game::enter`].
    #[inline(always)]
    pub(super) fn begin(&mut self, call: &G::Node, memory: u32) {
        let memory = self.state.memory(memory);
        *memory = G::Memory::default();
        self.game.enter(call, memory);
    }

    /// Calls [`Game::exit`] for an action or a decorator.
    #[inline(always)]
    pub(super) fn end(&mut self, index: u32, reason: Exit) {
        let memory = self.program.ops[index as usize].memory;
        self.game.exit(self.call(index), self.state.memory(memory), reason);
    }
}

/// Picks the step for an answer by a branch, which the CPU can predict. With a conditional move, every step would wait for the
/// game's result.
#[inline(always)]
fn predicted(next: [Step; 2], answer: bool) -> Step {
    if answer {
        return next[1];
    }
    // The path is not really cold, but the hint makes the compiler emit the branch.
    core::hint::cold_path();
    next[0]
}
