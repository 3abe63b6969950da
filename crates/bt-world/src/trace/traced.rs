//! Passes a tree's calls on to a game, and writes them down.

use bt_chromosome::runtime::blackboard::{Access, Purpose};
use bt_chromosome::runtime::{Directive, Exit, Game, NodeId, Observer, Status, Tree};

use super::tracer::{Probe, Tracer};
use super::{Call, Event, TOO_LARGE, UNSET, status_code};

pub(super) struct Traced<'a, G: Game> {
    game: &'a mut G,
    tracer: &'a mut Tracer,
    tree: &'a Tree<G::Node>,
    probe: Probe<G>,
    /// Whether the game may have changed since the last probe.
    is_stale: bool,
    /// Whether the last call was `enter`.
    has_entered: bool,
}

impl<'a, G: Game> Traced<'a, G> {
    pub(super) fn new(
        game: &'a mut G,
        tracer: &'a mut Tracer,
        tree: &'a Tree<G::Node>,
        probe: Probe<G>,
    ) -> Self {
        Self { game, tracer, tree, probe, is_stale: true, has_entered: false }
    }

    /// Probes all ladders, unless their answers still hold. It is called only where the tree decides something, so
    /// the last action of a tick costs no probe.
    pub(super) fn probe(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.tracer.probe(|node| {
                let id = NodeId::new(node);
                match self.tree.access(id) {
                    Some(test) => Some(self.game.access(id, test) == Some(1)),
                    None => (self.probe)(self.game, self.tree.node(id)?),
                }
            });
        }
    }

    fn write(&mut self, call: Call, node: &G::Node, reply: impl Into<u32>) {
        let node = self.tracer.index_of(self.tree, node);
        self.write_at(call, node, reply.into());
    }

    fn write_at(&mut self, call: Call, node: u32, reply: u32) {
        self.tracer.push(Event::Call(call, node, reply));
        (self.is_stale, self.has_entered) = (true, false);
    }

    fn write_answer(&mut self, node: u32, answer: bool) {
        match self.tracer.rung_of(node) {
            Some(rung) => self.tracer.verify(rung, Some(answer)),
            None => self.write_at(Call::Check, node, answer.into()),
        }
    }
}

impl<G: Game> Game for Traced<'_, G> {
    type Node = G::Node;
    type Memory = G::Memory;

    fn now(&self) -> u64 {
        self.game.now()
    }

    fn random(&mut self) -> u32 {
        let bits = self.game.random();
        self.tracer.push(Event::Call(Call::Random, 0, bits));
        self.is_stale = true;
        bits
    }

    fn check(&mut self, condition: &G::Node) -> bool {
        self.probe();
        let (answer, node) =
            (self.game.check(condition), self.tracer.index_of(self.tree, condition));
        self.write_answer(node, answer);
        answer
    }

    fn access(&mut self, id: NodeId, access: &Access) -> Option<u64> {
        self.probe();
        let (result, node) = (self.game.access(id, access), id.index() as u32);
        let small = |number| {
            u32::try_from(number).ok().filter(|&number| number < UNSET).unwrap_or(TOO_LARGE)
        };
        match access.purpose() {
            Purpose::Test => self.write_answer(node, result == Some(1)),
            Purpose::Write => self.write_at(Call::Start, node, (result == Some(1)).into()),
            Purpose::Choose | Purpose::Amount => {
                self.write_at(Call::Amount, node, result.map_or(UNSET, small))
            }
        }
        result
    }

    fn enter(&mut self, node: &G::Node, memory: &mut G::Memory) {
        self.probe();
        self.game.enter(node, memory);
        self.has_entered = true;
    }

    fn tick(&mut self, action: &G::Node, memory: &mut G::Memory) -> Status {
        let status = self.game.tick(action, memory);
        let call = if self.has_entered { Call::Start } else { Call::Tick };
        self.write(call, action, status_code(status));
        status
    }

    fn exit(&mut self, node: &G::Node, memory: &mut G::Memory, reason: Exit) {
        self.game.exit(node, memory, reason);
        self.is_stale = true;
        if reason == Exit::Aborted {
            self.write(Call::Abort, node, false);
        }
    }

    fn serve(&mut self, service: &G::Node) {
        self.game.serve(service);
        self.write(Call::Serve, service, false);
    }

    fn supervise(&mut self, decorator: &G::Node, memory: &mut G::Memory) -> Directive {
        let directive = self.game.supervise(decorator, memory);
        let status = match directive {
            Directive::Fail => Status::Failure,
            Directive::Succeed => Status::Success,
            _ => Status::Running,
        };
        let call = if self.has_entered { Call::Open } else { Call::Supervise };
        self.write(call, decorator, status_code(status));
        directive
    }

    fn conclude(&mut self, decorator: &G::Node, memory: &mut G::Memory, child: bool) -> bool {
        let succeeded = self.game.conclude(decorator, memory, child);
        let call = if child { Call::ConcludeSuccess } else { Call::ConcludeFailure };
        self.write(call, decorator, succeeded);
        succeeded
    }

    fn choose(&mut self, switch: &G::Node, children: usize) -> Option<usize> {
        let choice = self.game.choose(switch, children);
        let reply = choice.and_then(|choice| u32::try_from(choice).ok()).unwrap_or(u32::MAX);
        self.write(Call::Choose(children as u32), switch, reply);
        choice
    }

    fn score(&mut self, selector: &G::Node, child: usize) -> f32 {
        let score = self.game.score(selector, child);
        self.write(Call::Score(child as u32), selector, score.to_bits());
        score
    }

    fn take_interrupt(&mut self) -> bool {
        let interrupts = self.game.take_interrupt();
        if interrupts {
            self.tracer.push(Event::Interrupted);
        }
        interrupts
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.game.observer()
    }
}
