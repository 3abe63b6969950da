//! The tick loop. Conditions, guards and actions are handled here; all other work is out of line,
//! so that it costs only the trees that have it.

mod abort;
mod choices;
mod control;
mod lanes;
mod watch;

use crate::kind::Kind;
use crate::layout::{Layout, Move, NO_NODE, Node, Step};
use crate::state::State;
use crate::tree::Compiled;
use crate::{Exit, Game, NodeId, Status, Transition};

/// Two facts keep the engine's bookkeeping small:
///
/// - Within a lane control moves rightwards, except where a pass starts over, a guard fires or a
///   switch changes. Those places make the guards ahead forget, so no other exit has to.
/// - The nodes that were active before this tick, and still are, are the proper ancestors of one
///   node. `older` holds that node's index; a loop with a lower index began its pass before.
pub(crate) struct Engine<'a, G: Game> {
    tree: &'a Compiled<G::Node>,
    state: &'a mut State<G::Memory>,
    game: &'a mut G,
}

impl<'a, G: Game> Engine<'a, G> {
    #[inline(always)]
    pub(crate) fn new(
        tree: &'a Compiled<G::Node>,
        state: &'a mut State<G::Memory>,
        game: &'a mut G,
    ) -> Self {
        Self { tree, state, game }
    }

    #[inline(always)]
    pub(crate) fn tick(mut self) -> Status {
        let stop = self.run(0, self.state.root);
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

    /// Runs the lane under `root` for one tick, from where it `stopped`, and says where it stops.
    #[inline(always)]
    fn run(&mut self, root: u32, stopped: Step) -> Step {
        let layout = self.layout();
        let mut older = 0;
        let mut step = if let Move::Rest(at) = stopped.unpack() {
            older = at;
            let node = layout.node(at);
            match self.consult(at, node, &mut older) {
                Some(step) => step,
                None if matches!(node.kind, Kind::Action) => self.act(at, node),
                None => self.aside().resume(at),
            }
        } else {
            self.restart(root)
        };
        loop {
            while let Some(node) = layout.nodes.get(step.0 as usize) {
                step = self.enter(step.0, node);
            }
            let Move::Return(child, succeeded) = step.unpack() else { return step };
            let parent = layout.node(child).parent;
            step = self.aside().take_result(parent, succeeded, parent < older);
            older = older.min(parent);
        }
    }

    #[inline(always)]
    fn enter(&mut self, index: u32, node: &Node) -> Step {
        self.report(index, Transition::Entered);
        match node.kind {
            Kind::Condition => {
                // Two arms, not an index: a branch is predicted, while a load would have to wait.
                if self.game.check(self.call(node)) {
                    self.finish(index, node, true)
                } else {
                    self.finish(index, node, false)
                }
            }
            Kind::Action => {
                self.begin(node);
                self.act(index, node)
            }
            Kind::Guard { negate, abort } => {
                if self.game.check(self.call(node)) == negate {
                    return self.finish(index, node, false);
                }
                if abort.lower() {
                    self.state.set_spent(node.guards.start, true);
                }
                self.descend(index, node)
            }
            _ => self.aside().enter_control(index),
        }
    }

    #[inline(always)]
    fn act(&mut self, index: u32, node: &Node) -> Step {
        let status = self.game.tick(self.call(node), self.state.memory(node.memory));
        if status == Status::Running {
            let interrupted = self.game.take_interrupt();
            return if interrupted { Move::Interrupt(index) } else { Move::Rest(index) }.into();
        }
        let exit = Exit::finished(status == Status::Success);
        self.end(node, exit);
        if self.game.take_interrupt() {
            self.report(index, Transition::Exited(exit));
            return Move::Interrupt(node.parent).into();
        }
        self.finish(index, node, status == Status::Success)
    }

    /// Enters the game's side of an action or a decorator.
    #[inline(always)]
    fn begin(&mut self, node: &Node) {
        let call = self.call(node);
        let memory = self.state.memory(node.memory);
        *memory = G::Memory::default();
        self.game.enter(call, memory);
    }

    /// Exits the game's side of an action or a decorator.
    #[inline(always)]
    fn end(&mut self, node: &Node, reason: Exit) {
        self.game.exit(self.call(node), self.state.memory(node.memory), reason);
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
    fn finish(&mut self, index: u32, node: &Node, succeeded: bool) -> Step {
        self.report(index, Transition::Exited(Exit::finished(succeeded)));
        self.jump(Move::Return(index, succeeded), node.onward[usize::from(succeeded)])
    }

    /// Takes the `shortcut` for a move, or the long way if someone wants to hear about it.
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
        debug_assert_ne!(index, NO_NODE);
        if let Some(observer) = self.game.observer() {
            observer.observe(NodeId(index), transition);
        }
    }

    #[inline(always)]
    fn layout(&self) -> &'a Layout {
        &self.tree.layout
    }

    #[inline(always)]
    fn call(&self, node: &Node) -> &'a G::Node {
        &self.tree.calls[node.call as usize]
    }

    /// A copy to hand to an out-of-line method, which lets this one's fields stay in registers.
    #[inline(always)]
    fn aside(&mut self) -> Engine<'_, G> {
        Engine { tree: self.tree, state: self.state, game: self.game }
    }
}
