//! A game that returns seeded random results and records every call.

use bt_runtime::blackboard::{Access, Purpose};
use bt_runtime::{Directive, Exit, Game, NodeId, Observer, Status, Transition};

/// A call from the engine, with the node's index and, if it has one, its memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Call {
    Check(usize),
    Enter(usize, u32),
    Tick(usize, u32),
    Exit(usize, u32, Exit),
    Serve(usize),
    Supervise(usize, u32),
    Conclude(usize, u32, bool),
    Choose(usize),
    Score(usize, usize),
    Random,
    Write(usize),
    Amount(usize),
    Observe(usize, Transition),
}

#[derive(Clone, Debug)]
pub(crate) struct Recorder {
    pub calls: Vec<Call>,
    pub now: u64,
    pub is_observed: bool,
    seed: u64,
    rolls: u64,
}

impl Recorder {
    pub(crate) fn new(seed: u64, is_observed: bool) -> Self {
        Self { calls: Vec::with_capacity(10_000), now: 0, is_observed, seed, rolls: 0 }
    }

    fn hash(&self, a: u64, b: u64) -> u64 {
        let mix = |x: u64| (x ^ x >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mix(mix(mix(self.seed ^ a) ^ b)) >> 32
    }

    fn roll(&mut self, call: Call, sides: u64) -> u64 {
        self.calls.push(call);
        self.rolls += 1;
        self.hash(u64::MAX, self.rolls) % sides
    }

    /// Returns a value that stays the same for a few ticks, as a real condition would.
    fn steady(&self, node: usize) -> u64 {
        self.hash(node as u64, (self.now + node as u64) / 4)
    }

    pub(crate) fn write_key(&mut self, node: usize) -> bool {
        self.roll(Call::Write(node), 4) > 0
    }

    /// A small number, a large one, or none for a key that is not set.
    pub(crate) fn amount(&mut self, node: usize) -> Option<u64> {
        self.calls.push(Call::Amount(node));
        [None, Some(0), Some(1), Some(2), Some(3), Some(1 << 31), Some(u64::MAX)]
            [self.steady(node) as usize % 7]
    }

    pub(crate) fn transition(&mut self, node: usize, transition: Transition) {
        if self.is_observed {
            self.calls.push(Call::Observe(node, transition));
        }
    }
}

impl Observer for Recorder {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        self.transition(node.index(), transition);
    }
}

impl Game for Recorder {
    type Node = usize;
    type Memory = u32;

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.roll(Call::Random, 1 << 32) as u32
    }

    fn check(&mut self, &node: &usize) -> bool {
        self.calls.push(Call::Check(node));
        self.steady(node).is_multiple_of(2)
    }

    fn enter(&mut self, &node: &usize, memory: &mut u32) {
        self.calls.push(Call::Enter(node, *memory));
        *memory = 1000 * node as u32;
    }

    fn tick(&mut self, &node: &usize, memory: &mut u32) -> Status {
        *memory += 1;
        match self.roll(Call::Tick(node, *memory), 8) {
            0 => Status::Success,
            1 | 2 => Status::Failure,
            _ => Status::Running,
        }
    }

    fn exit(&mut self, &node: &usize, memory: &mut u32, reason: Exit) {
        self.calls.push(Call::Exit(node, *memory, reason));
    }

    fn serve(&mut self, &node: &usize) {
        self.roll(Call::Serve(node), 1);
    }

    fn supervise(&mut self, &node: &usize, memory: &mut u32) -> Directive {
        *memory += 1;
        match self.roll(Call::Supervise(node, *memory), 12) {
            0 => Directive::Succeed,
            1 => Directive::Fail,
            _ => Directive::Continue,
        }
    }

    fn conclude(&mut self, &node: &usize, memory: &mut u32, child: bool) -> bool {
        self.roll(Call::Conclude(node, *memory, child), 2) == 0
    }

    fn choose(&mut self, &node: &usize, children: usize) -> Option<usize> {
        self.calls.push(Call::Choose(node));
        (self.steady(node) as usize % (3 * children + 2)).checked_sub(1).map(|pick| pick / 3)
    }

    fn score(&mut self, &node: &usize, child: usize) -> f32 {
        [f32::NAN, -1.0, 0.0, 0.0, 2.0][self.roll(Call::Score(node, child), 5) as usize]
    }

    fn access(&mut self, node: NodeId, access: &Access) -> Option<u64> {
        let (node, children) = (node.index(), access.key().name().parse().unwrap());
        match access.purpose() {
            Purpose::Test => Some(self.check(&node).into()),
            Purpose::Write => Some(self.write_key(node).into()),
            Purpose::Choose => self.choose(&node, children).map(|choice| choice as u64),
            Purpose::Amount => self.amount(node),
        }
    }

    fn take_interrupt(&mut self) -> bool {
        self.hash(0, self.rolls).is_multiple_of(60)
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        if self.is_observed { Some(self) } else { None }
    }
}
