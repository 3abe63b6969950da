//! Ticks an agent.
//!
//! The code has three tiers. The most common tick, in which no guard changes and the running action
//! keeps running, is inlined into the game. The loop over conditions, guards and actions comes
//! next. Everything else is out of line, so that only the trees that use it pay for it.
//!
//! The `layout` module defines the terms *lane*, *watch* and *spent*.

mod abort;
mod choices;
mod control;
mod keys;
mod lanes;
mod lasting;
mod leaves;
mod watch;

use crate::layout::{Layout, Move, Node, Step};
use crate::program::{Code, Op, Program};
use crate::state::State;
use crate::{Exit, Game, NodeId, Status, Transition};

/// Borrows a tree, an agent's state and the game for one tick.
///
/// Two invariants keep the bookkeeping small:
///
/// - Within a lane, control only moves to the right, except when a loop starts a new pass, a guard
///   fires or a switch changes its choice. Only those places need to clear the guards' spent bits.
/// - The nodes that have stayed active since an earlier tick are the proper ancestors of a single
///   node, so one index is enough to identify them. See [`Onward::older`].
pub(crate) struct Engine<'a, G: Game> {
    program: &'a Program<G::Node>,
    state: &'a mut State<G::Memory>,
    game: &'a mut G,
}

/// Where a lane continues within the current tick.
#[derive(Clone, Copy)]
struct Onward {
    step: Step,
    /// An active node with a lower index than this began its pass in an earlier tick.
    older: u32,
}

impl<'a, G: Game> Engine<'a, G> {
    #[inline(always)]
    pub(crate) fn new(
        program: &'a Program<G::Node>,
        state: &'a mut State<G::Memory>,
        game: &'a mut G,
    ) -> Self {
        Self { program, state, game }
    }

    #[inline(always)]
    pub(crate) fn tick(mut self) -> Status {
        let at = self.state.root.resting_index();
        let Some(op @ Op { code: Code::PlainAction(action), .. }) =
            self.program.ops.get(at as usize)
        else {
            return tick_root(self.program, self.state, self.game);
        };
        if !op.sentries.is_empty() {
            let spent = self.state.spent_bits();
            for sentry in op.sentries.of(&self.program.sentries) {
                if self.game.check(&sentry.call) != sentry.expects(spent) {
                    let answer = !sentry.expects(spent);
                    return tick_surprised(
                        self.program,
                        self.state,
                        self.game,
                        sentry.watch,
                        answer,
                    );
                }
            }
        }
        match self.game.tick(action, self.state.memory(op.memory)) {
            Status::Running if !self.game.take_interrupt() => Status::Running,
            Status::Running => self.stop(Move::Interrupt(at).into()),
            status => tick_on(
                self.program,
                self.state,
                self.game,
                (op, action),
                status == Status::Success,
            ),
        }
    }

    /// Stores where the root lane stopped, and returns the tick's status.
    #[inline(always)]
    fn stop(&mut self, stop: Step) -> Status {
        self.state.root = stop;
        match stop.unpack() {
            Move::Rest(_) => Status::Running,
            Move::Done(succeeded) => succeeded.into(),
            _ => {
                self.aside().interrupt();
                Status::Running
            }
        }
    }

    /// Begins a tick in the lane under `root`, which `stopped` there on the previous tick.
    #[inline(always)]
    fn take_up(&mut self, root: u32, stopped: Step) -> Onward {
        match stopped.unpack() {
            Move::Rest(at) => self.aside().consult(at).unwrap_or_else(|| self.resume(at)),
            _ => Onward { step: self.restart(root), older: 0 },
        }
    }

    /// Runs a lane until it stops for this tick.
    #[inline(always)]
    fn run(&mut self, Onward { mut step, mut older }: Onward) -> Step {
        loop {
            while let Some(op) = self.program.ops.get(step.0 as usize) {
                step = self.enter(step.0, op);
            }
            let Move::Return(child, succeeded) = step.unpack() else { return step };
            let parent = self.layout().node(child).parent;
            step = self.aside().take_result(parent, succeeded, parent < older);
            older = older.min(parent);
        }
    }

    /// Sends control to a branch that may have run before.
    #[inline(always)]
    fn restart(&mut self, index: u32) -> Step {
        let node = self.layout().node(index);
        self.state.forget(node.guards);
        self.jump(Move::Enter(index), node.entry)
    }

    /// Sends control to a decorator's child.
    #[inline(always)]
    fn descend(&mut self, index: u32, node: &Node) -> Step {
        self.jump(Move::Enter(index + 1), node.inward)
    }

    /// Ends a node with a result, and sends control on.
    #[inline(always)]
    fn finish(&mut self, index: u32, succeeded: bool) -> Step {
        self.report(index, Transition::Exited(Exit::finished(succeeded)));
        let shortcut = self.layout().node(index).onward[usize::from(succeeded)];
        self.jump(Move::Return(index, succeeded), shortcut)
    }

    /// Takes the precomputed `shortcut` for a move. With an observer it walks the nodes instead, to
    /// report each transition.
    #[inline(always)]
    fn jump(&mut self, from: Move, shortcut: Step) -> Step {
        let layout = self.layout();
        match self.game.observer() {
            Some(observer) => layout.follow(from, |node, t| observer.observe(NodeId(node), t)),
            None => shortcut,
        }
    }

    #[inline(always)]
    fn report(&mut self, index: u32, transition: Transition) {
        if let Some(observer) = self.game.observer() {
            observer.observe(NodeId(index), transition);
        }
    }

    #[inline(always)]
    fn layout(&self) -> &'a Layout {
        &self.program.layout
    }

    #[inline(always)]
    fn call(&self, index: u32) -> &'a G::Node {
        self.program.call(index).expect("the builder gives this kind of node a game's node")
    }

    /// Reborrows the engine for a call to an out-of-line method. Passing a copy lets the compiler
    /// keep this engine's fields in registers.
    #[inline(always)]
    fn aside(&mut self) -> Engine<'_, G> {
        Engine { program: self.program, state: self.state, game: self.game }
    }
}

// These functions are the slow paths of the inlined tick. They are not methods, because the
// compiler knows that a reference has no aliases only when it is an argument. That knowledge lets
// it keep the game's fields in registers.

/// Ticks the root lane in the general case, when it is not resting in a plain action.
#[inline(never)]
fn tick_root<G: Game>(
    program: &Program<G::Node>,
    state: &mut State<G::Memory>,
    game: &mut G,
) -> Status {
    let mut engine = Engine::new(program, state, game);
    let onward = engine.take_up(0, engine.state.root);
    let stop = engine.run(onward);
    engine.stop(stop)
}

/// Continues the tick after the running action has finished.
#[inline(never)]
fn tick_on<G: Game>(
    program: &Program<G::Node>,
    state: &mut State<G::Memory>,
    game: &mut G,
    (op, action): (&Op<G::Node>, &G::Node),
    succeeded: bool,
) -> Status {
    let mut engine = Engine::new(program, state, game);
    let at = engine.state.root.resting_index();
    let step = engine.conclude_action(at, action, op, succeeded);
    let stop = engine.run(Onward { step, older: at });
    engine.stop(stop)
}

/// Continues the tick after a watched guard's condition has returned an unexpected result.
#[inline(never)]
fn tick_surprised<G: Game>(
    program: &Program<G::Node>,
    state: &mut State<G::Memory>,
    game: &mut G,
    watch: u32,
    answer: bool,
) -> Status {
    let mut engine = Engine::new(program, state, game);
    let at = engine.state.root.resting_index();
    let onward = engine.consult_from(at, watch, answer).unwrap_or_else(|| engine.resume(at));
    let stop = engine.run(onward);
    engine.stop(stop)
}
